"""What every format is read into, before anyone asks whether it holds posts, answers or words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple


class Record(NamedTuple):
    place: str
    value: Any
    """A row as a dict by column, or any JSON value."""


class Fault(NamedTuple):
    """A stretch of the file that could not be read."""

    place: str
    cause: str


class Prose(NamedTuple):
    """A whole file of plain text, in blocks that may begin or end in the middle of a line."""

    blocks: Iterator[str]


Entry = Record | Fault | Prose


@lru_cache(maxsize=1024)
def field_name(heading: str) -> str:
    """A column or key without case or punctuation: `Tweet Text` and `tweet_text` are one name."""
    return re.sub(r"[\W_]+", "", heading[:100]).lower()


def named_fields(value: dict[str, Any]) -> dict[str, Any]:
    return {field_name(heading): cell for heading, cell in value.items()}
