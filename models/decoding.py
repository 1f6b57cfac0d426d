"""`decode`: one crowd in, a ranking out. It touches neither network nor store."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.features.classic import classic_features, default_min_count
from bskywordle.features.crowd import Crowd, checked_shares
from bskywordle.game.offensive import is_offensive
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words, is_original
from bskywordle.models.classic import rank_by_score, rerank
from bskywordle.models.habits.habit import Habit
from bskywordle.models.habits.learning import crowd_with_regulars
from bskywordle.models.methods import Method, Pool, usable_method
from bskywordle.models.model import Model
from bskywordle.models.own_methods import OwnMethod, ranked_by
from bskywordle.models.posterior.halving import Evidence, successive_halving
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.misfit import misfit_odds
from bskywordle.models.posterior.second_answer import Split, find_split, second_prior, with_split
from bskywordle.models.posterior.shared_opener import SharedOpener, suspect_shared_opener
from bskywordle.models.ranker import CONTENDERS, ranker_inputs
from bskywordle.models.result import Result, SecondAnswer
from bskywordle.models.storage.files import checked_model
from bskywordle.validation import checked, checked_answers, whole_number

Choice = TypeVar("Choice", bound=StrEnum)

MIN_EFFORT = 0.1

_Effort: Any = Annotated[float, msgspec.Meta(ge=MIN_EFFORT, le=100)]
_LIKELY_POOL_SIZE = 3200
_CLASSIC_LEADERS = 6  # These words are shortlisted, whatever the screen makes of them.


@dataclass(eq=False)
class Decoder:
    """All that the methods work out about one crowd. Each part is computed once, when needed."""

    crowd: Crowd
    model: Model
    past_answers: Mapping[int, str] | None = None
    pool: Pool = Pool.LIKELY
    min_count: int | None = None
    effort: float = 1.0
    habits: Mapping[str, Habit] = field(default_factory=dict)
    """Those of the players that `crowd` names. `crowd_with_regulars` gathers such a crowd."""

    @cached_property
    def log_prior(self) -> Floats:
        return np.log(self.model.prior.chances(self.crowd.puzzle, self.past_answers))

    @cached_property
    def classic(self) -> pl.DataFrame:
        """The classic features, in the order of the allowed words."""
        return self._classic_of(self.crowd)

    def classic_ranking(self, method: Method) -> pl.DataFrame:
        if method is Method.SCORE:
            return rank_by_score(self.classic)
        min_count = self.min_count or default_min_count(self.crowd.size)
        return rerank(self.classic, min_count, partial(self._classic_of, self.crowd))

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood.of(self.crowd, self.model, self.habits)

    @cached_property
    def suspected_opener(self) -> SharedOpener | None:
        return suspect_shared_opener(self.likelihood, self.log_prior)

    def shared_opener_under(self, answer: int) -> int | None:
        """The opener that many of the crowd agreed on, if that word is the answer and they did."""
        return self.suspected_opener.likeliest(answer) if self.suspected_opener else None

    @cached_property
    def shared_opener(self) -> int | None:
        return self.shared_opener_under(self._one_answer.leader)

    @cached_property
    def split(self) -> Split | None:
        if self.shared_opener is not None:
            return None
        prior = second_prior(self.log_prior, self.crowd.puzzle, self.past_answers or {})
        return find_split(self.likelihood, self._one_answer, prior)

    @cached_property
    def evidence(self) -> Evidence:
        return with_split(self._one_answer, self.split) if self.split else self._one_answer

    @cached_property
    def misfit_odds(self) -> dict[str, float]:
        """The log odds of each hypothesis in which no allowed word explains the crowd."""
        shared, opener = self.suspected_opener, self.shared_opener
        agreement = (shared, opener) if shared and opener is not None else None
        return misfit_odds(self.likelihood, self._one_answer, self.log_prior, agreement, self.split)

    @cached_property
    def log_fit(self) -> float:
        """The log probability that an allowed word explains the crowd."""
        return -float(np.logaddexp.reduce([0, *self.misfit_odds.values()]))

    @cached_property
    def contenders(self) -> Indices:
        """The words that the ranker reorders. Choosing them needs no calibration."""
        return top_k(self.evidence.log_likelihood + self.log_prior, CONTENDERS)

    @cached_property
    def ranker_inputs(self) -> NDArray[np.float32]:
        posterior = {
            "log_likelihood": self.evidence.log_likelihood,
            "screen": self.evidence.screen,
            "log_prior": self.log_prior,
            "grids": np.full(len(self.log_prior), self.evidence.grids),
        }
        classic, distinct, own = (
            self._without_copies,
            len(self.crowd.rows),
            self.model.ranker.features,
        )
        return ranker_inputs(self.contenders, classic, posterior, distinct, own)

    def log_probabilities(self, method: Method) -> Floats:
        """For `posterior` or `xgboost`, by allowed word. They sum to all but the misfit."""
        odds = self.model.calibration.log_odds(
            self.evidence.log_likelihood, self.log_prior, self.likelihood.regulars
        )
        logs = odds - np.logaddexp.reduce(odds)
        # With two answers in the crowd, the classic features describe neither.
        if method is Method.XGBOOST and not self.split:
            logs = self.model.ranker.rerank(logs, self.contenders, self.ranker_inputs)
        return np.asarray(logs + self.log_fit)

    def _classic_of(self, crowd: Crowd, min_count: int | None = None) -> pl.DataFrame:
        min_count = min_count or self.min_count or default_min_count(crowd.size)
        return classic_features(crowd, self.model.first_rows, self._in_pool, min_count)

    @cached_property
    def _in_pool(self) -> NDArray[np.bool_]:
        if self.pool is Pool.ORIGINAL:
            return is_original()
        appeal = np.where(is_original(), np.inf, self.model.prior.appeal)
        mask = np.full(len(appeal), self.pool is Pool.ALL)
        mask[top_k(appeal, _LIKELY_POOL_SIZE)] = True
        return mask

    @cached_property
    def _without_copies(self) -> pl.DataFrame:
        """The classic features with each grid once, so that a paste cannot sway the ranker."""
        if self.crowd.size == len(self.crowd.rows):
            return self.classic
        return self._classic_of(replace(self.crowd, copies=np.ones_like(self.crowd.copies)))

    @cached_property
    def _one_answer(self) -> Evidence:
        score = np.where(self._in_pool, self._without_copies["norm_score"].to_numpy(), -np.inf)
        extra = top_k(score, _CLASSIC_LEADERS)
        shared = self.suspected_opener
        return successive_halving(self.likelihood, shared, self.log_prior, extra, self.effort)


def decode(
    shares: Iterable[Share],
    method: str | OwnMethod | None = None,
    past_answers: Mapping[int, str] | None = None,
    *,
    pool: str = Pool.LIKELY,
    min_count: int | None = None,
    model: Model | None = None,
    effort: float = 1.0,
    habits: Mapping[str, Habit] | None = None,
) -> Result:
    """Rank the candidates for one puzzle's shares.

    `method` is a name, or a function of the crowd and the earlier answers that scores words. It
    defaults to the model's, and `model` to the shipped one. Of `past_answers`, only those before
    the puzzle are looked at. `pool` and `min_count` shape the classic features. `effort` scales
    the time that `posterior` and `xgboost` take; the probabilities are calibrated at 1. `habits`
    come from `learn_habits`, and only what precedes the puzzle is used of them.
    """
    past_answers, model = checked_answers(past_answers), checked_model(model)
    min_count = None if min_count is None else whole_number(min_count, "The minimum count")
    effort = checked(effort, _Effort, "The effort", f"Choose a number from {MIN_EFFORT} to 100.")
    if callable(method):
        shares = checked_shares(shares)
        classic = decode(shares, Method.SCORE, pool=pool, min_count=min_count, model=model)
        return ranked_by(method, shares, past_answers, classic)
    chosen = usable_method(_choose(Method, method) if method else None, model.default_method)
    crowd = crowd_with_regulars(shares, habits)
    decoder = Decoder(
        crowd, model, past_answers, _choose(Pool, pool), min_count, effort, habits or {}
    )
    probable = chosen in (Method.POSTERIOR, Method.XGBOOST)
    if probable:
        model.prepare()
    frame = _probable_frame(decoder, chosen) if probable else _classic_frame(decoder, chosen)
    result = Result(
        puzzle=decoder.crowd.puzzle,
        method=chosen.value,
        model_version=model.version,
        grids_used=decoder.crowd.size,
        candidate_count=frame.height if probable else int(frame["in_pool"].sum()),
        features=frame,
        pattern_counts=decoder.crowd.pattern_counts(),
        first_row_counts=decoder.crowd.pattern_counts(slice(1)),
    )
    return _with_crowd_findings(result, decoder) if probable else result


def _choose(choices: type[Choice], name: str) -> Choice:
    remedy = f"Use one of: {', '.join(choices)}."
    return checked(name, choices, f"The {choices.__name__.lower()}", remedy)


def _classic_frame(decoder: Decoder, method: Method) -> pl.DataFrame:
    frame = pl.concat([decoder.classic_ranking(method), decoder.classic.filter(~pl.col("in_pool"))])
    return frame.insert_column(1, pl.lit(None, pl.Float64).alias("probability"))


def _probable_frame(decoder: Decoder, method: Method) -> pl.DataFrame:
    logs, likelihood = decoder.log_probabilities(method), decoder.evidence.log_likelihood
    frame = decoder.classic.with_columns(
        log_likelihood=likelihood - likelihood.max(), prior=np.exp(decoder.log_prior)
    )
    frame.insert_column(1, pl.Series("probability", np.exp(logs)))
    return frame[np.argsort(-logs, kind="stable")]


def _with_crowd_findings(result: Result, decoder: Decoder) -> Result:
    words, odds = allowed_words(), decoder.misfit_odds
    result = replace(result, misfit=-float(np.expm1(decoder.log_fit)))
    if result.misfit_leads:
        return replace(result, misfit_cause=max(odds, key=odds.__getitem__))
    opener = None if decoder.shared_opener is None else words[decoder.shared_opener]
    pairs = zip(decoder.split.words, decoder.split.fractions, strict=True) if decoder.split else ()
    others = [SecondAnswer(words[at], part) for at, part in pairs if words[at] != result.answer]
    return replace(
        result,
        second_answer=next((other for other in others if not is_offensive(other.word)), None),
        shared_opener=None if opener and is_offensive(opener) else opener,
    )
