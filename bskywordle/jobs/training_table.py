"""`training_table`: each puzzle's leading candidates and their features, to train on."""

from collections.abc import Mapping

import polars as pl

from bskywordle.errors import InputError
from bskywordle.features.expressions import evaluate_features
from bskywordle.game.answers import words_of
from bskywordle.game.offensive import is_offensive
from bskywordle.game.shares import Share
from bskywordle.jobs.history import History, checked_history
from bskywordle.jobs.known_puzzles import known_answers, known_puzzles, real_if_any
from bskywordle.models.decoding import decode
from bskywordle.models.evaluation.trials import Puzzle, Trial
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.ranker import CONTENDERS, RANKER_INPUTS
from bskywordle.progress import track
from bskywordle.store.database import read_store
from bskywordle.validation import (
    Puzzles,
    checked_puzzles,
    whole_number,
)

_LEADING = ("puzzle", "word", "is_answer", "rank", "grids", "simulated")


def training_table(
    history: History | None = None,
    puzzles: Puzzles | None = None,
    *,
    candidates: int = CONTENDERS,
    grids: int = 1000,
    method: str | None = None,
    features: Mapping[str, str] | None = None,
    model: str | Model | None = None,
    habits: bool = True,
) -> pl.DataFrame:
    """A row for each of a puzzle's first `candidates` words, and always one for its true answer.

    Each puzzle is decoded from its earliest `grids` shares, knowing only the answers before it.
    """
    history, features = checked_history(history), checked_features(features)
    chosen, count = history.model(model), whole_number(candidates, "The number of candidates")
    limit, frames = whole_number(grids, "The crowd size"), []
    with read_store(history.home) as store:
        known = known_answers(store)
        found = known_puzzles(store, known, checked_puzzles(puzzles), limit, habits=habits)
        for puzzle in track(real_if_any(found), "Decoding the puzzles"):
            shares = [record.share for record in puzzle.records]
            earlier = {n: word for n, word in words_of(known).items() if n < puzzle.number}
            known_players = Trial(puzzle, shares).habits()
            table = decode(shares, method, earlier, model=chosen, habits=known_players).features
            frames.append(_leaders(evaluate_features(table, features), puzzle, count))
    return pl.concat(frames).select(*_LEADING, pl.exclude(_LEADING))


def _leaders(table: pl.DataFrame, puzzle: Puzzle, count: int) -> pl.DataFrame:
    rows = table.with_columns(
        puzzle=pl.lit(puzzle.number, pl.Int64),
        is_answer=pl.col("word") == puzzle.answer.word,
        rank=pl.int_range(1, pl.len() + 1),
        grids=pl.lit(len(puzzle.records), pl.Int64),
        simulated=puzzle.simulated,
    ).filter((pl.col("rank") <= count) | pl.col("is_answer"))
    return rows.filter(~pl.Series(list(map(is_offensive, rows["word"]))) | pl.col("is_answer"))


def checked_features(features: Mapping[str, str] | None) -> dict[str, str]:
    """The user's features, once they have worked on the candidates of one made-up grid."""
    if not features:
        return {}
    if not isinstance(features, Mapping):
        raise InputError('Give the features by name, like {"twice": "2 * fraction_found"}.')
    if taken := sorted(features.keys() & {*_LEADING, *RANKER_INPUTS, "probability"}):
        raise InputError(f"The name {taken[0]} is taken. Give the feature another.")
    example = decode([Share(0, ("01200", "22222"))], Method.POSTERIOR, effort=0.1)
    evaluate_features(example.features.drop("probability"), features)
    return dict(features)
