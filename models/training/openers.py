"""Finding a crowd's favourite openers from its first rows, by forward selection in a mixture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from bskywordle.arrays import Floats, Indices
from bskywordle.game.patterns import CODES, PATTERN_COUNT, WIN_CODE
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import word_index, word_letters
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.player.player import PlayerModel, era_of
from bskywordle.models.training.games import has_guesses

_HALF_LIFE = 180  # In puzzles. People change their openers, so recent games count for more.
_MAX_FAVOURITES = 60
_TRIAL_WEIGHTS = np.geomspace(0.002, 0.5, 6)
_PSEUDO_GAMES = 20.0  # That open as the starting model expects. No opener becomes impossible.
_EM_STEPS = 30


def with_favourite_openers(player: PlayerModel, puzzles: Sequence[Puzzle]) -> PlayerModel:
    """`player` with the words added that open these puzzles far more often than it expects."""
    usual = np.exp(player.openers[era_of(puzzles[-1].number), 0])
    words, weights = _favourites(*_first_moves(puzzles), usual / usual.sum())
    if not len(words):
        return player
    openers = np.exp(player.openers) * (1 - weights.sum())
    openers[..., words] += weights
    return replace(player, openers=np.log(openers), order=_made_common(player, words))


def _first_moves(puzzles: Sequence[Puzzle]) -> tuple[Any, Floats]:
    """What was seen of the openers: sparse [word, observation], and each observation's weight.

    An observation is a known first guess, or the words that paint one first row of a puzzle.
    """
    letters = word_letters()
    guessed = np.zeros(len(letters))
    fits, counts = [sparse.eye_array(len(letters), dtype=np.float32)], [guessed]
    for puzzle in puzzles:
        weight = 0.5 ** ((puzzles[-1].number - puzzle.number) / _HALF_LIFE)
        rows = np.zeros(PATTERN_COUNT)
        for record in puzzle.records:
            row = CODES[record.share.rows[0]]
            if row != WIN_CODE and record.guesses and has_guesses(record, puzzle.answer.word):
                guessed[word_index()[record.guesses[0]]] += weight
            else:
                rows[row] += weight
        painted = feedback_codes(letters, letters[[word_index()[puzzle.answer.word]]])
        seen = np.intersect1d(np.flatnonzero(rows[:WIN_CODE]), painted)
        fits.append(sparse.csc_array(painted == seen, dtype=np.float32))
        counts.append(rows[seen])
    return sparse.hstack(fits, format="csr"), np.concatenate(counts)


def _favourites(fits: Any, counts: Floats, usual: Floats) -> tuple[Indices, Floats]:
    """Words join one at a time, while the best raises the likelihood by more than it costs to name.

    The cost is minus its log prior, so a crowd that opens as usual adds no word by chance.
    """
    cost = -np.log((usual + 1 / len(usual)) / 2)
    components, weights = (usual @ fits)[None], np.ones(1)
    words: list[int] = []
    while len(words) < _MAX_FAVOURITES:
        odds = _TRIAL_WEIGHTS / (1 - _TRIAL_WEIGHTS) / (weights @ components)[:, None]
        gains = fits @ (counts[:, None] * np.log1p(odds)).astype(np.float32)
        gains = gains + counts.sum() * np.log1p(-_TRIAL_WEIGHTS) - cost[:, None]
        gains[words] = 0
        word, trial = np.unravel_index(gains.argmax(), gains.shape)
        if gains[word, trial] <= 0:
            break
        words.append(int(word))
        components = np.vstack([components, fits[[word]].toarray()])
        start = np.append(weights * (1 - _TRIAL_WEIGHTS[trial]), _TRIAL_WEIGHTS[trial])
        weights = _mixture_weights(components, counts, start)
    return np.array(words, dtype=np.intp), weights[1:]


def _mixture_weights(components: Floats, counts: Floats, weights: Floats) -> Floats:
    """Expectation-maximisation. The first component is the usual openers."""
    for _ in range(_EM_STEPS):
        weights = weights * (components @ (counts / (weights @ components)))
        weights[0] += _PSEUDO_GAMES
        weights /= weights.sum()
    return weights


def _made_common(player: PlayerModel, words: Indices) -> Indices:
    """The player's word order with `words` among the common ones, since only those can open."""
    order, common = player.order.copy(), player.common_words
    rare = player.bit_of[np.setdiff1d(words, common)]
    spare = np.flatnonzero(~np.isin(common, words))[::-1][: len(rare)]
    order[rare], order[spare] = order[spare], order[rare]
    return order
