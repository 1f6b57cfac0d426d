"""The XGBoost ranker: trees that correct the posterior's order among the leading candidates."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.errors import InputError
from bskywordle.features.classic import CLASSIC_FEATURES
from bskywordle.features.expressions import evaluate_features

if TYPE_CHECKING:
    import xgboost

CONTENDERS = 24
_COMPARED = ("log_likelihood", "screen", *CLASSIC_FEATURES)
# No trait of the word itself is an input: with those, the trees learn past answers by heart.
RANKER_INPUTS = (*_COMPARED, "log_prior", "grids")


def ranker_inputs(
    contenders: Indices,
    classic: pl.DataFrame,
    posterior: Mapping[str, Floats],
    distinct_grids: int,
    features: Mapping[str, str],
) -> NDArray[np.float32]:
    """[contender, input]. Evidence is relative to the first: a tree sees only one row.

    `posterior` has the inputs that are no classic feature, by allowed word.
    """
    columns = {name: classic[name].to_numpy() for name in CLASSIC_FEATURES} | dict(posterior)
    inputs = np.column_stack([columns[name][contenders] for name in RANKER_INPUTS])
    inputs[:, : len(_COMPARED)] -= inputs[0, : len(_COMPARED)]
    if features:
        table = classic.with_columns(
            log_likelihood=posterior["log_likelihood"] - posterior["log_likelihood"].max(),
            prior=np.exp(posterior["log_prior"]),
            grids=pl.lit(distinct_grids, pl.Int64),
        )
        own = evaluate_features(table, features)[contenders].select(features.keys())
        inputs = np.column_stack([inputs, own.to_numpy()])
    return inputs.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Ranker:
    trees: bytes = b""
    """A booster as UBJSON. With none, the posterior stands."""
    temperature: float = 1.0
    features: Mapping[str, str] = field(default_factory=dict)
    """The user's own inputs, which follow `RANKER_INPUTS`: SQL expressions by name."""

    @property
    def input_names(self) -> list[str]:
        return [*RANKER_INPUTS, *self.features]

    def booster(self) -> "xgboost.Booster":
        """It is not cached: a booster that is alive when Python exits can print a traceback."""
        return _load(self.trees)

    def with_features(self, features: Mapping[str, str]) -> "Ranker":
        """The same trees with more inputs, which only trees added later will use."""
        wider = replace(self, features={**self.features, **features})
        if not (self.trees and features):
            return wider
        # XGBoost has no call for this, so the count is changed in its documented JSON form.
        model, count = json.loads(self.booster().save_raw("json")), str(len(wider.input_names))
        model["learner"]["feature_names"] = wider.input_names
        model["learner"]["learner_model_param"]["num_feature"] = count
        for tree in model["learner"]["gradient_booster"]["model"]["trees"]:
            tree["tree_param"]["num_feature"] = count
        booster = _load(json.dumps(model).encode())
        return replace(wider, trees=bytes(booster.save_raw("ubj")))

    def corrections(self, inputs: NDArray[np.float32]) -> Floats:
        """What the trees add to each row's log odds."""
        if not self.trees:
            return np.zeros(len(inputs))
        margins = self.booster().inplace_predict(inputs, predict_type="margin")
        return np.asarray(margins, dtype=np.float64)

    def rerank(self, posterior: Floats, contenders: Indices, inputs: NDArray[np.float32]) -> Floats:
        """Log probabilities with the contenders reranked. Their total probability is unchanged."""
        held = np.logaddexp.reduce(posterior[contenders])
        odds = (posterior[contenders] + self.corrections(inputs)) / self.temperature
        reranked = posterior.copy()
        reranked[contenders] = held + odds - np.logaddexp.reduce(odds)
        return reranked

    def importance(self, start: "Ranker | None" = None) -> dict[str, float]:
        """Each input's share of the gain of all trees, or of those that were added to `start`."""
        rounds = self.booster().num_boosted_rounds() if self.trees else 0
        first = start.booster().num_boosted_rounds() if start and start.trees else 0
        gains = (
            self.booster()[first:].get_score(importance_type="total_gain") if rounds > first else {}
        )
        amounts = np.array([gains.get(name, 0.0) for name in self.input_names])
        shares = (amounts / (amounts.sum() or 1)).tolist()
        return dict(zip(self.input_names, shares, strict=True))


def _load(trees: bytes) -> "xgboost.Booster":
    import xgboost

    try:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(trees))
    except ValueError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"XGBoost cannot use this model ({cause}). Use the method posterior."
        ) from error
