"""The stored chats: their members, and their messages, which are rows of `shares`.

A mark is the hash of something that a chat or a member is known by, such as a title, an id or a
name. Names themselves are stored with the messages alone, so they go when those do.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from bskywordle.game.shares import ShareRecord, player_in_group
from bskywordle.store.database import Store
from bskywordle.store.shares import time_text

MAX_PUBLIC_MEMBERS = 5000
"""Of more public senders than this, only those whom the user has named or forgotten are members."""
MAX_COMPARED = 60_000
"""How many of a chat's stored messages an export is compared with."""
_PUBLIC = ""  # The public crowd's name in `chats` and `members`, where NULL could not be a key.
_IS_NAME = "account IN (sender, sender || ' (' || group_name || ')')"
_AMONG = "IN (SELECT value FROM json_each(?))"
_POOLED = "group_name = :old AND sender IN (:sender, :label)"
# A post's key changes when more of it can be read, such as its address, so its time stands in. With
# no time either, only the old share's grid is known. A key that was made from text has a dot.
_UNSORTED = """unsorted AND simulated = :simulated AND (group_name IS NULL OR group_name = :chat)
    AND (key = :key OR (posted_at IS NULL OR posted_at = :time)
        AND (key LIKE '%.%' OR :uri NOT NULL))"""


@dataclass(eq=False, slots=True)
class Member:
    name: str | None = None
    """None if no message of theirs is stored."""
    marks: set[str] = field(default_factory=set)
    pinned: bool = False
    """Whether the user chose the name, so that no export changes it."""
    forgotten: bool = False
    last_puzzle: int = -1
    account: str | None = None
    """The token of their Bluesky account."""
    joined: "Member | None" = None
    """The member whom this one has become."""

    @property
    def current(self) -> "Member":
        """This member or, after joins, the one who has their messages."""
        return self.joined.current if self.joined else self


@dataclass(eq=False, slots=True)
class StoredChat:
    name: str | None
    """None for the public crowd, whose named senders are kept in the same way."""
    marks: set[str] = field(default_factory=set)
    pinned: bool = True
    """Whether the user chose the name."""
    mixed: bool = False
    """Whether it may be several chats: format 2 pooled all that had no group."""
    members: list[Member] = field(default_factory=list)


class ChatMessage(NamedTuple):
    puzzle: int
    grid: str
    minute: int | None
    """When it was sent, in minutes of Unix time."""
    sender: str | None
    id: int
    """Its row in the store, or its place in an export."""


def load_chats(store: Store) -> list[StoredChat]:
    """The public crowd, and then every chat."""
    names = store.execute("SELECT DISTINCT group_name FROM shares WHERE group_name NOT NULL")
    chats = {_PUBLIC: StoredChat(None)} | {name: StoredChat(name) for [name] in names}
    for name, marks, pinned, mixed in store.execute("SELECT name, marks, pinned, mixed FROM chats"):
        chats[name] = StoredChat(name or None, set(marks.split()), bool(pinned), bool(mixed))
    for name, chat in chats.items():
        chat.members = _load_members(store, name)
    return list(chats.values())


def _load_members(store: Store, chat: str) -> list[Member]:
    rows = store.execute("SELECT * FROM members WHERE chat = ?", (chat,))
    saved = {
        row["name_hash"] or row["id"]: Member(
            None, set(row["marks"].split()), bool(row["pinned"]), bool(row["forgotten"])
        )
        for row in rows
    }
    senders = store.execute(
        f"SELECT sender, max(puzzle), iif({_IS_NAME}, NULL, account) FROM shares"
        f" WHERE sender NOT NULL AND {_in_crowd(chat)} GROUP BY sender",
        (chat or None,),
    )
    for name, last_puzzle, account in senders:
        key = _hashed(name)
        if chat or key in saved or len(saved) <= MAX_PUBLIC_MEMBERS:
            member = saved.setdefault(key, Member())
            member.name, member.last_puzzle, member.account = name, last_puzzle, account
    return list(saved.values())


def _in_crowd(chat: str | None) -> str:
    return "group_name = ?" if chat else "group_name IS ?"  # Only `=` can use the chats' index.


def save_chat(store: Store, chat: StoredChat) -> None:
    name = chat.name or _PUBLIC
    store.execute("DELETE FROM members WHERE chat = ?", (name,))
    store.execute(
        "INSERT OR REPLACE INTO chats VALUES (?, ?, ?, ?, random() % 1000000000)",
        (name, " ".join(sorted(chat.marks)), chat.pinned, chat.mixed),
    )
    store.executemany(
        "INSERT INTO members (chat, name_hash, marks, pinned, forgotten) VALUES (?, ?, ?, ?, ?)",
        (
            (name, m.name and _hashed(m.name), " ".join(sorted(m.marks)), m.pinned, m.forgotten)
            for m in chat.members
        ),
    )


def _hashed(name: str) -> str:
    return blake2b(name.encode(), digest_size=12).hexdigest()


def messages_of(
    store: Store,
    chat: str | None,
    senders: Iterable[str | None] | None = None,
    puzzles: Iterable[int] | None = None,
    limit: int = -1,
) -> list[ChatMessage]:
    """A chat's messages by those senders and of those puzzles, or by and of any. Latest first."""
    wanted = {"sender": senders, "puzzle": puzzles}
    lists = {column: json.dumps(list(each)) for column, each in wanted.items() if each is not None}
    rows = store.execute(
        "SELECT puzzle, grid, strftime('%s', posted_at) / 60, sender, id FROM shares"
        f" WHERE {_in_crowd(chat)}"
        + "".join(f" AND {column} {_AMONG}" for column in lists)
        + " ORDER BY puzzle DESC, id LIMIT ?",
        (chat, *lists.values(), limit),
    )
    return [ChatMessage(*row) for row in rows]


def refile(store: Store, chat: str | None, senders: Mapping[int, str | None]) -> int:
    """Put stored messages in a chat, each under its sender, and count those that were dropped.

    A member has one game of a puzzle: the one that is there already, or else the first of these.
    """
    aside = "char(1) || id"  # Two senders may be changing places.
    rows = [
        {"id": row, "chat": chat, "name": name, "player": name and player_in_group(name, chat)}
        for row, name in senders.items()
    ]
    store.executemany(
        f"UPDATE shares SET sender = {aside}, account = iif({_IS_NAME}, NULL, account),"
        " unsorted = 0 WHERE id = :id",
        rows,
    )
    store.executemany(
        """UPDATE OR IGNORE shares
        SET group_name = :chat, sender = :name, account = coalesce(account, :player)
        WHERE id = :id AND NOT EXISTS (SELECT 1 FROM shares AS other
            WHERE group_name IS :chat AND sender = :name AND puzzle = shares.puzzle)""",
        rows,
    )
    return store.executemany(
        f"DELETE FROM shares WHERE id = :id AND sender = {aside}", rows
    ).rowcount


def remove_messages(store: Store, messages: Iterable[ChatMessage]) -> int:
    rows = ((message.id,) for message in messages)
    return store.executemany("DELETE FROM shares WHERE id = ?", rows).rowcount


def move_solves(store: Store, old: str | None, new: str | None, puzzles: Iterable[int]) -> None:
    """Move the solves of the puzzles whose shares have all moved. The new crowd's records stay."""
    store.executemany(
        """WITH own AS MATERIALIZED
            (SELECT simulated FROM solves WHERE puzzle = :puzzle AND group_name IS :new)
        UPDATE solves SET group_name = :new, trial = trial OR simulated IN own
        WHERE puzzle = :puzzle AND group_name IS :old AND NOT EXISTS (SELECT 1 FROM shares
            WHERE puzzle = :puzzle AND group_name IS :old AND simulated = solves.simulated)""",
        [{"old": old, "new": new, "puzzle": puzzle} for puzzle in puzzles],
    )


def drop_chat(store: Store, old: str | None, heir: str | None) -> None:
    """Remove a chat that has no messages left. Its solves go to `heir`."""
    solved = store.execute("SELECT DISTINCT puzzle FROM solves WHERE group_name = ?", (old,))
    move_solves(store, old, heir, [puzzle for [puzzle] in solved])
    store.execute("DELETE FROM members WHERE chat = ?", (old,))
    store.execute("DELETE FROM chats WHERE name = ?", (old,))
    # An unfinished range of solves is resumed under a name that ends in its chat's.
    store.execute("DELETE FROM bookmarks WHERE substr(name, -length(?)) = ?", (f" of {old}",) * 2)


def claim_old(
    store: Store, old: str | None, chat: str | None, records: Iterable[ShareRecord]
) -> None:
    """Make the shares that earlier formats stored of these records what the records are now.

    They are in the chat `old`, where the migration put every named share, or else are unsorted.
    """
    if not (old or store.execute("SELECT 1 FROM shares WHERE unsorted").fetchone()):
        return
    update = f"""UPDATE OR IGNORE shares SET key = :key, uri = :uri, unsorted = 0,
            account = coalesce(:account, account), posted_at = coalesce(posted_at, :time)
        WHERE id = (SELECT id FROM shares
            WHERE puzzle = :puzzle AND grid = :grid AND {_POOLED if old else _UNSORTED}
            ORDER BY key != :key LIMIT 1)
        RETURNING id"""
    claimed, puzzles = {}, set()
    for record in records:
        puzzle, grid = record.share.puzzle, " ".join(record.share.rows)
        values = {"old": old, "chat": chat, "puzzle": puzzle, "grid": grid, "key": record.key}
        values |= {"uri": record.uri, "account": record.account, "time": time_text(record)}
        values |= {"sender": record.sender, "label": record.share.player}
        values |= {"simulated": record.simulated}
        for [row] in store.execute(update, values).fetchall():
            if chat or record.sender:
                claimed[row] = record.sender
                puzzles.add(puzzle)
    refile(store, chat, claimed)
    move_solves(store, old, chat, puzzles if old or chat else ())


@contextmanager
def scratch_copy(store: Store, puzzles: Collection[int]) -> Iterator[Store]:
    """A store in memory with the chats, their members, and their messages of those puzzles."""
    copied = {
        "chats": "1",
        "members": "1",
        "shares": f"group_name NOT NULL AND puzzle {_AMONG} OR id IN (SELECT max(id) FROM shares"
        " WHERE sender NOT NULL GROUP BY group_name, sender ORDER BY group_name DESC LIMIT 50000)",
    }
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        copy.row_factory = sqlite3.Row
        for [statement] in store.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL"):
            copy.execute(statement)
        for table, condition in copied.items():
            values = [json.dumps(list(puzzles))] * condition.count("?")
            rows = store.execute(f"SELECT * FROM {table} WHERE {condition}", values)
            places = ", ".join("?" * len(rows.description))
            copy.executemany(f"INSERT INTO {table} VALUES ({places})", rows)
        yield copy


@contextmanager
def undoing_new_shares(store: Store) -> Iterator[None]:
    """The shares that the block adds are removed after it. Its other changes stay."""
    [last] = store.execute("SELECT coalesce(max(id), 0) FROM shares").fetchone()
    yield
    store.execute("DELETE FROM shares WHERE id > ?", (last,))
