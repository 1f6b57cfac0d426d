"""From predictions to figures: accuracy, log loss, calibration and paired differences."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, median_low

import numpy as np

from bskywordle.game.calendar import is_live
from bskywordle.models.evaluation.differences import Difference, paired_difference, verdict_of
from bskywordle.models.evaluation.metrics import (
    Bin,
    MethodDifference,
    Miss,
    Score,
    by_tenths,
    calibration_error,
)
from bskywordle.models.evaluation.trials import Puzzle

NEAR_CERTAIN = 0.99
_Z = 1.96
_MAX_MISSES = 20


@dataclass(frozen=True, slots=True)
class Prediction:
    """One method's decode of one crowd, beside the truth."""

    puzzle: Puzzle
    method: str
    grids: int
    chosen: str | None
    """None if a user's method scored no word."""
    probability: float | None = None
    loss: float | None = None
    """Minus the log probability of the true answer."""

    @property
    def right(self) -> bool:
        return self.chosen in self.puzzle.truths


def score(predictions: Sequence[Prediction], trained_on: Collection[int]) -> Score:
    """`predictions` share a source, a method and a crowd size."""
    first, numbers = predictions[0], {one.puzzle.number for one in predictions}
    unseen = [one for one in predictions if one.puzzle.number not in trained_on]
    certain = [one for one in predictions if (one.probability or 0) >= NEAR_CERTAIN]
    bins = by_tenths(
        Bin(1, one.probability, one.right) for one in predictions if one.probability is not None
    )
    low, high = accuracy_interval(predictions)
    return Score(
        source=first.puzzle.source,
        simulated=first.puzzle.simulated,
        method=first.method,
        grids=median_low(one.grids for one in predictions),
        decodes=len(predictions),
        right=sum(prediction.right for prediction in predictions),
        puzzles=len(numbers),
        trained_puzzles=sum(number in trained_on for number in numbers),
        accuracy=accuracy(predictions),
        accuracy_low=low,
        accuracy_high=high,
        unseen_accuracy=accuracy(unseen) if unseen else None,
        log_loss=fmean(one.loss or 0 for one in predictions) if bins else None,
        calibration_error=calibration_error(bins) if bins else None,
        near_certain=len(certain),
        near_certain_wrong=sum(not prediction.right for prediction in certain),
        bins=bins,
        misses=_misses(predictions, trained_on),
    )


def paired(
    judged: Sequence[Prediction], against: Sequence[Prediction], seed: int
) -> tuple[Difference | None, Difference | None, str]:
    """The differences in accuracy and in log loss on the same crowds, and a verdict on `judged`.

    The verdict is by log loss where both have one: it needs far fewer crowds than accuracy does.
    """
    numbers, pairs = [one.puzzle.number for one in judged], list(zip(judged, against, strict=True))
    gains = [a.right - b.right for a, b in pairs]
    losses = [a.loss - b.loss for a, b in pairs if a.loss is not None and b.loss is not None]
    loss = paired_difference(numbers, losses, seed)
    deciding = loss or paired_difference(numbers, [-gain for gain in gains], seed)
    verdict = verdict_of(deciding, len(set(numbers)))
    return paired_difference(numbers, gains, seed, 1.0), loss, verdict.value


def method_difference(
    judged: Sequence[Prediction], against: Sequence[Prediction], seed: int
) -> MethodDifference:
    gains = [a.right - b.right for a, b in zip(judged, against, strict=True)]
    accuracies, losses, verdict = paired(judged, against, seed)
    return MethodDifference(
        source=judged[0].puzzle.source,
        simulated=judged[0].puzzle.simulated,
        grids=median_low(one.grids for one in judged),
        method=judged[0].method,
        against=against[0].method,
        won=gains.count(1),
        lost=gains.count(-1),
        accuracy=accuracies,
        log_loss=losses,
        verdict=verdict,
    )


def accuracy(predictions: Sequence[Prediction]) -> float:
    return sum(prediction.right for prediction in predictions) / len(predictions)


def accuracy_interval(predictions: Sequence[Prediction]) -> tuple[float, float]:
    """Wilson's interval. Crowds of one puzzle fail together, so they count for fewer trials."""
    rate = accuracy(predictions)
    _, puzzles = np.unique([one.puzzle.number for one in predictions], return_inverse=True)
    excess = np.bincount(puzzles, [one.right - rate for one in predictions])
    # With nothing to tell how alike a puzzle's crowds are, each puzzle is one trial.
    trials = float(len(excess))
    if 0 < rate < 1 and len(excess) > 1:
        inflation = excess @ excess / (len(predictions) * rate * (1 - rate))
        trials = len(predictions) / max(1.0, float(inflation))
    centre = rate + _Z**2 / (2 * trials)
    reach = _Z * math.sqrt(rate * (1 - rate) / trials + (_Z / (2 * trials)) ** 2)
    low, high = ((centre + sign * reach) / (1 + _Z**2 / trials) for sign in (-1, 1))
    return min(max(low, 0), rate), max(min(high, 1), rate)


def _misses(predictions: Sequence[Prediction], trained_on: Collection[int]) -> list[Miss]:
    wrong = [one for one in predictions if not one.right and not is_live(one.puzzle.number)]
    wrong.sort(key=lambda one: -(one.probability or 0))
    return [
        Miss(
            one.puzzle.number,
            one.puzzle.answer.word,
            one.chosen,
            one.probability,
            one.puzzle.number in trained_on,
        )
        for one in wrong[:_MAX_MISSES]
    ]
