"""Following the assistant's first choice through real past answers.

A guess is obscure unless it is an original answer, the NYT has used it as an answer, or it occurs
at least once in a million words of English (Zipf 3). The first guess of a game is not counted.

By default the store is empty, so every game has the latest puzzle's prior. With --synced, each
has its own day's, which knows the earlier answers.
"""

import argparse
import csv
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache

from wordfreq import zipf_frequency

from benchmarks.corpus import corpus_folder
from benchmarks.measure import report
from bskywordle import play
from bskywordle.arrays import Floats
from bskywordle.game.rules import feedback
from bskywordle.game.words import original_answers

MIN_ZIPF = 3.0
LOST = 7


Adviser = Callable[[play.Clues], str]


def adviser(prior: Floats, hard_mode: bool, all_words: bool) -> Adviser:
    @cache
    def first_choice(clues: play.Clues) -> str:
        advice = play.suggest(clues, hard_mode=hard_mode, all_words=all_words, limit=1, prior=prior)
        return advice.suggestions[0].word

    return first_choice


def follow(first_choice: Adviser, answer: str) -> list[str]:
    clues = play.Clues()
    while clues.turns_left and not clues.solved:
        guess = first_choice(clues)
        clues = play.Clues((*clues.turns, play.Turn(guess, feedback(guess, answer))))
    return [turn.guess for turn in clues.turns]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500, help="evenly spread over the puzzles")
    parser.add_argument("--first", type=int, default=0, help="the earliest puzzle to play")
    parser.add_argument("--synced", action="store_true")
    parser.add_argument("--hard", action="store_true")
    parser.add_argument("--all-words", action="store_true")
    options = parser.parse_args()
    with (corpus_folder() / "answers.csv").open() as file:
        answers = {int(row["puzzle"]): row["answer"] for row in csv.DictReader(file)}
    span = [puzzle for puzzle in sorted(answers) if puzzle >= options.first]
    puzzles = sorted({span[at * len(span) // options.games] for at in range(options.games)})
    rules = options.hard, options.all_words
    unsynced, games = adviser(play.puzzle_prior(max(answers)), *rules), {}
    for puzzle in puzzles:
        synced = options.synced and adviser(play.puzzle_prior(puzzle, answers), *rules)
        games[puzzle] = follow(synced or unsynced, answers[puzzle])
    lengths = [len(game) if game[-1] == answers[n] else LOST for n, game in games.items()]
    known = {*original_answers(), *answers.values()}
    later = [guess for game in games.values() for guess in game[1:]]
    obscure = [
        word for word in later if word not in known and zipf_frequency(word, "en") < MIN_ZIPF
    ]
    print(f"{len(games)} games of puzzles {puzzles[0]}-{puzzles[-1]}, {lengths.count(LOST)} lost.")
    print("Openers:", dict(Counter(game[0] for game in games.values())))
    print(f"{len(obscure)} of {len(later)} later guesses are obscure:", *obscure[:20])
    met = [
        report("obscure later guesses", 100 * len(obscure) / len(later), 1, "in 100"),
        report("mean, with a lost game as 7", sum(lengths) / len(lengths), 3.62, "guesses"),
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
