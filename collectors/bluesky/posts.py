"""How a Bluesky post becomes shares. The file readers use it too, so it has no network code."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bskywordle.collectors.keys import account_token, post_key
from bskywordle.game.calendar import live_window, newest_puzzle
from bskywordle.game.parsing import read_post
from bskywordle.game.shares import Rejection, Share, ShareRecord

POST_COLLECTION = "app.bsky.feed.post"
_DID = r"(?P<did>did:[a-z]{1,20}:[\w.:%-]{0,500}[\w.-])"
_RKEY = r"(?P<rkey>[\w.:~-]{1,512})"
POST_URI = re.compile(rf"at://{_DID}/app\.bsky\.feed\.post/{_RKEY}", re.ASCII)
WEB_POST_URL = re.compile(rf"https://bsky\.app/profile/{_DID}/post/{_RKEY}", re.ASCII)

_MAX_POSTING_DELAY = timedelta(days=1)
_MAX_TEXT_LENGTH = 3000  # The lexicon's limit, which a self-hosted PDS need not enforce.
_MAX_IMAGES = 20


@dataclass(slots=True)
class ParsedPosts:
    """What one page of posts, or about a second of the stream, holds."""

    source: str
    posts_read: int = 0
    records: list[ShareRecord] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    deleted: dict[str, datetime] = field(default_factory=dict)
    """When each post URI or account token was deleted."""

    def add_post(self, uri: object, record: object, seen_at: datetime | None) -> bool:
        """Take a post's shares, and say whether it was a post. What was sent may be anything."""
        self.posts_read += 1
        if not isinstance(record, dict) or not isinstance(text := record.get("text"), str):
            self.rejected[Rejection.UNREADABLE] += 1
            return False
        alts = alt_texts(record)
        words = " ".join([text, *alts]).lower()
        if "wordle" not in words:
            return True
        if not (post := POST_URI.fullmatch(uri) if isinstance(uri, str) else None):
            self.rejected[Rejection.UNREADABLE] += 1
        elif isinstance(outcome := read_post_with_images(text[:_MAX_TEXT_LENGTH], alts), Rejection):
            self.rejected[outcome] += 1
        else:
            times = [time for time in (seen_at, read_time(record.get("createdAt"))) if time]
            self._add_shares(post, outcome, times, "archive" in words)
        return True

    def _add_shares(
        self, post: re.Match[str], shares: list[Share], times: list[datetime], archive: bool
    ) -> None:
        uri, account = post[0], account_token(post["did"])
        for index, share in enumerate(shares):
            # Either time will do: a client's clock can be wrong, and an import is indexed late.
            fitting = [time for time in times if fits_date(share.puzzle, time, archive)]
            if fitting:
                key = post_key(uri, index)
                self.records.append(ShareRecord(key, share, self.source, uri, account, fitting[0]))
            else:
                self.rejected[Rejection.WRONG_DATE] += 1


def post_uri(did: object, rkey: object) -> str:
    return f"at://{did}/{POST_COLLECTION}/{rkey}"


def alt_texts(post: object) -> list[str]:
    """The descriptions of a post's own images or video, from its record or its view."""
    embed = post.get("embed") if isinstance(post, dict) else None
    if isinstance(embed, dict) and "media" in embed:  # A quote with pictures of its own.
        embed = embed["media"]
    if not isinstance(embed, dict):
        return []
    images = embed.get("images") or embed.get("items")
    media = images[:_MAX_IMAGES] if isinstance(images, list) else [embed]
    alts = (item.get("alt") for item in media if isinstance(item, dict))
    return [alt[:_MAX_TEXT_LENGTH] for alt in alts if alt and isinstance(alt, str)]


def read_post_with_images(text: str, alts: list[str]) -> list[Share] | Rejection:
    """The text's shares, then the images' shares of other puzzles; or why there is none.

    The text comes first and is read alone, so that its shares keep their keys.
    """
    if not alts:
        return read_post(text)
    first, *others = map(read_post, (text, *alts))
    shares = [] if isinstance(first, Rejection) else first
    for outcome in others:
        if not isinstance(outcome, Rejection):
            puzzles = {share.puzzle for share in shares}
            shares += [share for share in outcome if share.puzzle not in puzzles]
    # The header may be in the text, and the grid in a description.
    return shares or read_post("\n".join([text, *alts]))


def fits_date(puzzle: int, posted_at: datetime, archive: bool = False) -> bool:
    """Whether the real game, and not a clone with its own count, could have had this number."""
    if puzzle > newest_puzzle():
        return False
    start, end = live_window(puzzle)
    return start <= posted_at and (archive or posted_at < end + _MAX_POSTING_DELAY)


def read_time(value: object) -> datetime | None:
    """An ISO timestamp in UTC, or None for anything else. One with no offset is taken as UTC."""
    if not isinstance(value, str):
        return None
    try:
        time = datetime.fromisoformat(value.strip().upper())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
