"""Fitting the screen's links between rows to real grids."""

from collections.abc import Sequence

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.features.crowd import gather
from bskywordle.game.patterns import PATTERN_COUNT
from bskywordle.game.words import word_index
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.player.bitsets import SHAPE_COUNT, SHAPES, TILES
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.posterior.screen import Screen, log_links, log_masses, transitions
from bskywordle.models.training.logit import minimise
from bskywordle.models.training.player import screen_guesses

_PENALTY = 0.3
_MAX_GRIDS_PER_PUZZLE = 500  # Or a few huge crowds would decide the fit.


def fit_screen(player: PlayerModel, puzzles: Sequence[Puzzle]) -> Screen:
    guesses = screen_guesses(player)
    masses = log_masses(guesses)[1][:, [word_index()[puzzle.answer.word] for puzzle in puzzles]]
    pairs, last, following = np.zeros((PATTERN_COUNT,) * 2), masses * 0, masses * 0
    for index, puzzle in enumerate(puzzles):
        crowd = gather(record.share for record in puzzle.records)
        seen = transitions(
            crowd, crowd.copies / np.float64(max(1, crowd.size / _MAX_GRIDS_PER_PUZZLE))
        )
        pairs += seen
        last[:, index], following[:, index] = seen.sum(axis=1), seen.sum(axis=0)

    def loss(point: Floats) -> tuple[float, Floats]:
        tile_odds, shape_odds, slopes = _unpack(point)
        links, pulls = log_links(tile_odds, shape_odds), slopes[SHAPES, None] * masses
        totals = np.exp(links) @ np.exp(pulls)
        value = (last * np.log(totals)).sum() - (pairs * links).sum() - (following * pulls).sum()
        expected_pairs = np.exp(links) * ((last / totals) @ np.exp(pulls).T)
        expected = np.exp(pulls) * (np.exp(links).T @ (last / totals))
        gradient = _pooled(expected_pairs - pairs, ((expected - following) * masses).sum(axis=1))
        return value + _PENALTY * point @ point / 2, gradient + _PENALTY * point

    curvature = _pooled(pairs, (following * masses**2).sum(axis=1) / 4) + 1
    return Screen(guesses, *_unpack(minimise(loss, curvature)))


def _unpack(point: Floats) -> tuple[Floats, Floats, Floats]:
    tiles, shapes, slopes = np.split(point, [9, 9 + SHAPE_COUNT**2])
    return tiles.reshape(3, 3), shapes.reshape(SHAPE_COUNT, SHAPE_COUNT), slopes + 1


def _pooled(by_pair: Floats, by_pattern: Floats) -> Floats:
    """Amounts for each pair of patterns and each pattern, summed for each parameter."""
    colours, shapes = np.eye(3)[TILES], np.eye(SHAPE_COUNT)[SHAPES]
    by_tile = np.einsum("pic,pq,qid->cd", colours, by_pair, colours, optimize=True)
    by_shape = shapes.T @ by_pair @ shapes
    return np.concatenate([by_tile.ravel(), by_shape.ravel(), by_pattern @ shapes])
