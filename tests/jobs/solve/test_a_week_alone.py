"""The first day, and then a week of the cron line with an accident on most days."""

import json
import random
from datetime import timedelta

import pytest
import time_machine

from bskywordle.game.words import original_answers
from bskywordle.models.simulation import simulate_crowd
from tests.jobs.solve.test_finality import chat
from tests.scripted.posts import Post, noon
from tests.scripted.web import error

pytest_plugins = ["tests.scripted.fixtures"]

FIRST, PLAYERS = 1900, 40


@pytest.mark.slow
def test_no_accident_spoils_the_record(cli, jetstream, appview, nyt, monkeypatch, closed_port):
    chance = random.Random(0)
    nyt.words = dict(enumerate(original_answers()[5::61], FIRST - 10))
    waiting = [
        Post(record.share.to_text(), noon(day) + timedelta(hours=hours), f"did:plc:regular{at}")
        for day in range(FIRST - 10, FIRST + 8)
        for at, record in enumerate(simulate_crowd(day, nyt.words[day], PLAYERS, 1, regulars=30))
        for hours in [-11.9 if at < 2 else chance.uniform(-6, 6)]
    ]

    def run(day, hour, *words, **options):
        now = noon(FIRST + day) + timedelta(hours=hour - 12)
        due = sorted((post for post in waiting if post.at < now), key=lambda post: post.at)
        waiting[:] = [post for post in waiting if post.at >= now]
        appview.post(due)
        jetstream.post(due)
        with time_machine.travel(now):
            return cli(*words, "--timezone", "UTC", **options)

    def cron(day, hour=15.3, **options):
        done = run(day, hour, "solve", "--catch-up", "--quiet", **options)
        return done.stdout + done.stderr

    run(0, 15, "solve")
    run(0, 15.1, "solve", "5d..yesterday")
    assert cron(1, hour=0.2).startswith("Unsure")
    assert cron(1) == ""
    run(2, 9, "solve", "--from", "-", stdin=chat(FIRST + 2))
    assert cron(2) == ""
    nowhere = f"127.0.0.1:{closed_port}"
    down = {"APPVIEW": f"http://{nowhere}", "JETSTREAM": f"ws://{nowhere}"}
    cron(3, code=6, env={f"BSKYWORDLE_{name}_URL": url for name, url in down.items()})
    with monkeypatch.context() as patch:
        patch.setattr(nyt, "word", error(503))
        assert "unchecked" in cron(4)
    assert cron(7) == ""  # The machine was off for two days.

    status = json.loads(run(7, 16, "status", "--json").stdout)
    real = status["real"]
    assert (real["solved"], real["right"], real["provisional"], status["gaps"]) == (13, 13, 0, [])
    assert (real["live"]["solved"], status["chats"]["chat"]["solved"]) == (5, 1)
    posts = json.loads(run(7, 16, "announce", "--dry-run", "--json").stdout)
    assert "5 of 5" in posts["text"]
