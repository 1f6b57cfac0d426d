"""Cheap ways for a reader to tell that what is in the store has changed."""

import zlib
from datetime import UTC, datetime
from hashlib import sha256

from bskywordle.store.database import Store

_RESULTS = """SELECT
    (SELECT max(id) || ' ' || total(julianday(provisional_until) > julianday(:now))
        FROM solves WHERE :puzzle IS NULL OR puzzle = :puzzle),
    (SELECT count(*) || ' ' || total(id) FROM shares WHERE puzzle = :puzzle),
    (SELECT max(id) FROM backtests WHERE :puzzle IS NULL),
    (SELECT group_concat(puzzle || word || coalesce(alternative, '')) FROM answers
        WHERE :puzzle IS NULL OR puzzle = :puzzle)"""
_CROWD = """SELECT group_concat(json_array(grid, hard_mode, posted_at, account))
    FROM (SELECT * FROM shares WHERE puzzle = ? AND simulated = ? AND group_name IS NULL
        ORDER BY id)"""


def crowd_digest(store: Store, puzzle: int, simulated: bool) -> bytes:
    """Changes with the shares of a puzzle's public crowd."""
    [text] = store.execute(_CROWD, (puzzle, simulated)).fetchone()
    return sha256((text or "").encode()).digest()


def results_revision(store: Store, puzzle: int | None = None) -> int:
    """A number that changes with the solves, answers and backtests, or with one puzzle's rows."""
    row = store.execute(_RESULTS, {"puzzle": puzzle, "now": datetime.now(UTC).isoformat()})
    return zlib.crc32(repr(tuple(row.fetchone())).encode())
