"""Large arrays, built on first use and memory-mapped from the cache folder.

A cached table is a `.npy` file followed by the CRC-32 of that file. Its name holds a fingerprint
of its inputs, so a stale table is never found and a damaged one never passes. Of a large table,
only the version last used is kept, so a model that is no longer used leaves nothing behind.
"""

import hashlib
import mmap
import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from bskywordle.folders import cache_folder, replacing
from bskywordle.progress import warn

_CHECKSUM_BYTES = 4
_MAX_OTHER_VERSIONS = 2
_MAX_OTHER_VERSION_BYTES = 2_000_000
_ANY_KEY = "[0-9a-f]" * 16
_ABANDONED_AFTER_SECONDS = 3600


def fingerprint(*inputs: str | NDArray[Any]) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for part in inputs:
        digest.update(part.encode() if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()


def cached_table(name: str, key: str, build: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """The read-only table `name` for the inputs fingerprinted as `key`."""
    path = cache_folder() / f"{name}-{key}.npy"
    _remove_unused_files(name, path)
    with suppress(OSError, ValueError):
        return _load(path)
    table = build()
    try:
        _save(path, table)
    except OSError as error:
        _warn_once(path.parent, error.strerror or "the write was cut short")
    with suppress(OSError, ValueError):  # A run with another model may have removed it already.
        return _load(path)
    table.flags.writeable = False
    return table


def release_memory(table: NDArray[Any]) -> None:
    """Take a cached table out of this process's memory. The next read maps it in again."""
    owner: object = table
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):  # Windows lacks it.
        owner.madvise(mmap.MADV_DONTNEED)


@cache
def _warn_once(folder: Path, cause: str) -> None:
    warn(
        f"cannot keep tables in {folder} ({cause}), so each run builds them again. "
        "Free some space, or set BSKYWORDLE_CACHE to a writable folder."
    )


def _checksum(file: IO[bytes], length: int) -> bytes:
    file.seek(0)
    value = 0
    while length > 0 and (block := file.read(min(length, 1 << 20))):
        value = zlib.crc32(block, value)
        length -= len(block)
    return value.to_bytes(_CHECKSUM_BYTES)


def _load(path: Path) -> NDArray[Any]:
    with path.open("rb") as file:
        if _checksum(file, os.fstat(file.fileno()).st_size - _CHECKSUM_BYTES) != file.read():
            raise ValueError("its checksum is wrong")
    return np.asarray(np.lib.format.open_memmap(path, mode="r"))


def _save(path: Path, table: NDArray[Any]) -> None:
    with replacing(path) as file:
        np.save(file, table, allow_pickle=False)
        file.write(_checksum(file, file.tell()))


def _remove_unused_files(name: str, wanted: Path) -> None:
    """Other versions of the table, but for the latest small ones, and what killed runs left."""
    with suppress(OSError):  # Another run may be removing them too, or using one on Windows.
        others = set(wanted.parent.glob(f"{name}-{_ANY_KEY}.npy")) - {wanted}
        for newer, path in enumerate(sorted(others, key=lambda path: -path.stat().st_mtime_ns)):
            if newer >= _MAX_OTHER_VERSIONS or path.stat().st_size > _MAX_OTHER_VERSION_BYTES:
                path.unlink()
        for draft in wanted.parent.glob(f".*-{_ANY_KEY}.npy.*.tmp"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
