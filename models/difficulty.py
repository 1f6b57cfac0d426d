"""How hard each day was against the days before it, allowing for who played.

A score is the day's level, plus the player's skill, plus noise. A player's skill is their mean
margin over each earlier day's crowd, shrunk towards zero. No later day is ever looked at.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices

WINDOW = 60
"""The days before a puzzle that it is compared with, and that its players' skill comes from."""
MIN_GRIDS, MIN_DAYS = 4, 7

_SHRINKAGE = 10  # In games: the variance of one score over that of skill.
_USUAL_VARIANCE, _USUAL_WEIGHT = 1.0, 10  # Of one score, and the games that this counts as.
_Z = 1.96
_NOTABLE, _EXTREME = 0.2, 0.6  # In guesses from the usual. Days differ by about 0.4.
_MAX_MARGIN = 0.5  # For calling a day ordinary.


@dataclass(frozen=True, slots=True)
class Difficulty:
    words: str
    """From "very easy" through "average" to "very hard", or why that cannot be told."""
    level: float | None = None
    """The mean score that average players would have had. A lost game scores 7."""
    margin: float | None = None
    """Half of the level's 95% interval."""
    usual: float | None = None
    """The mean level of the days compared."""
    harder_than: float | None = None
    """The fraction of those days that were easier."""
    days: int = 0
    """How many days it was compared with."""

    @property
    def told(self) -> bool:
        return not self.words.startswith("too few")


TOO_FEW_GRIDS = Difficulty("too few grids to tell")


def difficulties(puzzles: Indices, players: Indices, scores: Floats) -> dict[int, Difficulty]:
    """Each day's, from arrays with an entry for each game. An unknown player is negative."""
    days, day_of, sizes = np.unique(puzzles, return_inverse=True, return_counts=True)
    margins = scores - (np.bincount(day_of, scores) / sizes)[day_of]
    adjusted = scores - _skills(puzzles, players, margins, (players >= 0) & (sizes[day_of] > 1))
    levels = np.bincount(day_of, adjusted) / sizes
    squares = np.bincount(day_of, (adjusted - levels[day_of]) ** 2)
    variances = (squares + _USUAL_VARIANCE * _USUAL_WEIGHT) / (sizes - 1 + _USUAL_WEIGHT)
    errors, enough = _Z * np.sqrt(variances / sizes), sizes >= MIN_GRIDS

    def of_day(at: int) -> Difficulty:
        before = slice(np.searchsorted(days, days[at] - WINDOW), at)
        return _compared(float(levels[at]), float(errors[at]), levels[before][enough[before]])

    return {int(day): of_day(at) if enough[at] else TOO_FEW_GRIDS for at, day in enumerate(days)}


def _skills(
    puzzles: Indices, players: Indices, margins: Floats, known: NDArray[np.bool_]
) -> Floats:
    """[game]: its player's skill, from the `known` games in the window before it."""
    keys = players.astype(np.int64) << 32 | puzzles + WINDOW
    order = np.argsort(keys[known])
    games, sums = keys[known][order], np.append(0, margins[known][order].cumsum())
    first, last = np.searchsorted(games, keys - WINDOW), np.searchsorted(games, keys)
    return np.asarray((sums[last] - sums[first]) / (last - first + _SHRINKAGE))


def _compared(level: float, margin: float, earlier: Floats) -> Difficulty:
    # Rounded, so that the figures do not depend on how many other days were summed with them.
    level, margin, earlier = round(level, 3), round(margin, 3), earlier.round(3)
    if len(earlier) < MIN_DAYS:
        return Difficulty("too few earlier days to tell", level, margin, days=len(earlier))
    usual, easier = round(float(earlier.mean()), 3), round(float((earlier < level).mean()), 3)
    return Difficulty(_in_words(level - usual, margin), level, margin, usual, easier, len(earlier))


def _in_words(gap: float, margin: float) -> str:
    """It claims a difference only where the interval shows one."""
    if abs(gap) > max(margin, _NOTABLE):
        very = "very " if abs(gap) > max(_EXTREME, margin + _NOTABLE) else ""
        return very + ("hard" if gap > 0 else "easy")
    return "average" if margin <= _MAX_MARGIN else TOO_FEW_GRIDS.words
