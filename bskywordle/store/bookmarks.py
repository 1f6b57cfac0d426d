"""Named resume points. Save one in the transaction that stores the work it stands for."""

import json
from typing import Any

from bskywordle.store.database import Store, transaction


def load_bookmark(store: Store, name: str) -> Any:
    """The JSON value saved under `name`, or None."""
    row = store.execute("SELECT value FROM bookmarks WHERE name = ?", (name,)).fetchone()
    return json.loads(row["value"]) if row else None


def save_bookmark(store: Store, name: str, value: object) -> None:
    with transaction(store):
        store.execute("INSERT OR REPLACE INTO bookmarks VALUES (?, ?)", (name, json.dumps(value)))


def drop_bookmark(store: Store, name: str) -> None:
    with transaction(store):
        store.execute("DELETE FROM bookmarks WHERE name = ?", (name,))
