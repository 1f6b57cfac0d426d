"""`backtest` and `compare_models`: decoding puzzles whose answers are known."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from bskywordle.errors import NoDataError
from bskywordle.game.answers import words_of
from bskywordle.jobs.history import History, checked_history
from bskywordle.jobs.known_puzzles import KnownPuzzles, real_if_any
from bskywordle.models.evaluation.backtest import backtest as score_trials
from bskywordle.models.evaluation.comparison import MAX_SHARES, Comparison, compare
from bskywordle.models.evaluation.trials import Puzzle, Trial, draw_trials
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.own_methods import Methods, named_methods
from bskywordle.phrases import counted
from bskywordle.progress import notify
from bskywordle.store import open_store
from bskywordle.store.backtests import save_backtest
from bskywordle.store.database import read_store
from bskywordle.validation import (
    FilePath,
    Puzzles,
    as_list,
    checked_path,
    checked_puzzles,
    checked_sizes,
    whole_number,
)

_SIZES = (5, 10, 25, 100)


def backtest(
    history: History | None = None,
    puzzles: Puzzles | None = None,
    *,
    files: FilePath | Iterable[FilePath] | None = None,
    answers: FilePath | None = None,
    grids: int | Iterable[int] | Literal["all"] | None = None,
    method: Methods | None = None,
    crowds: int = 1,
    model: str | Model | Sequence[str | Model] | None = None,
    past_answers: bool = True,
    habits: bool = True,
    seed: int = 0,
    save: bool = False,
) -> Any:
    """Decode random crowds of each size with each method, as `bskywordle backtest` does.

    A method is a name, or a function of the crowd and the earlier answers that scores words. With
    `grids="all"`, each puzzle's whole crowd is decoded. It returns a `Backtest`, or given a list
    of models one for each. With `save`, they go into the store, for the dashboard's Models page.
    """
    history, seed = checked_history(history), whole_number(seed, "The seed", 0)
    whole = isinstance(grids, str) and grids == "all"
    sizes = [] if whole else checked_sizes(grids)
    models = [history.model(one) for one in dict.fromkeys(as_list(model) or [None])]
    methods, crowds = named_methods(method), whole_number(crowds, "The number of crowds")
    habits = habits and any(one in (Method.POSTERIOR, Method.XGBOOST) for one in methods.values())
    with read_store(history.home) as store:
        known = KnownPuzzles.of(store, history.group, habits, pool=False, answers=_paths(answers))
        limit = None if whole else max(sizes or _SIZES) * crowds
        found = known.find(checked_puzzles(puzzles), limit, _paths(files))
        if whole:
            trials = [Trial(one, [record.share for record in one.records]) for one in found]
        else:
            trials = draw_trials(found, dict.fromkeys(_possible_sizes(sizes, found), crowds), seed)
        earlier = words_of(known.answers) if past_answers else None
        reports = [score_trials(trials, one, methods, earlier, seed, whole) for one in models]
    group = next(filter(None, (puzzle.records[0].group for puzzle in found)), None)
    reports = [replace(report, group=group) for report in reports]
    if save:
        with open_store(history.home) as store:
            for report in reports:
                save_backtest(store, report.figures())
    return reports if isinstance(model, list | tuple) else reports[0]


def compare_models(
    old: str | Model,
    new: str | Model,
    history: History | None = None,
    puzzles: Puzzles | None = None,
    *,
    files: FilePath | Iterable[FilePath] | None = None,
    answers: FilePath | None = None,
    grids: int | Iterable[int] | None = None,
    crowds: int | None = None,
    habits: bool = True,
    seed: int = 0,
) -> Comparison:
    """Judge `new` against `old` on puzzles that neither was trained on, as the command does."""
    history, sizes = checked_history(history), checked_sizes(grids)
    seed = whole_number(seed, "The seed", 0)
    first, second = history.model(old), history.model(new)
    crowds = None if crowds is None else whole_number(crowds, "The number of crowds")
    with read_store(history.home) as store:
        known = KnownPuzzles.of(store, history.group, habits, pool=True, answers=_paths(answers))
        found = real_if_any(known.find(checked_puzzles(puzzles), MAX_SHARES, _paths(files)))
        return compare([first], second, found, words_of(known.answers), seed, sizes, crowds)[0]


def _paths(paths: object) -> list[Path]:
    return [checked_path(path) for path in as_list(paths)]


def _possible_sizes(sizes: Sequence[int], puzzles: Sequence[Puzzle]) -> Sequence[int]:
    largest = max(len(puzzle.records) for puzzle in puzzles)
    if not sizes and largest < min(_SIZES):
        return [largest]
    sizes = sizes or _SIZES
    if largest < min(sizes):
        raise NoDataError(
            f"The largest crowd has {counted(largest, 'grid')}. Give --grids {largest} or fewer."
        )
    if skipped := [str(size) for size in sizes if size > largest]:
        notify(f"No crowd has {' or '.join(skipped)} grids: the largest has {largest:,}.")
    return sizes
