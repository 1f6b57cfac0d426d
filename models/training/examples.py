"""Decodes whose answers are known, cut down for the ranker, and the calibration that fits them."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from bskywordle.arrays import Floats, Indices
from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.decoding import Decoder
from bskywordle.models.evaluation.trials import Puzzle, Trial, draw_trials, thinned
from bskywordle.models.model import Calibration
from bskywordle.models.ranker import CONTENDERS

LOG_FLOOR = np.log(1e-5)
"""A floor on a log probability: a word dropped in an early round must not decide a fit."""
# Most are small: a large crowd leaves nothing to learn.
TRAINING_CROWDS = {1: 2, 2: 3, 3: 5, 4: 5, 5: 6, 7: 5, 10: 5, 15: 2, 25: 1, 100: 1}
"""For each crowd size, how many crowds a puzzle gives."""
_SINGLY = 2 * CONTENDERS
_BANDS = 80
_PENALTY = 50.0  # Keeps a few decodes from moving it far.
_BOUNDS = ((0.05, 2.0), (0.1, 2.0), (0.0, 1.0))


@dataclass(frozen=True)
class Examples:
    """The first index is the decode. Its words are the true answer and then all, best first.

    Far down the ranking, one word stands for a band of its neighbours.
    """

    puzzle: Indices
    regulars: Floats
    log_likelihood: Floats
    log_prior: Floats
    inputs: NDArray[np.float32]
    """[decode, contender, input]"""
    place: Indices
    """The true answer's rank."""

    def __len__(self) -> int:
        return len(self.puzzle)

    def where(self, chosen: NDArray[np.bool_]) -> "Examples":
        return Examples(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def log_odds(self, calibration: Calibration) -> tuple[Floats, Floats]:
        """Of the true answer, and of each word or band."""
        odds = calibration.log_odds(self.log_likelihood, self.log_prior, self.regulars[:, None])
        return odds[:, 0], odds[:, 1:] + np.log(np.diff(_band_edges()))


def training_trials(puzzles: Sequence[Puzzle], most: int, seed: int) -> list[Trial]:
    """Up to `most` crowds of many sizes. The fewer the puzzles, the more each gives."""
    scale = -(-most // (len(puzzles) * sum(TRAINING_CROWDS.values())))
    crowds = {size: count * scale for size, count in TRAINING_CROWDS.items()}
    return thinned(draw_trials(puzzles, crowds, seed), most, seed)


def collect_examples(decoded: Iterable[tuple[Trial, Decoder]]) -> Examples:
    """A crowd with two answers teaches nothing of either, and is left out."""
    examples = [
        _example(trial, decoder)
        for trial, decoder in decoded
        if not (decoder.split or trial.puzzle.answer.alternative)
    ]
    return Examples(
        *(np.array([one[at] for one in examples]) for at in range(len(fields(Examples))))
    )


def fit_calibration(examples: Examples, start: Calibration) -> Calibration:
    """The calibration near `start` that gives the true answers the most probability."""
    origin = np.array(astuple(start))

    def loss(point: Floats) -> float:
        truth, words = examples.log_odds(Calibration(*point))
        logs = np.logaddexp(truth - special.logsumexp(words, axis=1), LOG_FLOOR)
        return float(_PENALTY * ((point - origin) ** 2).sum() / 2 - logs.sum())

    found = optimize.minimize(loss, origin, bounds=_BOUNDS)
    return Calibration(*found.x.round(4).tolist()) if found.fun < loss(origin) else start


def _example(trial: Trial, decoder: Decoder) -> tuple[object, ...]:
    evidence, truth = decoder.evidence, word_index()[trial.puzzle.answer.word]
    ranking = np.argsort(-(evidence.log_likelihood + decoder.log_prior), kind="stable")
    others = ranking[~np.isin(ranking, decoder.contenders)]
    ranking, edges = np.concatenate([decoder.contenders, others]), _band_edges()
    words = np.append(truth, ranking[(edges[:-1] + edges[1:]) // 2])
    return (
        trial.puzzle.number,
        decoder.likelihood.regulars,
        evidence.log_likelihood[words] - evidence.log_likelihood[ranking[0]],
        decoder.log_prior[words],
        decoder.ranker_inputs,
        np.flatnonzero(ranking == truth)[0],
    )


def _band_edges() -> Indices:
    bands = np.geomspace(_SINGLY, len(allowed_words()), _BANDS).round().astype(np.intp)
    return np.concatenate([np.arange(_SINGLY), bands])
