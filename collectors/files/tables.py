"""Records from CSV and its relatives. The header says which delimiter is in use."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Fault, Header, Record, Subject, field_name, lines_of
from bskywordle.errors import InputError
from bskywordle.game.spellings import possible_dates
from bskywordle.phrases import counted

DELIMITERS = ",\t;|"

_NO_DELIMITER = "\x1f"  # In a table of one column, a comma is text.
_FIGURE = re.compile(r"(?:wordle ?)?[-+#]? ?\d[\d.,'’\s]{0,30}(?:e[-+]?\d+)?[)%]?", re.IGNORECASE)
_MAX_HEADER_LINE = 50
_MAX_HEADER_LENGTH = 20_000
_LINES_SAMPLED = 500


def find_header(head: str, subject: Subject) -> Header | None:
    """The early line with the most usual headings, or else the place above the first data.

    Titles and notes above it are passed over. A line of a chat or a list may look like a header,
    but then data lies above it, or below it in no rows.
    """
    lines = head.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]
    headers = [
        Header(number, delimiter, _cells(line, delimiter), [])
        for number, line in enumerate(lines[:_MAX_HEADER_LINE], 1)
        for delimiter in [each for each in DELIMITERS if each in line] or _NO_DELIMITER
    ]
    header = max(headers, key=lambda each: _usual_headings(each, subject))
    known = _usual_headings(header, subject)
    if known and not subject.is_data({"text": "\n".join(lines[: header.line - 1])}):
        entries = table_records([head], header)
        rows = [entry.value for entry in entries if isinstance(entry, Record)]
        has_no_data = len(header.headings) > 1 and not subject.is_data({"text": head})
        if known > 2 or has_no_data or any(map(subject.is_data, rows)):
            return header._replace(first_rows=rows)
    return _header_above_data(lines, subject)


def _usual_headings(header: Header, subject: Subject) -> int:
    return len(subject.headings.intersection(map(field_name, header.headings)))


def _header_above_data(lines: list[str], subject: Subject) -> Header | None:
    """The line above the rows of data if it has no figure, and else numbered headings."""

    def is_data(cells: list[str]) -> bool:
        return len(cells) > 1 and subject.is_data({str(n): cell for n, cell in enumerate(cells)})

    tables = {each: [_cells(line, each) for line in lines] for each in subject.delimiters}
    data = {each: list(filter(is_data, rows)) for each, rows in tables.items()}
    if not any(data.values()):
        return None
    delimiter = max(data, key=lambda each: len(data[each]))
    rows, width = tables[delimiter], max(map(len, data[delimiter]))
    first = rows.index(data[delimiter][0])
    if first and len(rows[first - 1]) == width and not any(map(is_figure, rows[first - 1])):
        is_too_low = subject.is_data({"text": "\n".join(lines[: first - 1])})
        return None if is_too_low else Header(first, delimiter, rows[first - 1], [])
    if subject.needs_header:
        return None
    while first and any(map(is_figure, rows[first - 1])):
        first -= 1  # A first row with a misspelt word is reported like any other.
    return Header(first, delimiter, [f"column {n}" for n in range(1, width + 1)], [])


def is_figure(cell: str) -> bool:
    """Whether a cell holds a number or a date."""
    return _FIGURE.fullmatch(cell.strip()) is not None or bool(possible_dates(cell))


def _cells(line: str, delimiter: str) -> list[str]:
    lines = [line[:_MAX_HEADER_LENGTH]]
    with suppress(csv.Error):
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])
    return []


def table_records(blocks: Iterable[str], header: Header) -> Iterator[Record | Fault]:
    names = [field_name(heading) for heading in header.headings]
    headings, width, after_fault = _distinct(header.headings), len(names), False
    for row in _rows(blocks, header):
        if isinstance(row, Fault):
            yield row
            after_fault = True
            continue
        place, cells = row
        # What is left of a broken row reads as short rows, which were reported with it.
        if not any(map(str.strip, cells)) or (after_fault and len(cells) < width):
            continue
        after_fault = False
        if len(cells) > width and any(map(str.strip, cells[width:])):
            yield Fault(
                place, f"{len(cells)} cells under {counted(width, 'heading')}; quote the text"
            )
        elif len(cells[0]) >= 40 or not all(map(str.__eq__, map(field_name, cells), names)):
            yield Record(place, dict(zip_longest(headings, cells[:width], fillvalue="")))


def _rows(blocks: Iterable[str], header: Header) -> Iterator[tuple[str, list[str]] | Fault]:
    size = 0

    def texts() -> Iterator[str]:
        nonlocal size
        for number, line in islice(lines_of(blocks), header.line, None):
            if (size := size + len(line) + 1) > limits.MAX_VALUE_CHARACTERS:
                raise InputError(
                    f"The row at line {number} has over {limits.MAX_VALUE_CHARACTERS:,} "
                    "characters. Check the table's quotation marks."
                )
            yield f"{line}\n"

    reader = csv.reader(texts(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        first, size = header.line + reader.line_num + 1, 0
        try:
            if (cells := next(reader, None)) is None:
                return
            yield f"line {first}", cells
        except csv.Error as error:
            cause = "a quote is unclosed or out of place"
            if "limit" in str(error):
                cause = (
                    f"a cell is longer than {limits.MAX_POST_CHARACTERS:,} characters, or {cause}"
                )
            last = header.line + reader.line_num
            yield Fault(f"line {first}", f"{cause}; skipped to the end of line {last}")


def _distinct(headings: list[str]) -> list[str]:
    """Of columns with one heading, the first keeps it and the others are numbered."""
    first = {heading: at for at, heading in reversed(list(enumerate(headings)))}
    return [each if first[each] == at else f"{each} #{at}" for at, each in enumerate(headings)]
