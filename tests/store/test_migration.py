"""The stores that earlier releases wrote, with further solves added in their own formats."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.patterns import WIN
from bskywordle.jobs.solve.crowd import true_answer_rank
from bskywordle.store import open_store
from bskywordle.store.solves import current_solves, record_solve, record_solves, trial_solves
from tests.jobs.solve.crowds import played
from tests.store.made_up import offensive_word

FORMAT_1 = Path(__file__).parents[1] / "compat/format-1"


@pytest.fixture
def old_store(home):
    shutil.copytree(FORMAT_1, home, ignore=shutil.ignore_patterns("models"))
    with closing(sqlite3.connect(home / "store.sqlite", isolation_level=None)) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (1,)
        yield store


def solve_again(old_store, puzzle, answer):
    [(number,)] = old_store.execute(
        "INSERT INTO solves SELECT NULL, puzzle, simulated, solved_at, method, model_version, ?,"
        " probability, grids_used, runner_up, runner_up_probability, feature_picks"
        " FROM solves WHERE puzzle = ? LIMIT 1 RETURNING id",
        (answer, puzzle),
    ).fetchall()
    old_store.execute(
        "INSERT INTO solve_details SELECT ?, candidates, pattern_counts, rejected, second_answer"
        " FROM solve_details JOIN solves ON solve = id WHERE puzzle = ? LIMIT 1",
        (number, puzzle),
    )


def test_the_latest_of_several_solves_still_counts_and_is_now_the_record(old_store, cli):
    [(right,)] = old_store.execute("SELECT word FROM answers WHERE puzzle = 1501")
    solve_again(old_store, 1500, "zonal")
    solve_again(old_store, 1501, "zonal")
    solve_again(old_store, 1501, right)
    before = json.loads(cli("status", "--json").stdout)["simulated"]
    assert [before[key] for key in ("solved", "right", "wrong", "replaced")] == [3, 2, 1, 0]

    assert json.loads(cli("solve", 1500, "--offline", "--method", "score", "--json").stdout)[
        "trial"
    ]
    assert json.loads(cli("status", "--json").stdout)["simulated"] == before | {"trials": 1}
    with open_store() as store:
        assert [len(trial_solves(store, puzzle, True)) for puzzle in (1500, 1501, 1502)] == [
            2,
            2,
            0,
        ]


def test_an_offensive_runner_up_that_was_stored_is_not_shown(old_store, cli):
    [(runner_up,)] = old_store.execute("SELECT runner_up FROM solves WHERE puzzle = 1500")
    swap = (runner_up, word := offensive_word())
    old_store.execute("UPDATE solves SET runner_up = replace(runner_up, ?, ?)", swap)
    old_store.execute("UPDATE solve_details SET candidates = replace(candidates, ?, ?)", swap)
    assert word not in cli("export", "solves").stdout + cli("export", "record").stdout
    assert json.loads(cli("export", "record", "--json").stdout)[0]["runner_up"]


def test_the_true_answers_rank_is_read_from_the_leaders_or_else_estimated(old_store):
    old_store.execute("UPDATE answers SET word = 'zonal' WHERE puzzle = 1501")
    old_store.execute("UPDATE answers SET word = 'zonal' WHERE puzzle = 1502")
    old_store.execute("UPDATE solves SET model_version = 'shipped' WHERE puzzle = 1501")
    with open_store() as store:
        solves = [record_solve(store, puzzle, simulated=True) for puzzle in (1500, 1501, 1502)]
        first, far, lost = (true_answer_rank(store, solve) for solve in solves)
    assert (first.rank, first.probability, first.estimated) == (1, solves[0].probability, False)
    assert (far.rank > 20, far.probability < 0.001, far.estimated) == (True, True, True)
    assert lost is None


class TestFormat2:
    """Format 2 pooled every share of a puzzle, and kept no solve's crowd."""

    PUBLIC, FAMILY = played(1600, "plumb", 33)[:30], played(1600, "plumb", 33)[30:]

    @pytest.fixture(autouse=True)
    def _store(self, home):
        shutil.copytree(
            FORMAT_1.with_name("format-2"), home, ignore=shutil.ignore_patterns("models")
        )
        with closing(sqlite3.connect(home / "store.sqlite", isolation_level=None)) as self.old:
            yield

    def share(self, puzzle, shares, named=False, group=None):
        for at, share in enumerate(shares):
            sender = f"Player {at}" if named else None
            account = f"{sender} ({group})" if group else sender
            self.old.execute(
                "INSERT INTO shares (key, puzzle, grid, hard_mode, simulated, source, account,"
                " sender, group_name) VALUES (hex(randomblob(12)), ?, ?, 0, 0, 'file', ?, ?, ?)",
                (puzzle, " ".join(share.rows), account, sender, group),
            )

    def solve(self, puzzle, shares, answer, trial=False):
        counts = Counter(row for share in shares for row in share.rows if row != WIN)
        [(number,)] = self.old.execute(
            "INSERT INTO solves (puzzle, simulated, solved_at, method, model_version, answer,"
            " probability, grids_used, feature_picks, trial) VALUES"
            " (?, 0, '2025-11-05T12:00:00+00:00', 'xgboost', 'shipped', ?, 0.995, ?, '{}', ?)"
            " RETURNING id",
            (puzzle, answer, len(shares), trial),
        ).fetchall()
        self.old.execute(
            "INSERT INTO solve_details (solve, candidates, pattern_counts, rejected, second_answer)"
            " VALUES (?, '[]', ?, '{}', 'null')",
            (number, json.dumps(counts)),
        )

    def records(self, group=None):
        with open_store() as store:
            return {
                one.puzzle: one.answer for one in record_solves(store, group) if not one.simulated
            }

    @pytest.mark.parametrize("group", [None, "family"])
    def test_each_crowd_gets_its_own_solves(self, cli, group):
        for puzzle in (1600, 1601, 1602, 1603):
            self.share(puzzle, self.FAMILY, named=True, group=group)
        for puzzle in (1600, 1601):
            self.share(puzzle, self.PUBLIC)
        self.solve(1600, self.FAMILY, "first")  # It was checked, so the next was a trial.
        self.solve(1600, self.PUBLIC + self.FAMILY, "plumb", trial=True)
        self.solve(1601, self.PUBLIC, "plumb")  # It was unchecked, so the next took its place.
        self.solve(1601, self.FAMILY, "later")
        self.solve(1602, self.FAMILY, "alone")
        self.solve(1603, self.PUBLIC, "prune")  # Its posts have been deleted since.
        assert self.records() == {1600: "plumb", 1601: "plumb", 1603: "prune"}
        chat = self.records(group or "chat")
        assert chat == {1600: "first", 1601: "later", 1602: "alone"}
        status = json.loads(cli("status", "--json").stdout)
        assert (status["real"]["shares"], status["chats"][group or "chat"]["shares"]) == (60, 12)

    def test_only_an_unsure_solve_that_can_still_get_grids_turns_provisional(self):
        today = todays_puzzle()
        for puzzle, size in ((1600, 2), (today - 1, 30), (today, 2)):
            self.solve(puzzle, self.PUBLIC[:size], "plumb")
        with open_store() as store:
            solves = [solve for solve in current_solves(store) if not solve.simulated]
        assert [solve.provisional for solve in solves] == [False, False, True]
