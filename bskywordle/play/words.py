"""Checking the words that a user gives."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bskywordle.errors import InputError, NoDataError
from bskywordle.game.words import is_original, word_index


def allowed_word(text: str) -> str:
    word = text.strip().lower()
    if not re.fullmatch("[a-z]{5}", word):
        raise InputError(f"{text[:40]!r} is not a word of five letters. Use A to Z only.")
    if word not in word_index():
        raise InputError(f"{word.upper()} is not a word that Wordle accepts. Check its spelling.")
    return word


def index_of(text: str) -> int:
    return word_index()[allowed_word(text)]


def answer_indices(answers: Iterable[str] | None) -> NDArray[np.intp]:
    """The original answers, or the user's words, each once and in alphabetical order."""
    if answers is None:
        return np.flatnonzero(is_original())
    if not (indices := sorted(set(map(index_of, answers)))):
        raise NoDataError("The word list is empty. Give at least one word.")
    return np.array(indices, dtype=np.intp)
