"""What `decode` returns."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from bskywordle.features.classic import impossible_patterns

SURE = 0.9
"""Under this probability an answer is shown as unsure, beside its contenders."""


@dataclass(frozen=True, slots=True)
class Candidate:
    word: str
    probability: float | None


@dataclass(frozen=True, slots=True)
class SecondAnswer:
    """Another word that a sizeable minority of the grids fits."""

    word: str
    fraction: float


@dataclass(frozen=True, eq=False)
class Result:
    puzzle: int
    method: str
    model_version: str
    grids_used: int
    candidates: list[Candidate] = field(repr=False)
    """Best first: every word for a method with probabilities, the pool for the others."""
    features: pl.DataFrame = field(repr=False)
    """A row for each allowed word, the candidates first and in their order."""
    pattern_counts: dict[str, int] = field(repr=False)
    second_answer: SecondAnswer | None = None

    @property
    def answer(self) -> str:
        return self.candidates[0].word

    @property
    def probability(self) -> float | None:
        return self.candidates[0].probability

    def leaders(self, count: int) -> list[dict[str, Any]]:
        """The best candidates as plain data: word, probability, features, impossible patterns."""
        return [
            row | {"impossible_patterns": impossible_patterns(row["word"], self.pattern_counts)}
            for row in self.features.head(count).drop("in_pool").to_dicts()
        ]
