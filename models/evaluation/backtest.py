"""Decoding crowds whose answers are known, by each of several methods."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations

import numpy as np

from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.decoding import Decoder
from bskywordle.models.evaluation.metrics import Backtest, DrawnCrowd
from bskywordle.models.evaluation.scoring import Prediction, method_difference, score
from bskywordle.models.evaluation.trials import Trial
from bskywordle.models.habits.learning import crowd_with_regulars
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.own_methods import (
    Methods,
    OwnMethod,
    are_probabilities,
    mass,
    named_methods,
    own_scores,
)
from bskywordle.progress import track

_MIN_PROBABILITY = 1e-15  # Of an answer that a user's method left out. Its loss must be finite.

_Predictions = Mapping[str, Sequence[Prediction]]
"""By method, one for each trial."""


def decode_trials(
    trials: Sequence[Trial], model: Model, answers: Mapping[int, str] | None, description: str
) -> Iterator[tuple[Trial, Decoder]]:
    """Each trial with its decoder, which is given only the `answers` of earlier puzzles."""
    for trial in track(trials, description):
        earlier = {n: word for n, word in (answers or {}).items() if n < trial.puzzle.number}
        habits = trial.habits()
        crowd = crowd_with_regulars(trial.shares, habits)
        yield trial, Decoder(crowd, model, earlier, habits=habits)


def predict(trial: Trial, decoder: Decoder, method: Method) -> Prediction:
    puzzle, grids = trial.puzzle, len(trial.shares)
    if method in (Method.SCORE, Method.RERANK):
        return Prediction(puzzle, method.value, grids, decoder.classic_ranking(method)["word"][0])
    logs = decoder.log_probabilities(method)
    loss = -float(np.logaddexp.reduce([logs[word_index()[word]] for word in puzzle.truths]))
    chosen, probability = allowed_words()[logs.argmax()], float(np.exp(logs.max()))
    return Prediction(puzzle, method.value, grids, chosen, probability, max(0.0, loss))


def _own_prediction(trial: Trial, name: str, scores: Mapping[str, float]) -> Prediction:
    """It takes the scores for probabilities."""
    truth = sum(scores.get(word, 0) for word in trial.puzzle.truths)
    loss = max(0.0, -math.log(max(truth, _MIN_PROBABILITY)))
    chosen, probability = next(iter(scores.items()), (None, 0.0))
    return Prediction(trial.puzzle, name, len(trial.shares), chosen, min(probability, 1.0), loss)


def backtest(
    trials: Sequence[Trial],
    model: Model,
    methods: Methods,
    answers: Mapping[int, str] | None,
    seed: int,
    whole: bool = False,
) -> Backtest:
    """Real and simulated crowds are scored apart, and so is each size unless they are `whole`.

    `seed` is the one that drew the trials.
    """
    found, habits = _predict_all(trials, model, named_methods(methods), answers)
    places = defaultdict(list)
    for at, trial in enumerate(trials):
        size = 0 if whole else len(trial.shares)
        places[trial.puzzle.simulated, trial.puzzle.source, size].append(at)
    groups = [[[one[at] for at in places[key]] for one in found.values()] for key in sorted(places)]
    return Backtest(
        run_at=datetime.now(UTC).isoformat(timespec="seconds"),
        model_version=model.version,
        history=answers is not None,
        seed=seed,
        trained_on=sorted({trial.puzzle.number for trial in trials} & model.trained_on),
        scores=[score(one, model.trained_on) for group in groups for one in group],
        habits=habits,
        first_puzzle=min(trial.puzzle.number for trial in trials),
        last_puzzle=max(trial.puzzle.number for trial in trials),
        whole=whole,
        differences=[
            method_difference(*pair, seed) for group in groups for pair in combinations(group, 2)
        ],
        crowds=list(map(_drawn_crowd, trials, zip(*found.values(), strict=True))),
    )


def _predict_all(
    trials: Sequence[Trial],
    model: Model,
    methods: Mapping[str, Method | OwnMethod],
    answers: Mapping[int, str] | None,
) -> tuple[_Predictions, bool]:
    """The predictions, and whether any player's habits were known."""
    found, masses, habits = defaultdict(list), defaultdict(list), False
    for trial, decoder in decode_trials(trials, model, answers, "Decoding the crowds"):
        habits |= bool(decoder.habits)
        for name, method in methods.items():
            if isinstance(method, Method):
                found[name].append(replace(predict(trial, decoder, method), method=name))
            else:
                scores = own_scores(method, trial.shares, answers)
                found[name].append(_own_prediction(trial, name, scores))
                masses[name].append(mass(scores))
    for name in masses:
        if not are_probabilities(masses[name]):
            found[name] = [replace(one, probability=None, loss=None) for one in found[name]]
    return found, habits


def _drawn_crowd(trial: Trial, predictions: Sequence[Prediction]) -> DrawnCrowd:
    return DrawnCrowd(
        source=trial.puzzle.source,
        simulated=trial.puzzle.simulated,
        puzzle=trial.puzzle.number,
        grids=len(trial.shares),
        answer=trial.puzzle.answer.word,
        choices={one.method: one.chosen for one in predictions},
        right=[one.method for one in predictions if one.right],
        shares=list(trial.shares),
    )
