"""Stored solves: each crowd's record, its provisional solves and its trials.

A crowd's current solve of a puzzle is its latest that is no trial. Once final, that is the
record. Whether a solve was right is never stored: it follows from the known answers. A reader is
shown a solve only through `jobs.spoilers`.
"""

import json
import sqlite3
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from bskywordle.game.calendar import is_live
from bskywordle.store.database import Store, row_reader, transaction
from bskywordle.store.rankings import Ranked, find_word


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
    feature_picks: dict[str, str | None]
    """For each classic feature, the word that it would have chosen alone. None is kept back."""
    misfit: float | None = None
    misfit_cause: str | None = None
    """A key of `MISFIT_CAUSES`, when the misfit leads."""
    id: int | None = None
    trial: bool = False
    replaced: bool = False
    """Whether it took the place of a record that had been checked."""
    true_answer: str | None = None
    correct: bool | None = None
    group: str | None = None
    """The chat whose crowd it decoded. None is the public crowd."""
    provisional_until: datetime | None = None
    """When it becomes final as it stands, unless a later solve has taken its place."""

    @property
    def provisional(self) -> bool:
        return self.provisional_until is not None and datetime.now(UTC) < self.provisional_until

    @property
    def live(self) -> bool:
        """Whether it was made while its puzzle was live, and not afterwards."""
        return is_live(self.puzzle, self.solved_at)

    @property
    def misfit_leads(self) -> bool:
        """Whether it is likelier that no word explains the crowd than that the answer does."""
        return self.misfit_cause is not None


@dataclass(frozen=True, slots=True)
class SolveDetails:
    candidates: list[dict[str, Any]]
    """The leaders, best first, each with `word`, `probability` and its features."""
    pattern_counts: dict[str, int]
    rejected: dict[str, int]
    second_answer: dict[str, Any] | None = None
    """`word` and `fraction`, where a sizeable minority of the grids fits another word."""
    ranking: bytes | None = field(default=None, repr=False)
    """Every candidate, as `store.rankings` packs them. Format 1 kept none."""
    settings: dict[str, Any] | None = None
    """`pool`, `min_count`, the puzzles of its `past_answers` as [first, last] runs, and how many
    players' `habits` it knew. None in format 1."""
    shared_opener: str | None = None
    """The word with which the decoder found that many had opened. Formats 1 and 2 kept none."""


_COLUMNS = (
    *("puzzle", "method", "model_version", "answer", "probability", "grids_used"),
    *("runner_up", "runner_up_probability", "misfit", "misfit_cause"),
)
_FLAGS = ("simulated", "trial", "replaced")
_PARTS = ("candidates", "pattern_counts", "rejected", "second_answer", "settings", "shared_opener")
_SELECT = """SELECT solves.*, word AS true_answer, answer = word OR answer IS alternative AS correct
    FROM solves LEFT JOIN answers USING (puzzle)"""
_IN_ORDER = "ORDER BY puzzle, simulated, id"
_CURRENT = "SELECT max(id) FROM solves WHERE NOT trial"
_EACH = "GROUP BY puzzle, simulated, group_name"
_OF_CROWD = "puzzle = :puzzle AND simulated = :simulated AND group_name IS :group"


def save_solve(store: Store, solve: Solve, details: SolveDetails, replace: bool = False) -> int:
    """Store a solve and return its id. With `replace` it is no trial, whatever came before."""
    parts = [json.dumps(getattr(details, name)) for name in _PARTS]
    with transaction(store):
        current = current_solve(store, solve.puzzle, solve.simulated, solve.group)
        solve = _after(current, solve, replace)
        values = {name: getattr(solve, name) for name in (*_COLUMNS, *_FLAGS)} | {
            "group_name": solve.group,
            "solved_at": solve.solved_at.isoformat(timespec="seconds"),
            "provisional_until": solve.provisional_until and solve.provisional_until.isoformat(),
            "feature_picks": json.dumps(solve.feature_picks),
        }
        [(solve_id,)] = store.execute(
            f"INSERT INTO solves ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
            " RETURNING id",
            tuple(values.values()),
        ).fetchall()
        store.execute(
            f"INSERT INTO solve_details (solve, ranking, {', '.join(_PARTS)})"
            f" VALUES (?, ?{', ?' * len(parts)})",
            (solve_id, details.ranking, *parts),
        )
    return int(solve_id)


def _after(current: Solve | None, solve: Solve, forced: bool) -> Solve:
    """What a new solve becomes. It never depends on whether either of the two is right."""
    if current is None:
        return solve
    if current.provisional_until and current.provisional:
        # The first wait stands, or a lasting outage would keep the day out of the record for good.
        until = solve.provisional_until and min(solve.provisional_until, current.provisional_until)
        return replace(solve, provisional_until=until)
    checked = current.correct is not None
    trial = not forced and (checked or solve.provisional)
    return replace(solve, trial=trial, replaced=forced and checked, provisional_until=None)


def make_final(store: Store, solve: Solve) -> None:
    with transaction(store):
        store.execute("UPDATE solves SET provisional_until = NULL WHERE id = ?", (solve.id,))


def current_solves(store: Store, group: str | None = None) -> list[Solve]:
    """A crowd's record and its provisional solves, real and simulated, in puzzle order."""
    return _select(store, f"id IN ({_CURRENT} AND group_name IS :group {_EACH})", group=group)


def current_solve(
    store: Store, puzzle: int, simulated: bool = False, group: str | None = None
) -> Solve | None:
    where = f"id = ({_CURRENT} AND {_OF_CROWD})"
    return next(iter(_select(store, where, puzzle=puzzle, simulated=simulated, group=group)), None)


def record_solves(store: Store, group: str | None = None) -> list[Solve]:
    """The final ones of `current_solves`. Every figure and post comes from these."""
    return [solve for solve in current_solves(store, group) if not solve.provisional]


def record_solve(
    store: Store, puzzle: int, simulated: bool = False, group: str | None = None
) -> Solve | None:
    solve = current_solve(store, puzzle, simulated, group)
    return None if solve is None or solve.provisional else solve


def trial_solves(
    store: Store, puzzle: int, simulated: bool = False, group: str | None = None
) -> list[Solve]:
    """A crowd's other solves of the puzzle, oldest first. Former current ones are no `trial`."""
    where = f"{_OF_CROWD} AND id != ({_CURRENT} AND {_OF_CROWD})"
    return _select(store, where, puzzle=puzzle, simulated=simulated, group=group)


def latest_solves(store: Store) -> list[Solve]:
    """Every crowd's latest solve of each puzzle, be it final, provisional or a trial."""
    return _select(store, f"id IN (SELECT max(id) FROM solves {_EACH})")


def load_solve(store: Store, solve_id: int) -> Solve:
    return _select(store, "id = :id", id=solve_id)[0]


def load_details(store: Store, solve: Solve) -> SolveDetails:
    row = store.execute("SELECT * FROM solve_details WHERE solve = ?", (solve.id,)).fetchone()
    return _to_details(row)


def stored_rank(store: Store, solve: Solve, word: str) -> Ranked | None:
    """Where the solve put `word`. None for a solve of format 1 that lacks it among its leaders."""
    details = load_details(store, solve)
    if details.ranking:
        return find_word(details.ranking, word)
    leaders = enumerate(details.candidates, start=1)
    return next(
        (Ranked(word, n, row["probability"]) for n, row in leaders if row["word"] == word), None
    )


def solved_puzzles(store: Store, group: str | None = None) -> set[int]:
    """The puzzles of which a crowd has a real solve, final or not."""
    query = "SELECT puzzle FROM solves WHERE NOT simulated AND group_name IS ?"
    return {row[0] for row in store.execute(query, (group,))}


def first_live_puzzle(store: Store) -> int | None:
    """The earliest puzzle whose public crowd was solved on its own day."""
    rows = store.execute(f"{_SELECT} WHERE NOT simulated AND group_name IS NULL {_IN_ORDER}")
    return next((solve.puzzle for solve in map(_to_solve, rows) if solve.live), None)


def trial_count(store: Store, simulated: bool = False, group: str | None = None) -> int:
    query = "SELECT count(*) FROM solves WHERE trial AND simulated = ? AND group_name IS ?"
    return int(store.execute(query, (simulated, group)).fetchone()[0])


def unchecked_puzzles(store: Store) -> list[int]:
    """The solved puzzles whose answer is not known, newest first."""
    rows = store.execute(
        "SELECT puzzle FROM solves EXCEPT SELECT puzzle FROM answers ORDER BY puzzle DESC"
    )
    return [row["puzzle"] for row in rows]


def _select(store: Store, where: str, **values: object) -> list[Solve]:
    rows = store.execute(f"{_SELECT} WHERE {where} {_IN_ORDER}", values).fetchall()
    return list(map(_to_solve, rows))


@row_reader
def _to_details(row: sqlite3.Row) -> SolveDetails:
    return SolveDetails(ranking=row["ranking"], **{name: json.loads(row[name]) for name in _PARTS})


@row_reader
def _to_solve(row: sqlite3.Row) -> Solve:
    values: dict[str, Any] = {name: row[name] for name in (*_COLUMNS, "id", "true_answer")}
    values |= {name: bool(row[name]) for name in _FLAGS}
    until = row["provisional_until"]
    return Solve(
        **values,
        group=row["group_name"],
        provisional_until=until and datetime.fromisoformat(until),
        solved_at=datetime.fromisoformat(row["solved_at"]),
        feature_picks=dict(json.loads(row["feature_picks"])),
        correct=None if row["true_answer"] is None else bool(row["correct"]),
    )
