"""Allowing for grids that say nothing of the answer: fakes, strays and pasted copies."""

import numpy as np

from bskywordle.features.crowd import Crowd
from bskywordle.features.tables import possible_patterns
from bskywordle.game.patterns import WIN_CODE
from bskywordle.models.player.playing import Indices
from bskywordle.models.player.policy import Floats

# How much of a crowd may be junk, and how often: most are clean, some badly polluted.
JUNK_FRACTIONS = np.array([0.004, 0.04, 0.25])
_JUNK_CHANCES = np.array([0.8, 0.15, 0.05])
_EXCUSES_ALLOWED = 2
_NATS_AN_EXCUSE = 8.0


def grid_weights(crowd: Crowd) -> Floats:
    """What each distinct grid counts for. Copies count less and less: they may be one paste."""
    return np.asarray(1 + np.log(crowd.copies))


def mixed_with_junk(ratios: Floats, weights: Floats) -> Floats:
    """Log likelihoods from [candidate, grid] ratios to junk, summed over the junk fractions."""
    fractions = JUNK_FRACTIONS[:, None, None]
    logs = (np.log((1 - fractions) * ratios + fractions) * weights).sum(axis=-1)
    return np.asarray(np.logaddexp.reduce(logs + np.log(_JUNK_CHANCES)[:, None], axis=0))


def excuses(crowd: Crowd, candidates: Indices) -> Floats:
    """A penalty in nats for calling grids junk when another candidate can paint them all.

    With players unlike the model's, a wrong word can fit most grids better and write off the rest.
    Whether a row is possible does not depend on how people play.
    """
    possible = possible_patterns()[:, candidates][np.minimum(crowd.rows, WIN_CODE)]
    impossible = (~possible.all(axis=1)).sum(axis=0)
    excess = np.maximum(impossible - _EXCUSES_ALLOWED, 0) * (impossible.min() == 0)
    return np.asarray(_NATS_AN_EXCUSE * excess, dtype=np.float64)
