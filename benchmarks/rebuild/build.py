"""Building a model from nothing: real games, WordleBot's counts and past answers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from benchmarks.rebuild.habits import fit_habits
from benchmarks.rebuild.player import fit_new_player
from benchmarks.rebuild.prior import fit_prior
from benchmarks.rebuild.screen import fit_screen
from benchmarks.rebuild.wordlebot import summarise_counts
from bskywordle.arrays import Floats
from bskywordle.models.evaluation.backtest import decode_trials
from bskywordle.models.evaluation.trials import Puzzle, Trial
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.training.examples import collect_examples, fit_calibration, training_trials
from bskywordle.models.training.ranker import fit_ranker
from bskywordle.progress import activity

_TRIALS_PER_SOURCE = 550


def build_model(
    puzzles: Sequence[Puzzle],
    regulars: Sequence[Puzzle],
    counts: pl.LazyFrame,
    answers: Mapping[int, str],
    fit_on: Collection[int],
    seed: int,
) -> Model:
    """Only the puzzles in `fit_on` are learnt from. `regulars` are crowds with known habits.

    The calibration and the ranker must see the player model's errors on new puzzles. So each half
    of the puzzles is decoded by a model that was fitted on the other half.
    """
    model = _fit_likelihood(puzzles, counts, answers, fit_on, seed)
    with activity("Fitting the model of habits"):
        habits = fit_habits(model, [*regulars, *(p for p in puzzles if p.source == "chats")], seed)
    numbers = sorted(fit_on)
    halves = set(numbers[::2]), set(numbers[1::2])
    parts = []
    for taught, tested in (halves, halves[::-1]):
        half = replace(_fit_likelihood(puzzles, counts, answers, taught, seed), habits=habits)
        trials = _balanced_trials([p for p in (*puzzles, *regulars) if p.number in tested], seed)
        parts.append(decode_trials(trials, half, None, "Decoding the other half"))
    examples = collect_examples(chain(*parts))
    calibration = fit_calibration(examples, model.calibration)
    fit = fit_ranker(examples, calibration, model.ranker, seed)
    default = Method.XGBOOST if _is_no_worse(fit.gains) else Method.POSTERIOR
    return replace(
        model, habits=habits, calibration=calibration, ranker=fit.ranker, default_method=default
    )


def _is_no_worse(gains: Floats) -> bool:
    """Whether the ranker wins or ties: it trails by no more than one standard error."""
    return bool(gains.sum() >= -np.sqrt(np.abs(gains).sum()))


def _fit_likelihood(
    puzzles: Sequence[Puzzle],
    counts: pl.LazyFrame,
    answers: Mapping[int, str],
    fit_on: Collection[int],
    seed: int,
) -> Model:
    real = [puzzle for puzzle in puzzles if puzzle.number in fit_on and not puzzle.simulated]
    with activity("Fitting the player model"):
        bot = summarise_counts(counts, answers, fit_on)
        player = fit_new_player(bot, real, seed)
        prior = fit_prior(answers, fit_on, bot.readiness)
        return Model(
            player, fit_screen(player, real), prior, bot.openers, trained_on=frozenset(fit_on)
        )


def _balanced_trials(puzzles: Sequence[Puzzle], seed: int) -> list[Trial]:
    """As many from each real source, though one has few large crowds and another many small."""
    trials = []
    for source in sorted({puzzle.source for puzzle in puzzles if not puzzle.simulated}):
        own = [puzzle for puzzle in puzzles if puzzle.source == source]
        trials += training_trials(own, _TRIALS_PER_SOURCE, seed)
    return trials
