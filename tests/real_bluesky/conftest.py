"""Bluesky's own PDS and AppView, which `.ci/with-bluesky` starts on loopback."""

import os
import secrets
from dataclasses import dataclass

import httpx
import pytest

from tests.scripted.waiting import eventually

WHY_SKIPPED = "needs Bluesky's own PDS and AppView: see docs/contributing.md"


@dataclass(frozen=True)
class Account:
    handle: str
    did: str
    token: str


class Network:
    """Acts as Bluesky's other users, past the rate limits that the product is held to."""

    def __init__(self, client, pds, appview):
        self.pds, self.appview = pds, appview
        self._client = client

    def call(self, method, account=None, **body):
        headers = {"Authorization": f"Bearer {account.token}"} if account else {}
        response = self._client.post(f"{self.pds}/xrpc/{method}", json=body, headers=headers)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def sign_up(self):
        handle = f"p{secrets.token_hex(5)}.test"
        made = self.call(
            "com.atproto.server.createAccount",
            handle=handle,
            email=f"{handle}@example.com",
            password=secrets.token_hex(12),
        )
        return Account(handle, made["did"], made["accessJwt"])

    def app_password(self, account):
        return self.call("com.atproto.server.createAppPassword", account, name="test")["password"]

    def create(self, account, record, **key):
        where = {"repo": account.did, "collection": record["$type"]} | key
        return self.call("com.atproto.repo.createRecord", account, **where, record=record)

    def post(self, account, post):
        return self.create(account, post.record)["uri"]

    def delete(self, account, uri):
        where = {"repo": account.did, "collection": "app.bsky.feed.post"}
        self.call("com.atproto.repo.deleteRecord", account, **where, rkey=uri.rpartition("/")[2])
        eventually(lambda: not self._is_served(uri))

    def await_index(self, uris):
        for uri in uris:
            eventually(lambda uri=uri: self._is_served(uri))

    def ask(self, method, **params):
        return self._client.get(f"{self.appview}/xrpc/{method}", params=params)

    def _is_served(self, uri):
        return bool(self.ask("app.bsky.feed.getPosts", uris=uri).json()["posts"])


@pytest.fixture(scope="session")
def network():
    pds, appview = (os.environ.get(f"BSKYWORDLE_TEST_{name}") for name in ("PDS", "APPVIEW"))
    if not (pds and appview):
        (pytest.fail if os.environ.get("BSKYWORDLE_TEST_REQUIRE_STACK") else pytest.skip)(
            WHY_SKIPPED
        )
    with httpx.Client(headers={"x-ratelimit-bypass": "crowd"}, timeout=60) as client:
        yield Network(client, pds, appview)


@pytest.fixture
def reader(network, monkeypatch):
    """A new account, whose app password the product is given."""
    account = network.sign_up()
    monkeypatch.setenv("BSKYWORDLE_SERVICE_URL", network.pds)
    monkeypatch.setenv("BSKYWORDLE_HANDLE", account.handle)
    monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", network.app_password(account))
    return account
