"""`decode`: one crowd in, a ranking out. It touches neither network nor store."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import TypeVar

import numpy as np
import polars as pl

from bskywordle.errors import InputError
from bskywordle.features.crowd import gather
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words
from bskywordle.models.hearing import Hearing
from bskywordle.models.methods import Method, Pool
from bskywordle.models.model import Model
from bskywordle.models.model_files import shipped_model
from bskywordle.models.result import Candidate, Result, SecondAnswer

Choice = TypeVar("Choice", bound=StrEnum)

_LEAST_EFFORT = 0.1


def decode(
    shares: Iterable[Share],
    method: str | None = None,
    past_answers: Mapping[int, str] | None = None,
    *,
    pool: str = Pool.LIKELY,
    min_count: int | None = None,
    model: Model | None = None,
    effort: float = 1.0,
) -> Result:
    """Rank the candidates for one puzzle's shares.

    `method` defaults to the model's, and `model` to the shipped one. Of `past_answers`, only those
    before the puzzle are looked at. `pool` and `min_count` shape the classic features. `effort`
    scales the time that `posterior` and `xgboost` take; the probabilities are calibrated at 1.
    """
    if not _LEAST_EFFORT <= effort <= 100:
        raise InputError(f"The effort is {effort}. Choose one from {_LEAST_EFFORT} to 100.")
    if min_count is not None and min_count < 1:
        raise InputError(f"The minimum count is {min_count}. Choose 1 or more.")
    model = model or shipped_model()
    chosen = _choose(Method, method or model.default_method)
    hearing = Hearing(gather(shares), model, past_answers, _choose(Pool, pool), min_count, effort)
    if chosen in (Method.SCORE, Method.RERANK):
        frame, second = _classic_frame(hearing, chosen), None
        candidates = [Candidate(word, None) for word in frame.filter("in_pool")["word"]]
    else:
        frame = _probable_frame(hearing, chosen)
        candidates = list(map(Candidate, frame["word"].to_list(), frame["probability"].to_list()))
        second = _second_answer(hearing, candidates[0].word)
    return Result(
        puzzle=hearing.crowd.puzzle,
        method=chosen.value,
        model_version=model.version,
        grids_used=hearing.crowd.size,
        candidates=candidates,
        features=frame,
        pattern_counts=hearing.crowd.pattern_counts(),
        second_answer=second,
    )


def _choose(choices: type[Choice], name: str) -> Choice:
    if name not in list(choices):
        kind = choices.__name__.lower()
        raise InputError(f"There is no {kind} {name!r}. Use one of: {', '.join(choices)}.")
    return choices(name)


def _classic_frame(hearing: Hearing, method: Method) -> pl.DataFrame:
    frame = pl.concat([hearing.classic_ranking(method), hearing.classic.filter(~pl.col("in_pool"))])
    return frame.insert_column(1, pl.lit(None, pl.Float64).alias("probability"))


def _probable_frame(hearing: Hearing, method: Method) -> pl.DataFrame:
    logs, likelihood = hearing.log_probabilities(method), hearing.evidence.log_likelihood
    frame = hearing.classic.with_columns(
        log_likelihood=likelihood - likelihood.max(), prior=np.exp(hearing.log_prior)
    )
    frame.insert_column(1, pl.Series("probability", np.exp(logs)))
    return frame[np.argsort(-logs, kind="stable")]


def _second_answer(hearing: Hearing, answer: str) -> SecondAnswer | None:
    if hearing.split is None:
        return None
    pair = zip(hearing.split.words, hearing.split.fractions, strict=True)
    others = [SecondAnswer(allowed_words()[word], fraction) for word, fraction in pair]
    return next(other for other in others if other.word != answer)
