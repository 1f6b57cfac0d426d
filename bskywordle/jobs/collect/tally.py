"""Storing what a source yields, and keeping count of it."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from bskywordle.collectors.bluesky.posts import ParsedPosts
from bskywordle.errors import BskywordleError
from bskywordle.game.shares import Rejection, ShareRecord
from bskywordle.jobs.options import Source
from bskywordle.phrases import counted
from bskywordle.store import Store, transaction
from bskywordle.store.deletion import remove_deleted, was_deleted
from bskywordle.store.shares import add_shares, has_share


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
    """The failure that ended it, if one did."""

    @property
    def cut_short(self) -> bool:
        """Whether reading on could give more grids."""
        return self.error is not None or self.stopped not in (Stop.END, Stop.QUIET)

    def rejected_for(self, puzzle: int) -> dict[str, int]:
        others = Counter({Rejection.OTHER_PUZZLE.value: self.found.total() - self.found[puzzle]})
        return dict((self.rejected + others).most_common())

    def so_far(self) -> str:
        traffic = f" ({self.megabytes:,.1f} MB)" if self.source is Source.JETSTREAM else ""
        removed = f", removed {self.removed:,} deleted" if self.removed else ""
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
            "megabytes": round(self.megabytes, 3) if self.source is Source.JETSTREAM else None,
            "added": self.added.total(),
            "removed": self.removed,
            "rejected": {str(reason): count for reason, count in self.rejected.most_common()},
            "stopped": self.stopped.value,
        }


def keep(store: Store, posts: ParsedPosts, tally: Tally) -> None:
    """Store the shares of every puzzle and apply the deletes, in one transaction."""
    with transaction(store):
        tally.removed += remove_deleted(store, posts.deleted)
        for record in posts.records:
            _keep_share(store, record, tally)
    tally.posts_read += posts.posts_read
    tally.rejected += posts.rejected


def _keep_share(store: Store, record: ShareRecord, tally: Tally) -> None:
    puzzle = record.share.puzzle
    if was_deleted(store, record):
        tally.removed += 1
    elif add_shares(store, [record]):
        tally.added[puzzle] += 1
        tally.found[puzzle] += 1
    elif has_share(store, record.key):
        tally.found[puzzle] += 1
    else:
        tally.rejected[Rejection.SAME_ACCOUNT] += 1
