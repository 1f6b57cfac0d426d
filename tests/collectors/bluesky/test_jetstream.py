import json
import ssl
from contextlib import closing
from datetime import timedelta

import pytest
import trustme

from bskywordle.collectors.bluesky.jetstream import Cursor, read_stream
from bskywordle.collectors.keys import account_token
from bskywordle.collectors.retry import BRIEF
from bskywordle.collectors.transport import tls_context
from bskywordle.errors import ServiceError
from tests.scripted import stream
from tests.scripted.posts import Post, ago, live_puzzle, shares, stamp

pytest_plugins = ["tests.scripted.fixtures"]


@pytest.fixture
def posts(jetstream):
    made = shares(live_puzzle(), 30, ago(minutes=30))
    jetstream.post(made)
    return made


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("bskywordle.collectors.bluesky.jetstream.SILENCE_SECONDS", 0.3)


def read(start=None, until=None):
    start = start or Cursor(ago(hours=1))
    return list(read_stream(start, until or ago(minutes=1)))


def uris(batches):
    return [record.uri for batch in batches for record in batch.posts.records]


def assert_read_once(batches, posts):
    assert uris(batches) == [post.uri for post in posts]
    assert sum(batch.posts.posts_read for batch in batches) == len(posts)


def test_compressed_and_plain_frames_give_the_same_shares(jetstream, posts):
    packed = read()
    jetstream.compresses = False
    plain = read()
    assert_read_once(packed, posts)
    assert_read_once(plain, posts)
    assert ["zstdDictionary" in query for query in jetstream.queries] == [True, False]
    assert 0 < sum(batch.size for batch in packed) < sum(batch.size for batch in plain) / 2


def test_asks_for_posts_and_accounts_from_a_time_until_a_time(jetstream, posts):
    batches = read(Cursor(posts[10].at), posts[20].at)
    assert_read_once(batches, posts[10:20])
    assert batches[-1].cursor.time == posts[20].at
    [query] = jetstream.queries
    assert (query["collections"], query["kinds"]) == (["app.bsky.feed.post"], ["commit", "account"])
    assert jetstream.cursors == [round(posts[10].at.timestamp() * 1e6)]


@pytest.mark.parametrize("ending", [stream.close, stream.cut, stream.too_slow, stream.stall])
def test_goes_on_from_the_last_event_however_a_connection_ends(jetstream, posts, ending, impatient):
    jetstream.endings += [(4, ending)] * (2 if ending is stream.stall else 8)
    assert_read_once(read(), posts)
    assert jetstream.cursors[1] in [event["seq"] for event in jetstream.events[:4]]


@pytest.mark.parametrize(
    "refusal", [(503, "Unavailable"), (429, "RateLimit"), (400, "UnknownZstdDictionary")]
)
def test_refusals_that_pass_cost_nothing(jetstream, posts, refusal):
    jetstream.refusals += [stream.refusal(*refusal) for _ in range(5)]
    assert_read_once(read(), posts)


@pytest.mark.parametrize(("refusals", "asked"), [(1, [True, True]), (2, [True, True, False])])
def test_a_retired_dictionary_is_fetched_again_once(jetstream, posts, refusals, asked):
    jetstream.refusals += [stream.refusal(400, "UnknownZstdDictionary") for _ in range(refusals)]
    batches = read()
    assert_read_once(batches, posts)
    assert ["zstdDictionary" in query for query in jetstream.queries] == asked
    assert any(batch.uncompressed for batch in batches) != asked[-1]


def test_a_refusal_is_quoted(jetstream):
    jetstream.refusals += [stream.refusal(400, "BadKinds", "use kind") for _ in range(6)]
    with pytest.raises(ServiceError, match=r"HTTP 400 \(BadKinds: use kind\)"):
        read()


NEW_FORMATS = {
    "frames .*keys kind, body": lambda event: json.dumps({"kind": "post", "body": event}),
    "frames .*no objects": lambda event: b"\xa2\x01\x02",
    "frames .*keys .type, payload": lambda event: stream.frame({"seq": event["seq"]}),
    "events .*keys seq, time, commit": lambda event: stream.frame(
        {"seq": event["seq"], "time": event["time"], "commit": event}
    ),
    "post records .*keys body": lambda event: stream.frame(event | {"record": {"body": "Hello"}}),
}


@pytest.mark.parametrize("words", NEW_FORMATS)
def test_a_stream_that_cannot_be_understood_is_an_outage_and_is_not_passed(jetstream, posts, words):
    jetstream.encode = NEW_FORMATS[words]
    jetstream.endings += [(30, stream.close)] * 6
    start, cursors = Cursor(ago(hours=1)), set()
    with pytest.raises(ServiceError, match=f"sent {words}.*newer bskywordle"):
        cursors.update(batch.cursor for batch in read_stream(start))
    assert cursors == {start}


def test_a_format_that_changes_half_way_is_read_up_to_there(jetstream, posts):
    jetstream.post([Post(None, posts[-1].at + timedelta(seconds=1))] * 300)
    batches = []
    with pytest.raises(ServiceError, match="cannot be understood"):
        batches.extend(read_stream(Cursor(ago(hours=1)), patience=BRIEF))
    assert batches[-1].cursor.time == posts[-1].at


def test_the_stream_is_verified_with_the_certificates_of_http(posts, monkeypatch):
    authority = trustme.CA()
    served = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(served)
    with closing(stream.Jetstream(tls=served)) as server:
        server.post(posts)
        monkeypatch.setenv("BSKYWORDLE_JETSTREAM_URL", f"wss://{server.host}")
        with pytest.raises(ServiceError, match="certificate verify failed"):
            list(read_stream(Cursor(ago(hours=1)), patience=BRIEF))
        authority.configure_trust(tls_context())
        try:
            assert_read_once(read(), posts)
        finally:
            tls_context.cache_clear()


def test_a_host_that_refuses_connections_is_an_outage():
    with pytest.raises(ServiceError, match=r"Jetstream .* could not be reached .*, after 6 tries"):
        read()


@pytest.mark.slow
def test_an_endless_stream_outlasts_a_long_outage(jetstream, posts):
    jetstream.endings.append((10, stream.close))
    found = []
    for batch in read_stream(Cursor(ago(hours=1)), endless=True):
        if not found and batch.posts.records:
            jetstream.refusals += [stream.refusal(503, "Down") for _ in range(8)]
        found += uris([batch])
        if len(found) >= len(posts):
            break
    assert found == [post.uri for post in posts]
    assert len(jetstream.queries) == 10


@pytest.mark.parametrize("ending", [stream.close, stream.stall])
@pytest.mark.slow
def test_a_server_with_nothing_more_ends_the_read(jetstream, posts, ending, impatient):
    jetstream.endings += [(30, ending), *[(1, ending)] * 5]
    batches = read()
    assert_read_once(batches, posts)
    assert batches[-1].cursor.time == posts[-1].at


def test_a_stale_sequence_number_falls_back_to_the_time(jetstream, posts):
    jetstream.oldest = jetstream.events[20]["seq"]
    batches = read(Cursor(posts[5].at, jetstream.events[5]["seq"], jetstream.host))
    assert_read_once(batches, posts[20:])
    assert any(batch.skipped for batch in batches)


def test_a_rebuilt_servers_sequence_falls_back_to_the_time(jetstream, posts):
    assert_read_once(read(Cursor(posts[5].at, 10**9, jetstream.host)), posts[5:])


def test_another_servers_sequence_number_skips_nothing(jetstream):
    posts = shares(live_puzzle(), 20, ago(minutes=30), timedelta(minutes=1))
    jetstream.post(posts)
    assert_read_once(
        read(Cursor(posts[5].at, jetstream.events[15]["seq"], jetstream.host)), posts[5:]
    )


def test_the_place_is_kept_by_the_time_that_cursors_go_by(jetstream):
    [post] = shares(live_puzzle(), 1, ago(minutes=30))
    jetstream.add(stream.created(post) | {"time": stamp(ago(days=-1))})
    assert_read_once(read(), [post])


def test_odd_frames_and_posts_cost_nothing(jetstream):
    posts = shares(live_puzzle(), 3, ago(minutes=30))
    image = {"alt": "", "aspectRatio": {"width": 0, "height": 0}}
    posts[1].extra["embed"] = {"$type": "app.bsky.embed.images", "images": [image]}
    jetstream.junk = ["{", "[]", b"\x00\x01", "", '{"$type": "message", "payload": {"seq": "x"}}']
    jetstream.post([posts[0], Post(None, posts[0].at), posts[1]])
    jetstream.add({"$type": "something#new", "time": posts[1].at.isoformat()})
    jetstream.add(stream.deleted(Post("", posts[1].at, did="no did"), posts[1].at))
    jetstream.post(posts[2:])
    batches = read()
    assert uris(batches) == [post.uri for post in posts]
    assert not any(batch.posts.deleted for batch in batches)


def test_deleted_posts_and_accounts_are_reported(jetstream, posts):
    at = posts[-1].at + timedelta(seconds=1)
    jetstream.add(
        stream.deleted(posts[0], at),
        stream.account_changed(posts[1].did, "deleted", at),
        stream.account_changed(posts[2].did, "deactivated", at),
    )
    deleted = {name: time for batch in read() for name, time in batch.posts.deleted.items()}
    assert deleted == {posts[0].uri: at, account_token(posts[1].did): at}


@pytest.fixture
def second(jetstream, posts, monkeypatch):
    """A second host, with the same posts under lower sequence numbers."""
    with closing(stream.Jetstream(first_seq=1)) as server:
        server.post(posts)
        monkeypatch.setenv("BSKYWORDLE_JETSTREAM_URL", f"{jetstream.url},{server.url}")
        yield server


def down(server):
    server.refusals += [stream.refusal(503, "Down") for _ in range(20)]


def test_the_second_host_is_left_alone_while_the_first_works(jetstream, posts, second):
    jetstream.endings.append((4, stream.cut))
    assert_read_once(read(), posts)
    assert not second.queries


@pytest.mark.parametrize("ending", [None, stream.close, stream.stall])
def test_the_second_host_serves_when_the_first_gives_nothing(
    jetstream, posts, second, ending, impatient
):
    if ending:
        jetstream.endings.append((0, ending))
    else:
        down(jetstream)
    assert_read_once(read(), posts)
    assert len(jetstream.queries) == 1


def test_a_sequence_number_is_never_sent_to_another_host(jetstream, posts, second):
    down(jetstream)
    batches = read(Cursor(posts[10].at, jetstream.events[10]["seq"], jetstream.host))
    assert_read_once(batches, posts[5:])
    assert jetstream.cursors == [jetstream.events[10]["seq"]]
    assert second.cursors == [round(posts[5].at.timestamp() * 1e6)]
    assert batches[-1].cursor.host == second.host


def test_a_saved_cursor_resumes_on_its_own_host(jetstream, posts, second):
    assert_read_once(read(Cursor(posts[10].at, second.events[10]["seq"], second.host)), posts[11:])
    assert not jetstream.queries


def test_two_hosts_with_nothing_more_end_the_read(jetstream, posts, second):
    jetstream.endings += [(30, stream.close), *[(1, stream.close)] * 9]
    second.endings += [(6, stream.close), *[(1, stream.close)] * 9]
    assert set(uris(read())) == {post.uri for post in posts}
    assert len(jetstream.queries) + len(second.queries) < 8


def test_an_outage_names_both_hosts(jetstream, second):
    down(jetstream)
    down(second)
    with pytest.raises(
        ServiceError, match=f"{jetstream.host} .* 503.*, and at {second.host} .* 503"
    ):
        read()
    assert len(jetstream.queries) == len(second.queries) == 6
