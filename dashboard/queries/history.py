"""The record as a reader may see it, and the figures that follow from it."""

from collections import deque
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from bskywordle.features.classic import CLASSIC_FEATURES
from bskywordle.jobs.solve.grades import Grade
from bskywordle.jobs.spoilers import SolveSummary as SolveSummary
from bskywordle.jobs.spoilers import Spoilers, summaries_of
from bskywordle.store import Store
from bskywordle.store.solves import record_solves

ACCURACY_WINDOW = 30
"""The checked puzzles behind each point of the running accuracy."""


COLUMNS = (
    *("puzzle", "date", "simulated", "verdict", "answer", "true_answer", "probability"),
    *("runner_up", "runner_up_probability", "grids_used", "method", "model_version"),
    *("failed_features", "correct", "live", "replaced", "misfit"),
)
"""The columns of the download. There, and in addresses, the grade is called `verdict`."""

FILTERS: dict[str, Callable[[SolveSummary], bool]] = {
    "all": lambda summary: True,
    "right": lambda summary: summary.correct is True,
    "near-miss": lambda summary: summary.grade is Grade.NEAR_MISS,
    "wrong": lambda summary: summary.correct is False,
    "unchecked": lambda summary: summary.correct is None,
    "live": lambda summary: summary.live,
    "replayed": lambda summary: not summary.live,
}


def load_summaries(store: Store, spoilers: Spoilers) -> list[SolveSummary]:
    """The real records and the simulated ones, in puzzle order."""
    return summaries_of(store, record_solves(store), spoilers)


def feature_failures(summaries: Sequence[SolveSummary]) -> dict[str, int]:
    return {
        name: sum(name in summary.failed_features for summary in summaries)
        for name in CLASSIC_FEATURES
    }


def running_accuracy(summaries: Sequence[SolveSummary]) -> dict[date, float]:
    recent: deque[bool] = deque(maxlen=ACCURACY_WINDOW)
    accuracy = {}
    for summary in summaries:
        if summary.correct is not None:
            recent.append(summary.correct)
            accuracy[summary.date] = sum(recent) / len(recent)
    return accuracy


def search(summaries: Sequence[SolveSummary], text: str) -> list[SolveSummary]:
    """Those that mention `text`. A number is a puzzle if it fits one, and otherwise a year."""
    wanted = text.strip().lower().replace(",", "").removeprefix("wordle").lstrip(" #")
    if wanted.isdigit():
        by_number = [one for one in summaries if str(one.puzzle).startswith(wanted)]
        return by_number or [one for one in summaries if str(one.date.year) == wanted]
    return [one for one in summaries if _is_dated(one.date, wanted) or _mentions(one, wanted)]


def _is_dated(day: date, text: str) -> bool:
    """Whether each part of `text`, such as `30 jun 2025` or `june`, is a part of the date."""
    parts = f"{day.day} {day:%d %b %B %Y}".lower().split()
    return all(part in parts for part in text.split())


def _mentions(one: SolveSummary, text: str) -> bool:
    parts = one.answer, one.true_answer, one.runner_up, one.method, one.date.isoformat()
    return any(text in part for part in parts if part)


def sort_by(summaries: Sequence[SolveSummary], column: str, descending: bool) -> list[SolveSummary]:
    """Equal values have the latest puzzle first, and missing values come last."""
    values = [(to_row(summary)[column], summary) for summary in reversed(summaries)]
    known = [pair for pair in values if pair[0] is not None]
    known.sort(key=lambda pair: pair[0], reverse=descending)
    return [one for _, one in known] + [one for value, one in values if value is None]


def to_row(summary: SolveSummary) -> dict[str, Any]:
    spelled = {
        "date": summary.date.isoformat(),
        "verdict": summary.grade.value,
        "failed_features": " ".join(summary.failed_features),
    }
    return {name: spelled[name] if name in spelled else getattr(summary, name) for name in COLUMNS}
