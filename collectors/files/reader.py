"""Telling a file's format from its first block, and reading it into entries."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from bskywordle.collectors.files.databases import database_records
from bskywordle.collectors.files.entries import Entry, Fault, Record, Subject, Text, line_records
from bskywordle.collectors.files.json_records import json_records
from bskywordle.collectors.files.sources import Content, InputFile, contents
from bskywordle.collectors.files.tables import find_header, table_records
from bskywordle.errors import InputError, NoDataError

BLOCK_CHARACTERS = 1 << 18

_BINARY = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(
    r"\s*<(?:[!?]|(?:html|head|meta|body|div|p|span|table|smses|sms|mms)[\s>]|\w[^<>]*>\s*<\w)",
    re.IGNORECASE,
)


def read_records(file: InputFile, subject: Subject) -> Iterator[Record | Fault]:
    """The records of everything in the file. Each line of plain text is one."""
    for content in contents(file):
        for entry in content_entries(content, subject):
            if isinstance(entry, Text):
                yield from line_records(entry.blocks)
            elif isinstance(entry, Record | Fault):
                yield entry


def content_entries(content: Content, subject: Subject) -> Iterator[Entry]:
    name, start = content.name, content.stream.peek()
    if not start and content.damage:
        raise InputError(f"{name} is damaged ({content.damage}). Fetch or export it again.")
    if not start and not content.path:
        raise NoDataError(f"{name} is empty. Check that it was saved or piped in full.")
    yield from database_records(content, subject) or _text_entries(content, subject)
    if content.damage:
        yield Fault("at its end", f"the file is cut short or damaged ({content.damage})")


def _text_entries(content: Content, subject: Subject) -> Iterator[Entry]:
    encoding = json.detect_encoding(content.stream.peek())
    text = io.TextIOWrapper(content.stream, encoding, errors="replace")
    # Files that were joined keep their byte-order and end-of-file marks.
    rest = (
        block.replace("\ufeff", "").replace("\x1a", "")
        for block in iter(partial(text.read, BLOCK_CHARACTERS), "")
    )
    head = next(rest, "")
    if len(_BINARY.findall(sample := head[:4096])) > 2 + len(sample) / 20:
        raise InputError(
            f"{content.name} is not text. Give JSON, CSV, HTML, XML, Parquet, SQLite or plain text."
        )
    if records := json_records(content.name, head, rest, subject.keys):
        yield from records
    elif _MARKUP.match(head):
        yield Text(head, chain([head], rest), is_markup=True)
    elif header := find_header(head, subject):
        yield header
        yield from table_records(chain([head], rest), header)
    else:
        yield Text(head, chain([head], rest))
