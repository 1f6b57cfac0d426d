"""The source `regulars`, with no login, against Bluesky's own AppView. The games are simulated."""

import json
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from bskywordle.store.feeds import regular_count
from bskywordle.store.shares import crowd_sizes, load_records
from tests.jobs.solve.crowds import played
from tests.scripted.posts import Post, ago, live_puzzle, noon, share_text, stamp, store_posts
from tests.scripted.waiting import eventually

pytest_plugins = ["tests.scripted.fixtures"]

FIRST, FEEDS = 1700, ("--source", "regulars")


@pytest.fixture(autouse=True)
def _public_appview(network, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_APPVIEW_URL", network.appview)


@pytest.fixture
def meet(network, store):
    """A new account with these posts, of which the store has seen the last."""

    def meet(posts):
        account = network.sign_up()
        uris = [network.post(account, post) for post in posts]
        network.await_index(uris[-1:])
        last = replace(posts[-1], did=account.did, rkey=uris[-1].rpartition("/")[2])
        store_posts(store, [last])
        return account

    return meet


def games(*days):
    return [Post(share_text(day), noon(day)) for day in days]


def test_a_range_and_then_today_are_solved_from_feeds(meet, network, nyt, cli):
    first = live_puzzle() - 5
    nyt.words = {first: "vinyl", first + 1: "query", first + 2: "stove", live_puzzle(): "plumb"}

    def crowd(day, at):  # The same games on any date.
        shares = played(FIRST, nyt.words[day], 14)
        return [Post(replace(share, puzzle=day).to_text(), at) for share in shares]

    days = [crowd(day, noon(day)) for day in range(first, first + 3)]
    accounts = [meet(posts) for posts in zip(*days, strict=True)]
    run = json.loads(cli("solve", f"{first}-{first + 1}", "--json").stdout)
    assert [(row["correct"], row["grids_used"]) for row in run["results"]] == [(True, 14)] * 2

    today = crowd(live_puzzle(), ago(minutes=1))
    network.await_index([network.post(*pair) for pair in zip(accounts, today, strict=True)])
    done = cli("solve", live_puzzle(), "--json")
    assert (json.loads(done.stdout)["correct"], "Jetstream" in done.stderr) == (True, False)


def test_a_later_run_goes_on_from_the_servers_cursor(meet, cli, store):
    days = range(FIRST, FIRST + 40)
    chatter = [Post("Hello", noon(day) - timedelta(hours=n)) for day in days for n in range(1, 6)]
    meet([*chatter, *games(*days)])
    read = 0
    for puzzles in (f"{days[-9]}-{days[-1]}", f"{days[0]}-{days[-1]}"):
        run = json.loads(cli("collect", puzzles, *FEEDS, "--json").stdout)
        read += sum(row["posts_read"] for row in run["results"])
        assert read in (100, 240)
    assert (crowd_sizes(store), read) == (dict.fromkeys(days, 1), 240)


def test_replies_count_and_reposts_private_and_gone_accounts_do_not(meet, network, cli, store):
    stranger = network.sign_up()
    theirs = network.create(stranger, games(FIRST)[0].record)
    theirs = {"uri": theirs["uri"], "cid": theirs["cid"]}
    reply = replace(games(FIRST)[0], extra={"reply": {"root": theirs, "parent": theirs}})
    replier = meet([reply, *games(FIRST + 1)])
    repost = {"$type": "app.bsky.feed.repost", "subject": theirs, "createdAt": stamp(ago(days=1))}
    network.create(replier, repost)

    private, gone = (meet(games(FIRST, FIRST + 1)) for _ in range(2))
    labels = {"$type": "com.atproto.label.defs#selfLabels"}
    labels["values"] = [{"val": "!no-unauthenticated"}]
    network.create(private, {"$type": "app.bsky.actor.profile", "labels": labels}, rkey="self")
    network.call("com.atproto.server.deactivateAccount", gone)

    def feed(account):
        return network.ask("app.bsky.feed.getAuthorFeed", actor=account.did)

    eventually(lambda: "reasonRepost" in feed(replier).text)
    eventually(lambda: "!no-unauthenticated" in feed(private).text)
    eventually(lambda: feed(gone).status_code == 400)
    cli("collect", FIRST, *FEEDS)
    assert Counter(each.uri.split("/")[2] for each in load_records(store, FIRST)) == {
        replier.did: 1
    }
    assert regular_count(store) == 1


def test_doctor_finds_the_feeds_and_the_login_in_order(reader, cli):
    checks = json.loads(cli("doctor", "--json").stdout)["checks"]
    assert [checks[name]["ok"] for name in ("feeds", "login", "jetstream")] == [True, True, False]
