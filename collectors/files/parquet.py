"""Records from Parquet."""

import tempfile
from collections.abc import Iterator
from typing import IO

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Record
from bskywordle.collectors.files.streams import Source
from bskywordle.errors import InputError

MAGIC = b"PAR1"
_BATCH_ROWS = 1000
_MOST_ROWS = 50_000_000


def parquet_records(blocks: Iterator[bytes], source: Source) -> Iterator[Record]:
    if source.is_upload:  # Its pages are unpacked whole, which no limit of ours can bound.
        raise InputError(f"{source.name} is Parquet. Use `bskywordle import`, or save it as CSV.")
    with tempfile.TemporaryFile() as copy:  # Parquet is read from its end, which a pipe forbids.
        copy.writelines(blocks)
        copy.seek(0)
        yield from _rows(copy, source.name)


def _rows(file: IO[bytes], name: str) -> Iterator[Record]:
    import polars as pl

    try:
        frame = pl.scan_parquet(file)
        if frame.select(pl.len()).collect().item() > _MOST_ROWS:
            raise InputError(f"{name} has over {_MOST_ROWS:,} rows. Split it into parts.")
        clipped = frame.with_columns(pl.col(pl.String).str.head(limits.POST_CHARACTERS + 1))
        batches = clipped.collect_batches(chunk_size=_BATCH_ROWS)
        rows = (row for batch in batches for row in batch.iter_rows(named=True))
        for number, row in enumerate(rows, 1):
            yield Record(f"row {number}", row)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{name} is damaged Parquet ({cause}). Export it again.") from error
