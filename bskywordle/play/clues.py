"""What a player knows: guesses with their colours, loose clues, and the words that fit them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bskywordle.errors import InputError
from bskywordle.features.tables import feedback_table
from bskywordle.game.patterns import CODES, MAX_GUESSES, WIN, WORD_LENGTH
from bskywordle.game.words import allowed_word, allowed_words, word_index
from bskywordle.play.facts import (
    Fact,
    describe_clash,
    facts_of_guess,
    facts_of_letters,
    fitting,
    ignored_by,
)

_TILES = {
    tile: digit
    for digit, tiles in {"0": "0.-_xb⬛⬜◼◻", "1": "1y🟨🟦", "2": "2g🟩🟧"}.items()
    for tile in tiles
}
_TURN = re.compile(r"\s*([^\s=:]+)[\s=:]+(.+)", re.DOTALL)
_PADDING = re.compile("[\\s\ufe0e\ufe0f]")  # Emoji often carry a variation selector.
_SEPARATORS = re.compile(r"[\s,]")
_PLACED = re.compile(f"([a-z])([1-{WORD_LENGTH}])")


@dataclass(frozen=True, slots=True)
class Turn:
    """A guess and the pattern that it earned."""

    guess: str
    pattern: str

    def facts(self) -> list[Fact]:
        return facts_of_guess(self.guess, self.pattern)


@dataclass(frozen=True, slots=True)
class Clues:
    """Everything known about the answer. `read_clues` makes one from text and checks it."""

    turns: tuple[Turn, ...] = ()
    loose: tuple[Fact, ...] = ()

    @property
    def solved(self) -> bool:
        return any(turn.pattern == WIN for turn in self.turns)

    @property
    def turns_left(self) -> int:
        return MAX_GUESSES - len(self.turns)

    def facts(self) -> list[Fact]:
        return [*(fact for turn in self.turns for fact in turn.facts()), *self.loose]

    def words_left(self) -> NDArray[np.intp]:
        """The allowed words that fit, by index. Where none does, the error names the clash."""
        fits = fitting(self.loose)
        for turn in self.turns:
            fits &= feedback_table()[word_index()[turn.guess]] == CODES[turn.pattern]
        if not fits.any():
            raise InputError(describe_clash(self.facts()))
        return np.flatnonzero(fits)

    def playable(self, hard_mode: bool) -> NDArray[np.intp]:
        """The words that the game would accept as the next guess, by index."""
        if not hard_mode:
            return np.arange(len(allowed_words()))
        return np.flatnonzero(fitting(fact for fact in self.facts() if fact.binds_hard_mode))

    def hard_mode_objection(self, guess: str) -> str | None:
        """Why hard mode would refuse `guess`, or None if it would accept it."""
        for fact in ignored_by(guess, self.facts()):
            if fact.binds_hard_mode:
                return f"Hard mode would refuse {guess.upper()}: {fact.source} showed that {fact}."
        return None

    def hard_mode_objections(self) -> list[str | None]:
        """The same for each guess that has been played."""
        turns = self.turns
        return [Clues(turns[:at]).hard_mode_objection(turn.guess) for at, turn in enumerate(turns)]


def read_clues(
    turns: Iterable[str | Turn] = (), *, grey: str = "", green: str = "", yellow: str = ""
) -> Clues:
    """Clues from turns such as `"train=gy..."`, and from letters such as `"ain"` and `"t1,w3"`."""
    played = tuple(map(read_turn, turns))
    if len(played) > MAX_GUESSES:
        raise InputError(f"A game has at most six guesses, and these are {len(played)}.")
    for turn in played[:-1]:
        if turn.pattern == WIN:
            raise InputError(f"{turn.guess.upper()} won the game. Remove the guesses after it.")
    loose = facts_of_letters(read_letters(grey), read_places(green), read_places(yellow))
    return Clues(played, tuple(loose))


def read_turn(turn: str | Turn) -> Turn:
    """A checked turn from `WORD=COLOURS`, with the colours as letters, digits or emoji."""
    text = turn if isinstance(turn, str) else f"{turn.guess}={turn.pattern}"
    if not (match := _TURN.fullmatch(text)):
        raise InputError(
            f"{text[:40]!r} is not a guess with its colours. Write it as train=gy... "
            "(g green, y yellow, a dot grey)."
        )
    guess = allowed_word(match[1])
    tiles = _PADDING.sub("", match[2].lower()).replace("…", "...")
    if len(tiles) != WORD_LENGTH or not set(tiles) <= set(_TILES):
        raise InputError(
            f"{match[2][:40]!r} is not five colours for {guess.upper()}. Use g for green, y for "
            "yellow and a dot for grey, or 2, 1 and 0, or the emoji."
        )
    pattern = "".join(_TILES[tile] for tile in tiles)
    _require_yellows_first(guess, pattern)
    return Turn(guess, pattern)


def _require_yellows_first(guess: str, pattern: str) -> None:
    for position, (letter, tile) in enumerate(zip(guess, pattern, strict=True)):
        if tile == "1" and (letter, "0") in zip(guess[:position], pattern, strict=False):
            raise InputError(
                f"The colours of {guess.upper()} clash: a yellow {letter.upper()} follows a grey "
                "one, but the game turns the earlier copy yellow first. Swap the two."
            )


def read_words(text: str) -> list[str]:
    """The checked words of `"slate,crony"` or `"slate crony"`."""
    return [allowed_word(word) for word in text.replace(",", " ").split()]


def read_letters(text: str) -> str:
    """The distinct letters of `"ain"` or `"a,i,n"`."""
    letters = _SEPARATORS.sub("", text.lower())
    if not re.fullmatch("[a-z]*", letters):
        raise InputError(f"{text[:40]!r} is not a list of letters. Write them as ain.")
    return "".join(dict.fromkeys(letters))


def read_places(text: str) -> list[tuple[str, int]]:
    """The distinct letters and positions (from 0) of `"t1,w3"`, whose positions count from 1."""
    places = _SEPARATORS.sub("", text.lower())
    if _PLACED.sub("", places):
        raise InputError(
            f"{text[:40]!r} is not a list of letters with positions. Write each as a letter and "
            "its position from 1 to 5, as in t1,w3."
        )
    return list(dict.fromkeys((letter, int(at) - 1) for letter, at in _PLACED.findall(places)))
