"""Records from JSON Lines, and what they share with a JSON document."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Fault, Record, field_name
from bskywordle.collectors.files.json_frames import frame_rows
from bskywordle.collectors.files.text import Line, overlong

_DECODER = json.JSONDecoder(strict=False)
_LISTS = frozenset(
    {"posts", "feed", "records", "messages", "tweets", "statuses", "data", "items", "results"}
    | {"chats", "ordereditems", "shares", "answers", "words"}
)
_TOO_DEEP = f"nested deeper than {limits.NESTING} levels"
_TOO_LONG = f"longer than {limits.RECORD_CHARACTERS:,} characters"
_OBJECT_LINE = re.compile(r'\s*\{\s*".*\}\s*,?\s*')
_LINES_SNIFFED = 20


class JsonError(Exception):
    """What is wrong with one value. The rest of the file may be sound."""


def decode_value(text: str, start: int) -> tuple[Any, int]:
    """The JSON value at `start`, and its end."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise JsonError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        reached = len(text) if error.msg.startswith("Unterminated") else error.pos
        if reached - start > limits.RECORD_CHARACTERS:  # Only its start is in view.
            raise JsonError(_TOO_LONG) from None
        raise JsonError(f"not valid JSON ({error.msg.removesuffix(' at').lower()})") from None
    except ValueError:
        raise JsonError("a number of thousands of digits") from None
    if end - start <= 2 * limits.NESTING:
        return value, end
    if end - start > limits.RECORD_CHARACTERS:
        raise JsonError(_TOO_LONG)
    if text.count("{", start, end) + text.count("[", start, end) > limits.NESTING:
        _check_nesting(value)
    return value, end


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(limits.NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise JsonError(_TOO_DEEP)


def is_json_lines(head: str) -> bool:
    """Whether most of the first lines are objects. A title or a broken line may be among them."""
    *whole, last = head.split("\n")
    lines = [line for line in whole or [last] if line.strip()][:_LINES_SNIFFED]
    objects = sum(_OBJECT_LINE.fullmatch(line) is not None for line in lines)
    return objects > 0 and 2 * objects >= len(lines)


def json_lines(lines: Iterable[Line], names: Collection[str]) -> Iterator[Record | Fault]:
    for number, line in lines:
        if len(line) > limits.RECORD_CHARACTERS:
            yield overlong(number)
            continue
        text = line.strip(" \t\xa0\0,")
        position = len(text) if text.startswith(("#", "//", "```")) else 0
        try:
            while position < len(text):  # Files joined with no line end put two on a line.
                value, position = decode_value(text, position)
                yield from unwrapped(f"line {number}", value, names)
        except JsonError as error:
            yield Fault(f"line {number}", str(error))


def unwrapped(place: str, value: Any, names: Collection[str]) -> list[Record]:
    """The value as one record, or the records in it if it is a list or a page of results."""
    members = _members(value, names)
    if members is None:
        return [Record(place, value)]
    return [
        Record(f"{place}, record {count}", record.value)
        for count, member in enumerate(members, 1)
        for record in unwrapped(place, labelled_like(value, member), names)
    ]


def labelled_like(wrapper: Any, member: Any) -> Any:
    """What a simulated wrapper holds is simulated too."""
    if not isinstance(wrapper, dict) or not wrapper.get("simulated"):
        return member
    fields = member if isinstance(member, dict) else {"text": member}
    if isinstance(wrapper["simulated"], list | dict) and "simulated" in fields:
        return member  # A column of labels, of which the member has its own.
    return fields | {"simulated": wrapper["simulated"]}


def _members(value: Any, names: Collection[str]) -> list[Any] | None:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get("text"), str):
        return None
    if (rows := frame_rows(value, names)) or "text" in value:
        return rows
    for key, inner in value.items():
        if field_name(key) in _LISTS and isinstance(inner, list | dict):
            return inner if isinstance(inner, list) else [inner]
    if any(field_name(key) in names for key in value):
        return None
    return _joined([inner for inner in value.values() if isinstance(inner, list)])


def _joined(lists: list[list[Any]]) -> list[Any] | None:
    """The longest list with those that hold the same kind of thing, such as one for each day."""
    longest = max(lists, key=len, default=None)
    if not longest:
        return longest
    return [member for each in lists if each and _alike(each[0], longest[0]) for member in each]


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() <= other.keys() or one.keys() > other.keys()
    return type(one) is type(other)
