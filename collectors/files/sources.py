"""From a path or an upload to the bytes inside it, decompressed and within the size limits."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from bskywordle.collectors.files import limits
from bskywordle.errors import InputError

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_ZIP = b"PK\x03\x04"
_ZIPPED_TEXT = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".html", ".xml")
_WHATSAPP_CHAT = re.compile(r"(?:\A|/)(?:_chat|[^/]*WhatsApp[^/]*)\.txt\Z")
_MAX_PIPED_ZIP_BYTES = 200_000_000
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    stream: IO[bytes]
    is_upload: bool = False

    def check_size(self, size: int) -> None:
        limit = limits.MAX_UPLOAD_BYTES if self.is_upload else limits.MAX_FILE_BYTES
        if size > limit:
            remedy = "Use `bskywordle import` for it." if self.is_upload else "Split it into parts."
            raise InputError(
                f"{self.name} holds more than the limit of {limit / 1e6:,.0f} MB. {remedy}"
            )

    def check_unpacked(self, size: int, packed_size: int) -> None:
        self.check_size(size)
        if size > max(limits.EXPANSION_GRACE_BYTES, limits.MAX_EXPANSION * packed_size):
            raise InputError(
                f"{self.name} decompresses to over {limits.MAX_EXPANSION} times its size, which is "
                "the limit. If you trust it, save it as text without compression first."
            )


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """The file at `path`, or standard input for `-`."""
    if str(path) == "-":
        yield Source("standard input", sys.stdin.buffer)
        return
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Give the path of a file that you can read."
        ) from error
    with stream:
        source = Source(str(path), stream)
        source.check_size(path.stat().st_size)
        yield source


def upload_source(data: bytes, name: str) -> Source:
    source = Source(name, io.BytesIO(data), is_upload=True)
    source.check_size(len(data))
    return source


class Content(io.RawIOBase):
    """Bytes that are counted as they are read. They end early where the file is damaged."""

    def __init__(self, name: str, read: Callable[[int], bytes], check: Callable[[int], None]):
        self.name, self._read, self._check = name, read, check
        self.path = name
        """Its path in its archive, if it is in one."""
        self.size = 0
        self.damage: str | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self.damage else self._read(len(buffer))
        except _DAMAGE as error:
            data, self.damage = b"", str(error) or "it ends too early"
        self.size += len(data)
        self._check(self.size)
        buffer[: len(data)] = data
        return len(data)


def contents(source: Source) -> Iterator[Content]:
    """What the file holds: itself, what it decompresses to, or each text file in an archive."""
    packed = Content(source.name, source.stream.read, source.check_size)
    stream = io.BufferedReader(packed)
    head = stream.peek()
    if head.startswith(_ZIP):
        seekable = source.stream.seekable()
        archive = source.stream if seekable else io.BytesIO(stream.read(_MAX_PIPED_ZIP_BYTES))
        yield from _unzipped(source, archive)
        return
    opener = next((use for magic, use in _DECOMPRESSORS.items() if re.match(magic, head)), None)
    read = (opener(stream) if opener else stream).read1
    yield Content(source.name, read, lambda size: source.check_unpacked(size, packed.size))
    if packed.damage:
        raise InputError(f"Cannot read {source.name}: {packed.damage}. Check its disk or drive.")


def _unzipped(source: Source, stream: IO[bytes]) -> Iterator[Content]:
    earlier = 0

    def check(size: int) -> None:
        source.check_unpacked(earlier + size, packed_size)

    try:
        archive_size = stream.seek(0, io.SEEK_END)
        with zipfile.ZipFile(stream) as archive:
            members = _text_members(archive, source.name)
            packed_size = min(archive_size, sum(member.compress_size for member in members))
            for member in members:
                name = f"{member.filename} in {source.name}" if members[1:] else source.name
                with archive.open(member) as file:
                    content = Content(name, file.read, check)
                    content.path = member.filename
                    yield content
                earlier += content.size
    except InputError:
        raise
    except (*_DAMAGE, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot unpack {source.name}: {error}. Unpack it yourself.") from error


def _text_members(archive: zipfile.ZipFile, name: str) -> list[zipfile.ZipInfo]:
    """WhatsApp's chat without its attachments, or else every text file, as in Slack's export."""
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise InputError(f"{name} is a spreadsheet or a document. Save it as CSV UTF-8 or text.")
    members = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith(_ZIPPED_TEXT) and "__MACOSX" not in member.filename
    ]
    members = [member for member in members if _WHATSAPP_CHAT.search(member.filename)] or members
    # zipfile unpacks the other methods without a bound on memory.
    if not members or any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
        raise InputError(f"Found no text file to read in the zip archive {name}. Unpack it first.")
    # Slack's list of users is at the top, and has to come before the messages.
    return sorted(members, key=lambda member: (member.filename.count("/"), member.filename))
