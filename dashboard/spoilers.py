"""Moved to `bskywordle.jobs.spoilers`."""

from bskywordle.jobs.spoilers import Spoilers, reveal_token

__all__ = ["Spoilers", "reveal_token"]
