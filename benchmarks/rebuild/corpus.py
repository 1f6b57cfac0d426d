"""The corpus of real games, and which of its puzzles are fitted on and which are held out."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.posts import read_shares
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import InputError
from bskywordle.game.answers import Answer, words_of
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.habits.habit import Habit
from bskywordle.models.habits.learning import learn_habits

LEAGUES = ("g13", "g15")
"""The two groups that agree on an opener each day."""
MIN_EARLIER_GAMES = 5

_ANSWERS, _WORDLEBOT = "answers.csv", "wordlebot.parquet"
_GAMES = ("reddit", "tweets", "stitched", "players-reddit", "players-tweets", "players-chats")


@dataclass(frozen=True)
class Corpus:
    answers: dict[int, Answer]
    records: dict[str, list[ShareRecord]]
    """By file."""
    wordlebot: Path

    def puzzles(self, wanted: Callable[[int], bool]) -> list[Puzzle]:
        """The crowds of strangers, in every set that has them."""
        answers = {number: answer for number, answer in self.answers.items() if wanted(number)}
        chats = self.records["players-chats"]
        sets = {name: self.records[name] for name in ("reddit", "tweets", "stitched")} | {
            "chats": [record for record in chats if record.group not in LEAGUES],
            "leagues": [record for record in chats if record.group in LEAGUES],
        }
        return [p for name, records in sets.items() for p in group_puzzles(records, answers, name)]

    def regulars(self, wanted: Callable[[int], bool], seen: Callable[[int], bool]) -> list[Puzzle]:
        """Crowds of Reddit players with five earlier games, and habits from the `seen` puzzles."""
        records = self.records["players-reddit"]
        words = {number: word for number, word in words_of(self.answers).items() if seen(number)}
        habits = learn_habits((record.share for record in records), words)

        def is_regular(share: Share) -> bool:
            games = habits[share.player].games if share.player in habits else []
            return bisect_left(games, (share.puzzle,)) >= MIN_EARLIER_GAMES

        def find_habits(shares: Sequence[Share]) -> Mapping[str, Habit]:
            return {share.player: habits[share.player] for share in shares if share.player}

        answers = {number: answer for number, answer in self.answers.items() if wanted(number)}
        puzzles = group_puzzles((r for r in records if is_regular(r.share)), answers, "regulars")
        return [replace(puzzle, find_habits=find_habits) for puzzle in puzzles]


def group_puzzles(
    records: Iterable[ShareRecord], answers: Mapping[int, Answer], source: str
) -> list[Puzzle]:
    """The records of each puzzle whose answer is known, real and simulated ones apart."""
    groups: dict[tuple[int, bool], list[ShareRecord]] = {}
    for record in records:
        if record.share.puzzle in answers:
            groups.setdefault((record.share.puzzle, record.simulated), []).append(record)
    return [Puzzle(answers[number], found, source) for (number, _), found in sorted(groups.items())]


def is_for_fitting(puzzle: int) -> bool:
    """Multiples of three are kept for judging releases, so not even their answers are used."""
    return puzzle % 3 != 0 and not is_held_out(puzzle)


def is_held_out(puzzle: int) -> bool:
    """Whether the shipped model is measured on the puzzle, and so never fitted or tuned on it."""
    return puzzle % 9 in (2, 8)


def read_corpus(folder: Path) -> Corpus:
    files = {name: folder / f"{name}.jsonl.gz" for name in _GAMES}
    for path in (folder / _ANSWERS, folder / _WORDLEBOT, *files.values()):
        if not path.is_file():
            raise InputError(
                f"{folder} has no {path.name}, so it is not the corpus. "
                "docs/method.md lists the corpus's files."
            )
    answers = {answer.puzzle: answer for answer in read_answers(folder / _ANSWERS, ReadReport())}
    records = {name: list(read_shares(path, ReadReport())) for name, path in files.items()}
    return Corpus(answers, records, folder / _WORDLEBOT)
