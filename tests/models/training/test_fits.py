"""Each fit recovers what was planted in made-up data."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from bskywordle.game.answers import Answer
from bskywordle.game.patterns import WIN
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.model import Calibration
from bskywordle.models.player.policy import PROBE
from bskywordle.models.ranker import CONTENDERS, RANKER_INPUTS, Ranker
from bskywordle.models.storage.files import shipped_model
from bskywordle.models.training.examples import Examples, fit_calibration
from bskywordle.models.training.games import known_games, moves_of
from bskywordle.models.training.guess_kinds import move_chances
from bskywordle.models.training.openers import with_favourite_openers
from bskywordle.models.training.player import adapt_player
from bskywordle.models.training.ranker import fit_ranker
from tests.workbench.stores import puzzles_played_by

INFORMATIVE = RANKER_INPUTS.index("ks_statistic")


def made_up_examples(trust, effect, seed=0, count=2500):
    """Truths drawn by `trust` times the likelihood, plus `effect` times one ranker input."""
    rng = np.random.default_rng(seed)
    likelihood = np.full((count, 127), -500.0)
    likelihood[:, :CONTENDERS] = -np.sort(rng.exponential(12, (count, CONTENDERS)))
    inputs = rng.normal(size=(count, CONTENDERS, len(RANKER_INPUTS))).astype(np.float32)
    odds = trust * likelihood[:, :CONTENDERS] + effect * inputs[..., INFORMATIVE]
    place = (odds + rng.gumbel(size=odds.shape)).argmax(axis=1)
    words = np.column_stack([likelihood[np.arange(count), place], likelihood])
    return Examples(np.arange(count) // 10, np.zeros(count), words, 0 * words, inputs, place)


def loss_of(ranker, examples):
    odds = examples.log_odds(Calibration())[1][:, :CONTENDERS]
    odds = odds + ranker.corrections(examples.inputs.reshape(odds.size, -1)).reshape(odds.shape)
    logs = special.log_softmax(odds / ranker.temperature, axis=1)
    return -logs[np.arange(len(examples)), examples.place].mean()


def test_calibration_finds_how_far_to_trust_the_likelihood():
    assert fit_calibration(made_up_examples(0.6, 0), Calibration()).trust == pytest.approx(
        0.6, 0.08
    )


@pytest.mark.slow
def test_the_ranker_learns_what_the_posterior_misses_and_goes_on_from_earlier_trees():
    unseen = made_up_examples(1, 1, seed=1)
    fit = fit_ranker(made_up_examples(1, 1, count=500), Calibration(), Ranker(), seed=0)
    assert fit.gains.sum() > 0
    assert fit.ranker.importance()["ks_statistic"] > 0.7
    assert loss_of(fit.ranker, unseen) < loss_of(Ranker(), unseen) - 0.15
    more = fit_ranker(made_up_examples(1, 1, seed=2, count=500), Calibration(), fit.ranker, seed=0)
    assert more.ranker.booster().num_boosted_rounds() > fit.ranker.booster().num_boosted_rounds()
    assert loss_of(more.ranker, unseen) < loss_of(fit.ranker, unseen) + 0.02


def test_the_ranker_stops_early_when_there_is_nothing_to_learn():
    fit = fit_ranker(made_up_examples(1, 0, count=500), Calibration(), Ranker(), seed=0)
    assert fit.ranker.booster().num_boosted_rounds() < 40


def test_parameters_reach_xgboost_and_the_trees_can_use_an_added_input():
    examples = made_up_examples(1, 1, count=300)
    start = fit_ranker(examples, Calibration(), Ranker(), 0, {"n_estimators": 2}).ranker
    wider, inputs = start.with_features({"own": "1"}), examples.inputs.copy()
    moved = np.concatenate([0 * inputs, inputs[..., [INFORMATIVE]]], axis=-1)
    rows = moved.reshape(-1, moved.shape[-1])
    assert np.array_equal(wider.corrections(rows), start.corrections(rows[:, :-1]))
    params = {"max_depth": 4, "min_child_weight": 0, "colsample_bytree": 1, "n_estimators": 5}
    ranker = fit_ranker(replace(examples, inputs=moved), Calibration(), wider, 0, params).ranker
    assert ranker.importance()["own"] < ranker.importance(start)["own"] == 1
    trees = ranker.booster().get_dump()
    assert len(trees) == 7
    assert all("own" in tree and "\t" * 4 in tree and "\t" * 5 not in tree for tree in trees[2:])


@pytest.mark.slow
def test_known_guesses_teach_the_player_new_openers_and_kinds_of_guess():
    base, vixen = shipped_model(), word_index()["vixen"]
    openers, style_odds = base.player.openers.copy(), base.player.style_odds.copy()
    openers[..., vixen], style_odds[..., PROBE] = 0, style_odds[..., PROBE] + 2
    odd = replace(base, player=replace(base.player, openers=openers, style_odds=style_odds))
    fitted = adapt_player(base.player, puzzles_played_by(odd, seed=0), seed=0)
    moves = moves_of(fitted, known_games(puzzles_played_by(odd, seed=1)))
    old, new, true = (
        np.log(move_chances(player, moves)).mean() for player in (base.player, fitted, odd.player)
    )
    assert allowed_words()[fitted.openers[1, 0].argmax()] == "vixen"
    assert true - new < (true - old) / 3


def bare(puzzles):
    return [replace(p, records=[replace(r, guesses=None) for r in p.records]) for p in puzzles]


def test_first_rows_alone_show_a_favourite_opener_even_a_rare_word():
    base = shipped_model().player
    rare = base.order[-1]
    puzzles = bare(puzzles_played_by(shipped_model(), seed=0, size=6))
    for puzzle in puzzles:
        row = feedback(allowed_words()[rare], puzzle.answer.word)
        puzzle.records.extend([ShareRecord("", Share(puzzle.number, (row, WIN)))] * 3)
    fitted = with_favourite_openers(base, puzzles)
    assert np.exp(fitted.openers[1, 0, rare]) == pytest.approx(0.3, abs=0.08)
    assert rare in fitted.common_words
    assert sorted(fitted.order) == sorted(base.order)


@pytest.mark.slow
def test_crowds_with_no_moves_of_their_own_leave_the_player_as_it_is():
    base = shipped_model().player
    for rows in ((WIN,), ("22220",) * 5 + ("11111",)):
        records = [ShareRecord("", Share(700, rows))] * 30
        assert adapt_player(base, [Puzzle(Answer(700, "mummy"), records, "")], seed=0) is base


def test_a_crowd_that_opens_as_usual_has_no_favourites():
    base = shipped_model()
    fitted = with_favourite_openers(base.player, bare(puzzles_played_by(base, seed=0, size=30)))
    assert np.allclose(fitted.openers, base.player.openers)
