"""Writing a puzzle's one post. Nothing else in the project writes to Bluesky."""

from dataclasses import dataclass
from datetime import UTC, datetime

from atproto import Client, client_utils, models
from atproto.exceptions import AtProtocolError

from bskywordle.collectors.bluesky.client import Connection
from bskywordle.collectors.bluesky.posts import POST_COLLECTION
from bskywordle.collectors.retry import RefusedError, TransientError, json_object
from bskywordle.game.calendar import live_window
from bskywordle.progress import warn

_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_TID_CLOCK_ID = 731


@dataclass(frozen=True, slots=True)
class Posted:
    did: str
    rkey: str
    text: str
    is_new: bool


@dataclass(frozen=True, slots=True)
class Card:
    """What goes under a post: a link's card or, with no link, its picture alone."""

    title: str
    description: str
    image: bytes | None
    """A PNG."""


def record_key(puzzle: int) -> str:
    """A TID (a timestamp as a record key) for the moment when the puzzle went live.

    A server takes a key only once, so no retry and no second machine can post twice.
    Posts made by earlier releases are found by this key, so it must never change.
    """
    microseconds = int(live_window(puzzle)[0].timestamp()) * 10**6
    number = microseconds << 10 | _TID_CLOCK_ID
    return "".join(_TID_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))


def post_once(
    connection: Connection, puzzle: int, text: str, link: str | None, card: Card
) -> Posted:
    """Post `text` unless the puzzle has a post. With a `link`, the last line leads there."""
    rkey = record_key(puzzle)

    def find(client: Client) -> str | None:
        return _posted_text(client, connection.did, rkey)

    def create(client: Client) -> None:
        try:
            client.app.bsky.feed.post.create(connection.did, record, rkey=rkey)
        except (AtProtocolError, RefusedError, TransientError, ValueError):
            # The reply may have been lost, and a key in use is reported as a generic error.
            if find(client) is None:
                raise

    if (earlier := connection.call(find)) is not None:
        return Posted(connection.did, rkey, earlier, is_new=False)
    record = _post_record(text, link, _embed(connection, link, card))
    connection.call(create)
    return Posted(connection.did, rkey, text, is_new=True)


def _embed(connection: Connection, link: str | None, card: Card) -> object:
    blob = None
    try:
        blob = card.image and connection.call(lambda client: client.upload_blob(card.image).blob)
    except RefusedError as refusal:  # A server may take no pictures. The text says it all.
        warn(f"the post goes without its picture. {refusal}")
    if link:
        external = models.AppBskyEmbedExternal.External(
            uri=link, title=card.title, description=card.description, thumb=blob
        )
        return models.AppBskyEmbedExternal.Main(external=external)
    alt = f"A bar chart of the scores. {card.title}. {card.description}"
    return blob and models.AppBskyEmbedImages.Main(
        images=[models.AppBskyEmbedImages.Image(alt=alt, image=blob)]
    )


def _post_record(text: str, link: str | None, embed: object) -> object:
    words, newline, label = text.rpartition("\n")
    facets = client_utils.TextBuilder().text(words + newline).link(label, link) if link else None
    return models.AppBskyFeedPost.Record(
        text=text,
        facets=facets and facets.build_facets(),
        embed=embed,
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
