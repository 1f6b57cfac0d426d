from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bskywordle.game.shares import ShareRecord
from bskywordle.store.shares import (
    add_shares,
    crowd_sizes,
    earlier_shares,
    load_crowd,
    load_records,
)
from tests.samples import SHARES

NOON = datetime(2025, 10, 11, 12, tzinfo=UTC)
SHARE = replace(SHARES[1], player="token")
RECORD = ShareRecord(
    "key", SHARE, "search", "at://post", "token", NOON, False, ("a", "b", "c", "d")
)


def sent(sender, group=None, puzzle=1575, key=None, **more):
    """A share whose key, like that of a text, does not depend on who sent it."""
    share = replace(SHARES[0], puzzle=puzzle)
    return ShareRecord(key or f"{puzzle}.1", share, sender=sender, group=group, **more)


def players(store):
    return [record.share.player for record in load_records(store)]


def test_a_record_comes_back_whole(store):
    bare = ShareRecord("bare", SHARES[2], simulated=True)
    assert add_shares(store, [RECORD, bare]) == 2
    assert list(load_records(store)) == [RECORD, bare]
    assert list(load_records(store, 1574)) == [bare]


def test_a_key_counts_once_and_so_does_an_account_for_a_puzzle(store):
    assert add_shares(store, [RECORD, replace(RECORD, account="another")]) == 1
    assert add_shares(store, [replace(RECORD, key="second post")]) == 0
    assert add_shares(store, [replace(RECORD, key="yesterday's", share=SHARES[2])]) == 1


def test_simulated_shares_stay_apart(store):
    add_shares(store, [ShareRecord(str(n), SHARES[0], simulated=n < 2) for n in range(4500)])
    assert (crowd_sizes(store), crowd_sizes(store, True)) == ({1575: 4498}, {1575: 2})
    assert load_crowd(store, 1575, simulated=True) == [SHARES[0]] * 2


@pytest.mark.parametrize(
    ("imports", "stored"),
    [
        ([sent("Ada"), sent("Ben"), sent("Ada"), sent("Ben")], ["Ada", "Ben"]),
        ([sent(None), sent("Ada"), sent("Ben"), sent(None)], ["Ada", "Ben"]),
        ([sent("Ada"), sent("Ada", "home"), sent("Ada")], ["Ada", "Ada (home)"]),
        ([sent("Ada", "home"), sent("Ada", "work")] * 2, ["Ada (home)", "Ada (work)"]),
        ([sent("Ada (work)"), sent("Ada", "work")] * 2, ["Ada (work)", "Ada (work)"]),
        ([sent(None), sent(None, "home")] * 2, [None, None]),
    ],
)
def test_one_key_may_be_several_players_shares(store, imports, stored):
    assert sum(add_shares(store, [record]) for record in imports) == len(stored)
    assert players(store) == stored


def test_an_old_share_gains_its_sender_and_time_and_keeps_its_key(store):
    add_shares(store, [sent(None)])
    assert add_shares(store, [sent("Ada", posted_at=NOON)]) == 0
    [record] = load_records(store)
    assert (record.key, record.sender, record.group) == ("1575.1", "Ada", None)
    assert (record.posted_at, record.account) == (NOON, None)


def test_a_collected_post_never_gains_a_name(store):
    add_shares(store, [RECORD])
    assert add_shares(store, [replace(RECORD, source="file", sender="ann.test")]) == 0
    assert list(load_records(store)) == [RECORD]


def test_earlier_shares_are_the_latest_real_ones_before_the_puzzle(store):
    add_shares(store, [sent(name, puzzle=n) for n in (9, 1, 2, 3, 5) for name in ("Ada", "Ben")])
    add_shares(
        store, [sent("Ada", puzzle=4, key="s", simulated=True), sent("Ada", "work", puzzle=4)]
    )
    found = earlier_shares(store, 5, ["Ada", None, "Ada", "nobody"], limit=2)
    assert [(share.player, share.puzzle) for share in found] == [("Ada", 2), ("Ada", 3)]
    assert [share.puzzle for share in earlier_shares(store, 5, ["Ada"], 2, simulated=True)] == [4]
