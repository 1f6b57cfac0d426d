"""What reports read of a crowd, and the estimates that are kept with a solve."""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from bskywordle.game.shares import Share
from bskywordle.store.database import Store, transaction
from bskywordle.store.shares import IN_CROWD, to_share

# A row and its space are six characters, and a lost game scores one more than its rows.
_SCORE = "(length(grid) + 1) / 6 + (grid NOT LIKE '%22222')"


@dataclass(frozen=True, slots=True)
class DayScores:
    """One crowd's games of one puzzle."""

    puzzle: int
    simulated: bool
    group: str | None
    scores: str
    """A digit for each game."""
    players: Sequence[int]
    """A number for each game's player, or -1."""
    hard_mode: int
    revision: str
    """It changes when a share arrives."""


def load_scores(
    store: Store, puzzles: range, simulated: bool, group: str | None
) -> dict[int, DayScores]:
    """SQLite gathers each day into one row, since a record may have a million games."""
    rows = store.execute(
        f"SELECT puzzle, group_concat({_SCORE}, ''), json_group_array(account), sum(hard_mode),"
        f" count(*) || ':' || sum(id) FROM shares WHERE puzzle >= ? AND puzzle < ? AND {IN_CROWD}"
        " GROUP BY puzzle",
        (puzzles.start, puzzles.stop, simulated, group),
    )
    numbers: dict[str | None, int] = defaultdict(count().__next__, {None: -1})
    days = {}
    for puzzle, scores, accounts, *rest in rows:
        players = array("i", map(numbers.__getitem__, json.loads(accounts)))
        days[puzzle] = DayScores(puzzle, simulated, group, scores, players, *rest)
    return days


def public_revision(store: Store) -> tuple[object, ...]:
    """It tells stores apart, and changes with the public shares, which come, go or join a chat."""
    query = """SELECT (SELECT file FROM pragma_database_list), (SELECT count(*) FROM shares),
        (SELECT count(*) FROM shares WHERE group_name IS NOT NULL), *
        FROM shares ORDER BY id DESC LIMIT 1"""
    return tuple(store.execute(query).fetchone() or ())


def home_of(store: Store) -> Path | None:
    """The folder that has the store and its models. A temporary copy has none."""
    file = store.execute("SELECT file FROM pragma_database_list").fetchone()[0]
    return Path(file).parent if file else None


def shares_as_posted(store: Store, day: DayScores) -> list[Share]:
    """In posting order. Those with no time follow, in the order of their arrival."""
    query = f"""SELECT * FROM shares WHERE puzzle = ? AND {IN_CROWD}
        ORDER BY posted_at NULLS LAST, id"""
    return list(map(to_share, store.execute(query, (day.puzzle, day.simulated, day.group))))


def load_estimates(store: Store, solve_id: int | None, inputs: str) -> str:
    """The JSON that was kept for that solve from those inputs, or no text."""
    query = "SELECT figures FROM estimates WHERE solve = ? AND inputs = ?"
    row = store.execute(query, (solve_id, inputs)).fetchone()
    return str(row["figures"]) if row else ""


def save_estimates(store: Store, solve_id: int | None, inputs: str, figures: str) -> None:
    """A store that is open only for reading keeps nothing."""
    try:
        with transaction(store):
            store.execute(
                "INSERT OR REPLACE INTO estimates VALUES (?, ?, ?)", (solve_id, inputs, figures)
            )
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_READONLY:
            raise
