"""Crowds with two answers: players a day behind, or a day on which the game served two words."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bskywordle.models.junk import grid_weights, mixed_with_junk
from bskywordle.models.model import Model
from bskywordle.models.player.policy import Floats
from bskywordle.models.race import Evidence
from bskywordle.models.vocabulary import best

_FEWEST_GRIDS = 20
_MOST_GRIDS = 300
_FEWEST_MISFITS = 3.0
_SUSPECTS = 12
_WIDTH = 6
_SMALLEST_FRACTION = 0.04
_CONVINCING = 6.0  # Nats, after the second word has paid for its prior.
_STEPS = 25


@dataclass(frozen=True)
class Split:
    """Two words, and the fractions of the grids that each accounts for."""

    words: tuple[int, int]
    fractions: tuple[float, float]
    gain: float
    """How much likelier the crowd is with both than with the first alone, in nats."""


def find_split(evidence: Evidence, log_prior: Floats, model: Model) -> Split | None:
    """Look for one word behind the grids that the leader explains badly."""
    grids = np.arange(min(len(evidence.sample.rows), _MOST_GRIDS))
    if len(grids) < _FEWEST_GRIDS:
        return None
    sample, place = evidence.sample.subset(grids), _leader(evidence, log_prior)
    leader, ratios = int(evidence.finalists[place]), evidence.ratios[place, grids]
    # Every distinct grid counts once here, or one grid pasted often would pass for a minority.
    alone, memberships = _fit_mixture(np.stack([ratios, np.ones(len(grids))])[None])
    misfit = memberships[0, -1]
    if misfit.sum() < max(_FEWEST_MISFITS, _SMALLEST_FRACTION * len(grids) / 2):
        return None
    standing = model.screen.scores(sample, misfit) + log_prior
    standing[leader] = -np.inf
    suspects = best(standing, _SUSPECTS)
    theirs = model.player.likelihoods(sample, suspects, _WIDTH) / model.screen.junk(sample)
    together, memberships = _fit_mixture(np.stack(np.broadcast_arrays(ratios, theirs, 1.0), axis=1))
    support = together - alone + log_prior[suspects]
    chosen = int(np.argmax(support))
    first, second, _ = memberships[chosen] @ sample.copies / sample.size
    if support[chosen] < _CONVINCING or min(first, second) < _SMALLEST_FRACTION:
        return None
    both = (first * ratios + second * theirs[chosen]) / (first + second)
    with_both, with_one = mixed_with_junk(np.stack([both, ratios]), grid_weights(sample))
    gain = max(with_both - with_one, 0) * len(evidence.sample.rows) / len(grids)
    return Split((leader, int(suspects[chosen])), (float(first), float(second)), float(gain))


def with_split(evidence: Evidence, split: Split) -> Evidence:
    """Evidence in which the two words compete to be the majority's, whichever has sharper grids."""
    first, second = split.fractions
    lead = (first - second) / math.sqrt((first + second) / min(evidence.grids, _MOST_GRIDS))
    log_odds = math.copysign(1.6 * abs(lead) + lead**2 / 2, lead)  # Close to the normal's.
    scores = evidence.log_likelihood.copy()
    top = scores[split.words[0]] + split.gain + abs(log_odds)
    scores[list(split.words)] = top + min(log_odds, 0), top - max(log_odds, 0)
    return replace(evidence, log_likelihood=scores)


def _leader(evidence: Evidence, log_prior: Floats) -> int:
    return int(np.argmax((evidence.log_likelihood + log_prior)[evidence.finalists]))


def _fit_mixture(likelihoods: Floats) -> tuple[Floats, Floats]:
    """For [trial, source, grid]: each trial's best log likelihood, and where each grid belongs."""
    fractions = np.ones((*likelihoods.shape[:2], 1))
    for _ in range(_STEPS):
        memberships = fractions * likelihoods
        memberships /= memberships.sum(axis=1, keepdims=True)
        fractions = memberships.mean(axis=2, keepdims=True)
    return np.log((fractions * likelihoods).sum(axis=1)).sum(axis=1), memberships
