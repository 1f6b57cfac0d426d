"""Renaming, joining and forgetting chats and members. The caller holds a transaction."""

import shlex
from collections.abc import Collection, Iterable, Mapping
from itertools import count

from bskywordle.collectors.files.senders import name_key
from bskywordle.jobs.chats.marks import OWNER, game_mark, id_mark, name_mark
from bskywordle.store import Store
from bskywordle.store import chats as stored
from bskywordle.store.chats import Member, StoredChat, messages_of, refile

UNTITLED = "chat"


def known_chats(store: Store) -> list[StoredChat]:
    """`load_chats`, with the marks of each member's present name and account."""
    chats = stored.load_chats(store)
    for member in (member for chat in chats for member in chat.members):
        if member.name:
            member.marks.add(name_mark(member.name))
        if member.account:
            member.marks.add(id_mark(member.account))
    return chats


def free_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, or else "wanted 2" and so on. `taken` holds name keys."""
    names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name_key(name) not in taken)


def group_option(chat: StoredChat) -> str:
    return f"--group {shlex.quote(chat.name or '')}"


def name_keys(named: Iterable[Member | StoredChat]) -> set[str]:
    return {name_key(each.name) for each in named if each.name}


def rename_members(store: Store, chat: StoredChat, names: Mapping[Member, str]) -> None:
    changed = {old: new for each, new in names.items() if (old := each.name) and old != new}
    messages = messages_of(store, chat.name, changed)
    refile(store, chat.name, {message.id: changed[message.sender or ""] for message in messages})
    for member, name in names.items():
        member.name = name


def join_members(store: Store, chat: StoredChat, double: Member, kept: Member) -> int:
    """Make two members one, and count the games that went because `kept` has that puzzle."""
    if double.pinned and double.name and not (kept.pinned or kept.forgotten):
        double.name, kept.name = kept.name, double.name
    messages = messages_of(store, chat.name, [double.name])
    chat.members.remove(double)
    double.joined = kept
    kept.marks |= double.marks
    kept.pinned |= double.pinned
    kept.last_puzzle = max(kept.last_puzzle, double.last_puzzle)
    own = messages_of(store, chat.name, [kept.name])
    played = {message.puzzle: message.grid for message in own}
    lost = (m for m in messages if kept.forgotten or played.get(m.puzzle, m.grid) != m.grid)
    kept.marks.update(map(game_mark, lost))  # So that later exports, which have them, still fit.
    if kept.forgotten:
        return stored.remove_messages(store, messages)
    kept.name = kept.name or double.name
    return refile(store, chat.name, {message.id: kept.name for message in messages})


def forget_member(store: Store, chat: StoredChat, member: Member) -> int:
    """Remove a member's messages, and count them. Their marks keep later exports' out."""
    messages = messages_of(store, chat.name, [member.name])
    member.marks.update(map(game_mark, messages) if chat.name else ())
    member.name, member.forgotten = None, True
    return stored.remove_messages(store, messages)


def rename_chat(store: Store, chat: StoredChat, name: str) -> None:
    if name != chat.name:
        refile(store, name, {each.id: each.sender for each in messages_of(store, chat.name)})
        stored.drop_chat(store, chat.name, name)
        chat.name = name
    stored.save_chat(store, chat)


def join_chats(store: Store, double: StoredChat, kept: StoredChat) -> None:
    """Move a chat's members, messages and solves into another.

    Members of one name are one person, but for "Me", who may be another phone's owner.
    """
    present = {name_mark(member.name): member for member in kept.members if member.name}
    taken, names = name_keys(kept.members), {}
    for member in double.members:
        mark = name_mark(member.name or "")
        if mark != OWNER and (same := present.get(mark)):
            same.marks |= member.marks
            same.last_puzzle = max(same.last_puzzle, member.last_puzzle)
            names[member.name], member.joined = same.name, same
            continue
        if member.name:
            names[member.name] = name = free_name(member.name, taken)
            member.name = name
            taken.add(name_key(name))
        kept.members.append(member)
    refile(store, kept.name, {m.id: names.get(m.sender) for m in messages_of(store, double.name)})
    stored.drop_chat(store, double.name, kept.name)
    kept.marks |= double.marks
