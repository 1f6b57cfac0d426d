"""A cheap way for a reader to tell that the results in the store have changed."""

import zlib

from bskywordle.store.database import Store

_RESULTS = """SELECT
    (SELECT max(id) FROM solves WHERE :puzzle IS NULL OR puzzle = :puzzle),
    (SELECT max(id) FROM backtests WHERE :puzzle IS NULL),
    (SELECT group_concat(puzzle || word || coalesce(alternative, '')) FROM answers
        WHERE :puzzle IS NULL OR puzzle = :puzzle)"""


def results_revision(store: Store, puzzle: int | None = None) -> int:
    """A number that changes with the solves, answers and backtests, or with one puzzle's."""
    return zlib.crc32(repr(tuple(store.execute(_RESULTS, {"puzzle": puzzle}).fetchone())).encode())
