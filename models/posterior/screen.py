"""The screen: a coarse likelihood that scores every candidate in one matrix product.

It is a Markov chain over a grid's rows. The chance of the next row grows with the propensity of
the guesses that produce it against the candidate, and with how naturally it follows the last row.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.features.crowd import NO_ROW, Crowd
from bskywordle.features.tables import pattern_mass
from bskywordle.game.patterns import PATTERN_COUNT
from bskywordle.game.words import is_original, word_letters
from bskywordle.models.player.bitsets import SHAPES, TILES
from bskywordle.table_cache import cached_table, fingerprint, release_memory

_FLOOR = 1e-5  # A row that is impossible for a candidate may still be a fake or a stray.
_COMPONENTS = 60
_RARE = -3.0  # Patterns this far under their average log chance count as equally rare.


def log_masses(guesses: Floats) -> Floats:
    """[first or later row, pattern, candidate], from the log propensities of those guesses."""
    weights = np.exp(guesses)
    weights /= weights.sum(axis=1, keepdims=True)
    masses = pattern_mass(weights, "Weighing patterns by how people play")
    masses += _FLOOR
    return np.log(masses, out=masses)


def log_links(tile_odds: Floats, shape_odds: Floats) -> Floats:
    """[last pattern, next pattern]"""
    by_tile = tile_odds[TILES[:, None], TILES[None, :]].sum(axis=-1)
    return np.asarray(by_tile + shape_odds[SHAPES[:, None], SHAPES[None, :]])


def transitions(crowd: Crowd, weights: Floats) -> Floats:
    """[last pattern, next pattern]: the weight of the grids with that pair of rows."""
    last, following = crowd.rows[:, :-1].astype(np.intp), crowd.rows[:, 1:]
    grid, row = np.nonzero(following != NO_ROW)
    pairs = last[grid, row] * PATTERN_COUNT + following[grid, row]
    counts = np.bincount(pairs, weights[grid], PATTERN_COUNT**2)
    return counts.reshape(PATTERN_COUNT, PATTERN_COUNT).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Screen:
    guesses: Floats
    """[first or later row, word]: log propensities."""
    tile_odds: Floats
    """[colour in the last row, colour below it]"""
    shape_odds: Floats
    """[last shape, next shape]"""
    slopes: Floats
    """[next shape]: times the log propensity of the guesses behind the next row."""

    @cached_property
    def links(self) -> Floats:
        return log_links(self.tile_odds, self.shape_odds)

    @cached_property
    def table(self) -> NDArray[np.float32]:
        """[term, pattern, candidate]: what it adds as a first, a next and a last row.

        One more column holds an average answer, which is the model of a stray.
        """

        def build() -> NDArray[np.float32]:
            masses = log_masses(self.guesses)
            average = np.log(np.exp(masses[..., is_original()]).mean(axis=-1, keepdims=True))
            first, later = np.concatenate([masses, average], axis=-1)
            later *= self.slopes[SHAPES, None]
            totals = np.exp(self.links) @ np.exp(later)
            return np.array([first, later, -np.log(totals)], dtype=np.float32)

        return cached_table("screen", self._key, build)

    @cached_property
    def _key(self) -> str:
        return fingerprint(word_letters(), self.guesses, self.links, self.slopes)

    @cached_property
    def _stray_steps(self) -> tuple[NDArray[np.float32], Floats]:
        """An average answer's log chances: of each first row, and as [last row, next row]."""
        first, later, totals = column = np.empty(self.table.shape[:2], dtype=np.float32)
        for values, term in zip(column, self.table, strict=True):
            values[:] = term[:, -1]
            release_memory(term)
        steps = np.zeros((NO_ROW + 1, NO_ROW + 1))
        steps[:PATTERN_COUNT, :PATTERN_COUNT] = self.links + later + totals[:, None]
        return first, steps

    def scores(self, crowd: Crowd, weights: Floats) -> Floats:
        """Each candidate's log likelihood, up to a constant, with the grids weighted."""
        pairs = transitions(crowd, weights)
        first = np.bincount(crowd.rows[:, 0], weights, PATTERN_COUNT)
        counts = np.array([first, pairs.sum(axis=0), pairs.sum(axis=1)], dtype=np.float32)
        scores = np.zeros(self.table.shape[-1])
        for term_counts, term in zip(counts, self.table, strict=True):
            # Not `@`: BLAS's threads would go on spinning while the player model needs the cores.
            total = np.zeros(len(scores), dtype=np.float32)
            for pattern in np.flatnonzero(term_counts):
                total += term_counts[pattern] * term[pattern]
                release_memory(term)  # Row by row, since the system maps megabytes around each.
            scores += total
        return scores[:-1]

    def pattern_chances(self, pattern: int) -> tuple[Floats, Floats]:
        """[candidate]: the chance that an opener earns `pattern`, and that a later guess does."""
        first, later = self.table[:2, pattern, :-1].astype(np.float64)
        return np.exp(first), np.exp(later / self.slopes[SHAPES[pattern]])

    def next_row_chances(self, last: Indices | int, rows: Indices, answers: Indices) -> Floats:
        """The chance of a row after the pattern `last`. The three arguments are broadcast."""
        logs = self.table[1, rows, answers] + self.links[last, rows]
        release_memory(self.table)
        logs += self.table[2, last, answers]
        release_memory(self.table)
        return np.asarray(np.exp(logs))

    @cached_property
    def components(self) -> Floats:
        """[first or later row, pattern, term]: the mean over answers, and how answers vary.

        The terms after the mean are principal components, each scaled by its standard deviation.
        """

        def build() -> Floats:
            table = self.table[:2].reshape(2 * PATTERN_COUNT, -1)
            logs = np.logaddexp(table[:, np.flatnonzero(is_original())], table[:, -1:] + _RARE)
            variances, axes = np.linalg.eigh(np.cov(logs))
            scaled = axes[:, -_COMPONENTS:] * np.sqrt(variances[-_COMPONENTS:])
            return np.column_stack([logs.mean(axis=1), scaled]).reshape(2, PATTERN_COUNT, -1)

        return cached_table("components", self._key, build)

    def stray_chances(self, crowd: Crowd) -> Floats:
        """[grid, row]: its chance as far as that row, for an average answer."""
        (first, steps), rows = self._stray_steps, crowd.rows
        logs = np.column_stack([first[rows[:, 0]], steps[rows[:, :-1], rows[:, 1:]]])
        return np.asarray(np.exp(logs.cumsum(axis=1)))
