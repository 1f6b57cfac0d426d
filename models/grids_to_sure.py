"""How few of a crowd's grids give its answer away."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

import numpy as np

from bskywordle.arrays import top_k
from bskywordle.game.shares import Share
from bskywordle.game.words import index_of
from bskywordle.models.decoding import decode
from bskywordle.models.habits.habit import Habit
from bskywordle.models.habits.learning import crowd_with_regulars
from bskywordle.models.model import Model
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.outliers import mixed_with_strays

CERTAIN = 0.99

_ONE_BY_ONE, _MAX_FAILURES = 24, 3  # Past either, the crowd doubles and is then bisected.
_MAX_GRIDS_IN_HEATS, _RIVALS_KEPT = 40, 6
# Rivals, particles, and the probability that a word needs among them. That is under `CERTAIN`,
# since the ranker and the particles' noise move a word.
_HEATS = ((24, 8, 0.3), (7, 128, 0.97))


def grids_to_sure(
    shares: Sequence[Share],
    word: str,
    model: Model,
    past_answers: Mapping[int, str] | None = None,
    habits: Mapping[str, Habit] | None = None,
    rough: bool = False,
) -> int | None:
    """The fewest first shares whose decode puts `word` at 99%, or None if the whole crowd fails.

    A word has no more among all words than among a few rivals. That bound is far cheaper than a
    decode, and rules out most sizes. With `rough` it decides alone, and is often a grid early.
    """
    target = index_of(word)
    log_prior = np.log(model.prior.chances(shares[0].puzzle, past_answers))
    rivals, failures = [target], 0

    def is_hopeful(size: int) -> bool:
        likelihood = Likelihood.of(crowd_with_regulars(shares[:size], habits), model, habits or {})
        odds = likelihood.screened() + log_prior
        odds[rivals] = np.inf
        for count, particles, least in _HEATS:
            words = np.union1d(top_k(odds, count), [target])
            logs = mixed_with_strays(likelihood.ratios(words, particles))
            odds = np.full(len(odds), -np.inf)
            odds[words] = model.calibration.log_odds(logs, log_prior[words], likelihood.regulars)
            if odds[target] - np.logaddexp.reduce(odds[words]) < np.log(least):
                return False
        return True

    def is_sure(size: int) -> bool:
        nonlocal failures
        hopeful = size > _MAX_GRIDS_IN_HEATS or is_hopeful(size)
        if rough or not hopeful:
            return hopeful
        result = decode(shares[:size], None, past_answers, model=model, habits=habits)
        rivals[:] = map(index_of, result.ranking["word"][:_RIVALS_KEPT])
        failures += 1
        return result.answer == word and (result.probability or 0) >= CERTAIN

    unsure = 0
    while unsure < len(shares):
        careful = unsure < _ONE_BY_ONE and failures < _MAX_FAILURES
        size = unsure + 1 if careful else min(2 * unsure, len(shares))
        if is_sure(size):
            return bisect_left(range(size), True, lo=unsure + 1, key=is_sure)
        unsure = size
    return None
