"""A backtest's report: its figures, and the ways to read them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

import msgspec
import polars as pl

from bskywordle.game.calendar import is_live
from bskywordle.game.shares import Share
from bskywordle.models.evaluation.differences import Difference
from bskywordle.models.methods import Method
from bskywordle.models.storage.metadata import SHIPPED_FOLDER

MEASUREMENTS = "measurements.json"
_BINS = 10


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


def pooled_bins(scores: Sequence[Score]) -> list[Bin]:
    """The calibration bins of several scores, joined."""
    return by_tenths(part for score in scores for part in score.bins)


def by_tenths(parts: Iterable[Bin]) -> list[Bin]:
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
