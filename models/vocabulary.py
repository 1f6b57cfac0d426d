"""Between words and their indices, which is how the models know them."""

import numpy as np

from bskywordle.errors import InputError
from bskywordle.game.words import word_index
from bskywordle.models.player.playing import Indices
from bskywordle.models.player.policy import Floats


def index_of(word: str) -> int:
    if (index := word_index().get(word.lower())) is None:
        raise InputError(f"{word[:40]!r} is not one of Wordle's words. Check its spelling.")
    return index


def best(scores: Floats, count: int) -> Indices:
    """The places of the `count` highest scores, highest first."""
    places = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return places[np.argsort(-scores[places], kind="stable")]
