"""The feedback of every guess against every answer, and tables that follow from it."""

from functools import cache
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from bskywordle.game.cache import cached_table, fingerprint
from bskywordle.game.patterns import PATTERN_COUNT
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import allowed_words, word_letters
from bskywordle.terminal import track

_BLOCK = 32  # Small enough for a block's temporaries to stay in the processor's cache.


@cache
def feedback_table() -> NDArray[np.uint8]:
    """Pattern codes as [guess, answer], over all allowed words (221 MB, memory-mapped)."""
    return cached_table("feedback", fingerprint(word_letters()), _build_feedback_table)


def _build_feedback_table() -> NDArray[np.uint8]:
    letters = word_letters()
    table = np.empty((len(letters), len(letters)), dtype=np.uint8)
    for start in track(range(0, len(letters), _BLOCK), "Building the feedback table"):
        table[start : start + _BLOCK] = feedback_codes(letters[start : start + _BLOCK], letters)
    return table


def pattern_mass(weights: NDArray[np.float64], description: str) -> NDArray[np.float64]:
    """For each row of guess weights, the weight behind each pattern: [row, pattern, answer]."""
    table = feedback_table()
    mass = np.empty((len(weights), PATTERN_COUNT, len(table)))
    for start in track(range(0, len(table), 8 * _BLOCK), description):
        block = np.ascontiguousarray(table[:, start : start + 8 * _BLOCK]).T
        for answer, codes in enumerate(block.astype(np.intp, order="C"), start):
            for row, weight in enumerate(weights):
                mass[row, :, answer] = np.bincount(codes, weight, PATTERN_COUNT)
    return mass


@cache
def english_frequency() -> NDArray[np.float64]:
    """Each allowed word's share of English text. Cached, because wordfreq is slow to load."""

    def build() -> NDArray[np.float64]:
        from wordfreq import word_frequency

        return np.array([word_frequency(word, "en") for word in allowed_words()])

    return cached_table("frequency", fingerprint(word_letters(), version("wordfreq")), build)
