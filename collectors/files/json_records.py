"""Records from JSON Lines and from JSON documents, by `json` or, for a long document, `ijson`."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Fault, Record, line_records
from bskywordle.collectors.files.json_shapes import WHOLE_FILE, inherited, unwrapped
from bskywordle.errors import InputError
from bskywordle.game.grids import has_tiles

MAX_LOADED_CHARACTERS = 10_000_000
"""A longer document is read in parts of about `CHARACTERS_PER_PART`."""
CHARACTERS_PER_PART = 1_000_000

_DECODER = json.JSONDecoder(strict=False)
# Comments or a Markdown fence may come first. Twitter's archive assigns its array to a variable.
_PREAMBLE = re.compile(r"(?:\s*+(?://|#|```).*+)*+\s*+(?:[\w.]{1,80} ?= ?)?")
_OPENING = re.compile(r'\[\s*+(?:[\[{"]|\]\s*\Z|//|/\*)|\{\s*+(?:["\'}]|//|/\*)')
_BETWEEN_VALUES = re.compile(r"(?:[\s\0,;]++|(?://|#|```).*+)*+")
_OBJECT_LINE = re.compile(r'\s*\{\s*".*\}\s*,?\s*')
_LINES_SAMPLED = 20
_MAX_DEPTH = 1000
_MAX_FIELDS = 1000
_TOO_DEEP = "nested too deeply"
_BY_COLUMN = "{} holds a long JSON table stored by column (line {}). Save it as records."
_LATE_LABEL = "In {}, `simulated` (line {}) comes after the records. Move it before them."


def json_records(
    name: str, head: str, rest: Iterator[str], keys: Collection[str]
) -> Iterator[Record | Fault] | None:
    """The records in a file that begins with `head`, or None if it is not JSON."""
    start = match.end() if (match := _PREAMBLE.match(head)) else 0
    opens = _OPENING.match(head, start)  # A chat export may start with `[` too.
    # A document on one line looks like JSON Lines, but may be longer than any line.
    one_value = head.startswith(("[", "{\n"), start) or "\n" not in head[start:].strip()
    if not (opens and one_value) and _is_json_lines(head):
        return _lines(chain([head], rest), keys)
    if opens:
        values = _document(name, chain(["\n" * head.count("\n", 0, start) + head[start:]], rest))
        return (record for value in values for record in unwrapped(*value, keys))
    return None


def _is_json_lines(head: str) -> bool:
    """Whether most of the first lines are objects. A title or a broken line may be among them."""
    *whole, last = head.split("\n")
    lines = [line for line in whole or [last] if line.strip()][:_LINES_SAMPLED]
    objects = sum(_OBJECT_LINE.fullmatch(line) is not None for line in lines)
    return objects > 0 and 2 * objects >= len(lines)


def _lines(blocks: Iterable[str], keys: Collection[str]) -> Iterator[Record | Fault]:
    for line in line_records(blocks):
        if isinstance(line, Fault):
            yield line
            continue
        try:
            for value in _decoded(line.value):
                yield from unwrapped(line.place, value, keys)
        except (ValueError, RecursionError) as error:
            yield Fault(line.place, f"not valid JSON ({_cause(error)})")


def _decoded(text: str) -> Iterator[Any]:
    """Each value in the text. Files that were joined hold several."""
    position = 0
    while position < len(text):
        if text[position] != "{" and (filler := _BETWEEN_VALUES.match(text, position)):
            position = filler.end()
        if position < len(text):
            value, position = _DECODER.raw_decode(text, position)
            yield value


def _document(name: str, blocks: Iterator[str]) -> Iterator[Record]:
    loaded, size = [], 0
    for block in blocks:
        loaded.append(block)
        if (size := size + len(block)) > MAX_LOADED_CHARACTERS:
            yield from _parts(name, chain(loaded, blocks))
            return
    try:
        values = list(_decoded("".join(loaded)))
    except (ValueError, RecursionError) as error:
        raise _broken(name, getattr(error, "lineno", 1), _cause(error)) from None
    yield from (Record(WHOLE_FILE, value) for value in values)


@dataclass(slots=True)
class _Container:
    """A list or object that is still open, with what it gained since its last part."""

    value: Any
    key: str
    line: int
    position: int
    in_parts: bool = False

    @property
    def is_object(self) -> bool:
        return isinstance(self.value, dict)

    def add(self, key: str, member: Any, position: int) -> bool:
        """Whether a part is now due. An object of a few plain fields is one record, and waits."""
        if isinstance(self.value, list):
            self.value.append(member)
        else:
            self.value[key] = member
            if len(self.value) < _MAX_FIELDS and not isinstance(member, dict | list):
                return False
        return position - self.position > CHARACTERS_PER_PART


def _parts(name: str, blocks: Iterable[str]) -> Iterator[Record]:
    """A long document as short ones: each long list or object is given a part at a time."""
    stack, key = [_Container([], "", 1, 0)], ""
    for line, position, events in _events(name, blocks):
        for event, value in events:
            if event == "map_key":
                key = value
            elif event in ("start_map", "start_array"):
                own_key = key if stack[-1].is_object else ""
                stack.append(
                    _Container({} if event == "start_map" else [], own_key, line, position)
                )
            elif (closes := event in ("end_map", "end_array")) and stack[-1].in_parts:
                yield from _take_part(name, stack, line, position)
                stack.pop()
                stack[-1].in_parts = True
            else:
                key, value = (stack[-1].key, stack.pop().value) if closes else (key, value)
                if key == "simulated" and value and stack[-1].in_parts and stack[-1].is_object:
                    raise InputError(_LATE_LABEL.format(name, line))
                if stack[-1].add(key, value, position):
                    yield from _take_part(name, stack, line, position)
        if len(stack) > _MAX_DEPTH:
            raise _broken(name, line, _TOO_DEEP)
    yield from _take_part(name, stack, 0, 0)


def _take_part(name: str, stack: list[_Container], line: int, position: int) -> Iterator[Record]:
    top = stack[-1]
    part, is_object = top.value, top.is_object
    cells = [key for key in part if not isinstance(part[key], dict | list)] if is_object else []
    if top.key == "simulated" or (top.key and len(cells) > 1 and all(map(str.isdigit, cells))):
        raise InputError(_BY_COLUMN.format(name, top.line))
    label = part.get("simulated") if is_object else None
    # A wrapper's own fields are no record.
    if not is_object or "/6" in str(part) or has_tiles(str(part)):
        labels: dict[str, Any] = {}
        for wrapper, inner in pairwise(stack):
            labels |= inherited(wrapper.value | {inner.key: []}) if wrapper.is_object else {}
        yield Record(f"from line {top.line}", labels | {"records": part} if labels else part)
    top.value = {"simulated": label} if label else type(top.value)()
    top.line, top.position, top.in_parts = line, position, True


def _events(name: str, blocks: Iterable[str]) -> Iterator[tuple[int, int, list[tuple[str, Any]]]]:
    """The parser's events with their line and position. It is fed by line, to name a broken one."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, allow_comments=True, multiple_values=True)
    line, position, last_event = 1, 0, 0
    try:
        for block in blocks:
            for piece in block.replace(";\n", "\n").encode().splitlines(keepends=True):
                parser.send(piece)
                position += len(piece)
                if events:
                    yield line, position, events
                    events.clear()
                    last_event = position
                elif position - last_event > limits.MAX_VALUE_CHARACTERS:
                    raise ValueError(f"a value of over {limits.MAX_VALUE_CHARACTERS:,} characters")
                line += piece.endswith(b"\n")
        parser.close()
    except (ijson.JSONError, ValueError) as error:
        raise _broken(name, line, _cause(error)) from None


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    message = error.msg if isinstance(error, json.JSONDecodeError) else str(error)
    return message.partition("\n")[0].removesuffix(" at").lower()[:80]


def _broken(name: str, line: int, cause: str) -> InputError:
    return InputError(
        f"{name} is not valid JSON at line {line} ({cause}). Mend that line, or export it again."
    )
