"""`solve` for one puzzle, against the scripted services."""

import json
import subprocess
import sys
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from bskywordle.game.calendar import puzzle_date, todays_puzzle
from bskywordle.models.decoding import decode
from bskywordle.store import open_store
from bskywordle.store.shares import crowd_sizes
from bskywordle.store.solves import current_solve, record_solve
from tests.jobs.solve.crowds import drawn
from tests.scripted import stream
from tests.scripted.posts import OLD_PUZZLE, Post, ago, crowd, live_puzzle, posted, shares
from tests.scripted.web import Reply, error

pytest_plugins = ["tests.scripted.fixtures"]

ANSWER = "crane"
QUICK, STREAM = ("--method", "score"), ("--source", "jetstream")


@pytest.fixture
def solve(cli):
    return lambda *arguments, code=0: json.loads(
        cli("solve", *arguments, "--json", code=code).stdout
    )


@pytest.fixture
def searchable(pds, nyt):
    pds.posts = crowd(OLD_PUZZLE, ANSWER, 120)
    nyt.words = {OLD_PUZZLE: ANSWER}


@pytest.fixture
def today(jetstream, nyt, monkeypatch):
    """Today's puzzle, with 200 shares on Jetstream that arrive ten at a time."""
    monkeypatch.setattr("bskywordle.collectors.bluesky.jetstream.BATCH_FRAMES", 10)
    puzzle = live_puzzle()
    jetstream.post(crowd(puzzle, ANSWER, 200, ago(hours=1)))
    nyt.words = {puzzle: ANSWER}
    return puzzle


@pytest.mark.usefixtures("searchable")
class TestSearch:
    def test_the_result_is_stored_before_the_answer_is_asked_for(self, solve, nyt, home):
        def answer_if_stored(call):
            with open_store(home) as store:
                return nyt.word(call) if record_solve(store, OLD_PUZZLE) else error(403)

        nyt.script["word"].append(answer_if_stored)
        report = solve(puzzle_date(OLD_PUZZLE), "--min-probability", 0.9)
        assert (report["answer"], report["correct"], report["grids_used"]) == (ANSWER, True, 120)
        assert nyt.asked == [OLD_PUZZLE]

    def test_a_wrong_answer_is_still_a_result(self, solve, nyt):
        nyt.words[OLD_PUZZLE] = "slate"
        report = solve(OLD_PUZZLE)
        assert (report["answer"], report["correct"]) == (ANSWER, False)
        assert report["true_answer_rank"] > 20

    def test_a_rerun_adds_only_the_new_posts(self, solve, pds, nyt):
        solve(OLD_PUZZLE, *QUICK)
        pds.posts += crowd(OLD_PUZZLE, ANSWER, 15, seed=2)
        report = solve(OLD_PUZZLE, *QUICK, "--source", "search")
        assert (report["grids_used"], report["rejected"]) == (135, {})
        assert (len(pds.calls["login"]), nyt.asked) == (1, [OLD_PUZZLE])

    @pytest.mark.parametrize("failure", [error(503), Reply(404)])
    def test_a_later_run_checks_what_was_left_unchecked(self, solve, pds, nyt, store, failure):
        nyt.script["word"] += [failure] * 3
        assert solve(OLD_PUZZLE)["correct"] is None
        nyt.script.clear()
        pds.posts += shares(OLD_PUZZLE + 9, 1)
        solve(OLD_PUZZLE + 9, *QUICK)
        assert record_solve(store, OLD_PUZZLE).correct is True

    def test_an_outage_half_way_keeps_the_pages_that_came(self, cli, pds, store):
        pds.script["search"] += [pds.search, *[error(500)] * 6]
        done = cli("solve", OLD_PUZZLE, *QUICK, code=6)
        assert "Solving from the 100 shares of puzzle" in done.stderr
        solve = current_solve(store, OLD_PUZZLE)
        assert (solve.grids_used, solve.provisional) == (100, True)

    def test_offline_uses_the_store_alone(self, solve, cli, pds, nyt):
        cli("collect", OLD_PUZZLE)
        pds.calls.clear()
        report = solve(OLD_PUZZLE, "--offline")
        assert (report["answer"], report["correct"]) == (ANSWER, None)
        assert not pds.calls
        assert not nyt.asked

    def test_a_file_is_checked_but_nothing_is_collected(self, solve, pds, tmp_path):
        file = tmp_path / "posts.txt"
        file.write_text("\n\n".join(post.text for post in pds.posts[:100]), encoding="utf-8")
        report = solve(OLD_PUZZLE, "--from", file)
        assert (report["grids_used"], report["correct"]) == (100, True)
        assert not pds.calls

    def test_one_old_puzzle_is_searched_for_without_meeting_anybody(self, solve, jetstream):
        solve(OLD_PUZZLE, *QUICK)
        assert not jetstream.queries

    def test_max_posts(self, solve):
        assert solve(OLD_PUZZLE, "--max-posts", 30, *QUICK)["grids_used"] == 30

    def test_few_grids_exit_0_unless_under_min_probability(self, solve, pds, store):
        pds.posts = shares(OLD_PUZZLE, 1)
        assert solve(OLD_PUZZLE, "--min-probability", 0.99, code=4)["grids_used"] == 1
        assert record_solve(store, OLD_PUZZLE)
        assert solve(OLD_PUZZLE)["probability"] < 0.99

    def test_exit_codes_tell_the_failures_apart(self, cli, pds, nyt, monkeypatch):
        assert "no shares" in cli("solve", 1000, code=3).stderr
        pds.script["search"] += [error(503)] * 6
        assert "answered HTTP 503" in cli("solve", OLD_PUZZLE, code=6).stderr
        monkeypatch.setenv("BSKYWORDLE_HANDLE", "stranger.test")
        assert "refused the login" in cli("solve", OLD_PUZZLE, code=5).stderr
        assert not nyt.asked


class TestJetstream:
    def test_with_no_login_and_no_puzzle_it_just_works(self, today, cli, store):
        done = cli("solve", "--timezone", "UTC")
        assert "Correct." in done.stdout
        assert f"{ANSWER.upper()} leads at" in done.stderr
        assert "the answer is certain" in done.stderr
        assert 50 <= crowd_sizes(store)[today] < 100

    @pytest.mark.slow
    def test_each_rerun_goes_further_and_all_reads_the_rest(self, today, solve):
        first, second = (solve(today, "--min-grids", 70, *STREAM)["grids_used"] for _ in range(2))
        assert 70 <= first < 100
        assert first + 70 <= second < 200
        assert solve(today, "--all", *STREAM)["grids_used"] == 200

    @pytest.mark.slow
    def test_a_server_that_starts_early_doubles_nothing(self, today, solve, jetstream):
        jetstream.early_start = timedelta(hours=1)
        solve(today)
        report = solve(today, "--all", *STREAM)
        assert (report["grids_used"], report["rejected"]) == (200, {})

    @pytest.mark.slow
    def test_a_method_with_no_probability_never_stops_early(self, today, solve):
        assert solve(today, "--method", "score")["grids_used"] == 200

    @pytest.mark.slow
    def test_an_uncertain_answer_does_not_stop_the_reading(
        self, jetstream, nyt, solve, monkeypatch
    ):
        monkeypatch.setattr("bskywordle.collectors.bluesky.jetstream.BATCH_FRAMES", 2)
        jetstream.post(posted([f"Wordle {live_puzzle()} 1/6\n🟩🟩🟩🟩🟩"] * 8, ago(hours=1)))
        assert solve(live_puzzle(), "--min-grids", 2)["grids_used"] == 8

    @pytest.mark.slow
    def test_a_misfit_does_not_stop_the_reading(self, jetstream, nyt, cli, monkeypatch):
        monkeypatch.setattr("bskywordle.collectors.bluesky.jetstream.BATCH_FRAMES", 20)
        jetstream.post(posted([s.to_text() for s in drawn(live_puzzle(), 60)], ago(hours=1)))
        done = cli("solve", live_puzzle(), "--min-grids", 10)
        assert "no word fits so far" in done.stderr
        assert "Used 60 grids" in done.stdout

    @pytest.mark.slow
    def test_the_model_is_loaded_before_dialling(self, today, solve, jetstream, monkeypatch):
        connections = []

        def counting(*arguments, **options):
            connections.append(len(jetstream.queries))
            return decode(*arguments, **options)

        monkeypatch.setattr("bskywordle.jobs.solve.crowd.decode", counting)
        solve(today, "--min-grids", 1)
        assert connections[:2] == [0, 1]

    @pytest.mark.parametrize(
        "more",
        [
            (),
            *(pytest.param([flag], marks=pytest.mark.slow) for flag in ("--json", "--skip-solved")),
        ],
    )
    def test_no_spoiler_reaches_the_output_or_the_log(self, today, cli, nyt, more):
        nyt.words[today] = "slate"
        done = cli("solve", today, "--no-spoiler", "--min-grids", 1, *more)
        assert "one word leads at" in done.stderr
        assert not any(word in (done.stdout + done.stderr).lower() for word in (ANSWER, "slate"))

    def test_the_traffic_budget_ends_the_reading(self, today, cli, store):
        done = cli("solve", today, "--max-mb", 0.002, *QUICK)
        assert "stopped at --max-mb" in done.stderr
        assert 0 < crowd_sizes(store)[today] < 50

    @pytest.mark.slow
    def test_the_time_budget_ends_a_stalled_stream(
        self, today, cli, jetstream, store, time_runs_out
    ):
        jetstream.endings.append((5, stream.stall))
        time_runs_out(lambda: crowd_sizes(store) == {today: 5})
        assert "stopped at --max-seconds" in cli("solve", today, "--max-seconds", 3).stderr
        assert crowd_sizes(store) == {today: 5}

    def test_shares_from_time_zones_ahead_are_kept_for_tomorrow(self, jetstream, nyt, cli):
        puzzle = live_puzzle()
        early = shares(puzzle, 4, ago(hours=13.5))
        jetstream.post([*early, *shares(puzzle - 1, 2, ago(hours=13))])
        first = json.loads(cli("solve", puzzle - 1, "--json", *QUICK, *STREAM).stdout)
        assert (first["grids_used"], first["rejected"]) == (2, {"other_puzzle": 4})
        jetstream.queries.clear()
        assert json.loads(cli("solve", puzzle, "--json", *QUICK, *STREAM).stdout)["grids_used"] == 4
        assert min(jetstream.cursors) > early[-1].at.timestamp() * 1e6

    def test_a_delete_read_before_its_post_still_holds(self, jetstream, nyt, solve):
        posts = shares(live_puzzle(), 3, ago(hours=13.9))
        jetstream.post(posts)
        jetstream.add(stream.deleted(posts[0], ago(minutes=5)))
        assert solve(live_puzzle(), *QUICK)["grids_used"] == 2
        assert jetstream.cursors[0] > posts[-1].at.timestamp() * 1e6

    @pytest.mark.parametrize("budget", [(), ("--max-mb", 0.001)])
    def test_a_stream_in_a_new_format_is_an_outage_and_is_read_again(self, jetstream, cli, budget):
        jetstream.post(shares(live_puzzle(), 300, ago(hours=1)))
        jetstream.encode = lambda event: stream.frame(event | {"record": {"body": "Wordle"}})
        message = cli("collect", live_puzzle(), *budget, code=6).stderr
        assert ("cannot be understood" in message, "--all" in message) == (True, False)
        jetstream.encode, jetstream.compresses = stream.frame, False
        done = cli("collect", live_puzzle())
        assert ("300 new" in done.stdout, done.stderr.count("come uncompressed")) == (True, 1)

    def test_no_shares_is_not_an_outage(self, jetstream, cli):
        jetstream.post([Post("Wordle is hard", ago(hours=1))])
        assert "no shares" in cli("solve", live_puzzle(), code=3).stderr

    @pytest.mark.parametrize("budget", [(), ("--max-seconds", 0)])
    def test_an_outage_is_not_a_lack_of_shares(self, cli, budget):
        assert "could not be reached" in cli("solve", *budget, code=6).stderr

    def test_an_old_puzzle_gets_told_how_to_log_in(self, jetstream, cli):
        assert "BSKYWORDLE_APP_PASSWORD" in cli("solve", 316, code=3).stderr
        assert "needs a login" in cli("solve", "--source", "search", code=5).stderr
        assert not jetstream.queries
        assert "No regulars are known whose" in cli("solve", OLD_PUZZLE, code=3).stderr


class TestAuto:
    @pytest.fixture(autouse=True)
    def _searchable_today(self, pds, nyt):
        pds.posts = shares(live_puzzle(), 7, ago(hours=1))

    @pytest.fixture
    def collect(self, cli):
        def run(*arguments):
            report = json.loads(cli("collect", live_puzzle(), *arguments, "--json").stdout)
            return report["source"], report["new"]

        return run

    def test_jetstream_comes_first_even_with_a_login(self, jetstream, pds, collect):
        jetstream.post(shares(live_puzzle(), 3, ago(hours=1)))
        assert collect() == ("jetstream", 3)
        assert not pds.calls
        assert collect("--source", "search") == ("search", 7)

    def test_search_stands_in_when_jetstream_is_down(self, collect, cli):
        assert "could not be reached" in cli("solve", "--source", "jetstream", code=6).stderr
        assert collect() == ("search", 7)

    def test_search_stands_in_when_jetstream_has_no_share(self, jetstream, collect):
        assert collect() == ("search", 7)

    def test_search_adds_to_the_last_hours_of_a_past_puzzle(self, jetstream, collect, monkeypatch):
        monkeypatch.setattr("bskywordle.jobs.collect.search.is_live", lambda puzzle: False)
        jetstream.post(shares(live_puzzle(), 3, ago(hours=1)))
        assert collect() == ("search", 10)

    def test_both_failures_are_named(self, cli, pds):
        pds.search = error(503)
        message = cli("solve", live_puzzle(), code=6).stderr.partition("Error:")[2]
        assert "Jetstream" in message
        assert "answered HTTP 503" in message


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_today_and_yesterday_are_those_of_the_time_zone(solve, cli, zone):
    today, options = todays_puzzle(ZoneInfo(zone)), ("--offline", "--timezone", zone)
    assert f"puzzle {today}." in cli("solve", "Today", *options, code=3).stderr
    failed = solve("yesterday-today", *options, code=3)["failed"]
    assert [failure["puzzle"] for failure in failed] == [today - 1, today]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--method score --min-probability 0.9", "gives no probability"),
        ("--min-probability nan", "Invalid value for '--min-probability'"),
        ("--min-probability 99", "Invalid value for '--min-probability'"),
        ("--max-seconds -1", "Invalid value for '--max-seconds'"),
        ("--max-mb inf", "give an ordinary number"),
        ("--offline --all", "collect nothing"),
    ],
)
def test_options_that_cannot_work_are_refused(cli, arguments, message):
    assert message in cli("solve", *arguments.split(), code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [(["--offline"], ["atproto", "httpx", "websockets"]), ([], ["atproto"])],
)
@pytest.mark.slow
def test_the_slow_network_libraries_load_only_when_they_are_used(arguments, unused):
    command = [sys.executable, "-X", "importtime", "-m", "bskywordle", "solve", "316", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3
    assert "bskywordle.jobs.solve.run" in done.stderr
    assert not any(name in done.stderr for name in unused)
