"""The rankings, strategies and opener measures, and how each reads. Light enough for `--help`."""

from typing import Literal, NamedTuple

Rank = Literal["best", "entropy", "elimination", "slot", "blend"]
Strategy = Literal["random", "human", Rank]
Measure = Literal[
    "positional", "coverage", "median", "expected", "worst", "entropy", "simulated", "popularity"
]


class ScoreTerm(NamedTuple):
    label: str
    style: str
    meaning: str


SCORES: dict[Rank, ScoreTerm] = {
    "best": ScoreTerm("Expected guesses", ".3f", "By the guesses that you can expect to need."),
    "entropy": ScoreTerm("Bits", ".3f", "By how much the colours would tell you, on average."),
    "elimination": ScoreTerm("Score", ".4%", "By how common their letters are in the words left."),
    "slot": ScoreTerm("Score", ".4%", "By how common their letters are at each position."),
    "blend": ScoreTerm("Score", ".4%", "By a mix of elimination and slot."),
}


class MeasureTerm(NamedTuple):
    field: str
    """The field of `Opener` that holds it."""
    sign: int
    """-1 where less is better."""
    style: str
    short: str
    label: str


MEASURES: dict[Measure, MeasureTerm] = {
    "positional": MeasureTerm("positional_score", 1, ",", "Pos.", "Positional score"),
    "coverage": MeasureTerm("coverage", 1, ",", "Cover", "Answers that share a letter"),
    "median": MeasureTerm("median_left", -1, ",g", "Med.", "Median words left"),
    "expected": MeasureTerm("expected_left", -1, ".2f", "Exp.", "Expected words left"),
    "worst": MeasureTerm("worst_case", -1, ",", "Worst", "Words left at worst"),
    "entropy": MeasureTerm("entropy", 1, ".3f", "Bits", "Entropy in bits"),
    "simulated": MeasureTerm("mean_guesses", -1, ".2f", "Sim.", "Guesses in simulated random play"),
    "popularity": MeasureTerm("popularity", 1, ".2%", "Pop.", "Share of real openers"),
}
