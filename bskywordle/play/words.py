"""Checking the words that a user gives, and their feedback against every guess."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bskywordle.errors import InputError, NoDataError
from bskywordle.game.rules import feedback_codes, spell
from bskywordle.game.tables import feedback_table
from bskywordle.game.words import allowed_words, original_answers, word_index

_FIVE_LETTERS = re.compile("[a-z]{5}")


def five_letters(text: str) -> str:
    word = text.strip().lower()
    if not _FIVE_LETTERS.fullmatch(word):
        raise InputError(f"{text[:40]!r} is not a word of five letters. Use A to Z only.")
    return word


def allowed_word(text: str) -> str:
    word = five_letters(text)
    if word not in word_index():
        raise InputError(f"{word.upper()} is not a word that Wordle accepts. Check its spelling.")
    return word


@dataclass(frozen=True, slots=True)
class WordList:
    """The answers of a study or a simulation, and the guesses that may be played against them."""

    answers: tuple[str, ...]
    guesses: tuple[str, ...]
    """The allowed words, then any answers that the game does not accept."""

    @classmethod
    def of(cls, words: Iterable[str] | None) -> "WordList":
        """The original answers, or the user's words in alphabetical order, each once."""
        if words is None:
            return cls(original_answers(), allowed_words())
        answers = tuple(sorted(set(map(five_letters, words))))
        if not answers:
            raise NoDataError("The word list is empty. Give at least one word of five letters.")
        unknown = tuple(word for word in answers if word not in word_index())
        return cls(answers, allowed_words() + unknown)

    def row_of(self, guess: str) -> int:
        word = five_letters(guess)
        return self.guesses.index(word if word in self.answers else allowed_word(word))

    def answer_rows(self) -> NDArray[np.intp]:
        """Each answer's place among the guesses."""
        rows = {word: row for row, word in enumerate(self.guesses)}
        return np.array([rows[word] for word in self.answers], dtype=np.intp)

    def codes(self) -> NDArray[np.uint8]:
        """Pattern codes as [guess, answer]."""
        if len(self.guesses) == len(allowed_words()):
            return columns_of(feedback_table(), self.answer_rows())
        answers = spell(self.answers)
        blocks = np.array_split(spell(self.guesses), len(self.guesses) // 64)
        return _frozen(np.concatenate([feedback_codes(block, answers) for block in blocks]))


def columns_of(codes: NDArray[np.uint8], columns: NDArray[np.intp]) -> NDArray[np.uint8]:
    return _frozen(np.take(codes, columns, axis=1))


def _frozen(codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Read-only like the feedback table, so that one compiled loop serves both."""
    codes.flags.writeable = False
    return codes
