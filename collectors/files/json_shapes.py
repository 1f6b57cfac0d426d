"""Finding the records in a JSON value: a list, a page of results, a data frame, a map by id."""

from collections.abc import Collection, Iterator
from typing import Any

from bskywordle.collectors.files.entries import Record, field_name
from bskywordle.game.parsing import find_games

WHOLE_FILE = "the document"
"""The place of a JSON value that fills its file."""
ENVELOPES = frozenset(
    {"post", "record", "value", "commit", "payload", "tweet", "extendedtweet", "object", "content"}
)
"""Keys under which a post keeps some of its own fields."""

_WRAPPERS = frozenset(
    {"posts", "feed", "records", "messages", "tweets", "statuses", "data", "items", "results"}
    | {"chats", "ordereditems", "shares", "answers", "words", "thread"}
)


def unwrapped(place: str, value: Any, names: Collection[str]) -> Iterator[Record]:
    """The value as one record, or the records in it. A record has a key among `names`."""
    if (members := _members(value, names)) is None:
        yield Record(place, value)
        return
    count, waiting = 0, [labelled_like(value, member) for member in reversed(members)]
    while waiting:
        member = waiting.pop()
        if (inner := _members(member, names)) is None:
            count += 1
            yield Record(f"{place}, record {count}".removeprefix(f"{WHOLE_FILE}, "), member)
        else:
            waiting += [labelled_like(member, each) for each in reversed(inner)]


def is_plain_post(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("text"), str)


def labelled_like(wrapper: Any, member: Any) -> Any:
    """What a simulated wrapper holds is simulated too, and a chat's messages are that chat's."""
    if isinstance(wrapper, dict) and isinstance(member, dict) and (chat := _chat_of(wrapper)):
        member = {"chat": chat} | member
    if not isinstance(wrapper, dict) or not wrapper.get("simulated"):
        return member
    fields = member
    if not isinstance(member, dict):
        fields = {"records" if isinstance(member, list) else "text": member}
    if isinstance(wrapper["simulated"], list | dict) and "simulated" in fields:
        return member  # A column of labels, of which the member has its own.
    return fields | {"simulated": wrapper["simulated"]}


def _chat_of(wrapper: dict[str, Any]) -> dict[str, Any] | None:
    """A chat's id and name, if `wrapper` is its export: Discord's, Telegram's or Messenger's."""
    if isinstance(named := wrapper.get("channel") or wrapper.get("chat"), dict):
        return named
    if "messages" not in wrapper:
        return None
    return {
        "id": wrapper.get("id") or wrapper.get("thread_path"),
        "name": wrapper.get("name") or wrapper.get("title") or wrapper.get("room_name"),
    }


def _members(value: Any, names: Collection[str]) -> list[Any] | None:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or is_plain_post(value):
        return None
    if (rows := _frame_rows(value, names)) or "text" in value:
        return rows
    for key, inner in value.items():
        if field_name(key) in _WRAPPERS and isinstance(inner, list | dict):
            return inner if isinstance(inner, list) else [inner]
    if _is_record(value, names):
        return None
    if any(isinstance(cell, str) and find_games(cell) for cell in value.values()):
        # Texts by id, or else a record whose text has an unusual name.
        by_id = all(any(map(str.isdigit, key)) for key in value)
        return list(value.values()) if by_id else None
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner]
    return _joined(lists) or [inner for inner in value.values() if isinstance(inner, dict)] or None


def _is_record(value: dict[str, Any], names: Collection[str]) -> bool:
    inner = [cell for key, cell in value.items() if key in ENVELOPES and isinstance(cell, dict)]
    keys = (key for fields in (value, *inner) for key in fields)
    return any(field_name(key) in names for key in keys if key != "simulated")


def _joined(lists: list[list[Any]]) -> list[Any]:
    """The longest list with those that hold the same kind of thing, such as one for each day."""
    longest = max(lists, key=len, default=[])
    return [member for each in lists if _alike(each[0], longest[0]) for member in each]


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() <= other.keys() or one.keys() > other.keys()
    return type(one) is type(other)


def _frame_rows(value: dict[str, Any], names: Collection[str]) -> list[Any] | None:
    """The rows of a table that is stored by row label, as headings and data, or by column."""
    parts = list(value.values())
    if not parts or not all(isinstance(part, dict | list) and part for part in parts):
        return None
    if all(map(_is_row_label, value)):
        return parts
    if isinstance(headings := value.get("columns"), list) and "data" in value:
        return [
            dict(zip(map(str, headings), row, strict=False)) if isinstance(row, list) else row
            for row in value["data"]
        ]
    return _transposed(value) if any(field_name(key) in names for key in value) else None


def _is_row_label(key: str) -> bool:
    """Whether a key numbers or identifies a row, and does not name a field."""
    return key[:1].isdigit() or key.startswith("at://")


def _transposed(table: dict[str, Any]) -> list[Any] | None:
    columns = {
        heading: cells if isinstance(cells, dict) else {str(n): c for n, c in enumerate(cells)}
        for heading, cells in table.items()
    }
    labels = next(iter(columns.values())).keys()
    if not all(map(_is_row_label, labels)) or any(c.keys() != labels for c in columns.values()):
        return None
    if any(isinstance(cell, dict) for cell in table.get("text", ())):  # Telegram's split message.
        return None
    return [{heading: cells[label] for heading, cells in columns.items()} for label in labels]
