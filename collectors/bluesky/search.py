"""Searching for any past puzzle's shares. It needs a login."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

from bskywordle.collectors.bluesky.client import Connection
from bskywordle.collectors.bluesky.posts import ParsedPosts, read_time
from bskywordle.game.calendar import live_window, puzzle_date

Post = dict[str, Any]

# Each spelling of a number is its own token, so the number is read here and not searched for.
_QUERY = "Wordle"
_PAGE_SIZE = 100
_MAX_EMPTY_PAGES = 20
_TIME_STEP = timedelta(milliseconds=1)


def search_shares(connection: Connection, puzzle: int, limit: int | None) -> Iterator[ParsedPosts]:
    """Each page of posts in the puzzle's window, up to `limit` posts in all."""
    seen: set[str] = set()
    read = 0
    for since, until in slices(puzzle):
        for posts in _slice_pages(connection, since, until, seen):
            page = ParsedPosts("search")
            for post in posts[: None if limit is None else limit - read]:
                page.add_post(post.get("uri"), post.get("record"), _indexed_at(post))
            yield page
            read += page.posts_read
            if read == limit:
                return


def slices(puzzle: int) -> list[tuple[datetime, datetime]]:
    """The window in three parts. The puzzle's own day is first, as a limit may end the search."""
    start, end = live_window(puzzle)
    day_start = datetime.combine(puzzle_date(puzzle), time(), UTC)
    day_end = day_start + timedelta(days=1)
    parts = [(day_start, day_end), (start, day_start), (day_end, end)]
    return [part for part in parts if part[0] <= datetime.now(UTC)]


def _slice_pages(
    connection: Connection, since: datetime, until: datetime, seen: set[str]
) -> Iterator[list[Post]]:
    """The new posts of a slice, newest first.

    The server caps a search at a size that it does not tell, and the cap costs the oldest posts.
    So the slice is cut at the oldest post that came, and the rest is asked for until none is new.
    """
    while True:
        oldest = until
        for posts in _pages(connection, since, until, seen):
            yield posts
            # The last post, not the earliest: one misdated post must not hide the hours after it.
            times = [time for post in posts if (time := _sorted_at(post)) and since <= time < until]
            oldest = max(times[-3:], default=oldest)
        if oldest + _TIME_STEP >= until:
            return
        until = oldest + _TIME_STEP


def _pages(
    connection: Connection, since: datetime, until: datetime, seen: set[str]
) -> Iterator[list[Post]]:
    """One search, followed by its cursors. Only their absence or a repeat ends it for sure."""
    params = {"q": _QUERY, "sort": "latest", "limit": _PAGE_SIZE}
    params |= {"since": _timestamp(since), "until": _timestamp(until)}
    cursors, empty_pages = set(), 0
    while empty_pages < _MAX_EMPTY_PAGES:
        reply = connection.query("app.bsky.feed.searchPosts", "posts", params)
        posts = list(_unseen(reply["posts"], seen))
        empty_pages = 0 if posts else empty_pages + 1
        if posts:
            yield posts
        cursor = reply.get("cursor")
        if not cursor or not isinstance(cursor, str) or cursor in cursors:
            return
        cursors.add(cursor)
        params["cursor"] = cursor


def _unseen(posts: list[object], seen: set[str]) -> Iterator[Post]:
    for item in posts:
        post = item if isinstance(item, dict) else {}
        if (name := repr(post.get("uri", item))) not in seen:
            seen.add(name)
            yield post


def _indexed_at(post: Post) -> datetime | None:
    return read_time(post.get("indexedAt"))


def _sorted_at(post: Post) -> datetime | None:
    """The time that search orders and filters by: the earlier of the client's and its own."""
    record = post.get("record")
    created_at = read_time(record.get("createdAt")) if isinstance(record, dict) else None
    return min(filter(None, (created_at, _indexed_at(post))), default=None)


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
