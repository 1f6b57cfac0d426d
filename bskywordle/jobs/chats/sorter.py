"""Storing a file's shares: each in its chat or the public crowd, and under its member's name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bskywordle.collectors.files.senders import clean_name, name_key
from bskywordle.errors import InputError
from bskywordle.game.shares import Rejection, ShareRecord
from bskywordle.jobs.chats import changes
from bskywordle.jobs.chats.directory import Origin, chats_named, find_chat
from bskywordle.jobs.chats.marks import chat_marks
from bskywordle.jobs.chats.members import Export, Matching, messages_in
from bskywordle.jobs.chats.overlap import find_twins
from bskywordle.jobs.chats.roster import claim_twins, enrol, join_doubles
from bskywordle.phrases import counted
from bskywordle.store import Store, transaction
from bskywordle.store import chats as stored
from bskywordle.store.chats import ChatMessage, Member, StoredChat
from bskywordle.store.shares import add_shares

PUBLIC: Origin = (None, None)

_MAX_CHATS_LISTED = 20


def origin_of(record: ShareRecord) -> Origin:
    return record.chat, record.group


class SeveralChatsError(InputError):
    def __init__(self, names: Iterable[str | None]) -> None:
        self.names = sorted(set(filter(None, names)))
        listed = ", ".join(self.names[:_MAX_CHATS_LISTED])
        super().__init__(f"That holds several crowds. Choose a chat with --group: {listed}.")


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
        self._places: dict[Origin, StoredChat] = {}
        self._members: defaultdict[Origin, dict[str, Member]] = defaultdict(dict)
        """Each export's, by the reader's label for their sender."""
        self._picks: bool | None = None
        self.notes: list[str] = []
        """What was recognised or assumed."""
        self.rejected: Counter[Rejection] = Counter()
        self.simulated = self.with_player = 0

    @property
    def chats(self) -> list[str]:
        """The names of those that the exports went to."""
        return list(dict.fromkeys(chat.name for chat in self._places.values() if chat.name))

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
                    continue
                if origin == PUBLIC and not self._group:
                    self._places[origin] = self._public
                chat = self._places.get(origin)
                own = self._later(origin, chat, own) if chat else self._first(origin, own)
                if keep_public or chat is not self._public:
                    added += self._keep(self._places[origin], own)
        return added

    def resolved(self, record: ShareRecord, renamed: bool) -> ShareRecord | Rejection:
        """An added record under the names of its chat and member, or why it was left out.

        Unless the store has been `renamed`, its earlier games are still under the old names.
        """
        if not (chat := self._places.get(origin := origin_of(record))):
            return Rejection.OTHER_CROWD
        old_names = {} if renamed else self._names_before
        known_as = name = record.sender and record.share.player
        if member := self._members[origin].get(name or ""):
            member = member.current
            if member.forgotten:
                return Rejection.FORGOTTEN
            name, known_as = member.name, old_names.get(member) or member.name
        group = old_names.get(chat, chat.name)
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

    def _later(
        self, origin: Origin, chat: StoredChat, records: list[ShareRecord]
    ) -> list[ShareRecord]:
        """The records of a known crowd. Its new senders are matched by id or name alone."""
        members = self._members[origin]
        new = [record for record in records if record.sender and record.share.player not in members]
        people = len({record.share.player for record in new}) + len(chat.members)
        if chat.name or people <= stored.MAX_PUBLIC_MEMBERS:
            members |= enrol(self._store, chat, Export(new, not chat.name), [], self.notes)
        elif chosen := [member for member in chat.members if member.pinned or member.forgotten]:
            senders = Export(new, by_label=True).senders
            found = Matching(senders.values(), chosen, []).found
            members |= {label: found[s] for label, s in senders.items() if s in found}
        return self._filed(origin, records)

    def _first(self, origin: Origin, records: list[ShareRecord]) -> list[ShareRecord]:
        """Find an export's chat and members, mend what it shows, and give the records to store."""
        store, shown, export = self._store, origin[0], Export(records)
        # Two chats that one file tells apart are never the same.
        places = self._places.items()
        siblings = {own for (chat, _), own in places if shown and chat and chat.file == shown.file}
        finding = find_chat(
            store, self._chats, export, origin, self._group, siblings, self._separate
        )
        chat = self._places[origin] = finding.chat
        self.notes += finding.notes
        for double in finding.doubles:
            self.notes.append(f"{double.name} and {chat.name} were one chat, stored twice.")
            changes.join_chats(store, double, chat)
            self._replace(double, chat)
        if chat not in self._chats:
            self._chats.append(chat)
        elif self._group and not chats_named([chat], self._group):
            self.notes.append(f"The chat {chat.name} is now called {self._group}.")
            changes.rename_chat(store, chat, self._group)
        chat.pinned |= bool(self._group)
        stored.save_chat(store, chat)

        def messages(of: StoredChat) -> list[ChatMessage]:
            return stored.messages_of(store, of.name, None, export.puzzles, stored.MAX_COMPARED)

        self._members[origin] = enrol(store, chat, export, messages(chat), self.notes)
        records = self._filed(origin, records)
        for source in finding.sources:
            if pool := source if source.mixed and not self._separate else None:
                join_doubles(store, pool, set(), {}, self.notes)
            if moved := claim_twins(store, chat, records, messages(source), pool):
                self.notes.append(f"Moved {counted(moved, 'share')} out of the chat {source.name}.")
            stored.move_solves(store, source.name, chat.name, export.puzzles)
            self._tidy(source, chat)
        return self._unmatched(origin, records, messages(chat))

    def _unmatched(
        self, origin: Origin, records: list[ShareRecord], messages: list[ChatMessage]
    ) -> list[ShareRecord]:
        """Give stored messages their right senders, and leave out what would count them again."""
        chat = self._places[origin]
        games = {(r.sender, r.share.puzzle, " ".join(r.share.rows)) for r in records}
        strays = [m for m in messages if (m.sender, *m[:2]) not in games]
        if not strays:
            return records
        present = {None} | {member.name for member in self._members[origin].values()}
        named = [record for record in records if record.sender]
        claim_twins(self._store, chat, named, [m for m in strays if m.sender in present])
        known = {ours.id for ours, _ in find_twins(messages_in(records), strays) if not ours.sender}
        messages = stored.messages_of(self._store, chat.name, present, {m.puzzle for m in messages})
        grids = {(message.sender, message.puzzle): message.grid for message in messages}
        for at, record in enumerate(records):
            grid = grids.get((record.sender or "", record.share.puzzle))
            if grid and grid != " ".join(record.share.rows):
                self.rejected[Rejection.SAME_ACCOUNT] += 1
                known.add(at)
        return [record for at, record in enumerate(records) if at not in known]

    def _filed(self, origin: Origin, records: Iterable[ShareRecord]) -> list[ShareRecord]:
        """The records under their chat's and members' names, but for those of the forgotten."""
        filed, group, members = [], self._places[origin].name, self._members[origin]
        for record in records:
            name = record.sender and record.share.player
            if name and (member := members.get(name)):
                member = member.current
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
            stored.claim_old(self._store, pool.name, None, named)
            self._tidy(pool, chat)
        stored.claim_old(self._store, None, chat.name, records)
        return add_shares(self._store, records)

    def _tidy(self, chat: StoredChat, heir: StoredChat) -> None:
        """After messages have left a chat, so do the members who have none left."""
        if left := {message.sender for message in stored.messages_of(self._store, chat.name)}:
            chat.members = [m for m in chat.members if m.forgotten or (m.name and m.name in left)]
            stored.save_chat(self._store, chat)
        else:
            stored.drop_chat(self._store, chat.name, heir.name)
            self._replace(chat, heir)

    def _replace(self, old: StoredChat, new: StoredChat) -> None:
        self._chats.remove(old)
        self._places = {key: new if chat is old else chat for key, chat in self._places.items()}
