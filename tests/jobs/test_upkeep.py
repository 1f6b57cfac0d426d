from dataclasses import replace

import pytest

from bskywordle.collectors.retry import BRIEF
from bskywordle.jobs.upkeep import upkeep
from bskywordle.store.answers import load_answers
from bskywordle.store.shares import crowd_sizes, load_records
from tests.scripted.posts import OLD_PUZZLE, shares, store_posts
from tests.scripted.web import error, page

pytest_plugins = ["tests.scripted.fixtures"]


@pytest.fixture(autouse=True)
def _small_turns(monkeypatch, pds, nyt, store):
    monkeypatch.setattr("bskywordle.jobs.upkeep.SECONDS", 60)
    monkeypatch.setattr("bskywordle.jobs.prune._NEWEST_PER_SOLVE", 10)
    monkeypatch.setattr("bskywordle.jobs.prune._OLDER_PER_SOLVE", 20)
    monkeypatch.setattr("bskywordle.jobs.answers._ANSWERS_PER_SOLVE", 3)
    pds.posts = [post for day in range(6) for post in shares(OLD_PUZZLE + day, 10)]
    store_posts(store, pds.posts)


def test_successive_days_work_through_every_post_and_begin_again(pds, store):
    def stored_after_a_day():
        upkeep(store, 0)
        return len(list(load_records(store)))

    for place in (59, 45, 25, 5):
        del pds.posts[place]
    assert [stored_after_a_day() for _ in range(3)] == [58, 57, 56]
    del pds.posts[30]
    assert [stored_after_a_day() for _ in range(3)][-1] == 55
    assert {call.token for call in pds.calls["get_posts"]} == {""}


def test_the_newest_answers_come_first_and_an_unpublished_one_waits_its_turn(nyt, store):
    nyt.words = dict.fromkeys([0, 1, 2, 6, 7], "crane")
    for _ in range(4):
        upkeep(store, 7)
    assert nyt.asked == [6, 5, 4, 3, 2, 1, 0, 5, 4, 3]
    assert list(load_answers(store)) == [0, 1, 2, 6]


def test_a_chats_posts_are_not_asked_about(pds, store):
    store.execute("UPDATE shares SET group_name = 'family'")
    upkeep(store, 0)
    assert not pds.calls


def test_an_appview_that_has_lost_everything_costs_nothing(pds, store, capsys):
    pds.get_posts = page([])
    upkeep(store, 0)
    assert sum(crowd_sizes(store).values()) == 60
    assert "30 of 30 posts look deleted" in capsys.readouterr().err


@pytest.mark.parametrize("fault", [error(503), error(429, retry_after=60), error(401), "hang"])
def test_a_failure_is_tried_once_and_raises_nothing(pds, nyt, store, capsys, monkeypatch, fault):
    for module in ("prune", "answers"):
        monkeypatch.setattr(f"bskywordle.jobs.{module}.BRIEF", replace(BRIEF, reply_seconds=0.3))
    pds.get_posts, nyt.word = (pds.hang, nyt.hang) if fault == "hang" else (fault, fault)
    upkeep(store, 7)
    log = capsys.readouterr().err
    assert (log.count("this time"), "Warning" in log) == (2, False)
    assert max(len(pds.calls["get_posts"]), len(nyt.asked)) <= 1


def test_it_stops_when_its_time_is_up(pds, nyt, store, monkeypatch):
    monkeypatch.setattr("bskywordle.jobs.upkeep.SECONDS", 0)
    upkeep(store, 7)
    assert (len(pds.calls["get_posts"]), nyt.asked) == (0, [])
