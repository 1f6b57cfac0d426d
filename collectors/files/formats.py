"""Telling a file's format from its first block, and reading it accordingly."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from bskywordle.collectors.files import parquet
from bskywordle.collectors.files.entries import Entry, Fault, Prose
from bskywordle.collectors.files.json_document import document_start, json_document
from bskywordle.collectors.files.json_records import is_json_lines, json_lines
from bskywordle.collectors.files.streams import CutShortError, Source, byte_blocks
from bskywordle.collectors.files.tables import find_header, table_records
from bskywordle.collectors.files.text import find_encoding, numbered_lines, text_blocks
from bskywordle.errors import InputError, NoDataError

TableCheck = Callable[[str, int, Iterable[Entry]], bool]


def read_entries(
    source: Source, names: Collection[str], is_table: TableCheck | None = None
) -> Iterator[Entry]:
    """The file's entries. A table is known by a header that holds one of `names`.

    `is_table` may overrule a chance header. It gets the first block, the header's line and the
    rows below that.
    """
    damage: list[str] = []
    blocks = _until_damage(byte_blocks(source), damage)
    first = next(blocks, b"")
    if damage:
        raise InputError(f"{source.name} is damaged ({damage[0]}). Fetch or export it again.")
    if not first:
        raise NoDataError(f"{source.name} is empty. Check that it was saved or piped in full.")
    blocks = chain([first], blocks)
    if first.startswith(parquet.MAGIC):
        yield from parquet.parquet_records(blocks, source)
    else:
        yield from _text_entries(
            text_blocks(blocks, find_encoding(first, source.name)), names, is_table
        )
    for cause in damage:
        yield Fault("at its end", f"the file is cut short or damaged ({cause})")


def _until_damage(blocks: Iterator[bytes], damage: list[str]) -> Iterator[bytes]:
    try:
        yield from blocks
    except CutShortError as error:
        damage.append(str(error))


def _text_entries(
    blocks: Iterator[str], names: Collection[str], is_table: TableCheck | None
) -> Iterator[Entry]:
    head = next(blocks)
    blocks = chain([head], blocks)
    start = document_start(head)
    # A document on one line looks like JSON Lines, but may be longer than any line.
    if start is not None and (head[start] == "[" or "\n" not in head[start:].strip()):
        return json_document(blocks, start, names)
    if is_json_lines(head) and (start is None or head[start + 1] != "\n"):
        return json_lines(numbered_lines(blocks), names)
    if start is not None:
        return json_document(blocks, start, names)
    header = find_header(head, names)
    if header and (
        not is_table or is_table(head, header.line, table_records(numbered_lines([head]), header))
    ):
        return table_records(numbered_lines(blocks), header)
    return iter([Prose(blocks)])
