"""The source `regulars`, against a scripted AppView."""

import json
import time
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
import time_machine

from bskywordle.collectors.keys import account_token
from bskywordle.collectors.retry import Patience
from bskywordle.game.answers import Answer
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share
from bskywordle.store.answers import load_answers, save_answers
from bskywordle.store.bookmarks import empty_days
from bskywordle.store.deletion import remove_shares
from bskywordle.store.feeds import regular_count
from bskywordle.store.shares import crowd_sizes, load_records
from tests.jobs.solve.crowds import drawn, pasted, played
from tests.jobs.solve.test_finality import chat
from tests.scripted import stream
from tests.scripted.posts import Post, noon, share_text, shares, store_posts
from tests.scripted.waiting import eventually
from tests.scripted.web import Reply, error, view

pytest_plugins = ["tests.scripted.fixtures"]

TODAY, HOUR = 1575, timedelta(hours=1)
WEEK = f"{TODAY - 9}-{TODAY - 3}"
FEEDS = ("--source", "regulars")


@pytest.fixture(autouse=True)
def clock():
    """It is 15:00 UTC, on `TODAY` or on the day that is asked for."""
    with time_machine.travel(noon(TODAY) + 3 * HOUR) as traveller:
        yield lambda day: traveller.move_to(noon(day) + 3 * HOUR)


@pytest.fixture
def collect(cli):
    return lambda *words, code=0: json.loads(
        cli("collect", *words, "--timezone", "UTC", "--json", code=code).stdout
    )


@pytest.fixture
def players(appview, store):
    """Accounts that post a share at noon on each of `days`. The store has met them on the last."""
    numbers = count()

    def make(size, days, chatter=0, at=0):
        dids = [f"did:plc:regular{next(numbers)}" for _ in range(size)]
        for did in dids:
            games = [Post(share_text(day), noon(day) + at * HOUR, did) for day in days]
            times = [noon(day) - (n + 1) * HOUR / 9 for day in days for n in range(chatter)]
            appview.post([*games, *(Post("Good morning", time, did) for time in times)])
            store_posts(store, games[-1:])
        return dids

    return make


def feed(posts, cursor=None):
    return Reply(body={"feed": [{"post": view(post)} for post in posts], "cursor": cursor})


class TestThePast:
    def test_each_feed_is_paged_once_for_a_range_and_never_again(
        self, players, appview, collect, store
    ):
        players(5, range(TODAY - 60, TODAY + 1), chatter=4)
        run = collect(f"{TODAY - 30}-{TODAY}", *FEEDS)
        assert [result["new"] for result in run["results"]] == [5] * 30 + [0]
        assert set(Counter(appview.asked).values()) == {2}
        assert crowd_sizes(store)[TODAY - 38] == 5  # What was passed is kept.

        collect(WEEK, *FEEDS)
        assert len(appview.asked) == 10
        collect(f"{TODAY - 60}-{TODAY - 20}", *FEEDS)
        assert crowd_sizes(store) == dict.fromkeys(range(TODAY - 60, TODAY + 1), 5)
        assert set(appview.served.values()) == {1}
        assert b"morning" not in b"".join(map(str.encode, store.iterdump()))

    def test_a_gap_between_two_runs_is_all_that_is_read(self, players, appview, collect, clock):
        [did] = players(1, range(TODAY - 90, TODAY + 1), chatter=9)
        collect(f"{TODAY - 60}-{TODAY - 3}", *FEEDS)
        appview.post(Post(share_text(day), noon(day), did) for day in range(TODAY + 1, TODAY + 21))
        clock(TODAY + 20)
        collect(*FEEDS)
        appview.served.clear()
        run = collect(f"{TODAY - 80}-{TODAY + 20}", *FEEDS)
        assert [result["shares"] for result in run["results"]] == [1] * 101
        assert appview.served.total() <= 400

    def test_a_limit_cuts_it_short_and_the_next_run_goes_on(self, players, appview, collect, store):
        players(8, range(TODAY - 9, TODAY + 1))
        assert collect(TODAY - 5, *FEEDS, "--max-mb", 0)["stopped"] == "max_mb"
        assert collect(TODAY - 5, *FEEDS)["shares"] == 8
        assert len(appview.asked) == 8

    def test_it_stops_when_each_day_has_enough(self, players, collect, monkeypatch):
        monkeypatch.setattr("bskywordle.jobs.collect.regulars._ENOUGH_FOR_PAST_DAY", 4)
        players(9, [TODAY - 5, TODAY])
        assert collect(TODAY - 5, *FEEDS)["shares"] == 4
        assert collect(TODAY - 5, *FEEDS, "--all")["shares"] == 9

    def test_a_store_that_knows_nobody_meets_some_first(
        self, appview, jetstream, pds, collect, store
    ):
        met = shares(TODAY, 12)
        jetstream.post(met)
        days = range(TODAY - 9, TODAY)
        appview.post(Post(share_text(day), noon(day), post.did) for post in met for day in days)
        assert [result["shares"] for result in collect(WEEK)["results"]] == [12] * 7
        assert (regular_count(store), dict(pds.calls)) == (12, {})

    def test_nobody_is_met_for_days_that_a_file_has_filled(self, appview, jetstream, collect, cli):
        days = (TODAY - 9, TODAY - 8)
        for day in days:
            cli("import", "-", stdin=pasted(drawn(day, 60)))
        assert (len(collect("{}-{}".format(*days))["results"]), jetstream.queries) == (2, [])
        jetstream.post(met := shares(TODAY, 1))
        appview.post([Post(share_text(TODAY - 7), noon(TODAY - 7), met[0].did)])
        assert collect(f"{TODAY - 9}-{TODAY - 7}")["results"][-1]["shares"] == 1

    def test_a_few_met_by_chance_do_not_decide_the_past(self, players, appview, jetstream, collect):
        players(2, [TODAY - 5, TODAY])
        jetstream.post(met := shares(TODAY, 12))
        appview.post(Post(share_text(TODAY - 5), noon(TODAY - 5), post.did) for post in met)
        assert (collect(TODAY - 5, *FEEDS)["shares"], jetstream.queries) == (2, [])
        assert collect(TODAY - 5)["shares"] == 14

    def test_they_give_only_a_provisional_solve_while_the_stream_is_down(self, players, cli, nyt):
        players(1, [TODAY - 5, TODAY - 4, TODAY])
        run = json.loads(cli("solve", f"{TODAY - 5}-{TODAY - 4}", "--json", code=6).stdout)
        assert [result["provisional"] for result in run["results"]] == [True, True]

    def test_a_stream_that_sends_nothing_is_down(self, players, jetstream, cli):
        players(1, [TODAY - 5, TODAY])
        jetstream.endings += [(0, stream.close)] * 9
        assert "sends no posts" in cli("collect", TODAY - 5, code=6).stderr

    @pytest.mark.parametrize(("regulars", "empty"), [(9, set()), (10, {TODAY - 5})])
    def test_a_day_that_none_of_many_played_is_no_gap(self, players, cli, store, regulars, empty):
        players(regulars, [TODAY - 6, TODAY])
        cli("collect", TODAY - 5, *FEEDS, code=3)
        cli("import", "-", "--group", "family", stdin=chat(TODAY - 5))
        assert empty_days(store) == empty

    def test_a_refused_login_is_no_outage_to_retry(self, players, pds, cli, nyt, monkeypatch):
        players(1, [TODAY - 5, TODAY])
        monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", "revoked")
        assert json.loads(cli("solve", TODAY - 5, "--json", code=5).stdout)["provisional"]

    def test_the_rules_for_which_shares_count_are_those_of_the_stream(
        self, players, appview, collect, store
    ):
        [did], day = players(1, [TODAY]), TODAY - 5
        first, second = (Post(share_text(day), noon(day) + n * HOUR, did) for n in range(2))
        appview.post([first, second, Post(share_text(day - 30), noon(day) + 2 * HOUR, did)])
        assert collect(day, *FEEDS)["rejected"] == {"same_account": 1, "wrong_date": 1}
        [kept] = load_records(store, day)
        assert (kept.uri, kept.account, kept.sender) == (first.uri, account_token(did), None)

    @pytest.mark.slow
    def test_a_range_is_solved_with_the_answers_that_habits_need(
        self, appview, nyt, cli, store, jetstream
    ):
        nyt.words = dict.fromkeys(range(TODAY - 6, TODAY + 1), "plumb")
        for day in nyt.words:
            crowd = enumerate(played(TODAY, "plumb", 12))
            games = [
                Post(replace(share, puzzle=day).to_text(), noon(day), f"did:plc:p{n}")
                for n, share in crowd
            ]
            appview.post(games)
        store_posts(store, games)
        run = json.loads(cli("solve", f"{TODAY - 4}-{TODAY - 3}", "--json").stdout)
        rows = [(row["correct"], row["grids_used"], row["rejected"]) for row in run["results"]]
        assert rows == [(True, 12, {})] * 2
        assert list(load_answers(store)) == list(range(TODAY - 6, TODAY - 2))
        assert (len(appview.asked), jetstream.queries) == (12, [])

    @pytest.mark.slow
    def test_a_killed_run_resumes_with_no_page_read_twice(self, players, appview, start, collect):
        players(3, range(TODAY - 50, TODAY + 1), chatter=4)
        appview.script["feed"] += [*[appview.feed] * 3, *[appview.hang] * 3]
        job = start("collect", f"{TODAY - 50}-{TODAY - 3}", *FEEDS)
        eventually(lambda: len(appview.asked) == 6)
        job.kill()
        job.wait()
        run = collect(f"{TODAY - 50}-{TODAY - 3}", *FEEDS)
        assert {result["shares"] for result in run["results"]} == {3}
        assert set(appview.served.values()) == {1}


class TestToday:
    @pytest.fixture
    def crowd(self, appview, store, nyt):
        """Regulars who were met yesterday, and post real games at noon."""

        def post(size, day=TODAY):
            dids = [f"did:plc:p{n}" for n in range(size)]
            store_posts(store, [Post(share_text(day - 1), noon(day - 1), did) for did in dids])
            games = zip(played(TODAY, "plumb", size), dids, strict=True)
            appview.post(Post(replace(s, puzzle=day).to_text(), noon(day), did) for s, did in games)

        return post

    @pytest.fixture
    def solve(self, cli):
        return lambda *words, code=0: json.loads(
            cli("solve", "--timezone", "UTC", *words, "--json", code=code).stdout
        )

    def test_it_stops_once_certain_and_reads_no_stream(self, crowd, solve, appview, jetstream):
        crowd(30)
        report = solve("--min-grids", 12)
        assert (report["answer"], report["grids_used"], jetstream.queries) == ("plumb", 12, [])
        assert len(appview.asked) == 12
        assert all(int(call.param("limit")) <= 10 for call in appview.calls["feed"])
        assert "bskywordle/" in appview.calls["feed"][0].headers["User-Agent"]

    @pytest.mark.slow
    def test_a_sure_result_needs_the_stream_only_once_a_week(self, crowd, solve, jetstream, clock):
        crowd(20)
        assert (solve()["grids_used"], jetstream.queries) == (20, [])
        clock(TODAY + 7)
        crowd(20, TODAY + 7)
        jetstream.post(shares(TODAY + 6, 3, noon(TODAY + 7)))
        assert solve()["rejected"] == {"other_puzzle": 3}
        clock(TODAY + 8)
        crowd(20, TODAY + 8)
        jetstream.queries.clear()
        assert (solve()["grids_used"], jetstream.queries) == (20, [])

    @pytest.mark.slow
    def test_a_stream_that_is_down_on_that_day_is_no_outage(self, crowd, cli, clock):
        for day in (TODAY, TODAY + 7):
            clock(day)
            crowd(20, day)
            assert "Warning" not in (log := cli("solve", day).stderr)
        assert "The result does not need it." in log

    def test_too_few_grids_go_on_with_the_stream(self, crowd, collect, jetstream, pds):
        crowd(3)
        jetstream.post(shares(TODAY, 4))
        report = collect()
        assert (report["source"], report["new"], dict(pds.calls)) == ("jetstream", 7, {})

    def test_the_stream_stands_in_when_the_feeds_are_down(self, crowd, cli, appview, jetstream):
        crowd(3)
        jetstream.post(shares(TODAY, 4))
        appview.feed = error(503, "Busy")
        assert "(Busy: scripted)" in cli("collect", TODAY).stderr
        cli("collect", TODAY, *FEEDS, code=6)

    def test_two_outages_share_their_remedy(self, crowd, cli, appview):
        crowd(3)
        appview.feed = error(404)
        line = cli("collect", TODAY, code=6).stderr.splitlines()[-1]
        assert ("404" in line, "Jetstream" in line, line.count("doctor")) == (True, True, 1)

    def test_the_likeliest_and_the_best_known_are_asked_first(
        self, appview, store, solve, monkeypatch, nyt
    ):
        monkeypatch.setattr("bskywordle.jobs.collect.feed_visits.AT_ONCE", 1)
        words = ["crane", "plumb", "light", "stove", "asset", "tidal", "hoist", "gleam"]
        answers = dict(enumerate(words, TODAY - len(words)))
        save_answers(store, [Answer(*pair) for pair in answers.items()], "nyt")
        others = ["fjord", "audio", "tired", "mucky", "point", "lemon", "brick", "wharf"]
        habits = {"evening": (8, ["slate"] * 8), "fickle": (0, others), "loyal": (0, ["slate"] * 8)}
        for name, (hour, openers) in habits.items():
            for (day, answer), opener in zip(answers.items(), openers, strict=True):
                text = Share(day, (feedback(opener, answer), "22222")).to_text()
                store_posts(store, [Post(text, noon(day) + hour * HOUR, f"did:plc:{name}")])
        appview.post([Post(share_text(TODAY), noon(TODAY), "did:plc:evening")])
        solve(*FEEDS)
        assert appview.asked == ["did:plc:loyal", "did:plc:fickle", "did:plc:evening"]

    def test_one_who_has_stopped_playing_is_left_alone_until_seen_again(
        self, players, appview, collect, clock, store
    ):
        [playing] = players(1, [TODAY - 40])
        appview.post([Post(share_text(TODAY), noon(TODAY), playing)])
        [stopped] = players(1, [TODAY - 40])
        collect(*FEEDS)
        clock(TODAY + 1)
        appview.post([Post(share_text(TODAY + 1), noon(TODAY + 1), playing)])
        collect(*FEEDS)
        assert Counter(appview.asked) == {playing: 2, stopped: 1}
        store_posts(store, [Post(share_text(TODAY), noon(TODAY), stopped)])
        collect(*FEEDS)
        assert appview.asked[3:] == [stopped]


class TestBeingAGoodGuest:
    def test_reposts_are_skipped_and_do_not_end_the_paging(self, players, appview, collect, store):
        [did] = players(1, [TODAY - 5, TODAY])
        strangers = [*shares(TODAY - 5, 60), *shares(TODAY - 900, 60)]
        appview.private.add(strangers[0].did)
        for place, post in enumerate(strangers):
            appview.repost(did, post, noon(TODAY - 1) + place * HOUR / 60)
        assert (collect(TODAY - 5, *FEEDS)["shares"], regular_count(store)) == (1, 1)

    def test_a_private_account_is_asked_once_and_its_feed_is_not_kept(
        self, players, appview, collect, clock, store
    ):
        public, private = players(2, [TODAY - 5, TODAY - 4, TODAY - 1])
        collect(TODAY - 5, *FEEDS)
        appview.private.add(private)
        for day in (TODAY + 1, TODAY + 2):
            clock(day)
            appview.post(Post(share_text(day), noon(day), did) for did in (public, private))
            assert collect(*FEEDS)["shares"] == 1
        assert Counter(appview.asked) == {public: 3, private: 2}
        kept = [each.source for each in load_records(store) if private in each.uri]
        assert (kept, regular_count(store)) == (["jetstream"], 1)

    def test_an_account_that_is_gone_is_dropped_until_it_posts_again(
        self, players, appview, collect, clock, store
    ):
        dids = players(7, [TODAY - 5, TODAY - 4, TODAY])
        appview.gone.update(dids[1:])
        assert collect(TODAY - 5, *FEEDS)["shares"] == 1
        collect(TODAY - 4, *FEEDS)
        assert (len(appview.asked), regular_count(store)) == (7, 1)
        clock(TODAY + 1)
        store_posts(store, [Post(share_text(TODAY + 1), noon(TODAY + 1), dids[1])])
        assert regular_count(store) == 2

    def test_if_every_feed_is_refused_nobody_has_gone(self, players, appview, cli, store):
        players(30, [TODAY])
        appview.feed = error(400, "InvalidRequest", "actor is now subject")
        assert "actor is now subject" in cli("collect", TODAY - 5, *FEEDS, code=6).stderr
        assert (len(appview.asked), regular_count(store)) == (20, 30)

    def test_an_account_is_forgotten_with_its_last_share(self, players, collect, store):
        [did] = players(1, [TODAY - 5, TODAY])
        collect(TODAY - 5, *FEEDS)
        remove_shares(store, [account_token(did)])
        assert account_token(did) not in "".join(store.iterdump())

    def test_a_rate_limit_holds_back_every_request(self, players, appview, collect, monkeypatch):
        waits = []
        monkeypatch.setattr(time, "sleep", lambda s: waits.append((s, len(appview.asked))))
        players(8, [TODAY - 5, TODAY])
        appview.script["feed"].append(error(429, retry_after=40))
        assert collect(TODAY - 5, *FEEDS)["shares"] == 8
        assert (waits[0], len(appview.asked)) == ((40, 4), 9)

    def test_a_long_rate_limit_is_an_outage_and_is_not_pressed(self, players, appview, cli):
        players(12, [TODAY])
        appview.feed = error(429, retry_after=3600)
        assert "Try again in 60 minutes" in cli("collect", WEEK, *FEEDS, code=6).stderr
        assert len(appview.asked) == 4

    def test_after_a_burst_requests_go_at_the_steady_rate(
        self, players, appview, collect, monkeypatch
    ):
        waits = []
        monkeypatch.setattr(time, "sleep", waits.append)
        monkeypatch.setattr("bskywordle.collectors.bluesky.xrpc.REQUESTS_PER_SECOND", 0.01)
        monkeypatch.setattr("bskywordle.collectors.bluesky.xrpc._BURST", 4)
        players(12, [TODAY - 5, TODAY])
        collect(TODAY - 5, *FEEDS)
        assert waits == [pytest.approx(400, abs=50), pytest.approx(800, abs=50)]


class TestOddFeeds:
    @pytest.fixture
    def game(self, players):
        return Post(share_text(TODAY - 5), noon(TODAY - 5), players(1, [TODAY])[0])

    def test_empty_pages_and_odd_items_are_not_the_end(self, game, appview, collect):
        odd = feed([game])
        odd.body["feed"][:0] = [None, {"post": 7}, {"post": view(shares(TODAY - 5, 1)[0])}]
        appview.script["feed"] += [feed([], "a"), feed([], "b"), odd]
        assert collect(TODAY - 5, *FEEDS)["shares"] == 1
        assert [call.param("cursor") for call in appview.calls["feed"]] == [None, "a", "b"]

    @pytest.mark.parametrize(("cursors", "requests"), [(lambda n: "ab"[n % 2], 3), (str, 20)])
    def test_a_feed_without_end_is_left(self, game, appview, cli, cursors, requests):
        appview.feed = lambda call: feed([], cursors(len(appview.asked)))
        assert "no shares" in cli("collect", TODAY - 5, *FEEDS, code=3).stderr
        assert len(appview.asked) == requests

    def test_empty_lists_from_a_failing_server_mark_nothing_as_read(self, game, appview, cli):
        appview.post([game])
        appview.script["feed"] += [feed([]), feed([], "at inf"), feed([]), feed([])]
        for _ in range(3):
            cli("collect", TODAY - 5, *FEEDS, code=3)
        assert "1 new" in cli("collect", TODAY - 5, *FEEDS).stdout

    def test_if_every_feed_is_empty_it_is_an_outage(self, players, appview, cli):
        players(12, [TODAY])
        appview.feed = feed([])
        assert "only empty feeds" in cli("collect", TODAY - 5, *FEEDS, code=6).stderr

    @pytest.mark.parametrize("fault", [feed([]), error(400)])
    def test_so_is_a_server_that_fails_part_way(self, players, appview, cli, store, fault):
        players(30, [TODAY - 5, TODAY])
        appview.script["feed"] += [*[appview.feed] * 4, *[fault] * 26]
        cli("collect", TODAY - 5, *FEEDS, code=6)
        assert regular_count(store) == 30

    @pytest.mark.slow
    def test_the_streams_last_hours_make_up_for_an_outage_only_if_they_are_enough(
        self, players, appview, jetstream, cli, store
    ):
        players(10, [TODAY])
        appview.feed = error(503)
        jetstream.post(shares(TODAY - 1, 3, noon(TODAY - 1)))
        cli("collect", TODAY - 1, code=6)
        store.execute("DELETE FROM bookmarks")
        jetstream.events.clear()
        jetstream.post(shares(TODAY - 1, 50, noon(TODAY - 1)))
        assert "53 shares" in cli("collect", TODAY - 1).stdout

    def test_a_cursor_that_the_server_has_forgotten(self, game, appview, collect, cli, store):
        appview.post([game])
        appview.script["feed"] += [feed([], "old"), error(400, "InvalidRequest", "Bad cursor")]
        assert (collect(TODAY - 5, *FEEDS)["shares"], regular_count(store)) == (1, 1)

    def test_a_feed_in_a_new_format_is_an_outage_and_stays_unread(self, game, appview, cli):
        appview.post([game])
        appview.script["feed"].append(Reply(body={"feed": [{"item": view(game)}] * 5}))
        assert "cannot be understood" in cli("collect", TODAY - 5, *FEEDS, code=6).stderr
        assert "1 new" in cli("collect", TODAY - 5, *FEEDS).stdout

    def test_a_server_that_hangs_is_given_up_within_the_budget(
        self, game, appview, cli, monkeypatch
    ):
        monkeypatch.setattr("bskywordle.jobs.collect.regulars.BRIEF", Patience(reply_seconds=0.2))
        appview.feed = appview.hang
        assert "timed out" in cli("collect", TODAY - 5, *FEEDS, "--max-seconds", 0.1, code=6).stderr
        assert len(appview.asked) <= 1

    def test_a_pds_in_place_of_an_appview_is_named(self, game, cli, pds, monkeypatch):
        monkeypatch.delenv("BSKYWORDLE_APPVIEW_URL")
        assert "Set BSKYWORDLE_APPVIEW_URL" in cli("collect", TODAY - 5, *FEEDS, code=6).stderr

    def test_one_feed_that_keeps_failing_is_no_outage(self, players, appview, collect):
        broken, serve = players(12, [TODAY - 5, TODAY])[0], appview.feed
        appview.feed = lambda call: error(500) if call.param("actor") == broken else serve(call)
        assert collect(TODAY - 5, *FEEDS)["shares"] == 11

    def test_search_stands_in_for_the_past_and_a_failed_source_is_asked_once(
        self, game, appview, pds, collect
    ):
        appview.feed = error(503)
        pds.posts = [post for day in range(TODAY - 9, TODAY) for post in shares(day, 2)]
        assert {(row["source"], row["new"]) for row in collect(WEEK)["results"]} == {("search", 2)}
        assert len(appview.asked) == 6
