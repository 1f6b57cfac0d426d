"""Branch-and-bound search for the guess that needs the fewest guesses in all.

A cost is a sum, over the possible answers, of weight times guesses still to make. The search is
depth-first. At each state it orders the guesses by a quick estimate, plays out the first few,
and drops a guess as soon as a lower bound shows that it cannot win.
"""

from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf

import numpy as np

from bskywordle.arrays import Floats, Indices
from bskywordle.game.patterns import MAX_GUESSES, WIN_CODE
from bskywordle.game.words import allowed_words
from bskywordle.play.loops import group_costs
from bskywordle.play.state import GameState

_MAX_SCREENING_WORDS = 2500  # The likeliest words suffice to choose the guesses to search.
_MAX_SEARCHED = 12
SHOWN_DECIMALS = 3  # Scores that print alike are tied.
_TOLERANCE = 1e-12


@dataclass(frozen=True, slots=True)
class SearchLimits:
    breadth: int
    """The guesses played out at each state."""
    pool: int
    """How many of the best estimated guesses, and of the likeliest answers, a later state uses."""
    min_weight: float
    """A state less likely than this gets an estimate and no search."""
    loss: float
    """The number of guesses that a lost game counts as."""


# By the most words left. Each keeps a suggestion within a fraction of a second.
_QUICK_LIMITS = {
    300: SearchLimits(breadth=3, pool=300, min_weight=0.005, loss=10),
    2000: SearchLimits(breadth=1, pool=60, min_weight=0.02, loss=10),
    inf: SearchLimits(breadth=1, pool=60, min_weight=0.035, loss=10),
}


def quick_limits(state: GameState) -> SearchLimits:
    """As much search as a waiting player has time for."""
    return next(limits for size, limits in _QUICK_LIMITS.items() if len(state.words) <= size)


def quick_search(state: GameState) -> tuple[GameState, Indices, Floats]:
    """The state as the search orders it, its useful guesses, and the costs of the first few."""
    limits = quick_limits(state)
    state = _ordered_by_estimate(state.compacted(), limits)
    guesses = state.useful_guesses
    costs = [cost_of_guess(state, guess, limits) for guess in guesses[:_MAX_SEARCHED].tolist()]
    return state, guesses, np.array(costs)


def best_guess(state: GameState, limits: SearchLimits) -> int:
    if len(state.words) <= 2:
        return int(state.words[0])
    return _search(state.compacted(), limits, inf)[1]


def _ordered_by_estimate(state: GameState, limits: SearchLimits) -> GameState:
    """The state with its guesses in order of their estimated cost, the cheapest first."""
    likeliest = replace(
        state,
        words=state.words[:_MAX_SCREENING_WORDS],
        columns=state.columns[:_MAX_SCREENING_WORDS],
        weights=state.weights[:_MAX_SCREENING_WORDS],
    )
    steps = _steps(state.turns_left - 1, limits.loss, bound=False)
    costs = likeliest.for_each(state.guesses, partial(group_costs, steps=steps))
    return replace(
        state, guesses=state.guesses[np.argsort(costs.round(SHOWN_DECIMALS), kind="stable")]
    )


def cost_of_guess(
    state: GameState, guess: int, limits: SearchLimits, ceiling: float = inf
) -> float:
    """The cost of playing `guess` and then playing well, or any cost from `ceiling` up."""
    cost = float(_one_turn_costs(state, np.array([guess]), limits, bound=True)[0])
    floors = _steps(state.turns_left - 1, limits.loss, bound=True)
    patterns = state.patterns(guess)
    sizes = np.bincount(patterns)
    # The bound is exact for a group of one or two. Large groups go first: they cut off sooner.
    for code in sorted(np.flatnonzero(sizes > 2).tolist(), key=lambda code: -sizes[code]):
        if cost >= ceiling:
            break
        weights = state.weights[patterns == code]
        cost -= weights @ floors[: len(weights)]
        if state.turns_left <= 2 or weights.sum() < limits.min_weight:
            cost += _estimate(state, weights, limits)
        else:
            cost += _search(state.after(guess, code, limits.pool), limits, ceiling - cost)[0]
    return float(cost)


def guesses_left_by_answer(state: GameState, guess: int, limits: SearchLimits) -> Floats:
    """For each possible answer, about how many more guesses the colours of `guess` would leave."""
    patterns = state.patterns(guess)
    guesses_left = np.zeros(len(patterns))
    for code in set(patterns.tolist()) - {WIN_CODE}:
        weights = state.weights[patterns == code]
        guesses_left[patterns == code] = _estimate(state, weights, limits) / weights.sum()
    return guesses_left


def _search(state: GameState, limits: SearchLimits, ceiling: float) -> tuple[float, int]:
    """The least cost found and its guess. Where none is under `ceiling`, that is the cost."""
    words = state.offered_words[: limits.pool]
    estimates = _one_turn_costs(state, words, limits, bound=False)
    best = int(words[estimates.argmin()])
    # Any word that cannot be the answer takes two guesses at the least.
    floor = min(2 * state.weights.sum(), _one_turn_costs(state, words, limits, True).min())
    if estimates.min() <= floor + _TOLERANCE or state.turns_left == 1:
        return float(estimates.min()), best
    if floor >= ceiling:
        return ceiling, best
    guesses = np.concatenate([words, state.guesses])
    others = _one_turn_costs(state, state.guesses, limits, bound=False)
    ranked = guesses[np.argsort(np.concatenate([estimates, others]), kind="stable")]
    state = replace(state, guesses=state.guesses[np.argsort(others, kind="stable")])
    shortlist = list(dict.fromkeys(ranked[: 2 * limits.breadth].tolist()))[: limits.breadth]
    bounds = _one_turn_costs(state, np.array(shortlist), limits, bound=True)
    best = shortlist[0]
    for guess, bound in zip(shortlist, bounds, strict=True):
        if bound < ceiling - _TOLERANCE:
            cost = cost_of_guess(state, guess, limits, ceiling)
            if cost < ceiling - _TOLERANCE:
                ceiling, best = cost, guess
    return ceiling, best


def _one_turn_costs(
    state: GameState, guesses: Indices, limits: SearchLimits, bound: bool
) -> Floats:
    """Each guess's cost, judged by its groups alone: a lower bound, or else an estimate."""
    steps = _steps(state.turns_left - 1, limits.loss, bound)
    later = group_costs(state.codes, guesses, state.columns, state.weights, steps)
    return later + float(state.weights.sum())


def _estimate(parent: GameState, weights: Floats, limits: SearchLimits) -> float:
    """The cost of one group that a guess at `parent` leaves. It is exact on the last two turns."""
    steps = _steps(parent.turns_left - 1, limits.loss, bound=False)
    return float(weights @ steps[: len(weights)])


@cache
def _steps(turns: int, loss: float, bound: bool) -> Floats:
    """The guesses that a group's k-th likeliest word takes, with so many turns to find it.

    The first takes one and the others at least two. The estimate adds a slow growth, fitted to
    the searched cost of the groups that five openers leave of the original answers.
    """
    size = len(allowed_words())
    steps = np.full(size, 2.0)
    if not bound:
        steps += 0.026 * np.log1p(10 * np.maximum(np.arange(size) - 1, 0)) ** 1.8
    steps[0] = 1
    lost = np.clip(steps - turns, 0, 1)
    costs: Floats = np.minimum(steps, turns) + (loss - MAX_GUESSES) * lost
    return costs
