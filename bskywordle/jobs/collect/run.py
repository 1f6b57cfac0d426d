"""The table of sources, and collecting a puzzle's shares from as many of them as it takes."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack

from bskywordle.collectors.config import HOW_TO_LOG_IN, find_login, require_login
from bskywordle.errors import BskywordleError, EmptyDayError, LoginError, NoDataError, ServiceError
from bskywordle.game.calendar import is_live
from bskywordle.jobs.collect.jetstream import JetstreamReader
from bskywordle.jobs.collect.reader import Judge, Reader, Tally
from bskywordle.jobs.collect.regulars import MIN_REGULARS, RegularsReader
from bskywordle.jobs.collect.search import SearchReader
from bskywordle.jobs.options import Budget, Source
from bskywordle.jobs.ranges import RangeRun, Report, run_range
from bskywordle.phrases import counted
from bskywordle.progress import notify
from bskywordle.store import Store
from bskywordle.store.bookmarks import save_empty_day
from bskywordle.store.feeds import regular_count

READERS: dict[Source, type[Reader]] = {
    Source.REGULARS: RegularsReader,
    Source.JETSTREAM: JetstreamReader,
    Source.SEARCH: SearchReader,
}
"""In the order in which `auto` tries them."""


class Collector(ExitStack):
    """The sources of one run, so that many puzzles share a login and one pass over each feed."""

    def __init__(self, store: Store, source: Source, budget: Budget) -> None:
        super().__init__()
        self._store, self._budget = store, budget
        chosen = [each for each in READERS if source in (each, Source.AUTO)]
        if source is Source.SEARCH:
            require_login("Search")
        elif source is Source.AUTO and not find_login():
            chosen.remove(Source.SEARCH)
        self._readers = {
            each: self.enter_context(READERS[each](store, budget, len(chosen) == 1))
            for each in chosen
        }
        self._outages: dict[Source, BskywordleError] = {}
        self._added: Counter[int] = Counter()
        self.name = f"{chosen[-1]} {budget}"
        """The choices, as they stand in the name of a range's bookmark."""

    def can_reach(self, puzzle: int) -> bool:
        return any(reader.can_reach(puzzle) for reader in self._readers.values())

    def expect(self, puzzles: Iterable[int]) -> None:
        """Say which puzzles will be asked for, so that a source can read for them all at once."""
        expected = set(puzzles)
        for reader in self._readers.values():
            reader.expected = expected

    def collect(self, judge: Judge) -> Tally:
        """Store the shares of the judge's puzzle. An outage ends up in the tally's `error`."""
        puzzle, tally = judge.puzzle, None
        sources = [source for source, reader in self._readers.items() if reader.can_reach(puzzle)]
        for source in sources:
            if len(sources) == 1 or self._readers[source].is_needed(judge, tally):
                if tally and tally.error and source not in self._outages:
                    notify(f"{tally.error} Trying {source} instead.")
                latest = self._read(source, judge, has_stand_in=source is not sources[-1])
                tally = self._combined(tally, latest, judge) if tally else latest
        if tally is None:
            raise NoDataError(
                f"Puzzle {puzzle} is too old for {' and '.join(self._readers)}, so it takes "
                f"search, which needs a login. {HOW_TO_LOG_IN}"
            )
        self._added += tally.added
        if not judge.crowd_size:
            raise tally.error or self._no_shares(puzzle, tally)
        return tally

    def collect_and_report(self, puzzle: int) -> Report:
        tally = self.collect(judge := Judge(self._store, puzzle))
        if tally.error:
            raise tally.error
        counts = {"puzzle": puzzle, "shares": judge.crowd_size, "new": self._added[puzzle]}
        return counts | tally.report()

    def _read(self, source: Source, judge: Judge, has_stand_in: bool) -> Tally:
        """A source that has failed in this run is not waited for again, if another can stand in."""
        tally = Tally(source, error=self._outages.get(source) if has_stand_in else None)
        if tally.error:
            return tally
        try:
            self._readers[source].read(judge, tally)
        except (ServiceError, LoginError) as error:
            if isinstance(error, LoginError) and len(self._readers) == 1:
                raise
            tally.error = error
        if tally.error:
            self._outages[source] = tally.error
        elif tally.posts_read:
            notify(tally.summary())
        return tally

    def _combined(self, before: Tally, latest: Tally, judge: Judge) -> Tally:
        """The latest source's tally, with the counts and the shortcomings of those before it."""
        latest.add_counts(before)
        one_worked = not (latest.error and before.error)
        if not one_worked:
            kind = LoginError if isinstance(latest.error, LoginError) else ServiceError
            latest.error = kind(_without_repeats(f"{before.error} {latest.error}"))
        elif not self._readers[latest.source].has_all_of(judge.puzzle):
            latest.error = latest.error or before.error
            latest.stopped = latest.stopped if latest.cut_short else before.stopped
        if latest.error and one_worked and not self._budget.read_all and judge.is_sure():
            notify(f"{latest.error} The result does not need it.")
            latest.error = None
        return latest

    def _no_shares(self, puzzle: int, tally: Tally) -> NoDataError:
        regulars = regular_count(self._store) if Source.REGULARS in self._readers else 0
        feeds_only, searched = tally.source is Source.REGULARS, tally.source is Source.SEARCH
        read = counted(regulars, "feed") if feeds_only else counted(tally.posts_read, "post")
        found = f"Found no shares of puzzle {puzzle} in {read}."
        if tally.cut_short:
            return NoDataError(f"{found} Add --all to read past the limit.")
        if feeds_only and not regulars:
            return NoDataError(
                f"No regulars are known whose feeds could give puzzle {puzzle}. Run `bskywordle "
                f"solve` to meet some, or log in to search. {HOW_TO_LOG_IN}"
            )
        if not is_live(puzzle) and (searched or regulars >= MIN_REGULARS):
            save_empty_day(self._store, puzzle)
        other = "use --from FILE." if searched else f"log in to search. {HOW_TO_LOG_IN}"
        return EmptyDayError(f"{found} Try again later, or {other}")


def _without_repeats(message: str) -> str:
    """Each sentence at its last place, so that a remedy follows all the failures that share it."""
    backwards = reversed(re.split(r"(?<=\.) ", message))
    return " ".join(reversed(dict.fromkeys(backwards)))


def collect_range(store: Store, puzzles: range, source: Source, budget: Budget) -> RangeRun:
    """Collect each puzzle's shares, and solve none."""
    with Collector(store, source, budget) as collector:
        collector.expect(puzzles)
        return run_range(store, puzzles, collector.collect_and_report, f"collect {collector.name}")
