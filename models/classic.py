"""The methods `score` and `rerank`. Each returns the pool's rows, best first."""

from collections.abc import Callable

import polars as pl

_MAX_CONTENDERS = 50
_CLEAR_LEAD = 0.10
_MAX_IMPOSSIBLE = 50
_FINALISTS = 10
_FAR_BETTER_FIT = 2


def rank_by_score(features: pl.DataFrame) -> pl.DataFrame:
    return features.filter("in_pool").sort("norm_score", descending=True, maintain_order=True)


def rerank(
    features: pl.DataFrame, min_count: int, features_at: Callable[[int], pl.DataFrame]
) -> pl.DataFrame:
    """Rerank `features`, and if the winner is poor, those at a minimum count of 2."""
    ranking = _rerank_once(features)
    if min_count == 1 and ranking["impossible_pattern_count"][0] > 1:
        return _rerank_once(features_at(2))
    return ranking


def _rerank_once(features: pl.DataFrame) -> pl.DataFrame:
    ranking = rank_by_score(features)
    first, second = ranking["norm_score"][:2]
    if first - second >= _CLEAR_LEAD and ranking["impossible_pattern_count"][0] == 0:
        return ranking
    impossible = pl.col("impossible_pattern_count")
    rank_sum = (
        pl.col("fraction_found").rank(descending=True)
        + pl.col("norm_score").rank(descending=True)
        + pl.col("ks_statistic").rank()
        + (impossible + 1) ** 2
    )
    finalists = (
        ranking.head(_MAX_CONTENDERS)
        .filter(impossible <= _MAX_IMPOSSIBLE)
        .sort(impossible, maintain_order=True)
        .head(_FINALISTS)
        .sort(rank_sum, "norm_score", descending=[False, True], maintain_order=True)
    )
    if finalists.height and _loses_only_on_outliers(ranking, finalists):
        return ranking
    return pl.concat([finalists, ranking.join(finalists, "word", "anti", maintain_order="left")])


def _loses_only_on_outliers(ranking: pl.DataFrame, finalists: pl.DataFrame) -> bool:
    """Whether every feature but the impossible patterns prefers the leader, and KS by far.

    In a large crowd, a few grids from a clone give the true answer impossible patterns, and a word
    that allows nearly every pattern would win. So few grids barely move the other features.
    """
    leader, winner = ranking.row(0, named=True), finalists.row(0, named=True)
    return bool(
        leader["word"] != winner["word"]
        and leader["fraction_found"] >= winner["fraction_found"]
        and leader["ks_statistic"] * _FAR_BETTER_FIT < winner["ks_statistic"]
    )
