import numpy as np
import pytest

from bskywordle.models.decoding import decode
from bskywordle.models.race import leaders_as_evidence_arrives
from bskywordle.models.simulation import simulate_crowd
from tests.strange_crowds import random_grids


def crowd(size):
    return [record.share for record in simulate_crowd(500, "vodka", size, seed=0)]


@pytest.mark.parametrize("method", ["rerank", "xgboost"])
def test_a_race_ends_on_the_full_decode(method):
    first, last = leaders_as_evidence_arrives(crowd(6), steps=2, method=method)
    result = decode(crowd(6), method)
    assert (first.grids, last.grids) == (1, 6)
    assert next(iter(last.by_probability or last.by_score)) == result.answer
    assert last.by_probability.get(result.answer) == result.probability


def test_its_early_steps_are_near_their_decodes_and_stop_once_it_is_settled():
    *early, last = leaders_as_evidence_arrives(crowd(64), steps=7)
    assert [step.grids for step in early] == [1, 2, 4, 8, 16][: len(early)]
    assert (last.grids, early[-1].by_probability["vodka"] > 0.999) == (64, True)
    for step in early[:3]:
        result = decode(crowd(64)[: step.grids], "posterior")
        assert step.by_probability[result.answer] == pytest.approx(result.probability, abs=0.15)
        assert next(iter(step.by_score)) == decode(crowd(64)[: step.grids], "score").answer


def test_no_word_is_sure_on_the_way_through_a_crowd_that_fits_none():
    shares = random_grids(17, np.random.default_rng(0), (0.5, 0.3, 0.2))
    *_, sixteen, _ = leaders_as_evidence_arrives(shares * 2, steps=6, effort=0.1)
    assert (sixteen.grids, max(sixteen.by_probability.values()) < 0.01) == (16, True)
