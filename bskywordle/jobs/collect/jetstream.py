"""The source `jetstream`: reading one puzzle's window from the stream's past, and following it.

One cursor would not say what has been read. A solve starts in the busy hours and stops early, the
windows of neighbouring puzzles overlap, and another job may be reading elsewhere. All jobs keep
every puzzle's shares, so a span that any of them has read need never be read again.
"""

from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from bskywordle.collectors.bluesky.jetstream import Batch, Cursor, read_stream
from bskywordle.collectors.config import STREAM_RETENTION
from bskywordle.errors import ServiceError
from bskywordle.game.calendar import is_live, live_window, puzzle_date, todays_puzzle
from bskywordle.game.shares import Rejection
from bskywordle.jobs.collect.reader import Judge, Meter, Reader, Stop, Tally
from bskywordle.progress import Show, activity, notify, warn
from bskywordle.store import Store, transaction
from bskywordle.store.bookmarks import load_bookmark, save_bookmark
from bskywordle.store.deletion import forget_deletions

_READ_BOOKMARK, _FOLLOW_BOOKMARK = "jetstream_read", "jetstream_follow"
_VISIT_BOOKMARK = "jetstream_visit"
_DAYS_BETWEEN_VISITS = 7
_BUSY_FROM = time(11)  # UTC. Morning in the Americas, while Europe is still playing.
_BUDGET_BUYS = timedelta(hours=4)
_FIRST_LOOKBACK = timedelta(hours=1)  # Enough that a solve soon after the start has a crowd.


class Span(NamedTuple):
    start: datetime
    end: datetime


class JetstreamReader(Reader):
    _said_uncompressed = False
    _cleanup_at = datetime.min.replace(tzinfo=UTC)

    def can_reach(self, puzzle: int) -> bool:
        return bool(reading_order(puzzle, [], datetime.now(UTC)))

    def has_all_of(self, puzzle: int) -> bool:
        return is_live(puzzle)  # Its first hours may have left the stream, but few play in those.

    def is_needed(self, judge: Judge, before: Tally | None) -> bool:
        """Once a week it is read in any case, to meet new regulars."""
        if (visited := load_bookmark(self.store, _VISIT_BOOKMARK)) is None:
            save_bookmark(self.store, _VISIT_BOOKMARK, visited := todays_puzzle(UTC))
        return judge.puzzle >= visited + _DAYS_BETWEEN_VISITS or super().is_needed(judge, before)

    def read(self, judge: Judge, tally: Tally) -> None:
        judge.prepare()
        with activity(f"Reading Jetstream for puzzle {judge.puzzle}", announce=True) as show:
            tally.stopped = self._read_spans(judge, tally, show)
        save_bookmark(self.store, _VISIT_BOOKMARK, todays_puzzle(UTC))

    def _read_spans(self, judge: Judge, tally: Tally, show: Show) -> Stop:
        now, meter, ending = datetime.now(UTC), Meter(self.budget, tally), Stop.END
        for span in reading_order(judge.puzzle, spans_read(self.store), now):
            # Nobody has read past the present, so there the last batch may as well be whole.
            until = None if span.end == now else span.end
            with closing(read_stream(Cursor(span.start), until)) as batches:
                for batch in batches:
                    self._keep(batch, span.start, tally)
                    show(batch.error or tally.so_far())
                    if stop := _reason_to_stop(meter, judge, batch, tally):
                        return stop
                    if batch.cursor.time >= span.end:
                        break
                else:
                    ending = Stop.QUIET
        return ending

    def follow(self, tally: Tally) -> None:
        """Store shares and honour deletes as they happen, from where the last `follow` stopped."""
        now = datetime.now(UTC)
        start = Cursor(now - _FIRST_LOOKBACK)
        if saved := load_bookmark(self.store, _FOLLOW_BOOKMARK):
            stopped_at = min(datetime.fromisoformat(saved["time"]), now)
            start = Cursor(stopped_at, saved["seq"], saved["host"])
        meter, error = Meter(self.budget, tally), None
        with (
            activity(f"Following Jetstream from {start.time:%Y-%m-%d %H:%M} UTC", True) as show,
            closing(read_stream(start, endless=True)) as batches,
        ):
            for batch in batches:
                at = batch.cursor
                with transaction(self.store):
                    self._keep(batch, start.time, tally)
                    place = {"host": at.host, "seq": at.seq, "time": at.time.isoformat()}
                    save_bookmark(self.store, _FOLLOW_BOOKMARK, place)
                _warn_of(batch, error)
                error = batch.error
                show(error or f"{tally.so_far()}; at {at.time:%Y-%m-%d %H:%M} UTC")
                if stop := _reason_to_stop(meter, None, batch, tally):
                    tally.stopped = stop
                    return

    def _keep(self, batch: Batch, since: datetime, tally: Tally) -> None:
        """One transaction stores the shares and marks them read: a crash keeps both or neither."""
        now = datetime.now(UTC)
        with transaction(self.store):
            if now >= self._cleanup_at:
                forget_deletions(self.store, now)
                self._cleanup_at = now + timedelta(hours=1)
            tally.keep(self.store, batch.posts)
            mark_read(self.store, Span(since, batch.cursor.time), now)
        tally.megabytes += batch.size / 1e6
        if batch.uncompressed and not self._said_uncompressed:
            notify("Jetstream's frames come uncompressed, which costs about 2.7 times the traffic.")
            self._said_uncompressed = True


def _reason_to_stop(meter: Meter, judge: Judge | None, batch: Batch, tally: Tally) -> Stop | None:
    """A budget that ran out on failures, or on frames that made no sense, is an outage."""
    stop = meter.reason_to_stop(judge)
    if stop and batch.error and tally.posts_read == tally.rejected[Rejection.UNREADABLE]:
        raise ServiceError(f"{batch.error}. Try again later, or run `bskywordle doctor`.")
    return stop


def _warn_of(batch: Batch, earlier_error: str | None) -> None:
    if batch.error and batch.error != earlier_error:
        warn(f"{batch.error}; reconnecting.")
    if batch.skipped:
        warn(
            "Jetstream no longer has all that was posted since the last run. Run `bskywordle "
            "prune` for the missed deletes, and `bskywordle collect N-M` for the posts."
        )


def reading_order(puzzle: int, read: Iterable[Span], now: datetime) -> list[Span]:
    """What Jetstream still holds of the puzzle's window and is unread, the busiest hours first.

    A window opens at midnight in the Pacific, when hardly anyone plays, and reading from there
    would spend the budget before the crowd arrives.
    """
    opens, closes = live_window(puzzle)
    start, end = max(opens, now - STREAM_RETENTION), min(closes, now)
    busy = min(datetime.combine(puzzle_date(puzzle), _BUSY_FROM, UTC), end - _BUDGET_BUYS)
    first, second = max(busy, start), max(busy - _BUDGET_BUYS, start)
    done = _merged(read)
    parts = (Span(first, end), Span(second, first), Span(start, second))
    return [gap for part in parts for gap in _gaps(part, done)]


def spans_read(store: Store) -> list[Span]:
    saved = load_bookmark(store, _READ_BOOKMARK) or []
    return [Span(*map(datetime.fromisoformat, pair)) for pair in saved]


def mark_read(store: Store, span: Span, now: datetime) -> None:
    """Add a span, and forget those that Jetstream no longer holds."""
    with transaction(store):
        spans = _merged([*spans_read(store), Span(span.start, min(span.end, now))])
        kept = [span for span in spans if span.end > now - STREAM_RETENTION]
        save_bookmark(store, _READ_BOOKMARK, [list(map(datetime.isoformat, span)) for span in kept])


def _merged(spans: Iterable[Span]) -> list[Span]:
    """The same moments as the fewest spans, in order."""
    result: list[Span] = []
    for span in sorted(span for span in spans if span.start < span.end):
        if result and span.start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(span)
    return result


def _gaps(whole: Span, done: list[Span]) -> list[Span]:
    starts = [whole.start, *(max(span.end, whole.start) for span in done)]
    ends = [*(min(span.start, whole.end) for span in done), whole.end]
    return [Span(start, end) for start, end in zip(starts, ends, strict=True) if start < end]
