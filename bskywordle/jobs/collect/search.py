"""The source `search`. Bluesky asks that search not be automated, so it is the last resort."""

from functools import cached_property
from typing import TYPE_CHECKING

from bskywordle.collectors.config import require_login
from bskywordle.game.calendar import is_live
from bskywordle.jobs.collect.reader import Judge, Reader, Stop, Tally
from bskywordle.progress import activity

if TYPE_CHECKING:
    from bskywordle.collectors.bluesky.client import Connection

_MIN_GRIDS_OF_PAST_DAY = 10


class SearchReader(Reader):
    def can_reach(self, puzzle: int) -> bool:
        return True

    def has_all_of(self, puzzle: int) -> bool:
        return True

    def is_needed(self, judge: Judge, before: Tally | None) -> bool:
        """Only where the others failed, or could not reach the day's crowd."""
        if before is None or not judge.crowd_size:
            return True
        if before.error:
            return super().is_needed(judge, before)
        too_few = judge.crowd_size < _MIN_GRIDS_OF_PAST_DAY
        return not is_live(judge.puzzle) and (too_few or self.budget.read_all)

    def read(self, judge: Judge, tally: Tally) -> None:
        from bskywordle.collectors.bluesky.search import search_shares

        with activity(f"Searching Bluesky for puzzle {judge.puzzle}", announce=True) as show:
            for page in search_shares(self._connection, judge.puzzle, self.budget.posts):
                tally.keep(self.store, page)
                show(tally.so_far())
        if tally.posts_read == self.budget.posts:
            tally.stopped = Stop.POSTS

    @cached_property
    def _connection(self) -> "Connection":
        from bskywordle.collectors.bluesky.client import connect

        return self.enter_context(connect(require_login("Search")))
