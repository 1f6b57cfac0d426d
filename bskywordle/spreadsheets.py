"""Exported text that stays text: no formula in a spreadsheet, and no command in a terminal."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from typing import IO

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_DRIVES_TERMINAL = re.compile(
    r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)


def printable(text: str) -> str:
    """`text` with every character that could drive a terminal spelled as an escape."""
    return _DRIVES_TERMINAL.sub(lambda found: ascii(found[0])[1:-1], text)


def write_lines(file: IO[bytes], lines: Iterable[str]) -> None:
    """As UTF-8. A terminal gets them `printable`, and a file or a pipe gets them whole."""
    file.writelines(line.encode() for line in (map(printable, lines) if file.isatty() else lines))


def safe_cell(value: object) -> object:
    """A cell that cannot run as a formula: such text gets a leading apostrophe."""
    if isinstance(value, bool | list | dict):
        return json.dumps(value)
    if isinstance(value, str) and (
        value.startswith(("\t", "\r", "\n", "'")) or value.lstrip().startswith(_FORMULA_STARTS)
    ):
        return f"'{value}"
    return value


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The header and each row. The byte-order mark is what tells Excel that this is UTF-8."""
    yield f"\ufeff{_line(columns)}"
    yield from (_line([row[column] for column in columns]) for row in rows)


def _line(cells: Iterable[object]) -> str:
    # Text is always quoted, so a spreadsheet that splits at semicolons finds no new cell in it.
    line = StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(safe_cell, cells))
    return line.getvalue()
