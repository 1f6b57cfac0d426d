import math
from dataclasses import replace

import pytest
from scipy import stats

from bskywordle.game.answers import Answer
from bskywordle.models.evaluation.metrics import Bin, pooled_bins
from bskywordle.models.evaluation.scoring import Prediction, accuracy_interval, score
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.methods import Method


def prediction(number, right, probability=0.95, loss=0.1):
    puzzle = Puzzle(Answer(number, "crane"), [], "made up")
    return Prediction(puzzle, Method.XGBOOST, 5, "crane" if right else "crank", probability, loss)


def test_a_score_by_hand():
    predictions = [
        prediction(1, True, 1.0, 0),
        prediction(2, False, 0.99, 5),
        prediction(3, True, 0.5, 1),
    ]
    found = score(predictions, trained_on={1})
    assert (found.right, found.trained_puzzles, found.unseen_accuracy) == (2, 1, 0.5)
    assert (found.near_certain, found.near_certain_wrong) == (2, 1)
    assert found.log_loss == 2
    assert found.calibration_error == pytest.approx((2 * 0.495 + 0.5) / 3)
    assert [(miss.puzzle, miss.chosen) for miss in found.misses] == [(2, "crank")]


@pytest.mark.parametrize("right", [0, 17, 20])
def test_one_crowd_a_puzzle_gives_wilsons_interval(right):
    expected = stats.binomtest(right, 20).proportion_ci(method="wilson")
    found = accuracy_interval([prediction(number, number < right) for number in range(20)])
    assert found == pytest.approx(expected, abs=1e-4)


def test_crowds_that_fail_together_count_as_one():
    once = [prediction(number, number < 17) for number in range(20)]
    assert all(map(math.isclose, accuracy_interval(once * 10), accuracy_interval(once)))


def test_calibration_bins_are_pooled_by_their_decodes():
    one = score([prediction(1, True)], trained_on=())
    scores = [
        replace(one, bins=[Bin(1, 0.52, 0.0), Bin(5, 1.0, 1.0)]),
        replace(one, bins=[Bin(3, 0.56, 1.0)]),
    ]
    assert pooled_bins(scores) == [Bin(4, pytest.approx(0.55), 0.75), Bin(5, 1.0, 1.0)]
