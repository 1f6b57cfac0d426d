"""Finding a player by name, and what only the user can know: rename, merge, forget, remember."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from bskywordle.collectors.files.senders import clean_name, name_key
from bskywordle.errors import InputError
from bskywordle.game.shares import is_anonymous, player_in_group
from bskywordle.jobs.chats import changes
from bskywordle.jobs.chats.marks import name_mark
from bskywordle.jobs.record import find_group
from bskywordle.store import Store, transaction
from bskywordle.store.chats import Member, StoredChat, save_chat
from bskywordle.store.deletion import remove_shares
from bskywordle.store.players import named_players

_MAX_NAMES_LISTED = 20


@dataclass(frozen=True, slots=True)
class Player:
    """A person in one chat. With no group, a named sender of public posts."""

    group: str | None
    name: str

    def __str__(self) -> str:
        return player_in_group(self.name, self.group)


@dataclass(frozen=True, slots=True)
class Change:
    player: Player
    """As they are called now."""
    removed: int = 0
    """How many shares went."""
    notes: Sequence[str] = ()


def listed_players(store: Store, group: str | None = None) -> tuple[list[Player], bool]:
    """The senders of the user's files or, failing any, the simulated players, and which it is."""
    group = None if group is None else find_group(store, group)
    for simulated in (False, True):
        players = [Player(*each) for each in named_players(store, simulated)]
        players = [each for each in players if group in (None, each.group)]
        if players := [each for each in players if not (simulated and is_anonymous(each.name))]:
            return players, simulated
    return [], False


def find_player(players: Sequence[Player], name: str, whole_name: bool = False) -> Player:
    """The one player that a name, a name with its group in brackets, or part of a name means."""
    keys, words = {name_key(name.strip()), name_key(clean_name(name))}, _words(name)
    partly = [player for player in players if words and words <= _words(player.name)]
    found = (
        [player for player in players if name == player.name]
        or [player for player in players if name_key(player.name) in keys]
        or [player for player in players if name_key(str(player)) in keys]
        or ([] if whole_name else partly)
    )
    if len(found) > 1:
        labels = ", ".join(map(str, found[:_MAX_NAMES_LISTED]))
        raise InputError(f"{name!r:.80} could be {labels}. Give one of those names.")
    if not found:
        names = [player.name for player in partly or players]
        close = names if partly else [each for each in names if name.casefold() in each.casefold()]
        close = close or get_close_matches(name, names, 1)
        remedy = f"Did you mean {close[0]}?" if close else "`bskywordle players` lists them."
        raise InputError(f"There is no player {name!r:.80}. {remedy}")
    return found[0]


def _words(name: str) -> set[str]:
    """A name's words in lower case, without accents or emoji, which are hard to type."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return set(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))


def namesake_notes(player: Player, players: Iterable[Player]) -> list[str]:
    namesakes = (other for other in players if other.name == player.name and other != player)
    return [f"{other} is another player." for other in namesakes]


def rename_player(store: Store, name: str, new_name: str, group: str | None) -> Change:
    """No later export changes the new name."""
    if not (new_name := clean_name(new_name)):
        raise InputError("That is no usable name. Give one, as in `players rename Mum Ada`.")
    with _editing(store, _senders(store, group), name) as (chat, member):
        others = (Player(*each) for each in named_players(store) if each[0] == chat.name)
        for other in others:
            if other.name != member.name and name_key(other.name) == name_key(new_name):
                raise InputError(
                    f"There is a player {other} already. If they are one person, use "
                    "`players merge`; if not, choose another name."
                )
        changes.rename_members(store, chat, {member: new_name})
        member.marks.add(name_mark(new_name))
        member.pinned = True
    return Change(Player(chat.name, new_name))


def merge_players(store: Store, name: str, into: str, group: str | None) -> Change:
    """Give one player's games and names to another. Where both played, that one's game stays."""
    players = _senders(store, group)
    pair = _pair_in_one_chat(players, name, into)
    with _editing(store, [pair[1]], pair[1].name) as (chat, kept):
        kept.pinned = True
        removed = changes.join_members(store, chat, _member(chat, pair[0].name), kept)
    return Change(pair[1], removed)


def _pair_in_one_chat(players: list[Player], name: str, into: str) -> tuple[Player, Player]:
    """A name that is in several chats means the one that has the other name too."""
    groups = [{p.group for p in players if name_key(p.name) == name_key(n)} for n in (name, into)]
    among = [player for player in players if player.group in groups[0] & groups[1]] or players
    double, kept = (find_player(among, each, whole_name=True) for each in (name, into))
    if double == kept:
        raise InputError(f"Both names mean {kept}. Give two players.")
    if double.group != kept.group:
        raise InputError(f"{double} and {kept} are in two chats, so they stay two players.")
    return double, kept


def forget_player(store: Store, name: str, group: str | None) -> Change:
    """Remove a player's shares and name, and keep them out of later imports."""
    players, notes = _senders(store, group), []
    with _editing(store, players, name) as (chat, member):
        player = Player(chat.name, member.name or name)
        removed = changes.forget_member(store, chat, member)
        if member.account and chat.name is None:
            removed += remove_shares(store, [member.account])  # Those that were collected.
        if chat.name and _is_named_after(chat.name, player.name, member):
            taken = changes.name_keys(changes.known_chats(store))
            changes.rename_chat(store, chat, changes.free_name(changes.UNTITLED, taken))
            chat.pinned = False
            notes.append(f"The chat had their name, so it is now called {chat.name}.")
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The name must leave the log too.
    return Change(player, removed, notes + namesake_notes(player, players))


def _is_named_after(chat: str, name: str, member: Member) -> bool:
    """A chat of two people has the other's name as its title."""
    return name_mark(chat) in member.marks or set() < _words(name) <= _words(chat)


def remember_player(store: Store, name: str, group: str | None) -> Change:
    """Undo a forget, so that the next import stores their shares again."""
    name = clean_name(name)
    with transaction(store):
        chats = changes.known_chats(store)
        found = [
            (chat, member)
            for chat in chats
            for member in chat.members
            if member.forgotten and name_mark(name) in member.marks
            if group is None or name_key(group) == name_key(chat.name or "")
        ]
        if not found:
            raise InputError(f"No player {name!r:.80} is forgotten. Give their whole name.")
        if len(groups := {chat.name or "the public crowd" for chat, _ in found}) > 1:
            raise InputError(f"{name} is forgotten in {', '.join(sorted(groups))}. Add --group.")
        for chat, member in found:
            member.forgotten = member.pinned = False
            save_chat(store, chat)
    return Change(Player(chat.name, name))


def _senders(store: Store, group: str | None) -> list[Player]:
    players, simulated = listed_players(store, group)
    if simulated:
        raise InputError("The only players are simulated ones, which cannot be changed.")
    return players


@contextmanager
def _editing(
    store: Store, players: Sequence[Player], name: str
) -> Iterator[tuple[StoredChat, Member]]:
    player = find_player(players, name, whole_name=True)
    with transaction(store):
        chat = next(chat for chat in changes.known_chats(store) if chat.name == player.group)
        yield chat, _member(chat, player.name)
        save_chat(store, chat)


def _member(chat: StoredChat, name: str) -> Member:
    """A large public crowd has senders who are not yet members."""
    if not (member := next((member for member in chat.members if member.name == name), None)):
        chat.members.append(member := Member(name, {name_mark(name)}))
    return member
