"""Which member of a chat each sender of an export is: by id, by messages, and then by name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from bskywordle.game.shares import ShareRecord
from bskywordle.jobs.chats.marks import (
    GAME,
    ID,
    NAME,
    OWNER,
    PHONE,
    conflict,
    game_mark,
    id_mark,
    name_mark,
    of_kind,
)
from bskywordle.jobs.chats.overlap import MESSAGES_PER_PROOF, find_twins, is_timed
from bskywordle.store.chats import ChatMessage, Member


@dataclass(eq=False, slots=True)
class Sender:
    """One person as one export shows them."""

    name: str
    marks: set[str]
    messages: list[ChatMessage] = field(default_factory=list)
    puzzles: set[int] = field(default_factory=set)


class Export:
    """The shares of one chat in one file, as messages and senders.

    A message has the reader's label for its sender, which is one person's. A sender has their
    latest name or, with `by_label`, that label.
    """

    def __init__(self, records: Sequence[ShareRecord], by_label: bool = False) -> None:
        self.messages, self.puzzles = messages_in(records), {r.share.puzzle for r in records}
        self.senders: dict[str, Sender] = {}
        for message in sorted(self.messages, key=lambda message: message.puzzle):
            record = records[message.id]
            if message.sender and record.sender:
                if not (sender := self.senders.get(message.sender)):
                    sender = self.senders[message.sender] = Sender(message.sender, set())
                if not by_label or record.account:
                    sender.name = record.sender
                sender.marks.add(name_mark(sender.name))
                if person := record.account or record.sender_id:
                    sender.marks.add(id_mark(person))
                sender.messages.append(message)
                sender.puzzles.add(message.puzzle)


def messages_in(records: Iterable[ShareRecord]) -> list[ChatMessage]:
    return [
        ChatMessage(
            record.share.puzzle,
            " ".join(record.share.rows),
            int(record.posted_at.timestamp() // 60) if record.posted_at else None,
            record.sender and record.share.player,
            place,
        )
        for place, record in enumerate(records)
    ]


class Matching:
    """The member that each sender is. A sender who is not in `found` is new."""

    def __init__(
        self, senders: Collection[Sender], members: Sequence[Member], stored: Sequence[ChatMessage]
    ) -> None:
        self.found: dict[Sender, Member] = {}
        self.doubles: dict[Member, Member] = {}
        """The members who were stored twice, each with the one that stays."""
        self.guessed: list[Sender] = []
        self._senders, self._members = senders, members
        self._taken: dict[Member, Sender] = {}
        self._known_by: defaultdict[str, list[Member]] = defaultdict(list)
        for member in members:
            for mark in member.marks:
                self._known_by[mark].append(member)
        self._played: defaultdict[str | None, set[int]] = defaultdict(set)
        for message in stored:
            self._played[message.sender].add(message.puzzle)
        self._agreed: Counter[tuple[Sender, Member]] = Counter()
        proven = self._proven_by_messages(stored)
        for sender in senders:
            for member in self._having(of_kind(sender.marks, ID, PHONE))[:1]:
                self._take(sender, member)
        for sender, member in proven:
            if sender not in self.found and member not in self._taken:
                self._take(sender, member)
        self._match_names()
        self._match_owner()
        for sender, member in proven:
            if self._is_double(sender, member):
                self.doubles.setdefault(member, self.found[sender])

    def _take(self, sender: Sender, member: Member) -> None:
        self.found[sender] = member
        self._taken.setdefault(member, sender)

    def _having(self, marks: Iterable[str]) -> list[Member]:
        return [member for mark in sorted(marks) for member in self._known_by.get(mark, ())]

    def _clashes(self, sender: Sender, member: Member) -> int:
        """On how many puzzles the two have different messages."""
        both = sender.puzzles & self._played[member.name] if member.name else ()
        return max(len(both) - self._agreed[sender, member], 0)

    def _proven_by_messages(self, stored: Sequence[ChatMessage]) -> list[tuple[Sender, Member]]:
        """The pairs whose messages are the same. Those of one name are first, then the surest."""
        authors = {message: sender for sender in self._senders for message in sender.messages}
        named = {member.name: member for member in self._members if member.name}
        twins = [
            (ours, named[theirs.sender], is_timed(ours) and is_timed(theirs))
            for ours, theirs in find_twins(list(authors), stored)
            if theirs.sender in named
        ]
        if any(mark[0] == GAME for mark in self._known_by):
            twins += [
                (m, gone, is_timed(m)) for m in authors for gone in self._having([game_mark(m)])
            ]
        self._agreed.update((authors[ours], member) for ours, member, _ in twins)
        timed = {(authors[ours], member) for ours, member, both_timed in twins if both_timed}

        def is_proven(pair: tuple[Sender, Member]) -> bool:
            agreed = self._agreed[pair]
            enough = pair in timed or agreed >= MESSAGES_PER_PROOF or _share_a_name(*pair)
            return enough and agreed > self._clashes(*pair) and not self._is_chance(*pair)

        pairs = filter(is_proven, self._agreed)
        return sorted(pairs, key=lambda pair: (not _share_a_name(*pair), -self._agreed[pair]))

    def _is_chance(self, sender: Sender, member: Member) -> bool:
        """One equal message does not outweigh a known name, of which the messages say nothing."""
        return self._agreed[sender, member] == 1 and any(
            not (self._agreed[sender, namesake] or self._clashes(sender, namesake))
            for namesake in self._having(of_kind(sender.marks, NAME))
        )

    def _match_names(self) -> None:
        """Present names come before those that members once had."""
        pairs = [
            (sender, member)
            for sender in self._senders
            for member in self._having(of_kind(sender.marks, NAME))
        ]
        pairs.sort(key=lambda pair: name_mark(pair[1].name or "") != name_mark(pair[0].name))
        for sender, member in pairs:
            if sender not in self.found and self._may_be(sender, member):
                self._take(sender, member)

    def _may_be(self, sender: Sender, member: Member) -> bool:
        if conflict(sender.marks, member.marks, ID):
            return False
        other = self._taken.get(member)
        both_play = other is not None and not other.puzzles.isdisjoint(sender.puzzles)
        two_ids = other is not None and conflict(sender.marks, other.marks, ID)
        differs = self._clashes(sender, member) > max(self._agreed[sender, member], 1)
        return not two_ids and (member.pinned or not (both_play or differs))

    def _match_owner(self) -> None:
        """Find out who "Me" is, from who is missing."""
        waiting = [sender for sender in self._senders if sender not in self.found]
        if not (me := next((sender for sender in waiting if OWNER in sender.marks), None)):
            return
        new = [sender for sender in waiting if sender is not me]
        missing = [m for m in self._members if m not in self._taken and not self._clashes(me, m)]
        owners = [member for member in missing if OWNER in member.marks]
        others = [member for member in missing if OWNER not in member.marks]
        if len(owners) == len(others) == len(new) == 1 and not of_kind(owners[0].marks, NAME):
            # Another phone names the first one's owner, and no longer names its own.
            self._take(new[0], owners[0])
            self._take(me, others[0])
            self.guessed += [new[0], me]
        elif owners:
            self._take(me, max(owners, key=lambda member: member.last_puzzle))
            self.guessed += [me] * (len(owners) > 1)
        elif len(others) == 1 and not new and self.found:
            self._take(me, others[0])
            self.guessed.append(me)

    def _is_double(self, sender: Sender, member: Member) -> bool:
        kept = self.found.get(sender)
        if kept is None or member in self._taken or member.forgotten:
            return False
        return not conflict(kept.marks | sender.marks, member.marks, ID)


def _share_a_name(sender: Sender, member: Member) -> bool:
    return bool(of_kind(sender.marks & member.marks, NAME))
