"""Adapting a player model to a crowd. Each part starts from the given one, and is shrunk to it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.features.traits import letter_traits, word_traits
from bskywordle.game.patterns import WIN_CODE
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.training.games import Games, imputed_games, known_games, moves_of
from bskywordle.models.training.guess_kinds import fit_insight, fit_kinds
from bskywordle.models.training.propensities import fit_blocks, fit_consistent

_MAX_GAMES = 6000  # It bounds the memory.
_MIN_GAMES, _MIN_GAMES_FOR_WORDS = 20, 300
_MIN_PSEUDO_GAMES = 300
_KIND_PENALTY = 10.0
_EM_STEPS = 3


def guess_traits() -> Floats:
    return np.column_stack([*word_traits().values(), letter_traits()])


def adapt_player(base: PlayerModel, puzzles: Sequence[Puzzle], seed: int) -> PlayerModel:
    """`base` fitted to these puzzles by stochastic expectation-maximisation.

    Each step draws the guesses behind the bare grids, and fits from `base` again, so that the
    noise of one step is not carried into the next.
    """
    player, known, traits = base, known_games(puzzles, _MAX_GAMES // 2), guess_traits()
    for step in range(_EM_STEPS):
        games = known + imputed_games(player, puzzles, _MAX_GAMES - len(known), seed + step)
        if (games.rows[:, 0] != WIN_CODE).sum() < _MIN_GAMES:
            break
        moves = moves_of(base, games)
        player = with_openers(base, base, games, max(_MIN_PSEUDO_GAMES, len(games) / 2))
        player, ordinary = fit_insight(player, moves)
        if len(games) >= _MIN_GAMES_FOR_WORDS:
            player = fit_consistent(fit_blocks(player, moves), moves, ordinary, traits)
        player = fit_kinds(player, moves, ordinary, _KIND_PENALTY)
        if len(games) == len(known):
            break
    return player


def with_openers(
    player: PlayerModel, base: PlayerModel, games: Games, pseudo_games: float
) -> PlayerModel:
    """The openers of `games`, and of so many pseudo-games that open as `base` does."""
    counts = games.openers + pseudo_games * np.exp(base.openers)
    insight = player.insight.copy()
    # Hardly anyone opens with the answer by chance, so a first-guess win counts as insight.
    wins = (games.rows[:, 0] == WIN_CODE).sum() + pseudo_games * base.insight[0, 0]
    insight[:, 0] = wins / (len(games) + pseudo_games)
    openers = np.log(counts / counts.sum(axis=-1, keepdims=True))
    return replace(player, openers=openers, insight=insight)


def screen_guesses(player: PlayerModel) -> Floats:
    """[first or later row, word]: log propensities, over all eras, modes and stages."""
    return np.log([_blend(player.openers), _blend(player.propensities)])


def _blend(logs: Floats) -> Floats:
    weights = np.exp(logs).reshape(-1, logs.shape[-1])
    return np.asarray((weights / weights.sum(axis=1, keepdims=True)).mean(axis=0))
