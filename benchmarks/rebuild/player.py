"""Fitting the player model from nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from benchmarks.rebuild.wordlebot import WordleBot, untrained_player
from bskywordle.arrays import Floats
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.player.bitsets import BLOCK
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.player.policy import LOOSE, PROBE
from bskywordle.models.training.games import (
    Games,
    as_sparse,
    imputed_games,
    known_games,
    moves_of,
    words_on_offer,
)
from bskywordle.models.training.guess_kinds import fit_insight, fit_kinds
from bskywordle.models.training.logit import fit_propensities, tally
from bskywordle.models.training.player import guess_traits, with_openers
from bskywordle.models.training.propensities import TRAIT_PENALTY, fit_blocks, fit_consistent

_OPENER_PSEUDO_GAMES = 5000
_MAX_IMPUTED = 24_000
_PROBE_PENALTY = 2.0


def fit_new_player(bot: WordleBot, puzzles: Sequence[Puzzle], seed: int) -> PlayerModel:
    """A player from nothing but WordleBot's counts and real games."""
    base, known = untrained_player(bot), known_games(puzzles)
    traits = np.column_stack([guess_traits(), bot.traits])
    base = order_by_probing(base, known, traits)
    player = with_openers(base, base, known, _OPENER_PSEUDO_GAMES)
    moves = moves_of(player, known)
    ordinary = np.ones(len(moves.word))
    player = fit_blocks(player, moves)
    for _ in range(2):  # Wins by insight say nothing of taste, and are found in the first pass.
        player = replace(player, propensities=base.propensities)
        player = fit_kinds(fit_consistent(player, moves, ordinary, traits), moves, ordinary)
        player, ordinary = fit_insight(player, moves)
    # Bare grids show how posters play too: draw their guesses, and fit to those as well.
    for step in range(2):
        games = known + imputed_games(player, puzzles, _MAX_IMPUTED, seed + step)
        moves = moves_of(player, games)
        player = with_openers(player, base, games, _OPENER_PSEUDO_GAMES)
        player, ordinary = fit_insight(player, moves)
        player = fit_kinds(player, moves, ordinary)
    return player


def order_by_probing(player: PlayerModel, games: Games, traits: Floats) -> PlayerModel:
    """The common words re-sorted by their appeal as probes, so that a block's words are alike."""
    words, common = len(player.order), player.lexicon.common_blocks * BLOCK
    offered = []
    for facts, kinds in words_on_offer(player, games):
        probing = np.flatnonzero(np.isin(facts[:, 1], (PROBE, LOOSE)))
        offered.append(as_sparse(kinds[probing, facts[probing, 1]], words))
    moves = moves_of(player, games)
    picks = moves.word[np.isin(moves.kind, (PROBE, LOOSE))]
    appeal = fit_propensities(
        tally(sparse.vstack(offered, format="csr"), picks, np.ones(len(picks))),
        np.zeros(words),
        sparse.hstack([traits[player.order], sparse.eye_array(words)]),
        np.repeat([TRAIT_PENALTY, _PROBE_PENALTY], [traits.shape[1], words]),
    )
    order = player.order.copy()
    order[:common] = order[np.argsort(-appeal[:common], kind="stable")]
    return replace(player, order=order)
