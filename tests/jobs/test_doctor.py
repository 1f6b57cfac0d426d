import json

import pytest

from bskywordle.game.calendar import todays_puzzle
from tests.scripted import stream
from tests.scripted.posts import OLD_PUZZLE, shares, store_posts
from tests.scripted.web import PASSWORD, error

pytest_plugins = ["tests.scripted.fixtures"]


@pytest.fixture
def failures(cli, jetstream, appview, nyt, monkeypatch):
    monkeypatch.setattr("bskywordle.jobs.doctor.STREAM_SECONDS", 0.5)
    nyt.words = dict.fromkeys(range(todays_puzzle(), todays_puzzle() + 2), "crane")

    def run(code=0):
        checks = json.loads(cli("doctor", "--json", code=code).stdout)["checks"]
        return {name: check["message"] for name, check in checks.items() if check["ok"] is False}

    return run


def refuse(jetstream):
    jetstream.refusals += [stream.refusal(400, "BadKinds", "use kind") for _ in range(2)]


def test_a_line_for_each_thing_and_no_word_or_secret(failures, pds, cli):
    lines = cli("doctor").stdout.splitlines()
    names = ["store", "model", "feeds", "jetstream", "login", "nyt"]
    assert [line.split()[:2] for line in lines[1:-1]] == [[name, "ok"] for name in names]
    assert not any(text in "".join(lines).lower() for text in ("crane", PASSWORD, "eyj"))


def test_a_solve_can_do_without_the_nyt_and_the_feeds(failures, nyt, appview):
    nyt.word, appview.feed = error(403, "Blocked", "no robots"), error(503, "Busy", "at noon")
    found = failures()
    assert (list(found), len(nyt.asked), len(appview.asked)) == (["feeds", "nyt"], 1, 1)
    assert "HTTP 403 Blocked: no robots" in found["nyt"]
    assert (
        "(Busy: at noon). Check the network, any proxy and BSKYWORDLE_APPVIEW_URL" in found["feeds"]
    )


def test_it_needs_jetstream_until_regulars_are_known(failures, jetstream, store):
    refuse(jetstream)
    assert "HTTP 400 (BadKinds: use kind)" in failures(code=6)["jetstream"]
    store_posts(store, shares(OLD_PUZZLE, 1))
    assert list(failures()) == ["jetstream"]


def test_a_stream_in_a_new_format(failures, jetstream):
    jetstream.encode = lambda event: json.dumps({"body": event})
    jetstream.post(shares(todays_puzzle() + 1, 5))
    assert "cannot be understood (with the keys body" in failures(code=6)["jetstream"]


def test_a_refused_or_incomplete_login(failures, pds, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", "wrong-secret")
    pds.login = error(401, "AuthenticationRequired", "wrong-secret is invalid")
    assert "[secret] is invalid" in failures(code=5)["login"]
    monkeypatch.delenv("BSKYWORDLE_APP_PASSWORD")
    assert "incomplete" in failures(code=5)["login"]


def test_a_broken_store_model_and_address_are_all_named(failures, home, monkeypatch):
    (home / "models").mkdir(parents=True)
    (home / "models" / "current").write_text("v7")
    (home / "store.sqlite").write_text("not a database " * 100)
    monkeypatch.setenv("BSKYWORDLE_NYT_URL", "nytimes")
    assert list(failures(code=7)) == ["store", "model", "nyt"]
