"""Features of a word itself, from which the players' word choices and the prior are fitted."""

from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bskywordle.features.tables import english_frequency
from bskywordle.game.words import allowed_words, is_original, original_answers

_UNSEEN_FREQUENCY = 3e-9


def standardised(columns: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((columns - columns.mean(axis=0)) / columns.std(axis=0))


@cache
def word_traits() -> dict[str, NDArray[np.float64]]:
    """Each trait's value for every allowed word, on a scale of about one."""
    words = allowed_words()
    frequency = standardised(np.log(english_frequency() + _UNSEEN_FREQUENCY))
    letters = Counter("".join(original_answers()))
    places = Counter(place for word in original_answers() for place in enumerate(word))
    traits = {
        "frequency": frequency,
        "everyday": np.maximum(frequency - 1, 0),
        "original": is_original(),
        "plural": [word.endswith("s") and word[-2] not in "sui" for word in words],
        "past_tense": [word.endswith("ed") and word[-3] != "e" for word in words],
        "repeats": [len(word) - len(set(word)) for word in words],
        "vowels": [len(set(word) & set("aeiou")) - 2 for word in words],
        "common_letters": standardised(np.array([sum(letters[c] for c in set(w)) for w in words])),
        "common_places": standardised(
            np.array([sum(places[p] for p in enumerate(w)) for w in words])
        ),
    }
    return {name: np.asarray(values, dtype=np.float64) for name, values in traits.items()}


def letter_traits() -> NDArray[np.float64]:
    """[word, letter]: whether the word has the letter."""
    alphabet = "abcdefghijklmnopqrstuvwxyz"
    return np.array([[float(letter in word) for letter in alphabet] for word in allowed_words()])
