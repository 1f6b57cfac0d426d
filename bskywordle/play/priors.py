"""How likely each word is to be the answer, before any clue."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats
from bskywordle.errors import InputError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.words import allowed_words, word_index

_MIN_WEIGHT = 1e-12  # The player's own clues must be able to overrule a crowd that is sure.
_MIN_LIKELY_CHANCE = 0.1


def puzzle_prior(
    puzzle: int | None = None, past_answers: Mapping[int, str] | None = None
) -> Floats:
    """The current model's prior over the allowed words, by default for today's puzzle."""
    from bskywordle.models.registry import current_model

    puzzle = todays_puzzle() if puzzle is None else puzzle
    prior = current_model().prior.chances(puzzle, past_answers)
    # Offensive words go last, so that one is suggested only when no other word fits.
    capped: Floats = np.where(offensive_mask(), prior.min(), prior)
    return capped / float(capped.sum())


def prior_from(weights: Mapping[str, float]) -> Floats:
    """A prior in proportion to `weights`. Words that are left out become very unlikely."""
    prior = np.zeros(len(allowed_words()))
    for word, weight in weights.items():
        if word not in word_index():
            raise InputError(f"{word[:40]!r} is not an allowed word in lower case. Leave it out.")
        prior[word_index()[word]] = weight
    return checked_prior(prior)


def checked_prior(prior: Floats | None) -> Floats:
    """`prior`, or today's, summing to 1 and with no word ruled out."""
    weights = np.asarray(puzzle_prior() if prior is None else prior, dtype=np.float64)
    size = len(allowed_words())
    if weights.shape != (size,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise InputError(
            f"A prior needs a weight for each of the {size:,} allowed words, with none negative "
            "and at least one above zero."
        )
    floored: Floats = np.maximum(weights / weights.sum(), _MIN_WEIGHT)
    return floored / float(floored.sum())


def is_likely(prior: Floats, chances: Floats) -> NDArray[np.bool_]:
    """The inoffensive answers that began likelier than the average word, or have a chance now."""
    likely = (prior >= 1 / len(prior)) | (chances >= _MIN_LIKELY_CHANCE)
    return likely & (chances > 0) & ~offensive_mask()
