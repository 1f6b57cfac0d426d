"""Whether one way of decoding beats another on the same crowds, with a bootstrap over puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

MIN_TEST_PUZZLES = 5
"""With fewer, even a model that wins on every puzzle may have done so by chance."""
_MIN_DIFFERENCE = 0.001  # A smaller one is of no use, however certain it is.
_RESAMPLES = 4000


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    TOO_CLOSE = "too_close"


@dataclass(frozen=True, slots=True)
class Difference:
    """One figure less another, with a 95% interval if there are two puzzles."""

    difference: float
    low: float | None
    high: float | None

    def interval(self, style: str) -> str:
        return "-" if self.low is None else f"{self.low:+{style}} to {self.high:+{style}}"


def paired_difference(
    puzzles: Sequence[int], differences: Sequence[float], seed: int, bound: float = np.inf
) -> Difference | None:
    """The mean of each crowd's difference. A puzzle's crowds are resampled together.

    `bound` is the largest difference that there can be.
    """
    if not differences:
        return None
    places = np.unique(puzzles, return_inverse=True)[1]
    sums, sizes = np.bincount(places, differences), np.bincount(places)
    mean = float(sums.sum() / sizes.sum())
    if len(sums) == 1:
        return Difference(mean, None, None)
    drawn = np.random.default_rng(seed).integers(len(sums), size=(_RESAMPLES, len(sums)))
    error = (sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)).std()
    reach = float(error * _errors_to_95_percent(len(sums)))
    return Difference(mean, max(mean - reach, -bound), min(mean + reach, bound))


def _errors_to_95_percent(puzzles: int) -> float:
    """By Student's t. With few puzzles, the bootstrap's own percentiles would be too close."""
    from scipy import special

    return float(np.sqrt(puzzles / (puzzles - 1)) * special.stdtrit(puzzles - 1, 0.975))


def verdict_of(losses: Difference | None, puzzles: int) -> Verdict:
    """By a difference in a loss, of which less is better."""
    if puzzles < MIN_TEST_PUZZLES or not losses or losses.low is None or losses.high is None:
        return Verdict.TOO_CLOSE
    if losses.high < -_MIN_DIFFERENCE:
        return Verdict.BETTER
    return Verdict.WORSE if losses.low > _MIN_DIFFERENCE else Verdict.TOO_CLOSE
