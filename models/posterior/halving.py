"""Successive halving: the likelihood of a crowd under every candidate, on a fixed budget.

The screen scores all words. The best of them then go through three rounds of the player model.
Each round has fewer candidates, and spends what that saves on more grids or more particles.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.outliers import mixed_with_strays
from bskywordle.models.posterior.shared_opener import SharedOpener

_STEPS_PER_ROUND = 12_000  # Candidates × grids × (particles + overhead).
_LARGE_CROWD, _STEPS_IN_LARGE_CROWD = 200, 8000  # So many grids leave few close candidates.
_OVERHEAD = 2
_MIN_PARTICLES, _MAX_PARTICLES = 3, 256
# For each round: the fewest and the most candidates, the most grids, and draws of a shared opener.
_LIMITS = ((64, 400, 36, 2), (14, 48, 140, 12), (4, 10, 400, 80))
# So few grids leave hundreds of words in play, and a dropped word has only a rough chance.
_TINY_CROWD = 2
_TINY_ROUNDS = ((1600, 16), (200, 60), (24, 256))  # Pairs of candidate and grid, and particles.
_UNSEEN_GRIDS_WEIGHT = 0.3  # Of the screen's score, for the grids that a round has not seen.


class Round(NamedTuple):
    candidates: int
    grids: int
    particles: int
    openers: int


@dataclass(frozen=True)
class Evidence:
    log_likelihood: Floats
    """[word], up to a constant."""
    screen: Floats
    """[word]: the screen's coarser log likelihood."""
    grids: float
    """How many grids are behind `log_likelihood`."""
    finalists: Indices
    ratios: Floats
    """[finalist, grid]: how much likelier the grid is than an outlier."""
    leader: int
    """The best of the finalists, with its prior."""


def plan_rounds(grids: int, effort: float) -> list[Round]:
    if grids <= _TINY_CROWD:
        return [
            Round(max(int(pairs * effort / grids), fewest), grids, particles, openers=0)
            for (pairs, particles), (fewest, *_) in zip(_TINY_ROUNDS, _LIMITS, strict=True)
        ]
    steps = (_STEPS_PER_ROUND if grids <= _LARGE_CROWD else _STEPS_IN_LARGE_CROWD) * effort
    rounds = []
    for fewest, most, most_grids, openers in _LIMITS:
        sample = min(grids, round(most_grids * min(effort, 1)))
        affordable = steps / sample / (_MIN_PARTICLES + _OVERHEAD)
        candidates = int(np.clip(affordable, fewest, most * max(effort, 1)))
        particles = np.clip(steps / sample / candidates - _OVERHEAD, _MIN_PARTICLES, _MAX_PARTICLES)
        rounds.append(Round(candidates, sample, int(particles), max(round(openers * effort), 1)))
    return rounds


def successive_halving(
    likelihood: Likelihood,
    shared: SharedOpener | None,
    log_prior: Floats,
    extra: Indices,
    effort: float,
) -> Evidence:
    """Weigh the crowd. The `extra` words enter the first round whatever the screen's score."""
    screened = shared.screened(log_prior, effort) if shared else likelihood.screened()
    size = len(shared.likelihood if shared else likelihood)
    rounds, scores = plan_rounds(size, effort), screened
    words = np.union1d(top_k(scores + log_prior, rounds[0].candidates), extra)
    sums, particles = np.zeros((len(words), size)), np.zeros(size)
    for number, this in enumerate(rounds):
        if number:
            seen = rounds[number - 1].grids
            unseen = _UNSEEN_GRIDS_WEIGHT * min(seen, size - seen) / size
            kept = top_k((scores + unseen * screened + log_prior)[words], this.candidates)
            words, sums = words[kept], sums[kept]
        # Each round's estimate is unbiased, so the rounds pool by the particles that they spent.
        found = likelihood.head(this.grids).ratios(words, this.particles, seed=number)
        sums[:, : this.grids] += this.particles * found
        particles[: this.grids] += this.particles
        ratios = sums[:, : this.grids] / particles[: this.grids]
        if shared:
            measured = shared.log_likelihoods(words, ratios, this.openers)
        else:
            measured = mixed_with_strays(ratios)
        if shared and not number:  # So few draws of the opener are no better than the screen.
            measured = (measured + screened[words] + np.median(measured - screened[words])) / 2
        scores = updated_scores(scores, words, measured)
    leader = int(words[(scores + log_prior)[words].argmax()])
    return Evidence(scores, screened, float(rounds[-1].grids), words, ratios, leader)


def updated_scores(scores: Floats, words: Indices, measured: Floats) -> Floats:
    """The words' new scores. Those that were dropped move as far as the median word did."""
    updated = np.minimum(scores + np.median(measured - scores[words]), measured.max() - 1)
    updated[words] = measured
    return np.asarray(updated)
