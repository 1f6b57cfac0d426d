import os
import time
from email.utils import formatdate

import pytest

from bskywordle.collectors import retry
from bskywordle.collectors.bluesky.client import connect, session_path
from bskywordle.collectors.config import find_login
from bskywordle.errors import LoginError, ServiceError
from tests.scripted.posts import OLD_PUZZLE, shares
from tests.scripted.web import DID, FORBIDDEN, PASSWORD, Reply, drop, error, page

pytest_plugins = ["tests.scripted.fixtures"]

PARAMS = {"q": "Wordle", "limit": 100, "since": "2021-01-01T00:00Z", "until": "2030-01-01T00:00Z"}
REAL_FIRST_WAIT = retry.FIRST_WAIT_SECONDS
PASSING_FAULTS = {
    "429": error(429),
    "502": error(502),
    "bare 403": FORBIDDEN,
    "404": error(404),
    "500": error(500),
    "503": Reply(503, b"<html>Down</html>", content_type="text/html"),
    "504": error(504),
    "dropped connection": drop,
    "short body": Reply(body=b'{"posts": [', missing_bytes=50),
    "broken JSON": Reply(body=b'{"posts": [{'),
    "endless nesting": Reply(body=b'{"posts": ' + b"[" * 5000),
    "HTML": Reply(body=b"<html>Welcome to the hotel</html>", content_type="text/html"),
    "other JSON": Reply(body={"posts": None}),
}


@pytest.fixture(autouse=True)
def _one_post(pds):
    pds.posts = shares(OLD_PUZZLE, 1)


@pytest.fixture
def sleeps(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def query(times=1, patience=retry.PATIENT):
    with connect(find_login(), patience) as connection:
        replies = [
            connection.query("app.bsky.feed.searchPosts", "posts", PARAMS) for _ in range(times)
        ]
    return len(replies[-1]["posts"])


@pytest.mark.parametrize("method", ["search", "login"])
def test_a_fault_that_passes_costs_nothing(pds, sleeps, method):
    pds.script[method] += PASSING_FAULTS.values()
    assert query(patience=retry.Patience(tries=20)) == 1
    assert len(pds.calls[method]) == len(PASSING_FAULTS) + 1


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (error(503, "Busy", "back at\n noon\x1b"), r"HTTP 503 \(Busy: back at noon\)"),
        (Reply(502, b"<style>p{}</style><h1>No upstream</h1>"), r"HTTP 502 \(No upstream\)"),
        (Reply(body={"posts": None}), "no list of 'posts'"),
        (drop, "dropped the connection"),
    ],
)
def test_a_fault_that_stays_is_an_outage_in_the_servers_words(pds, fault, words):
    pds.search = fault
    with pytest.raises(ServiceError, match=rf"Bluesky at 127.0.0.1:\d+ .*{words}, after 6 tries"):
        query()


def test_a_secret_that_the_server_quotes_is_not_repeated(pds):
    pds.search = lambda call: error(400, "Odd", f"{call.token} and {PASSWORD}")
    with pytest.raises(ServiceError, match=r"Odd: \[secret\] and \[secret\]\)"):
        query()


def test_a_bare_403_is_an_outage_and_costs_no_second_login(pds):
    pds.search = FORBIDDEN
    with pytest.raises(ServiceError, match="HTTP 403"):
        query()
    assert len(pds.calls["login"]) == 1


@pytest.mark.parametrize("method", ["search", "login"])
def test_a_reply_that_never_ends_is_tried_again(pds, method):
    pds.script[method].append(Reply(drips="body"))
    assert query(patience=retry.Patience(reply_seconds=0.3)) == 1


def test_only_queries_through_a_pds_name_the_appview(pds):
    query()
    assert pds.calls["search"][0].headers["atproto-proxy"] == "did:web:api.bsky.app#bsky_appview"
    assert "atproto-proxy" not in pds.calls["login"][0].headers


@pytest.mark.parametrize(
    "failure",
    [
        error(400, "InvalidRequest", "could not resolve proxy did"),
        error(500, "InternalServerError"),
    ],
)
def test_a_pds_that_cannot_find_that_appview_uses_its_own(pds, failure):
    pds.script["search"].append(failure)
    assert query(times=2) == 1
    named = ["atproto-proxy" in call.headers for call in pds.calls["search"]]
    assert named == [True, False, False]


def test_a_chosen_address_is_kept_when_the_session_names_another(pds, closed_port):
    service = {"id": "#atproto_pds", "type": "AtprotoPersonalDataServer"}
    service["serviceEndpoint"] = f"http://127.0.0.1:{closed_port}"
    pds.session_extras = {"didDoc": {"id": DID, "service": [service]}}
    assert [query(), query()] == [1, 1]
    assert service["serviceEndpoint"] in session_path().read_text()


def test_a_refusing_host_fails_after_growing_waits_well_within_30_seconds(
    monkeypatch, closed_port, sleeps
):
    monkeypatch.setenv("BSKYWORDLE_SERVICE_URL", f"http://127.0.0.1:{closed_port}")
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", REAL_FIRST_WAIT)
    with pytest.raises(ServiceError, match="could not be reached"):
        query()
    assert len(sleeps) == 5
    assert sleeps == sorted(sleeps)
    assert 10 < sum(sleeps) < 20


def test_a_bad_request_is_not_repeated(pds):
    pds.script["search"].append(error(400, "InvalidRequest"))
    with pytest.raises(ServiceError, match="400 InvalidRequest"):
        query()
    assert (len(pds.calls["search"]), len(pds.calls["login"])) == (1, 1)


@pytest.mark.parametrize("denial", [error(401), error(403, "Forbidden")])
def test_a_denial_gets_one_new_login(pds, denial):
    pds.script["search"].append(denial)
    assert query() == 1
    pds.script["search"] += [denial] * 2
    with pytest.raises(LoginError, match="denied access"):
        query()
    assert len(pds.calls["login"]) == 3


def test_a_wrong_password_is_tried_once_and_never_shown(pds, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", "wrong-secret")
    with pytest.raises(LoginError, match="app-passwords") as raised:
        query()
    assert "wrong-secret" not in f"{raised.value} {find_login()}"
    assert len(pds.calls["login"]) == 1


@pytest.mark.parametrize(
    "headers",
    [
        lambda: {"retry_after": 40},
        lambda: {"retry_after": formatdate(time.time() + 40, usegmt=True)},
        lambda: {"ratelimit_reset": int(time.time()) + 40},
        lambda: {"retry_after": "nan", "ratelimit_reset": int(time.time()) + 40},
    ],
)
def test_a_rate_limit_is_waited_out(pds, sleeps, headers):
    pds.script["search"].append(lambda call: error(429, **headers()))
    assert query() == 1
    assert 30 < sum(sleeps) < 41


def test_the_last_request_of_a_quota_is_followed_by_a_wait(pds, sleeps):
    reset = int(time.time()) + 60
    pds.script["search"] += [
        page([], ratelimit_remaining=1, ratelimit_reset=reset),
        page([], ratelimit_remaining=0, ratelimit_reset=reset),
    ]
    assert query(times=3) == 1
    assert sleeps == [pytest.approx(55, abs=6)]


def test_a_daily_limit_is_reported_and_not_waited_for(pds, sleeps):
    pds.script["login"].append(error(429, retry_after=7200))
    with pytest.raises(ServiceError, match="120 minutes"):
        query()
    assert not sleeps


def test_one_login_serves_many_runs_from_a_private_file(pds):
    assert [query(), query(), query()] == [1, 1, 1]
    assert len(pds.calls["login"]) == 1
    assert PASSWORD not in session_path().read_text()
    assert os.name == "nt" or session_path().stat().st_mode & 0o777 == 0o600


def test_a_refreshed_session_is_saved(pds):
    pds.access_seconds = 60
    query()
    pds.access_seconds = 7200
    query()
    refreshes = len(pds.calls["refresh"])
    query()
    assert len(pds.calls["refresh"]) == refreshes > 0
    assert len(pds.calls["login"]) == 1


@pytest.mark.parametrize("access_seconds", [60, 7200])
def test_a_revoked_session_is_replaced(pds, access_seconds):
    pds.access_seconds = access_seconds
    query()
    pds.tokens.clear()
    assert query() == 1
    assert len(pds.calls["login"]) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: b"",
        lambda saved: b"\xff\xfe\x00",
        lambda saved: b"[]",
        lambda saved: b'{"session": 5}',
        lambda saved: saved.replace(b".ey", b".!"),
        lambda saved: saved.replace(b":::", b":"),
    ],
)
def test_a_damaged_session_file_is_replaced(pds, damage):
    query()
    session_path().write_bytes(damage(session_path().read_bytes()))
    assert query() == 1
    assert len(pds.calls["login"]) == 2


def test_another_handle_does_not_get_the_saved_session(monkeypatch):
    query()
    monkeypatch.setenv("BSKYWORDLE_HANDLE", "other.test")
    with pytest.raises(LoginError):
        query()
