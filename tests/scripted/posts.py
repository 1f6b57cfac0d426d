"""Posts for the scripted servers to serve."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from itertools import count

from bskywordle.collectors.bluesky.posts import ParsedPosts
from bskywordle.game.calendar import puzzle_date, todays_puzzle
from bskywordle.game.shares import Share
from bskywordle.store.shares import add_shares

OLD_PUZZLE = 1575
_NUMBERS = count()


@dataclass(frozen=True)
class Post:
    text: object
    at: datetime
    did: str = field(default_factory=lambda: f"did:plc:player{next(_NUMBERS)}")
    rkey: str = field(default_factory=lambda: f"post{next(_NUMBERS)}")
    extra: dict = field(default_factory=dict)

    @property
    def uri(self):
        return f"at://{self.did}/app.bsky.feed.post/{self.rkey}"

    @property
    def record(self):
        record = {"$type": "app.bsky.feed.post", "text": self.text, "createdAt": stamp(self.at)}
        return record | self.extra


def stamp(moment):
    return moment.isoformat().replace("+00:00", "Z")


def noon(puzzle):
    return datetime.combine(puzzle_date(puzzle), time(12), UTC)


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def live_puzzle():
    """A puzzle that has been live for the last 14 hours, at any time of day."""
    return todays_puzzle(UTC)


def share_text(puzzle):
    return Share(puzzle, ("01000", "02201", "22222")).to_text()


def posted(texts, start, step=timedelta(seconds=1)):
    """Each text from an account of its own, `step` apart."""
    return [Post(text, start + index * step) for index, text in enumerate(texts)]


def shares(puzzle, size, start=None, step=timedelta(seconds=1)):
    return posted([share_text(puzzle)] * size, start or noon(puzzle), step)


def store_posts(store, posts):
    """As if they had been collected from the stream."""
    parsed = ParsedPosts("jetstream")
    for post in posts:
        parsed.add_post(post.uri, post.record, post.at)
    add_shares(store, parsed.records)


def crowd(puzzle, answer, size, start=None, seed=1):
    """Posts of simulated games, which decode to `answer`."""
    from bskywordle.models.simulation import simulate_crowd

    records = simulate_crowd(puzzle, answer, size, seed)
    return posted([record.share.to_text() for record in records], start or noon(puzzle))
