import json
from datetime import timedelta

import pytest

from bskywordle.store.bookmarks import save_bookmark
from bskywordle.store.solves import record_solves
from tests.jobs.solve.crowds import pasted, played
from tests.scripted.posts import noon, posted, shares
from tests.scripted.web import error
from tests.store.made_up import add_solve

pytest_plugins = ["tests.scripted.fixtures"]

PUZZLES = range(1570, 1575)
QUICK = ("--method", "score")


@pytest.fixture(autouse=True)
def _five_days(pds, nyt):
    pds.posts = [post for puzzle in PUZZLES for post in shares(puzzle, 3)]
    nyt.words = dict.fromkeys(PUZZLES, "crane")


@pytest.fixture
def run_range(cli):
    def run(*arguments, command="solve", code=0):
        arguments += QUICK if command == "solve" and "--min-probability" not in arguments else ()
        report = json.loads(cli(command, "1570-1574", *arguments, "--json", code=code).stdout)
        return report | {"done": [result["puzzle"] for result in report["results"]]}

    return run


def break_search(pds, puzzles):
    """Fail each search of those puzzles' own days."""
    days = {noon(puzzle).strftime("%Y-%m-%dT00:00:00.000Z") for puzzle in puzzles}

    def search(call):
        own_day = call.param("since") in days and "T00:00:00" in call.param("until")
        return error(503) if own_day else type(pds).search(pds, call)

    pds.search = search
    pds.posts = [
        post for post in pds.posts if post.at.date() not in {noon(n).date() for n in puzzles}
    ]


def test_every_puzzle_is_solved_and_checked_on_one_login(cli, pds, store):
    done = cli("solve", "1570-1574", *QUICK)
    assert "5 puzzles done." in done.stdout
    assert "Puzzle 1572 (3 of 5)" in done.stderr
    solves = record_solves(store)
    assert [(solve.grids_used, solve.true_answer) for solve in solves] == [(3, "crane")] * 5
    assert len(pds.calls["login"]) == 1


@pytest.mark.parametrize("command", ["solve", "collect"])
def test_it_carries_on_past_failures(run_range, pds, command):
    del pds.posts[9:12]
    break_search(pds, [1571])
    report = run_range(command=command, code=6)
    assert report["done"] == [1570, 1572, 1574]
    assert [(fail["puzzle"], fail["exit_code"]) for fail in report["failed"]] == [(1571, 6)]
    assert report["empty"] == [1573]


def test_an_empty_day_is_no_failure_and_is_remembered(cli, pds):
    del pds.posts[3:9]
    done = cli("solve", "1570-1574", *QUICK)
    assert "3 puzzles done, 2 empty.\nEmpty, with no shares: puzzles 1571-1572." in done.stdout
    assert "Warning" not in done.stderr
    status = json.loads(cli("status", "--json").stdout)
    assert status["empty_days"] == [1571, 1572]


def test_a_day_cut_short_by_a_limit_is_not_called_empty(run_range, pds):
    pds.posts += posted(["Wordle is hard"] * 3, noon(1572) + timedelta(hours=1))
    report = run_range("--max-posts", 3, command="collect", code=3)
    assert ([fail["puzzle"] for fail in report["failed"]], report["empty"]) == ([1572], [])


@pytest.mark.parametrize(
    ("command", "choices"),
    [
        ("collect", ""),
        (
            "solve",
            " Decoding(method=<Method.SCORE: 'score'>, pool=<Pool.LIKELY: 'likely'>,"
            " min_count=None)",
        ),
    ],
)
def test_a_run_that_the_first_release_left_unfinished_resumes(run_range, store, command, choices):
    budget = "Budget(seconds=120, megabytes=200, posts=10000)"
    save_bookmark(store, f"range 1570-1574 {command} search {budget}{choices}", [1570, 1571, 1572])
    assert run_range(command=command)["done"] == [1573, 1574]


def test_solved_puzzles_can_be_skipped(cli, run_range):
    cli("solve", 1571, *QUICK)
    report = run_range("--skip-solved")
    assert (report["done"], report["skipped"]) == ([1570, 1572, 1573, 1574], [1571])
    assert run_range("--skip-solved")["done"] == []


def test_a_result_under_min_probability_is_not_skipped(run_range, store):
    for puzzle in PUZZLES:
        add_solve(store, puzzle, "crane", probability=0.9 if puzzle == 1572 else 1)
    assert run_range("--skip-solved", "--min-probability", 1, code=4)["done"] == [1572]


def test_a_lasting_outage_stops_the_run_and_the_next_resumes_it(run_range, pds):
    posts = pds.posts
    break_search(pds, [1571, 1572, 1573])
    report = run_range(code=6)
    assert (report["done"], report["not_tried"]) == ([1570], [1574])
    pds.posts = posts
    del pds.search
    report = run_range()
    assert (report["skipped"], report["done"]) == ([1570], [1571, 1572, 1573, 1574])
    assert run_range()["done"] == list(PUZZLES)


def test_a_bad_login_ends_the_run_at_once(cli, pds, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", "wrong")
    cli("solve", "1570-1574", code=5)
    assert len(pds.calls["login"]) == 1


def test_an_answer_service_that_is_down_is_left_alone(run_range, nyt):
    nyt.word = error(503)
    assert [result["correct"] for result in run_range()["results"]] == [None] * 5
    assert nyt.asked == [1570] * 3


def test_stored_days_that_are_decoded_ahead_give_what_each_gives_alone(cli):
    days = {1570: "plumb", 1571: "crane", 1572: "fjord", 1574: "tower"}
    cli("import", "-", stdin="\n\n".join(pasted(played(n, word, 12)) for n, word in days.items()))
    together = json.loads(cli("solve", "1570-1574", "--offline", "--json").stdout)
    alone = json.loads(cli("solve", 1572, "--offline", "--json").stdout)
    assert ([row["puzzle"] for row in together["results"]], together["empty"]) == ([*days], [1573])
    assert together["results"][2]["candidates"] == alone["candidates"]
