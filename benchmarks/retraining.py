"""What `train` gains on a new crowd: `python -m benchmarks.retraining MODEL_FOLDER [CROWD ...]`.

The folder holds the model to start from and to compare with. It must not have been fitted on the
chats, as that of commit 4882af0 was not: `git archive 4882af0 data/model | tar -x -C FOLDER`. Each
crowd's older two thirds are trained on.
"""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.corpus import corpus_folder
from bskywordle import parse_shares, simulate_crowd
from bskywordle.game.answers import Answer, words_of
from bskywordle.game.offensive import is_offensive
from bskywordle.game.shares import ShareRecord
from bskywordle.game.words import original_answers, word_index
from bskywordle.jobs.known_puzzles import KnownPuzzles, known_answers
from bskywordle.models.evaluation.comparison import MAX_SHARES, MIN_GRIDS, compare
from bskywordle.models.model import Model
from bskywordle.models.storage.files import as_saved, load_model
from bskywordle.models.training.retrain import retrain
from bskywordle.store import open_store
from bskywordle.store.shares import add_shares

_OTHER_OPENERS = ("pious", "nymph", "tough", "wring", "clamp", "bread", "dough", "spiky")
_SIMULATED = {"other-openers": 0.6, "same-players": 0.0}
_FIRST, _PUZZLES, _GRIDS = 2000, 120, 6
_CROWDS = ("g3", "g8", "g3+habits", *_SIMULATED)


def _chat(group: str) -> list[ShareRecord]:
    posts = pl.read_ndjson(corpus_folder() / "players-chats.jsonl.gz").filter(group=group)
    return [
        ShareRecord(str(at), replace(share, player=player))
        for at, (text, player) in enumerate(posts.select("text", "player").iter_rows())
        for share in parse_shares(text)
    ]


def with_other_openers(base: Model, fraction: float) -> Model:
    """A model whose players open with one of eight unusual words in `fraction` of their games."""
    openers = np.exp(base.player.openers) * (1 - fraction)
    openers[..., [word_index()[word] for word in _OTHER_OPENERS]] += fraction / len(_OTHER_OPENERS)
    return replace(base, player=replace(base.player, openers=np.log(openers)))


def _simulated(base: Model, answers: dict[int, Answer], fraction: float) -> list[ShareRecord]:
    population = with_other_openers(base, fraction)
    return [
        replace(record, guesses=None)
        for number, answer in answers.items()
        for record in simulate_crowd(number, answer.word, _GRIDS, 0, population)
    ]


def _measure(base: Model, crowd: str) -> None:
    name, _, habits = crowd.partition("+")
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder)) as store:
        if name in _SIMULATED:
            words = [word for word in original_answers() if not is_offensive(word)]
            random.Random(0).shuffle(words)
            answers = {n: Answer(n, word) for n, word in enumerate(words[:_PUZZLES], _FIRST)}
            add_shares(store, _simulated(base, answers, _SIMULATED[name]))
        else:
            answers = known_answers(store, [corpus_folder() / "answers.csv"])
            add_shares(store, _chat(name))
        found = KnownPuzzles(store, answers, [None], bool(habits)).stored(None, MAX_SHARES)
        puzzles = [puzzle for puzzle in found if len(puzzle.records) >= MIN_GRIDS]
        split = len(puzzles) * 2 // 3
        new = as_saved(retrain(base, puzzles[:split], words_of(answers), seed=0).model)
        [comparison] = compare([base], new, puzzles[split:], words_of(answers), seed=0)
    print(f"{crowd}: trained on {split} puzzles. {comparison.description}")
    for row in comparison.rows():
        print("  {:20} {:>18} {:>18}".format(*row))
    print(f"  {comparison.verdict}", flush=True)


def main() -> None:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    base = load_model(Path(sys.argv[1]))
    for crowd in sys.argv[2:] or _CROWDS:
        _measure(base, crowd)


if __name__ == "__main__":
    main()
