import json

import pytest

from bskywordle.game.shares import Share, ShareRecord
from bskywordle.store import open_store, store_path
from bskywordle.store.shares import add_shares, crowd_sizes, load_records
from tests.scripted.posts import OLD_PUZZLE, ago, shares, store_posts
from tests.scripted.web import Reply, error, page

pytest_plugins = ["tests.scripted.fixtures"]


@pytest.fixture
def gone(pds, home):
    """Sixty posts were collected, and three have since been deleted."""
    pds.posts = shares(OLD_PUZZLE, 60)
    with open_store(home) as store:
        store_posts(store, pds.posts)
    return [pds.posts.pop(place) for place in (55, 30, 0)]


def test_deleted_posts_leave_the_store_and_its_file(gone, pds, cli, home):
    report = json.loads(cli("prune", "--json").stdout)
    counts = {"posts_checked": 60, "posts_gone": 3, "posts_too_new": 0, "shares_removed": 3}
    assert report == {"dry_run": False} | counts
    stored = store_path(home).read_bytes()
    assert all(post.uri.encode() in stored for post in pds.posts)
    assert not any(post.uri.encode() in stored for post in gone)


def test_it_asks_without_the_login_which_would_hide_posts_across_a_block(gone, pds, cli):
    assert "Removed 3 shares" in cli("prune").stdout
    assert {call.token for call in pds.calls["get_posts"]} == {""}
    assert "atproto-proxy" not in pds.calls["get_posts"][0].headers


def test_a_chosen_pds_that_needs_the_login_gets_it_with_a_warning(gone, pds, cli):
    answer = pds.get_posts
    pds.get_posts = lambda call: answer(call) if call.token else error(401, "AuthMissing")
    done = cli("prune")
    assert "Removed 3 shares" in done.stdout
    assert "BSKYWORDLE_APPVIEW_URL" in done.stderr


def test_posts_under_an_hour_old_are_left_alone(pds, cli, store):
    new, old = (shares(OLD_PUZZLE, 1, ago(minutes=minutes))[0] for minutes in (55, 65))
    share = Share(OLD_PUZZLE, ("22222",))
    add_shares(store, [ShareRecord(p.uri, share, uri=p.uri, posted_at=p.at) for p in (new, old)])
    assert "1 post under an hour old" in cli("prune").stdout
    assert [record.uri for record in load_records(store)] == [new.uri]


def test_a_dry_run_and_another_puzzle_remove_nothing(gone, cli, store):
    assert "3 gone" in cli("prune", "--dry-run").stdout
    assert "Checked 0 posts" in cli("prune", OLD_PUZZLE + 1).stdout
    assert crowd_sizes(store) == {OLD_PUZZLE: 60}


@pytest.mark.parametrize(
    "fault", [error(500), Reply(body={}), Reply(body={"posts": [{}]}), page(shares(OLD_PUZZLE, 1))]
)
def test_a_faulty_reply_removes_nothing(gone, pds, cli, store, fault):
    pds.get_posts = fault
    cli("prune", code=6)
    assert crowd_sizes(store) == {OLD_PUZZLE: 60}


def test_shares_that_bluesky_cannot_vouch_for_stay(pds, cli, store):
    share = Share(OLD_PUZZLE, ("22222",))
    uris = [None, "https://example.com/1", "at://someone.test/app.bsky.feed.post/1"]
    records = [ShareRecord(str(uri), share, uri=uri) for uri in uris]
    records.append(ShareRecord("made up", share, uri=shares(OLD_PUZZLE, 1)[0].uri, simulated=True))
    add_shares(store, records)
    cli("prune")
    assert list(load_records(store)) == records
    assert not pds.calls


@pytest.mark.parametrize("served", [slice(0), slice(0, None, 2)])
def test_an_implausible_loss_removes_nothing_unless_forced(gone, pds, cli, store, served):
    pds.posts = pds.posts[served]
    assert f"{60 - len(pds.posts)} of 60 posts look deleted" in cli("prune", code=6).stderr
    assert "--force" in cli("prune", "--dry-run").stderr
    assert crowd_sizes(store) == {OLD_PUZZLE: 60}
    cli("prune", "--force")
    assert sum(crowd_sizes(store).values()) == len(pds.posts)


def test_one_blank_reply_among_many_removes_nothing(pds, cli, store):
    pds.posts = shares(OLD_PUZZLE, 200)
    store_posts(store, pds.posts)
    pds.script["get_posts"] += [pds.get_posts, page([])]
    assert "25 of 200 posts look deleted" in cli("prune", code=6).stderr
    assert crowd_sizes(store) == {OLD_PUZZLE: 200}


def test_an_outage_half_way_keeps_what_was_found(gone, pds, cli):
    pds.script["get_posts"] += [pds.get_posts, *[error(500)] * 6]
    assert "Removed 1 share." in cli("prune", code=6).stderr
