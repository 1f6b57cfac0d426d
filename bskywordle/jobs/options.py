"""The user's choices for a collection. Light enough for `--help`."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

MIN_GRIDS = 50
MAX_SECONDS = 120
MAX_MEGABYTES = 200
MAX_POSTS = 10_000
PAUSE_SECONDS = 0.25
"""Between two requests to the NYT."""


class Source(StrEnum):
    AUTO = "auto"
    REGULARS = "regulars"
    JETSTREAM = "jetstream"
    SEARCH = "search"


SOURCE_HELP = (
    "regulars reads the feeds of players met before. jetstream holds every post of the last 36 "
    "hours. search needs BSKYWORDLE_HANDLE and BSKYWORDLE_APP_PASSWORD. auto tries them in that "
    "order."
)


@dataclass(frozen=True, slots=True)
class Budget:
    """The most that a source may spend on one puzzle: posts on search, or else time and traffic."""

    seconds: float = MAX_SECONDS
    megabytes: float = MAX_MEGABYTES
    posts: int | None = MAX_POSTS
    read_all: bool = field(default=False, repr=False)
    """Whether to go on when there are enough grids."""

    @classmethod
    def chosen(
        cls, seconds: float | None, megabytes: float | None, posts: int | None, read_all: bool
    ) -> "Budget":
        """The limits that were given. The others are the defaults, or with `read_all` none."""
        rest = cls(math.inf, math.inf, None) if read_all else cls()
        return cls(
            rest.seconds if seconds is None else seconds,
            rest.megabytes if megabytes is None else megabytes,
            rest.posts if posts is None else posts,
            read_all,
        )
