"""Posting to Bluesky's own PDS, through a relay that can lose a reply."""

import json
from contextlib import closing

import httpx
import pytest

from tests.jobs.test_day_report import add_scores
from tests.scripted.records import add_record
from tests.scripted.web import Reply, WebServer, error

PUZZLE, LINK = 1200, "https://example.com/wörter/"
POSTS = "app.bsky.feed.post"


class Relay(WebServer):
    def __init__(self, target):
        super().__init__()
        self.target, self.added_headers, self.statuses = target, {}, []

    def method_of(self, call):
        return "create" if call.path.endswith("createRecord") else "forward"

    def create(self, call):
        reply = self.forward(call)
        self.statuses.append(reply.status)
        return reply

    def forward(self, call):
        sent = {name: call.headers[name] for name in ("Authorization", "Content-Type")}
        reply = httpx.request(
            "POST" if call.body else "GET",
            self.target + call.path,
            params=call.query,
            content=call.body,
            headers={name: value for name, value in sent.items() if value} | self.added_headers,
        )
        limits = {k: v for k, v in reply.headers.items() if k.startswith(("ratelimit", "retry"))}
        return Reply(reply.status_code, reply.content, limits)


@pytest.fixture
def relay(network, reader, store, monkeypatch):
    add_record(store, PUZZLE)
    with closing(Relay(network.pds)) as server:
        monkeypatch.setenv("BSKYWORDLE_SERVICE_URL", server.url)
        yield server


def posts_of(network, account):
    address = f"{network.pds}/xrpc/com.atproto.repo.listRecords"
    return httpx.get(address, params={"repo": account.did, "collection": POSTS}).json()["records"]


def test_the_post_is_made_once_and_reaches_the_appview(network, reader, store, cli):
    add_record(store, PUZZLE)
    add_scores(store, PUZZLE, 3, 4, 4, 7)
    first, again = (json.loads(cli("announce", "--link", LINK, "--json").stdout) for _ in range(2))
    assert (first["posted"], again) == (True, first | {"posted": False})
    [post] = posts_of(network, reader)
    assert (post["uri"], post["value"]["text"]) == (first["uri"], first["text"])
    assert post["value"]["facets"][0]["features"][0]["uri"] == LINK
    thumb = {"did": reader.did, "cid": post["value"]["embed"]["external"]["thumb"]["ref"]["$link"]}
    image = httpx.get(f"{network.pds}/xrpc/com.atproto.sync.getBlob", params=thumb)
    assert (image.headers["content-type"], image.content[1:4]) == ("image/png", b"PNG")
    network.await_index([post["uri"]])


def test_a_lost_reply_posts_nothing_twice(network, reader, relay, cli):
    relay.script["create"].append(lambda call: relay.create(call) and None)
    assert "Posted: " in cli("announce").stdout
    assert (len(posts_of(network, reader)), relay.statuses) == (1, [200])


def test_the_server_refuses_a_second_post_that_the_lookup_did_not_prevent(
    network, reader, relay, cli
):
    cli("announce")
    relay.script["forward"].append(error(400, "RecordNotFound"))
    cli("announce")
    assert len(posts_of(network, reader)) == 1
    assert [status == 200 for status in relay.statuses] == [True, False]


def test_a_rate_limit_is_reported_and_a_later_run_posts(network, reader, relay, cli):
    # Even refused writes spend the hour's 5,000 points, at 3 each.
    write = {"$type": "com.atproto.repo.applyWrites#create", "collection": POSTS, "value": {}}
    for _ in range(9):
        httpx.post(
            f"{network.pds}/xrpc/com.atproto.repo.applyWrites",
            json={"repo": reader.did, "writes": [write] * 200},
            headers={"Authorization": f"Bearer {reader.token}"},
        )
    assert "rate limit. Try again in 60 minutes" in cli("announce", code=6).stderr
    assert (posts_of(network, reader), relay.statuses) == ([], [429])
    relay.added_headers = {"x-ratelimit-bypass": "crowd"}  # As if the hour had passed.
    cli("announce")
    assert len(posts_of(network, reader)) == 1
