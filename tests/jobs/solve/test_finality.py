"""Whose record a solve joins, and when: the accidents of a job that is left alone for days."""

import json
from datetime import timedelta

import pytest
import time_machine

from bskywordle.game.calendar import puzzle_date
from tests.jobs.solve.crowds import pasted, played
from tests.scripted.posts import noon, posted
from tests.scripted.web import error

pytest_plugins = ["tests.scripted.fixtures"]

DAY, ANSWER = 1575, "plumb"
UTC, STREAM = ("--timezone", "UTC"), ("--source", "jetstream")
CROWD = played(DAY, ANSWER, 30)


@pytest.fixture(autouse=True)
def clock(nyt):
    """Moves to that many hours after midnight on the puzzle's date."""
    nyt.words = {DAY: ANSWER}
    with time_machine.travel(noon(DAY)) as traveller:
        yield lambda hours: traveller.move_to(noon(DAY) + timedelta(hours=hours - 12))


@pytest.fixture
def run(cli):
    return lambda *words, **options: json.loads(cli(*words, *UTC, "--json", **options).stdout)


@pytest.fixture
def record(run):
    def record(*group):
        keys = ("puzzle", "grids_used", "correct", "live")
        return [tuple(row[key] for key in keys) for row in run("export", "record", *group)]

    return record


def posts(shares, hours):
    return posted([share.to_text() for share in shares], noon(DAY) + timedelta(hours=hours - 12))


def chat(*puzzles):
    return "\n".join(
        f"[{puzzle_date(puzzle)} 08:0{at}] {name}: {share.to_text()}"
        for puzzle in puzzles
        for at, (name, share) in enumerate(
            zip(("Ada", "Ben"), played(puzzle, "crane", 2), strict=True)
        )
    )


def test_a_job_just_after_midnight_does_not_decide_the_day(clock, jetstream, run, record, cli):
    clock(0.2)
    jetstream.post(posts(CROWD[:2], 0.1))
    early = run("solve", *STREAM)
    assert (early["provisional"], early["correct"] is not None) == (True, True)
    assert (record(), run("status")["real"]["provisional"]) == ([], 1)
    cli("announce", "--dry-run", code=3)

    clock(15.3)
    jetstream.post(posts(CROWD[2:], 13))
    [later] = run("solve", *STREAM, "--skip-solved")["results"]
    assert (later["provisional"], later["trial"], later["replaced"]) == (False, False, False)
    assert record() == [(DAY, 30, True, True)]
    assert run("solve", *STREAM, "--skip-solved")["skipped"] == [DAY]


@pytest.mark.parametrize("more", [(), ("--catch-up", "--skip-solved")])
def test_an_outage_exits_6_unless_the_store_has_enough(cli, record, more):
    cli("import", "-", stdin=pasted(CROWD[:1]))
    assert "rovisional" in cli("solve", *UTC, *more, code=6).stdout
    assert record() == []
    cli("import", "-", stdin=pasted(CROWD))
    cli("solve", *UTC, *more)
    assert record() == [(DAY, 30, True, True)]


@pytest.mark.parametrize("right", [True, False])
class TestBeingRightDoesNotMatter:
    @pytest.fixture
    def solve(self, run, nyt, right):
        """The answer is published only once the decoder has chosen, to agree with it or not."""

        def solve(*arguments, **options):
            nyt.words = {}
            result = run("solve", *arguments, **options)
            nyt.words = {DAY: result["answer"] if right else "zonal"}
            return result

        return solve

    def test_a_sure_solve_is_final_at_once(self, solve, cli, record, right):
        assert not solve("--from", "-", stdin=pasted(CROWD))["provisional"]
        cli("answers", "sync", DAY)
        assert record() == [(DAY, 30, right, True)]

    def test_an_unsure_solve_is_final_as_it_stands_once_no_grid_is_left(
        self, solve, clock, jetstream, run, record, right
    ):
        jetstream.post(posts(CROWD[:2], 11))
        assert solve(*STREAM)["provisional"]
        clock(40)
        assert record() == []
        jetstream.post(posts(played(DAY + 1, "crane", 2), 39))
        assert run("solve", *STREAM, "--catch-up")["skipped"] == [DAY]
        assert record() == [(DAY, 2, right, True)]

    def test_an_unsure_solve_counts_even_if_no_run_returns_to_it(
        self, solve, clock, jetstream, cli, record, right
    ):
        jetstream.post(posts(CROWD[:2], 11))
        solve(*STREAM)
        cli("answers", "sync", DAY)
        clock(72.1)  # Jetstream has dropped the last of its posts.
        assert record() == [(DAY, 2, right, True)]


def test_catch_up_returns_to_a_past_day_that_a_limit_cut_short(clock, pds, run, record):
    clock(24 * 5)
    pds.posts = posts(CROWD, 12)
    assert run("solve", DAY, "--source", "search", "--max-posts", 2)["provisional"]
    run("solve", "--source", "search", "--catch-up", code=3)
    assert record() == [(DAY, 30, True, False)]


def test_a_lasting_outage_does_not_keep_a_day_out_for_good(clock, pds, cli, record):
    pds.search = error(503)
    cli("import", "-", stdin=pasted(CROWD[:1]))
    for day in (0, 5):
        clock(12 + 24 * day)
        cli("solve", DAY, "--source", "search", code=6)
    assert record() == []
    clock(24 * 9)
    assert [row[:2] for row in record()] == [(DAY, 1)]


def test_a_few_grids_displace_an_unchecked_record_only_when_asked_to(run, record):
    def solve(shares, *more):
        return run("solve", "--from", "-", "--offline", *more, stdin=pasted(shares))

    solve(CROWD)
    assert solve(CROWD[:2])["trial"]
    assert record() == [(DAY, 30, None, True)]
    assert not solve(CROWD[:2], "--replace")["provisional"]
    assert record() == [(DAY, 2, None, True)]


class TestChats:
    @pytest.mark.parametrize("group", [(), ("--group", "Family")])
    def test_a_chat_never_touches_the_public_record(self, clock, jetstream, run, record, group):
        morning = run("solve", "--from", "-", *group, stdin=chat(DAY))
        assert morning["group"] == ("Family" if group else "chat")
        jetstream.post(posts(CROWD, 11))
        assert run("solve", *STREAM)["trial"] is False
        assert run("solve", "--from", "-", *group, stdin=chat(DAY))["trial"] is False
        clock(37)
        assert record() == [(DAY, 30, True, True)]
        assert record("--group", morning["group"].upper()) == [(DAY, 2, False, True)]

    def test_a_chat_fills_no_gap_and_catches_up_by_itself(self, clock, run, record, cli):
        run("solve", "--from", "-", "--offline", stdin=pasted(CROWD))
        clock(24 * 5)
        cli("import", "-", "--group", "family", stdin=chat(DAY + 1, DAY + 2))
        cli("solve", "--catch-up", "--offline", *UTC, code=3)
        assert len(run("solve", "--catch-up", "--offline", "--group", "family")["results"]) == 2
        status = run("status")
        assert status["gaps"] == list(range(DAY + 1, DAY + 5))
        assert (status["real"]["solved"], status["chats"]["family"]["solved"]) == (1, 2)
        assert run("status", "--group", "family")["real"] == status["chats"]["family"]

    def test_someone_who_has_only_a_chat_sees_its_record_unasked(self, run, record, cli):
        cli("import", "-", "--group", "family", stdin=chat(DAY - 3))
        assert run("solve", DAY - 3, "--offline")["group"] == "family"
        shown = cli("status").stdout
        assert ('"family"' in shown, "Public" in shown, record()) == (True, False, [])
        assert "--group NAME" in cli("export", "record").stderr
        assert "Choose one of: family" in cli("solve", "--group", "work", code=1).stderr
