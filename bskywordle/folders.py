"""Where the user's data lives, and how a file there is replaced safely."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs


def home_folder() -> Path:
    """The folder for the store, trained models and the login session."""
    return _from_environment("BSKYWORDLE_HOME") or platformdirs.user_data_path("bskywordle")


def cache_folder() -> Path:
    """The folder for tables that can be rebuilt."""
    return _from_environment("BSKYWORDLE_CACHE") or platformdirs.user_cache_path("bskywordle")


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser() if value else None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only the user can read, and that appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
