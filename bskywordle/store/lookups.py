"""Small questions that a running job asks of the store."""

from bskywordle.game.shares import Share
from bskywordle.store.database import Store
from bskywordle.store.shares import load_crowd


def stored_crowd(store: Store, puzzle: int) -> tuple[list[Share], bool]:
    """A puzzle's real shares or, failing those, its simulated ones, and whether they are those."""
    real = load_crowd(store, puzzle)
    return (real, False) if real else (load_crowd(store, puzzle, simulated=True), True)


def has_share(store: Store, key: str) -> bool:
    return store.execute("SELECT 1 FROM shares WHERE key = ?", (key,)).fetchone() is not None


def real_crowd_size(store: Store, puzzle: int) -> int:
    query = "SELECT count(*) FROM shares WHERE puzzle = ? AND simulated = 0"
    return int(store.execute(query, (puzzle,)).fetchone()[0])


def unchecked_puzzles(store: Store) -> list[int]:
    """The solved puzzles whose answer is not known, newest first."""
    rows = store.execute(
        "SELECT puzzle FROM solves EXCEPT SELECT puzzle FROM answers ORDER BY puzzle DESC"
    )
    return [row["puzzle"] for row in rows]
