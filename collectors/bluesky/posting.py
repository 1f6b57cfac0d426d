"""Writing a puzzle's one post. Nothing else in the project writes to Bluesky."""

from dataclasses import dataclass
from datetime import UTC, datetime

from atproto import Client, client_utils, models
from atproto.exceptions import AtProtocolError

from bskywordle.collectors.bluesky.client import Connection
from bskywordle.collectors.bluesky.posts import POST_COLLECTION
from bskywordle.collectors.retry import RefusedError, TransientError, json_object
from bskywordle.game.calendar import live_window

_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_TID_CLOCK_ID = 731


@dataclass(frozen=True, slots=True)
class Posted:
    did: str
    rkey: str
    text: str
    is_new: bool


def record_key(puzzle: int) -> str:
    """A TID (a timestamp as a record key) for the moment when the puzzle went live.

    A server takes a key only once, so no retry and no second machine can post twice.
    Posts made by earlier releases are found by this key, so it must never change.
    """
    microseconds = int(live_window(puzzle)[0].timestamp()) * 10**6
    number = microseconds << 10 | _TID_CLOCK_ID
    return "".join(_TID_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))


def post_once(connection: Connection, puzzle: int, text: str, link: str | None) -> Posted:
    """Post `text` unless the puzzle has a post. With a `link`, the last word leads there."""
    rkey = record_key(puzzle)
    record = _post_record(text, link)

    def find(client: Client) -> str | None:
        return _posted_text(client, connection.did, rkey)

    def create(client: Client) -> None:
        try:
            client.app.bsky.feed.post.create(connection.did, record, rkey=rkey)
        except (AtProtocolError, RefusedError, TransientError, ValueError):
            # The reply may have been lost, and a key in use is reported as a generic error.
            if find(client) is None:
                raise

    earlier = connection.call(find)
    if earlier is None:
        connection.call(create)
    return Posted(connection.did, rkey, text if earlier is None else earlier, earlier is None)


def _post_record(text: str, link: str | None) -> object:
    words, space, label = text.rpartition(" ")
    facets = client_utils.TextBuilder().text(words + space).link(label, link) if link else None
    return models.AppBskyFeedPost.Record(
        text=text,
        facets=facets and facets.build_facets(),
        langs=["en"],
        created_at=datetime.now(UTC).isoformat(timespec="milliseconds"),
    )


def _posted_text(client: Client, did: str, rkey: str) -> str | None:
    params = models.ComAtprotoRepoGetRecord.Params(repo=did, collection=POST_COLLECTION, rkey=rkey)
    try:
        response = client.invoke_query("com.atproto.repo.getRecord", params)
    except RefusedError as refusal:
        if refusal.name == "RecordNotFound":
            return None
        raise
    match json_object(response.content):
        case {"value": {"text": str(text)}}:
            return text
    raise ValueError("not a post")
