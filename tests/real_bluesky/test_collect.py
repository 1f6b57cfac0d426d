"""Collecting, by the installed command, from Bluesky's own servers. The games are simulated."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import httpx
import pytest

from bskywordle.collectors.retry import asked_wait
from bskywordle.store.shares import load_records
from tests.scripted.posts import Post, crowd, noon, posted, share_text

pytest_plugins = ["tests.scripted.fixtures"]

PUZZLE, ANSWER, PLAYERS = 1500, "crane", 60
EXPIRED = "e30.eyJleHAiOjF9.e30"  # {}.{"exp":1}.{}


def installed(*arguments, code=0):
    command = shutil.which("bskywordle", path=sysconfig.get_path("scripts"))
    assert command, "install the project first: pip install -e ."
    done = subprocess.run(
        [command, *map(str, arguments), "--json"], capture_output=True, text=True, timeout=900
    )
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout) if done.stdout else done.stderr


@pytest.fixture(scope="module")
def players(network):
    """Sixty shares under three pages' worth of other posts, so only paging finds them all."""
    accounts = [network.sign_up() for _ in range(PLAYERS)]
    games = crowd(PUZZLE, ANSWER, PLAYERS)
    uris = [network.post(*pair) for pair in zip(accounts, games, strict=True)]
    chatter = posted([f"Wordle thought {n}" for n in range(168)], games[-1].at)
    others = [*chatter, Post(share_text(PUZZLE), games[-1].at), Post(share_text(77), noon(PUZZLE))]
    network.await_index([*uris, *(network.post(accounts[0], post) for post in others)])
    return accounts


def test_solve_pages_through_the_crowd_and_names_the_answer(players, reader, nyt, store):
    nyt.words = {PUZZLE: ANSWER}
    report = installed("solve", PUZZLE)
    assert (report["answer"], report["correct"], report["grids_used"]) == (ANSWER, True, PLAYERS)
    rejected = report["rejected"]
    assert (rejected["same_account"], rejected["wrong_date"]) == (1, 1)
    assert rejected["no_share"] >= 168  # The search also finds what other tests have announced.
    assert installed("solve", PUZZLE, "--source", "search")["grids_used"] == PLAYERS
    assert len(list(load_records(store, PUZZLE))) == PLAYERS


def test_one_login_is_reused_until_it_is_revoked(players, network, reader, home, monkeypatch):
    installed("collect", PUZZLE, "--source", "search")
    session = home / "session.json"
    saved = session.read_text()
    assert session.stat().st_mode & 0o777 == 0o600

    # With a wrong password, only the saved session can work.
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", "aaaa-bbbb-cccc-dddd")
    assert installed("collect", PUZZLE, "--source", "search")["shares"] == PLAYERS
    assert session.read_text() == saved

    # A session whose access token has run out is refreshed, and the new one saved.
    expire(session)
    assert installed("collect", PUZZLE, "--source", "search")["shares"] == PLAYERS
    assert access_token(session) not in (EXPIRED, None)

    network.call("com.atproto.server.revokeAppPassword", reader, name="test")
    expire(session)
    assert "refused the login" in installed("collect", PUZZLE, "--source", "search", code=5)
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", network.app_password(reader))
    assert installed("collect", PUZZLE, "--source", "search")["shares"] == PLAYERS


def access_token(session):
    return json.loads(session.read_text())["session"].split(":::")[2]


def expire(session):
    session.write_text(session.read_text().replace(access_token(session), EXPIRED))


@pytest.mark.parametrize(("puzzle", "logged_in"), [(1400, True), (1300, False)])
def test_prune_removes_a_deleted_post(
    players, network, reader, store, monkeypatch, puzzle, logged_in
):
    uris = [network.post(player, Post(share_text(puzzle), noon(puzzle))) for player in players[:30]]
    network.await_index(uris)
    assert installed("collect", puzzle, "--source", "search")["shares"] == 30
    network.delete(players[27], uris.pop(27))
    if not logged_in:
        monkeypatch.setenv("BSKYWORDLE_SERVICE_URL", network.appview)
        monkeypatch.delenv("BSKYWORDLE_HANDLE")
        monkeypatch.delenv("BSKYWORDLE_APP_PASSWORD")
    assert installed("prune")["shares_removed"] == 1
    assert {record.uri for record in load_records(store, puzzle)} == set(uris)
    assert len(list(load_records(store, PUZZLE))) == PLAYERS


def test_a_real_rate_limit_asks_for_a_wait(network):
    login = {"identifier": "nobody.test", "password": "wrong"}
    with httpx.Client(base_url=network.pds) as client:
        replies = [
            client.post("/xrpc/com.atproto.server.createSession", json=login) for _ in range(31)
        ]
    assert [reply.status_code for reply in replies[-2:]] == [401, 429]
    assert 200 < asked_wait(429, replies[-1].headers) <= 301


def test_the_stack_listens_on_loopback_alone(network):
    process = Path("/proc", os.environ.get("BSKYWORDLE_TEST_STACK_PID", "none"))
    if not process.exists():
        pytest.skip("needs /proc")
    owned = {str(link.resolve().name) for link in (process / "fd").iterdir()}
    tables = [path for path in (process / "net/tcp", process / "net/tcp6") if path.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in owned]
    assert len(listening) >= 2
    assert {address.partition(":")[0] for address in listening} == {"0100007F"}
