"""CSV that a spreadsheet opens as the text it is."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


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
