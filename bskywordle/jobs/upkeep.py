"""The few seconds of pruning and of fetching answers that follow an online solve."""

import sqlite3
from collections.abc import Callable

from bskywordle.errors import BskywordleError
from bskywordle.jobs.answers import sync_next
from bskywordle.jobs.prune import prune_next
from bskywordle.phrases import counted
from bskywordle.progress import notify
from bskywordle.store import Store

SECONDS = 2.5
"""For each of the two. A request that has begun gets three seconds to end."""


def upkeep(store: Store, today: int) -> None:
    """Successive calls work through the whole store. A failure is left for the next one."""
    if not SECONDS:
        return
    if removed := _try("look for deleted posts", lambda: prune_next(store, SECONDS)):
        notify(f"Removed {counted(removed, 'share')} of deleted posts.")
    if added := _try("fetch earlier answers", lambda: sync_next(store, today, SECONDS)):
        notify(f"Fetched {counted(added, 'earlier answer')}.")


def _try(task: str, work: Callable[[], int]) -> int:
    try:
        return work()
    except (BskywordleError, sqlite3.Error, OSError) as error:
        notify(f"Could not {task} this time. {error}")
        return 0
