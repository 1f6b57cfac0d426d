"""One crowd's days with their reports, as a reader may see them, and what follows from them."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from bskywordle.errors import InputError
from bskywordle.features.classic import CLASSIC_FEATURES
from bskywordle.game.calendar import puzzle_on, todays_puzzle
from bskywordle.game.spellings import parse_puzzles, possible_dates
from bskywordle.jobs.export import RECORD_COLUMNS, Row, record_row
from bskywordle.jobs.record import Accuracy, accuracy_of, missed_puzzles
from bskywordle.jobs.report import Report, record_reports
from bskywordle.jobs.solve.grades import Grade
from bskywordle.jobs.spoilers import SolveSummary, Spoilers, summaries_of
from bskywordle.store import Store
from bskywordle.store.solves import current_solves

ACCURACY_WINDOW = 30
"""The checked puzzles behind each point of the running accuracy."""
COLUMNS = (*RECORD_COLUMNS, "verdict", "failed_features", "provisional")
"""Those of `export record`, and three more. `verdict` is the grade."""
_TRAP_SHRINKAGE = 10  # In players. Three of four is no worse than forty of a hundred.

FILTERS: dict[str, Callable[[SolveSummary], bool]] = {
    "all": lambda solve: True,
    "right": lambda solve: solve.correct is True,
    "near-miss": lambda solve: solve.grade is Grade.NEAR_MISS,
    "wrong": lambda solve: solve.correct is False,
    "unchecked": lambda solve: solve.correct is None,
    "live": lambda solve: solve.live,
    "replayed": lambda solve: not solve.live,
}


class Entry(NamedTuple):
    solve: SolveSummary
    report: Report | None

    def row(self) -> Row:
        return record_row(*self) | {
            "verdict": self.solve.grade.value,
            "failed_features": " ".join(self.solve.failed_features),
            "provisional": self.solve.provisional,
        }


@dataclass(frozen=True)
class Ledger:
    """Real days or simulated ones, never both. A provisional day is listed, but in no figure."""

    entries: Sequence[Entry]
    group: str | None
    simulated: bool
    has_both_kinds: bool
    missed: Sequence[int]

    @cached_property
    def record(self) -> list[SolveSummary]:
        return [solve for solve, _ in self.entries if not solve.provisional]

    @cached_property
    def reported(self) -> list[tuple[SolveSummary, Report]]:
        return [(one, report) for one, report in self.entries if report and not one.provisional]

    @property
    def pending(self) -> int:
        """How many days' estimates have yet to be made."""
        return sum(report.pending for _, report in self.entries if report)

    def accuracy(self, live: bool | None = None) -> Accuracy:
        return accuracy_of(solve for solve in self.record if live in (None, solve.live))

    def running_accuracy(self) -> dict[date, float]:
        recent: deque[bool] = deque(maxlen=ACCURACY_WINDOW)
        accuracy = {}
        for solve in self.record:
            if solve.correct is not None:
                recent.append(solve.correct)
                accuracy[solve.date] = sum(recent) / len(recent)
        return accuracy

    def close_calls(self) -> list[SolveSummary]:
        """The days that were wrong, or right but unsure. The latest is first."""
        return [one for one in self.record[::-1] if one.grade in (Grade.WRONG, Grade.NEAR_MISS)]

    def feature_failures(self) -> dict[str, int]:
        """On how many checked days each classic feature alone would have named a wrong word."""
        return {
            name: sum(name in solve.failed_features for solve in self.record)
            for name in CLASSIC_FEATURES
        }

    def hardest_days(self) -> list[tuple[SolveSummary, Report]]:
        """By level. A day must be above the record's mean by more than its margin."""
        levels = {
            day.puzzle: day.difficulty.level for _, day in self.reported if day.difficulty.level
        }
        usual = fmean(levels.values()) if levels else 0
        hard = [
            (solve, report)
            for solve, report in self.reported
            if levels.get(solve.puzzle, 0) - (report.difficulty.margin or 0) > usual
        ]
        return sorted(hard, key=lambda day: -levels[day[0].puzzle])

    def worst_traps(self) -> list[tuple[SolveSummary, Report]]:
        """By the part of the crowd that fell in, discounted where the crowd is small."""

        def caught(day: Report) -> float:
            return day.trap.players / (day.grids + _TRAP_SHRINKAGE) if day.trap else 0

        return sorted((day for day in self.reported if day[1].trap), key=lambda d: -caught(d[1]))

    def select(self, find: str, result: str, column: str, descending: bool) -> list[Entry]:
        """Equal values have the latest puzzle first, and missing values come last."""
        found = [one for one in _search(self.entries, find) if FILTERS[result](one.solve)]
        values: list[tuple[Any, Entry]] = [(one.row()[column], one) for one in reversed(found)]
        known = [pair for pair in values if pair[0] is not None]
        known.sort(key=lambda pair: pair[0], reverse=descending)
        return [one for _, one in known] + [one for value, one in values if value is None]


def load_ledger(
    store: Store, group: str | None, simulated: bool, spoilers: Spoilers, max_seconds: float
) -> Ledger:
    """The kind asked for or, failing that, the other. `max_seconds` is for making estimates."""
    every = current_solves(store, group)
    solves = [solve for solve in every if solve.simulated == simulated] or every
    simulated = any(solve.simulated for solve in solves)
    reports = record_reports(store, solves, spoilers, max_seconds)
    entries = [Entry(one, reports.get(one.id)) for one in summaries_of(store, solves, spoilers)]
    missed = [] if simulated or group else missed_puzzles(store, todays_puzzle())
    return Ledger(entries, group, simulated, len(solves) < len(every), missed)


def _search(entries: Sequence[Entry], text: str) -> Sequence[Entry]:
    """A number begins a puzzle's or is a year. Then come the days as a command takes them."""
    wanted = text.strip().lower().removeprefix("wordle").lstrip(" #")
    if (digits := wanted.replace(",", "")).isdigit():
        by_number = [one for one in entries if str(one.solve.puzzle).startswith(digits)]
        return by_number or [one for one in entries if str(one.solve.date.year) == digits]
    mentions = [one for one in entries if _mentions(one, wanted.replace(",", ""))]
    named = {puzzle_on(day) for day in possible_dates(wanted).values()}  # 3/4/25 is two days.
    with suppress(InputError):
        named.update(parse_puzzles(wanted))
    return [one for one in entries if one.solve.puzzle in named] or mentions


def _mentions(entry: Entry, text: str) -> bool:
    """Whether `text` is in one of its words, or names parts of its date, as `jun 2025` does."""
    solve, report = entry
    trap = report.trap.word if report and report.trap else None
    words = solve.answer, solve.true_answer, solve.runner_up, trap, solve.method, str(solve.date)
    dated = f"{solve.date.day} {solve.date:%d %b %B %Y}".lower().split()
    return set(text.split()) <= set(dated) or any(text in word for word in words if word)
