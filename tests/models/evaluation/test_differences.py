import numpy as np
import pytest
from scipy import stats

from bskywordle.models.evaluation.differences import Difference, paired_difference, verdict_of


def test_the_interval_is_close_to_students():
    values = np.random.default_rng(0).normal(0.2, 1, 12)
    found = paired_difference(range(12), values.tolist(), seed=0)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, abs=0.06)


def test_a_puzzles_crowds_are_resampled_together():
    values = np.random.default_rng(0).normal(size=10).tolist()
    once = paired_difference(range(10), values, seed=0)
    repeated = paired_difference([*range(10)] * 30, values * 30, seed=0)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize("puzzles", [5, 30])
def test_equal_models_seldom_get_a_verdict(puzzles):
    draws = np.random.default_rng(0).normal(size=(200, puzzles)).tolist()
    found = [verdict_of(paired_difference(range(puzzles), one, 0), puzzles) for one in draws]
    assert found.count("too_close") >= 182


@pytest.mark.parametrize(
    ("low", "high", "puzzles", "verdict"),
    [
        (-0.3, -0.1, 5, "better"),
        (0.1, 0.3, 5, "worse"),
        (-0.3, 0.1, 50, "too_close"),
        (-0.3, -0.1, 4, "too_close"),
        (-2e-6, -1e-6, 50, "too_close"),
    ],
)
def test_the_verdict(low, high, puzzles, verdict):
    assert verdict_of(Difference((low + high) / 2, low, high), puzzles) == verdict
