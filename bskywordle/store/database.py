"""Opening the SQLite store, bringing it up to date, and writing to it in transactions."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from bskywordle.errors import StorageError
from bskywordle.folders import home_folder
from bskywordle.store.schema import APPLICATION_ID, MIGRATIONS

Store = sqlite3.Connection
T = TypeVar("T")

_LOCK_WAIT_SECONDS = 60.0
_PAGE_BYTES = 16_384  # A large import costs SQLite a quarter less than with its usual 4,096.
_CACHE_KILOBYTES = 128_000  # Taken only as needed: a large import writes all over the indexes.
_ROW_KEYS = ("id", "solve", "puzzle")
_IF_FORBIDDEN = "Check its permissions, or set BSKYWORDLE_HOME to a folder that you can write."
_IF_DAMAGED = "Restore it from a backup, or move it aside to start a new one."
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "Another run holds it; try again when that has finished.",
    sqlite3.SQLITE_FULL: "Free some disk space and run it again; what was stored is safe.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, then run it again.",
    sqlite3.SQLITE_CANTOPEN: _IF_FORBIDDEN,
    sqlite3.SQLITE_PERM: _IF_FORBIDDEN,
    sqlite3.SQLITE_READONLY: _IF_FORBIDDEN,
}


def store_path(home: Path | None = None) -> Path:
    return (home or home_folder()) / "store.sqlite"


@contextmanager
def open_store(home: Path | None = None) -> Iterator[Store]:
    """The store in `home`, created or migrated as needed. SQLite's errors become messages."""
    path = store_path(home)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot create the folder {path.parent}: {error.strerror}. {_IF_FORBIDDEN}"
        ) from error
    try:
        with closing(_connect(path)) as store:
            _prepare(store, path)
            yield store
    except sqlite3.DatabaseError as error:
        raise StorageError(_explained(error, path)) from error


@contextmanager
def read_store(home: Path) -> Iterator[Store]:
    """The store in `home`, which is never created or changed. An old format is read from a copy."""
    path = store_path(home)
    try:
        with (
            closing(_connect(path if path.exists() else "")) as store,
            closing(_connect("")) as copy,
        ):
            _refuse_foreign(store, path)
            if format_version(store) == len(MIGRATIONS):
                store.execute("PRAGMA query_only = ON")
                yield store
                return
            store.backup(copy)
            _migrate(copy)
            yield copy
    except sqlite3.DatabaseError as error:
        raise StorageError(_explained(error, path)) from error


def _explained(error: sqlite3.DatabaseError, path: Path) -> str:
    if remedy := _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
        return f"Cannot use the store {path}: {error}. {remedy}"
    cause = str(error).partition(" with text ")[0][:100]  # That text may hold today's answer.
    return f"The store {path} is damaged ({cause}). {_IF_DAMAGED}"


@contextmanager
def transaction(store: Store) -> Iterator[None]:
    """All of the block's writes or none. A block inside another joins the outer one."""
    if store.in_transaction:
        yield
        return
    store.execute("BEGIN IMMEDIATE")
    with store:
        yield


def row_reader(read: Callable[[sqlite3.Row], T]) -> Callable[[sqlite3.Row], T]:
    """`read`, with an unreadable row reported as damage. SQLite does not check its cells."""

    def checked(row: sqlite3.Row) -> T:
        try:
            return read(row)
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            cells = dict(row or {})
            place = ", ".join(f"{key} {cells[key]!r:.20}" for key in _ROW_KEYS if key in cells)
            kind = read.__name__.rpartition("to_")[2]
            raise sqlite3.DatabaseError(f"the {kind} with {place} cannot be read") from error

    return checked


def format_version(store: Store) -> int:
    return int(store.execute("PRAGMA user_version").fetchone()[0])


def _connect(path: Path | str) -> Store:
    """With the path "", SQLite makes a temporary database."""
    # An import hands the connection to a writing thread, one user at a time.
    store = sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    store.row_factory = sqlite3.Row
    return store


def _prepare(store: Store, path: Path) -> None:
    _refuse_foreign(store, path)
    store.execute(f"PRAGMA page_size = {_PAGE_BYTES}")  # Only a new store heeds it.
    _use_write_ahead_log(store)
    store.execute("PRAGMA foreign_keys = ON")
    store.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    store.execute("PRAGMA temp_store = MEMORY")
    store.execute("PRAGMA secure_delete = ON")  # A deleted post must leave the file too.
    _migrate(store)


def _migrate(store: Store) -> None:
    while format_version(store) < len(MIGRATIONS):
        with transaction(store):
            _migrate_once(store)


def _refuse_foreign(store: Store, path: Path) -> None:
    try:
        version, owner, tables = store.execute(
            "SELECT user_version, application_id, (SELECT group_concat(sql) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes.
        raise sqlite3.DatabaseError("its schema cannot be read") from error
    if version > len(MIGRATIONS):
        raise StorageError(
            f"The store {path} comes from a newer bskywordle (format {version}; this one reads up "
            f"to {len(MIGRATIONS)}) and was left untouched. Upgrade bskywordle."
        )
    if tables and owner != APPLICATION_ID:
        raise StorageError(
            f"{path} is another program's database and was left untouched. "
            "Move it, or set BSKYWORDLE_HOME to another folder."
        )


def _use_write_ahead_log(store: Store) -> None:
    """Lets the dashboard read while a job writes. SQLite does not wait for this lock itself."""
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while True:
        try:
            store.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _migrate_once(store: Store) -> None:
    version = format_version(store)  # Read under the lock: another first run may have been faster.
    if version < len(MIGRATIONS):
        for step in MIGRATIONS[version]:
            if callable(step):
                step(store)
            else:
                store.execute(step)
        store.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        store.execute(f"PRAGMA user_version = {version + 1}")
