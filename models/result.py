"""What `decode` returns."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice, starmap
from typing import Any

import polars as pl

from bskywordle.display import Tiles, to_html
from bskywordle.features.classic import impossible_patterns
from bskywordle.game.offensive import is_offensive
from bskywordle.game.words import allowed_word
from bskywordle.models.findings import answer_tiles, crowd_findings, doubts, leaders_table
from bskywordle.phrases import counted, percent

_NOTEBOOK_LEADERS, _NOTEBOOK_PATTERNS = 5, 12
_MIN_LEADING_MISFIT = 0.2  # A grid that says nothing leaves every word under the misfit's prior.


def misfit_leads(misfit: float | None, probability: float | None) -> bool:
    """Whether "no allowed word" is a likelier explanation than the first candidate."""
    return (misfit or 0) > max(probability or 0, _MIN_LEADING_MISFIT)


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
    candidate_count: int = field(repr=False)
    """Every word for a method with probabilities, the pool for the others."""
    features: pl.DataFrame = field(repr=False)
    """A row for each allowed word, the candidates first and in their order."""
    pattern_counts: dict[str, int] = field(repr=False)
    second_answer: SecondAnswer | None = None
    misfit: float | None = None
    """The chance that no allowed word explains the crowd. The candidates share the rest."""
    misfit_cause: str | None = None
    """A key of `MISFIT_CAUSES`, when the misfit leads."""
    shared_opener: str | None = None
    """The likeliest word, when many of the crowd seem to have agreed on their opener."""
    first_row_counts: dict[str, int] = field(default_factory=dict, repr=False)

    @property
    def ranking(self) -> pl.DataFrame:
        """The rows of `features` that are candidates."""
        return self.features.head(self.candidate_count)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Best first. Made when asked for, since that takes a fifth as long as the decode."""
        return list(self._best_first())

    @property
    def answer(self) -> str:
        return next(self._best_first()).word

    @property
    def probability(self) -> float | None:
        return next(self._best_first()).probability

    @property
    def misfit_leads(self) -> bool:
        return misfit_leads(self.misfit, self.probability)

    @property
    def runner_up(self) -> Candidate:
        """The best of the other candidates that is not offensive."""
        others = islice(self._best_first(), 1, None)
        return next(other for other in others if not is_offensive(other.word))

    def rank_of(self, word: str) -> int:
        """The word's place in `features`, from 1."""
        return int((self.features["word"] == allowed_word(word)).arg_true()[0]) + 1

    def leaders(self, count: int) -> list[dict[str, Any]]:
        """The best candidates as plain data. Only the first may be an offensive word."""
        rows = self.features.drop("in_pool").iter_rows(named=True)
        shown = (row for at, row in enumerate(rows) if not (at and is_offensive(row["word"])))
        return [
            row | {"impossible_patterns": impossible_patterns(row["word"], self.pattern_counts)}
            for row in islice(shown, count)
        ]

    def _best_first(self) -> Iterator[Candidate]:
        return starmap(Candidate, self.ranking[:, ["word", "probability"]].iter_rows())

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        leaders = self.leaders(_NOTEBOOK_LEADERS)
        second = asdict(self.second_answer) if self.second_answer else None
        chance = "Ranked first" if self.probability is None else percent(self.probability)
        grids = counted(self.grids_used, "grid")
        patterns = "".join(
            f'<span style="display:inline-block;width:10em">{to_html(Tiles(row))} ×{count:,}</span>'
            for row, count in islice(self.pattern_counts.items(), _NOTEBOOK_PATTERNS)
        )
        parts = [
            f"<b>Wordle {self.puzzle}</b>",
            to_html(answer_tiles(self.answer, self), 44),
            to_html(f"{chance}, from {grids}. Method {self.method}, model {self.model_version}."),
            *map(to_html, [*doubts(self, leaders), *crowd_findings(self.shared_opener, second)]),
            to_html(leaders_table(enumerate(leaders, start=1))),
            f"The commonest rows:<br>{patterns}",
        ]
        return "".join(f'<div style="margin:0.5em 0;max-width:52em">{one}</div>' for one in parts)
