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
from bskywordle.jobs.export import RECORD_COLUMNS, record_rows
from bskywordle.jobs.record import chosen_group, find_group
from bskywordle.jobs.report import Report, asked_report
from bskywordle.jobs.solve.crowd import Day, day_habits
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.habits.habit import Habit
from bskywordle.models.model import Model
from bskywordle.models.registry import current_model, model_named
from bskywordle.store import Store
from bskywordle.store.answers import answers_before, load_answers
from bskywordle.store.database import read_store
from bskywordle.store.shares import load_records, stored_crowd, stored_groups
from bskywordle.validation import FilePath, checked, checked_path, checked_puzzle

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
    **dict.fromkeys(("puzzle", "grids_used", "grids", "grids_to_sure"), int),
    **dict.fromkeys(("probability", "runner_up_probability", "misfit", "trap_players"), float),
    **dict.fromkeys(("mean_score", "difficulty_level", "difficulty_margin"), float),
    **dict.fromkeys(("correct", "simulated", "live", "replaced"), bool),
}
"""The record's other columns are text."""


@dataclass(frozen=True)
class History:
    """The store in a home folder. Each frame is read when it is first used, and then kept."""

    home: Path
    group: str | None = None
    """The chat that was asked for. Without one, a crowd is public, or failing that a chat's."""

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
                if self.group in (None, one.group)
            )
            return _frame(rows, _SHARES)

    @cached_property
    def answers(self) -> pl.DataFrame:
        with self._open() as store:
            known = load_answers(store).items()
        return _frame(((n, puzzle_date(n), a.word, a.alternative) for n, a in known), _ANSWERS)

    @cached_property
    def record(self) -> pl.DataFrame:
        """What `export record` writes: each puzzle's final solve, with the day's figures."""
        with self._open() as store:
            rows = record_rows(store, self.group, Spoilers(hide_live=False))
        frame = pl.DataFrame(rows, {name: _RECORD.get(name, str) for name in RECORD_COLUMNS})
        return frame.with_columns(
            pl.col("date").str.to_date("%F"),
            pl.col("solved_at").str.to_datetime("%+", time_unit="us", time_zone="UTC"),
        )

    @property
    def groups(self) -> list[str]:
        """The stored chats, the largest first."""
        with self._open() as store:
            return [group for group in stored_groups(store) if group]

    @property
    def past_answers(self) -> dict[int, str]:
        """Every known answer, for `decode`, which looks only at those before its puzzle."""
        with self._open() as store:
            return words_of(load_answers(store))

    def crowd(self, puzzle: int | str) -> list[Share]:
        """A puzzle's real shares, or else its simulated ones, in the order of their arrival."""
        return list(self._day(puzzle).shares)

    def habits(self, puzzle: int | str) -> dict[str, Habit]:
        """What a puzzle's regulars showed on earlier puzzles, as `solve` gives it to `decode`."""
        day = self._day(puzzle)
        with self._open() as store:
            earlier = answers_before(store, day.shares[0].puzzle)
            return day_habits(store, day, earlier, self.model())[0]

    def model(self, version: str | Model | None = None) -> Model:
        """One of this home's models, by default its current one."""
        if isinstance(version, Model):
            return version
        return model_named(str(version), self.home) if version else current_model(self.home)

    def _day(self, puzzle: int | str) -> Day:
        puzzle = checked_puzzle(puzzle)
        with self._open() as store:
            group = chosen_group(store, self.group)
            shares, simulated = stored_crowd(store, puzzle, group)
        if not shares:
            raise NoDataError(
                f"{group or 'The public crowd'} has no shares of puzzle {puzzle} in {self.home}. "
                "`history.shares` shows those that there are, and load_history takes a group."
            )
        return Day(shares, simulated=simulated, group=group)

    def _open(self) -> AbstractContextManager[Store]:
        return read_store(self.home)


def load_history(
    home: FilePath | None = None, *, demo: bool = False, group: str | None = None
) -> History:
    """The store in `home`, by default the commands' own. It is never created or changed.

    With `demo`, it is the simulated history that `bskywordle dashboard --demo` shows. `group`
    narrows it to one chat.
    """
    if demo and home is not None:
        raise InputError("Give a home folder or demo=True, not both.")
    if demo:
        until_exit = ExitStack()  # Where the cache cannot be written, the folder is temporary.
        atexit.register(until_exit.close)
        home = until_exit.enter_context(demo_history())
    folder = home_folder() if home is None else checked_path(home)
    if home is not None and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the one that holds store.sqlite.")
    with read_store(folder) as store:  # A store that cannot be read should say so now.
        return History(folder, None if group is None else find_group(store, str(group)))


def report(
    puzzle: int | str | None = None,
    history: History | None = None,
    *,
    group: str | None = None,
    spoil: bool = False,
) -> Report:
    """A day's report, by default the latest. With `spoil`, a live puzzle's words are shown too."""
    number = None if puzzle is None else checked_puzzle(puzzle)
    history = checked_history(history)
    with read_store(history.home) as store:
        chat = history.group if group is None else str(group)
        return asked_report(store, number, chat, Spoilers(hide_live=not spoil))


def read_shares(path: FilePath) -> list[Share]:
    """The shares in a file of any kind that `bskywordle import` reads, in the file's order."""
    reading = ReadReport()
    shares = [record.share for record in posts.read_shares(checked_path(path), reading)]
    if not shares:
        raise NoDataError(reading.why_no_shares())
    reading.warn()
    return shares


def checked_history(history: object) -> History:
    if history is None:
        return load_history()
    remedy = "Give what load_history() returns, and the other arguments by name."
    return checked(history, History, "The history", remedy)


def _frame(rows: Iterable[Iterable[object]], columns: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame(rows, columns, orient="row")
