"""The rankings of the next guess, which the assistant and the simulator share."""

import numpy as np

from bskywordle.arrays import Floats, Indices
from bskywordle.errors import InputError
from bskywordle.features.tables import english_frequency
from bskywordle.game.words import word_letters
from bskywordle.play.letters import blended_scores
from bskywordle.play.search import SHOWN_DECIMALS, quick_search
from bskywordle.play.state import GameState
from bskywordle.play.terms import Rank

_DECIMALS = 11  # Equal scores summed in another order differ in their last bits.


def rank_guesses(state: GameState, rank: Rank, weight: float) -> tuple[Indices, Indices, Floats]:
    """The guesses from the best down, with their ranks and scores."""
    if rank == "best":
        return rank_searched(*quick_search(state)[1:])
    if rank == "entropy":
        guesses = state.useful_guesses
        scores, chances = state.entropies(guesses), state.chances()[guesses]
        too_late_to_learn = state.turns_left == 1
        keys = [chances] if too_late_to_learn else np.round([scores, chances], SHOWN_DECIMALS)
        order, ranks = ranked(guesses, *keys)
    else:
        # These are the published rankings of all the words left, obscure or not.
        guesses = state.offered_words
        mix = {"slot": 0.0, "elimination": 1.0, "blend": weight}[rank]
        scores = blended_scores(word_letters()[state.words], mix)[np.isin(state.words, guesses)]
        order, ranks = ranked(guesses, scores)
    return guesses[order], ranks, scores[order]


def rank_searched(guesses: Indices, costs: Floats) -> tuple[Indices, Indices, Floats]:
    """The same from a search. The guesses past those searched keep their order, with no score."""
    order, ranks = ranked(guesses[: len(costs)], -costs.round(SHOWN_DECIMALS))
    rest = np.arange(len(costs), len(guesses))
    scores = np.concatenate([costs[order], np.full(len(rest), np.nan)])
    return guesses[np.concatenate([order, rest])], np.concatenate([ranks, rest + 1]), scores


def check_weight(weight: float) -> None:
    if not 0 <= weight <= 1:
        raise InputError(f"The weight is {weight}. Choose one from 0 (slot) to 1 (elimination).")


def ranked(words: Indices, scores: Floats, *tie_breaks: Floats) -> tuple[Indices, Indices]:
    """The order from the highest score down, and the rank at each place in it: 1, 1, 3.

    A tie that remains goes to the commoner word.
    """
    keys = [-np.round(key, _DECIMALS) for key in (scores, *tie_breaks)]
    order = np.lexsort([-english_frequency()[words], *keys[::-1]])
    return order, np.searchsorted(keys[0][order], keys[0][order]) + 1


def first(limit: int | None) -> slice:
    """The top of a ranking; None is all of it."""
    if limit is not None and limit < 0:
        raise InputError(f"The limit is {limit}. Choose one from 0 up, or None for all.")
    return slice(limit)
