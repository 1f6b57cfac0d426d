"""Removing the shares of deleted posts and accounts, and keeping them out.

The stream is read out of order, and by several jobs, so a delete can come before its post.
Each is therefore remembered for a while, as a fingerprint. Nearly all are of posts that hold no
share, and cost two index look-ups and one small row.
"""

import hashlib
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from bskywordle.game.shares import ShareRecord
from bskywordle.store.database import Store, transaction

_REMEMBERED_FOR = timedelta(days=3)  # Twice what Jetstream holds.


def remove_shares(store: Store, names: Iterable[str]) -> int:
    """Remove the shares that have any of these post URIs or account tokens, and count them."""
    with transaction(store):
        removed = store.executemany(
            "DELETE FROM shares WHERE uri = :name OR account = :name",
            ({"name": name} for name in names),
        ).rowcount
        if removed:
            store.execute(
                "DELETE FROM feeds WHERE NOT private"
                " AND NOT EXISTS (SELECT 1 FROM shares WHERE shares.account = feeds.account)"
            )
    return removed


def remove_deleted(store: Store, deleted: Mapping[str, datetime]) -> int:
    """`remove_shares`, and remember when each name was deleted."""
    with transaction(store):
        store.executemany(
            "INSERT INTO deletions VALUES (?, ?)"
            " ON CONFLICT DO UPDATE SET deleted_at = max(deleted_at, excluded.deleted_at)",
            ((_fingerprint(name), time.timestamp()) for name, time in deleted.items()),
        )
        return remove_shares(store, deleted)


def forget_deletions(store: Store, now: datetime) -> None:
    before = now - _REMEMBERED_FOR
    with transaction(store):
        store.execute("DELETE FROM deletions WHERE deleted_at < ?", (before.timestamp(),))


def was_deleted(store: Store, record: ShareRecord) -> bool:
    """Whether the post or its account is known to be gone. A post written anew since is not."""
    posted_at = record.posted_at.timestamp() if record.posted_at else 0
    row = store.execute(
        "SELECT 1 FROM deletions WHERE fingerprint IN (?, ?) AND deleted_at >= ?",
        (_fingerprint(record.uri or ""), _fingerprint(record.account or ""), posted_at),
    ).fetchone()
    return row is not None


class StoredPost(NamedTuple):
    place: tuple[int, int]
    """Its puzzle and its share's id."""
    uri: str
    posted_at: datetime | None


def stored_posts(store: Store, puzzles: range, chats: bool) -> list[StoredPost]:
    """The Bluesky posts behind those puzzles' real shares, from the highest `place` down."""
    rows = store.execute(
        "SELECT max(puzzle), max(id), uri, max(posted_at) FROM shares WHERE uri LIKE 'at://%'"
        " AND NOT simulated AND puzzle >= ? AND puzzle < ? AND (? OR group_name IS NULL)"
        " GROUP BY uri ORDER BY 1 DESC, 2 DESC",
        (puzzles.start, puzzles.stop, chats),
    )
    return [
        StoredPost((puzzle, number), uri, datetime.fromisoformat(time) if time else None)
        for puzzle, number, uri, time in rows
    ]


def _fingerprint(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
