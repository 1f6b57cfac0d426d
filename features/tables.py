"""The feedback of every guess against every answer, and the cached tables that follow from it.

A letter's tiles depend on no other letter. So a word splits into parts, one for each of its
letters, and a pattern code is the sum of the parts' codes. All words together have 365 parts.
"""

from functools import cache
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.game.patterns import PATTERN_COUNT, WIN_CODE, WORD_LENGTH
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import allowed_words, word_letters
from bskywordle.progress import activity
from bskywordle.table_cache import cached_table, fingerprint

_BLANK = 26  # It matches no letter.


@cache
def feedback_table() -> NDArray[np.uint8]:
    """Pattern codes as [guess, answer], over all allowed words (221 MB). No solve needs it."""
    return cached_table("pattern_codes", fingerprint(word_letters()), _build_feedback_table)


def _build_feedback_table() -> NDArray[np.uint8]:
    parts, parts_of = _word_parts()
    codes = list(feedback_codes(parts, word_letters()))
    table = np.empty((len(parts_of), len(parts_of)), dtype=np.uint8)
    with activity("Building the feedback table"):
        for row, own_parts in zip(table, parts_of.tolist(), strict=True):
            _add_codes(codes, own_parts, row)
    return table


def pattern_mass(weights: Floats, description: str) -> Floats:
    """For each row of guess weights, the weight behind each pattern: [row, pattern, answer]."""
    parts_of, codes = _word_parts()[1], _codes_against_parts()
    mass = np.empty((len(weights), PATTERN_COUNT, len(parts_of)))
    column = np.empty(len(parts_of), dtype=np.uint8)
    with activity(description):
        for answer, own_parts in enumerate(parts_of.tolist()):
            patterns = _add_codes(codes, own_parts, column).astype(np.intp)
            for row, weight in enumerate(weights):
                mass[row, :, answer] = np.bincount(patterns, weight, PATTERN_COUNT)
    return mass


@cache
def _word_parts() -> tuple[NDArray[np.uint8], Indices]:
    """The distinct parts, spelled, and each word's five: LLAMA has LL___, __A_A, ___M_, blanks."""
    letters = word_letters()
    same = letters[:, :, None] == letters[:, None, :]
    is_first = same.argmax(axis=2) == np.arange(WORD_LENGTH)
    parts = np.where(same & is_first[:, :, None], letters[:, :, None], _BLANK)
    parts = parts.reshape(-1, WORD_LENGTH)
    numbers = parts @ (_BLANK + 1) ** np.arange(WORD_LENGTH)
    _, distinct, parts_of = np.unique(numbers, return_index=True, return_inverse=True)
    return parts[distinct], parts_of.reshape(letters.shape)


@cache
def _codes_against_parts() -> list[NDArray[np.uint8]]:
    """[answer's part][guess]"""
    guesses = np.asfortranarray(word_letters())
    return [feedback_codes(guesses, part[None])[:, 0] for part in _word_parts()[0]]


def _add_codes(
    codes: list[NDArray[np.uint8]], parts: list[int], total: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    np.add(codes[parts[0]], codes[parts[1]], out=total)
    for part in parts[2:]:
        total += codes[part]
    return total


@cache
def english_frequency() -> Floats:
    """Each allowed word's share of English text. Cached, because wordfreq is slow to load."""

    def build() -> Floats:
        from wordfreq import word_frequency

        return np.array([word_frequency(word, "en") for word in allowed_words()])

    return cached_table("frequency", fingerprint(word_letters(), version("wordfreq")), build)


@cache
def possible_patterns() -> NDArray[np.bool_]:
    """[pattern, answer]: whether some allowed guess produces the pattern."""

    def build() -> NDArray[np.bool_]:
        everyone = np.ones((1, len(word_letters())))
        possible: NDArray[np.bool_] = pattern_mass(everyone, "Listing possible patterns")[0] > 0
        return possible

    return cached_table("possible", fingerprint(word_letters()), build)


@cache
def frequency_mass() -> Floats:
    """[pattern, answer]: the summed English frequency of the guesses that produce the pattern."""
    frequency = english_frequency()
    return cached_table(
        "frequency_mass",
        fingerprint(word_letters(), frequency),
        lambda: pattern_mass(frequency[None], "Weighing patterns by word frequency")[0],
    )


def first_row_cdf(openers: Floats) -> NDArray[np.float32]:
    """[pattern, answer]: the cumulative share of first rows, all-green aside, by these openers."""

    def build() -> NDArray[np.float32]:
        mass = pattern_mass(openers[None], "Working out first rows")[0]
        mass[WIN_CODE] = 0
        return np.asarray(mass.cumsum(axis=0) / mass.sum(axis=0), dtype=np.float32)

    return cached_table("first_rows", fingerprint(word_letters(), openers), build)
