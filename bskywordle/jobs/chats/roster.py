"""Bringing a stored chat's members and messages into line with an export of it."""

import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set

from bskywordle.collectors.files.senders import name_key
from bskywordle.game.shares import ShareRecord
from bskywordle.jobs.chats import changes
from bskywordle.jobs.chats.marks import ID, NAME, OWNER, conflict, game_mark, name_mark
from bskywordle.jobs.chats.members import Export, Matching, Sender, messages_in
from bskywordle.jobs.chats.overlap import MESSAGES_PER_PROOF, find_twins, twin_senders
from bskywordle.store import Store, chats
from bskywordle.store.chats import ChatMessage, Member, StoredChat

_MAX_NAMES_LISTED = 5


def enrol(
    store: Store, chat: StoredChat, export: Export, stored: Sequence[ChatMessage], notes: list[str]
) -> dict[str, Member]:
    """Find or add each sender's member, join those who were stored twice, and update the names.

    It gives the members by the reader's label for their sender.
    """
    if not (senders := export.senders):
        return {}
    matching = Matching(senders.values(), chat.members, stored)
    before = {member: member.name for member in chat.members}
    join_doubles(store, chat, set(matching.found.values()), matching.doubles, notes)
    found = matching.found
    new = {sender: Member() for sender in senders.values() if sender not in found}
    chat.members += new.values()
    found |= new
    changes.rename_members(store, chat, _names(chat, found))
    for sender, member in found.items():
        member.marks |= sender.marks
        member.last_puzzle = max(member.last_puzzle, *sender.puzzles)
        if member.forgotten and chat.name:
            member.marks.update(map(game_mark, sender.messages))
    present = set(found.values())
    chat.mixed = chat.mixed and not (stored and present.issuperset(chat.members))
    chats.save_chat(store, chat)
    if chat.name:
        notes += _renamings(chat, matching, before)
        notes += _possible_renaming(chat, present, new.values(), stored)
    return {label: found[sender] for label, sender in senders.items()}


def join_doubles(
    store: Store,
    chat: StoredChat,
    matched: Set[Member],
    doubles: dict[Member, Member],
    notes: list[str],
) -> None:
    """Join `doubles`, and each member not `matched` whose name or messages are another's."""
    members = [member for member in chat.members if member.name and member not in doubles]
    members.sort(key=lambda member: (member not in matched, -member.last_puzzle))
    compares = chat.name and not matched >= set(members)
    stored = chats.messages_of(store, chat.name, limit=chats.MAX_COMPARED) if compares else []
    twins = twin_senders(stored)
    kept: dict[str, Member] = {}
    for member in members:
        names = [member.name or "", *twins.get(member.name, ())]
        same = next((kept[key] for key in map(name_key, names) if key in kept), None)
        if same and member not in matched and not conflict(same.marks, member.marks, ID):
            doubles[member] = same
        else:
            kept.setdefault(name_key(names[0]), member)
    for double, same in doubles.items():
        if double.name and same.name:
            notes.append(f"{double.name} and {same.name} were one player, stored twice.")
        changes.join_members(store, chat, double, same)


def _names(chat: StoredChat, found: Mapping[Sender, Member]) -> dict[Member, str]:
    """Each member's newest name. No two are alike: whoever has a name already keeps it."""
    latest_last = sorted(found, key=lambda sender: max(sender.puzzles))
    wanted = {found[s]: _newest_name(s, found[s]) for s in latest_last if not found[s].forgotten}
    staying = {m for m, name in wanted.items() if m.name and name_key(m.name) == name_key(name)}
    taken = changes.name_keys(m for m in chat.members if m in staying or m not in wanted)
    for member in dict.fromkeys(found.values()):
        if member in wanted and member not in staying:
            is_taken = name_key(wanted[member]) in taken
            wanted[member] = changes.free_name((is_taken and member.name) or wanted[member], taken)
            taken.add(name_key(wanted[member]))
    return wanted


def _newest_name(sender: Sender, member: Member) -> str:
    """The name on the later messages. A real name beats "Me", and that beats a phone number."""
    if member.name is None or member.pinned:
        return member.name or sender.name
    offered, own = name_mark(sender.name), name_mark(member.name)
    was_dropped = offered != own and offered in member.marks
    claim = (offered[0] == NAME, offered == OWNER, max(sender.puzzles), not was_dropped)
    held = (own[0] == NAME, own == OWNER, member.last_puzzle, False)
    return sender.name if claim > held else member.name


def _renamings(
    chat: StoredChat, matching: Matching, before: Mapping[Member, str | None]
) -> list[str]:
    notes = []
    for sender, member in matching.found.items():
        old = before.get(member)
        if not member.name:
            continue
        if sender in matching.guessed:
            notes.append(
                f"Assumed that {sender.name} is the player who was stored as {old or member.name}. "
                "If not, import an export that also has the earlier messages."
            )
        elif old and old != member.name:
            notes.append(f"{old} is now called {member.name}.")
        elif member not in before and member.name != sender.name:
            notes.append(
                f"A second {sender.name} is listed as {member.name}. To choose a name: "
                + _command(chat, "rename", member.name, "NAME")
            )
    return notes


def _possible_renaming(
    chat: StoredChat,
    present: Collection[Member],
    new: Collection[Member],
    stored: Sequence[ChatMessage],
) -> list[str]:
    """With no messages in common, a new name cannot be told from a new person."""
    spoke = {message.sender for message in stored}
    absent = (m for m in chat.members if m not in present and m.name not in spoke)
    gone = [m.name for m in sorted(absent, key=lambda member: -member.last_puzzle) if m.name]
    came = [member.name for member in new if member.name]
    if not (came and gone):
        return []
    return [
        f"Assumed to be new: {', '.join(came[:_MAX_NAMES_LISTED])}. Not in this export: "
        f"{', '.join(gone[:_MAX_NAMES_LISTED])}. If that is a change of name: "
        + _command(chat, "merge", gone[0], came[0])
    ]


def _command(chat: StoredChat, *words: str) -> str:
    return f"`bskywordle players {shlex.join(words)} {changes.group_option(chat)}`."


def claim_twins(
    store: Store,
    chat: StoredChat,
    records: Sequence[ShareRecord],
    strays: Sequence[ChatMessage],
    pool: StoredChat | None = None,
) -> int:
    """Move those of `strays` that are the export's messages under its senders, and count them.

    From a `pool` of old chats, a sender whose strays all move takes their other days along.
    """
    moves: dict[int, str | None] = {}
    claimed: set[int] = set()
    for ours, stray in find_twins(messages_in(records), strays):
        if ours.id not in claimed and stray.id not in moves:
            moves[stray.id] = records[ours.id].sender
            claimed.add(ours.id)
    if pool:
        staying = {stray.sender for stray in strays if stray.id not in moves}
        sizes = Counter(stray.sender for stray in strays if stray.sender not in staying)
        names = {m.sender: moves[m.id] for m in strays if sizes[m.sender] >= MESSAGES_PER_PROOF}
        rest = [m for m in chats.messages_of(store, pool.name, names) if m.id not in moves]
        if 2 * len({m.sender for m in rest}) > len(names):  # Or else those are namesakes' days.
            moves |= {message.id: names[message.sender] for message in rest}
    chats.refile(store, chat.name, moves)
    return len(moves)
