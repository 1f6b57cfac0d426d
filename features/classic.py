"""The four classic features, for every candidate at once.

The method is Marcos Huerta's, after Ben Hamner's; docs/method.md defines each feature.
"""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bskywordle.features.crowd import Crowd
from bskywordle.features.tables import english_frequency, frequency_mass, possible_patterns
from bskywordle.game.patterns import PATTERNS, WIN_CODE
from bskywordle.game.words import allowed_words, word_index
from bskywordle.table_cache import release_memory

CLASSIC_FEATURES = {
    "norm_score": "high",
    "impossible_pattern_count": "low",
    "fraction_found": "high",
    "ks_statistic": "low",
}
"""Each feature, and whether a high or a low value favours a candidate."""

_PENALTY_STEPS = np.linspace(0.0011, 0.047, 59)
_GRIDS_PER_SIGHTING = 500


def default_min_count(crowd_size: int) -> int:
    """How often a pattern must be seen to count. Large crowds hold more faked and foreign rows."""
    return max(1, (crowd_size - 1) // _GRIDS_PER_SIGHTING)


def classic_features(
    crowd: Crowd, first_rows: NDArray[np.float32], pool: NDArray[np.bool_], min_count: int
) -> pl.DataFrame:
    """A row for every allowed word, in their order. `pool` sets the scale of `norm_score`."""
    counts = crowd.row_counts()
    seen = np.flatnonzero(counts >= min_count)
    possible, masses = possible_patterns(), frequency_mass()
    score, impossible_count = np.zeros(len(pool)), np.zeros(len(pool), dtype=np.int64)
    for pattern in seen:  # Row by row, since a copy of the rows takes as much memory as a table.
        score += masses[pattern]
        impossible_count += max(1, int(counts[pattern]) - 1) * ~possible[pattern]
    release_memory(masses)
    found = possible[seen].sum(axis=0, dtype=np.uint8)
    ks = ks_statistic(crowd.row_counts(slice(1)), first_rows)
    release_memory(first_rows)
    return pl.DataFrame(
        {
            "word": _word_column(),
            "score": score,
            "norm_score": norm_score(score, impossible_count, pool),
            "impossible_pattern_count": impossible_count,
            "fraction_found": found / _possible_pattern_totals(),
            "ks_statistic": ks,
            "in_pool": pool,
        }
    )


def norm_score(
    score: NDArray[np.float64], impossible_count: NDArray[np.int64], pool: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The penalised score in standard deviations, at the penalty that gives the widest lead."""
    penalties = _PENALTY_STEPS * english_frequency().sum()
    trials = score[pool] - penalties[:, None] * impossible_count[pool]
    deviations = trials.std(axis=1, ddof=1)
    deviations[deviations == 0] = 1
    second, first = np.partition(trials, -2, axis=1)[:, -2:].T
    best = np.argmax((first - second) / deviations)
    penalised = score - penalties[best] * impossible_count
    standardised: NDArray[np.float64] = (penalised - trials[best].mean()) / deviations[best]
    return standardised


def ks_statistic(
    first_row_counts: NDArray[np.float64], expected: NDArray[np.float32]
) -> NDArray[np.float64]:
    """The largest gap between the first rows seen and each column of cumulative expectations."""
    gaps = np.zeros(expected.shape[1], dtype=np.float32)
    if total := first_row_counts.sum():
        observed = (first_row_counts.cumsum() / total).astype(np.float32)
        # Both only rise, so the largest gap is at a pattern seen, or just before one.
        seen = np.flatnonzero(first_row_counts)
        for pattern in np.union1d(seen, seen[seen > 0] - 1):
            np.maximum(gaps, np.abs(expected[pattern] - observed[pattern]), out=gaps)
    return gaps.astype(np.float64)


def impossible_patterns(word: str, pattern_counts: dict[str, int]) -> list[str]:
    """Those of the patterns seen that no allowed guess produces against `word`."""
    possible = dict(zip(PATTERNS, possible_patterns()[:, word_index()[word]], strict=True))
    return [pattern for pattern in pattern_counts if not possible[pattern]]


def feature_picks(features: pl.DataFrame) -> dict[str, str]:
    """The pool word that each classic feature would choose alone. A tie goes by the alphabet."""
    pool = features.filter("in_pool")
    return {
        name: pool.top_k(1, by=[name, "word"], reverse=[best == "low", True])["word"][0]
        for name, best in CLASSIC_FEATURES.items()
    }


@cache
def _word_column() -> pl.Series:
    return pl.Series(allowed_words())


@cache
def _possible_pattern_totals() -> NDArray[np.int64]:
    return np.asarray(possible_patterns()[:WIN_CODE].sum(axis=0))
