"""`decode`: one crowd in, a ranking out. It touches neither network nor store."""

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bskywordle.features.classic import classic_features, default_min_count
from bskywordle.features.crowd import gather
from bskywordle.game.shares import Share
from bskywordle.game.tables import english_frequency
from bskywordle.game.words import is_original
from bskywordle.models.classic import rank_by_score, rerank
from bskywordle.models.methods import Method, Pool
from bskywordle.models.model import Model, shipped_model
from bskywordle.models.result import Candidate, Result

_LIKELY_POOL_SIZE = 3200


def decode(
    shares: Iterable[Share],
    method: str | None = None,
    past_answers: Mapping[int, str] | None = None,
    *,
    pool: str = Pool.LIKELY,
    min_count: int | None = None,
    model: Model | None = None,
) -> Result:
    """Rank the candidates for one puzzle's shares."""
    model = model or shipped_model()
    chosen = Method(method or model.default_method)
    crowd = gather(shares)
    min_count = min_count or default_min_count(crowd.size)
    features_at = partial(classic_features, crowd, model.first_rows, _pool_mask(Pool(pool)))
    features = features_at(min_count)
    ranked = rank_by_score(features) if chosen is Method.SCORE else rerank(features_at, min_count)
    frame = pl.concat([ranked, features.filter(~pl.col("in_pool"))])
    return Result(
        puzzle=crowd.puzzle,
        method=chosen.value,
        model_version=model.version,
        grids_used=crowd.size,
        candidates=[Candidate(word, None) for word in ranked["word"]],
        features=frame.insert_column(1, pl.lit(None, pl.Float64).alias("probability")),
        pattern_counts=crowd.pattern_counts(),
    )


def _pool_mask(pool: Pool) -> NDArray[np.bool_]:
    if pool is Pool.ORIGINAL:
        return is_original()
    mask = np.full(len(is_original()), pool is Pool.ALL)
    mask[np.argsort(-(english_frequency() + is_original()))[:_LIKELY_POOL_SIZE]] = True
    return mask
