"""Fitting which word a player picks, once the kind of guess is chosen."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from bskywordle.arrays import Floats, Indices
from bskywordle.models.player.bitsets import BLOCK
from bskywordle.models.player.player import STAGE_OF_TURN, STAGES, PlayerModel
from bskywordle.models.player.policy import CONSISTENT, KINDS
from bskywordle.models.training.games import Moves
from bskywordle.models.training.logit import fit_propensities, ramps, tally

# Penalties are inverse variances of a coefficient.
TRAIT_PENALTY = 10.0
_GROUP_TRAIT_PENALTY = 100.0
_WORD_PENALTY = 6.0
_SECOND_GUESS_PENALTY = 12.0
_BLOCK_KNOTS = 7
_GROUPS = 2 * STAGES


def groups_of(moves: Moves) -> Indices:
    """Which propensities each move drew on, numbered as `PlayerModel.propensities` flattened."""
    return np.asarray(moves.starred * STAGES + STAGE_OF_TURN[moves.turn])


def fit_consistent(
    player: PlayerModel, moves: Moves, weights: Floats, traits: Floats
) -> PlayerModel:
    """Propensities among consistent words: shared traits, each group's own, and each word's."""
    words = len(player.order)
    used = np.flatnonzero(moves.kind == CONSISTENT)
    group, sets = groups_of(moves)[used], moves.consistent[used]
    columns = sets.indices + np.repeat(group * words, np.diff(sets.indptr)).astype(np.int32)
    offered = sparse.csr_array((sets.data, columns, sets.indptr), (len(used), _GROUPS * words))
    traits, each_word = sparse.csr_array(traits[player.order]), sparse.eye_array(words)
    second_guess = (np.arange(_GROUPS) % STAGES == 0)[:, None].astype(float)
    parts = [
        (sparse.kron(np.ones((_GROUPS, 1)), traits), TRAIT_PENALTY),
        (sparse.kron(np.eye(_GROUPS), traits), _GROUP_TRAIT_PENALTY),
        (sparse.kron(np.ones((_GROUPS, 1)), each_word), _WORD_PENALTY),
        (sparse.kron(second_guess, each_word), _SECOND_GUESS_PENALTY),
    ]
    fitted = fit_propensities(
        tally(offered, group * words + moves.word[used], weights[used]),
        player.propensities[..., player.order].ravel(),
        sparse.hstack([design for design, _ in parts]),
        np.concatenate([np.full(design.shape[1], penalty) for design, penalty in parts]),
    ).reshape(player.propensities.shape)
    return replace(player, propensities=fitted[..., player.bit_of])


def fit_blocks(player: PlayerModel, moves: Moves) -> PlayerModel:
    """For each kind that ignores a clue, propensity as a smooth function of the block."""
    place = np.log1p(np.arange(player.lexicon.common_blocks))
    design = ramps(place, np.linspace(0, place[-1], _BLOCK_KNOTS))
    logs = np.log(player.block_weights)
    for kind in range(CONSISTENT + 1, KINDS):
        used = moves.kind == kind
        offered = moves.block_counts[used, kind].astype(float)
        choices = tally(offered, moves.word[used] // BLOCK, np.ones(len(offered)))
        logs[kind] = fit_propensities(choices, logs[kind], design, np.ones(_BLOCK_KNOTS))
    return replace(player, block_weights=np.exp(logs))
