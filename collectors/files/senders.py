"""Who sent a file's posts, and when. Both need the rest of the file: names, ids, date order."""

import re
import unicodedata
from datetime import UTC, datetime, time
from functools import lru_cache
from typing import Any

from bskywordle.collectors.bluesky.posts import read_time
from bskywordle.collectors.files.entries import named_fields
from bskywordle.collectors.files.fields import Fields, flag, repaired_latin_1
from bskywordle.game.calendar import newest_puzzle, puzzle_date
from bskywordle.game.parsing import normalised
from bskywordle.game.spellings import parse_number, possible_times

_OWNER = "Me"  # Whoever made the export, where it does not name them.
_ROLES = frozenset({"sender", "user", "sender_id", "contact", "address", "name", "from_me", "type"})
_NAME_KEYS = ("handle", "acct", "screenname", "username", "realname", "name", "displayname", "did")
_NOBODY = frozenset(
    {"", "-", "n/a", "nan", "none", "null", "unknown", "(unknown)", "anonymous", "[deleted]"}
    | {"deleted account", "deleted user"}
)
# WhatsApp's mark for a stranger, Discord's old discriminator, Signal's number, a float's zero.
_DECORATION = re.compile(r"\A~ ?|#\d{4}\Z| \(\+\d+\)\Z|(?<=\d)\.0\Z")
_NUMBER_AFTER_NAME = re.compile(r" \((\+\d+)\)\Z")
_MAX_NAME_LENGTH = 80
_MAX_NAMES_REMEMBERED = 100_000
_MAX_DAYS_FROM_PUZZLE = 2


class Senders:
    def __init__(self) -> None:
        self._first_seen: dict[str, tuple[str, str]] = {}
        """For each name, whatever its case: its first spelling, and the id that came with it."""
        self._names_by_id: dict[str, str] = {}
        self._date_order = ""
        self._puzzle = newest_puzzle()

    def learn(self, fields: Fields) -> None:
        """Note an id's name. Slack names people in its list of users and in some messages only."""
        person = fields.get("sender_id") or fields.get("user") or fields.get("id")
        name = _name(fields["profile"]) if isinstance(fields["profile"], dict) else ""
        if name and isinstance(person, str) and len(self._names_by_id) < _MAX_NAMES_REMEMBERED:
            self._names_by_id.setdefault(person, name)

    def name(self, fields: Fields) -> str | None:
        """The sender's name, spelled as it first was. A second person of that name gets an id."""
        if _ROLES.isdisjoint(fields) or "not_the_authors" in fields:
            return None
        if _is_from_owner(fields):
            return _OWNER
        name, person = self._name_and_id(fields)
        if not name:
            return None
        folded = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").rstrip(".")
        first = self._first_seen.get(folded)
        if first is None or (person and not first[1]):
            first = (first[0] if first else name, person)
            if len(self._first_seen) < _MAX_NAMES_REMEMBERED:
                self._first_seen[folded] = first
        return first[0] if person in ("", first[1]) else f"{name} {person}"

    def id(self, fields: Fields) -> str | None:
        """The sender's id or number, where the file gives one beside the name."""
        if _ROLES.isdisjoint(fields) or "not_the_authors" in fields or _is_from_owner(fields):
            return None
        number = _NUMBER_AFTER_NAME.search(str(fields.get("sender")))
        person = self._name_and_id(fields)[1] or _name(fields.get("address"))
        return person or (number[1] if number else None)

    def _name_and_id(self, fields: Fields) -> tuple[str, str]:
        given, user = fields.get("sender"), fields.get("user")
        if isinstance(user, str) and user in self._names_by_id:
            return self._names_by_id[user], user
        person = given.get("id") if isinstance(given, dict) else fields.get("sender_id")
        person = _name(person) if person else ""
        name = _name(given or fields.get("contact")) or _name(user) or self._names_by_id.get(person)
        return name or _name(fields.get("address")) or _name(fields.get("name")) or person, person

    def time(self, fields: Fields, puzzle: int | None) -> datetime | None:
        """When the post was sent.

        The date of its puzzle, or else of the last one, tells whether 06/11 is June or November.
        """
        self._puzzle = self._puzzle if puzzle is None else puzzle
        if not (written := str(fields.get("time") or fields.get("clock") or "")):
            return None
        if fields.get("time") and ":" in str(fields.get("clock")) and ":" not in written:
            written += f" {fields['clock']}"
        if "/" not in written and (moment := read_time(written)):
            return moment
        day = _noon(self._puzzle)
        times = possible_times(written, day.year)
        if (usual := times.get(self._date_order)) and _is_near(usual, day):
            return usual
        if not times:
            return None
        nearest = min(times, key=lambda order: abs(times[order] - day))
        if _is_near(times[nearest], day) and len(set(times.values())) == len(times):
            self._date_order = nearest
        return times.get(self._date_order, times[nearest])


def _is_from_owner(fields: Fields) -> bool:
    """A phone files a sent message under the person who received it. Android calls it type 2."""
    if "from_me" in fields and flag(fields["from_me"]):
        return True
    if "type" not in fields or any(fields.get(role) for role in ("sender", "user", "sender_id")):
        return False
    kind = str(fields["type"]).lower()
    return kind in ("outgoing", "sent") or ("address" in fields and parse_number(kind) == 2)


@lru_cache(maxsize=64)
def _noon(puzzle: int) -> datetime:
    return datetime.combine(puzzle_date(puzzle), time(12), UTC)


def _is_near(moment: datetime, day: datetime) -> bool:
    return abs(moment - day).days < _MAX_DAYS_FROM_PUZZLE


def _name(value: Any) -> str:
    if isinstance(value, dict):
        person = named_fields(value)
        value = next((person[key] for key in _NAME_KEYS if person.get(key)), person.get("id"))
    return clean_name(str(value)) if type(value) in (str, int, float) else ""


def clean_name(text: str) -> str:
    """A sender's or group's name on one line, without invisible marks; empty for a placeholder."""
    text = text[: 4 * _MAX_NAME_LENGTH].replace("\0", "")
    if not text.isascii():
        text = repaired_latin_1(text).encode("utf-8", "replace").decode()
        text = unicodedata.normalize("NFC", normalised(text))
    name = _DECORATION.sub("", " ".join(text.split()))[:_MAX_NAME_LENGTH].strip()
    return "" if name.lower() in _NOBODY else name
