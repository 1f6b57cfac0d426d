"""Choosing a source, and collecting one puzzle's shares from it into the store."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from bskywordle.collectors.config import HOW_TO_LOG_IN, find_login
from bskywordle.errors import EmptyDayError, LoginError, NoDataError, ServiceError
from bskywordle.game.calendar import is_live
from bskywordle.jobs.collect.read_spans import replayable
from bskywordle.jobs.collect.tally import Stop, Tally, keep
from bskywordle.jobs.options import MIN_GRIDS, Budget, Source
from bskywordle.jobs.ranges import RangeRun, Report, run_range
from bskywordle.phrases import counted
from bskywordle.progress import activity, notify
from bskywordle.store import Store
from bskywordle.store.bookmarks import save_empty_day
from bskywordle.store.shares import real_crowd_size

if TYPE_CHECKING:
    from bskywordle.collectors.bluesky.client import Connection

IsCertain = Callable[[], bool]


class Collector(ExitStack):
    """The sources of one run, so that many puzzles share a login. Each loads on first use."""

    def __init__(self, store: Store, source: Source, budget: Budget) -> None:
        super().__init__()
        self._store, self._source, self._budget = store, source, budget
        self._login = None if source is Source.JETSTREAM else find_login()
        if source is Source.SEARCH and not self._login:
            raise LoginError(f"Search needs a login. {HOW_TO_LOG_IN}")

    @property
    def name(self) -> str:
        """The choices, as they stand in the name of a range's bookmark."""
        return f"{Source.SEARCH if self._login else Source.JETSTREAM} {self._budget}"

    def can_reach(self, puzzle: int) -> bool:
        return bool(self._login) or self._replays(puzzle)

    def collect(self, puzzle: int, is_certain: IsCertain | None = None) -> Tally:
        """Store the puzzle's shares as they arrive. An outage ends up in the tally's `error`."""
        if not self.can_reach(puzzle):
            raise NoDataError(
                f"Puzzle {puzzle} is older than the 36 hours that Jetstream replays, so it takes "
                f"search, which needs a login. {HOW_TO_LOG_IN}"
            )
        source = Source.JETSTREAM if self._replays(puzzle) else Source.SEARCH
        tally = self._read(source, puzzle, is_certain)
        if source is Source.JETSTREAM and self._login and self._search_may_help(puzzle, tally):
            tally = self._search_instead(puzzle, tally)
        if not real_crowd_size(self._store, puzzle):
            raise tally.error or self._no_shares(puzzle, tally)
        return tally

    def collect_and_report(self, puzzle: int) -> Report:
        tally = self.collect(puzzle)
        if tally.error:
            raise tally.error
        stored = real_crowd_size(self._store, puzzle)
        return {"puzzle": puzzle, "shares": stored, "new": tally.added[puzzle]} | tally.report()

    def _replays(self, puzzle: int) -> bool:
        return self._source is not Source.SEARCH and bool(replayable(puzzle, datetime.now(UTC)))

    def _search_may_help(self, puzzle: int, replayed: Tally) -> bool:
        # Of a puzzle that is no longer live, Jetstream holds only the last hours.
        enough = 1 if is_live(puzzle) or replayed.stopped is not Stop.END else MIN_GRIDS
        return bool(replayed.error) or real_crowd_size(self._store, puzzle) < enough

    def _search_instead(self, puzzle: int, replayed: Tally) -> Tally:
        notify(f"{replayed.error or 'Jetstream has too few shares.'} Trying search instead.")
        try:
            tally = self._read(Source.SEARCH, puzzle)
        except LoginError as error:
            tally = Tally(Source.SEARCH, error=error)
        tally.added += replayed.added
        if tally.error and replayed.error:
            tally.error = type(tally.error)(f"Both sources failed. {replayed.error} {tally.error}")
        return tally

    def _read(self, source: Source, puzzle: int, is_certain: IsCertain | None = None) -> Tally:
        tally = Tally(source)
        try:
            if source is Source.SEARCH:
                self._search(puzzle, tally)
            else:
                from bskywordle.jobs.collect.jetstream import replay

                replay(self._store, puzzle, self._budget, tally, is_certain)
        except ServiceError as error:
            tally.error = error
        else:
            notify(tally.summary())
        return tally

    def _search(self, puzzle: int, tally: Tally) -> None:
        from bskywordle.collectors.bluesky.search import search_shares

        with activity(f"Searching Bluesky for puzzle {puzzle}", announce=True) as show:
            for page in search_shares(self._connection, puzzle, self._budget.posts):
                keep(self._store, page, tally)
                show(tally.so_far())
        if tally.posts_read == self._budget.posts:
            tally.stopped = Stop.POSTS

    @cached_property
    def _connection(self) -> "Connection":
        from bskywordle.collectors.bluesky.client import connect

        return self.enter_context(connect(self._login))  # type: ignore[arg-type]

    def _no_shares(self, puzzle: int, tally: Tally) -> NoDataError:
        found = f"Found no shares of puzzle {puzzle} in {counted(tally.posts_read, 'post')}."
        if tally.stopped in (Stop.SECONDS, Stop.MEGABYTES, Stop.POSTS):
            return NoDataError(f"{found} Add --all to read past the limit.")
        if tally.source is Source.JETSTREAM:
            return EmptyDayError(f"{found} Try again later, or log in to search. {HOW_TO_LOG_IN}")
        if not is_live(puzzle):
            save_empty_day(self._store, puzzle)
        return EmptyDayError(f"{found} Try again later, or use --from FILE.")


def collect_range(store: Store, puzzles: range, source: Source, budget: Budget) -> RangeRun:
    """Collect each puzzle's shares, and solve none."""
    with Collector(store, source, budget) as collector:
        return run_range(store, puzzles, collector.collect_and_report, f"collect {collector.name}")
