"""Who sent a file's posts, and when. Both need the rest of the file: names, ids, date order."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from bskywordle.collectors.bluesky.posts import read_time
from bskywordle.collectors.files.entries import Row, named_fields
from bskywordle.collectors.files.fields import Fields, flag
from bskywordle.game.calendar import newest_puzzle, puzzle_date, puzzle_on
from bskywordle.game.parsing import normalised, with_plain_lines
from bskywordle.game.spellings import parse_number, possible_days, split_time

_OWNER = "Me"  # Whoever made the export, where it does not name them.
_ROLES = frozenset({"sender", "user", "sender_id", "contact", "address", "name", "from_me", "type"})
# Where an object has a person's or a group's name, best first. A name may be in two parts.
_NAME_KEYS = (
    *("systemgivenname systemfamilyname", "profilegivenname profilefamilyname", "handle", "acct"),
    *("screenname", "username", "realname", "name", "displayname", "firstname lastname", "title"),
    *("did", "e164", "id", "userid"),
)
_NOBODY = frozenset(
    {"", "-", "n/a", "unknown", "(unknown)", "anonymous", "[deleted]"}
    | {"deleted account", "deleted user", "facebook user", "handle.invalid"}
)
# WhatsApp's mark for a stranger, Discord's old discriminator, Signal's number, a float's zero.
_DECORATION = re.compile(r"\A~ ?|#\d{4}\Z| \(\+\d+\)\Z|(?<=\d)\.0\Z")
_NUMBER_AFTER_NAME = re.compile(r"(?<= \()\+\d+(?=\)\Z)")
_LASTING_ADDRESS = re.compile(r"did:|[\da-f]{8}-")
_FEDIVERSE_ACTOR = re.compile(r"\Ahttps://([^/]+)/(?:users/|@)([^/]+)\Z")
_MAX_NAME_LENGTH = 80
_MAX_NAMES_REMEMBERED = 100_000
_MAX_DAYS_FROM_PUZZLE = 2


class Sender(NamedTuple):
    name: str
    id: str | None = None


class Senders:
    """The people of one command's files."""

    def __init__(self) -> None:
        self.listed: dict[str, Sender] = {}
        """Whom or which chat an id stands for, where the file lists them apart."""
        self._players: dict[str | Sender, str] = {}
        self._first_of_name: dict[str, Sender] = {}
        self._date_order = ""
        self._puzzle = newest_puzzle()

    def end_file(self) -> None:
        """Ids may mean other people in another file. Slack's, such as U024BE7LH, do not."""
        self.listed = {key: each for key, each in self.listed.items() if key[:1].isupper()}
        self._players = {}

    def learn(self, fields: Fields, row: Row) -> None:
        """Note an entry in Slack's list of users, or in Signal's of contacts, groups and chats."""
        own_id = _name(fields.get("sender_id") or fields.get("user") or fields.get("id"))
        about = fields.get("profile") or fields.get("group")
        if "self" in row:
            self.listed[own_id] = Sender(_OWNER)
        elif chat := self.listed.get(_name(row.get("recipientId"))):
            self.listed[f"chat {own_id}"] = chat
        elif isinstance(about, dict) and len(self.listed) < _MAX_NAMES_REMEMBERED:
            # Signal numbers its contacts anew in each export.
            lasting = _name(about.get("aci") or about.get("e164")) if own_id.isdigit() else own_id
            self.listed.setdefault(own_id, Sender(_name(about), lasting or None))

    def sender(self, fields: Fields) -> Sender | None:
        roles, given = _ROLES.intersection(fields), fields.get("sender")
        if len(roles) > 1 or type(given) is not str or self.listed:
            return self._sender(fields) if roles else None
        return _bare_sender(given)

    def _sender(self, fields: Fields) -> Sender | None:
        if _is_from_owner(fields):
            return Sender(_OWNER)
        given = fields.get("sender") or fields.get("user")
        own_id, address = _id(given) or _name(fields.get("sender_id")), _name(fields.get("address"))
        own_id = "" if "e+" in own_id.lower() else own_id  # A spreadsheet has rounded it.
        listed = self.listed and self.listed.get(own_id or _name(fields.get("user")))
        if listed and listed.name:
            return listed
        name = _name(given) or _name(fields.get("contact")) or address or _name(fields.get("name"))
        # Another address may be a group's, or one of a contact's several numbers.
        own_id = own_id or (address if _LASTING_ADDRESS.match(address) else "")
        return Sender(name or own_id, own_id or None) if name or own_id else None

    def player(self, sender: Sender) -> str:
        """One name for each person: the first that they had. A namesake's gains their id."""
        if known := self._players.get(sender.id or sender):
            return known
        first = self._first_of_name.get(key := name_key(sender.name), sender)
        is_namesake = sender.id and first.id not in (None, sender.id)
        player = f"{sender.name} {sender.id}" if is_namesake else first.name
        if len(self._players) < _MAX_NAMES_REMEMBERED:
            self._first_of_name[key] = Sender(first.name, first.id or sender.id)
            self._players[sender.id or sender] = player
        return player

    def time(self, fields: Fields, puzzle: int | None) -> datetime | None:
        """When the post was sent.

        The date of its puzzle, or else of the last one, tells whether 06/11 is June or November.
        """
        self._puzzle = self._puzzle if puzzle is None else puzzle
        day, clock = fields.get("time"), fields.get("clock")
        if not (written := str(day or clock or "")):
            return None
        if day and clock and ":" in str(clock) and ":" not in written:
            written += "" if written.replace(".", "", 1).isdigit() else f" {clock}"
        if "/" not in written and (moment := read_time(written)):
            return moment
        written, since_midnight = split_time(written)
        midnight, self._date_order = _likeliest_day(written, self._puzzle, self._date_order)
        return midnight and midnight + since_midnight


@lru_cache(maxsize=256)
def _likeliest_day(written: str, puzzle: int, order: str) -> tuple[datetime | None, str]:
    """A date, and the file's order of day and month. Only a date near its puzzle changes that."""
    days = possible_days(written, puzzle_date(puzzle))
    gaps = {each: abs(puzzle_on(day.date()) - puzzle) for each, day in days.items()}
    nearest = min(gaps, key=gaps.__getitem__, default=order)
    near = [each for each, gap in gaps.items() if gap <= _MAX_DAYS_FROM_PUZZLE]
    if near and order not in near and len(set(days.values())) == len(days):
        order = nearest
    return days.get(order, days.get(nearest)), order


@lru_cache(maxsize=_MAX_NAMES_REMEMBERED)
def _bare_sender(given: str) -> Sender | None:
    """Most messages give only a name, which is then read once for each person."""
    return Sender(name, _id(given) or None) if (name := _name(given)) else None


def _is_from_owner(fields: Fields) -> bool:
    """A phone files a sent message under the person who received it. Android calls it type 2."""
    if "from_me" in fields and (isinstance(fields["from_me"], dict) or flag(fields["from_me"])):
        return True
    if "type" not in fields or any(fields.get(role) for role in ("sender", "user", "sender_id")):
        return False
    kind = str(fields["type"]).lower()
    return kind in ("outgoing", "sent") or ("address" in fields and parse_number(kind) == 2)


def _person(value: Row) -> Row:
    """Teams keeps a sender's fields further in, as Signal does a group's."""
    inner = (value.get(key) for key in ("user", "snapshot", "title"))
    return next((_person(each) for each in inner if isinstance(each, dict)), named_fields(value))


def _id(value: Any) -> str:
    if not isinstance(value, dict):
        return number[0] if (number := _NUMBER_AFTER_NAME.search(str(value))) else ""
    person = _person(value)
    return _name(person.get("did") or person.get("id") or person.get("email"))


def _name(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict):
        person = _person(value)
        names = (" ".join(str(person.get(k) or "") for k in keys.split()) for keys in _NAME_KEYS)
        value = next(filter(str.strip, names), None)
    return clean_name(value) if value != "" and type(value) in (str, int, float) else ""


def clean_name(value: object) -> str:
    """A sender's or group's name on one line, without direction marks; empty for a placeholder."""
    text = str(value)[: 4 * _MAX_NAME_LENGTH].replace("\0", "")
    if not text.isascii():
        with suppress(UnicodeError):  # Messenger's names pass this round trip, and others do not.
            text = text.encode("latin-1").decode()
        text = with_plain_lines(text.encode("utf-8", "replace").decode())
        text = unicodedata.normalize("NFC", text) if normalised(text).strip() else ""
    text = _FEDIVERSE_ACTOR.sub(r"\2@\1", text) if text.startswith("https") else text
    name = _DECORATION.sub("", " ".join(text.split()))[:_MAX_NAME_LENGTH].strip()
    return "" if name.lower() in _NOBODY else name


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """What two spellings of one name have in common, whatever their case, width and joiners."""
    return unicodedata.normalize("NFKC", normalised(name)).casefold().replace("’", "'").rstrip(".")
