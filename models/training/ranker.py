"""Boosting the ranker: a softmax over each decode's contenders, starting from the posterior."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xgboost
from scipy import optimize, special

from bskywordle.arrays import Floats, Indices
from bskywordle.errors import InputError
from bskywordle.models.model import Calibration
from bskywordle.models.ranker import CONTENDERS, Ranker
from bskywordle.models.training.examples import LOG_FLOOR, Examples

FOLDS = 4
_MAX_ROUNDS = 600
_PATIENCE = 40
_TEMPERATURES = (0.7, 1.6)
_TEMPERATURE_PENALTY = 100.0  # Keeps a few decodes from moving it far.
_DIRECTIONS = {
    "screen": 1,
    "norm_score": 1,
    "impossible_pattern_count": -1,
    "fraction_found": 1,
    "log_prior": 1,
}
_SETTINGS: dict[str, Any] = {
    "learning_rate": 0.05,
    "max_depth": 2,
    "min_child_weight": 2,
    "reg_lambda": 5,
    "monotone_constraints": _DIRECTIONS,
    "colsample_bytree": 0.7,
    "base_score": 0,
    "disable_default_eval_metric": True,
    "nthread": 1,  # More threads add in another order, and the result would vary.
}
_ROUNDS = "num_boost_round"
_ALIASES = {"eta": "learning_rate", "lambda": "reg_lambda", "n_estimators": _ROUNDS}
_MAX_CHOSEN_ROUNDS = 10_000
# These would change what the trees predict, or how they join the shipped ones.
_FIXED = (
    *("base_score", "booster", "device", "disable_default_eval_metric", "eval_metric"),
    *("multi_strategy", "num_class", "num_target", "objective", "process_type", "updater"),
)


@dataclass(frozen=True)
class RankerFit:
    ranker: Ranker
    gains: Floats
    """[decode]: 1 where only the ranker was right, and -1 where only the posterior was.

    Each comes from trees that had not seen the decode's puzzle.
    """
    log_gains: Floats
    """[decode]: what those trees added to the log probability of the true answer."""
    puzzles: Indices


def check_params(params: Mapping[str, Any], input_names: Sequence[str]) -> None:
    """Refuse what XGBoost does not know or accept, by training one tiny tree."""
    if fixed := [name for name in params if name in _FIXED]:
        raise InputError(f"The ranker sets the parameter {fixed[0]} itself. Leave it out.")
    settings, rounds = _settings(params, seed=0)
    if rounds is not None and not (type(rounds) is int and 1 <= rounds <= _MAX_CHOSEN_ROUNDS):
        raise InputError(
            f"The number of trees is {rounds!r:.40}. Give 1 to {_MAX_CHOSEN_ROUNDS:,}."
        )
    inputs, labels = np.eye(CONTENDERS, len(input_names)), np.eye(CONTENDERS)[0]
    rows = xgboost.DMatrix(inputs, labels, feature_names=list(input_names))
    remedy = "See XGBoost's “Parameters for Tree Booster”, such as max_depth=4."
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            strict = settings | {"validate_parameters": True, "verbosity": 1}
            xgboost.train(strict, rows, 1, obj=_softmax_gradient)
        except (ValueError, TypeError) as error:
            cause = re.sub(r"^\[.*?\] \S+ ", "", str(error).partition("\n")[0]).rstrip(".")
            raise InputError(f"XGBoost refuses a parameter: {cause:.200}. {remedy}") from error
    for warning in caught:
        if unknown := re.search(r"Parameters: \{ (.*) \} are not used", str(warning.message)):
            raise InputError(f"XGBoost has no parameter {unknown[1]:.100}. {remedy}")


def _settings(params: Mapping[str, Any], seed: int) -> tuple[dict[str, Any], int | None]:
    """What XGBoost is given, and the number of rounds if the user chose one."""
    settings = _SETTINGS | {"seed": seed} | {_ALIASES.get(k, k): v for k, v in params.items()}
    return settings, settings.pop(_ROUNDS, None)


def fit_ranker(
    examples: Examples,
    calibration: Calibration,
    start: Ranker,
    seed: int,
    params: Mapping[str, Any] | None = None,
) -> RankerFit:
    """Trees added to `start`'s, for as long as that helps on puzzles that they have not seen."""
    examples = examples.where(examples.place < CONTENDERS)
    puzzles = np.unique(examples.puzzle, return_inverse=True)[1]
    if puzzles.max(initial=0) + 1 < FOLDS:
        return RankerFit(start, np.zeros(0), np.zeros(0), examples.puzzle[:0])
    posterior = examples.log_odds(calibration)[1][:, :CONTENDERS]
    inputs = examples.inputs.reshape(-1, len(start.input_names))
    margins = posterior.ravel() + start.corrections(inputs)
    labels = np.eye(CONTENDERS)[examples.place].ravel()
    rows = xgboost.DMatrix(inputs, labels, base_margin=margins, feature_names=start.input_names)
    fold_of = np.repeat(puzzles % FOLDS, CONTENDERS)
    folds = [(np.flatnonzero(fold_of != n), np.flatnonzero(fold_of == n)) for n in range(FOLDS)]
    settings, rounds = _settings(params or {}, seed)
    rounds = rounds or _best_rounds(settings, rows, folds)
    unseen = np.empty(len(margins))
    for training, tested in folds:
        trees = xgboost.train(settings, rows.slice(training), rounds, obj=_softmax_gradient)
        unseen[tested] = trees.predict(rows.slice(tested), output_margin=True)
    odds = unseen.reshape(posterior.shape)
    rows.set_base_margin(posterior.ravel())  # From here on, xgboost adds `start`'s trees itself.
    earlier = start.booster() if start.trees else None
    trees = xgboost.train(settings, rows, rounds, obj=_softmax_gradient, xgb_model=earlier)
    gains = 1.0 * (odds.argmax(axis=1) == examples.place) - (
        posterior.argmax(axis=1) == examples.place
    )
    temperature = _temperature(odds, examples.place, start.temperature)
    ranker = replace(start, trees=bytes(trees.save_raw("ubj")), temperature=temperature)
    before = _log_chances(margins.reshape(odds.shape), examples.place)
    return RankerFit(ranker, gains, _log_chances(odds, examples.place) - before, examples.puzzle)


def _best_rounds(
    settings: dict[str, Any], rows: xgboost.DMatrix, folds: list[tuple[Indices, Indices]]
) -> int:
    history = xgboost.cv(
        settings,
        rows,
        _MAX_ROUNDS,
        folds=folds,
        obj=_softmax_gradient,
        custom_metric=_log_loss,
        early_stopping_rounds=_PATIENCE,
        as_pandas=False,
    )
    return int(np.size(history["test-loss-mean"]))


def _softmax_gradient(margins: Floats, rows: xgboost.DMatrix) -> tuple[Floats, Floats]:
    chances = special.softmax(margins.reshape(-1, CONTENDERS), axis=1).ravel()
    return chances - rows.get_label(), np.maximum(chances * (1 - chances), 1e-9)


def _log_loss(margins: Floats, rows: xgboost.DMatrix) -> tuple[str, float]:
    places = rows.get_label().reshape(-1, CONTENDERS).argmax(axis=1)
    return "loss", -float(_log_chances(margins.reshape(-1, CONTENDERS), places).mean())


def _log_chances(odds: Floats, places: Indices) -> Floats:
    """[decode]: of the true answer."""
    logs = special.log_softmax(odds, axis=1)[np.arange(len(odds)), places]
    return np.asarray(np.logaddexp(logs, LOG_FLOOR))


def _temperature(odds: Floats, places: Indices, start: float) -> float:
    def loss(temperature: float) -> float:
        penalty = _TEMPERATURE_PENALTY * (temperature - start) ** 2 / 2
        return penalty - float(_log_chances(odds / temperature, places).sum())

    return round(float(optimize.minimize_scalar(loss, bounds=_TEMPERATURES).x), 4)
