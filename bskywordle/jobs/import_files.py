"""Bringing files of posts into the store."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bskywordle.collectors.files.posts import read_files
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import InputError, NoDataError
from bskywordle.game.shares import Chat, ShareRecord
from bskywordle.jobs.chats.sorter import Sorter
from bskywordle.phrases import counted
from bskywordle.progress import activity
from bskywordle.store import Store

# A batch is a transaction, so other runs get their turn and an interrupted import keeps its work.
_SHARES_PER_BATCH = 20_000


@dataclass(frozen=True, slots=True)
class PostsImport:
    posts: int
    shares: int
    added: int
    """How many of the shares were new to the store."""
    simulated: int
    puzzles: int
    rejected: dict[str, int]
    problems: int
    with_player: int
    """How many of the shares name their sender."""
    groups: list[str]
    """The chats that the shares went to."""
    notes: list[str]
    """What was recognised or assumed about those chats and their members."""


def import_posts(
    store: Store, paths: Sequence[Path], group: str | None = None, separate: bool = False
) -> PostsImport:
    """Store the files' new shares. Running it again after any failure adds only what is missing."""
    sorter, report = Sorter(store, group, separate), ReadReport()
    found = 0
    puzzles: set[int] = set()
    writes: list[Future[int]] = []
    try:
        with activity("Importing") as show, ThreadPoolExecutor(1) as writer:
            for batch in _batches(read_files(paths, report)):
                _added(writes)  # One batch is written while the next is read, and no more.
                writes.append(writer.submit(sorter.add, batch))
                found += len(batch)
                puzzles.update(record.share.puzzle for record in batch)
                show(counted(report.posts, "post"))
    except InputError as error:
        added = _added(writes)
        kept = f" The {counted(added, 'share')} stored before that are kept."
        raise InputError(f"{error}{kept if writes else ''}") from error
    finally:
        report.warn()
    if not found:
        raise NoDataError(report.why_no_shares())
    added, rejected = _added(writes), report.rejected + sorter.rejected
    return PostsImport(
        report.posts,
        found - sorter.rejected.total(),
        added,
        sorter.simulated,
        len(puzzles),
        {str(reason): count for reason, count in rejected.most_common()},
        report.problem_count,
        sorter.with_player,
        sorter.chats,
        sorter.notes,
    )


def _batches(records: Iterable[ShareRecord]) -> Iterator[list[ShareRecord]]:
    """A chat's first batch may run on to its end, since the whole of it shows who is who."""
    batch: list[ShareRecord] = []
    split: Chat | None = None
    for record in records:
        if len(batch) >= _SHARES_PER_BATCH:
            goes_on = record.chat not in (None, split) and record.chat == batch[-1].chat
            if not goes_on or len(batch) >= 2 * _SHARES_PER_BATCH:
                yield batch
                batch, split = [], batch[-1].chat
        batch.append(record)
    if batch:
        yield batch


def _added(writes: list[Future[int]]) -> int:
    return sum(write.result() for write in writes)
