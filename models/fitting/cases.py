"""Decodes whose answers are known, cut down to what calibration and ranker learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.calibration import Calibration
from bskywordle.models.hearing import Hearing
from bskywordle.models.player.playing import Indices
from bskywordle.models.player.policy import Floats
from bskywordle.models.puzzles import Trial
from bskywordle.models.ranker import CONTENDERS

BLUNDER = np.log(1e-5)
"""A floor on a log probability: a word lost in an early heat says nothing of the rest."""
_SINGLY = 2 * CONTENDERS
_BANDS = 80


@dataclass(frozen=True)
class Cases:
    """The first index is the decode. Its words are the true answer and then all, best first.

    Far down the ranking, one word stands for a band of its neighbours.
    """

    puzzle: Indices
    grids: Floats
    log_likelihood: Floats
    log_prior: Floats
    inputs: NDArray[np.float32]
    """[decode, contender, input]"""
    place: Indices
    """The true answer's rank."""

    def __len__(self) -> int:
        return len(self.puzzle)

    def __add__(self, other: "Cases") -> "Cases":
        return Cases(*map(np.concatenate, zip(self._parts(), other._parts(), strict=True)))

    def where(self, chosen: NDArray[np.bool_]) -> "Cases":
        return Cases(*(part[chosen] for part in self._parts()))

    def log_odds(self, calibration: Calibration) -> tuple[Floats, Floats]:
        """Of the true answer, and of each word or band."""
        odds = calibration.log_odds(self.log_likelihood, self.log_prior, self.grids[:, None])
        return odds[:, 0], odds[:, 1:] + np.log(np.diff(_band_edges()))

    def _parts(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]


def collect_cases(heard: Iterable[tuple[Trial, Hearing]]) -> Cases:
    """A crowd with two answers teaches nothing of either, and is left out."""
    cases = [
        _case(trial, hearing)
        for trial, hearing in heard
        if not (hearing.split or trial.puzzle.answer.alternative)
    ]
    return Cases(*(np.array([case[at] for case in cases]) for at in range(len(fields(Cases)))))


def _case(trial: Trial, hearing: Hearing) -> tuple[object, ...]:
    evidence, truth = hearing.evidence, word_index()[trial.puzzle.answer.word]
    ranking = np.argsort(-(evidence.log_likelihood + hearing.log_prior), kind="stable")
    others = ranking[~np.isin(ranking, hearing.contenders)]
    ranking, edges = np.concatenate([hearing.contenders, others]), _band_edges()
    words = np.append(truth, ranking[(edges[:-1] + edges[1:]) // 2])
    return (
        trial.puzzle.number,
        evidence.grids,
        evidence.log_likelihood[words] - evidence.log_likelihood[ranking[0]],
        hearing.log_prior[words],
        hearing.ranker_inputs,
        np.flatnonzero(ranking == truth)[0],
    )


def _band_edges() -> Indices:
    bands = np.geomspace(_SINGLY, len(allowed_words()), _BANDS).round().astype(np.intp)
    return np.concatenate([np.arange(_SINGLY), bands])
