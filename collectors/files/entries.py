"""What every format is read into, before anyone asks whether it holds posts, answers or words."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from bskywordle.collectors.files import limits

Row = dict[str, Any]


class Subject(NamedTuple):
    """What a file is read for: posts, answers or words."""

    keys: frozenset[str]
    """A JSON object with one of these is a record."""
    headings: frozenset[str]
    is_data: Callable[[Row], bool]
    """Whether a row holds what is sought."""
    delimiters: str = ""
    """Those that may divide a table which has none of the headings."""
    needs_header: bool = True


class Record(NamedTuple):
    place: str
    value: Any
    """A row by heading, or any JSON value."""


class Fault(NamedTuple):
    """A stretch of the file that could not be read."""

    place: str
    cause: str


class Header(NamedTuple):
    """It comes before the records of a table."""

    line: int
    delimiter: str
    headings: list[str]
    first_rows: list[Row]


class Text(NamedTuple):
    """A whole file that has no records, in blocks that may begin or end inside a line."""

    head: str
    blocks: Iterator[str]
    """All of them, the head too."""
    is_markup: bool = False


Entry = Record | Fault | Header | Text


def lines_of(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Numbered lines without their ends. One over the limit is cut short, and never held whole."""
    number, rest = 1, ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        rest = rest[: limits.MAX_RECORD_CHARACTERS + 1]
        yield from enumerate(lines, number)
        number += len(lines)
    if rest:
        yield number, rest


def line_records(blocks: Iterable[str]) -> Iterator[Record | Fault]:
    fault = f"longer than {limits.MAX_RECORD_CHARACTERS:,} characters"
    for number, line in lines_of(blocks):
        fits = len(line) <= limits.MAX_RECORD_CHARACTERS
        yield Record(f"line {number}", line) if fits else Fault(f"line {number}", fault)


@lru_cache(maxsize=1024)
def field_name(heading: str) -> str:
    """A column or key without case or punctuation: `Tweet Text` and `tweet_text` are one name."""
    return re.sub(r"[\W_]+", "", heading[:100]).lower()


def named_fields(row: Row) -> Row:
    """The values by `field_name`. Of two headings with one name, the first counts."""
    return {field_name(heading): cell for heading, cell in reversed(row.items())}
