"""Two models on the same crowds, with a bootstrap interval over puzzles for their difference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from bskywordle.errors import NoDataError
from bskywordle.models.evaluation.backtest import decode_trials, predict
from bskywordle.models.evaluation.metrics import (
    Prediction,
    accuracy,
    calibration_bins,
    calibration_error,
    log_loss,
)
from bskywordle.models.evaluation.trials import Puzzle, Trial, draw_trials, thinned
from bskywordle.models.methods import usable_method
from bskywordle.models.model import Model
from bskywordle.phrases import counted

MIN_GRIDS = 3
MAX_SHARES = 200
"""Of a puzzle, for training and comparing. More would cost memory and add little."""
MIN_TEST_PUZZLES = 5
"""With fewer, even a model that wins on every puzzle may have done so by chance."""
_MIN_DIFFERENCE = 0.001  # In log loss. A smaller one is of no use, however certain it is.
_MAX_CROWDS = 300
_RESAMPLES = 4000
_CROWDS_PER_PUZZLE = {2: 3, 3: 4, 5: 2, 10: 1}  # By size. Every model gets larger crowds right.


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    TOO_CLOSE = "too_close"


@dataclass(frozen=True, slots=True)
class Figures:
    """One model's results. They are None if there was no puzzle to test on."""

    version: str
    method: str
    accuracy: float | None = None
    log_loss: float | None = None
    calibration_error: float | None = None


@dataclass(frozen=True, slots=True)
class Difference:
    """The new model's figure less the old one's, with a 95% interval if there are two puzzles."""

    difference: float
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class Comparison:
    """The defaults stand for what model format 1 did not record."""

    first_puzzle: int | None
    last_puzzle: int | None
    puzzles: int
    decodes: int
    old: Figures
    new: Figures
    verdict: str | None = None
    """A `Verdict` on the new model."""
    accuracy: Difference | None = None
    log_loss: Difference | None = None
    overlap: int = 0
    """How many more puzzles were left out, because either model was trained on them."""
    grids: Sequence[int] = (3, 5, 10)
    simulated: bool = False
    habits: bool = False
    """Whether the decoder knew any player's earlier games."""

    @property
    def conclusion(self) -> str:
        """The verdict as a sentence, with its reason."""
        old, new = self.old.version, self.new.version
        if self.verdict is None:
            return "An earlier release made this comparison, and gave no interval or verdict."
        if self.verdict != Verdict.TOO_CLOSE:
            return f"{new} is {self.verdict} than {old}."
        reason = "the interval of the difference in log loss reaches zero"
        if not self.puzzles:
            reason = "there is no unseen puzzle, one that neither model was trained on"
        elif self.puzzles < MIN_TEST_PUZZLES:
            reason = f"a verdict needs {MIN_TEST_PUZZLES} unseen puzzles, not {self.puzzles}"
        return f"{new} against {old} is too close to call: {reason}."

    @property
    def description(self) -> str:
        """What the models were tested on, and any overlap with their training."""
        kind = "simulated crowd" if self.simulated else "crowd"
        sentences = []
        if self.puzzles:
            span = " to ".join(map(str, dict.fromkeys([self.first_puzzle, self.last_puzzle])))
            sentences.append(
                f"Tested on {counted(self.decodes, kind)} from {counted(self.puzzles, 'puzzle')} "
                f"({span}). Grids in a crowd: {', '.join(map(str, self.grids))}."
            )
        if self.habits:
            sentences.append("Both models used the players' earlier games.")
        if self.overlap:
            left_out = counted(self.overlap, "puzzle")
            sentences.append(f"Overlap: left out {left_out} that a model was trained on.")
        elif self.puzzles and self.verdict:
            sentences.append("No overlap: neither model was trained on them.")
        return " ".join(sentences)

    def rows(self) -> list[tuple[str, str, str]]:
        """A label, the accuracy and the log loss, as text. There must have been a test."""
        rows = [
            (f"{side.version} ({side.method})", f"{side.accuracy:.1%}", f"{side.log_loss:.3f}")
            for side in (self.old, self.new)
        ]
        if (right := self.accuracy) and (loss := self.log_loss):
            rows.append(("Difference", f"{right.difference:+.1%}", f"{loss.difference:+.3f}"))
            if loss.low is not None:
                accuracies = f"{right.low:+.1%} to {right.high:+.1%}"
                rows.append(("95% interval", accuracies, f"{loss.low:+.3f} to {loss.high:+.3f}"))
        return rows


def compare(
    old: Model,
    new: Model,
    puzzles: Sequence[Puzzle],
    answers: Mapping[int, str],
    seed: int,
    grids: Sequence[int] = (),
    crowds: int | None = None,
) -> Comparison:
    """Decode crowds of those `puzzles` that neither model was trained on.

    `grids` gives their sizes, and `crowds` the most of each size to draw from a puzzle.
    """
    trained_on = old.trained_on | new.trained_on
    unseen = [puzzle for puzzle in puzzles if puzzle.number not in trained_on]
    plan = {size: crowds or _CROWDS_PER_PUZZLE.get(size, 3) for size in grids or _CROWDS_PER_PUZZLE}
    trials = draw_trials(unseen, plan, seed)
    if unseen and not trials:
        largest = max(len(puzzle.records) for puzzle in unseen)
        raise NoDataError(
            f"The largest unseen crowd has {counted(largest, 'grid')}. "
            f"Give --grids {largest} or fewer."
        )
    trials = trials if crowds else thinned(trials, _MAX_CROWDS, seed)
    numbers = [trial.puzzle.number for trial in trials]
    before = _predictions(old, trials, answers, "Testing the first model")
    after = _predictions(new, trials, answers, "Testing the second model")
    pairs = list(zip(before, after, strict=True))
    losses = paired_difference(numbers, [(b.loss or 0) - (a.loss or 0) for a, b in pairs], seed)
    return Comparison(
        first_puzzle=min(numbers, default=None),
        last_puzzle=max(numbers, default=None),
        puzzles=len(set(numbers)),
        decodes=len(trials),
        old=_figures(old, before),
        new=_figures(new, after),
        verdict=verdict_of(losses, len(set(numbers))).value,
        accuracy=paired_difference(numbers, [b.right - a.right for a, b in pairs], seed, 1.0),
        log_loss=losses,
        overlap=len({puzzle.number for puzzle in puzzles} & trained_on),
        grids=sorted({len(trial.shares) for trial in trials}),
        habits=any(trial.habits() for trial in trials),
        simulated=any(puzzle.simulated for puzzle in puzzles),
    )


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
    """By log loss, which tells models apart on far fewer crowds than accuracy does."""
    if puzzles < MIN_TEST_PUZZLES or not losses or losses.low is None or losses.high is None:
        return Verdict.TOO_CLOSE
    if losses.high < -_MIN_DIFFERENCE:
        return Verdict.BETTER
    return Verdict.WORSE if losses.low > _MIN_DIFFERENCE else Verdict.TOO_CLOSE


def _predictions(
    model: Model, trials: Sequence[Trial], answers: Mapping[int, str], description: str
) -> list[Prediction]:
    method = usable_method(None, model.default_method)
    decoded = decode_trials(trials, model, answers, description) if trials else ()
    return [predict(trial, decoder, method) for trial, decoder in decoded]


def _figures(model: Model, predictions: Sequence[Prediction]) -> Figures:
    method = usable_method(None, model.default_method).value
    if not predictions:
        return Figures(model.version, method)
    error = calibration_error(calibration_bins(predictions))
    return Figures(model.version, method, accuracy(predictions), log_loss(predictions), error)
