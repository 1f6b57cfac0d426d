"""Models side by side, on the same crowds of puzzles that none of them was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bskywordle.errors import NoDataError
from bskywordle.models.evaluation.backtest import decode_trials, predict
from bskywordle.models.evaluation.differences import MIN_TEST_PUZZLES, Difference, Verdict
from bskywordle.models.evaluation.scoring import Prediction, paired, score
from bskywordle.models.evaluation.trials import Puzzle, Trial, draw_trials, thinned
from bskywordle.models.methods import usable_method
from bskywordle.models.model import Model
from bskywordle.phrases import counted

MIN_GRIDS = 3
MAX_SHARES = 200
"""Of a puzzle, for training and comparing. More would cost memory and add little."""
_MAX_CROWDS = 300
_CROWDS_PER_PUZZLE = {2: 3, 3: 4, 5: 2, 10: 1}  # By size. Every model gets larger crowds right.
_EFFECTS = {
    Verdict.BETTER: "helped",
    Verdict.WORSE: "did harm",
    Verdict.TOO_CLOSE: "made no clear difference",
}


@dataclass(frozen=True, slots=True)
class Figures:
    """One model's results. They are None if there was no puzzle to test on."""

    version: str
    method: str
    accuracy: float | None = None
    log_loss: float | None = None
    calibration_error: float | None = None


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
                rows.append(("95% interval", right.interval(".1%"), loss.interval(".3f")))
        return rows


@dataclass(frozen=True, slots=True)
class FeatureEffect:
    """A training with a feature, less the same training without it."""

    name: str
    importance: float
    """Its share of the gain of the trees that the training added."""
    accuracy: Difference | None
    log_loss: Difference | None
    verdict: str | None

    @classmethod
    def of(cls, name: str, importance: float, found: Comparison) -> "FeatureEffect":
        """Two trainings differ a little by chance. A feature that no tree uses earns no credit."""
        verdict = found.verdict if importance else Verdict.TOO_CLOSE.value
        return cls(name, importance, found.accuracy, found.log_loss, verdict)

    @property
    def conclusion(self) -> str:
        said = _EFFECTS[Verdict(str(self.verdict))] if self.importance else "did not help"
        text = f"The feature {self.name} {said}. "
        text += f"Its importance in the new trees is {self.importance:.1%}."
        if not (self.accuracy and self.log_loss):
            return f"{text} There was no unseen puzzle to test it on."
        return (
            f"{text} Against the same training without it, accuracy is "
            f"{self.accuracy.difference:+.1%} ({self.accuracy.interval('.1%')}) and log loss is "
            f"{self.log_loss.difference:+.3f} ({self.log_loss.interval('.3f')})."
        )


def compare(
    others: Sequence[Model],
    new: Model,
    puzzles: Sequence[Puzzle],
    answers: Mapping[int, str],
    seed: int,
    grids: Sequence[int] = (),
    crowds: int | None = None,
) -> list[Comparison]:
    """`new` against each of `others`, on crowds of those `puzzles` that none was trained on.

    `grids` gives their sizes, and `crowds` the most of each size to draw from a puzzle.
    """
    trained_on = new.trained_on.union(*(old.trained_on for old in others))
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
    after, new_figures = _tested(new, trials, answers)
    habits = any(trial.habits() for trial in trials)

    def against(old: Model) -> Comparison:
        before, old_figures = _tested(old, trials, answers)
        accuracies, losses, verdict = paired(after, before, seed)
        return Comparison(
            first_puzzle=min(numbers, default=None),
            last_puzzle=max(numbers, default=None),
            puzzles=len(set(numbers)),
            decodes=len(trials),
            old=old_figures,
            new=new_figures,
            verdict=verdict,
            accuracy=accuracies,
            log_loss=losses,
            overlap=len({puzzle.number for puzzle in puzzles} & trained_on),
            grids=sorted({len(trial.shares) for trial in trials}),
            habits=habits,
            simulated=any(puzzle.simulated for puzzle in puzzles),
        )

    return list(map(against, others))


def _tested(
    model: Model, trials: Sequence[Trial], answers: Mapping[int, str]
) -> tuple[list[Prediction], Figures]:
    method = usable_method(None, model.default_method)
    if not trials:
        return [], Figures(model.version, method.value)
    decoded = decode_trials(trials, model, answers, f"Testing {model.version}")
    predictions = [predict(trial, decoder, method) for trial, decoder in decoded]
    found = score(predictions, ())
    figures = found.accuracy, found.log_loss, found.calibration_error
    return predictions, Figures(model.version, method.value, *figures)
