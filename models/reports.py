"""A backtest's report, as it is printed, stored and shipped."""

import json
from dataclasses import dataclass, replace
from typing import Any

from bskywordle.models.cards import SHIPPED_FOLDER

MEASUREMENTS = "measurements.json"
NEAR_CERTAIN = 0.99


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
    chosen: str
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
    """The first ones, boldest first."""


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


def to_backtest(content: dict[str, Any]) -> Backtest:
    """The inverse of `dataclasses.asdict`."""
    scores = [
        Score(
            **score
            | {"bins": [Bin(**part) for part in score["bins"]]}
            | {"misses": [Miss(**part) for part in score["misses"]]}
        )
        for score in content["scores"]
    ]
    return replace(Backtest(**content), scores=scores)


def shipped_measurements() -> Backtest:
    """The shipped model on the corpus's held-out puzzles, none of them from Bluesky."""
    return to_backtest(json.loads((SHIPPED_FOLDER / MEASUREMENTS).read_bytes()))
