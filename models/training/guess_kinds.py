"""Fitting which kind of guess a player picks, and how often one goes straight to the answer."""

from dataclasses import replace

import numpy as np
from scipy import sparse, special

from bskywordle.arrays import Floats
from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.models.player.bitsets import BLOCK, SHAPE_COUNT, SHAPES
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.player.policy import CONSISTENT, KINDS, STYLES
from bskywordle.models.training.games import Moves
from bskywordle.models.training.logit import minimise
from bskywordle.models.training.propensities import groups_of

_INSIGHT_PSEUDO_MOVES = 50
_INSIGHT_STEPS = 30


def _propensities(player: PlayerModel) -> Floats:
    """[group, bit]"""
    return np.exp(player.propensities[..., player.order]).reshape(-1, len(player.order))


def supplies(player: PlayerModel, moves: Moves) -> Floats:
    """[move, kind]: the summed propensity of the words on offer."""
    supply: Floats = np.einsum("mkb,kb->mk", moves.block_counts, player.block_weights)
    by_group = moves.consistent @ _propensities(player).T
    supply[:, CONSISTENT] = by_group[np.arange(len(supply)), groups_of(moves)]
    return supply


def _log_odds(player: PlayerModel, moves: Moves, supply: Floats) -> Floats:
    logs = np.log(np.where(supply > 0, supply, 1))
    odds = (
        player.style_odds[moves.style, moves.turn]
        + player.row_odds[moves.last_pattern]
        + player.supply_slope * logs
        + player.doubt_slope[moves.turn] * logs[:, [CONSISTENT]]
    )
    return np.where(supply > 0, odds, -np.inf)


def move_chances(player: PlayerModel, moves: Moves) -> Floats:
    """The chance of each move's word, insight aside."""
    supply, each = supplies(player, moves), np.arange(len(moves.word))
    kind = special.softmax(_log_odds(player, moves, supply), axis=1)[each, moves.kind]
    blocks = np.minimum(moves.word // BLOCK, player.lexicon.common_blocks - 1)
    propensity = np.where(
        moves.kind == CONSISTENT,
        _propensities(player)[groups_of(moves), moves.word],
        player.block_weights[moves.kind, blocks],
    )
    return np.asarray(kind * propensity / supply[each, moves.kind])


def fit_kinds(
    player: PlayerModel, moves: Moves, weights: Floats, penalty: float = 1.0
) -> PlayerModel:
    """A multinomial logit over the kinds, shrunk towards the player's present one."""
    supply, each = supplies(player, moves), np.arange(len(weights))
    base, logs = _log_odds(player, moves, supply), np.log(np.where(supply > 0, supply, 1))
    centre = logs.mean(axis=0)  # Slopes about the mean are far better conditioned.
    logs -= centre
    terms = [
        (moves.style * MAX_GUESSES + moves.turn, STYLES * MAX_GUESSES, np.ones(len(each))),
        (moves.style, STYLES, np.ones(len(each))),
        (SHAPES[moves.last_pattern], SHAPE_COUNT, np.ones(len(each))),
        (moves.turn, MAX_GUESSES, logs[:, CONSISTENT]),
    ]
    design = sparse.hstack(
        [sparse.csr_array((value, (each, at)), (len(each), size)) for at, size, value in terms],
        format="csr",
    )
    chosen = np.eye(KINDS)[moves.kind] * weights[:, None]

    def loss(point: Floats) -> tuple[float, Floats]:
        table = point.reshape(-1, KINDS)
        chances = special.log_softmax(base + design @ table[:-1] + table[-1] * logs, axis=1)
        excess = np.exp(chances) * weights[:, None] - chosen
        gradient = np.vstack([design.T @ excess, (excess * logs).sum(axis=0)]).ravel()
        value = penalty * point @ point / 2 - weights @ chances[each, moves.kind]
        return value, gradient + penalty * point

    spread = np.vstack([design.power(2).T @ chosen, (chosen * logs**2).sum(axis=0)])
    table = minimise(loss, spread.ravel() / 2 + penalty).reshape(-1, KINDS)
    by_turn, by_style, by_shape, doubt, [slope] = np.split(table, np.cumsum([t[1] for t in terms]))
    style_odds = by_turn.reshape(STYLES, MAX_GUESSES, KINDS) + by_style[:, None]
    return replace(
        player,
        style_odds=player.style_odds + style_odds - doubt * centre[CONSISTENT] - slope * centre,
        row_odds=player.row_odds + by_shape[SHAPES],
        supply_slope=player.supply_slope + slope,
        doubt_slope=player.doubt_slope + doubt,
    )


def fit_insight(player: PlayerModel, moves: Moves) -> tuple[PlayerModel, Floats]:
    """The chances of insight by expectation-maximisation, and each move's of being ordinary.

    Logs of guesses tend to omit lost games, which makes every sixth guess a win. Their
    sixth guesses get a rate of their own, which is then thrown away.
    """
    chances, size = move_chances(player, moves), player.insight.size
    censored = ~moves.imputed & (moves.turn == MAX_GUESSES - 1)
    cell = moves.starred * MAX_GUESSES + moves.turn + size * censored
    insight = base = np.tile(player.insight.ravel(), 2)
    for _ in range(_INSIGHT_STEPS):
        direct = insight[cell] * moves.won
        by_insight = direct / (direct + (1 - insight[cell]) * chances)
        counts = np.bincount(cell, by_insight, len(base)) + _INSIGHT_PSEUDO_MOVES * base
        insight = counts / (np.bincount(cell, minlength=len(base)) + _INSIGHT_PSEUDO_MOVES)
    return replace(player, insight=insight[:size].reshape(player.insight.shape)), 1 - by_insight
