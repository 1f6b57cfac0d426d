"""Finding a post's text, identity and labels in a record, whichever program wrote it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from bskywordle.collectors.files.entries import field_name
from bskywordle.game.parsing import find_games

_TEXT = (
    *("fulltext", "text", "tweettext", "posttext", "recordtext", "postrecordtext", "messagetext"),
    *("rawcontent", "content", "contents", "body", "message", "tweet", "post", "share"),
)
_URI = ("uri", "posturi", "aturi", "url", "posturl", "tweeturl", "permalink")
_ID = ("postid", "tweetid", "statusid", "messageid", "idstr", "id")
_TIME = ("postedat", "createdat", "recordcreatedat", "timestamp", "tweetdate", "datetime", "date")
NAMES = frozenset({*_TEXT, *_URI, *_ID, "simulated", "guesses", "sharekey"})

_ENVELOPES = frozenset({"post", "record", "value", "commit", "payload", "tweet", "extendedtweet"})
_DID = r"(did:[a-z]{1,20}:[\w.:%-]{1,250})"
_RKEY = r"([\w.:~-]{1,512})"
_BLUESKY_POST = re.compile(
    rf"at://{_DID}/app\.bsky\.feed\.post/{_RKEY}|https://bsky\.app/profile/{_DID}/post/{_RKEY}",
    re.ASCII,
)
_ROUNDED_ID = re.compile(r"[\d.,]+e\+?\d+|nan|null|none|n/?a", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,]0{1,2})?")
_FLAGS = dict.fromkeys(("true", "1", "1.0", "yes", "y", "t"), True) | dict.fromkeys(
    ("false", "0", "0.0", "no", "n", "f", "", "none", "null", "nan", "na", "n/a"), False
)

Fields = dict[str, Any]


def flattened(value: Any) -> Fields:
    """A record's fields by plain name, with those of the envelopes inside it, such as `record`."""
    if not isinstance(value, dict):
        return {"text": value} if isinstance(value, str) else {}
    fields: Fields = {}
    for heading, cell in value.items():
        name = field_name(heading)
        if name in _ENVELOPES and isinstance(cell, dict):
            fields = flattened(cell) | fields
        else:
            fields[name] = cell
    return fields


def post_text(fields: Fields) -> str | None:
    """The text under a usual name, or else the first cell that holds a game."""
    named = [fields[name] for name in _TEXT if name in fields]
    for text in named:
        if text and isinstance(text, str):
            return text
        if isinstance(text, list):  # Telegram splits a message at each link and hashtag.
            return "".join(
                str(part.get("text") if isinstance(part, dict) else part) for part in text
            )
    if named:
        return "" if all(text in (None, "") for text in named) else None
    return next(
        (cell for cell in fields.values() if isinstance(cell, str) and find_games(cell)), None
    )


def bluesky_post(fields: Fields) -> tuple[str, str] | None:
    """The post's at:// URI and its author's DID. An address with a handle is not kept."""
    addresses = [fields[name] for name in (*_URI, "id") if name in fields]
    if "rkey" in fields:
        addresses.append(f"at://{fields.get('did')}/app.bsky.feed.post/{fields['rkey']}")
    for address in addresses:
        if isinstance(address, str) and (match := _BLUESKY_POST.fullmatch(address.strip())):
            did, rkey = filter(None, match.groups())
            return f"at://{did}/app.bsky.feed.post/{rkey}", did
    return None


def post_id(fields: Fields) -> str | None:
    """The post's id or address, unless a spreadsheet has rounded it to `1.48E+18`."""
    for name in (*_URI[:3], *_ID, *_URI[4:]):  # A bare `url` may be a link that many posts share.
        if fields.get(name) is not None:
            text = str(fields[name]).strip()
            if number := _WHOLE_NUMBER.fullmatch(text):
                return re.sub(r"\D", "", number[1])
            if text and not _ROUNDED_ID.fullmatch(text):
                return text
    return None


def is_simulated(fields: Fields) -> bool:
    label = fields.get("simulated")
    flag = _FLAGS.get(str(label).strip().lower())
    if flag is None:
        raise ValueError(f"`simulated` is {label!r:.30}; write true or false")
    return flag


def posted_at(fields: Fields) -> datetime | None:
    """The time of posting if it is in ISO form, taken as UTC where it has no offset."""
    for name in _TIME:
        if fields.get(name):
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(str(fields[name]).strip())
                return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def guessed_words(fields: Fields) -> tuple[str, ...]:
    """The words of `guesses`, as a list or in one cell. A number there is a score."""
    guesses = fields.get("guesses")
    if not guesses or not isinstance(guesses, str | list):
        return ()
    words = re.findall(r"[^\W\d_]{2,}", str(guesses).lower())
    return () if words in (["nan"], ["null"], ["na"]) else tuple(words)
