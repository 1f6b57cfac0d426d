"""Finding an export's chat among the stored ones, or making it a new one."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from bskywordle.collectors.files.senders import name_key
from bskywordle.game.shares import Chat
from bskywordle.jobs.chats import changes
from bskywordle.jobs.chats.marks import ID, OWNER, TITLE, chat_marks, conflict, of_kind
from bskywordle.jobs.chats.members import Export
from bskywordle.jobs.chats.overlap import (
    MESSAGES_PER_PROOF,
    Likeness,
    Overlap,
    compare,
    likeness,
    members_in_common,
)
from bskywordle.store import Store
from bskywordle.store.chats import MAX_COMPARED, StoredChat, messages_of

Origin = tuple[Chat | None, str | None]
"""What a file says of a share's crowd: its chat, and its `group` column."""

_MAX_CHATS_COMPARED = 30
"""Among more than this, a chat with another id or title is taken to be another chat."""


@dataclass(slots=True)
class Finding:
    """An export's chat, and what the export shows to be wrong in the store."""

    chat: StoredChat
    doubles: list[StoredChat] = field(default_factory=list)
    """The same chat, stored again."""
    sources: list[StoredChat] = field(default_factory=list)
    """Other chats that hold the export's messages by mistake."""
    notes: list[str] = field(default_factory=list)


def chats_named(chats: Sequence[StoredChat], name: str | None) -> list[StoredChat]:
    """Format 2 could store one name in two letter cases."""
    key = name and name_key(name)
    return [chat for chat in chats if chat.name and name_key(chat.name) == key]


def find_chat(
    store: Store,
    chats: Sequence[StoredChat],
    export: Export,
    origin: Origin,
    group: str | None,
    excluded: Set[StoredChat],
    separate: bool,
) -> Finding:
    """`group` is the user's name for the chat. With `separate`, no chat of another name is it."""
    shown, column = origin
    name, marks = group or column, chat_marks(shown)
    named = chats_named(chats, name)
    others = (
        [] if named and not group else [c for c in chats if c not in excluded and c not in named]
    )
    if marks and len(others) > _MAX_CHATS_COMPARED:
        others = [chat for chat in others if not chat.marks or chat.marks & marks]
    people, puzzles = [sender.marks for sender in export.senders.values()], export.puzzles
    overlaps = {
        c: compare(export.messages, messages_of(store, c.name, None, puzzles, MAX_COMPARED), c)
        for c in named + others
    }
    alike = {
        chat: likeness(marks, people, chat, overlap, is_renaming=bool(name) and chat not in named)
        for chat, overlap in overlaps.items()
    }
    pools = (c for c in others if c.mixed and not c.marks & marks)
    apart = (
        others if separate else [c for c in pools if _is_several(store, c, overlaps[c], puzzles)]
    )

    def rank(chat: StoredChat) -> tuple[bool, bool, bool, Likeness, float]:
        common, ours, theirs = members_in_common(people, chat)
        kept_name = alike[chat] >= Likeness.MESSAGES and chat.pinned
        return (
            chat.name == name,
            chat in named,
            kept_name,
            alike[chat],
            common / (ours + theirs + 1),
        )

    found = named + [chat for chat in others if alike[chat] and chat not in apart]
    chat, *rivals = sorted(found, key=rank, reverse=True) or [_new_chat(chats, name, shown)]
    finding = Finding(chat)
    finding.sources = [c for c in apart if overlaps[c].holds_export or alike[c] >= Likeness.TITLE]
    for other in rivals:
        kept_apart = other.pinned and conflict(chat.marks, other.marks, TITLE)
        if other in named or (
            min(alike[chat], alike[other]) >= Likeness.MESSAGES and not kept_apart
        ):
            finding.doubles.append(other)
        elif named and alike[other] > max(alike[chat], Likeness.TITLE):
            finding.sources.append(other)
    unsettled = (c for c in others if c not in (chat, *finding.doubles, *apart))
    finding.doubles += _earlier_doubles(store, chat, unsettled) if found else ()
    finding.sources += (c for c in others if c.mixed and overlaps[c].is_held and c is not chat)
    finding.sources = [c for c in dict.fromkeys(finding.sources) if c not in finding.doubles]
    if not (name or finding.sources):
        finding.notes = _assumptions(shown, chat, alike, people)
    chat.marks |= marks
    for source in finding.sources:
        source.marks -= of_kind(marks, ID) if separate else marks
        chat.members += [replace(m, marks=set(m.marks)) for m in source.members if m.forgotten]
    return finding


def _earlier_doubles(
    store: Store, chat: StoredChat, others: Iterable[StoredChat]
) -> list[StoredChat]:
    """The chats with no id or title whose stored messages are this one's, in any period."""
    people, doubles = [member.marks for member in chat.members], []
    for other in (other for other in others if not other.marks):
        common, _, theirs = members_in_common(people, other)
        if 2 * common > theirs:
            ours, own = (messages_of(store, c.name, limit=MAX_COMPARED) for c in (chat, other))
            days = {message.puzzle for message in ours}
            overlap = compare(ours, [message for message in own if message.puzzle in days], other)
            if likeness(set(), people, other, overlap, is_renaming=False) is Likeness.MESSAGES:
                doubles.append(other)
    return doubles


def _new_chat(chats: Sequence[StoredChat], name: str | None, shown: Chat | None) -> StoredChat:
    wanted = name or (shown and shown.title) or changes.UNTITLED
    return StoredChat(changes.free_name(wanted, changes.name_keys(chats)), pinned=bool(name))


def _is_several(store: Store, chat: StoredChat, overlap: Overlap, puzzles: set[int]) -> bool:
    """Whether the shares that format 2 pooled are of other chats besides the export's.

    Members who are not in the export may only have been quiet, if it is a part of the chat.
    """
    present = {theirs.sender for _, theirs in overlap.twins if theirs.sender}
    absent = {member.name for member in chat.members if member.name} - present
    if not (present and absent):
        return False
    span = range(min(puzzles), max(puzzles) + 1)
    go_on = {m.sender for m in messages_of(store, chat.name, present) if m.puzzle not in span}
    missing = len(messages_of(store, chat.name, absent, span[1:-1]))
    holds_others = missing >= MESSAGES_PER_PROOF or (not overlap.fits and overlap.clashes > 0)
    return holds_others or 2 * len(go_on) <= len(present)


def _assumptions(
    shown: Chat | None,
    chat: StoredChat,
    alike: Mapping[StoredChat, Likeness],
    people: Sequence[set[str]],
) -> list[str]:
    """What a file could not settle, and how to change it."""
    what = shown.file if shown else "the input"
    common = {other: members_in_common(people, other)[0] for other in alike}
    named = sum(OWNER not in marks for marks in people)
    reason = alike.get(chat)
    rivals = [other for other in alike if other is not chat and alike[other] is reason]
    if reason and reason < Likeness.MESSAGES and rivals:
        return [
            f"Assumed that {what} is the chat {chat.name}. If it is {rivals[0].name}, which is as "
            f"like it, import it with `{changes.group_option(rivals[0])}`."
        ]
    if reason is Likeness.MEMBERS or (reason is Likeness.TITLE and not common[chat]):
        shared = "members" if reason is Likeness.MEMBERS else "title"
        return [
            f"Assumed that {what} is the chat {chat.name}, which has the same {shared}. If it is "
            "another, import it with `--group NAME --separate`."
        ]
    nearest = max(common, key=common.__getitem__, default=None)
    if reason is None and nearest and 2 * common[nearest] >= named > 0:
        return [
            f"Assumed that {what} is a new chat, though {nearest.name} has some of its names. If "
            f"it is that one, import it with `{changes.group_option(nearest)}`."
        ]
    return []
