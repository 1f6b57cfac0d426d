"""The record's figures and gaps in `status`, and filling the gaps with `solve --catch-up`."""

import json
from dataclasses import replace

import pytest

from bskywordle.game.answers import Answer
from bskywordle.game.shares import ShareRecord
from bskywordle.phrases import puzzle_list
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares
from bskywordle.store.solves import solved_puzzles
from tests.samples import SHARES
from tests.scripted.posts import ago, live_puzzle, noon, share_text, shares
from tests.scripted.web import error
from tests.store import made_up

pytest_plugins = ["tests.scripted.fixtures"]

UTC = ("--timezone", "UTC")


def add_solve(store, puzzle, word, **changes):
    """Live, if it is of the last weeks."""
    when = {"solved_at": noon(puzzle)} if puzzle > live_puzzle() - 50 else {}
    made_up.add_solve(store, puzzle, word, **when | changes)


@pytest.fixture
def today():
    return live_puzzle()


@pytest.fixture
def status(cli):
    return lambda: json.loads(cli("status", *UTC, "--json").stdout)


@pytest.fixture
def catch_up(cli, today):
    """Each list of the report, as days before today."""

    def run(*arguments, **options):
        done = cli(
            "solve", "--catch-up", *UTC, "--method", "score", "--json", *arguments, **options
        )
        return {
            key: [today - (row["puzzle"] if isinstance(row, dict) else row) for row in rows]
            for key, rows in json.loads(done.stdout).items()
            if rows
        }

    return run


def test_live_replayed_and_simulated_solves_are_counted_apart(store, status, cli):
    save_answers(store, [Answer(puzzle, "plumb") for puzzle in range(1570, 1575)], "file")
    add_solve(store, 1570, "plumb", solved_at=noon(1570))
    add_solve(store, 1571, "crane", solved_at=noon(1571))
    add_solve(store, 1572, "plumb")
    add_solve(store, 1573, "crane", simulated=True)
    real, simulated = status()["real"], status()["simulated"]
    rates = [part["accuracy"] for part in (real, real["live"], real["replayed"], simulated)]
    assert rates == [2 / 3, 0.5, 1, 0]
    shown = " ".join(cli("status").stdout.split())
    assert "Solved live 2 (50.0% right) 0 Solved afterwards 1 (100.0% right)" in shown


def test_gaps_run_from_the_first_live_public_solve_to_yesterday(store, status, cli, today):
    add_solve(store, 316, "forgo")
    add_solve(store, today - 9, "plumb", simulated=True)
    add_solve(store, today - 8, "plumb", group="family")
    add_solve(store, today - 4, "plumb", group="family")
    assert status()["gaps"] == []
    for days_ago in (6, 2):
        add_solve(store, today - days_ago, "plumb")
    assert [today - puzzle for puzzle in status()["gaps"]] == [5, 4, 3, 1]
    shown = cli("status", *UTC).stdout
    assert f"4 missed days, puzzles {today - 5}-{today - 3}, {today - 1}. " in shown
    assert "solve --catch-up" in shown


def test_a_long_list_of_puzzles_names_the_latest():
    assert puzzle_list([7]) == "puzzle 7"
    assert puzzle_list([9, 1, 2, 4, 6, 7], max_ranges=2) == "puzzles 6-7, 9 and 3 earlier ones"


def test_with_no_login_catch_up_takes_what_jetstream_or_the_store_has(
    store, jetstream, nyt, catch_up, status, today
):
    add_solve(store, today - 6, "plumb")
    add_solve(store, today - 2, "plumb")
    add_shares(store, [ShareRecord("kept", replace(SHARES[0], puzzle=today - 4))])
    jetstream.post([*shares(today - 1, 2, ago(hours=13)), *shares(today, 2, ago(hours=1))])
    assert catch_up("--source", "jetstream") == {"results": [4, 1, 0]}
    assert [today - puzzle for puzzle in status()["gaps"]] == [5, 3]
    # Until noon UTC yesterday is live, so its two grids are provisional.
    assert catch_up("--source", "jetstream")["results"] in ([0], [1, 0])


def test_with_a_login_catch_up_searches_and_asks_once_for_an_empty_day(
    store, pds, nyt, catch_up, status, today
):
    add_solve(store, today - 5, "plumb")
    pds.posts = [post for ago_ in (4, 2, 1) for post in shares(today - ago_, 2)]
    pds.posts += shares(today, 2, ago(hours=1))
    assert catch_up("--source", "search") == {"results": [4, 2, 1, 0], "empty": [3]}
    assert status()["gaps"] == []
    assert "empty" not in catch_up("--source", "search")


@pytest.mark.slow
def test_a_long_gap_is_searched_a_month_at_a_time(store, pds, nyt, catch_up, today):
    add_solve(store, today - 40, "plumb")
    report = catch_up("--source", "search", code=3)
    assert report == {"empty": list(range(30, 0, -1)), "failed": [0]}


def test_an_outage_on_the_missed_days_does_not_cost_today(
    store, pds, jetstream, nyt, catch_up, today
):
    add_solve(store, today - 9, "plumb")
    jetstream.post(shares(today, 2, ago(hours=1)))
    pds.search = error(503)
    assert catch_up(code=6)["results"] == [0]


def test_catch_up_from_a_file_and_on_a_first_run(store, catch_up, today):
    text = "\n\n".join(share_text(today - days_ago) for days_ago in (7, 5, 3, 0))
    assert catch_up("--from", "-", "--offline", stdin=text) == {"results": [0]}
    add_solve(store, today - 6, "plumb")
    assert catch_up("today", "--from", "-", "--offline", stdin=text) == {"results": [5, 3, 0]}
    assert today - 7 not in solved_puzzles(store)
