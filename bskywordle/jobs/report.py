"""The day's report: a crowd's scores, how hard the day was, and what people probably guessed.

It covers all of the day's stored grids, and changes no record. Scores and difficulty are cheap, and
are worked out on every call. What needs the decoder is in `estimates.py`.
"""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import msgspec
import numpy as np

from bskywordle.errors import NoDataError, StorageError
from bskywordle.game.calendar import puzzle_date
from bskywordle.game.standings import LOST, score_label
from bskywordle.jobs.estimates import Estimates, estimate, kept_estimates
from bskywordle.jobs.record import chosen_group
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.difficulty import WINDOW, Difficulty, difficulties
from bskywordle.phrases import counted
from bskywordle.progress import activity, warn
from bskywordle.store import Store
from bskywordle.store.reports import DayScores, load_scores, public_revision
from bskywordle.store.shares import crowd_sizes
from bskywordle.store.solves import Solve, current_solve, solved_puzzles


@dataclass(frozen=True, slots=True)
class Trap:
    word: str | None
    players: float


@dataclass(frozen=True, slots=True)
class PlayedWord:
    word: str
    share: float
    """The fraction of the crowd that played it."""


@dataclass(frozen=True, slots=True)
class Report:
    """One crowd's day. `trap`, `guesses` and `openers` are estimates, read from the colours."""

    puzzle: int
    date: date
    group: str | None
    simulated: bool
    grids: int
    scores: dict[str, int]
    mean_score: float
    """A lost game scores 7."""
    lost: float
    hard_mode: float
    difficulty: Difficulty
    correct: bool | None = None
    """Whether the decoded word is the answer. None if that is not known."""
    grids_to_sure: int | None = None
    answer: str | None = None
    """What the words are read under: the true answer, or else a sure decode."""
    trap: Trap | None = None
    guesses: Sequence[PlayedWord] = ()
    openers: Sequence[PlayedWord] = ()
    hidden: bool = False
    """Whether its words are kept back."""
    pending: bool = False
    """Whether its estimates have yet to be made."""

    def without_words(self) -> "Report":
        trap = self.trap and replace(self.trap, word=None)
        return replace(self, answer=None, trap=trap, guesses=(), openers=(), hidden=True)

    def to_dict(self) -> dict[str, Any]:
        """What `report --json` prints."""
        values: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        del values["pending"]
        return values | {"estimated": ["trap", "guesses", "openers"]}


_Days = dict[int, tuple[DayScores, Report]]
_last_record: dict[object, _Days] = {}


def day_report(
    store: Store, puzzle: int, simulated: bool, group: str | None, spoilers: Spoilers
) -> Report | None:
    """None if the crowd has no grids. A day with no solve is decoded, and nothing is stored."""
    solves = {puzzle: current_solve(store, puzzle, simulated, group)}
    return _reports(store, solves, simulated, group, spoilers).get(puzzle)


def record_reports(
    store: Store, solves: Sequence[Solve], spoilers: Spoilers, max_seconds: float = math.inf
) -> dict[int | None, Report]:
    """By the solve's id. After `max_seconds`, older days with nothing kept are left `pending`."""
    found: dict[int | None, Report] = {}
    for simulated, group in dict.fromkeys((solve.simulated, solve.group) for solve in solves):
        own = {s.puzzle: s for s in solves if (s.simulated, s.group) == (simulated, group)}
        reports = _reports(store, own, simulated, group, spoilers, max_seconds)
        found |= {own[puzzle].id: report for puzzle, report in reports.items()}
    return found


def asked_report(store: Store, puzzle: int | None, group: str | None, spoilers: Spoilers) -> Report:
    """By default the latest solved day, of the public crowd or else of the largest chat."""
    group = chosen_group(store, group)
    for simulated in (False, True):
        wanted = _latest_day(store, simulated, group) if puzzle is None else puzzle
        if report := day_report(store, wanted, simulated, group, spoilers):
            return report
    which = "" if puzzle is None else f" of puzzle {puzzle}"
    if group:
        raise NoDataError(f"{group} has no grids{which}. Choose another day, or import the chat.")
    command = "bskywordle solve" + ("" if puzzle is None else f" {puzzle}")
    raise NoDataError(
        f"The store has no public grids{which}. Run `{command}` first, or add --group for a chat."
    )


def _latest_day(store: Store, simulated: bool, group: str | None) -> int:
    """Solved, if any is, since a few grids of tomorrow's puzzle arrive early."""
    days = crowd_sizes(store, simulated, group).keys()
    return max(days & solved_puzzles(store, group) or days, default=0)


def _reports(
    store: Store,
    solves: Mapping[int, Solve | None],
    simulated: bool,
    group: str | None,
    spoilers: Spoilers,
    max_seconds: float = math.inf,
) -> dict[int, Report]:
    # A day is compared with the window before it, whose players' skill comes from one before that.
    span = range(min(solves) - 2 * WINDOW, max(solves) + 1)
    days = _bare_reports(store, span, simulated, group)
    wanted = sorted(days.keys() & solves.keys(), reverse=True)
    deadline, reports = time.monotonic() + max_seconds, {}
    with activity(f"Reading the grids of {counted(len(wanted), 'day')}") as show:
        for done, puzzle in enumerate(wanted):
            show(f"{done / len(wanted):.0%}", done / len(wanted))
            (day, bare), solve = days[puzzle], solves[puzzle]
            found = kept_estimates(store, solve, day) if solve else None
            if found is None and time.monotonic() < deadline:
                try:
                    found = estimate(store, day, solve)
                except StorageError as error:  # The record needs no model, so it goes on.
                    warn(f"the reports lack their estimates. {error}")
                    deadline = 0
            report = _with_estimates(bare, found)
            reports[puzzle] = (
                report.without_words() if spoilers.hides(puzzle, simulated) else report
            )
    return reports


def _bare_reports(store: Store, span: range, simulated: bool, group: str | None) -> _Days:
    """The last long record is remembered, since a million public grids take a second to read."""
    key = span, simulated, group, public_revision(store)
    if remembered := _last_record.get(key):
        return remembered
    if not (days := load_scores(store, span, simulated, group)):
        return {}
    puzzles = np.repeat(list(days), [len(day.scores) for day in days.values()])
    players = np.concatenate([day.players for day in days.values()])
    digits = np.frombuffer("".join(day.scores for day in days.values()).encode(), np.uint8)
    levels = difficulties(puzzles, players, digits.astype(float) - ord("0"))
    found = {puzzle: (day, _bare(day, levels[puzzle])) for puzzle, day in days.items()}
    if group is None and len(span) > 3 * WINDOW:
        _last_record.clear()
        _last_record[key] = found
    return found


def _bare(day: DayScores, difficulty: Difficulty) -> Report:
    size = len(day.scores)
    games = {score: day.scores.count(str(score)) for score in range(1, LOST + 1)}
    return Report(
        puzzle=day.puzzle,
        date=puzzle_date(day.puzzle),
        group=day.group,
        simulated=day.simulated,
        grids=size,
        scores={score_label(score): count for score, count in games.items()},
        mean_score=round(sum(score * count for score, count in games.items()) / size, 3),
        lost=games[LOST] / size,
        hard_mode=day.hard_mode / size,
        difficulty=difficulty,
    )


def _with_estimates(report: Report, found: Estimates | None) -> Report:
    if found is None:
        return replace(report, pending=True)

    def played(words: Mapping[str, float]) -> list[PlayedWord]:
        return [PlayedWord(word, round(count / report.grids, 3)) for word, count in words.items()]

    report = replace(report, grids_to_sure=found.grids_to_sure, correct=found.correct)
    if not (found.sure or found.correct is not None):
        return report
    return replace(
        report,
        answer=found.answer,
        trap=next((Trap(word, round(count, 1)) for word, count in found.trap.items()), None),
        guesses=played(found.guesses),
        openers=played(found.openers),
    )
