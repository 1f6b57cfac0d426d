"""Whether an export is of a stored chat, from their marks, messages and members."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum
from statistics import median_low

from bskywordle.jobs.chats.marks import (
    GAME,
    ID,
    NAME,
    OWNER,
    PHONE,
    TITLE,
    ZONE_STEP,
    conflict,
    game_mark,
    name_mark,
    of_kind,
)
from bskywordle.store.chats import ChatMessage, StoredChat

Twins = list[tuple[ChatMessage, ChatMessage]]
"""Each message of an export beside a stored one that may be the same."""

MESSAGES_PER_PROOF = 3  # Two people do have the same grid now and then.
_MAX_TWINS = 20
_SHARED_PER_MISFIT = 4  # Messages get deleted, and a phone misses those from before it joined.
_MAX_SECOND_RESULTS = 2
_MINUTES_PER_DAY = 1440


class Likeness(IntEnum):
    """Why an export is taken for a stored chat, from the weakest reason to the strongest."""

    NONE = 0
    MEMBERS = 1
    TITLE = 2
    SOME_MESSAGES = 3
    MESSAGES = 4
    ID = 5


@dataclass(frozen=True, slots=True)
class Overlap:
    """An export and a stored chat, on the puzzles that both have."""

    twins: Twins
    shared: int
    senders: int
    """How many people sent the shared messages."""
    lone: tuple[int, int]
    """How many messages the export alone has, and the stored chat alone."""
    misfits: int
    """Those of them that the other would have had, if it were the same chat."""
    clashes: int
    """Those of the export's whose sender has another stored message of that puzzle."""

    @property
    def fits(self) -> bool:
        return _is_few(self.misfits, self.shared)

    @property
    def holds_export(self) -> bool:
        """Whether the export was stored there, perhaps among other chats' messages."""
        return self.shared > 0 and 2 * (self.shared + self.clashes) > self.shared + self.lone[0]

    @property
    def is_held(self) -> bool:
        """Whether the export has every stored message."""
        return self.shared >= MESSAGES_PER_PROOF and not self.lone[1]


def is_timed(message: ChatMessage) -> bool:
    """A date with no time of day is stored as midnight."""
    return message.minute is not None and message.minute % _MINUTES_PER_DAY != 0


def find_twins(exported: Sequence[ChatMessage], stored: Sequence[ChatMessage]) -> Twins:
    """Twins have one puzzle and grid, and one time to within a minute, in any two time zones."""
    by_game = defaultdict(list)
    for message in stored:
        by_game[message.puzzle, message.grid].append(message)
    return [
        (ours, theirs)
        for ours in exported
        for theirs in by_game.get((ours.puzzle, ours.grid), [])[:_MAX_TWINS]
        if (lag := _lag(ours, theirs)) is None or (lag + 1) % ZONE_STEP <= 2
    ]


def twin_senders(stored: Sequence[ChatMessage]) -> dict[str | None, list[str]]:
    """For each sender, the others who have the same messages on the days that both have."""
    days = defaultdict(set)
    for message in stored:
        days[message.sender].add(message.puzzle)
    timed = list(filter(is_timed, stored))
    pairs = Counter((ours.sender, theirs.sender) for ours, theirs in find_twins(timed, timed))
    twins = defaultdict(list)
    for (one, other), shared in pairs.items():
        if one != other and other and shared > 1 and shared == len(days[one] & days[other]):
            twins[one].append(other)
    return twins


def _lag(ours: ChatMessage, theirs: ChatMessage) -> int | None:
    timed = is_timed(ours) and is_timed(theirs)
    return (theirs.minute or 0) - (ours.minute or 0) if timed else None


def compare(
    exported: Sequence[ChatMessage], stored: Sequence[ChatMessage], chat: StoredChat
) -> Overlap:
    """A message that was left out on purpose, such as a forgotten member's, counts as shared."""
    days = {message.puzzle for message in stored}
    ours = [message for message in exported if message.puzzle in days]
    twins = find_twins(ours, stored)
    shared, matched = {own for own, _ in twins}, {other for _, other in twins}
    senders = min(len({message.sender for message in side}) for side in (shared, matched))
    lone = [message for message in ours if message not in shared]
    marks = (of_kind(each.marks, GAME) if each.name else each.marks for each in chat.members)
    if gone := set[str]().union(*marks):
        left_out = {m for m in exported if m not in shared and game_mark(m) in gone}
        senders += len({m.sender for m in left_out} - {m.sender for m in shared})
        shared |= left_out
        lone = [m for m in lone if m not in left_out and name_mark(m.sender or "") not in gone]
    lone_stored = [message for message in stored if message not in matched]
    played = {(message.puzzle, name_mark(message.sender)) for message in stored if message.sender}
    named = ((message, name_mark(message.sender)) for message in lone if message.sender)
    clashes = {own for own, mark in named if mark != OWNER and (own.puzzle, mark) in played}
    misfits = set(clashes)
    if twins or len(days) > 1:  # Or else one export may end on the day that the other begins.
        lags = [lag for pair in twins if (lag := _lag(*pair)) is not None]
        lag = median_low(lags or [0])
        misfits.update(_missed(lone, stored, lag), _missed(lone_stored, ours, -lag))
    counts = len(lone), len(lone_stored)
    return Overlap(twins, len(shared), senders, counts, len(misfits), len(clashes))


def _missed(
    lone: Sequence[ChatMessage], others: Sequence[ChatMessage], lag: int
) -> Iterator[ChatMessage]:
    """The lone messages that `others` should hold. Any of their days may have been cut short."""
    times = defaultdict(list)
    for message in filter(is_timed, others):
        times[message.puzzle].append(message.minute or 0)
    spans = {puzzle: (min(minutes), max(minutes)) for puzzle, minutes in times.items()}
    first, last = min(m.puzzle for m in others), max(m.puzzle for m in others)
    for message in lone:
        if is_timed(message) and message.puzzle in spans:
            minute, (start, end) = (message.minute or 0) + lag, spans[message.puzzle]
            if minute <= end and (minute >= start or message.puzzle != first):
                yield message
        elif message.puzzle != last:
            yield message


def members_in_common(people: Sequence[Set[str]], chat: StoredChat) -> tuple[int, int, int]:
    """How many people both have, how many the export has, and how many the chat has.

    `people` holds the marks of each sender. Someone who is known only as "Me" is not counted.
    """
    ours = [marks for each in people if (marks := of_kind(each, ID, PHONE, NAME))]
    theirs = [marks for each in chat.members if (marks := of_kind(each.marks, ID, PHONE, NAME))]
    owners = {mark: marks for marks in theirs for mark in marks}
    common = sum(
        any(mark in owners and not conflict(own, owners[mark], ID) for mark in own) for own in ours
    )
    return common, len(ours), len(theirs)


def likeness(
    marks: Set[str],
    people: Sequence[Set[str]],
    chat: StoredChat,
    overlap: Overlap,
    is_renaming: bool,
) -> Likeness:
    """`is_renaming` says that the user gave the export another name than the chat has."""
    if of_kind(marks & chat.marks, ID):
        return Likeness.ID
    common, ours, theirs = members_in_common(people, chat)
    most_members = 2 * common > ours or (common > 1 and 2 * common > theirs)
    named_apart = conflict(marks, chat.marks, ID) or conflict(marks, chat.marks, TITLE)
    named_apart = named_apart or (is_renaming and chat.pinned)
    same_members, a_name = 4 * common >= 3 * max(ours, theirs, 1), common > 0 or not ours
    if found := _by_messages(overlap, named_apart, same_members, a_name):
        return found
    if of_kind(marks & chat.marks, TITLE) and not conflict(marks, chat.marks, ID):
        allowed = overlap.shared + _MAX_SECOND_RESULTS * most_members
        if overlap.misfits <= allowed and (common or not (is_renaming and chat.pinned)):
            return Likeness.TITLE
    if is_renaming:
        most_members = common > 1 and 2 * common > max(ours, theirs)
    return Likeness.MEMBERS if overlap.fits and most_members and not named_apart else Likeness.NONE


def _by_messages(overlap: Overlap, named_apart: bool, same_members: bool, a_name: bool) -> Likeness:
    """Someone may post a grid in two chats at once, so one sender's messages prove little."""
    shared, fewer, more = overlap.shared, min(overlap.lone), max(overlap.lone)
    if overlap.senders > 1 and overlap.fits and (same_members or _is_few(fewer + more, shared)):
        return Likeness.MESSAGES
    if overlap.senders > 1:  # One may hold the other whole, as when a phone has blocked a member.
        likely = overlap.fits or (_is_few(fewer, shared) and more <= shared)
    else:
        likely = overlap.fits and not fewer and (a_name if shared == 1 else 2 * more <= shared + 2)
    return Likeness.SOME_MESSAGES if shared and likely and not named_apart else Likeness.NONE


def _is_few(misfits: int, shared: int) -> bool:
    return _SHARED_PER_MISFIT * misfits <= shared
