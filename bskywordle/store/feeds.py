"""The regulars, and how much of each one's feed has been read.

An account is known by its shares alone, so it is forgotten with the last of them.
"""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from bskywordle.store.database import Store, row_reader, transaction

_REGULARS = """SELECT account, uri, games, last_puzzle, stretches FROM (
        SELECT account, uri, posted_at, count(*) AS games, max(puzzle) AS last_puzzle FROM shares
        WHERE uri LIKE 'at://did:%' AND account NOT NULL AND group_name IS NULL AND NOT simulated
        GROUP BY account
    ) LEFT JOIN feeds USING (account)
    WHERE private IS NOT 1 AND (gone_at IS NULL OR gone_at < posted_at)"""


class Stretch(NamedTuple):
    """A part of a feed that has been read, in Unix time. It is 0 at the feed's beginning."""

    oldest: float
    newest: float
    cursor: str | None
    """The server's cursor for what lies before it."""


@dataclass(slots=True)
class Regular:
    account: str
    did: str
    games: int
    last_puzzle: int
    stretches: list[Stretch]


def load_regulars(store: Store) -> list[Regular]:
    """Those who may be asked. One who was gone is back once a later share of theirs is seen."""
    return list(map(_to_regular, store.execute(_REGULARS)))


def regular_count(store: Store) -> int:
    return int(store.execute(f"SELECT count(*) FROM ({_REGULARS})").fetchone()[0])


def posting_times(store: Store, account: str, puzzles: range) -> dict[int, datetime | None]:
    """When the account posted each of those puzzles that it has a share of."""
    rows = store.execute(
        "SELECT puzzle, posted_at FROM shares WHERE account = ? AND puzzle >= ? AND puzzle < ?",
        (account, puzzles.start, puzzles.stop),
    )
    return {puzzle: datetime.fromisoformat(time) if time else None for puzzle, time in rows}


def save_feed(store: Store, regular: Regular, gone: bool = False) -> None:
    gone_at = datetime.now(UTC).isoformat("T", "seconds") if gone else None
    with transaction(store):
        store.execute(
            "INSERT INTO feeds VALUES (?, ?, 0, ?) ON CONFLICT"
            " DO UPDATE SET stretches = excluded.stretches, gone_at = excluded.gone_at",
            (regular.account, json.dumps(regular.stretches), gone_at),
        )


def mark_private(store: Store, account: str) -> int:
    """Never ask the account again, and remove all that came from its feed. Count the shares."""
    with transaction(store):
        store.execute("INSERT OR REPLACE INTO feeds VALUES (?, '[]', 1, NULL)", (account,))
        query = "DELETE FROM shares WHERE account = ? AND source = 'regulars'"
        return store.execute(query, (account,)).rowcount


@row_reader
def _to_regular(row: sqlite3.Row) -> Regular:
    stretches = [Stretch(*stretch) for stretch in json.loads(row["stretches"] or "[]")]
    did = row["uri"].split("/")[2]
    return Regular(row["account"], did, row["games"], row["last_puzzle"], stretches)
