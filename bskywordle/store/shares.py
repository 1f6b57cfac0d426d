"""Stored shares."""

import json
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import chain, islice

from bskywordle.game.shares import Share, ShareRecord, is_playable, player_in_group
from bskywordle.store.database import Store, row_reader, transaction

_INSERT = """INSERT OR IGNORE INTO shares (key, puzzle, grid, hard_mode, simulated, source, uri,
    account, posted_at, guesses, sender, group_name) VALUES """
_VALUES = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_ROWS_PER_STATEMENT = 2000  # SQLite releases the GIL for a statement, so reading goes on meanwhile.
_SELECT_SHARES = "SELECT puzzle, grid, hard_mode, account FROM shares"
IN_CROWD = "simulated = ? AND group_name IS ?"


def add_shares(store: Store, records: Iterable[ShareRecord]) -> int:
    """Store the records that are new to their crowd, by key or by player and puzzle. Count them."""
    remaining, added = iter(records), 0
    with transaction(store):
        while some := list(islice(remaining, _ROWS_PER_STATEMENT)):
            inserted = _insert(store, some)
            added += inserted
            if inserted < len(some):
                named = (record for record in some if record.sender and not record.group)
                added += sum(_insert(store, _under_own_key(store, record)) for record in named)
    return added


def _insert(store: Store, records: list[ShareRecord]) -> int:
    if not records:
        return 0
    statement = _INSERT + ", ".join([_VALUES] * len(records))
    return store.execute(statement, list(chain.from_iterable(map(_to_row, records)))).rowcount


def _under_own_key(store: Store, record: ShareRecord) -> list[ShareRecord]:
    """The public record with a longer key, if another player's share has its key.

    A key that is made from text, which has a dot, is the same for all who had that grid. A file's
    share that has the key and no player is this one, and gains its sender.
    """
    store.execute(
        "UPDATE OR IGNORE shares SET account = ?, sender = ?, posted_at = coalesce(posted_at, ?)"
        " WHERE key = ? AND group_name IS NULL AND account IS NULL AND source = ?",
        (record.player, record.sender, time_text(record), record.key, record.source),
    )
    query = "SELECT 1 FROM shares WHERE key = ? AND group_name IS NULL AND account != ?"
    if "." not in record.key or not store.execute(query, (record.key, record.player)).fetchone():
        return []
    suffix = blake2b(str(record.sender).encode(), digest_size=6).hexdigest()
    return [replace(record, key=f"{record.key}.{suffix}")]


def load_crowd(
    store: Store, puzzle: int, simulated: bool = False, group: str | None = None
) -> list[Share]:
    """A puzzle's public shares, or those of the chat `group`, in the order of their arrival."""
    query = f"{_SELECT_SHARES} WHERE puzzle = ? AND {IN_CROWD} ORDER BY id"
    return list(map(to_share, store.execute(query, (puzzle, simulated, group))))


def earlier_shares(
    store: Store, puzzle: int, players: Iterable[str | None], limit: int, simulated: bool = False
) -> list[Share]:
    """Each player's latest `limit` shares before `puzzle`, oldest first."""
    query = (
        f"{_SELECT_SHARES} WHERE account = ? AND puzzle < ? AND simulated = ?"
        " ORDER BY puzzle DESC LIMIT ?"
    )
    return [
        to_share(row)
        for player in dict.fromkeys(filter(None, players))
        for row in reversed(store.execute(query, (player, puzzle, simulated, limit)).fetchall())
    ]


def chat_shares(store: Store, group: str, puzzles: range, simulated: bool = False) -> list[Share]:
    """A chat's shares of those puzzles, in the order of their arrival."""
    query = f"{_SELECT_SHARES} WHERE puzzle >= ? AND puzzle < ? AND {IN_CROWD} ORDER BY id"
    return list(
        map(to_share, store.execute(query, (puzzles.start, puzzles.stop, simulated, group)))
    )


def earlier_puzzles(store: Store, puzzle: int, player: str, limit: int) -> list[int]:
    """The latest `limit` puzzles that a player played before `puzzle`. It reads an index alone."""
    query = """SELECT json_group_array(puzzle) FROM
        (SELECT puzzle FROM shares WHERE account = ? AND puzzle < ? ORDER BY puzzle DESC LIMIT ?)"""
    return list(json.loads(store.execute(query, (player, puzzle, limit)).fetchone()[0]))


def load_records(store: Store, puzzle: int | None = None) -> Iterator[ShareRecord]:
    """Every stored record, or one puzzle's, in the order of their arrival."""
    if puzzle is None:
        rows = store.execute("SELECT * FROM shares ORDER BY id")
    else:
        rows = store.execute("SELECT * FROM shares WHERE puzzle = ? ORDER BY id", (puzzle,))
    return map(_to_record, rows)


def crowd_sizes(store: Store, simulated: bool = False, group: str | None = None) -> dict[int, int]:
    """How many shares each puzzle has in the public crowd, or in a chat's, in puzzle order."""
    query = f"SELECT puzzle, count(*) FROM shares WHERE {IN_CROWD} GROUP BY puzzle ORDER BY puzzle"
    return dict(store.execute(query, (simulated, group)).fetchall())


def stored_crowd(store: Store, puzzle: int, group: str | None = None) -> tuple[list[Share], bool]:
    """A crowd's real shares or, failing those, its simulated ones, and whether they are those."""
    real = load_crowd(store, puzzle, group=group)
    return (real, False) if real else (load_crowd(store, puzzle, True, group), True)


def stored_groups(store: Store) -> list[str | None]:
    """The crowds that have a share or a solve. The public one, None, is first; then the largest."""
    rows = store.execute(
        """SELECT group_name FROM (
            SELECT group_name FROM shares WHERE group_name IS NOT NULL
            UNION ALL SELECT * FROM (SELECT NULL FROM shares WHERE group_name IS NULL LIMIT 1)
            UNION ALL SELECT group_name FROM solves
        ) GROUP BY 1 ORDER BY group_name NOT NULL, count(*) DESC, 1"""
    )
    return [row["group_name"] for row in rows]


def has_share(store: Store, key: str) -> bool:
    """Whether the public crowd has a share with that key."""
    query = "SELECT 1 FROM shares WHERE key = ? AND group_name IS NULL"
    return store.execute(query, (key,)).fetchone() is not None


def real_crowd_size(store: Store, puzzle: int) -> int:
    """The size of the puzzle's public crowd."""
    query = f"SELECT count(*) FROM shares WHERE puzzle = ? AND {IN_CROWD}"
    return int(store.execute(query, (puzzle, False, None)).fetchone()[0])


def _to_row(record: ShareRecord) -> tuple[object, ...]:
    return (
        record.key,
        record.share.puzzle,
        " ".join(record.share.rows),
        int(record.share.hard_mode),
        int(record.simulated),
        record.source,
        record.uri,
        record.player,
        time_text(record),
        " ".join(record.guesses) if record.guesses else None,
        record.sender,
        record.group,
    )


def time_text(record: ShareRecord) -> str | None:
    return record.posted_at.astimezone(UTC).isoformat("T", "seconds") if record.posted_at else None


@row_reader
def to_share(row: sqlite3.Row) -> Share:
    grid = tuple(map(sys.intern, row["grid"].split()))  # A million shares have 243 patterns.
    if not is_playable(grid):
        raise ValueError(grid)
    return Share(row["puzzle"], grid, bool(row["hard_mode"]), row["account"])


@row_reader
def _to_record(row: sqlite3.Row) -> ShareRecord:
    player, sender, group = row["account"], row["sender"], row["group_name"]
    return ShareRecord(
        key=row["key"],
        share=to_share(row),
        source=row["source"],
        uri=row["uri"],
        account=None if sender and player == player_in_group(sender, group) else player,
        posted_at=datetime.fromisoformat(row["posted_at"]) if row["posted_at"] else None,
        simulated=bool(row["simulated"]),
        guesses=tuple(row["guesses"].split()) if row["guesses"] else None,
        sender=sender,
        group=group,
    )
