import json
import math
import traceback
from dataclasses import asdict

import numpy as np
import polars as pl
import pytest

import bskywordle
from bskywordle import plots
from tests.dashboard.rendering import rows
from tests.workbench.stores import ANSWERS, FIRST, fill


def oracle(shares, past_answers):
    """Right on every other day."""
    day = shares[0].puzzle - FIRST
    return {"mummy": 1, ANSWERS[day].upper(): np.float32(day % 2 * 2), "not a word": 9}


def test_a_function_is_given_the_drawn_crowd_and_only_earlier_answers(store):
    fill(store, 3)
    calls = []

    def spy(shares, past_answers):
        calls.append((list(shares), dict(past_answers)))
        shares.clear()
        past_answers.clear()
        return {}

    report = bskywordle.backtest(grids=[2, 3], method={"a": spy, "b": spy})
    assert [shares for shares, _ in calls[::2]] == [crowd.shares for crowd in report.crowds]
    assert calls[::2] == calls[1::2]
    for shares, known in calls:
        assert known == dict(zip(range(FIRST, shares[0].puzzle), ANSWERS, strict=False))
    assert report.frame["right"].to_list() == [0] * 4
    bskywordle.backtest(grids=2, method=spy, past_answers=False)
    assert calls[-1][1] == {}


def test_the_report_has_every_choice_and_the_paired_difference(store):
    fill(store, 6)
    report = bskywordle.backtest(
        grids=2,
        method=[oracle, lambda *_: {"mummy": -1}, lambda *_: {"mummy": math.nan}],
        save=True,
    )
    assert report.frame.select("method", "right", "log_loss").rows() == [
        ("oracle", 3, None),
        ("lambda", 0, None),
        ("lambda 3", 0, None),
    ]
    chosen = report.choices.filter(method="oracle")
    assert chosen["chosen"].to_list()[:2] == ["mummy", ANSWERS[1]]
    assert chosen["correct"].to_list() == [False, True] * 3
    found = report.differences[0]
    assert (found.method, found.against, found.won, found.lost) == ("oracle", "lambda", 3, 0)
    assert found.accuracy.low < found.accuracy.difference == 0.5 < found.accuracy.high
    assert json.dumps(asdict(report))
    assert "oracle" in {trace.name for trace in plots.accuracy(report).data}
    assert "50.0%" in rows("/models", "scores")[0]


@pytest.mark.slow
def test_probabilities_get_the_log_loss_and_calibration_of_a_built_in_method(store):
    fill(store, 2)

    def mine(shares, past_answers):
        result = bskywordle.decode(shares, "posterior", past_answers)
        return {one.word: one.probability for one in result.candidates}

    methods = {"mine": mine, "ours": "posterior", "sure": lambda *_: {"mummy": 1}}
    report = bskywordle.backtest(grids=2, method=methods)
    own, ours, sure = report.frame.select("accuracy", "log_loss", "calibration_error").rows()
    assert own == pytest.approx(ours)
    assert sure == pytest.approx((0, -math.log(1e-15), 1))
    assert report.differences[0].log_loss.difference == pytest.approx(0, abs=1e-9)


def test_an_error_in_the_function_keeps_its_traceback(store):
    fill(store, 1)

    def broken(shares, past_answers):
        return past_answers[0]

    with pytest.raises(KeyError) as raised:
        bskywordle.backtest(method=broken)
    assert traceback.extract_tb(raised.tb)[-1].name == "broken"
    assert f"puzzle {FIRST}" in raised.value.__notes__[0]


@pytest.mark.parametrize("returned", [None, ["crane"], {"crane": "high"}, {"01200": 1}])
def test_what_is_not_words_with_scores_is_refused(store, returned):
    fill(store, 1)
    with pytest.raises(bskywordle.BskywordleError, match="must map words to numbers"):
        bskywordle.backtest(method=lambda *_: returned)


def test_a_function_ranks_a_decode_and_a_training_table(store):
    fill(store, 2)
    result = bskywordle.decode(bskywordle.load_history().crowd(FIRST + 1), oracle)
    assert [one.word for one in result.candidates[:3]] == [ANSWERS[1], "mummy", "aahed"]
    assert (result.method, result.probability) == ("oracle", None)
    assert plots.candidates(result).data[0].x == (2, 1)
    table = bskywordle.training_table(method=oracle, candidates=1)
    assert table.filter(pl.col("is_answer"))["rank"].to_list() == [2, 1]
