"""`backtest` and `compare_models`: decoding puzzles whose answers are known."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bskywordle.errors import InputError, NoDataError
from bskywordle.game.answers import words_of
from bskywordle.jobs.history import History, checked_history
from bskywordle.jobs.known_puzzles import known_answers, known_puzzles, real_if_any
from bskywordle.models.evaluation.backtest import backtest as score_trials
from bskywordle.models.evaluation.comparison import MAX_SHARES, Comparison, compare
from bskywordle.models.evaluation.trials import Puzzle, draw_trials
from bskywordle.models.methods import Method, usable_method
from bskywordle.models.model import Model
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
    grids: int | Iterable[int] | None = None,
    method: str | Iterable[str] | None = None,
    crowds: int = 1,
    model: str | Model | Sequence[str | Model] | None = None,
    past_answers: bool = True,
    habits: bool = True,
    seed: int = 0,
    save: bool = False,
) -> Any:
    """Decode random crowds of each size with each method, as `bskywordle backtest` does.

    It returns a `Backtest`. Given a list of models, it returns one for each, on the same crowds.
    With `save`, the reports go into the store, for the dashboard's Models page.
    """
    history, sizes, seed = (
        checked_history(history),
        checked_sizes(grids),
        whole_number(seed, "The seed", 0),
    )
    models = [history.model(one) for one in dict.fromkeys(as_list(model) or [None])]
    methods, crowds = _methods(method), whole_number(crowds, "The number of crowds")
    with read_store(history.home) as store:
        known, limit = known_answers(store, _paths(answers)), max(sizes or _SIZES) * crowds
        found = known_puzzles(store, known, checked_puzzles(puzzles), limit, _paths(files), habits)
        trials = draw_trials(found, dict.fromkeys(_possible_sizes(sizes, found), crowds), seed)
        earlier = words_of(known) if past_answers else None
        reports = [score_trials(trials, one, methods, earlier, seed) for one in models]
    if save:
        with open_store(history.home) as store:
            for report in reports:
                save_backtest(store, asdict(report))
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
    history, sizes, seed = (
        checked_history(history),
        checked_sizes(grids),
        whole_number(seed, "The seed", 0),
    )
    first, second = history.model(old), history.model(new)
    crowds = None if crowds is None else whole_number(crowds, "The number of crowds")
    with read_store(history.home) as store:
        known, wanted = known_answers(store, _paths(answers)), checked_puzzles(puzzles)
        found = known_puzzles(store, known, wanted, MAX_SHARES, _paths(files), habits)
        return compare(first, second, real_if_any(found), words_of(known), seed, sizes, crowds)


def _paths(paths: object) -> list[Path]:
    return [checked_path(path) for path in as_list(paths)]


def _methods(names: str | Iterable[str] | None) -> list[Method]:
    """Those named, or else all that can run on this machine."""
    if wrong := [name for name in as_list(names) if name not in list(Method)]:
        raise InputError(f"There is no method {wrong[0]!r:.40}. Use one of: {', '.join(Method)}.")
    chosen = [usable_method(Method(name), Method.XGBOOST) for name in as_list(names)]
    return chosen or [usable_method(None, method) for method in Method]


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
