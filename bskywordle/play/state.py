"""The state of a game: the words that may be the answer, and the guesses on offer.

An offensive word counts as a possible answer like any other. It is on offer as a guess only when
it is the likeliest word, and it loses ties. An obscure word counts too, and by default is on offer
only where it decides the game.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from os import cpu_count

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.errors import NoDataError
from bskywordle.features.tables import english_frequency, feedback_table
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.game.words import index_of, is_original, word_letters
from bskywordle.play.clues import Clues
from bskywordle.play.letters import ALPHABET
from bskywordle.play.loops import Codes, entropies, group_costs, still_playable
from bskywordle.table_cache import cached_table, fingerprint

_MAX_COMPACT_WORDS = 400  # Up to here, the words' own columns fit in the processor's cache.
_MIN_COMMON_FREQUENCY = 1e-6
_MIN_FAMILIAR_CHANCE = 0.25
_MIN_RISK_SAVED = 0.05


@cache
def is_obscure() -> NDArray[np.bool_]:
    """For each allowed word, whether it is neither an original answer nor common in English."""
    return ~is_original() & (english_frequency() < _MIN_COMMON_FREQUENCY)


@dataclass(frozen=True, slots=True, eq=False)
class GameState:
    codes: Codes
    """Pattern codes as [guess, column]."""
    words: Indices
    """The possible answers, likeliest first, by index."""
    columns: Indices
    """The same words as columns of `codes`."""
    weights: Floats
    """Their probabilities at the state that play began from."""
    guesses: Indices
    """The words on offer that the game would accept."""
    turns_left: int
    hard_mode: bool

    @classmethod
    def from_clues(
        cls, clues: Clues, prior: Floats, hard_mode: bool, all_words: bool
    ) -> "GameState":
        """Among equals, words and guesses come with the commonest first."""
        left, playable = clues.words_left(), inoffensive(clues.playable(hard_mode))
        words = left[np.lexsort((-english_frequency()[left], offensive_mask()[left], -prior[left]))]
        weights = prior[words] / prior[words].sum()
        guesses = playable[np.argsort(-english_frequency()[playable], kind="stable")]
        state = cls(feedback_table(), words, words, weights, guesses, clues.turns_left, hard_mode)
        return state if all_words else replace(state, guesses=state._familiar_guesses())

    def _familiar_guesses(self) -> Indices:
        """The guesses that people know, and the obscure ones that decide the game."""
        familiar, chances = is_original(), self.chances()
        if len(self.words) < len(self.codes):  # The opener is an original answer.
            # The other common words are mostly names, unless they are plurals or past tenses.
            inflected = np.isin(word_letters()[:, -1], [ALPHABET.index(end) for end in "sd"])
            familiar = familiar | ~is_obscure() & (inflected | (chances > 0))
        kept = familiar[self.guesses]
        if chances[self.guesses] @ kept < _MIN_FAMILIAR_CHANCE:
            kept |= chances[self.guesses] >= chances.max() / 2
        if self.turns_left in (1, 2):
            # With two turns, the last guess finds the likeliest word of its group and no other.
            lost = (np.arange(len(self.words)) >= self.turns_left - 1).astype(np.float64)
            risks = self.for_each(self.guesses, partial(group_costs, steps=lost))
            kept |= risks <= risks.min(where=kept, initial=1) - _MIN_RISK_SAVED
        return self.guesses[kept]

    @classmethod
    def opening(cls, answers: Indices, hard_mode: bool) -> "GameState":
        """The first turn, with each of `answers` as likely as the next."""
        words = answers[np.argsort(offensive_mask()[answers], kind="stable")]
        codes, guesses = columns_of(feedback_table(), words), np.flatnonzero(~offensive_mask())
        columns, weights = np.arange(len(words)), np.full(len(words), 1 / len(words))
        return cls(codes, words, columns, weights, guesses, MAX_GUESSES, hard_mode)

    @property
    def offered_words(self) -> Indices:
        """The possible answers that may be suggested."""
        withheld = offensive_mask()[self.words]
        withheld[0] = False
        return self.words[~withheld]

    @property
    def useful_guesses(self) -> Indices:
        """Only a possible answer is worth playing on the last turn, or with two words left."""
        guesses = self.guesses
        if offensive_mask()[self.words[0]]:
            guesses = np.concatenate([self.words[:1], guesses])
        must_fit = len(self.words) <= 2 or self.turns_left == 1
        return guesses[np.isin(guesses, self.words)] if must_fit else guesses

    def patterns(self, guess: int) -> Codes:
        """The pattern code that `guess` earns from each possible answer."""
        row: Codes = self.codes[guess]
        return row.take(self.columns)

    def after(self, guess: int, code: int, max_guesses: int | None = None) -> "GameState":
        """The state once `guess` has earned `code`, with at most so many guesses on offer."""
        fits = self.patterns(guess) == code
        guesses = self.guesses[:max_guesses]
        if self.hard_mode:
            guesses = still_playable(word_letters(), self.guesses, guess, code, len(guesses))
        return GameState(
            self.codes,
            self.words[fits],
            self.columns[fits],
            self.weights[fits],
            guesses,
            self.turns_left - 1,
            self.hard_mode,
        )

    def compacted(self) -> "GameState":
        """The same state, laid out for many passes over its words."""
        if len(self.words) > _MAX_COMPACT_WORDS:
            return self
        codes = columns_of(self.codes, self.columns)
        return replace(self, codes=codes, columns=np.arange(len(self.words)))

    def chances(self) -> Floats:
        """For every guess, the probability that it is the answer."""
        chances = np.zeros(len(self.codes))
        chances[self.words] = self.weights / self.weights.sum()
        return chances

    def entropies(self, guesses: Indices) -> Floats:
        """The bits that each of `guesses` reveals on average."""
        if len(self.words) < len(word_letters()):
            return self.for_each(guesses, entropies)
        # The opening is the slowest state, and it stays the same all day.
        key = fingerprint(word_letters(), self.words, self.weights, guesses)
        return cached_table("opening_bits", key, lambda: self.for_each(guesses, entropies)).copy()

    def for_each(
        self, guesses: Indices, loop: Callable[[Codes, Indices, Indices, Floats], Floats]
    ) -> Floats:
        """A compiled loop's figure for each of `guesses`, on every core if the words are many."""
        weights = self.weights / self.weights.sum()
        if len(self.words) <= _MAX_COMPACT_WORDS:
            return loop(self.codes, guesses, self.columns, weights)
        with ThreadPoolExecutor() as pool:
            parts = pool.map(
                lambda part: loop(self.codes, part, self.columns, weights),
                np.array_split(guesses, cpu_count() or 1),
            )
            return np.concatenate(list(parts))


def inoffensive(words: Indices) -> Indices:
    return words[~offensive_mask()[words]]


def answer_indices(answers: Iterable[str] | None) -> Indices:
    """The original answers, or the user's words, each once and in alphabetical order."""
    if answers is None:
        return np.flatnonzero(is_original())
    if not (indices := sorted(set(map(index_of, answers)))):
        raise NoDataError("The word list is empty. Give at least one word.")
    return np.array(indices, dtype=np.intp)


def columns_of(codes: Codes, columns: Indices) -> Codes:
    """A copy, read-only like the feedback table so that one compiled loop serves both."""
    copy = np.take(codes, columns, axis=1)
    copy.flags.writeable = False
    return copy
