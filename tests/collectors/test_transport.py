"""Every request ends in time, and every service names the cause when it cannot be reached."""

import gzip
import os
import sys

import pytest

from bskywordle.collectors.retry import TransientError
from bskywordle.collectors.transport import Http
from bskywordle.errors import InputError
from tests.scripted.web import HANDLE, PASSWORD, Reply

pytest_plugins = ["tests.scripted.fixtures"]


def get(server, *replies, seconds=60):
    server.script["word"] += replies
    with Http(server.url, seconds) as client:
        return client.get("/").content


@pytest.mark.parametrize("part", ["headers", "body"])
def test_a_reply_that_drips_meets_the_deadline(nyt, part):
    with pytest.raises(TransientError, match="timed out"):
        get(nyt, Reply(drips=part), seconds=0.2)


def test_a_compressed_reply_is_read_up_to_a_limit(nyt, monkeypatch):
    monkeypatch.setattr("bskywordle.collectors.transport.MAX_REPLY_BYTES", 1000)
    gzipped = {"Content-Encoding": "gzip"}
    assert get(nyt, Reply(body=gzip.compress(b"x" * 1000), headers=gzipped)) == b"x" * 1000
    with pytest.raises(TransientError, match="sent more than"):
        get(nyt, Reply(body=gzip.compress(b"x" * 1001), headers=gzipped))


def test_a_chosen_address_is_redirected_within_its_host_only(nyt):
    assert get(nyt, Reply(302, headers={"Location": "/moved"}), Reply(body=b"here")) == b"here"
    elsewhere = nyt.url.replace("127.0.0.1", "localhost")
    with pytest.raises(TransientError, match="another host"):
        get(nyt, Reply(302, headers={"Location": elsewhere}), Reply())
    assert len(nyt.calls["word"]) == 3


def test_a_host_that_httpx_refuses_is_bad_input():
    with pytest.raises(InputError, match="not a host name"):
        Http("http://127.0.0.256", 1)


@pytest.fixture(params=["collect --source search", "collect --source jetstream", "answers sync 5"])
def error_of(request, cli, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_HANDLE", HANDLE)
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", PASSWORD)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda code: cli(*request.param.split(), code=code).stderr


def test_a_closed_port(error_of):
    assert "refused" in error_of(6)


def test_a_server_that_speaks_no_tls(error_of, nyt, monkeypatch):
    host = nyt.url.removeprefix("http://")
    for service, scheme in (("SERVICE", "https"), ("NYT", "https"), ("JETSTREAM", "wss")):
        monkeypatch.setenv(f"BSKYWORDLE_{service}_URL", f"{scheme}://{host}")
    assert "TLS handshake failed" in error_of(6)


@pytest.mark.parametrize("proxy", ["junk://me:secret@127.0.0.1:9", "http://me:secret@127.0.0.1:x"])
def test_a_proxy_that_is_no_address(error_of, monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    message = error_of(1)
    assert "ALL_PROXY" in message
    assert "secret" not in message


def test_a_socks_proxy_without_its_package(error_of, monkeypatch, closed_port):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{closed_port}")
    assert "pip install socksio" in error_of(1)
