"""Fitting the weights of the likelihood and the prior."""

from dataclasses import astuple

import numpy as np
from scipy import optimize, special

from bskywordle.arrays import Floats
from bskywordle.models.model import Calibration
from bskywordle.models.training.examples import LOG_FLOOR, Examples

_PENALTY = 50.0  # Keeps a few decodes from moving it far.
_BOUNDS = ((0.05, 2.0), (0.1, 2.0), (0.0, 1.0))


def fit_calibration(examples: Examples, start: Calibration) -> Calibration:
    """The calibration near `start` that gives the true answers the most probability."""
    origin = np.array(astuple(start))

    def loss(point: Floats) -> float:
        truth, words = examples.log_odds(Calibration(*point))
        logs = np.logaddexp(truth - special.logsumexp(words, axis=1), LOG_FLOOR)
        return float(_PENALTY * ((point - origin) ** 2).sum() / 2 - logs.sum())

    found = optimize.minimize(loss, origin, bounds=_BOUNDS)
    return Calibration(*found.x.round(4).tolist()) if found.fun < loss(origin) else start
