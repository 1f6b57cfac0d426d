"""The crowds that some files hold, by puzzle, and why their other posts stayed out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bskywordle.collectors.files.posts import read_files, read_upload
from bskywordle.collectors.files.report import ReadReport, Unused
from bskywordle.errors import NoDataError
from bskywordle.game.shares import Rejection, Share, ShareRecord
from bskywordle.jobs.chats.sorter import PUBLIC, SeveralChatsError, Sorter, origin_of
from bskywordle.jobs.solve.crowd import Day
from bskywordle.phrases import counted
from bskywordle.progress import notify
from bskywordle.store import Store, transaction
from bskywordle.store.chats import scratch_copy, undoing_new_shares

_PUZZLES_SUGGESTED = 5


@dataclass(frozen=True, slots=True)
class FileCrowd:
    """One puzzle's shares, all real or all simulated, and why the other posts stayed out."""

    records: list[ShareRecord]
    rejected: dict[str, int]

    @property
    def simulated(self) -> bool:
        return self.records[0].simulated


@dataclass(frozen=True)
class FileCrowds:
    """What some files hold, by puzzle. Only `placed` makes it one crowd, with the store's names."""

    report: ReadReport
    sizes: Counter[int]
    records: Mapping[int, list[ShareRecord]]
    group: str | None = None
    left_out: Counter[Rejection] = field(default_factory=Counter)

    def commonest(self) -> int:
        """The puzzle with the most shares; of equals, the latest."""
        if not self.sizes:
            raise NoDataError(self.report.why_no_shares())
        return max(self.sizes, key=lambda puzzle: (self.sizes[puzzle], puzzle))

    def crowd(self, puzzle: int) -> FileCrowd:
        if not (records := self.records.get(puzzle)):
            raise NoDataError(self._why_none_of(puzzle))
        kept = [record for record in records if not record.simulated] or records
        dropped = Counter({Rejection.SIMULATED: len(records) - len(kept)})
        dropped[Rejection.OTHER_PUZZLE] = self.sizes.total() - self.sizes[puzzle]
        return FileCrowd(kept, dict((self.report.rejected + self.left_out + dropped).most_common()))

    def day(self, puzzle: int) -> Day:
        crowd = self.crowd(puzzle)
        shares = [record.share for record in crowd.records]
        known = any(share.player for share in shares)
        earlier = [s for s in self._games[crowd.simulated] if s.puzzle < puzzle] if known else []
        return Day(shares, crowd.rejected, crowd.simulated, self.group, earlier)

    def placed(self, store: Store, group: str | None = None, settle: bool = False) -> "FileCrowds":
        """One of the files' crowds, as the store knows its chat and its players.

        It is the chat `group`, or else the public crowd, or else the only chat. The store is only
        read, unless `settle` has it learn who is who. No share is added to it.
        """
        records = [record for day in self.records.values() for record in day]
        in_chats = sum(origin_of(record) != PUBLIC for record in records)
        if group is None and not (in_chats or any(record.sender for record in records)):
            return self._with(records, records)
        is_public = group is None and in_chats < self.sizes.total()
        wanted = [r for r in records if origin_of(r) == PUBLIC] if is_public else records
        with ExitStack() as stack:
            if settle:
                stack.enter_context(transaction(store))
                stack.enter_context(undoing_new_shares(store))
            else:
                store = stack.enter_context(scratch_copy(store, self.records))
            sorter = Sorter(store, group)
            sorter.add(wanted, keep_public=False)
            if len(sorter.chats) > 1:
                raise SeveralChatsError(sorter.chats)
        for note in sorter.notes if settle else ():
            notify(note)
        return self._with([sorter.resolved(record, settle) for record in records], records)

    def _with(
        self, outcomes: Sequence[ShareRecord | Rejection], records: list[ShareRecord]
    ) -> "FileCrowds":
        """Two files may have the same post or message, and each counts once."""
        sizes, left_out = self.sizes.copy(), Counter[Rejection]()
        days: defaultdict[int, dict[object, ShareRecord]] = defaultdict(dict)
        for outcome, record in zip(outcomes, records, strict=True):
            puzzle = record.share.puzzle
            if isinstance(outcome, ShareRecord):
                identity = outcome.player or outcome.key, outcome.simulated
                if (first := days[puzzle].setdefault(identity, outcome)) is outcome:
                    continue
                same = first.share.rows == outcome.share.rows
                outcome = Rejection.DUPLICATE if same else Rejection.SAME_ACCOUNT
            sizes[puzzle] -= 1
            left_out[outcome] += 1
        kept = {puzzle: list(day.values()) for puzzle, day in days.items()}
        group = next((day[0].group for day in kept.values()), None)
        return FileCrowds(self.report, +sizes, kept, group, left_out)

    @cached_property
    def _games(self) -> dict[bool, list[Share]]:
        """The known players' real games and their simulated ones, oldest first."""
        games: dict[bool, list[Share]] = {False: [], True: []}
        for crowd in map(self.crowd, sorted(self.records)):
            games[crowd.simulated] += (each.share for each in crowd.records if each.share.player)
        return games

    def unused(self, puzzle: int | None) -> list[Unused]:
        """An upload's unused grids, but for those that belong to another day with shares."""
        return [
            game
            for game in self.report.unused or ()
            if game.puzzle == puzzle or game.puzzle not in self.sizes
        ]

    def _why_none_of(self, puzzle: int) -> str:
        if self.left_out and not self.sizes:
            return "Every share there is of a forgotten player. `players remember` undoes that."
        if not self.sizes:
            return self.report.why_no_shares()
        others = ", ".join(
            f"{other} ({counted(size, 'share')})"
            for other, size in self.sizes.most_common(_PUZZLES_SUGGESTED)
        )
        return f"Found no shares of puzzle {puzzle}. Choose one that is there, such as {others}."


def _group_crowds(
    records: Iterable[ShareRecord], report: ReadReport, puzzles: range | None = None
) -> FileCrowds:
    """Count every record. Keep those of `puzzles`, of chats, and known players' earlier ones."""
    sizes: Counter[int] = Counter()
    kept = defaultdict(list)
    for record in records:
        puzzle = record.share.puzzle
        sizes[puzzle] += 1
        wanted = puzzles is None or puzzle in puzzles or (record.player and puzzle < puzzles.start)
        if wanted or record.chat:
            kept[puzzle].append(record)
    return FileCrowds(report, sizes, dict(kept))


def read_crowds(paths: Sequence[Path], puzzles: range | None = None) -> FileCrowds:
    """Read each file once, and warn of its bad records."""
    report = ReadReport()
    crowds = _group_crowds(read_files(paths, report), report, puzzles)
    report.warn()
    return crowds


def upload_crowds(data: bytes, name: str = "the upload") -> FileCrowds:
    """What an upload or a paste holds. Nothing is stored or printed."""
    report = ReadReport(unused=[])
    return _group_crowds(read_upload(data, report, name), report)


def default_puzzle(crowds: FileCrowds, today: int) -> int:
    """Today's puzzle if the files have it, and otherwise their commonest."""
    if today in crowds.sizes:
        return today
    puzzle = crowds.commonest()
    which = "only" if len(crowds.sizes) == 1 else "commonest"
    notify(f"No share is of today's puzzle, so this solves {puzzle}, the {which} one there.")
    return puzzle
