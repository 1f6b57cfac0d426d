from datetime import timedelta

import pytest

from bskywordle.collectors.bluesky.posts import ParsedPosts
from bskywordle.collectors.keys import account_token
from bskywordle.jobs.collect.reader import Tally
from bskywordle.jobs.options import Source
from bskywordle.store.deletion import forget_deletions
from bskywordle.store.shares import crowd_sizes
from tests.scripted.posts import OLD_PUZZLE, Post, noon, share_text, shares

NOON, MINUTE = noon(OLD_PUZZLE), timedelta(minutes=1)


def kept(store, posts=(), deleted=None):
    parsed, tally = ParsedPosts("jetstream", deleted=deleted or {}), Tally(Source.JETSTREAM)
    for post in posts:
        parsed.add_post(post.uri, post.record, post.at)
    tally.keep(store, parsed)
    return tally


def test_one_account_counts_once_for_a_puzzle(store):
    texts = [share_text(OLD_PUZZLE)] * 3 + [share_text(OLD_PUZZLE - 1)]
    posts = [Post(text, NOON, did="did:plc:keen") for text in texts]
    for added in (2, 0):
        tally = kept(store, posts)
        assert tally.added.total() == added
        assert tally.rejected_for(OLD_PUZZLE) == {"same_account": 2, "other_puzzle": 1}
    assert crowd_sizes(store) == {OLD_PUZZLE - 1: 1, OLD_PUZZLE: 1}


@pytest.mark.parametrize("name_of", [lambda post: post.uri, lambda post: account_token(post.did)])
@pytest.mark.parametrize("order", [("post", "delete"), ("delete", "post"), ("post delete",)])
def test_a_delete_holds_in_whichever_order_it_is_read(store, name_of, order):
    posts = shares(OLD_PUZZLE, 3)
    for step in (*order, "post"):
        deleted = {name_of(posts[0]): NOON + MINUTE} if "delete" in step else {}
        kept(store, posts if "post" in step else (), deleted)
        if "delete" in step:
            assert crowd_sizes(store).get(OLD_PUZZLE, 0) <= 2
    assert crowd_sizes(store) == {OLD_PUZZLE: 2}


def test_a_post_written_anew_under_its_old_name_counts(store):
    [post] = shares(OLD_PUZZLE, 1)
    edited = Post(post.text, NOON + 2 * MINUTE, post.did, post.rkey)
    kept(store, [post])
    kept(store, [edited], {post.uri: NOON + MINUTE})
    assert crowd_sizes(store) == {OLD_PUZZLE: 1}


def test_a_strangers_delete_scans_nothing_and_is_forgotten_in_time(store):
    kept(store, shares(OLD_PUZZLE, 2000))
    steps = []
    store.set_progress_handler(lambda: steps.append(1), 100)
    assert kept(store, deleted={Post("", NOON).uri: NOON}).removed == 0
    assert len(steps) <= 3
    forget_deletions(store, NOON + timedelta(days=3) + MINUTE)
    assert store.execute("SELECT count(*) FROM deletions").fetchone()[0] == 0
