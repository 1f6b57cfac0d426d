"""Fitting the prior to past answers. It learns traits and rates, never a word for its own sake."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bskywordle.arrays import Floats
from bskywordle.features.traits import word_traits
from bskywordle.game.words import is_original, word_index
from bskywordle.models.posterior.prior import Prior
from bskywordle.models.training.logit import Choices, fit_propensities, minimise, ramps

_TRAITS = ("frequency", "everyday", "plural", "past_tense", "repeats", "common_letters")
_KNOT_SPACING = 200
_SMOOTHNESS = 1.0
_MIN_RATE = 0.015  # The editor can do at any time what has not been done yet.
_EVEN_SHARE = 0.02  # Of the off-list chance, spread over all words so that none is hopeless.


def fit_prior(answers: Mapping[int, str], fit_on: Collection[int], readiness: Floats) -> Prior:
    """Fit to the answers of `fit_on`. The other `answers` only tell which of those were repeats."""
    numbers = np.array(sorted(fit_on))
    words = np.array([word_index()[answers[number]] for number in numbers])
    first_use = {word: number for number, word in sorted(answers.items(), reverse=True)}
    repeated = np.array([first_use[answers[number]] < number for number in numbers])
    off_list = ~is_original()[words] & ~repeated
    knots = np.arange(numbers[-1], -_KNOT_SPACING, -_KNOT_SPACING)[::-1].astype(float)
    basis = ramps(numbers.astype(float), knots)
    appeal = _appeal(np.bincount(words[off_list], minlength=len(readiness)), readiness)
    return Prior(appeal, knots, _rates(basis, off_list), _rates(basis, repeated))


def _appeal(chosen: NDArray[np.intp], readiness: Floats) -> Floats:
    """The original list shows what an answer is like; the few off-list answers then adjust it."""
    traits = np.column_stack(
        [*(word_traits()[name] for name in _TRAITS), readiness, np.maximum(readiness - 1, 0)]
    )
    listed = is_original().astype(float)
    logs, penalties = np.zeros(len(listed)), np.full(traits.shape[1], 2.0)
    for offered, taken in ((np.ones(len(listed)), listed), (1 - listed, chosen.astype(float))):
        choices = Choices(offered[None], taken, taken.sum(keepdims=True))
        logs = fit_propensities(choices, logs, traits, penalties)
    shares = np.exp(logs) / (np.exp(logs) @ (1 - listed))
    return np.asarray(np.log(shares + _EVEN_SHARE / len(listed)))


def _rates(basis: Floats, happened: NDArray[np.bool_]) -> Floats:
    """A logistic curve through time, with a penalty on its steps."""
    steps = np.diff(np.eye(basis.shape[1]), axis=0)
    roughness = _SMOOTHNESS * steps.T @ steps

    def loss(logits: Floats) -> tuple[float, Floats]:
        odds = basis @ logits
        value = np.logaddexp(0, odds).sum() - happened @ odds + logits @ roughness @ logits / 2
        return value, (special.expit(odds) - happened) @ basis + roughness @ logits

    logits = minimise(loss, np.ones(basis.shape[1]))
    return np.asarray(np.maximum(special.expit(logits), _MIN_RATE))
