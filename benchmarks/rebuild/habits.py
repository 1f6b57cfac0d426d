"""Fitting the parameters of habits, so that a player's earlier grids best predict their next."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

import msgspec
import numpy as np
from scipy import optimize, special

from bskywordle.arrays import Floats
from bskywordle.features.crowd import Crowd
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.habits.habit import FIXED_TURNS, Habit
from bskywordle.models.habits.learning import learn_habits
from bskywordle.models.habits.parameters import HabitParameters
from bskywordle.models.model import Model

_MIN_GAMES = 8
_MAX_PLAYERS = 250
_GAMES_PREDICTED = 4  # Each player's last ones, by the whole grid.
_PARTICLES = 24
_MIN_LIKELIHOOD = 1e-10
_PENALTY = 1.0
_OPTIONS = {"maxiter": 6, "eps": 0.03}
_FRACTIONS = ("loyalty", "unusual", "previous", "opener_memory", "straying_rate")
_OPENER = ("opener.", "unusual", "previous", "opener_")
_LATER_WORDS = ("later.", "clue_")
_WHOLE_GRID = ("second_", "straying_")


def fit_habits(model: Model, puzzles: Sequence[Puzzle], seed: int) -> HabitParameters:
    """Each group of parameters in turn, by the likelihood of the rows that it bears on."""
    answers = {puzzle.number: puzzle.answer.word for puzzle in puzzles}
    shares = [record.share for puzzle in puzzles for record in puzzle.records]
    known = [h for h in learn_habits(shares, answers, model).values() if len(h.games) >= _MIN_GAMES]
    # Those who play most are most often in a crowd.
    arrivals = np.random.default_rng(seed).exponential([1 / len(h.games) for h in known])
    players = [known[at] for at in np.argsort(arrivals)[:_MAX_PLAYERS]]
    for names, objective in (
        (_OPENER, _first_rows),
        (_LATER_WORDS, _later_rows),
        (_WHOLE_GRID, _grids),
    ):
        habits = [habit.for_puzzle(habit.puzzle, model) for habit in players]
        model = replace(model, habits=_maximise(objective(habits), model.habits, names))
    return model.habits


Objective = Callable[[HabitParameters], float]


def _first_rows(habits: Sequence[Habit]) -> Objective:
    return lambda given: float(
        np.log([chance for habit in habits for _, chance in habit.follow_openers(given)]).sum()
    )


def _later_rows(habits: Sequence[Habit]) -> Objective:
    return lambda given: sum(
        habit.follow_later_word(turn, given)[1] for habit in habits for turn in FIXED_TURNS
    )


def _grids(habits: Sequence[Habit]) -> Objective:
    cases = [
        (habit.for_puzzle(game.puzzle, habit.model), game)
        for habit in habits
        for game in habit.games[-_GAMES_PREDICTED:]
    ]

    def total(given: HabitParameters) -> float:
        chances = []
        for habit, game in cases:
            rows, starred = np.array([game.rows], np.uint8), np.array([game.starred])
            crowd = Crowd(game.puzzle, rows, starred, np.ones(1, np.int64), (None,))
            policies = {0: habit.policy(game.rows, game.starred, given)}
            player, answer = habit.model.player, np.array([game.answer])
            chances.append(
                player.likelihoods_by_row(crowd, answer, _PARTICLES, policies=policies)[0, 0, -1]
            )
        return float(np.log(np.array(chances) + _MIN_LIKELIHOOD).sum())

    return total


def _maximise(
    objective: Objective, start: HabitParameters, prefixes: tuple[str, ...]
) -> HabitParameters:
    """Over the parameters whose names have these prefixes, as log odds or logarithms."""
    values = asdict(start)
    places = {name: (values, name) for name in values if not isinstance(values[name], dict)} | {
        f"{name}.{key}": (part, key)
        for name, part in values.items()
        if isinstance(part, dict)
        for key in part
    }
    free = [place for name, place in places.items() if name.startswith(prefixes)]
    fraction = np.array([key.startswith(_FRACTIONS) for _, key in free])
    initial = np.array([part[key] for part, key in free])
    origin = np.log(initial) - np.log1p(-initial * fraction)

    def at(point: Floats) -> HabitParameters:
        numbers = np.where(fraction, special.expit(origin + point), np.exp(origin + point))
        for (part, key), number in zip(free, numbers.round(5).tolist(), strict=True):
            part[key] = number
        return msgspec.convert(values, HabitParameters)

    def loss(point: Floats) -> float:
        return float(_PENALTY * point @ point / 2 - objective(at(point)))

    bounds = [(-4, 4)] * len(free)
    return at(optimize.minimize(loss, np.zeros(len(free)), bounds=bounds, options=_OPTIONS).x)
