"""Bringing files of posts into the store."""

import shlex
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from bskywordle.collectors.files.posts import read_files
from bskywordle.collectors.files.report import ReadReport
from bskywordle.collectors.files.senders import clean_name
from bskywordle.errors import InputError, NoDataError
from bskywordle.game.shares import ShareRecord
from bskywordle.phrases import counted
from bskywordle.progress import activity, notify
from bskywordle.store import Store
from bskywordle.store.players import groups_with_most_of, named_players
from bskywordle.store.shares import add_shares

# A batch is a transaction, so other runs get their turn and an interrupted import keeps its work.
_SHARES_PER_BATCH = 30_000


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


def import_posts(store: Store, paths: Sequence[Path], group: str | None = None) -> PostsImport:
    """Store the files' new shares. Running it again after any failure adds only what is missing."""
    if group is not None and not (group := clean_name(group)):
        raise InputError("That group has no usable name. Give one, as in `--group family`.")
    report = ReadReport()
    records = map(_in_its_chat, read_files(paths, report, group))
    shares = simulated = with_player = 0
    puzzles: set[int] = set()
    writes: list[Future[int]] = []
    try:
        with activity("Importing") as show, ThreadPoolExecutor(1) as writer:
            while batch := list(islice(records, _SHARES_PER_BATCH)):
                _added(writes)  # One batch is written while the next is read, and no more.
                writes.append(writer.submit(add_shares, store, batch))
                shares += len(batch)
                simulated += sum(record.simulated for record in batch)
                with_player += sum(record.sender is not None for record in batch)
                puzzles.update(record.share.puzzle for record in batch)
                show(counted(report.posts, "post"))
    except InputError as error:
        kept = f" The {counted(_added(writes), 'share')} stored before that are kept."
        raise InputError(f"{error}{kept if writes else ''}") from error
    finally:
        report.warn()
    if not shares:
        raise NoDataError(report.why_no_shares())
    if with_player and group is None:
        _point_out_group(store)
    rejected = {str(reason): count for reason, count in report.rejected.most_common()}
    return PostsImport(
        report.posts,
        shares,
        _added(writes),
        simulated,
        len(puzzles),
        rejected,
        report.problem_count,
        with_player,
    )


def _in_its_chat(record: ShareRecord) -> ShareRecord:
    if record.group or not record.chat:
        return record
    return replace(record, group=record.chat.title or "chat")


def _point_out_group(store: Store) -> None:
    """A chat that is imported once with its group and once without would be split in two."""
    ungrouped = (name for group, name in named_players(store) if not group)
    if group := next(filter(None, groups_with_most_of(store, ungrouped)), None):
        notify(
            f"The group {group} has players of these names. If this is that chat, import it again "
            f"with `--group {shlex.quote(group)}` to move these shares there."
        )


def _added(writes: list[Future[int]]) -> int:
    return sum(write.result() for write in writes)
