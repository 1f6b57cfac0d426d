"""What the store holds, and how each crowd's record stands. It names no word."""

from dataclasses import asdict, dataclass

from bskywordle.folders import cache_folder
from bskywordle.jobs.record import Accuracy, accuracy_of, find_group, gaps_notice, missed_puzzles
from bskywordle.store import Store, store_path
from bskywordle.store.answers import load_answers
from bskywordle.store.bookmarks import empty_days
from bskywordle.store.database import format_version
from bskywordle.store.feeds import regular_count
from bskywordle.store.shares import crowd_sizes, stored_groups
from bskywordle.store.solves import current_solves, trial_count


@dataclass(frozen=True, slots=True)
class Holdings(Accuracy):
    """One crowd's real part of the store, or its simulated part. Only final solves count."""

    shares: int
    puzzles: int
    latest_solved: int | None
    live: Accuracy
    replayed: Accuracy
    """The solves that were made after their day."""
    replaced: int
    trials: int
    provisional: int

    @property
    def is_empty(self) -> bool:
        return not (self.shares or self.solved or self.provisional)


@dataclass(frozen=True, slots=True)
class Status:
    store: str
    store_format: int
    cache: str
    answers: int
    regulars: int
    """The accounts whose feeds can be read."""
    group: str | None
    """The crowd of `real` and `simulated`."""
    real: Holdings
    simulated: Holdings
    chats: dict[str, Holdings]
    """Beside the public crowd, each chat's real part."""
    gaps: list[int]
    empty_days: list[int]
    advice: list[str]


def store_status(store: Store, today: int, group: str | None = None) -> Status:
    group = None if group is None else find_group(store, group)
    gaps = [] if group else missed_puzzles(store, today)
    chats = [] if group else filter(None, stored_groups(store))
    return Status(
        store=str(store_path()),
        store_format=format_version(store),
        cache=str(cache_folder()),
        answers=len(load_answers(store)),
        regulars=regular_count(store),
        group=group,
        real=_holdings(store, group),
        simulated=_holdings(store, group, simulated=True),
        chats={chat: _holdings(store, chat) for chat in chats},
        gaps=gaps,
        empty_days=[] if group else sorted(empty_days(store)),
        advice=list(filter(None, [gaps_notice(gaps)])),
    )


def _holdings(store: Store, group: str | None, simulated: bool = False) -> Holdings:
    sizes = crowd_sizes(store, simulated, group)
    current = [solve for solve in current_solves(store, group) if solve.simulated == simulated]
    solves = [solve for solve in current if not solve.provisional]
    return Holdings(
        **asdict(accuracy_of(solves)),
        shares=sum(sizes.values()),
        puzzles=len(sizes),
        latest_solved=max((solve.puzzle for solve in solves), default=None),
        live=accuracy_of(solve for solve in solves if solve.live),
        replayed=accuracy_of(solve for solve in solves if not solve.live),
        replaced=sum(solve.replaced for solve in solves),
        trials=trial_count(store, simulated, group),
        provisional=len(current) - len(solves),
    )
