"""Adapting a fitted model to the user's own puzzles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.features.crowd import gather
from bskywordle.game.words import word_index
from bskywordle.models.evaluation.backtest import decode_trials
from bskywordle.models.evaluation.comparison import paired_difference
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.player.player import PlayerModel, era_of
from bskywordle.models.training.calibration import fit_calibration
from bskywordle.models.training.examples import collect_examples, training_trials
from bskywordle.models.training.openers import with_favourite_openers
from bskywordle.models.training.player import adapt_player, screen_guesses
from bskywordle.models.training.ranker import FOLDS, fit_ranker
from bskywordle.progress import activity

_MAX_PLAYER_PUZZLES = 365  # The newest. Players and their ways change.
_TRIALS_PER_PUZZLE, _MAX_TRIALS = 6, 240
_MAX_VALIDATION_GRIDS = 3000
_PARTICLES = 32
_MIN_LIKELIHOOD = 1e-12  # Of a grid. One that no guesses paint must not decide the choice.


def retrain(
    base: Model,
    puzzles: Sequence[Puzzle],
    answers: Mapping[int, str],
    seed: int,
    params: Mapping[str, Any] | None = None,
    features: Mapping[str, str] | None = None,
) -> Model:
    """`base` adapted to `puzzles`, which are in order.

    The newest quarter is held back at first. It chooses how much of the player model to adapt, and
    its decodes fit the calibration and the ranker. Then the player model is fitted on all.
    """
    held_back = max(FOLDS, len(puzzles) // 4)
    earlier, validation = puzzles[:-held_back], puzzles[-held_back:]
    with activity("Fitting the player model"):
        players = list(_candidates(base.player, earlier, seed))
        choice = _best(players, validation, seed)
    model = _with_player(base, players[choice], puzzles)
    model = replace(model, ranker=base.ranker.with_features(features or {}))
    trials = training_trials(validation, min(_TRIALS_PER_PUZZLE * held_back, _MAX_TRIALS), seed)
    decoded = decode_trials(trials, model, answers, "Decoding crowds for the ranker")
    if len(examples := collect_examples(decoded)):
        with activity("Fitting the calibration and the ranker"):
            calibration = fit_calibration(examples, base.calibration)
            fit = fit_ranker(examples, calibration, model.ranker, seed, params)
        # Trees that the user shaped are always kept: the comparison will judge them.
        kept = params or features or _is_clear_gain(fit.puzzles.tolist(), fit.log_gains, seed)
        model = replace(model, calibration=calibration, ranker=fit.ranker if kept else model.ranker)
    with activity("Fitting the player model on all the puzzles"):
        player = next(islice(_candidates(base.player, puzzles, seed), choice, None))
    return replace(
        _with_player(base, player, puzzles),
        calibration=model.calibration,
        ranker=model.ranker,
        default_method=Method.XGBOOST if params or features else base.default_method,
        trained_on=base.trained_on | {puzzle.number for puzzle in puzzles},
        simulated=any(puzzle.simulated for puzzle in puzzles),
    )


def _candidates(base: PlayerModel, puzzles: Sequence[Puzzle], seed: int) -> Iterator[PlayerModel]:
    """The player model unchanged, with the crowd's favourite openers, and wholly adapted."""
    newest = puzzles[-_MAX_PLAYER_PUZZLES:]
    yield base
    yield (with_openers := with_favourite_openers(base, newest))
    yield adapt_player(with_openers, newest, seed)


def _best(players: Sequence[PlayerModel], puzzles: Sequence[Puzzle], seed: int) -> int:
    """Which of the `_candidates` to keep, by how well each explains these puzzles' grids.

    Favourite openers have passed a test already, so they stay unless they clearly do harm.
    """
    numbers = [puzzle.number for puzzle in puzzles]
    size = max(_MAX_VALIDATION_GRIDS // len(puzzles), 1)
    fits = np.array([[_log_likelihood(one, p, size, seed) for p in puzzles] for one in players])
    simpler = 0 if _is_clear_gain(numbers, fits[0] - fits[1], seed) else 1
    return 2 if _is_clear_gain(numbers, fits[2] - fits[simpler], seed) else simpler


def _is_clear_gain(puzzles: Sequence[int], gains: Floats, seed: int) -> bool:
    found = paired_difference(puzzles, gains.tolist(), seed)
    return found is not None and (found.low or 0) > 0


def _log_likelihood(player: PlayerModel, puzzle: Puzzle, size: int, seed: int) -> float:
    """The mean over the puzzle's first `size` grids, given its answer."""
    crowd = gather(record.share for record in puzzle.records[:size])
    answer = np.array([word_index()[puzzle.answer.word]])
    likelihoods = player.likelihoods(crowd, answer, _PARTICLES, seed)
    return float(np.log(likelihoods + _MIN_LIKELIHOOD).mean())


def _with_player(base: Model, player: PlayerModel, puzzles: Sequence[Puzzle]) -> Model:
    """`base` with this player model, and with the parts that follow from its openers and words."""
    if player is base.player:
        return base
    return replace(
        base,
        player=player,
        screen=replace(base.screen, guesses=screen_guesses(player)),
        openers=np.exp(player.openers[era_of(puzzles[-1].number), 0]),
    )
