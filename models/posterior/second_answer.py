"""A mixture of two answers: players a day behind, or a day on which the game served two words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.game.words import word_index
from bskywordle.models.posterior.halving import Evidence
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.outliers import mixed_with_strays

_MIN_GRIDS, _MAX_GRIDS = 20, 300
_MIN_OUTLIERS, _MAX_OUTLIERS = 3, 30
_SCREENED, _FINALISTS = 48, 3
_FEW_PARTICLES, _MANY_PARTICLES = 4, 32
_MIN_FRACTION = 0.04
_RULED_OUT_RATIO = 0.03  # A grid's likelihood under the leader, against an outlier's.
_MIN_SUPPORT = 6.0  # Nats, after the second word's prior.
_RECENT_DAYS = 2
_EM_STEPS = 25
_NORMAL_LOG_ODDS_SLOPE = 1.6  # 4 / √(2π)


@dataclass(frozen=True)
class Split:
    """Two words, and the fractions of the grids that each accounts for."""

    words: tuple[int, int]
    fractions: tuple[float, float]
    gain: float
    """How much likelier the crowd is with both than with the first alone, in nats."""
    ratios: Floats
    """[grid]: how much likelier than an outlier each of the first grids is, with both."""


def second_prior(log_prior: Floats, puzzle: int, past_answers: Mapping[int, str]) -> Floats:
    """A minority is as likely to be playing a recent puzzle as to have had another word."""
    recent = [past_answers.get(puzzle - age, "").lower() for age in range(1, _RECENT_DAYS + 1)]
    words = [word_index()[word] for word in recent if word in word_index()]
    logs = log_prior.copy()
    logs[words] = np.log(1 / (2 * _RECENT_DAYS))
    return logs


def find_split(likelihood: Likelihood, evidence: Evidence, prior: Floats) -> Split | None:
    """Look for one word behind the grids that the leader explains badly. `prior` is that word's."""
    leader, sample = evidence.leader, likelihood.head(min(int(evidence.grids), _MAX_GRIDS))
    if len(sample) < _MIN_GRIDS:
        return None
    ratios = evidence.ratios[evidence.finalists == leader][0, : len(sample)]
    worst = top_k(-ratios, min(_MAX_OUTLIERS, len(sample) // 2))
    # Some of these only look bad because so few particles followed them.
    [ratios[worst]] = sample.subset(worst).ratios(np.array([leader]), _MANY_PARTICLES)
    alone, memberships = _fit_mixture(np.stack([ratios, np.ones(len(sample))])[None])
    fewest = max(_MIN_OUTLIERS, _MIN_FRACTION * len(sample) / 2)
    if memberships[0, -1] @ sample.played < fewest:
        return None
    others = np.where(np.arange(len(prior)) == leader, -np.inf, prior)
    words = _second_words(sample, memberships[0, -1], worst, others)
    theirs = sample.ratios(words, _FEW_PARTICLES)
    theirs[:, worst] = sample.subset(worst).ratios(words, _MANY_PARTICLES)
    together, memberships = _fit_mixture(np.stack(np.broadcast_arrays(ratios, theirs, 1.0), axis=1))
    support = together - alone + prior[words]
    chosen = int(np.argmax(support))
    first, second, _ = memberships[chosen].mean(axis=1)
    # A near-twin absorbs the model's errors, but its grids seldom rule the leader out.
    decisive = ((theirs[chosen] > 1) & (ratios < _RULED_OUT_RATIO)).sum()
    if support[chosen] < _MIN_SUPPORT or min(first, second) < _MIN_FRACTION or decisive < fewest:
        return None
    both = (first * ratios + second * theirs[chosen]) / (first + second)
    with_both, with_one = mixed_with_strays(np.stack([both, ratios]))
    gain = max(with_both - with_one, 0) * evidence.grids / len(sample)
    return Split((leader, int(words[chosen])), (float(first), float(second)), float(gain), both)


def _second_words(sample: Likelihood, outlying: Floats, worst: Indices, prior: Floats) -> Indices:
    """The screen names many words for the outliers, and the player model keeps the best."""
    named = top_k(sample.screened(outlying) + prior, _SCREENED)
    fits = mixed_with_strays(sample.subset(worst).ratios(named, _FEW_PARTICLES), outlying[worst])
    return named[top_k(fits + prior[named], _FINALISTS)]


def with_split(evidence: Evidence, split: Split) -> Evidence:
    """Evidence in which the two words compete to be the majority's, whichever has sharper grids."""
    first, second = split.fractions
    # The sign test's statistic, in its normal approximation.
    lead = (first - second) / math.sqrt((first + second) / min(evidence.grids, _MAX_GRIDS))
    log_odds = _normal_log_odds(lead)
    scores = evidence.log_likelihood.copy()
    top = scores[split.words[0]] + split.gain + abs(log_odds)
    scores[list(split.words)] = top + min(log_odds, 0), top - max(log_odds, 0)
    return replace(evidence, log_likelihood=scores)


def _normal_log_odds(z: float) -> float:
    """log(Φ(z) / Φ(-z)) for the standard normal Φ, as its slope at 0 plus its tail's leading term.

    It is up to 41% too large, which favours the larger group, and it never overflows.
    """
    return math.copysign(_NORMAL_LOG_ODDS_SLOPE * abs(z) + z**2 / 2, z)


def _fit_mixture(likelihoods: Floats) -> tuple[Floats, Floats]:
    """Expectation-maximisation of the sources' fractions, for likelihoods as [trial, source, grid].

    Returns each trial's log likelihood, and where each grid belongs.
    """
    fractions = np.ones((*likelihoods.shape[:2], 1))
    for _ in range(_EM_STEPS):
        memberships = fractions * likelihoods
        memberships /= memberships.sum(axis=1, keepdims=True)
        fractions = memberships.mean(axis=2, keepdims=True)
    return np.log((fractions * likelihoods).sum(axis=1)).sum(axis=1), memberships
