"""Finding a post's text, identity and labels in a record, whichever program wrote it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from textwrap import indent
from typing import Any

from bskywordle.collectors.bluesky.posts import POST_URI, WEB_POST_URL, alt_texts, post_uri
from bskywordle.collectors.files.entries import field_name
from bskywordle.collectors.files.json_shapes import ENVELOPES, unwrapped
from bskywordle.game.parsing import find_games

# Each role, and the names that can fill it, best first. Stored keys depend on this first table.
_POST_ROLES = {
    "full_text": "fulltext",
    "text": "text tweettext posttext recordtext postrecordtext messagetext rawcontent content "
    "contents body message tweet post share",
    "uri": "uri posturi aturi posturl tweeturl permalink",
    "url": "url",
    "id": "postid tweetid statusid messageid idstr id",
    "time": "postedat createdat recordcreatedat timestamp tweetdate datetime date",
    "simulated": "simulated issimulated",
    "guesses": "guesses",
    "share_key": "sharekey",
    "account_token": "accounttoken",
    "source": "source",
    "did": "did",
    "rkey": "rkey",
}
_CHAT_ROLES = {
    "sender": "player playername sendername sender authorhandle authorname author fromname from "
    "handle screenname userscreenname username",
    "contact": "contactname",
    "user": "user",
    "profile": "userprofile profile",
    "sender_id": "fromid authorid senderid userid",
    "address": "authordid did phonenumber sourceserviceid sourceuuid address handleid",
    "name": "account creator displayname name yourname",
    "from_me": "isfromme fromme issent",
    "type": "direction type",
    "group": "group",
    "chat": "chatname chattitle chatsession channelname groupname roomname threadname channel chat",
    "chat_id": "chatid channelid groupid roomid chatidentifier",
    "chat_only": "chat chatname chattitle chatsession chatid chatidentifier channel channelname "
    "channelid groupid groupname roomid roomname guild guildid sender sendername senderid from "
    "fromid fromname contactname isfromme fromme issent direction address phonenumber handleid "
    "sourceserviceid sourceuuid ts reactions attachments",
    "posts_only": "did rkey cid idstr tweetid fulltext retweetcount publicmetrics "
    "edithistorytweetids lang authorhandle reblogscount",
    "time": "dateunixtime " + _POST_ROLES["time"] + " sentat messagedate timestampms ts "
    "originserverts published createdutc createddate readabledate",
    "clock": "time",
    "forwarded_from": "forwardedfrom",
    "embed": "embed",
    "images": "mediaattachments attachments attachment images",
    "alt": "alt alttext imagealt",
    "replies": "replies comments children",
    "parent": "parent reply",
    "quote": "quote quotedstatus quotedtweet referencedmessage",
}
_ROLES = {role: names.split() for role, names in (_POST_ROLES | _CHAT_ROLES).items()}
POST_NAMES = frozenset(" ".join(_POST_ROLES.values()).split())
SENDER_HEADINGS = frozenset({*_ROLES["sender"], *_ROLES["contact"], "user", "name"})

_TEXT_ROLES = frozenset({"full_text", "text", "uri", "url", "id", "time", "guesses", "source"})
_NESTING_ROLES = frozenset({"replies", "parent", "quote", "embed"})
_IMAGE_ROLES = frozenset({"embed", "images", "alt"})
_MAX_FIELDS_REMEMBERED = 200
_ROUNDED_ID = re.compile(r"[\d.,]+e\+\d+|nan|null|none|n/?a", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,]0{1,2})?")
_POST_ADDRESS = re.compile(r"\w+://(?![^/]*(?:nyt|powerlanguage))[^/]+/(?:[^/]*\d|[^/]+/[^/])")
_TOKEN = re.compile(r"[!-~]{1,600}")
_FORMULA_GUARD = re.compile(r"\A'(?=['=+@＝＋－＠-])")
_WORD = re.compile(r"[^\W\d_]{2,}")
_TILE_AS_LATIN_1 = "\xf0\x9f\x9f"
_FLAGS = dict.fromkeys(("true", "1", "1.0", "yes", "y", "t"), True) | dict.fromkeys(
    ("false", "0", "0.0", "no", "n", "f", "", "none", "null", "nan", "na", "n/a"), False
)

Fields = dict[str, Any]


def post_fields(value: Any) -> Fields:
    """A record's values by role, with those in the envelopes inside it, such as `record`."""
    if not isinstance(value, dict):
        return {"text": value} if isinstance(value, str) else {}
    lay_out = _layout if len(value) <= _MAX_FIELDS_REMEMBERED else _layout.__wrapped__
    roles, envelopes = lay_out(tuple(value))
    fields: Fields = {}
    for heading in envelopes:
        if isinstance(value[heading], dict):
            fields |= post_fields(value[heading])
    for heading, role in roles:
        cell = value[heading]
        if cell is None or cell == "":
            fields.setdefault(role, "")
        elif not isinstance(cell, dict) or role not in _TEXT_ROLES:
            fields[role] = cell
    return fields


@lru_cache(maxsize=64)
def _layout(headings: tuple[str, ...]) -> tuple[list[tuple[str, str]], list[str]]:
    """The headings that have a role, best last, and those that may be envelopes."""
    by_name = {field_name(heading): heading for heading in reversed(headings)}
    roles = [
        (by_name[name], role)
        for role, names in _ROLES.items()
        for name in reversed(names)
        if name in by_name
    ]
    return roles, [heading for name, heading in by_name.items() if name in ENVELOPES]


def post_text(fields: Fields) -> str | None:
    text = fields.get("full_text") or fields.get("text", fields.get("full_text"))
    if isinstance(text, str):
        return _from_latin_1(text) if _TILE_AS_LATIN_1 in text else text
    if isinstance(text, bytes):  # Some Parquet writers do not mark text as such.
        return text.decode("utf-8", "replace")
    if isinstance(text, list):  # Telegram splits a message at each link and hashtag.
        return "".join(map(_telegram_part, text))
    return None


def _telegram_part(part: object) -> str:
    if not isinstance(part, dict):
        return str(part)
    text = str(part.get("text"))
    return indent(text, "> ") if part.get("type") == "blockquote" else text


def _from_latin_1(text: str) -> str:
    """Messenger and Instagram export each byte of UTF-8 as a character. Nothing is lost."""
    return text.encode("latin-1", "replace").decode("utf-8", "replace")


def repaired_latin_1(name: str) -> str:
    """A name from Messenger as it was meant. Any other name fails the round trip, and is kept."""
    with suppress(UnicodeError):
        return name.encode("latin-1").decode()
    return name


def cells_with_games(row: dict[str, Any]) -> dict[str, tuple[str, tuple[object, ...]]]:
    """For a row with no usual text column: each heading's cell and its games, if it has any."""
    found = ((heading, cell) for heading, cell in row.items() if isinstance(cell, str))
    return {
        heading: (cell, tuple(game.outcome for game in games))
        for heading, cell in found
        if (games := find_games(cell))
    }


def image_descriptions(fields: Fields) -> list[str]:
    """The alt texts of a post's images, as Bluesky, Mastodon, Discord or a table gives them."""
    if _IMAGE_ROLES.isdisjoint(fields):
        return []
    texts = [*(alt_texts(fields) if "embed" in fields else ()), fields.get("alt")]
    if isinstance(images := fields.get("images"), list):
        described = (image for image in images if isinstance(image, dict))
        texts += [image.get(key) for image in described for key in ("alt", "description", "name")]
    return [text for text in texts if text and isinstance(text, str)]


def nested_posts(fields: Fields) -> Iterator[tuple[Fields, bool]]:
    """The replies, parents and quotes inside a post, at any depth, and whether each is a quote."""
    waiting = [(fields, False)]
    while waiting:
        outer, outer_is_quote = waiting.pop()
        for role in sorted(_NESTING_ROLES.intersection(outer)):
            is_quote = outer_is_quote or role in ("quote", "embed")
            if not isinstance(value := outer[role], dict | list):
                continue
            for record in unwrapped("", value, POST_NAMES):
                inner = {"simulated": outer.get("simulated", False)} | post_fields(record.value)
                waiting.append((inner, is_quote))
                if post_text(inner) is not None:
                    yield inner, is_quote


def has_nested_posts(fields: Fields) -> bool:
    return not _NESTING_ROLES.isdisjoint(fields)


def bluesky_post(fields: Fields) -> tuple[str | None, str | None]:
    """The post's at:// URI and its author's DID. An address with a handle is not kept."""
    address = fields.get("uri") or fields.get("url") or fields.get("id")
    if "rkey" in fields and not fields.get("uri"):
        address = post_uri(fields.get("did"), fields["rkey"])
    if isinstance(address, str):
        address = address.strip()
        if match := POST_URI.fullmatch(address):
            return address, match["did"]
        if match := WEB_POST_URL.fullmatch(address):
            return post_uri(match["did"], match["rkey"]), match["did"]
    author = fields.get("sender")
    did = fields.get("address") or (author.get("did") if isinstance(author, dict) else author)
    return None, did.strip() if isinstance(did, str) and did.startswith("did:") else None


def post_id(fields: Fields) -> str | None:
    """The post's id or address, unless a spreadsheet has rounded it to `1.48E+18`."""
    for role in ("uri", "id"):
        if role in fields and (text := str(fields[role]).strip()):
            if text.isdigit():
                return text
            if number := _WHOLE_NUMBER.fullmatch(text):
                return re.sub(r"\D", "", number[1])
            if not _ROUNDED_ID.fullmatch(text):
                return text
    return None


def own_url(fields: Fields, text: str) -> str | None:
    """The `url`, if it is the post's own address and not a link that many posts may hold."""
    url = fields.get("url")
    if isinstance(url, str) and _POST_ADDRESS.match(url := url.strip()) and url not in text:
        return url
    return None


def exported_token(fields: Fields, role: str) -> str | None:
    """A value that `export` wrote, without the apostrophe that kept it from being a formula."""
    value = fields.get(role)
    if isinstance(value, str) and _TOKEN.fullmatch(value := value.strip().removeprefix("'")):
        return value
    return None


def without_formula_guards(fields: Fields) -> Fields:
    """An exported row with its names as they were. In CSV an apostrophe precedes `=` and `+`."""
    names = {role: fields[role] for role in ("sender", "group") if role in fields}
    return fields | {role: _FORMULA_GUARD.sub("", str(name)) for role, name in names.items()}


def flag(value: object) -> bool | None:
    """True or false as a table writes it, or None for anything else."""
    return value if isinstance(value, bool) else _FLAGS.get(str(value).strip().lower())


def guessed_words(fields: Fields) -> tuple[str, ...]:
    """The words of `guesses`, as a list or in one cell. A number there is a score."""
    guesses = fields.get("guesses")
    if not guesses or not isinstance(guesses, str | list):
        return ()
    words = _WORD.findall(str(guesses).lower())
    return () if words in (["nan"], ["null"], ["na"]) else tuple(words)
