"""Telling a file's format from its first block, and reading it into entries."""

import io
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain
from typing import IO, TYPE_CHECKING

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Entry, Fault, Record, Text, numbered_lines
from bskywordle.collectors.files.json_shapes import is_plain_post, unwrapped
from bskywordle.collectors.files.json_text import json_values
from bskywordle.collectors.files.sources import Content, Source, contents
from bskywordle.collectors.files.tables import Header, table_records
from bskywordle.errors import InputError, NoDataError

if TYPE_CHECKING:
    import polars as pl

BLOCK_CHARACTERS = 1 << 18

_PARQUET = b"PAR1"
_PARQUET_ROWS_PER_SLICE = 50_000
_PARQUET_ROWS_PER_BATCH = 100
# Parquet stores a repeated cell once, so sound files of short rows can pass any ratio.
_PARQUET_FREE_BYTES_PER_ROW = 500
_BINARY = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(
    r"\s*<(?:[!?]|(?:html|head|meta|body|div|p|span|table|smses|sms|mms)[\s>]|\w[^<>]*>\s*<\w)",
    re.IGNORECASE,
)

HeaderFinder = Callable[[str], Header | None]


def read_entries(
    source: Source, names: Collection[str], find_header: HeaderFinder
) -> Iterator[Entry]:
    """The entries of everything in the file. See `content_entries`."""
    for content in contents(source):
        yield from content_entries(source, content, names, find_header)


def content_entries(
    source: Source, content: Content, names: Collection[str], find_header: HeaderFinder
) -> Iterator[Entry]:
    """One file's entries. A JSON record is known by a key among `names`.

    `find_header` gets the first block of other text, and says whether that is a table.
    """
    stream = io.BufferedReader(content)
    start = stream.peek()
    if not start and content.damage:
        raise InputError(f"{content.name} is damaged ({content.damage}). Fetch or export it again.")
    if not start and content.name == source.name:
        raise NoDataError(f"{source.name} is empty. Check that it was saved or piped in full.")
    if start.startswith(_PARQUET):
        yield from _parquet_records(stream, source)
    else:
        text = io.TextIOWrapper(stream, json.detect_encoding(start), errors="replace")
        blocks = iter(partial(text.read, BLOCK_CHARACTERS), "")
        # Files that were joined keep their byte-order and end-of-file marks.
        unmarked = (block.replace("\ufeff", "").replace("\x1a", "") for block in blocks)
        yield from _text_entries(content.name, unmarked, names, find_header)
    if content.damage:
        yield Fault("at its end", f"the file is cut short or damaged ({content.damage})")


def _text_entries(
    name: str, blocks: Iterator[str], names: Collection[str], find_header: HeaderFinder
) -> Iterator[Entry]:
    head = next(blocks, "")
    if len(_BINARY.findall(sample := head[:4096])) > 2 + len(sample) / 20:
        raise InputError(f"{name} is not text. Give JSON, CSV, HTML, XML, Parquet or plain text.")
    if (values := json_values(name, head, blocks)) is not None:
        for value in values:
            if isinstance(value, Fault) or is_plain_post(value.value):
                yield value
            else:
                yield from unwrapped(*value, names)
    elif _MARKUP.match(head):
        yield Text(head, chain([head], blocks), is_markup=True)
    elif header := find_header(head):
        yield from table_records(numbered_lines(chain([head], blocks)), header)
    else:
        yield Text(head, chain([head], blocks))


def _parquet_records(stream: IO[bytes], source: Source) -> Iterator[Record]:
    if source.is_upload:  # polars unpacks a page whole, before its size can be checked.
        raise InputError(f"{source.name} is Parquet. Use `bskywordle import`, or save it as CSV.")
    import polars as pl

    with tempfile.TemporaryFile() as copy:  # Parquet is read from its end, which a pipe forbids.
        shutil.copyfileobj(stream, copy)
        packed_size, size = copy.tell(), 0
        copy.seek(0)
        try:
            frame = pl.scan_parquet(copy)
            if (height := frame.select(pl.len()).collect().item()) > limits.MAX_PARQUET_ROWS:
                raise InputError(
                    f"{source.name} has over {limits.MAX_PARQUET_ROWS:,} rows. Split it into parts."
                )
            # Streamed in batches, polars reads far ahead and takes twice the memory.
            for start in range(0, height, _PARQUET_ROWS_PER_SLICE):
                rows = frame.slice(start, _PARQUET_ROWS_PER_SLICE).collect()
                size += sum(map(_unpacked_size, rows))
                source.check_size(size)
                free = _PARQUET_FREE_BYTES_PER_ROW * (start + rows.height)
                source.check_unpacked(size - free, packed_size)
                each = rows.iter_rows(named=True, buffer_size=_PARQUET_ROWS_PER_BATCH)
                yield from (Record(f"row {n}", row) for n, row in enumerate(each, start + 1))
        except InputError:
            raise
        # The last three come from a cell such as a date that Python cannot hold.
        except (
            pl.exceptions.PolarsError,
            pl.exceptions.PanicException,
            *(OSError, ValueError, ArithmeticError),
        ) as error:
            cause = str(error).partition("\n")[0][:200]
            message = f"{source.name} is damaged Parquet ({cause}). Export it again."
            raise InputError(message) from error


def _unpacked_size(column: "pl.Series") -> int:
    """Its bytes with each repeated string counted every time, categories too."""
    import polars as pl

    if isinstance(column.dtype, pl.Struct):
        return sum(map(_unpacked_size, column.struct.unnest()))
    if isinstance(column.dtype, pl.List | pl.Array):
        return _unpacked_size(column.explode())
    if isinstance(column.dtype, pl.Categorical | pl.Enum):
        return int(column.cat.len_bytes().cast(pl.Int64).sum())
    return int(column.estimated_size())
