"""Whole processes that are killed, stopped and run side by side. Nothing is lost or doubled."""

import json
import signal
import sys
from datetime import UTC, datetime, timedelta

import pytest

from bskywordle.jobs.collect import jetstream as streaming
from bskywordle.jobs.collect.reader import Tally
from bskywordle.jobs.options import Budget, Source
from bskywordle.store.bookmarks import load_bookmark, save_bookmark
from bskywordle.store.shares import crowd_sizes, load_records
from bskywordle.store.solves import record_solves
from tests.scripted import stream
from tests.scripted.posts import OLD_PUZZLE, ago, live_puzzle, shares
from tests.scripted.waiting import eventually

pytest_plugins = ["tests.scripted.fixtures"]

SEARCH = ("--source", "search")
slow = pytest.mark.slow
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def stored(store):
    return sorted(record.uri for record in load_records(store))


def uris(posts):
    return sorted(post.uri for post in posts)


def finish(process, code=0):
    out, err = process.communicate(timeout=600)
    assert (process.returncode, "Traceback" in err) == (code, False), err
    return json.loads(out)


@pytest.fixture
def streamed(jetstream):
    posts = shares(live_puzzle(), 300, ago(minutes=30))
    jetstream.post(posts)
    return posts


@slow
def test_a_killed_search_keeps_its_pages(pds, start, cli, store):
    pds.posts = shares(OLD_PUZZLE, 350)
    pds.script["search"] += [pds.search, pds.search, pds.hang]
    job = start("collect", OLD_PUZZLE, *SEARCH)
    eventually(lambda: len(pds.calls["search"]) == 3)
    job.kill()
    job.wait()
    assert len(stored(store)) == 200
    assert json.loads(cli("collect", OLD_PUZZLE, *SEARCH, "--json").stdout)["new"] == 150
    assert stored(store) == uris(pds.posts)


@slow
def test_a_killed_range_resumes(pds, nyt, start, cli, store):
    pds.posts = [post for puzzle in (10, 11, 12) for post in shares(puzzle, 3)]
    nyt.script["word"] += [nyt.word, nyt.hang]
    job = start("solve", "10-12")
    eventually(lambda: len(nyt.asked) == 2, seconds=600)
    job.kill()
    job.wait()
    assert json.loads(cli("solve", "10-12", "--json").stdout)["skipped"] == [10]
    assert [solve.grids_used for solve in record_solves(store)] == [3, 3, 3]


@slow
def test_a_killed_stream_goes_on_where_it_was(jetstream, streamed, start, cli, store):
    jetstream.endings.append((120, stream.stall))
    job = start("collect", live_puzzle())
    eventually(lambda: len(stored(store)) == 120)
    job.kill()
    job.wait()
    assert (
        json.loads(cli("collect", live_puzzle(), "--source", "jetstream", "--json").stdout)["new"]
        == 180
    )
    assert round(streamed[119].at.timestamp() * 1e6) in jetstream.cursors[1:]
    assert stored(store) == uris(streamed)


@slow
@posix_only
def test_follow_survives_a_kill_and_honours_deletes(jetstream, streamed, start, store):
    jetstream.endings.append((120, stream.stall))
    job = start("collect", "--follow")
    eventually(lambda: len(stored(store)) == 120)
    job.kill()
    job.wait()

    job = start("collect", "--follow", "--json")
    eventually(lambda: len(stored(store)) == 300)
    assert jetstream.cursors[-1] == jetstream.events[119]["seq"]
    now = datetime.now(UTC)
    jetstream.add(stream.deleted(streamed[0], now))
    jetstream.add(stream.account_changed(streamed[1].did, "deleted", now))
    eventually(lambda: stored(store) == uris(streamed[2:]))
    job.terminate()
    report = finish(job)
    assert (report["added"], report["removed"], report["stopped"]) == (180, 2, "signal")


@slow
@posix_only
def test_ctrl_c_ends_follow_with_its_summary(streamed, start, store):
    job = start("collect", "--follow", "--json")
    eventually(lambda: len(stored(store)) == 300)
    job.send_signal(signal.SIGINT)
    assert finish(job, code=130)["added"] == 300


def test_a_failed_write_does_not_move_the_cursor(streamed, store, monkeypatch):
    def fail_after_the_shares(store, span, now):
        if crowd_sizes(store):
            raise OSError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(streaming, "mark_read", fail_after_the_shares)
        with pytest.raises(OSError, match="disk full"):
            streaming.JetstreamReader(store, Budget()).follow(Tally(Source.JETSTREAM))
    assert stored(store) == []
    assert (load_bookmark(store, "jetstream_follow") or {}).get("seq") is None


def test_follow_warns_when_its_cursor_has_gone_stale(
    jetstream, streamed, cli, store, time_runs_out
):
    time_runs_out(lambda: streamed[-1].uri in stored(store))
    jetstream.oldest = jetstream.events[100]["seq"]
    place = {"seq": 5, "time": (streamed[0].at - timedelta(days=3)).isoformat()}
    save_bookmark(store, "jetstream_follow", place | {"host": jetstream.url.removeprefix("ws://")})
    done = cli("collect", "--follow", "--max-seconds", 3)
    assert "bskywordle prune" in done.stderr
    assert jetstream.cursors[0] == 5
    assert stored(store) == uris(streamed[100:])


def test_follow_never_gives_one_hosts_cursor_to_another(
    jetstream, streamed, cli, store, time_runs_out
):
    time_runs_out(lambda: streamed[-1].uri in stored(store))
    place = {"host": "elsewhere", "seq": 1200, "time": streamed[10].at.isoformat()}
    save_bookmark(store, "jetstream_follow", place)
    cli("collect", "--follow", "--max-seconds", 3)
    assert jetstream.cursors == [round(streamed[5].at.timestamp() * 1e6)]  # With 5 s of overlap.
    assert stored(store) == uris(streamed[5:])


def test_follow_fails_if_it_never_connects(cli):
    assert "could not be reached" in cli("collect", "--follow", code=6).stderr


@slow
def test_jobs_at_once_on_both_sources(pds, jetstream, streamed, start, home):
    pds.posts = streamed
    sources = ["search", "search", "jetstream", "jetstream"]
    jobs = [start("collect", live_puzzle(), "--source", source, "--json") for source in sources]
    reports = [finish(job) for job in jobs]
    assert sum(report["new"] for report in reports) == 300
    assert [(report["shares"], report["rejected"]) for report in reports] == [(300, {})] * 4


@slow
def test_two_first_solves_at_once(pds, nyt, start, home):
    pds.posts, nyt.words = shares(OLD_PUZZLE, 250), {OLD_PUZZLE: "crane"}
    jobs = [start("solve", OLD_PUZZLE, *SEARCH, "--json") for _ in range(2)]
    reports = [finish(job) for job in jobs]
    assert [(report["grids_used"], report["true_answer"]) for report in reports] == [
        (250, "crane")
    ] * 2
