"""Large arrays, built on first use and memory-mapped from the cache folder.

A cached table is a `.npy` file followed by the CRC-32 of that file. Its name holds a fingerprint
of its inputs, so a stale table is never found and a damaged one never passes.
"""

import hashlib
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
from bskywordle.terminal import warn

_CHECKSUM_BYTES = 4
_VERSIONS_KEPT = 3  # Switching between a few models should not rebuild their tables each time.
_ABANDONED_AFTER_SECONDS = 3600


def fingerprint(*inputs: str | NDArray[Any]) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for part in inputs:
        digest.update(part.encode() if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()


def cached_table(name: str, key: str, build: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """The read-only table `name` for the inputs fingerprinted as `key`."""
    path = cache_folder() / f"{name}-{key}.npy"
    _remove_abandoned_drafts(path.parent, name)
    with suppress(OSError, ValueError):
        return _load(path)
    table = build()
    try:
        _save(path, table)
        _remove_old_versions(path.parent, name)
        return _load(path)
    except (OSError, ValueError) as error:
        _warn_once(path.parent, getattr(error, "strerror", None) or "the write was cut short")
        table.flags.writeable = False
        return table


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


def _remove_old_versions(folder: Path, name: str) -> None:
    with suppress(OSError):
        versions = sorted(folder.glob(f"{name}-*.npy"), key=lambda path: path.stat().st_mtime)
        for path in versions[:-_VERSIONS_KEPT]:
            path.unlink()


def _remove_abandoned_drafts(folder: Path, name: str) -> None:
    """A run that is killed while it writes leaves its draft behind."""
    with suppress(OSError):
        for draft in folder.glob(f".{name}-*.tmp"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
