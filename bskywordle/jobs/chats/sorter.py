"""Storing a file's shares: each in its chat or the public crowd, and under its member's name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from bskywordle.collectors.files.senders import clean_name, name_key
from bskywordle.errors import InputError
from bskywordle.game.shares import Chat, Rejection, ShareRecord
from bskywordle.jobs.chats import changes
from bskywordle.jobs.chats.directory import chats_named, find_chat
from bskywordle.jobs.chats.marks import chat_marks
from bskywordle.jobs.chats.members import Matching, messages_in, senders_in
from bskywordle.jobs.chats.overlap import find_twins
from bskywordle.jobs.chats.roster import claim_twins, enrol
from bskywordle.phrases import counted
from bskywordle.store import Store, transaction
from bskywordle.store import chats as stored
from bskywordle.store.chats import ChatMessage, Member, StoredChat
from bskywordle.store.shares import add_shares

Origin = tuple[Chat | None, str | None]
"""What a file says of a share's crowd: its chat, and its `group` column."""
PUBLIC: Origin = (None, None)

_MAX_CHATS_LISTED = 20


def origin_of(record: ShareRecord) -> Origin:
    return record.chat, record.group


class SeveralChatsError(InputError):
    def __init__(self, names: Iterable[str | None]) -> None:
        self.names = sorted(set(filter(None, names)))
        listed = ", ".join(self.names[:_MAX_CHATS_LISTED])
        super().__init__(f"That holds several crowds. Choose a chat with --group: {listed}.")


@dataclass(slots=True)
class _Place:
    """Where an export's shares go."""

    chat: StoredChat
    members: dict[str, Member] = field(default_factory=dict)
    """By the reader's label for their sender."""


class Sorter:
    """An export's first batch decides its chat, and is compared with the stored messages.

    `group` is the user's name for the chat. With `separate`, no chat of another name is this one.
    """

    def __init__(self, store: Store, group: str | None = None, separate: bool = False) -> None:
        if group is not None and not (group := clean_name(group)):
            raise InputError("That group has no usable name. Give one, as in `--group family`.")
        self._store, self._group, self._separate = store, group, separate
        self._public, *self._chats = chats = changes.known_chats(store)
        self._names_before: dict[object, str | None] = {chat: chat.name for chat in chats}
        self._names_before |= {member: member.name for chat in chats for member in chat.members}
        self._places: dict[Origin, _Place] = {}
        self._picks: bool | None = None
        self.notes: list[str] = []
        """What was recognised or assumed."""
        self.rejected: Counter[Rejection] = Counter()
        self.simulated = self.with_player = 0

    @property
    def chats(self) -> list[str]:
        """The names of those that the exports went to."""
        names = (place.chat.name for place in self._places.values())
        return list(dict.fromkeys(filter(None, names)))

    def add(self, records: Sequence[ShareRecord], keep_public: bool = True) -> int:
        """Store the records that are new, and count them."""
        exports: defaultdict[Origin, list[ShareRecord]] = defaultdict(list)
        for record in records:
            exports[origin_of(record)].append(record)
        added = 0
        with transaction(self._store):
            for origin, own in exports.items():
                if not self._is_wanted(origin, exports):
                    self.rejected[Rejection.OTHER_CROWD] += len(own)
                elif origin == PUBLIC and not self._group:
                    own = self._public_records(own)
                    added += self._keep(self._public, own) if keep_public else 0
                else:
                    own = self._later_records(own) if origin in self._places else self._place(own)
                    added += self._keep(self._places[origin].chat, own)
        return added

    def resolved(self, record: ShareRecord, renamed: bool) -> ShareRecord | Rejection:
        """An added record under the names of its chat and member, or why it was left out.

        Unless the store has been `renamed`, its earlier games are still under the old names.
        """
        if not (place := self._places.get(origin_of(record))):
            return Rejection.OTHER_CROWD
        old_names = {} if renamed else self._names_before
        group = old_names.get(place.chat, place.chat.name)
        known_as = name = record.sender and record.share.player
        if member := place.members.get(name or ""):
            if member.forgotten:
                return Rejection.FORGOTTEN
            name, known_as = member.name, old_names.get(member) or member.name
        player = record.filed(known_as, group).player
        return replace(record.filed(name, group), share=replace(record.share, player=player))

    def _is_wanted(self, origin: Origin, batch: Collection[Origin]) -> bool:
        """In a file of several crowds, `--group` picks the chat of that name if there is one."""
        if self._group and self._picks is None:
            files = Counter(chat.file for chat, _ in batch if chat)
            in_columns = len({column and name_key(column) for _, column in batch}) > 1
            several = (o for o in batch if in_columns or (o[0] and files[o[0].file] > 1))
            self._picks = any(map(self._is_named, several))
            if in_columns and not self._picks:
                raise SeveralChatsError(column for _, column in batch)
        return not self._picks or self._is_named(origin)

    def _is_named(self, origin: Origin) -> bool:
        chat, column = origin
        name = column or (chat and chat.title) or ""
        known = any(c.marks & chat_marks(chat) for c in chats_named(self._chats, self._group))
        return known or name_key(name) == name_key(self._group or "")

    def _public_records(self, records: list[ShareRecord]) -> list[ShareRecord]:
        place = self._places.setdefault(PUBLIC, _Place(self._public))
        new = [r for r in records if r.sender and r.share.player not in place.members]
        people = len({record.share.player for record in new}) + len(self._public.members)
        if people <= stored.MAX_PUBLIC_MEMBERS:
            self._enrol(place, new)
        elif chosen := [m for m in self._public.members if m.pinned or m.forgotten]:
            senders = senders_in(new, by_label=True)
            found = Matching(list(senders.values()), chosen, []).found
            place.members |= {label: found[s] for label, s in senders.items() if s in found}
        return self._filed(place, records)

    def _place(self, records: list[ShareRecord]) -> list[ShareRecord]:
        """Find an export's chat and members, mend what it shows, and give the records to store."""
        store, shown = self._store, records[0].chat
        # Two chats that one file tells apart are never the same.
        places = self._places.items()
        siblings = {p.chat for (chat, _), p in places if shown and chat and chat.file == shown.file}
        finding = find_chat(store, self._chats, records, self._group, siblings, self._separate)
        chat = finding.chat
        place = self._places[origin_of(records[0])] = _Place(chat)
        self.notes += finding.notes
        for double in finding.doubles:
            self._join(double, chat)
        if chat not in self._chats:
            self._chats.append(chat)
        elif self._group and not chats_named([chat], self._group):
            self.notes.append(f"The chat {chat.name} is now called {self._group}.")
            changes.rename_chat(store, chat, self._group)
        chat.pinned |= bool(self._group)
        stored.save_chat(store, chat)
        self._enrol(place, records, self._messages(chat, records))
        records = self._filed(place, records)
        for source in finding.sources:
            if moved := claim_twins(store, chat, records, self._messages(source, records)):
                self.notes.append(f"Moved {counted(moved, 'share')} out of the chat {source.name}.")
            stored.move_solves(store, source.name, chat.name, {r.share.puzzle for r in records})
            self._tidy(source, chat)
        return self._unmatched(place, records)

    def _later_records(self, records: list[ShareRecord]) -> list[ShareRecord]:
        place = self._places[origin_of(records[0])]
        self._enrol(place, [r for r in records if r.sender and r.share.player not in place.members])
        return self._filed(place, records)

    def _unmatched(self, place: _Place, records: list[ShareRecord]) -> list[ShareRecord]:
        """Give stored messages their right senders, and leave out what would count them again."""
        chat = place.chat
        games = {(r.sender, r.share.puzzle, " ".join(r.share.rows)) for r in records}
        strays = [m for m in self._messages(chat, records) if (m.sender, *m[:2]) not in games]
        if not strays:
            return records
        present = {None} | {member.name for member in place.members.values()}
        named = [record for record in records if record.sender]
        claim_twins(self._store, chat, named, [m for m in strays if m.sender in present])
        known = {ours.id for ours, _ in find_twins(messages_in(records), strays) if not ours.sender}
        grids = {(m.sender, m.puzzle): m.grid for m in self._messages(chat, records) if m.sender}
        for at, record in enumerate(records):
            grid = grids.get((record.sender or "", record.share.puzzle))
            if grid and grid != " ".join(record.share.rows):
                self.rejected[Rejection.SAME_ACCOUNT] += 1
                known.add(at)
        return [record for at, record in enumerate(records) if at not in known]

    def _messages(self, chat: StoredChat, records: list[ShareRecord]) -> list[ChatMessage]:
        puzzles = {record.share.puzzle for record in records}
        return stored.load_messages(self._store, puzzles, [chat.name]).get(chat.name or "", [])

    def _enrol(
        self, place: _Place, records: list[ShareRecord], known: Sequence[ChatMessage] = ()
    ) -> None:
        roll = enrol(self._store, place.chat, records, known)
        self._follow(roll.doubles)
        place.members |= roll.members
        self.notes += roll.notes

    def _filed(self, place: _Place, records: Iterable[ShareRecord]) -> list[ShareRecord]:
        """The records under their chat's and members' names, but for those of the forgotten."""
        filed, group = [], place.chat.name
        for record in records:
            name = record.sender and record.share.player
            if name and (member := place.members.get(name)):
                if member.forgotten:
                    self.rejected[Rejection.FORGOTTEN] += 1
                    continue
                name = member.name
            filed.append(record.filed(name, group) if name or group else record)
        return filed

    def _keep(self, chat: StoredChat, records: list[ShareRecord]) -> int:
        named = [record for record in records if record.sender]
        self.simulated += sum(record.simulated for record in records)
        self.with_player += len(named)
        for pool in [each for each in self._chats if each.mixed and named and not chat.name]:
            stored.claim_public(self._store, pool.name, named)
            self._tidy(pool, chat)
        if chat.name:
            stored.claim_unsorted(self._store, chat.name, records)
        return add_shares(self._store, records)

    def _join(self, double: StoredChat, kept: StoredChat) -> None:
        self.notes.append(f"{double.name} and {kept.name} were one chat, stored twice.")
        self._follow(changes.join_chats(self._store, double, kept))
        self._replace(double, kept)

    def _tidy(self, chat: StoredChat, heir: StoredChat) -> None:
        """After messages have left a chat, so do the members who have none left."""
        if left := {message.sender for message in stored.messages_of(self._store, chat.name, None)}:
            chat.members = [m for m in chat.members if m.forgotten or (m.name and m.name in left)]
            stored.save_chat(self._store, chat)
        else:
            stored.drop_chat(self._store, chat.name, heir.name)
            self._replace(chat, heir)

    def _replace(self, old: StoredChat, new: StoredChat) -> None:
        self._chats.remove(old)
        for place in self._places.values():
            place.chat = new if place.chat is old else place.chat

    def _follow(self, became: dict[Member, Member]) -> None:
        for place in self._places.values() if became else ():
            place.members = {label: became.get(m, m) for label, m in place.members.items()}
