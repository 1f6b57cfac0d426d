"""The crowds that some files hold, by puzzle, and why their other posts stayed out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bskywordle.collectors.files.posts import read_files, read_upload
from bskywordle.collectors.files.report import ReadReport, Unused
from bskywordle.errors import NoDataError
from bskywordle.game.shares import Rejection, Share, ShareRecord
from bskywordle.jobs.solve.crowd import Day
from bskywordle.phrases import counted
from bskywordle.progress import notify
from bskywordle.store import Store
from bskywordle.store.players import groups_with_most_of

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
    """What some files hold, by puzzle."""

    report: ReadReport
    sizes: Counter[int]
    records: Mapping[int, list[ShareRecord]]
    group: str | None = None
    """The chat of those senders for whom the files name none."""

    def commonest(self) -> int:
        """The puzzle with the most shares; of equals, the latest."""
        if not self.sizes:
            raise NoDataError(self.report.why_no_shares())
        return max(self.sizes, key=lambda puzzle: (self.sizes[puzzle], puzzle))

    def crowd(self, puzzle: int) -> FileCrowd:
        if not (records := self.records.get(puzzle)):
            raise NoDataError(self._why_none_of(puzzle))
        kept, dropped = _one_crowd([_in_group(record, self.group) for record in records])
        dropped[Rejection.OTHER_PUZZLE] = self.sizes.total() - self.sizes[puzzle]
        return FileCrowd(kept, dict((self.report.rejected + dropped).most_common()))

    def day(self, puzzle: int) -> Day:
        crowd = self.crowd(puzzle)
        shares = [record.share for record in crowd.records]
        known = any(share.player for share in shares)
        earlier = [s for s in self._games[crowd.simulated] if s.puzzle < puzzle] if known else []
        return Day(shares, crowd.rejected, crowd.simulated, crowd.records[0].group, earlier)

    def placed(self, store: Store, group: str | None = None) -> "FileCrowds":
        """These crowds as part of a chat: `group`, or the stored one with most of their senders."""
        records = self.records.get(max(self.records, default=0), [])
        groups = groups_with_most_of(store, (r.sender for r in records if r.sender and not r.group))
        chats = [record for record in records if record.chat]
        if chats and not group:
            known = groups[0] if len(groups) == 1 else None
            group = chats[0].group or known or (chats[0].chat and chats[0].chat.title) or "chat"
        return replace(self, group=group)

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
    """Count every record, and keep those of `puzzles` and the earlier ones of known players."""
    sizes: Counter[int] = Counter()
    kept = defaultdict(list)
    for record in records:
        puzzle = record.share.puzzle
        sizes[puzzle] += 1
        if puzzles is None or puzzle in puzzles or (record.player and puzzle < puzzles.start):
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


def _in_group(record: ShareRecord, group: str | None) -> ShareRecord:
    if not group or record.group:
        return record
    record = replace(record, group=group)
    return replace(record, share=replace(record.share, player=record.player))


def _one_crowd(records: list[ShareRecord]) -> tuple[list[ShareRecord], Counter[str]]:
    """The records that count: real ones if there are any, and one for a post in several files."""
    simulated = all(record.simulated for record in records)
    alike = [record for record in records if record.simulated == simulated]
    kept = {(record.key, record.player): record for record in reversed(alike)}
    dropped = {
        Rejection.SIMULATED: len(records) - len(alike),
        Rejection.DUPLICATE: len(alike) - len(kept),
    }
    return [each for each in alike if kept[each.key, each.player] is each], Counter(dropped)
