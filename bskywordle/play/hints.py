"""Graded hints about the likeliest word, which stop short of giving it away."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats
from bskywordle.errors import InputError
from bskywordle.game.patterns import WORD_LENGTH
from bskywordle.game.words import is_original, word_letters
from bskywordle.play.clues import Clues
from bskywordle.play.facts import NUMBERS
from bskywordle.play.letters import ALPHABET, VOWELS, Letters, presence
from bskywordle.play.priors import checked_prior
from bskywordle.play.state import GameState

_VOWELS = [ALPHABET.index(vowel) for vowel in VOWELS]
_MIN_PROBABILITY = 0.5


@dataclass(frozen=True, slots=True)
class Hint:
    level: int
    text: str
    probability: float
    """The chance that it is true of the answer."""


@dataclass(frozen=True, slots=True)
class Hints:
    """It holds no word, and no hint beyond the level asked for."""

    words_left: int
    """The words that fit the player's own clues."""
    levels: int
    """How many hints can be given."""
    hints: list[Hint]
    stop: str | None
    """Why no further hint can be given, if none can."""


def give_hints(
    clues: Clues, level: int = 1, *, prior: Floats | None = None, given: Collection[str] = ()
) -> Hints:
    """The first `level` hints, from the vaguest up, beyond those whose texts were `given` before.

    A hint is left out if it rules out no word. It is also left out unless another original answer
    fits the clues and every hint so far. They stop at one that is likelier wrong than right.
    """
    if level < 1:
        raise InputError(f"There is no hint of level {level}. The levels count from 1.")
    state = GameState.from_clues(clues, checked_prior(prior), hard_mode=False, all_words=True)
    kinds = list(_statements(word_letters()[state.words]))
    known = [holds for kind in kinds for text, holds in kind.items() if text in given]
    fitting = np.all([np.ones(len(state.words), dtype=np.bool_), *known], axis=0)
    alternatives = is_original()[state.words] & (state.words != state.words[0])
    hints: list[Hint] = []
    reason = "give the word away"
    for kind in (kind for kind in kinds if kind and kind.keys().isdisjoint(given)):
        text, holds = max(kind.items(), key=lambda pair: pair[1].sum())  # It says the least.
        if (fitting & ~holds).any() and (fitting & holds & alternatives).any():
            if (probability := min(1.0, float(state.weights @ holds))) < _MIN_PROBABILITY:
                reason = "more likely be wrong than right"
                break
            fitting &= holds
            hints.append(Hint(len(given) + len(hints) + 1, text, probability))
    stop = f"{'Another' if hints or given else 'Any'} hint would {reason}."
    levels = len(given) + len(hints)
    return Hints(len(state.words), levels, hints[:level], stop if level >= len(hints) else None)


def _statements(words: Letters) -> Iterator[dict[str, NDArray[np.bool_]]]:
    """For each kind of hint, what it may say of the first word, and the words that this fits."""
    target, present = words[0], presence(words)
    vowels = np.isin(words, _VOWELS).sum(axis=1)
    count = f"{NUMBERS[vowels[0]]} vowel{'s' if vowels[0] > 1 else ''}"
    yield {f"It has {count} (A, E, I, O or U).": vowels == vowels[0]}
    repeats = present.sum(axis=1) < WORD_LENGTH
    yield {"A letter repeats." if repeats[0] else "No letter repeats.": repeats == repeats[0]}
    in_doubt = [letter for letter in target[1:-1] if not present[:, letter].all()]
    yield {f"It has the letter {ALPHABET[one].upper()}.": present[:, one] for one in in_doubt}
    yield {f"It ends with {ALPHABET[target[-1]].upper()}.": words[:, -1] == target[-1]}
    yield {f"It starts with {ALPHABET[target[0]].upper()}.": words[:, 0] == target[0]}
