"""Bayesian model comparison: does any allowed word explain the crowd?

Two other hypotheses compete with the words. The grids may be games of an unknown word, whose
pattern frequencies vary as those of English words do. Or nobody played them: they are drawings, or
rows of random tiles.
"""

import math
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats
from bskywordle.features.crowd import Crowd
from bskywordle.game.patterns import PATTERN_COUNT, PATTERNS, WIN_CODE, can_happen
from bskywordle.game.words import is_original
from bskywordle.models.player.bitsets import TILES
from bskywordle.models.posterior.halving import Evidence
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.outliers import (
    DRAWN_FRACTIONS,
    LOG_DRAWN_PRIORS,
    LOG_STRAY_PRIORS,
    STRAY_FRACTIONS,
    drawing_chances,
    log_mixtures,
)
from bskywordle.models.posterior.screen import transitions
from bskywordle.models.posterior.second_answer import Split
from bskywordle.models.posterior.shared_opener import SharedOpener

_MAX_GRIDS = 100
_PARTICLES = 16
_LOG_TWO_ANSWERS = -2.0  # Against one answer, beyond the second word's own prior.
_LOG_PLAIN_PLAYERS = -3.5
# The words were searched with the usual players in mind, which can miss the answer of plain ones.
_LOG_MISSED_WITH_PLAIN_PLAYERS = np.log(0.1)
# Of an unknown word, and of each way not to play: drawings, and random tiles.
_LOG_PRIORS = np.array([-10.0, np.log(0.002)])
_ALL_DRAWN_FRACTION = np.array([0.95])
_COLOUR_STEPS, _MIN_COLOUR = 16, 0.3  # The tiles' frequencies are summed over a lattice this fine.
# By the number of unwon rows. A game won at once or in two is luck, and no sign of a fake.
_LENGTH_WEIGHTS = np.array([0.001, 0.05, 1, 1, 1, 1, 1])
# The unknown word has only the screen's model of play, which is this much worse, in nats.
_ALLOWANCE_PER_GRID = 0.5
_TEMPERING = 0.3  # The weight of the log Bayes factor, since both models are approximate.
_NEGLIGIBLE_LOG_ODDS = -7.0
_UNLISTED_WEIGHT = 0.08  # For a plain player, of a word off the original list.
_NEWTON_STEPS, _MAX_STEP = 6, 3.0


def misfit_odds(
    likelihood: Likelihood,
    evidence: Evidence,
    log_prior: Floats,
    agreement: tuple[SharedOpener, int] | None,
    split: Split | None,
) -> dict[str, float]:
    """The log odds of each other hypothesis against the words, by the key of its cause.

    `evidence` is for one answer. `agreement` is the shared opener that was found, with its word.
    """
    leader = evidence.leader
    sample = likelihood.head(min(_MAX_GRIDS, int(evidence.grids)))
    agreed = np.zeros(len(sample), dtype=np.bool_)
    if agreement:
        sample, agreed = agreement[0].likelihood, agreement[0].members

    def ratios(grids: Likelihood) -> Floats:
        if agreement is None:
            return np.asarray(grids.ratios(np.array([leader]), _PARTICLES)[0])
        shared, opener = agreement
        return replace(shared, likelihood=grids).ratios_by_row(leader, opener, _PARTICLES)[:, -1]

    # Every array of two is against an unknown word, and then against grids that nobody played.
    powers = np.array([[_TEMPERING], [1.0]])
    gaps = evidence.log_likelihood - evidence.log_likelihood[leader]
    all_words = np.logaddexp.reduce(powers * gaps + log_prior, axis=1)

    def weight(leaders_ratios: Floats) -> Floats:
        logs = powers * log_mixtures(leaders_ratios, STRAY_FRACTIONS) + LOG_STRAY_PRIORS
        return np.asarray(np.logaddexp.reduce(logs, axis=1) + all_words)

    unknown = _unknown_word(sample, agreed) + _ALLOWANCE_PER_GRID * sample.played.sum()
    others = _LOG_PRIORS + powers[:, 0] * np.array([unknown, _not_played(sample)])
    words = weight(ratios(sample))
    if split and (others - words).max() >= _NEGLIGIBLE_LOG_ODDS:
        second = log_prior[split.words[1]] + _LOG_TWO_ANSWERS
        words = np.logaddexp(words, weight(split.ratios[: len(sample)]) + second)
    if (others - words).max() >= _NEGLIGIBLE_LOG_ODDS:
        plain = weight(ratios(_with_plain_players(sample))) + _LOG_PLAIN_PLAYERS
        words = np.logaddexp(words, plain)
        others[0] = np.logaddexp(others[0], plain[0] + _LOG_MISSED_WITH_PLAIN_PLAYERS)
    return dict(zip(("other_words", "not_played"), (others - words).tolist(), strict=True))


def _with_plain_players(likelihood: Likelihood) -> Likelihood:
    """The same grids, if their players have no favourite words, even as openers.

    People with other tastes than the model's are then not taken for players of another language.
    """
    player = likelihood.player
    usual, original = player.policies[0], is_original()[player.order]
    weights = np.empty_like(usual.word_weights)
    weights[:] = np.where(original, 1, _UNLISTED_WEIGHT) * np.exp(
        np.log(usual.word_weights[0, 2, original]).mean()
    )
    weights[:, 0, len(player.common_words) :] = 0
    weights[:, 0] /= weights[0, 0].sum()
    policies = dict.fromkeys(range(len(likelihood)), usual._replace(word_weights=weights))
    return replace(likelihood, policies=policies)


def _not_played(likelihood: Likelihood) -> float:
    """The log likelihood ratio of drawings alone, or random tiles, to the usual outliers."""
    drawn = drawing_chances(likelihood.crowd)
    ratios = likelihood.stray[:, -1] / drawn
    usual = np.logaddexp.reduce(log_mixtures(ratios, DRAWN_FRACTIONS) + LOG_DRAWN_PRIORS)
    at_random = log_chance_of_random_tiles(likelihood.crowd) - np.log(drawn).sum()
    return float(np.logaddexp(log_mixtures(ratios, _ALL_DRAWN_FRACTION)[0], at_random) - usual)


def log_chance_of_random_tiles(crowd: Crowd) -> float:
    """The crowd's marginal likelihood if no row bears on another.

    Tiles are independent, with any frequencies of the colours. So are the grids' lengths, which
    makes theirs a Dirichlet-multinomial distribution.
    """
    coloured = crowd.rows < WIN_CODE
    by_mix = _random_row_logs()[:, crowd.rows[coloured]].sum(axis=1)
    counts = np.bincount(coloured.sum(axis=1), minlength=len(_LENGTH_WEIGHTS))
    lengths = _log_beta(_LENGTH_WEIGHTS + counts) - _log_beta(_LENGTH_WEIGHTS)
    return float(np.logaddexp.reduce(by_mix) - math.log(len(by_mix)) + lengths)


def _log_beta(weights: Floats) -> float:
    return sum(map(math.lgamma, weights)) - math.lgamma(weights.sum())


@cache
def _random_row_logs() -> Floats:
    """[mix of colours, pattern]: its log chance among the rows that a share can have unwon."""
    mixes = [
        mix for mix in product(range(_COLOUR_STEPS + 1), repeat=3) if sum(mix) == _COLOUR_STEPS
    ]
    chances = (np.array(mixes) + _MIN_COLOUR)[:, TILES[:WIN_CODE]].prod(axis=-1)
    allowed = [can_happen(pattern) for pattern in PATTERNS[:WIN_CODE]]
    return np.asarray(np.log(chances / chances[:, allowed].sum(axis=1, keepdims=True)))


def _unknown_word(likelihood: Likelihood, agreed: NDArray[np.bool_]) -> float:
    """The log likelihood ratio of an unknown word to strays, by Laplace's approximation.

    The word is a standard normal vector in the screen's principal components.
    """
    crowd, screen, played = likelihood.crowd, likelihood.screen, likelihood.played
    first = np.bincount(crowd.rows[:, 0], played * ~agreed, PATTERN_COUNT)
    pairs = transitions(crowd, played)
    last = np.flatnonzero(pairs.sum(axis=1))
    # One multinomial for the first rows, and one for the rows after each pattern.
    counts, kind = np.vstack([first, pairs[last]]), np.minimum(np.arange(len(last) + 1), 1)
    links = np.vstack([np.zeros(PATTERN_COUNT), screen.links[last]])
    mean, axes = screen.components[..., 0], screen.components[..., 1:]
    totals, point = counts.sum(axis=1, keepdims=True), np.zeros(axes.shape[-1])
    for _ in range(_NEWTON_STEPS):
        chances = np.exp(links + (mean + axes @ point)[kind])
        chances /= chances.sum(axis=1, keepdims=True)
        value = (counts * np.log(chances)).sum() - point @ point / 2
        gradient, hessian = -point, np.eye(len(point))
        for which, basis in enumerate(axes):
            rows = kind == which
            expected, centres = (totals * chances)[rows].sum(axis=0), chances[rows] @ basis
            gradient = gradient + (counts[rows].sum(axis=0) - expected) @ basis
            hessian += (basis.T * expected) @ basis - centres.T @ (totals[rows] * centres)
        step = np.linalg.solve(hessian, gradient)
        point = point + step * _MAX_STEP / max(float(np.linalg.norm(step)), _MAX_STEP)
    value += np.log(likelihood.stray[agreed, 0][:1]).sum()  # The agreed first row counts once.
    return float(
        value - np.linalg.slogdet(hessian)[1] / 2 - played @ np.log(likelihood.stray[:, -1])
    )
