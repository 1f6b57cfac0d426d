"""Moved to `bskywordle.plots.race`."""

from bskywordle.plots.race import race_figure

__all__ = ["race_figure"]
