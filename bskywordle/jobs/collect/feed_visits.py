"""Paging through regulars' feeds, a few at a time, without reading any stretch twice."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from bskywordle.collectors.bluesky.feeds import MAX_PAGE_SIZE, FeedPage, PageRequest, read_pages
from bskywordle.collectors.bluesky.xrpc import AT_ONCE, AppView
from bskywordle.collectors.retry import RefusedError
from bskywordle.errors import ServiceError
from bskywordle.game.calendar import live_window
from bskywordle.jobs.collect.reader import Tally
from bskywordle.store import Store, transaction
from bskywordle.store.feeds import Regular, Stretch, mark_private, save_feed

_DAY = 86_400
_POSTS_PER_DAY, _MIN_PAGE_SIZE = 8, 5
_MAX_PAGES_WITHOUT_SHARE = 20
_MAX_PART_FAILED = 0.1
_SUSPECT_BLANKS, _MAX_BLANKS_IN_A_ROW = 5, 20


@dataclass(slots=True)
class Visit:
    """The reading of one feed, until it has given the `missing` puzzles or cannot have them."""

    regular: Regular
    missing: set[int]
    top: float
    """Up to when a feed is taken to be complete."""
    cursors: set[str | None] = field(default_factory=set)
    barren_pages: int = 0
    restarted: bool = False

    def next_request(self) -> PageRequest | None:
        if not self.missing or self.barren_pages >= _MAX_PAGES_WITHOUT_SHARE:
            return None
        edge = self._edge()
        start = live_window(min(self.missing))[0].timestamp()
        if edge.oldest < start or not edge.oldest or edge.cursor in self.cursors:
            return None
        read_below = (each.newest for each in self.regular.stretches if each.newest < edge.oldest)
        days = (edge.oldest - max([start, *read_below])) / _DAY
        # Each page that fell short doubles the next.
        size = max(math.ceil(days * _POSTS_PER_DAY), _MIN_PAGE_SIZE) << len(self.cursors)
        return PageRequest(self.regular.did, min(size, MAX_PAGE_SIZE), edge.cursor)

    def take(self, page: FeedPage) -> None:
        """Extend the stretch that the page continues."""
        edge = self._edge()
        oldest = min(edge.oldest, page.oldest.timestamp() if page.oldest else math.inf)
        longer = Stretch(oldest if page.cursor else 0, edge.newest, page.cursor)
        others = [each for each in self.regular.stretches if each != edge]
        self.regular.stretches = _merged([longer, *others])
        self.cursors.add(edge.cursor)
        self.missing -= {record.share.puzzle for record in page.posts.records}
        fruitful = page.posts.records and oldest < edge.oldest
        self.barren_pages = 0 if fruitful else self.barren_pages + 1

    def restart(self) -> None:
        self.regular.stretches, self.cursors, self.restarted = [], set(), True

    def _edge(self) -> Stretch:
        """The stretch to read on from: the nearest above the end of what is missing, or the top."""
        end = min(live_window(max(self.missing))[1].timestamp(), self.top)
        above = [each for each in self.regular.stretches if each.newest >= end]
        return min(above, key=lambda each: each.newest, default=Stretch(self.top, self.top, None))


def _merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The same parts of a feed as the fewest stretches, newest first."""
    result: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: -each.newest):
        if not result or stretch.newest < result[-1].oldest:
            result.append(stretch)
        elif stretch.oldest < result[-1].oldest:
            result[-1] = stretch._replace(newest=result[-1].newest)
    return result


class Round:
    """Visits to many feeds. One feed may fail or be gone; only many are an outage."""

    def __init__(self, store: Store, appview: AppView, tally: Tally) -> None:
        self._store, self._appview, self._tally = store, appview, tally
        self._gone: list[Regular] = []
        self._failed: list[ServiceError] = []
        self._blanks: list[ServiceError] = []
        """The feeds refused or empty since the last that had posts. A failing server sends both."""
        self._failures_in_a_row, self._any_posts = 0, False

    def steps(self, visits: Iterable[Visit]) -> Iterator[int]:
        """Read and store the next page of a few feeds. After each, yield how many are done."""
        waiting, active, done = iter(visits), list[Visit](), 0
        while active := [*active, *islice(waiting, AT_ONCE - len(active))]:
            asked = [(visit, request) for visit in active if (request := visit.next_request())]
            bytes_before = self._appview.bytes_read
            pages = read_pages(self._appview, [request for _, request in asked])
            self._tally.megabytes += (self._appview.bytes_read - bytes_before) / 1e6
            with transaction(self._store):
                going_on = [
                    visit
                    for (visit, request), page in zip(asked, pages, strict=True)
                    if self._take(visit, request, page) and visit.next_request()
                ]
            if self._failures_in_a_row >= AT_ONCE:
                raise self._failed[-1]
            if len(self._blanks) >= _MAX_BLANKS_IN_A_ROW:
                raise self._blanks[-1]
            done, active = done + len(active) - len(going_on), going_on
            yield done

    def finish(self, regulars: int) -> None:
        """Drop the accounts that are gone, and raise if too many of the `regulars` failed."""
        tolerated = _MAX_PART_FAILED * regulars
        if not self._any_posts and len(self._blanks) >= max(_SUSPECT_BLANKS, tolerated):
            raise self._blanks[-1]
        for regular in self._gone:
            save_feed(self._store, regular, gone=True)
        if len(self._failed) > tolerated:
            raise self._failed[-1]

    def _take(self, visit: Visit, request: PageRequest, page: FeedPage | ServiceError) -> bool:
        """Store one outcome, and say whether the visit may go on."""
        if isinstance(page, ServiceError):
            return self._take_failure(visit, request, page)
        self._failures_in_a_row = 0
        if not page.is_empty:
            self._any_posts, self._blanks = True, []
        if page.is_private:
            self._tally.removed += mark_private(self._store, visit.regular.account)
            return False
        # Every regular has posted, so an empty feed is never noted as read, and an empty last
        # page only beside pages that had posts.
        if page.is_empty and not page.cursor and not (request.cursor and self._any_posts):
            fault = f"{self._appview.name} sends only empty feeds. Try again later."
            self._blanks.append(ServiceError(fault))
            return False
        visit.take(page)
        self._tally.keep(self._store, page.posts)
        save_feed(self._store, visit.regular)
        return True

    def _take_failure(self, visit: Visit, request: PageRequest, error: ServiceError) -> bool:
        if isinstance(error, RefusedError) and error.status == 400:
            if not request.cursor:
                self._gone.append(visit.regular)
                self._blanks.append(error)
                return False
            if not visit.restarted:  # The server may no longer know a cursor of an earlier run.
                visit.restart()
                return True
        self._failed.append(error)
        self._failures_in_a_row += 1
        return False
