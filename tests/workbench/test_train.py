from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

import bskywordle
from bskywordle.game.answers import Answer
from bskywordle.jobs.train import split_by_time
from bskywordle.models import registry
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.training import retrain
from bskywordle.store import open_store
from tests.workbench.stores import ANSWERS, FIRST, fill


@pytest.mark.parametrize(
    ("training", "test", "seen", "expected"),
    [
        (None, None, (), (range(32), range(32, 40))),
        (None, None, range(0, 40, 2), (range(31), range(31, 40))),
        (None, None, range(40), (range(20), range(20, 40))),
        (range(5, 20), None, (), (range(5, 20), range(20, 40))),
        (None, range(25, 30), (), (range(25), range(25, 30))),
        (range(20, 99), range(9), (), (range(20, 40), range(9))),
    ],
)
def test_the_split_is_by_time(training, test, seen, expected):
    parts = split_by_time([SimpleNamespace(number=n) for n in range(40)], training, test, seen)
    assert [[puzzle.number for puzzle in part] for part in parts] == list(map(list, expected))


@pytest.mark.slow
def test_a_worse_model_is_kept_in_the_historys_home_but_not_made_current(tmp_path, monkeypatch):
    def spoil(base, *_):
        return retrain.Retrained(
            replace(base, calibration=replace(base.calibration, trust=0.01)), {}
        )

    with open_store(tmp_path) as store:
        fill(store, 20, each=2)
    monkeypatch.setattr(retrain, "retrain", spoil)
    history, params = bskywordle.load_history(tmp_path), {"max_depth": np.int64(3)}
    training = bskywordle.train(history, params=params, grids=8, crowds=1, simulated=True)
    assert (training.comparison.verdict, training.made_current) == ("worse", False)
    assert training.trained_on == list(range(FIRST, FIRST + 15))
    assert (history.model().version, history.model("v1").calibration.trust) == ("shipped", 0.01)
    assert registry.versions() == ["shipped"]


@pytest.mark.slow
def test_a_crowd_like_the_models_own_leaves_the_player_model_and_the_trees_as_they_are():
    base, answers = registry.model_named("shipped"), dict(enumerate(ANSWERS, FIRST))
    puzzles = [
        Puzzle(Answer(*day), bskywordle.simulate_crowd(*day, 15, 0), "") for day in answers.items()
    ]
    new = retrain.retrain(base, puzzles, answers, seed=0).model
    assert (new.player, new.ranker.trees) == (base.player, base.ranker.trees)


@pytest.mark.parametrize(
    "call",
    [
        lambda: bskywordle.train(range(800, 900)),
        lambda: bskywordle.train(puzzles=[1.5]),
        lambda: bskywordle.train(params="max_depth=4"),
        lambda: bskywordle.train(features=["a=1"]),
        lambda: bskywordle.train(features={"a": pl.col("score")}),
        lambda: bskywordle.train(params={"eta": float("nan")}),
        lambda: bskywordle.backtest(grids=0),
        lambda: bskywordle.backtest(grids="25"),
        lambda: bskywordle.backtest(method={"mine": 3}),
        lambda: bskywordle.backtest(method="best"),
        lambda: bskywordle.backtest(files=7),
        lambda: bskywordle.compare_models("shipped", "v9"),
        lambda: bskywordle.training_table(candidates="ten"),
        lambda: bskywordle.load_history("no such folder"),
        lambda: bskywordle.load_history().crowd(15.75),
        lambda: bskywordle.read_shares(None),
    ],
)
def test_a_wrong_argument_is_bad_input(call):
    with pytest.raises(bskywordle.BskywordleError) as raised:
        call()
    assert raised.value.exit_code == 1
