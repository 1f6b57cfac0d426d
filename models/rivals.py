"""Crowds with two answers: players a day behind, or a day on which the game served two words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bskywordle.game.words import word_index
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
_PRIME_SUSPECTS, _CLOSE_GRIDS, _CLOSE_WIDTH = 4, 40, 48
_RECENT_DAYS = 2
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


def second_prior(log_prior: Floats, puzzle: int, past_answers: Mapping[int, str]) -> Floats:
    """A minority is as likely to be playing a recent puzzle as to have had another word."""
    recent = [past_answers.get(puzzle - age, "").lower() for age in range(1, _RECENT_DAYS + 1)]
    words = [word_index()[word] for word in recent if word in word_index()]
    logs = log_prior.copy()
    logs[words] = np.log(1 / (2 * _RECENT_DAYS))
    return logs


def find_split(evidence: Evidence, log_prior: Floats, rivals: Floats, model: Model) -> Split | None:
    """Look for one word behind the grids that the leader explains badly. `rivals` is its prior."""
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
    standing = model.screen.scores(sample, misfit) + rivals
    standing[leader] = -np.inf
    suspects, junk = best(standing, _SUSPECTS), model.screen.junk(sample)
    theirs = model.player.likelihoods(sample, suspects, _WIDTH) / junk
    prime = best(_fit_pairs(ratios, theirs)[0] + rivals[suspects], _PRIME_SUSPECTS)
    # Near-twins such as BUTCH and DUTCH differ in few grids, so those get a closer look.
    suspects, theirs, odd = suspects[prime], theirs[prime], best(misfit, _CLOSE_GRIDS)
    closely = model.player.likelihoods(sample.subset(odd), suspects, _CLOSE_WIDTH)
    theirs[:, odd] = closely / junk[odd]
    together, memberships = _fit_pairs(ratios, theirs)
    support = together - alone + rivals[suspects]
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


def _fit_pairs(leader: Floats, suspects: Floats) -> tuple[Floats, Floats]:
    return _fit_mixture(np.stack(np.broadcast_arrays(leader, suspects, 1.0), axis=1))


def _fit_mixture(likelihoods: Floats) -> tuple[Floats, Floats]:
    """For [trial, source, grid]: each trial's best log likelihood, and where each grid belongs."""
    fractions = np.ones((*likelihoods.shape[:2], 1))
    for _ in range(_STEPS):
        memberships = fractions * likelihoods
        memberships /= memberships.sum(axis=1, keepdims=True)
        fractions = memberships.mean(axis=2, keepdims=True)
    return np.log((fractions * likelihoods).sum(axis=1)).sum(axis=1), memberships
