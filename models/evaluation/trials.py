"""Puzzles with known answers: what models are fitted on and judged by."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bskywordle.game.answers import Answer
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.models.habits.habit import Habit

STORE = "store"
"""The source of stored shares. That of a file's shares is its name."""


@dataclass(frozen=True)
class Puzzle:
    """One source's crowd for a puzzle, with the true answer."""

    answer: Answer
    records: Sequence[ShareRecord]
    source: str
    find_habits: Callable[[Sequence[Share]], Mapping[str, Habit]] | None = None
    """Learns the habits of these shares' players, from earlier puzzles. None treats all as new."""

    @property
    def number(self) -> int:
        return self.answer.puzzle

    @property
    def truths(self) -> set[str]:
        """The words that count as right. A few days had two."""
        return {self.answer.word, self.answer.alternative or self.answer.word}

    @cached_property
    def simulated(self) -> bool:
        return any(record.simulated for record in self.records)

    def crowds(self, size: int, limit: int, seed: int) -> list[list[Share]]:
        """Up to `limit` random crowds of `size` shares, no two with a share in common."""
        order = np.random.default_rng([seed, self.number, size]).permutation(len(self.records))
        return [
            [self.records[index].share for index in order[start * size : (start + 1) * size]]
            for start in range(min(limit, len(order) // size))
        ]


@dataclass(frozen=True)
class Trial:
    """A crowd drawn from a puzzle."""

    puzzle: Puzzle
    shares: Sequence[Share]

    def habits(self) -> Mapping[str, Habit]:
        return self.puzzle.find_habits(self.shares) if self.puzzle.find_habits else {}


def draw_trials(puzzles: Iterable[Puzzle], crowds: Mapping[int, int], seed: int) -> list[Trial]:
    """`crowds` gives, for each size, the most crowds to draw from a puzzle."""
    return [
        Trial(puzzle, shares)
        for puzzle in puzzles
        for size, limit in crowds.items()
        for shares in puzzle.crowds(size, limit, seed)
    ]


def thinned(trials: Sequence[Trial], limit: int, seed: int) -> list[Trial]:
    """A random `limit` of the trials, in their order."""
    return [
        trials[at] for at in np.sort(np.random.default_rng(seed).permutation(len(trials))[:limit])
    ]
