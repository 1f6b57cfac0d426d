"""From bytes to text and lines, whatever the encoding and the line ends."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Fault
from bskywordle.errors import InputError

Line = tuple[int, str]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096


def find_encoding(head: bytes, name: str) -> str:
    """The encoding of a file that starts with `head`. A legacy one reads as damaged UTF-8."""
    sample = head[:_SAMPLE]
    marked = [encoding for mark, encoding in _MARKS.items() if sample.startswith(mark)]
    encoding = marked[0] if marked else _unmarked_encoding(sample)
    text = sample.decode(encoding, "replace")
    if len(_CONTROL.findall(text)) > 2 + len(text) / 20:
        raise InputError(
            f"{name} is not text. Give JSON Lines, JSON, CSV, TSV, Parquet or plain text."
        )
    return encoding


def _unmarked_encoding(sample: bytes) -> str:
    """UTF-16 betrays itself by the zero half of each ASCII character."""
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(2, len(sample) / 20) or min(even, odd) > max(even, odd) / 4:
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def text_blocks(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Text with `\\n` for every line end, and without byte-order or end-of-file marks."""
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    for block in blocks:
        yield decoder.decode(block).replace("\ufeff", "").replace("\x1a", "")
    yield decoder.decode(b"", final=True)


def numbered_lines(blocks: Iterable[str]) -> Iterator[Line]:
    """Lines without their ends. One over the limit is cut just past it, and never held whole."""
    number, rest = 1, ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        rest = rest[: limits.RECORD_CHARACTERS + 1]
        yield from enumerate(lines, number)
        number += len(lines)
    if rest:
        yield number, rest


def overlong(number: int) -> Fault:
    return Fault(f"line {number}", f"longer than {limits.RECORD_CHARACTERS:,} characters")
