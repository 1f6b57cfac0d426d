"""Stored solves. Whether one was right is never stored: it follows from the known answers."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bskywordle.store.database import Store, row_reader, transaction


@dataclass(frozen=True, slots=True)
class Solve:
    """The headline of one solve, small enough to load for every puzzle at once."""

    puzzle: int
    simulated: bool
    solved_at: datetime
    method: str
    model_version: str
    answer: str
    probability: float | None
    grids_used: int
    runner_up: str | None
    runner_up_probability: float | None
    feature_picks: dict[str, str]
    """For each classic feature, the word that it would have chosen alone."""
    id: int | None = None
    true_answer: str | None = None
    correct: bool | None = None


@dataclass(frozen=True, slots=True)
class SolveDetails:
    candidates: list[dict[str, Any]]
    """The leaders, best first, each with `word`, `probability` and its features."""
    pattern_counts: dict[str, int]
    rejected: dict[str, int]
    second_answer: dict[str, Any] | None = None
    """`word` and `fraction`, where a sizeable minority of the grids fits another word."""


_COLUMNS = (
    "puzzle",
    "method",
    "model_version",
    "answer",
    "probability",
    "grids_used",
    "runner_up",
    "runner_up_probability",
)
_SELECT = """SELECT solves.*, word AS true_answer,
        answer = word OR answer IS alternative AS correct
    FROM solves LEFT JOIN answers USING (puzzle)"""


def save_solve(store: Store, solve: Solve, details: SolveDetails) -> int:
    """Store a solve beside the earlier ones for its puzzle, and return its id."""
    values = {name: getattr(solve, name) for name in _COLUMNS} | {
        "simulated": solve.simulated,
        "solved_at": solve.solved_at.isoformat(timespec="seconds"),
        "feature_picks": json.dumps(solve.feature_picks),
    }
    parts = (details.candidates, details.pattern_counts, details.rejected, details.second_answer)
    with transaction(store):
        [(solve_id,)] = store.execute(
            f"INSERT INTO solves ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
            " RETURNING id",
            tuple(values.values()),
        ).fetchall()
        store.execute(
            "INSERT INTO solve_details VALUES (?, ?, ?, ?, ?)", (solve_id, *map(json.dumps, parts))
        )
    return int(solve_id)


def latest_solves(store: Store) -> list[Solve]:
    """Each puzzle's latest real solve and its latest simulated one, in puzzle order."""
    rows = store.execute(
        f"{_SELECT} WHERE id IN (SELECT max(id) FROM solves GROUP BY puzzle, simulated)"
        " ORDER BY puzzle, simulated"
    )
    return [_to_solve(row) for row in rows]


def latest_solve(store: Store, puzzle: int, simulated: bool = False) -> Solve | None:
    row = store.execute(
        f"{_SELECT} WHERE puzzle = ? AND simulated = ? ORDER BY id DESC", (puzzle, simulated)
    ).fetchone()
    return _to_solve(row) if row else None


def load_details(store: Store, solve: Solve) -> SolveDetails:
    row = store.execute(
        "SELECT candidates, pattern_counts, rejected, second_answer FROM solve_details"
        " WHERE solve = ?",
        (solve.id,),
    ).fetchone()
    return _to_details(row)


def unchecked_puzzles(store: Store) -> list[int]:
    """The solved puzzles whose answer is not known, newest first."""
    rows = store.execute(
        "SELECT puzzle FROM solves EXCEPT SELECT puzzle FROM answers ORDER BY puzzle DESC"
    )
    return [row["puzzle"] for row in rows]


@row_reader
def _to_details(row: sqlite3.Row) -> SolveDetails:
    return SolveDetails(*map(json.loads, row))


@row_reader
def _to_solve(row: sqlite3.Row) -> Solve:
    return Solve(
        **{name: row[name] for name in (*_COLUMNS, "id", "true_answer")},
        simulated=bool(row["simulated"]),
        solved_at=datetime.fromisoformat(row["solved_at"]),
        feature_picks=json.loads(row["feature_picks"]),
        correct=None if row["true_answer"] is None else bool(row["correct"]),
    )
