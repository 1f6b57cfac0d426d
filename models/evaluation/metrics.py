"""Accuracy, log loss and calibration, and the backtest report that holds them."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from statistics import median_low
from typing import Any

import msgspec
import numpy as np
import polars as pl

from bskywordle.game.calendar import is_live
from bskywordle.game.shares import Share
from bskywordle.models.evaluation.differences import Difference, paired_difference, verdict_of
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.methods import Method
from bskywordle.models.storage.metadata import SHIPPED_FOLDER

MEASUREMENTS = "measurements.json"
NEAR_CERTAIN = 0.99
_BINS = 10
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


@dataclass(frozen=True, slots=True)
class Bin:
    """The decodes whose probability fell in one tenth of the range."""

    decodes: int
    probability: float
    accuracy: float


@dataclass(frozen=True, slots=True)
class Miss:
    puzzle: int
    answer: str
    chosen: str | None
    probability: float | None
    trained_on: bool


@dataclass(frozen=True, slots=True)
class Score:
    """How one method did on one source's crowds of one size."""

    source: str
    simulated: bool
    method: str
    grids: int
    decodes: int
    right: int
    puzzles: int
    trained_puzzles: int
    """How many of the puzzles the model was trained on. Those flatter it."""
    accuracy: float
    accuracy_low: float
    accuracy_high: float
    """A 95% interval, which allows for crowds that share a puzzle."""
    unseen_accuracy: float | None
    """On the puzzles that the model was not trained on."""
    log_loss: float | None
    calibration_error: float | None
    near_certain: int
    near_certain_wrong: int
    """Answers given 99% or more, and how many of them were wrong."""
    bins: list[Bin]
    misses: list[Miss]
    """The first ones, the most confident first. A live puzzle's would give its word away."""


@dataclass(frozen=True, slots=True)
class MethodDifference:
    """`method` less `against`, on one source's crowds of one size."""

    source: str
    simulated: bool
    grids: int
    method: str
    against: str
    won: int
    lost: int
    """The crowds that only `method` got right, and those that only `against` did."""
    accuracy: Difference | None
    log_loss: Difference | None
    verdict: str


@dataclass(frozen=True, slots=True)
class DrawnCrowd:
    """A crowd that a backtest drew, and what each method made of it."""

    source: str
    simulated: bool
    puzzle: int
    grids: int
    answer: str
    choices: dict[str, str | None]
    right: list[str]
    """The methods that named the answer."""
    shares: list[Share] = field(default_factory=list, repr=False)

    @property
    def disputed(self) -> bool:
        return len(set(self.choices.values())) > 1


@dataclass(frozen=True, slots=True)
class Backtest:
    run_at: str
    model_version: str
    history: bool
    """Whether the decoder knew the answers of earlier puzzles."""
    seed: int
    trained_on: list[int]
    """The puzzles in this backtest that the model was trained on."""
    scores: list[Score]
    habits: bool = False
    """Whether the decoder knew any player's earlier games."""
    first_puzzle: int | None = None
    last_puzzle: int | None = None
    group: str | None = None
    """The chat that the crowds came from. Such a report is never published."""
    whole: bool = False
    """Whether each puzzle's whole crowd was decoded. A score's `grids` is then the median."""
    differences: list[MethodDifference] = field(default_factory=list, repr=False)
    crowds: list[DrawnCrowd] = field(default_factory=list, repr=False)

    @property
    def frame(self) -> pl.DataFrame:
        """A row for each method and size."""
        rows = [_attributes(one, "bins", "misses") for one in self.scores]
        return pl.DataFrame(rows, infer_schema_length=None)

    @property
    def choices(self) -> pl.DataFrame:
        """A row for each of `crowds` and each method. `crowd` is its place in that list."""
        rows = [
            {"crowd": at, **_attributes(crowd, "choices", "right", "shares")}
            | {"method": method, "chosen": word, "correct": method in crowd.right}
            for at, crowd in enumerate(self.crowds)
            for method, word in crowd.choices.items()
        ]
        return pl.DataFrame(rows, infer_schema_length=None)

    def figures(self) -> dict[str, Any]:
        """The report as plain data, without its crowds. This is what is saved."""
        return asdict(replace(self, crowds=[]))

    def printable(self) -> dict[str, Any]:
        """As plain data, with no share, and without the crowds that would give a live word away."""
        past = [_attributes(one, "shares") for one in self.crowds if not is_live(one.puzzle)]
        return self.figures() | {"crowds": past}


def _attributes(row: Score | DrawnCrowd, *left_out: str) -> dict[str, Any]:
    return {one.name: getattr(row, one.name) for one in fields(row) if one.name not in left_out}


def shipped_measurements() -> Backtest:
    """The shipped model on the corpus's held-out puzzles, none of them from Bluesky."""
    return msgspec.json.decode((SHIPPED_FOLDER / MEASUREMENTS).read_bytes(), type=Backtest)


def score_sets(backtest: Backtest) -> list[list[Score]]:
    """The scores of each source, most decodes first, and simulated crowds apart and last."""
    sets = defaultdict(list)
    for one in backtest.scores:
        sets[one.source, one.simulated].append(one)
    return sorted(sets.values(), key=lambda one: (one[0].simulated, -sum(s.decodes for s in one)))


def by_method(scores: Sequence[Score]) -> dict[str, list[Score]]:
    """Each method's scores, from the smallest crowd up: a user's, and then the most elaborate."""
    ordered = sorted(scores, key=lambda one: one.grids)
    own = [one.method for one in scores if one.method not in list(Method)]
    names = [*own, *(method.value for method in reversed(Method))]
    found = {name: [one for one in ordered if one.method == name] for name in names}
    return {method: some for method, some in found.items() if some}


def score(predictions: Sequence[Prediction], trained_on: Collection[int]) -> Score:
    """`predictions` share a source, a method and a crowd size."""
    first, numbers = predictions[0], {one.puzzle.number for one in predictions}
    unseen = [one for one in predictions if one.puzzle.number not in trained_on]
    certain = [one for one in predictions if (one.probability or 0) >= NEAR_CERTAIN]
    bins, (low, high) = calibration_bins(predictions), accuracy_interval(predictions)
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
        log_loss=log_loss(predictions) if bins else None,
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


def log_loss(predictions: Sequence[Prediction]) -> float:
    return sum(prediction.loss or 0 for prediction in predictions) / len(predictions)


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


def calibration_bins(predictions: Sequence[Prediction]) -> list[Bin]:
    return _by_tenths(
        Bin(1, one.probability, one.right) for one in predictions if one.probability is not None
    )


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
