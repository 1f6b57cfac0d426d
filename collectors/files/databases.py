"""Records from the formats that are not text: Parquet, SQLite and a Bluesky account's export."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bskywordle.collectors.bluesky.posts import POST_COLLECTION
from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Record, Row, Subject
from bskywordle.collectors.files.sources import Content
from bskywordle.errors import InputError

_PARQUET_ROWS_PER_SLICE = 50_000
_PARQUET_ROWS_PER_BATCH = 100
# Parquet stores a repeated cell once, so sound files of short rows can pass any ratio.
_PARQUET_FREE_BYTES_PER_ROW = 500
_SQLITE_ROWS_SAMPLED = 1000
_SQLITE_TABLES = """SELECT name FROM pragma_table_list
    WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name"""


def database_records(content: Content, subject: Subject) -> Iterator[Record] | None:
    """None if the file has none of these formats."""
    for magic, (name, read) in _FORMATS.items():
        if re.match(magic, content.stream.peek()):
            if content.file.is_upload:  # Each is unpacked by a library before its size is known.
                raise InputError(f"{content.name} is {name}. Use `bskywordle import` for it.")
            return read(content, subject)
    return None


@contextmanager
def _on_disk(content: Content, name: str, *errors: type[BaseException]) -> Iterator[Path]:
    """The file's path, or a copy's if it was piped or packed. The `errors` mean damage."""
    with TemporaryDirectory() as folder:
        if not content.is_plain_file:
            with (Path(folder) / "copy").open("wb") as copy:
                shutil.copyfileobj(content.stream, copy)
        try:
            yield Path(content.name) if content.is_plain_file else Path(copy.name)
        except InputError:
            raise
        except errors as error:
            cause = str(error).partition("\n")[0][:200]
            message = f"Cannot read {content.name} as {name} ({cause}). Export it again."
            raise InputError(message) from error


def _parquet_records(content: Content, _: Subject) -> Iterator[Record]:
    import polars as pl

    # The last three come from a cell such as a date that Python cannot hold.
    errors = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
    with _on_disk(content, "Parquet", *errors, OSError, ValueError, ArithmeticError) as path:
        frame, size = pl.scan_parquet(path.absolute(), glob=False), 0
        if (height := frame.select(pl.len()).collect().item()) > limits.MAX_PARQUET_ROWS:
            raise InputError(
                f"{content.name} has over {limits.MAX_PARQUET_ROWS:,} rows. Split it into parts."
            )
        # Streamed in batches, polars reads far ahead and takes twice the memory.
        for start in range(0, height, _PARQUET_ROWS_PER_SLICE):
            rows = frame.slice(start, _PARQUET_ROWS_PER_SLICE).collect()
            size += sum(map(_unpacked_size, rows))
            free = _PARQUET_FREE_BYTES_PER_ROW * (start + rows.height)
            content.file.check_size(size)
            content.file.check_size(size - free, path.stat().st_size)
            each = rows.iter_rows(named=True, buffer_size=_PARQUET_ROWS_PER_BATCH)
            yield from (Record(f"row {n}", row) for n, row in enumerate(each, start + 1))


def _unpacked_size(column: Any) -> int:
    """A series' bytes with each repeated string counted every time, categories too."""
    import polars as pl

    if isinstance(column.dtype, pl.Struct):
        return sum(map(_unpacked_size, column.struct.unnest()))
    if isinstance(column.dtype, pl.List | pl.Array):
        return _unpacked_size(column.explode())
    if isinstance(column.dtype, pl.Categorical | pl.Enum):
        return int(column.cat.len_bytes().cast(pl.Int64).sum())
    return int(column.estimated_size())


def _sqlite_records(content: Content, subject: Subject) -> Iterator[Record]:
    """The rows of the tables that begin with data or, if none does, of those that have any."""

    def rows(table: str) -> Iterator[Row]:
        cursor = database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
        headings, size = [column[0] for column in cursor.description], 0
        for cells in cursor:  # A computed column may be far longer than the file.
            size += sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
            content.file.check_size(size, file_size)
            yield dict(zip(headings, cells, strict=True))

    def with_data(sample: int | None) -> list[str]:
        tables = [name for (name,) in database.execute(_SQLITE_TABLES)]
        return [table for table in tables if any(map(subject.is_data, islice(rows(table), sample)))]

    with (
        _on_disk(content, "SQLite", sqlite3.Error, UnicodeError) as path,
        closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database,
    ):
        file_size = path.stat().st_size
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_VALUE_CHARACTERS)
        database.text_factory = lambda data: data.decode("utf-8", "replace")
        for table in with_data(_SQLITE_ROWS_SAMPLED) or with_data(None):
            yield from (Record(f"{table}, row {n}", row) for n, row in enumerate(rows(table), 1))


def _repository_records(content: Content, _: Subject) -> Iterator[Record]:
    """The posts in an account's export. Their keys are only in its Merkle search tree."""
    from atproto_core.car import CAR  # type: ignore[import-untyped]
    from atproto_core.cid import CID  # type: ignore[import-untyped]

    errors = (ValueError, LookupError, TypeError, AttributeError)
    with _on_disk(content, "an account's export", *errors) as path:
        if path.stat().st_size > limits.MAX_REPOSITORY_BYTES:
            limit = f"{limits.MAX_REPOSITORY_BYTES / 1e6:,.0f} MB"
            raise InputError(
                f"{content.name} is over the limit of {limit}. Save its posts as JSON."
            )
        car = CAR.from_bytes(path.read_bytes())
        commit, posts = car.blocks[car.root], {}
        links = [commit["data"]]
        while links:
            node, key = car.blocks.pop(CID.decode(links.pop())), b""
            links += filter(None, [node["l"], *(entry["t"] for entry in node["e"])])
            for entry in node["e"]:
                key = key[: entry["p"]] + entry["k"]  # It begins as the one before it does.
                collection, _slash, rkey = key.decode().partition("/")
                if collection == POST_COLLECTION:
                    posts[rkey] = car.blocks[CID.decode(entry["v"])]
        for rkey, post in sorted(posts.items()):
            yield Record(f"post {rkey}", {"did": commit["did"], "rkey": rkey, "record": post})


_FORMATS = {
    rb"PAR1": ("Parquet", _parquet_records),
    rb"SQLite format 3\0": ("a SQLite database", _sqlite_records),
    rb"(?s).{1,2}\xa2(?:eroots|gversion)": ("an account's export", _repository_records),
}
