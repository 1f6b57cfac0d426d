"""What a crowd probably guessed, read from its grids under a known answer.

One row is named right only about half the time, but summed over a crowd the errors cancel.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import allowed_words, index_of, word_letters
from bskywordle.models.decoding import Decoder

_MAX_GRIDS = 600  # Distinct ones. A larger crowd is judged by a sample, scaled up.
_PARTICLES, _MIN_PARTICLES, _MAX_PARTICLES = 12_000, 24, 256  # In all, and for each grid.
_MIN_SUPPORT = 0.9
_MIN_PLAYERS = 1.5  # One person's word is not the crowd's.
_WORDS = 5
_OPENER, _LATER, _LAST = range(3)


@dataclass(frozen=True, slots=True)
class CrowdGuesses:
    """Words with their estimated number of players, commonest first."""

    openers: dict[str, float]
    guesses: dict[str, float]
    """The wrong guesses after the opener."""
    trap: dict[str, float]
    """The wrong word that most people played last, openers aside: one word or none."""


def crowd_guesses(decoder: Decoder, answer: str) -> CrowdGuesses:
    """A word is named only if it is 90% sure that somebody played it, and is not offensive."""
    players = np.zeros((3, len(allowed_words())))
    nobody = np.ones_like(players)
    for games, wrong_guesses, chances in _likely_games(decoder, index_of(answer)):
        first, later = wrong_guesses[:, :1], wrong_guesses[:, 1:]
        for role, words in ((_OPENER, first), (_LATER, later), (_LAST, later[:, -1:])):
            distinct, places = np.unique(words.ravel(), return_inverse=True)
            played = np.bincount(places, np.repeat(chances, words.shape[1])).clip(max=1)
            players[role, distinct] += games * played
            nobody[role, distinct] *= 1 - played  # Copies of a grid are no further support.
    named = (1 - nobody >= _MIN_SUPPORT) & (players >= _MIN_PLAYERS) & ~offensive_mask()

    def commonest(role: int, count: int) -> dict[str, float]:
        words = top_k(players[role], count)
        return {allowed_words()[w]: float(players[role, w]) for w in words if named[role, w]}

    return CrowdGuesses(commonest(_OPENER, _WORDS), commonest(_LATER, _WORDS), commonest(_LAST, 1))


def _likely_games(decoder: Decoder, answer: int) -> Iterator[tuple[float, Indices, Floats]]:
    """For each distinct grid: its number of games, [particle, turn] guesses, and their chances.

    A grid that `answer` cannot paint has no particles. A likely drawing counts for little.
    """
    sample = decoder.likelihood.head(_MAX_GRIDS)
    games = sample.crowd.copies * decoder.crowd.size / sample.crowd.size
    width = int(np.clip(_PARTICLES // len(sample), _MIN_PARTICLES, _MAX_PARTICLES))
    shared, letters = decoder.shared_opener_under(answer), word_letters()
    shared_row = None if shared is None else feedback_codes(letters[[shared]], letters[[answer]])
    for grid in range(len(sample)):
        alone = sample.crowd.subset(np.array([grid]))
        opener = shared if shared_row == alone.rows[0, 0] else None
        policy = sample.policies.get(grid)
        guesses, chances = sample.player.histories(alone, answer, width, grid, opener, policy)
        yield games[grid], guesses, chances * sample.played[grid]
