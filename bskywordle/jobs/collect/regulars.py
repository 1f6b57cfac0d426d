"""The source `regulars`: whose feeds to read, and in what order, for today or for the past."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import takewhile

from bskywordle.collectors.bluesky.xrpc import AppView
from bskywordle.collectors.config import find_login
from bskywordle.collectors.retry import BRIEF, PATIENT, Patience
from bskywordle.errors import ServiceError
from bskywordle.game.calendar import is_live, live_window, puzzle_on, todays_puzzle
from bskywordle.jobs.collect.feed_visits import Round, Visit
from bskywordle.jobs.collect.jetstream import JetstreamReader
from bskywordle.jobs.collect.reader import Judge, Meter, Reader, Stop, Tally
from bskywordle.jobs.options import MIN_GRIDS, Budget, Source
from bskywordle.phrases import counted, puzzle_list
from bskywordle.progress import activity, notify
from bskywordle.store import Store
from bskywordle.store.feeds import Regular, load_regulars, posting_times, regular_count
from bskywordle.store.shares import crowd_sizes

_FIRST_PUZZLE = puzzle_on(date(2023, 2, 17))  # Bluesky's app came out that day.
_FEED_LAG = timedelta(minutes=10)  # The AppView indexes late, and caches its replies.
MIN_REGULARS = 10  # A past day's solve is final, so it must not rest on a few met by chance.
_SECONDS_TO_GIVE_UP = 30
_MAX_FEEDS_TODAY = 250
_ENOUGH_FOR_PAST_DAY = 150
_DAYS_TO_STOP_PLAYING = 14
_DAYS_OF_POSTING_TIMES = 28


class RegularsReader(Reader):
    def __init__(self, store: Store, budget: Budget, is_alone: bool) -> None:
        super().__init__(store, budget, is_alone)
        self._top = (datetime.now(UTC) - _FEED_LAG).timestamp()
        self._has_read_range = False
        self._served: set[int] = set()
        """The puzzles for which this run has read all that it will."""

    def can_reach(self, puzzle: int) -> bool:
        return puzzle >= _FIRST_PUZZLE

    def is_needed(self, judge: Judge, before: Tally | None) -> bool:
        puzzle = judge.puzzle
        return puzzle in self._served or self._may_meet(puzzle) or regular_count(self.store) > 0

    def read(self, judge: Judge, tally: Tally) -> None:
        if judge.puzzle in self._served:
            return
        known = regular_count(self.store)
        too_few = known < MIN_REGULARS and not self.is_alone and self._may_meet(judge.puzzle)
        if (too_few or not known) and self._lacks_grids(judge):
            self._meet(known, tally)
        if is_live(judge.puzzle):
            self._read_today(judge, tally)
        else:
            self._read_past(judge.puzzle, tally)
        # The other days in a feed are its author's history, and no posts that were left out.
        tally.found = Counter({judge.puzzle: tally.found[judge.puzzle]})

    def _may_meet(self, puzzle: int) -> bool:
        """It is not worth it for today, nor for a single day that can be searched for."""
        return not (is_live(puzzle) or (len(self.expected) <= 1 and find_login()))

    def _lacks_grids(self, judge: Judge) -> bool:
        """The store may have all that is needed already, from a file."""
        if len(self.expected) <= 1:
            return not judge.is_sure()
        sizes = crowd_sizes(self.store)
        return any(sizes.get(day, 0) < MIN_GRIDS for day in filter(self.can_reach, self.expected))

    def _meet(self, known: int, tally: Tally) -> None:
        notify(f"The store knows {counted(known, 'regular')}. Meeting some on Jetstream.")
        met, meeting = Tally(Source.JETSTREAM), _Meeting(self.store, todays_puzzle(UTC))
        try:
            JetstreamReader(self.store, self.budget).read(meeting, met)
        except ServiceError as error:
            met.error = error
        if met.stopped is Stop.QUIET and not met.posts_read:
            met.error = ServiceError("Jetstream connects, but sends no posts. Try again later.")
        known = regular_count(self.store)
        notify(f"{met.so_far()}; the store knows {counted(known, 'regular')}.")
        if known < MIN_REGULARS:  # Their feeds are read, but the collection is still cut short.
            tally.error, tally.stopped = met.error, met.stopped
        tally.added += met.added

    def _read_today(self, judge: Judge, tally: Tally) -> None:
        now, puzzle = datetime.now(UTC), judge.puzzle
        visits = {visit.regular.account: visit for visit in self._visits({puzzle})}
        chance = {
            account: _chance_of_share(self.store, visit.regular, puzzle, now)
            for account, visit in visits.items()
        }
        accounts = sorted(visits, key=lambda account: -chance[account])
        accounts = accounts[: None if self.budget.read_all else _MAX_FEEDS_TODAY]
        known = judge.opener_certainty(accounts)  # Such a grid is worth about two others.
        accounts.sort(key=lambda account: -chance[account] * (1 + known.get(account, 0)))
        self._read_feeds([visits[account] for account in accounts], {puzzle}, tally, judge)

    def _read_past(self, puzzle: int, tally: Tally) -> None:
        """Each feed is paged through once for all the days that the run will ask for."""
        days = {puzzle}
        if not self._has_read_range:  # Past the budget of them all, each day has only its own.
            days.update(filter(self.can_reach, self.expected))
            self._has_read_range = True
        sizes = crowd_sizes(self.store)

        def is_wanted(_: Visit) -> bool:
            smallest = min(sizes.get(day, 0) + tally.added[day] for day in days)
            return self.budget.read_all or smallest < _ENOUGH_FOR_PAST_DAY

        visits = sorted(self._visits(days), key=lambda visit: -visit.regular.games)
        self._read_feeds(visits, days, tally, is_wanted=is_wanted)
        if not tally.cut_short:
            self._served |= days
        if len(days) > 1:
            tally.rejected.clear()  # They belong to no one day.

    def _visits(self, days: set[int]) -> Iterator[Visit]:
        """One for each regular whose feed may have an unread share of those days."""
        for regular in load_regulars(self.store):
            played = posting_times(self.store, regular.account, range(min(days), max(days) + 1))
            missing = days.difference(played)
            if _has_stopped_playing(regular):
                missing = {day for day in missing if day < regular.last_puzzle}
            if (visit := Visit(regular, missing, self._top)).next_request():
                yield visit

    def _read_feeds(
        self,
        visits: list[Visit],
        days: set[int],
        tally: Tally,
        judge: Judge | None = None,
        is_wanted: Callable[[Visit], bool] = lambda visit: True,
    ) -> None:
        if not (count := len(visits)):
            return
        feeds, meter = Round(self.store, self._appview, tally), Meter(self.budget, tally, len(days))
        with activity(f"Reading feeds for {puzzle_list(days)}", announce=True) as show:
            for done in feeds.steps(takewhile(is_wanted, visits)):
                added = counted(tally.added.total(), "new share")
                show(f"{done:,} of {count:,}, {added}", done / count)
                if done < count and (stop := meter.reason_to_stop(judge)):
                    tally.stopped = stop
                    break
        feeds.finish(regular_count(self.store))

    @cached_property
    def _appview(self) -> AppView:
        seconds = self.budget.seconds * max(len(self.expected), 1)
        patience = Patience(
            reply_seconds=min(PATIENT.reply_seconds, max(seconds, BRIEF.reply_seconds)),
            rate_limit_seconds=min(PATIENT.rate_limit_seconds, seconds),
            total_seconds=min(_SECONDS_TO_GIVE_UP, seconds),
        )
        return self.enter_context(AppView(patience))


class _Meeting(Judge):
    def is_certain(self) -> bool:
        return regular_count(self.store) >= MIN_GRIDS


def _has_stopped_playing(regular: Regular) -> bool:
    """Only days that were read count, so nobody is given up because the job was away."""
    since = live_window(regular.last_puzzle)[1].timestamp()
    silent = sum(max(each.newest - max(each.oldest, since), 0) for each in regular.stretches)
    return timedelta(seconds=silent).days >= _DAYS_TO_STOP_PLAYING


def _chance_of_share(store: Store, regular: Regular, puzzle: int, now: datetime) -> float:
    """The part of their recent days on which they had posted by this hour, by Laplace's rule."""
    last = min(regular.last_puzzle, puzzle - 1)
    times = posting_times(store, regular.account, range(last - _DAYS_OF_POSTING_TIMES, last + 1))
    in_time = sum(not at or at + timedelta(puzzle - day) <= now for day, at in times.items())
    return (in_time + 1) / (puzzle - min(times, default=puzzle) + 2)
