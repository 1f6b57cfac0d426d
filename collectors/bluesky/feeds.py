"""Shares from an account's own feed, which the public AppView serves to anyone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from bskywordle.collectors.bluesky.posts import ParsedPosts, read_time
from bskywordle.collectors.bluesky.xrpc import AppView, Params, Reply
from bskywordle.errors import ServiceError

MAX_PAGE_SIZE = 100
_PRIVATE = "!no-unauthenticated"


class PageRequest(NamedTuple):
    did: str
    size: int
    cursor: str | None = None

    def params(self) -> Params:
        place = {"cursor": self.cursor} if self.cursor else {}
        return {"actor": self.did, "limit": self.size, "filter": "posts_with_replies"} | place


@dataclass(slots=True)
class FeedPage:
    cursor: str | None
    """None at the feed's end. A short or empty page is not the end."""
    is_empty: bool = False
    posts: ParsedPosts = field(default_factory=lambda: ParsedPosts("regulars"))
    oldest: datetime | None = None
    """All that was posted after this, up to where the page began, has been seen."""
    is_private: bool = False
    """The author asks not to be shown to those who are logged out. The server sends it anyway."""


def read_pages(appview: AppView, requests: Sequence[PageRequest]) -> list[FeedPage | ServiceError]:
    params = [request.params() for request in requests]
    replies = appview.query_each("app.bsky.feed.getAuthorFeed", "feed", params)
    return [
        reply if isinstance(reply, ServiceError) else _to_page(reply, request.did)
        for request, reply in zip(requests, replies, strict=True)
    ]


def _to_page(reply: Reply, did: str) -> FeedPage | ServiceError:
    cursor = reply.get("cursor")
    page = FeedPage(cursor if cursor and isinstance(cursor, str) else None, not reply["feed"])
    times, understood = [], False
    for item in reversed(reply["feed"]):  # As on the stream, a day's first share is the one kept.
        post, reason = _part(item, "post"), _part(item, "reason")
        if _is_private(_part(reason, "by") if reason else _part(post, "author"), did):
            return FeedPage(None, is_private=True)
        # A repost stands in the feed at its own time, and not at its post's.
        time = read_time((reason or post).get("indexedAt"))
        times += [time] if time else []
        if reason:
            understood = True
        elif str(uri := post.get("uri")).startswith(f"at://{did}/"):
            understood |= page.posts.add_post(uri, post.get("record"), time)
    if len(reply["feed"]) > 2 and not understood:
        return ServiceError("Bluesky sent a feed that cannot be understood. Upgrade bskywordle.")
    page.oldest = times[0] if times else None
    return page


def _part(value: object, name: str) -> dict[str, Any]:
    part = value.get(name) if isinstance(value, dict) else None
    return part if isinstance(part, dict) else {}


def _is_private(profile: dict[str, Any], did: str) -> bool:
    labels = profile.get("labels") if profile.get("did", did) == did else None
    return isinstance(labels, list) and any(
        isinstance(label, dict) and label.get("val") == _PRIVATE and not label.get("neg")
        for label in labels
    )
