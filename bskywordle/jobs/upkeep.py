"""The few seconds of pruning and of fetching answers that follow an online solve."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bskywordle.jobs.answers import sync_next
from bskywordle.jobs.prune import prune_next
from bskywordle.phrases import counted
from bskywordle.progress import notify
from bskywordle.store import Store, open_store

SECONDS = 2.5
"""A request that has begun by then gets three more to end."""


def upkeep(store: Store, today: int) -> None:
    """Successive calls work through the whole store. A failure is left for the next one."""

    def sync() -> int:
        with open_store() as own_connection:
            return sync_next(own_connection, today, SECONDS)

    with ThreadPoolExecutor(1) as thread:
        syncing = thread.submit(sync)
        if removed := _try("look for deleted posts", lambda: prune_next(store, SECONDS)):
            notify(f"Removed {counted(removed, 'share')} of deleted posts.")
        if added := _try("fetch earlier answers", syncing.result):
            notify(f"Fetched {counted(added, 'earlier answer')}.")


def _try(task: str, work: Callable[[], int]) -> int:
    try:
        return work()
    except Exception as error:  # The result is stored and printed, and nothing here may undo that.
        notify(f"Could not {task} this time. {error}")
        return 0
