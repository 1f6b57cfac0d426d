"""From a path or an upload to the files inside it, unpacked and within the size limits."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from bskywordle.collectors.files import limits
from bskywordle.errors import InputError

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_ZIP, _TAR = rb"PK\x03\x04", rb"(?s).{257}ustar(?:\0|  \0)"
# An archive's files are read if they have the first of these forms that any of them has.
_WORTH_READING = (
    r"(?:_chat|[^/]*WhatsApp[^/]*)\.txt",  # Not its attachments.
    r"(?:data/account|tweets?(?:-part\d+)?|community-tweet)\.js",  # Twitter, but not its likes.
    r"outbox\.json",  # Mastodon.
    r"(?i:[^/]*\.(?:txt|[ct]sv|(?:nd)?jsonl?|html?|xml|parquet|car|sqlite3?|(?<!thumbs\.)db))",
)
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


class InputFile(NamedTuple):
    name: str
    stream: IO[bytes]
    is_upload: bool = False

    def check_size(self, size: int, packed_size: int | None = None) -> None:
        limit = limits.MAX_UPLOAD_BYTES if self.is_upload else limits.MAX_FILE_BYTES
        if size > limit:
            remedy = "Use `bskywordle import` for it." if self.is_upload else "Split it into parts."
            raise InputError(
                f"{self.name} holds more than the limit of {limit / 1e6:,.0f} MB. {remedy}"
            )
        if size > max(limits.EXPANSION_GRACE_BYTES, limits.MAX_EXPANSION * (packed_size or size)):
            raise InputError(
                f"{self.name} decompresses to over {limits.MAX_EXPANSION} times its size, which is "
                "the limit. If you trust it, save it as text without compression first."
            )


@contextmanager
def open_input(path: Path) -> Iterator[InputFile]:
    """The file at `path`, or standard input for `-`."""
    if str(path) == "-":
        yield InputFile("standard input", sys.stdin.buffer)
        return
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Give the path of a file that you can read."
        ) from error
    with stream:
        file = InputFile(str(path), stream)
        file.check_size(path.stat().st_size)
        yield file


class Content(io.RawIOBase):
    """Bytes that are counted as they are read. They end early where the file is damaged."""

    def __init__(
        self, file: InputFile, read: Callable[[int], bytes], check: Callable[[int], None], path: str
    ) -> None:
        self.file, self._read, self._check = file, read, check
        self.path = path
        """Its path in its archive, or "" if it is in none."""
        self.name = f"{path} in {file.name}" if path else file.name
        self.size, self.damage, self.is_plain_file = 0, "", False
        self.stream = io.BufferedReader(self)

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


def contents(file: InputFile) -> Iterator[Content]:
    """What the file holds: itself, what it decompresses to, or the files of its archive."""
    content = packed = Content(file, file.stream.read, file.check_size, "")
    for magic, decompressor in _DECOMPRESSORS.items():
        if re.match(magic, packed.stream.peek()):
            read = decompressor(packed.stream).read1
            content = Content(file, read, lambda size: file.check_size(size, packed.size), "")
    head = content.stream.peek()
    content.is_plain_file = content is packed and not file.is_upload and Path(file.name).is_file()
    if not re.match(_ZIP, head) and not re.match(_TAR, head):
        yield content
        return
    try:
        with SpooledTemporaryFile(limits.MAX_UPLOAD_BYTES) as copy:
            archive = file.stream if content.is_plain_file else copy
            if archive is copy:
                shutil.copyfileobj(content.stream, copy)
            if content.damage:
                raise EOFError(content.damage)
            archive.seek(0)
            yield from (_unzipped if re.match(_ZIP, head) else _untarred)(file, archive)
    except InputError:
        raise
    except (*_DAMAGE, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot unpack {file.name}: {error}. Unpack it yourself.") from error


def _unzipped(file: InputFile, stream: IO[bytes]) -> Iterator[Content]:
    def check(size: int) -> None:
        file.check_size(earlier + size, packed_size)

    with zipfile.ZipFile(stream) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise InputError(
                f"{file.name} is a spreadsheet or a document. Save it as CSV UTF-8 or text."
            )
        members = list(map(archive.getinfo, _worth_reading(file, archive.namelist())))
        stated_size = sum(member.compress_size for member in members)
        earlier, packed_size = 0, min(stream.seek(0, io.SEEK_END), stated_size)
        for member in members:
            if member.compress_type > zipfile.ZIP_DEFLATED:  # zipfile would not bound its memory.
                raise ValueError("its compression is not the usual one")
            with archive.open(member) as unpacked:
                yield (content := Content(file, unpacked.read, check, member.filename))
            earlier += content.size


def _untarred(file: InputFile, stream: IO[bytes]) -> Iterator[Content]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        # A link or a sparse file could be longer than the archive, whose size has been checked.
        members = {each.name: each for each in archive if each.isreg() and not each.issparse()}
        for path in _worth_reading(file, members):
            if unpacked := archive.extractfile(members[path]):
                yield Content(file, unpacked.read, file.check_size, path)


def _worth_reading(file: InputFile, paths: Iterable[str]) -> list[str]:
    """Those nearest the top come first, as Slack's list of users has to."""
    paths = sorted(paths, key=lambda path: (path.count("/"), path))
    for form in _WORTH_READING:
        if found := [path for path in paths if re.fullmatch(rf"(?:.*/)?(?!\._){form}", path)]:
            return found
    raise InputError(f"Found no text file to read in the archive {file.name}. Unpack it first.")
