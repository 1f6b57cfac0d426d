"""From single decodes to accuracy, intervals, log loss and calibration."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bskywordle.models.methods import Method
from bskywordle.models.puzzles import Puzzle
from bskywordle.models.reports import NEAR_CERTAIN, Bin, Miss, Score

_BINS = 10
_Z = 1.96
_MISSES_KEPT = 20


@dataclass(frozen=True, slots=True)
class Verdict:
    """One method's decode of one crowd, beside the truth."""

    puzzle: Puzzle
    method: Method
    grids: int
    chosen: str
    probability: float | None
    loss: float | None
    """Minus the log probability of the true answer."""

    @property
    def right(self) -> bool:
        return self.puzzle.answer.accepts(self.chosen)


def score(verdicts: Sequence[Verdict], trained_on: Collection[int]) -> Score:
    """`verdicts` share a source, a method and a crowd size."""
    first, numbers = verdicts[0], {verdict.puzzle.number for verdict in verdicts}
    unseen = [verdict for verdict in verdicts if verdict.puzzle.number not in trained_on]
    certain = [verdict for verdict in verdicts if (verdict.probability or 0) >= NEAR_CERTAIN]
    bins, (low, high) = calibration_bins(verdicts), accuracy_interval(verdicts)
    return Score(
        source=first.puzzle.source,
        simulated=first.puzzle.simulated,
        method=first.method.value,
        grids=first.grids,
        decodes=len(verdicts),
        right=sum(verdict.right for verdict in verdicts),
        puzzles=len(numbers),
        trained_puzzles=sum(number in trained_on for number in numbers),
        accuracy=accuracy(verdicts),
        accuracy_low=low,
        accuracy_high=high,
        unseen_accuracy=accuracy(unseen) if unseen else None,
        log_loss=log_loss(verdicts) if bins else None,
        calibration_error=calibration_error(bins) if bins else None,
        near_certain=len(certain),
        near_certain_wrong=sum(not verdict.right for verdict in certain),
        bins=bins,
        misses=_misses(verdicts, trained_on),
    )


def accuracy(verdicts: Sequence[Verdict]) -> float:
    return sum(verdict.right for verdict in verdicts) / len(verdicts)


def log_loss(verdicts: Sequence[Verdict]) -> float:
    return sum(verdict.loss or 0 for verdict in verdicts) / len(verdicts)


def accuracy_interval(verdicts: Sequence[Verdict]) -> tuple[float, float]:
    """Wilson's interval. Crowds of one puzzle fail together, so they count for fewer trials."""
    rate = accuracy(verdicts)
    _, puzzles = np.unique([verdict.puzzle.number for verdict in verdicts], return_inverse=True)
    excess = np.bincount(puzzles, [verdict.right - rate for verdict in verdicts])
    # With nothing to tell how alike a puzzle's crowds are, each puzzle is one trial.
    trials = float(len(excess))
    if 0 < rate < 1 and len(excess) > 1:
        inflation = excess @ excess / (len(verdicts) * rate * (1 - rate))
        trials = len(verdicts) / max(1.0, float(inflation))
    centre = rate + _Z**2 / (2 * trials)
    reach = _Z * math.sqrt(rate * (1 - rate) / trials + (_Z / (2 * trials)) ** 2)
    low, high = ((centre + sign * reach) / (1 + _Z**2 / trials) for sign in (-1, 1))
    return min(max(low, 0), rate), max(min(high, 1), rate)


def calibration_bins(verdicts: Sequence[Verdict]) -> list[Bin]:
    return _by_tenths(Bin(1, v.probability, v.right) for v in verdicts if v.probability is not None)


def pooled_bins(scores: Sequence[Score]) -> list[Bin]:
    """The calibration bins of several scores, joined."""
    return _by_tenths(part for score in scores for part in score.bins)


def _by_tenths(parts: Iterable[Bin]) -> list[Bin]:
    tenths = defaultdict(list)
    for part in parts:
        tenths[min(int(part.probability * _BINS), _BINS - 1)].append(part)
    return [_joined(tenth) for _, tenth in sorted(tenths.items())]


def _joined(parts: Sequence[Bin]) -> Bin:
    decodes = sum(part.decodes for part in parts)
    return Bin(
        decodes,
        sum(part.probability * part.decodes for part in parts) / decodes,
        sum(part.accuracy * part.decodes for part in parts) / decodes,
    )


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean gap between the probability given and the accuracy reached."""
    gaps = sum(part.decodes * abs(part.probability - part.accuracy) for part in bins)
    return gaps / sum(part.decodes for part in bins)


def _misses(verdicts: Sequence[Verdict], trained_on: Collection[int]) -> list[Miss]:
    wrong = sorted((v for v in verdicts if not v.right), key=lambda v: -(v.probability or 0))
    return [
        Miss(
            v.puzzle.number,
            v.puzzle.answer.word,
            v.chosen,
            v.probability,
            v.puzzle.number in trained_on,
        )
        for v in wrong[:_MISSES_KEPT]
    ]
