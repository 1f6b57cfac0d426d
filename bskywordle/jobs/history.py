"""A store's contents as polars frames, and a file's shares as a list. Nothing here writes."""

import atexit
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from bskywordle.collectors.files import posts
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import InputError, NoDataError
from bskywordle.folders import home_folder
from bskywordle.game.answers import words_of
from bskywordle.game.calendar import puzzle_date
from bskywordle.game.shares import Share
from bskywordle.jobs.demo import demo_history
from bskywordle.jobs.solve.habits import crowd_habits
from bskywordle.models.habits.habit import Habit
from bskywordle.models.model import Model
from bskywordle.models.registry import current_model, model_named
from bskywordle.store import Store
from bskywordle.store.answers import load_answers
from bskywordle.store.database import read_store
from bskywordle.store.shares import load_records, real_crowd_size, stored_crowd
from bskywordle.store.solves import record_solves
from bskywordle.validation import (
    FilePath,
    checked,
    checked_path,
    whole_number,
)

_TIME, _WORDS = pl.Datetime("us", "UTC"), pl.List(pl.String)
_SHARES: dict[str, Any] = {
    "puzzle": int,
    "rows": _WORDS,
    "hard_mode": bool,
    "won": bool,
    "player": str,
    "group": str,
    "posted_at": _TIME,
    "guesses": _WORDS,
    "source": str,
    "simulated": bool,
}
_ANSWERS: dict[str, Any] = {"puzzle": int, "date": pl.Date, "answer": str, "alt_answer": str}
_RECORD: dict[str, Any] = {
    "puzzle": int,
    "answer": str,
    "probability": float,
    "correct": bool,
    "true_answer": str,
    "grids_used": int,
    "runner_up": str,
    "runner_up_probability": float,
    "misfit": float,
    "method": str,
    "model_version": str,
    "solved_at": _TIME,
    "live": bool,
    "replaced": bool,
    "simulated": bool,
}


@dataclass(frozen=True)
class History:
    """The store in a home folder. Each frame is read when it is first used, and then kept."""

    home: Path

    @cached_property
    def shares(self) -> pl.DataFrame:
        """A row for each share. `player` is a sender's name: collected accounts stay anonymous."""
        with self._open() as store:
            rows = (
                (
                    *(one.share.puzzle, list(one.share.rows), one.share.hard_mode, one.share.won),
                    *(one.sender, one.group, one.posted_at, one.guesses and list(one.guesses)),
                    *(one.source, one.simulated),
                )
                for one in load_records(store)
            )
            return _frame(rows, _SHARES)

    @cached_property
    def answers(self) -> pl.DataFrame:
        with self._open() as store:
            known = load_answers(store).items()
        return _frame(((n, puzzle_date(n), a.word, a.alternative) for n, a in known), _ANSWERS)

    @cached_property
    def record(self) -> pl.DataFrame:
        """A row for each puzzle's solve that counts. Trials are left out."""
        with self._open() as store:
            solves = record_solves(store)
        frame = _frame(([getattr(solve, name) for name in _RECORD] for solve in solves), _RECORD)
        dates = pl.Series("date", [puzzle_date(solve.puzzle) for solve in solves], pl.Date)
        return frame.insert_column(1, dates)

    @property
    def past_answers(self) -> dict[int, str]:
        """Every known answer, for `decode`, which looks only at those before its puzzle."""
        with self._open() as store:
            return words_of(load_answers(store))

    def crowd(self, puzzle: int) -> list[Share]:
        """A puzzle's real shares, or else its simulated ones, in the order of their arrival."""
        puzzle = whole_number(puzzle, "The puzzle", minimum=0)
        with self._open() as store:
            shares, _ = stored_crowd(store, puzzle)
        if not shares:
            raise NoDataError(
                f"The store in {self.home} has no shares of puzzle {puzzle}. "
                '`history.shares["puzzle"]` shows those that it has.'
            )
        return shares

    def habits(self, puzzle: int) -> dict[str, Habit]:
        """What a puzzle's regulars showed on earlier puzzles, as `solve` gives it to `decode`."""
        shares, answers = self.crowd(puzzle), self.past_answers
        with self._open() as store:
            simulated = not real_crowd_size(store, int(puzzle))
            return crowd_habits(store, shares, answers, self.model(), simulated)

    def model(self, version: str | Model | None = None) -> Model:
        """One of this home's models, by default its current one."""
        if isinstance(version, Model):
            return version
        return model_named(str(version), self.home) if version else current_model(self.home)

    def _open(self) -> AbstractContextManager[Store]:
        return read_store(self.home)


def load_history(home: FilePath | None = None, *, demo: bool = False) -> History:
    """The store in `home`, by default the commands' own. It is never created or changed.

    With `demo`, it is the simulated history that `bskywordle dashboard --demo` shows.
    """
    if demo and home is not None:
        raise InputError("Give a home folder or demo=True, not both.")
    if demo:
        until_exit = ExitStack()  # Where the cache cannot be written, the folder is temporary.
        atexit.register(until_exit.close)
        home = until_exit.enter_context(demo_history())
    history = History(home_folder() if home is None else checked_path(home))
    if home is not None and not history.home.is_dir():
        raise InputError(f"{history.home} is not a folder. Give the one that holds store.sqlite.")
    with read_store(history.home):  # A store that cannot be read should say so now.
        return history


def read_shares(path: FilePath) -> list[Share]:
    """The shares in a file of any kind that `bskywordle import` reads, in the file's order."""
    report = ReadReport()
    shares = [record.share for record in posts.read_shares(checked_path(path), report)]
    if not shares:
        raise NoDataError(report.why_no_shares())
    report.warn()
    return shares


def checked_history(history: object) -> History:
    if history is None:
        return load_history()
    remedy = "Give what load_history() returns, and the other arguments by name."
    return checked(history, History, "The history", remedy)


def _frame(rows: Iterable[Iterable[object]], columns: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame(rows, columns, orient="row")
