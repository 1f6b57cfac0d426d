"""Everything that the methods work out about one crowd, each part once and only when asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bskywordle.features.classic import classic_features, default_min_count
from bskywordle.features.crowd import Crowd
from bskywordle.game.words import is_original
from bskywordle.models.calibration import normalised
from bskywordle.models.classic import rank_by_score, rerank
from bskywordle.models.methods import Method, Pool
from bskywordle.models.model import Model
from bskywordle.models.player.playing import Indices
from bskywordle.models.player.policy import Floats
from bskywordle.models.race import Evidence, race
from bskywordle.models.ranker import CONTENDERS, ranker_inputs
from bskywordle.models.rivals import Split, find_split, second_prior, with_split
from bskywordle.models.vocabulary import best

_LIKELY_POOL_SIZE = 3200
_NOMINEES = 6


@dataclass(eq=False)
class Hearing:
    crowd: Crowd
    model: Model
    past_answers: Mapping[int, str] | None = None
    pool: Pool = Pool.LIKELY
    min_count: int | None = None
    effort: float = 1.0

    @cached_property
    def log_prior(self) -> Floats:
        return np.log(self.model.odds.prior(self.crowd.puzzle, self.past_answers))

    @cached_property
    def classic(self) -> pl.DataFrame:
        """The classic features, in the order of the allowed words."""
        return classic_features(self.crowd, self.model.first_rows, self._in_pool, self._min_count)

    def classic_ranking(self, method: Method) -> pl.DataFrame:
        if method is Method.SCORE:
            return rank_by_score(self.classic)
        return rerank(self._classic_at, self._min_count)

    @cached_property
    def split(self) -> Split | None:
        rivals = second_prior(self.log_prior, self.crowd.puzzle, self.past_answers or {})
        return find_split(self._raced, self.log_prior, rivals, self.model)

    @cached_property
    def evidence(self) -> Evidence:
        return with_split(self._raced, self.split) if self.split else self._raced

    @cached_property
    def contenders(self) -> Indices:
        """The words that the ranker judges. Choosing them needs no calibration."""
        return best(self.evidence.log_likelihood + self.log_prior, CONTENDERS)

    @cached_property
    def ranker_inputs(self) -> NDArray[np.float32]:
        return ranker_inputs(self.contenders, self.evidence, self.log_prior, self.classic)

    def log_probabilities(self, method: Method) -> Floats:
        """For `posterior` or `xgboost`, in the order of the allowed words."""
        evidence, calibration = self.evidence, self.model.calibration
        odds = calibration.log_odds(evidence.log_likelihood, self.log_prior, evidence.grids)
        # With two answers in the crowd, the classic features describe neither.
        if method is Method.POSTERIOR or self.split:
            return normalised(odds)
        return self.model.ranker.rerank(normalised(odds), self.contenders, self.ranker_inputs)

    @property
    def _min_count(self) -> int:
        return self.min_count or default_min_count(self.crowd.size)

    def _classic_at(self, min_count: int) -> pl.DataFrame:
        if min_count == self._min_count:
            return self.classic
        return classic_features(self.crowd, self.model.first_rows, self._in_pool, min_count)

    @cached_property
    def _in_pool(self) -> NDArray[np.bool_]:
        if self.pool is Pool.ORIGINAL:
            return is_original()
        appeal = np.where(is_original(), np.inf, self.model.odds.appeal)
        mask = np.full(len(appeal), self.pool is Pool.ALL)
        mask[best(appeal, _LIKELY_POOL_SIZE)] = True
        return mask

    @cached_property
    def _raced(self) -> Evidence:
        score = np.where(self._in_pool, self.classic["norm_score"].to_numpy(), -np.inf)
        player, screen, nominees = self.model.player, self.model.screen, best(score, _NOMINEES)
        return race(self.crowd, player, screen, self.log_prior, nominees, self.effort)
