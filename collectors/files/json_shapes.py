"""Finding the records in a JSON value: a list, a page of results, a data frame, a map by id."""

from collections.abc import Collection, Iterator
from typing import Any

from bskywordle.collectors.files.entries import Record, Row, field_name
from bskywordle.collectors.files.fields import ENVELOPES, as_grid
from bskywordle.game.parsing import find_games

WHOLE_FILE = "the document"
"""The place of a JSON value that fills its file."""

_WRAPPERS = frozenset(
    {"posts", "feed", "records", "messages", "tweets", "statuses", "data", "items", "results"}
    | {"chats", "ordereditems", "shares", "answers", "words", "thread", "messagelist"}
)
_INHERITED = ("simulated", "puzzle", "player", "chat", "channel", "guild")
# Where a wrapper of messages has its chat's id, and its title.
_CHAT_KEYS = (("id", "thread_path"), ("name", "title", "threadName", "room_name", "displayName"))


def unwrapped(place: str, value: Any, names: Collection[str]) -> Iterator[Record]:
    """The value as one record, or the records in it. A record has a key among `names`."""
    count = 0
    waiting: list[tuple[Any, Row]] = [(value, {})]
    while waiting:
        member, labels = waiting.pop()
        if (inner := _members(member, names)) is not None:
            labels = labels | inherited(member) if isinstance(member, dict) else labels
            waiting += [(each, labels) for each in reversed(inner)]
        elif member is value:
            yield Record(place, value)
        else:
            count += 1
            own_place = f"{place}, record {count}".removeprefix(f"{WHOLE_FILE}, ")
            yield Record(own_place, _labelled(member, labels) if labels else member)


def inherited(wrapper: Row) -> Row:
    """What a wrapper says of all its records, such as that they are simulated, or one chat's."""
    labels = {key: wrapper[key] for key in _INHERITED if wrapper.get(key)}
    if "messages" in wrapper or "MessageList" in wrapper:
        chat_id, title = (next(filter(None, map(wrapper.get, keys)), None) for keys in _CHAT_KEYS)
        return {"chat": {"id": chat_id, "name": title}} | labels if chat_id or title else labels
    return labels


def _labelled(member: Any, labels: Row) -> Row:
    """A record's own fields come first, but nothing that a simulated wrapper holds is real."""
    record = labels | (member if isinstance(member, dict) else {"text": member})
    is_column = isinstance(labels.get("simulated", []), list | dict)
    return record if is_column else record | {"simulated": labels["simulated"]}


def _members(value: Any, names: Collection[str]) -> list[Any] | None:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get("text"), str):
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
    if any(map(as_grid, value.values())):
        return None
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner]
    return _joined(lists) or [inner for inner in value.values() if isinstance(inner, dict)] or None


def _is_record(value: dict[str, Any], names: Collection[str]) -> bool:
    inner = [cell for key, cell in value.items() if field_name(key) in ENVELOPES]
    keys = (key for fields in (value, *inner) if isinstance(fields, dict) for key in fields)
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
