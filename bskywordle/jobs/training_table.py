"""`training_table`: each puzzle's leading candidates and their features, to train on."""

from collections.abc import Mapping

import polars as pl

from bskywordle.features.expressions import Feature, check_feature_names, evaluate_features
from bskywordle.game.offensive import is_offensive
from bskywordle.jobs.history import History, checked_history
from bskywordle.jobs.known_puzzles import KnownPuzzles, real_if_any
from bskywordle.models.decoding import decode
from bskywordle.models.evaluation.trials import Puzzle, Trial
from bskywordle.models.model import Model
from bskywordle.models.own_methods import OwnMethod
from bskywordle.models.ranker import CONTENDERS
from bskywordle.progress import track
from bskywordle.store.database import read_store
from bskywordle.validation import Puzzles, checked_puzzles, whole_number

_LEADING = ("puzzle", "word", "is_answer", "rank", "grids", "simulated")


def training_table(
    history: History | None = None,
    puzzles: Puzzles | None = None,
    *,
    candidates: int = CONTENDERS,
    grids: int = 1000,
    method: str | OwnMethod | None = None,
    features: Mapping[str, Feature] | None = None,
    model: str | Model | None = None,
    habits: bool = True,
) -> pl.DataFrame:
    """A row for each of a puzzle's first `candidates` words, and always one for its true answer.

    Each puzzle is decoded from its earliest `grids` shares, knowing only the answers before it.
    The `features` see all its words, and nothing that depends on the answer.
    """
    history, features = checked_history(history), features or {}
    check_feature_names(features, _LEADING)
    chosen, count = history.model(model), whole_number(candidates, "The number of candidates")
    limit = whole_number(grids, "The crowd size")
    frames: list[pl.DataFrame] = []
    with read_store(history.home) as store:
        known = KnownPuzzles.of(store, history.group, habits, pool=False)
        found = known.find(checked_puzzles(puzzles), limit)
        for puzzle in track(real_if_any(found), "Decoding the puzzles"):
            shares = [record.share for record in puzzle.records]
            earlier = {n: one.word for n, one in known.answers.items() if n < puzzle.number}
            known_players = Trial(puzzle, shares).habits()
            table = decode(shares, method, earlier, model=chosen, habits=known_players).features
            table = table.with_columns(grids=pl.lit(len(shares), pl.Int64))
            table = evaluate_features(table, features, shares, strict=not frames)
            frames.append(_leaders(table, puzzle, count))
    return pl.concat(frames).select(*_LEADING, pl.exclude(_LEADING))


def _leaders(table: pl.DataFrame, puzzle: Puzzle, count: int) -> pl.DataFrame:
    rows = table.with_columns(
        puzzle=pl.lit(puzzle.number, pl.Int64),
        is_answer=pl.col("word") == puzzle.answer.word,
        rank=pl.int_range(1, pl.len() + 1),
        simulated=puzzle.simulated,
    ).filter((pl.col("rank") <= count) | pl.col("is_answer"))
    return rows.filter(~pl.Series(list(map(is_offensive, rows["word"]))) | pl.col("is_answer"))
