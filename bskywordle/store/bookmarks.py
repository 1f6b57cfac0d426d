"""What need not be read again: named resume points, and the days that had no share.

Save a bookmark in the transaction that stores the work it stands for.
"""

import json
from typing import Any

from bskywordle.store.database import Store, transaction


def load_bookmark(store: Store, name: str) -> Any:
    """The JSON value saved under `name`, or None."""
    row = store.execute("SELECT value FROM bookmarks WHERE name = ?", (name,)).fetchone()
    return json.loads(row["value"]) if row else None


def save_bookmark(store: Store, name: str, value: object) -> None:
    """None removes it."""
    with transaction(store):
        store.execute("DELETE FROM bookmarks WHERE name = ?", (name,))
        if value is not None:
            store.execute("INSERT INTO bookmarks VALUES (?, ?)", (name, json.dumps(value)))


def save_empty_day(store: Store, puzzle: int) -> None:
    """For a past puzzle whose whole day was read."""
    with transaction(store):
        store.execute("INSERT OR IGNORE INTO empty_days VALUES (?)", (puzzle,))


def empty_days(store: Store) -> set[int]:
    """Those that have had no public share since."""
    rows = store.execute(
        "SELECT puzzle FROM empty_days WHERE NOT EXISTS (SELECT 1 FROM shares"
        " WHERE shares.puzzle = empty_days.puzzle AND simulated = 0 AND group_name IS NULL)"
    )
    return {row["puzzle"] for row in rows}
