"""The history of solves: one entry for each puzzle, and the figures that follow from them."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import date
from enum import StrEnum
from typing import Any

from bskywordle.dashboard.spoilers import Spoilers
from bskywordle.features.classic import CLASSIC_FEATURES
from bskywordle.game.calendar import puzzle_date
from bskywordle.models.result import SURE
from bskywordle.store import Store
from bskywordle.store.solves import Solve, latest_solves

WINDOW = 30
"""The checked puzzles behind each point of the running accuracy."""


class Verdict(StrEnum):
    RIGHT = "right"
    NEAR_MISS = "near-miss"
    """Right, but only just."""
    WRONG = "wrong"
    UNCHECKED = "unchecked"


@dataclass(frozen=True, slots=True)
class Entry:
    """A puzzle's latest solve as the reader may see it. A withheld word is None."""

    puzzle: int
    date: date
    simulated: bool
    verdict: Verdict
    answer: str | None
    true_answer: str | None
    probability: float | None
    runner_up: str | None
    runner_up_probability: float | None
    grids_used: int
    method: str
    model_version: str
    failed_features: tuple[str, ...]
    """The classic features that alone would have chosen a wrong word."""

    @property
    def hidden(self) -> bool:
        return self.answer is None

    @property
    def checked(self) -> bool:
        return self.verdict is not Verdict.UNCHECKED

    @property
    def right(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.NEAR_MISS)


CSV_COLUMNS = [column.name for column in fields(Entry)]
SORTS = ("puzzle", "answer", "verdict", "probability", "runner_up", "grids_used", "method")
FILTERS: dict[str, Callable[[Entry], bool]] = {
    "all": lambda entry: True,
    "right": lambda entry: entry.right,
    "near-miss": lambda entry: entry.verdict is Verdict.NEAR_MISS,
    "wrong": lambda entry: entry.verdict is Verdict.WRONG,
    "unchecked": lambda entry: not entry.checked,
}


def load_entries(store: Store, spoilers: Spoilers) -> list[Entry]:
    """Real and simulated entries, in puzzle order."""
    return [to_entry(solve, spoilers) for solve in latest_solves(store)]


def to_entry(solve: Solve, spoilers: Spoilers) -> Entry:
    hidden = spoilers.hides(solve.puzzle, solve.simulated)
    return Entry(
        puzzle=solve.puzzle,
        date=puzzle_date(solve.puzzle),
        simulated=solve.simulated,
        verdict=_verdict(solve),
        answer=None if hidden else solve.answer,
        true_answer=None if hidden else solve.true_answer,
        probability=solve.probability,
        runner_up=None if hidden else solve.runner_up,
        runner_up_probability=solve.runner_up_probability,
        grids_used=solve.grids_used,
        method=solve.method,
        model_version=solve.model_version,
        failed_features=_failed_features(solve),
    )


def _verdict(solve: Solve) -> Verdict:
    if solve.correct is None:
        return Verdict.UNCHECKED
    if not solve.correct:
        return Verdict.WRONG
    if solve.probability is None:
        close = "norm_score" in _failed_features(solve)
    else:
        close = solve.probability < SURE
    return Verdict.NEAR_MISS if close else Verdict.RIGHT


def _failed_features(solve: Solve) -> tuple[str, ...]:
    if solve.correct is None:
        return ()
    accepted = (solve.true_answer, solve.answer if solve.correct else None)
    return tuple(name for name, word in solve.feature_picks.items() if word not in accepted)


def feature_failures(entries: Sequence[Entry]) -> dict[str, int]:
    return {
        name: sum(name in entry.failed_features for entry in entries) for name in CLASSIC_FEATURES
    }


def running_accuracy(entries: Sequence[Entry]) -> dict[date, float]:
    recent: deque[bool] = deque(maxlen=WINDOW)
    accuracy = {}
    for entry in entries:
        if entry.checked:
            recent.append(entry.right)
            accuracy[entry.date] = sum(recent) / len(recent)
    return accuracy


def select(
    entries: Sequence[Entry], verdict: str, text: str, sort: str, descending: bool
) -> list[Entry]:
    """The entries that pass a filter and a search, in order, with missing values last."""
    wanted = text.strip().lower().replace(",", "")
    found = [
        entry for entry in reversed(entries) if FILTERS[verdict](entry) and _mentions(entry, wanted)
    ]
    valued = [entry for entry in found if getattr(entry, sort) is not None]
    valued.sort(key=lambda entry: getattr(entry, sort), reverse=descending)
    return valued + [entry for entry in found if getattr(entry, sort) is None]


def _mentions(entry: Entry, text: str) -> bool:
    if text.isdigit():  # A number is a puzzle, and not a year.
        return str(entry.puzzle).startswith(text)
    parts = entry.answer, entry.true_answer, entry.runner_up, entry.method, entry.date.isoformat()
    return any(text in part for part in parts if part)


def csv_row(entry: Entry) -> dict[str, Any]:
    return asdict(entry) | {"failed_features": " ".join(entry.failed_features)}
