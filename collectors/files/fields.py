"""Finding a post's text, identity and labels in a record, whichever program wrote it."""

import ast
import json
import re
from contextlib import suppress
from functools import lru_cache
from textwrap import indent
from typing import Any

from bskywordle.collectors.bluesky.posts import POST_URI, WEB_POST_URL, alt_texts, post_uri
from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Row, field_name
from bskywordle.game.calendar import puzzle_on
from bskywordle.game.grids import TILES, WINNING_ROWS, has_tiles
from bskywordle.game.parsing import find_games, normalised
from bskywordle.game.patterns import WORD_LENGTH
from bskywordle.game.spellings import parse_number, possible_dates

# Each role, and the names that can fill it, best first. Stored keys depend on this first table.
_POST_ROLES = {
    "full_text": "fulltext",
    "text": "text tweettext posttext recordtext postrecordtext messagetext rawcontent content "
    "contents body message tweet post share",
    "uri": "uri posturi aturi posturl tweeturl permalink",
    "url": "url",
    "id": "postid tweetid statusid messageid idstr id",
    "time": "postedat createdat recordcreatedat timestamp tweetdate datetime date datesent",
    "simulated": "simulated issimulated",
    "guesses": "guesses",
    "share_key": "sharekey",
    "account_token": "accounttoken",
    "source": "source",
    "did": "did",
    "rkey": "rkey",
}
_OTHER_ROLES = {
    "url": "url link postlink tweetlink messagelink statusurl messageurl weburl bskyurl href",
    "time": f"dateunixtime {_POST_ROLES['time']} sentat messagedate timestampms ts originserverts "
    "commitrecordcreatedat published createdutc createddate createddatetime originalarrivaltime "
    "readabledate",
    "clock": "time",
    "sender": "player playername sendername imdisplayname sender authorhandle authorname author "
    "fromname from handle screenname userscreenname username attributedto actor sourcename spieler "
    "absender jugador jogador joueur",
    "contact": "contactname",
    "user": "user",
    "profile": "userprofile profile contact",
    "sender_id": "playerid fromid authorid senderid userid",
    "address": "authordid did phonenumber sourceserviceid sourceuuid address handleid",
    "name": "account creator displayname name yourname nickname who person naam nom nombre nome",
    "from_me": "isfromme fromme issent outgoing",
    "type": "direction type kind messagetype event",
    "group": "group",
    "chat": "chatname chattitle chatsession channelname groupname roomname channel chat",
    "chat_id": "chatid channelid groupid roomid chatidentifier",
    # A record with the first of these two roles is a chat's message, unless it has the second.
    "chats_only": "chat chatname chattitle chatsession chatid chatidentifier channel channelname "
    "channelid groupid groupname roomid roomname guild guildid serverid sender sendername senderid "
    "absender from fromid fromname contactname isfromme fromme issent direction phonenumber "
    "handleid sourceserviceid sourceuuid",
    "posts_only": "uri did rkey idstr tweetid fulltext authorhandle",
    "forwarded_from": "forwardedfrom savedfrom forwardsendername forwardfrom",
    "is_forward": "isforwarded forwarded forwardorigin fwdfrom associatedmessageguid",
    "embed": "embed",
    "images": "mediaattachments attachments attachment images",
    "alt": "alt alttext imagealt",
    "replies": "replies comments children",
    "parent": "parent reply",
    "quote": "quote quotedstatus quotedtweet referencedmessage forwardedmessage messagesnapshots "
    "reblog",
    "puzzle": "puzzle puzzlenumber puzzleno puzzleid wordle wordlenumber wordleno wordleid "
    "puzzlenum wordlenum wordleday gamenumber gameno daynumber dayoffset number gameid day",
    "score": "tries attempts numguesses guesscount score guesses result",
    "grid": "grid board emojigrid squares tiles pattern rows evaluations",
    "game": "gamename game",
    "hard_mode": "hardmode ishardmode hard",
}
_ROLES = {role: names.split() for role, names in (_POST_ROLES | _OTHER_ROLES).items()}
# Slack, Discord's table and data package, and Google Chat have no one field of their own.
_CHAT_LAYOUTS = (
    *({"ts", "user"}, {"authorid", "content", "attachments"}),
    *({"contents", "attachments"}, {"creator", "topicid"}),
)
POST_NAMES = frozenset(" ".join(_POST_ROLES.values()).split())
HEADINGS = POST_NAMES.union(*map(_ROLES.__getitem__, ("sender", "contact", "user", "name", "grid")))
ENVELOPES = frozenset(
    {"post", "record", "value", "commit", "payload", "tweet", "extendedtweet", "object", "content"}
    | {"body", "message", "text", "chatitem", "standardmessage", "channelidentity"}
    | {"data", "envelope", "datamessage", "syncmessage", "sentmessage", "groupinfo"}
)
"""Keys under which a post keeps some of its own fields."""

_TEXT_ROLES = frozenset({"full_text", "text", "uri", "url", "id", "time", "guesses", "source"})
_IMAGE_ROLES = frozenset({"embed", "images", "alt"})
# How programs write a missing value. Letter case matters: Nan and Null are names.
_MISSING = frozenset({"", "nan", "NaN", "null", "NULL", "none", "None", "n/a", "N/A", "NA", "<NA>"})
_OTHER_PEOPLES = re.compile("quot|repl[iy]|parent|forward|retweet")
_MAX_FIELDS_REMEMBERED = 200
_ROUNDED_ID = re.compile(r"[\d.,]+e\+\d+|nan|null|none|n/?a", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,]0{1,2})?")
_POST_ADDRESS = re.compile(r"\w+://(?![^/]*(?:nyt|powerlanguage))[^/]+/(?:[^/]*\d|[^/]+/[^/])")
_TOKEN = re.compile(r"[!-~]{1,600}")
_FORMULA_GUARD = re.compile(r"\A'(?=['=+@＝＋－＠-])")
_WORD = re.compile(r"[^\W\d_]{2,}")
_TILE_AS_LATIN_1 = "\xf0\x9f\x9f"
_TILE_NAMES = {"absent": "⬛", "present": "🟨", "correct": "🟩"}  # As the game saves its state.
_FLAGS = dict.fromkeys(("true", "1", "1.0", "yes", "y", "t"), True) | dict.fromkeys(
    ("false", "0", "0.0", "no", "n", "f", "", "none", "null", "nan", "na", "n/a"), False
)

Fields = dict[str, Any]


def post_fields(value: Any) -> Fields:
    """A record's values by role, with those in the envelopes inside it, such as `record`."""
    if type(value) is not dict and not isinstance(value := _decoded(value), dict):
        return {"text": value} if isinstance(value, str) else {}
    lay_out = _layout if len(value) <= _MAX_FIELDS_REMEMBERED else _layout.__wrapped__
    roles, envelopes = lay_out(tuple(value))
    fields: Fields = {}
    for heading in envelopes:
        if isinstance(envelope := _decoded(value[heading]), dict):
            fields |= post_fields(envelope)
    for heading, role in roles:
        if type(cell := value[heading]) is str and cell[:1] in "{[":
            cell = _decoded(cell)
        if cell is None or (type(cell) in (str, float) and str(cell) in _MISSING):
            fields.setdefault(role, "")
        elif not isinstance(cell, dict) or role not in _TEXT_ROLES:
            fields[role] = cell
    if "text" not in fields:  # The post may be JSON in a cell of any name.
        inner = (_decoded(cell) for cell in value.values() if isinstance(cell, str))
        posts = (post_fields(each) for each in inner if isinstance(each, dict))
        return next((post for post in posts if post.keys() & {"text", "type"}), {}) | fields
    return fields


def _decoded(cell: Any) -> Any:
    """What a cell holds as JSON, or as pandas writes an object. Any other cell is kept."""
    if isinstance(cell, str) and cell.startswith(("{", '["', "['", "[{", "[[")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(cell[: limits.MAX_POST_CHARACTERS])))
    return cell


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
    roles += [(headings[0], "chats_only") for names in _CHAT_LAYOUTS if names <= by_name.keys()]
    return roles, [heading for name, heading in by_name.items() if name in ENVELOPES]


def post_text(fields: Fields) -> str | None:
    text = fields.get("full_text") or fields.get("text", fields.get("full_text"))
    if isinstance(text, str):
        # Messenger and Instagram export each byte of UTF-8 as a character. Nothing is lost.
        is_latin_1 = _TILE_AS_LATIN_1 in text
        return text.encode("latin-1", "replace").decode("utf-8", "replace") if is_latin_1 else text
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


def cells_with_games(row: Row) -> dict[str, tuple[str, tuple[object, ...]]]:
    """For a row with no usual text column: each heading's cell and its games, if it has any."""
    return {
        heading: (cell, tuple(game.outcome for game in games))
        for heading, cell in row.items()
        if isinstance(cell, str) and (games := find_games(cell))
        if not _OTHER_PEOPLES.search(field_name(heading))
    }


def as_grid(cell: object) -> str:
    """The rows of tiles in a text, a list of rows or a list of lists, if it has no header."""
    if isinstance(cell := _decoded(cell), list):
        rows = (row if isinstance(row, list) else [row] for row in cell[:7])
        tiles = ((tile for tile in row if isinstance(tile, str)) for row in rows)
        cell = "\n".join("".join(_TILE_NAMES.get(tile, tile) for tile in row) for row in tiles)
    is_grid = isinstance(cell, str) and has_tiles(cell := normalised(cell)) and not find_games(cell)
    return str(cell) if is_grid else ""


def assembled_share(fields: Fields, row: Row) -> str | None:
    """The text of a share whose number, score and grid are in separate fields."""
    grids = [as_grid(fields.get("grid"))]
    if not grids[0]:  # Then it has another name, or each row has a column.
        grids = list(filter(None, map(as_grid, row.values())))
    grid = "\n".join(grids)
    if not grid:
        return None
    if header := next((cell for cell, _ in cells_with_games(row).values()), None):
        return header if has_tiles(normalised(header)) else f"{header}\n\n{grid}"
    game = str(fields.get("game") or "")  # Its number, or in a table of several games its name.
    puzzle = parse_number(str(fields.get("puzzle", game)))
    dates = set(possible_dates(day := str(fields.get("time"))).values())
    if puzzle is None and len(dates) == 1 and ":" not in day:  # A moment has no one puzzle.
        puzzle = puzzle_on(*dates)
    if puzzle is None:
        return None
    score = re.match(r"[1-6X](?=\.0|/6|\*|\Z)", str(fields.get("score")).strip().upper())
    tiles = "".join(tile for tile in grid if tile in TILES)
    is_won = tiles.endswith(WINNING_ROWS)
    stated = (score[0] if score else len(tiles) // WORD_LENGTH) if is_won else "X"
    is_hard = flag(fields.get("hard_mode")) or "*" in str(fields.get("score"))
    name = game if game.replace(" ", "").isalpha() else "Wordle"
    return f"{name} {puzzle} {stated}/6{'*' if is_hard else ''}\n\n{grid}"


def image_descriptions(fields: Fields) -> list[str]:
    """The alt texts of a post's images, as Bluesky, Mastodon, Discord or a table gives them."""
    if _IMAGE_ROLES.isdisjoint(fields):
        return []
    texts = [*(alt_texts(fields) if "embed" in fields else ()), fields.get("alt")]
    if isinstance(images := fields.get("images"), list):
        described = (image for image in images if isinstance(image, dict))
        texts += [image.get(key) for image in described for key in ("alt", "description", "name")]
    return [text for text in texts if text and isinstance(text, str)]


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
        if text := str(fields.get(role, "")).strip():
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
    named = fields.keys() & {"sender", "sender_id", "group", "chat", "chat_id"}
    return fields | {role: _FORMULA_GUARD.sub("", str(fields[role])) for role in named}


def flag(value: object) -> bool | None:
    """True or false as a table writes it, or None for anything else."""
    return value if isinstance(value, bool) else _FLAGS.get(str(value).strip().lower())


def guessed_words(fields: Fields) -> tuple[str, ...]:
    """The words of `guesses`, as a list or in one cell. A number there is a score."""
    guesses = fields.get("guesses")
    return tuple(_WORD.findall(str(guesses).lower())) if isinstance(guesses, str | list) else ()
