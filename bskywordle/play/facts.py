"""Clues taken apart into single facts, to name the ones that clash or that a guess ignores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bskywordle.game.rules import spell
from bskywordle.game.words import word_letters

NUMBERS = ("no", "one", "two", "three", "four", "five")


class Kind(Enum):
    AT = auto()
    NOT_AT = auto()
    AT_LEAST = auto()
    AT_MOST = auto()


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Kind
    letter: str
    number: int
    """A position from 0, or a count of copies."""
    source: str = field(compare=False)

    @property
    def binds_hard_mode(self) -> bool:
        return self.kind in (Kind.AT, Kind.AT_LEAST)

    def holds(self, letters: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Whether it is true of each spelled word."""
        found: NDArray[np.bool_] = letters == ord(self.letter) - ord("a")
        if self.kind in (Kind.AT, Kind.NOT_AT):
            return found[:, self.number] if self.kind is Kind.AT else ~found[:, self.number]
        copies: NDArray[np.intp] = found.sum(axis=1)
        return copies >= self.number if self.kind is Kind.AT_LEAST else copies <= self.number

    def __str__(self) -> str:
        letter = self.letter.upper()
        if self.kind in (Kind.AT, Kind.NOT_AT):
            return f"letter {self.number + 1} is {'' if self.kind is Kind.AT else 'not '}{letter}"
        if self.number == (self.kind is Kind.AT_LEAST):
            return f"{letter} is {'' if self.number else 'not '}in the word"
        bound = "at least" if self.kind is Kind.AT_LEAST else "at most"
        plural = "s" if self.number > 1 else ""
        return f"the word has {bound} {NUMBERS[self.number]} {letter}{plural}"


def facts_of_guess(guess: str, pattern: str) -> list[Fact]:
    source = guess.upper()
    facts = []
    for letter in dict.fromkeys(guess):
        tiles = {at: pattern[at] for at, played in enumerate(guess) if played == letter}
        coloured = sum(tile != "0" for tile in tiles.values())
        if coloured:
            facts += [
                Fact(Kind.AT if tile == "2" else Kind.NOT_AT, letter, at, source)
                for at, tile in tiles.items()
            ]
        if "1" in tiles.values():
            facts.append(Fact(Kind.AT_LEAST, letter, coloured, source))
        if coloured < len(tiles):
            facts.append(Fact(Kind.AT_MOST, letter, coloured, source))
    return facts


def facts_of_letters(
    grey: str, green: Sequence[tuple[str, int]], yellow: Sequence[tuple[str, int]]
) -> list[Fact]:
    """Loose clues may come from several guesses, so a yellow proves one copy and no more.

    A letter that is grey as well as coloured has no copies beyond its coloured tiles.
    """
    facts = [Fact(Kind.AT, letter, at, f"green {letter}{at + 1}") for letter, at in green]
    for letter, at in yellow:
        source = f"yellow {letter}{at + 1}"
        facts += [Fact(Kind.NOT_AT, letter, at, source), Fact(Kind.AT_LEAST, letter, 1, source)]
    coloured = [letter for letter, _ in (*green, *yellow)]
    for letter in grey:
        copies = min(coloured.count(letter), len(NUMBERS) - 1)
        facts.append(Fact(Kind.AT_MOST, letter, copies, f"grey {letter}"))
    return facts


def fitting(facts: Iterable[Fact]) -> NDArray[np.bool_]:
    """For each allowed word, whether all the facts are true of it."""
    fits = np.ones(len(word_letters()), dtype=np.bool_)
    for fact in facts:
        fits &= fact.holds(word_letters())
    return fits


def ignored_by(guess: str, facts: Iterable[Fact]) -> list[Fact]:
    """The facts that rule `guess` out as the answer, without those that add nothing."""
    broken = [fact for fact in dict.fromkeys(facts) if not fact.holds(spell([guess]))[0]]
    unplaced = {fact.letter for fact in broken if fact.kind is Kind.AT}
    return [
        fact
        for fact in broken
        if not (fact.kind is Kind.AT_LEAST and fact.number == 1 and fact.letter in unplaced)
    ]


def describe_clash(facts: Sequence[Fact]) -> str:
    """Why no word fits: two facts that contradict each other, or else a few that no word meets."""
    for one, other in combinations(dict.fromkeys(facts), 2):
        if _contradict(one, other) or _contradict(other, one):
            pair = f"{one.source} says that {one}, but {other.source} says that {other}"
            return f"Two clues clash: {pair}. Check their colours."
    truth = {fact: fact.holds(word_letters()) for fact in facts}
    needed = list(truth)
    for fact in truth:
        others = [other for other in needed if other is not fact]
        if others and not np.all([truth[other] for other in others], axis=0).any():
            needed = others
    listed = "; ".join(f"{fact} ({fact.source})" for fact in needed)
    return f"No allowed word fits these clues together: {listed}. Check their colours."


def _contradict(first: Fact, second: Fact) -> bool:
    same_letter, same_number = first.letter == second.letter, first.number == second.number
    match first.kind, second.kind:
        case Kind.AT, Kind.AT:
            return same_number and not same_letter
        case Kind.AT, Kind.NOT_AT:
            return same_number and same_letter
        case Kind.AT, Kind.AT_MOST:
            return same_letter and second.number == 0
        case Kind.AT_LEAST, Kind.AT_MOST:
            return same_letter and first.number > second.number
    return False
