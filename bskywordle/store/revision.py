"""A cheap way for a reader to tell that the results in the store have changed."""

import zlib
from datetime import UTC, datetime

from bskywordle.store.database import Store

_RESULTS = """SELECT
    (SELECT max(id) || ' ' || total(julianday(provisional_until) > julianday(:now))
        FROM solves WHERE :puzzle IS NULL OR puzzle = :puzzle),
    (SELECT max(id) FROM backtests WHERE :puzzle IS NULL),
    (SELECT group_concat(puzzle || word || coalesce(alternative, '')) FROM answers
        WHERE :puzzle IS NULL OR puzzle = :puzzle)"""


def results_revision(store: Store, puzzle: int | None = None) -> int:
    """A number that changes with the solves, answers and backtests, or with one puzzle's."""
    row = store.execute(_RESULTS, {"puzzle": puzzle, "now": datetime.now(UTC).isoformat()})
    return zlib.crc32(repr(tuple(row.fetchone())).encode())
