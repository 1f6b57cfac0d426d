"""What several pages ask of the store: whose record to show, and whether it has changed."""

from pathlib import Path

from bskywordle.dashboard.visit import Visit
from bskywordle.game.calendar import live_puzzles
from bskywordle.jobs.record import chosen_group
from bskywordle.store import Store, open_store
from bskywordle.store.revision import results_revision


def stored_revision(home: Path, puzzle: int | None = None) -> str:
    """Changes with the store's results, and when a puzzle's day ends and frees its words."""
    with open_store(home) as store:
        return f"{puzzle}-{results_revision(store, puzzle)}-{live_puzzles()[0]}"


def shown_group(store: Store, visit: Visit) -> str | None:
    """The chat whose record a page shows. A published site has the public crowd's alone."""
    return None if visit.published else chosen_group(store, visit.parameters.get("group"))
