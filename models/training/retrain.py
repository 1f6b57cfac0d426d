"""Adapting a fitted model to the user's own puzzles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.features.crowd import gather
from bskywordle.features.expressions import without_feature
from bskywordle.game.words import word_index
from bskywordle.models.evaluation.backtest import decode_trials
from bskywordle.models.evaluation.differences import paired_difference
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.player.player import PlayerModel, era_of
from bskywordle.models.ranker import RANKER_INPUTS
from bskywordle.models.training.examples import (
    Examples,
    collect_examples,
    fit_calibration,
    training_trials,
)
from bskywordle.models.training.openers import with_favourite_openers
from bskywordle.models.training.player import adapt_player, screen_guesses
from bskywordle.models.training.ranker import FOLDS, fit_ranker
from bskywordle.progress import activity

_MAX_PLAYER_PUZZLES = 365  # The newest. Players and their ways change.
_TRIALS_PER_PUZZLE, _MAX_TRIALS = 6, 240
_MAX_VALIDATION_GRIDS = 3000
_PARTICLES = 32
_MIN_LIKELIHOOD = 1e-12  # Of a grid. One that no guesses paint must not decide the choice.


@dataclass(frozen=True)
class Retrained:
    model: Model
    without: dict[str, Model]
    """For each of the user's features, what the same training gives without it."""


def retrain(
    base: Model,
    puzzles: Sequence[Puzzle],
    answers: Mapping[int, str],
    seed: int,
    params: Mapping[str, Any] | None = None,
    features: Mapping[str, str] | None = None,
) -> Retrained:
    """`base` adapted to `puzzles`, which are in order.

    The newest quarter is held back at first. It chooses how much of the player model to adapt, and
    its decodes fit the calibration and the ranker. Then the player model is fitted on all.
    """
    held_back = max(FOLDS, len(puzzles) // 4)
    earlier, validation = puzzles[:-held_back], puzzles[-held_back:]
    with activity("Fitting the player model"):
        players = list(_candidates(base.player, earlier, seed))
        choice = _best(players, validation, seed)
    params, features = params or {}, features or {}
    model = _with_player(base, players[choice], puzzles)
    model = replace(model, ranker=base.ranker.with_features(features))
    trials = training_trials(validation, min(_TRIALS_PER_PUZZLE * held_back, _MAX_TRIALS), seed)
    decoded = decode_trials(trials, model, answers, "Decoding crowds for the ranker")
    examples = collect_examples(decoded)
    with activity("Fitting the player model on all the puzzles"):
        player = next(islice(_candidates(base.player, puzzles, seed), choice, None))
    adapted = replace(
        _with_player(base, player, puzzles),
        trained_on=base.trained_on | {puzzle.number for puzzle in puzzles},
        simulated=any(puzzle.simulated for puzzle in puzzles),
    )

    def with_ranker(used: Mapping[str, str]) -> Model:
        inputs = [*RANKER_INPUTS, *features]
        columns = [inputs.index(name) for name in (*RANKER_INPUTS, *used)]
        own = replace(examples, inputs=examples.inputs[..., columns]) if examples else examples
        return _with_ranker(adapted, own, seed, params, used)

    with activity("Fitting the calibration and the ranker"):
        without = {name: with_ranker(without_feature(features, name)) for name in features}
        return Retrained(with_ranker(features), without)


def _with_ranker(
    model: Model,
    examples: Examples,
    seed: int,
    params: Mapping[str, Any],
    features: Mapping[str, str],
) -> Model:
    """`model` with its calibration fitted, and more trees if they clearly help.

    Trees that the user shaped are always kept: the comparison will judge them.
    """
    model = replace(model, ranker=model.ranker.with_features(features))
    if shaped := params or features:
        model = replace(model, default_method=Method.XGBOOST)
    if not examples:
        return model
    calibration = fit_calibration(examples, model.calibration)
    fit = fit_ranker(examples, calibration, model.ranker, seed, params)
    kept = shaped or _is_clear_gain(fit.puzzles.tolist(), fit.log_gains, seed)
    return replace(model, calibration=calibration, ranker=fit.ranker if kept else model.ranker)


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
