"""A crowd's record as a whole: whose it is, when a solve joins it, its accuracy and its gaps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from bskywordle.errors import InputError
from bskywordle.game.calendar import live_window
from bskywordle.phrases import counted, puzzle_list
from bskywordle.store import Store
from bskywordle.store.bookmarks import empty_days
from bskywordle.store.shares import stored_groups
from bskywordle.store.solves import Solve, current_solves, first_live_puzzle, solved_puzzles

FINAL_PROBABILITY, FINAL_GRIDS = 0.99, 10
_MAX_GROUPS_LISTED = 20


def find_group(store: Store, wanted: str) -> str:
    """The stored chat of that name, in any letter case."""
    names = [group for group in stored_groups(store) if group]
    alike = [name for name in names if name.casefold() == " ".join(wanted.split()).casefold()]
    if alike:
        return wanted if wanted in alike else alike[0]
    listed = ", ".join(names[:_MAX_GROUPS_LISTED])
    remedy = f"Choose one of: {listed}." if names else "`bskywordle import FILE` stores a chat."
    raise InputError(f"There is no group {wanted!r:.80}. {remedy}")


def chosen_group(store: Store, wanted: str | None = None) -> str | None:
    """The chat that was asked for. Else the public crowd or, failing that, the largest chat."""
    return next(iter(stored_groups(store)), None) if wanted is None else find_group(store, wanted)


def provisional_until(solve: Solve, patience: timedelta, cut_short: bool) -> datetime | None:
    """When a new solve becomes final as it stands. None if it is final already.

    `patience` is how long its crowd can still grow once the day is over.
    """
    sure = (solve.probability or 0) >= FINAL_PROBABILITY and solve.grids_used >= FINAL_GRIDS
    if sure or not (solve.live or cut_short):
        return None
    return max(live_window(solve.puzzle)[1], solve.solved_at) + patience


def provisional_puzzles(store: Store, group: str | None = None) -> list[int]:
    solves = current_solves(store, group)
    return [solve.puzzle for solve in solves if solve.provisional and not solve.simulated]


@dataclass(frozen=True, slots=True)
class Accuracy:
    solved: int
    right: int
    wrong: int
    unchecked: int
    accuracy: float | None


class Checked(Protocol):
    @property
    def correct(self) -> bool | None: ...


def accuracy_of(solves: Iterable[Checked]) -> Accuracy:
    checks = [solve.correct for solve in solves]
    right, wrong = checks.count(True), checks.count(False)
    rate = right / (right + wrong) if right + wrong else None
    return Accuracy(len(checks), right, wrong, checks.count(None), rate)


def missed_puzzles(store: Store, today: int) -> list[int]:
    """The public crowd's days, from its first live solve to yesterday, that have no solve.

    An empty day is not missed.
    """
    days = range(today if (first := first_live_puzzle(store)) is None else first, today)
    return sorted(set(days) - solved_puzzles(store) - empty_days(store))


def gaps_notice(missed: Sequence[int]) -> str | None:
    """Names the latest gaps, and says how to fill them."""
    if not missed:
        return None
    return (
        f"Gaps in the record: {counted(len(missed), 'missed day')}, {puzzle_list(missed)}. "
        "Run `bskywordle solve --catch-up` to fill them."
    )
