"""What every source has in common: when it is asked, when it stops, and how its yield is stored."""

import time
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from bskywordle.collectors.bluesky.posts import ParsedPosts
from bskywordle.errors import BskywordleError
from bskywordle.game.shares import Rejection, ShareRecord
from bskywordle.jobs.options import MIN_GRIDS, Budget, Source
from bskywordle.phrases import counted
from bskywordle.store import Store, transaction
from bskywordle.store.deletion import remove_deleted, was_deleted
from bskywordle.store.shares import add_shares, has_share, real_crowd_size


class Stop(StrEnum):
    """Why a collection ended. The values are those of `stopped` in JSON."""

    END = "end"
    CERTAIN = "certain"
    SECONDS = "max_seconds"
    MEGABYTES = "max_mb"
    POSTS = "max_posts"
    QUIET = "quiet"
    SIGNAL = "signal"


_STOP_MEANINGS = {
    Stop.END: "there is no more for now",
    Stop.CERTAIN: "the answer is certain",
    Stop.SECONDS: "stopped at --max-seconds",
    Stop.MEGABYTES: "stopped at --max-mb",
    Stop.POSTS: "stopped at --max-posts",
    Stop.QUIET: "the stream went quiet",
    Stop.SIGNAL: "stopped on request",
}


@dataclass(slots=True)
class Tally:
    """What one collection has read and stored so far."""

    source: Source
    posts_read: int = 0
    megabytes: float = 0.0
    found: Counter[int] = field(default_factory=Counter)
    """Shares by puzzle, new or stored before."""
    added: Counter[int] = field(default_factory=Counter)
    removed: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    stopped: Stop = Stop.END
    error: BskywordleError | None = None
    """The failure that ended it, if one did and no other source made up for it."""

    @property
    def cut_short(self) -> bool:
        """Whether reading on could give more grids."""
        return self.error is not None or self.stopped not in (Stop.END, Stop.QUIET)

    def keep(self, store: Store, posts: ParsedPosts) -> None:
        """Store the shares of every puzzle and apply the deletes, in one transaction."""
        with transaction(store):
            self.removed += remove_deleted(store, posts.deleted)
            for record in posts.records:
                self._keep_share(store, record)
        self.posts_read += posts.posts_read
        self.rejected += posts.rejected

    def _keep_share(self, store: Store, record: ShareRecord) -> None:
        puzzle = record.share.puzzle
        if was_deleted(store, record):
            self.removed += 1
        elif add_shares(store, [record]):
            self.added[puzzle] += 1
            self.found[puzzle] += 1
        elif has_share(store, record.key):
            self.found[puzzle] += 1
        else:
            self.rejected[Rejection.SAME_ACCOUNT] += 1

    def add_counts(self, other: "Tally") -> None:
        self.posts_read += other.posts_read
        self.megabytes += other.megabytes
        self.removed += other.removed
        self.added += other.added
        self.found |= other.found  # Two sources may well have met the same posts.
        self.rejected |= other.rejected

    def rejected_for(self, puzzle: int) -> dict[str, int]:
        others = Counter({Rejection.OTHER_PUZZLE.value: self.found.total() - self.found[puzzle]})
        return dict((self.rejected + others).most_common())

    def so_far(self) -> str:
        traffic = f" ({self.megabytes:,.1f} MB)" if self.megabytes else ""
        removed = f", removed {self.removed:,}" if self.removed else ""
        return (
            f"Read {counted(self.posts_read, 'post')}{traffic} from {self.source}, "
            f"stored {counted(self.added.total(), 'new share')}{removed}"
        )

    def summary(self) -> str:
        return f"{self.so_far()}; {_STOP_MEANINGS[self.stopped]}."

    def report(self) -> dict[str, Any]:
        return {
            "source": self.source.value,
            "posts_read": self.posts_read,
            "megabytes": None if self.source is Source.SEARCH else round(self.megabytes, 3),
            "added": self.added.total(),
            "removed": self.removed,
            "rejected": {str(reason): count for reason, count in self.rejected.most_common()},
            "stopped": self.stopped.value,
        }


class Judge:
    """Says when a puzzle has enough grids. This one only counts them; a solve's decodes them."""

    def __init__(self, store: Store, puzzle: int) -> None:
        self.store, self.puzzle = store, puzzle

    @property
    def crowd_size(self) -> int:
        return real_crowd_size(self.store, self.puzzle)

    def prepare(self) -> None:
        """Do any slow loading now. Jetstream drops a client that stalls for 5 s."""

    def is_certain(self) -> bool:
        """Whether to stop in the middle of a source."""
        return False

    def is_sure(self) -> bool:
        """Whether no further source is needed."""
        return self.crowd_size >= MIN_GRIDS

    def opener_certainty(self, accounts: Sequence[str]) -> Mapping[str, float]:
        """How well each one's opener is known, from 0 to 1."""
        return {}


class Meter:
    """Holds one source to the budget of so many puzzles. Time spent decoding is free."""

    def __init__(self, budget: Budget, tally: Tally, puzzles: int = 1) -> None:
        self._tally, self._megabytes = tally, budget.megabytes * puzzles
        self._seconds, self._started = budget.seconds * puzzles, time.monotonic()

    def reason_to_stop(self, judge: Judge | None) -> Stop | None:
        before = time.monotonic()
        if judge and judge.is_certain():
            return Stop.CERTAIN
        if self._tally.megabytes >= self._megabytes:
            return Stop.MEGABYTES
        if before - self._started >= self._seconds:
            return Stop.SECONDS
        self._seconds += time.monotonic() - before
        return None


class Reader(ExitStack):
    """One source for the length of a run."""

    def __init__(self, store: Store, budget: Budget, is_alone: bool = True) -> None:
        super().__init__()
        self.store, self.budget = store, budget
        self.is_alone = is_alone
        """Whether it is the only source that the user allows."""
        self.expected: set[int] = set()
        """The puzzles that the run will ask for."""

    @abstractmethod
    def can_reach(self, puzzle: int) -> bool: ...

    @abstractmethod
    def read(self, judge: Judge, tally: Tally) -> None:
        """Store the shares of the judge's puzzle as they arrive."""

    def is_needed(self, judge: Judge, before: Tally | None) -> bool:
        """Whether to read this source after what the earlier ones gave."""
        if before is None or self.budget.read_all:
            return True
        return before.stopped is not Stop.CERTAIN and not judge.is_sure()

    def has_all_of(self, puzzle: int) -> bool:
        """Whether it holds every post of the puzzle, and so makes up for another's failure."""
        return False
