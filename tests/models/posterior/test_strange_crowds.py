"""Crowds unlike those the model was fitted on. benchmarks/strange_crowds.py measures the rates."""

import numpy as np
import pytest

from bskywordle import Share, decode, guesses_behind_grid, separating_patterns, simulate_crowd
from bskywordle.features.crowd import gather
from bskywordle.game.patterns import PATTERNS, WIN, can_happen
from bskywordle.game.rules import feedback
from bskywordle.models.posterior import shared_opener
from bskywordle.models.posterior.misfit import log_chance_of_random_tiles
from tests import strange_crowds
from tests.strange_crowds import PUZZLE


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def simulated(answer, size):
    return [record.share for record in simulate_crowd(PUZZLE, answer, size, seed=0)]


@pytest.mark.parametrize("language", ["de", pytest.param("es", marks=pytest.mark.slow)])
def test_a_clone_in_another_language_fits_no_word(language, rng):
    result = decode(strange_crowds.clone(language, 50, rng))
    assert (result.misfit_leads, result.misfit_cause) == (True, "other_words")
    assert result.second_answer is None
    assert result.features["probability"].sum() == pytest.approx(1 - result.misfit)


def test_drawings_fit_no_word(rng):
    result = decode(strange_crowds.drawings(10, rng))
    assert (result.misfit_leads, result.misfit_cause) == (True, "not_played")


@pytest.mark.parametrize("colours", [(0.5, 0.3, 0.2), (0.7, 0.2, 0.1), (1, 1, 1)])
def test_random_tiles_are_no_game_whatever_their_colours(colours, rng):
    result = decode(strange_crowds.random_grids(30, rng, colours), effort=0.2)
    assert (result.misfit > 0.99, result.misfit_cause) == (True, "not_played")


def test_the_chances_of_every_random_grid_of_one_length_sum_to_that_of_the_length():
    grids = [(row, WIN) for row in PATTERNS if can_happen(row) and row != WIN]
    logs = [log_chance_of_random_tiles(gather([Share(PUZZLE, grid)])) for grid in grids]
    assert np.exp(logs).sum() == pytest.approx(0.05 / 5.051)


def test_drawings_among_games_are_set_aside(rng):
    result = decode(simulated("plumb", 25) + strange_crowds.drawings(25, rng))
    assert (result.answer, result.misfit_leads, result.misfit_cause) == ("plumb", False, None)


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["motel", "liner", "miner"])
def test_bots_make_no_word_sure(answer, rng):
    assert decode(strange_crowds.bots(answer, 50, rng)).probability < 0.95


def test_copies_of_a_grid_add_nothing():
    [share] = simulated("crane", 1)
    once, often = decode([share]), decode([share] * 50)
    assert (often.candidates, often.grids_used) == (once.candidates, 50)


def test_a_pasted_stray_does_not_outvote_ten_games():
    assert decode(simulated("plumb", 10) + simulated("fjord", 1) * 50).answer == "plumb"


def test_a_large_crowd_on_one_unusual_opener_is_decoded_and_explained(rng):
    shares = strange_crowds.one_opener("plumb", "lymph", 60, rng)
    result = decode(shares)
    assert (result.answer, result.misfit_leads) == ("plumb", False)
    assert feedback(result.shared_opener, "plumb") == shares[0].rows[0]
    reading = guesses_behind_grid(shares[0], "plumb", crowd=shares)
    assert reading.guesses[0] == result.shared_opener


def test_a_shared_first_row_is_not_counted_once_for_each_player(rng):
    shares = strange_crowds.one_opener("humor", "merry", 30, rng)
    bits = {found.pattern: found.bits for found in separating_patterns(shares, "humor", "vital", 9)}
    reverse = {s.pattern: s.bits for s in separating_patterns(shares, "vital", "humor", 9)}
    assert sum(bits.values()) > 20
    assert reverse.get(shares[0].rows[0], 0) < 10


@pytest.mark.slow
def test_allowing_for_a_shared_opener_helps_a_small_league(monkeypatch, rng):
    words = rng.choice(strange_crowds.vocabulary("en")[:800], (20, 2), replace=False).tolist()
    days = [(answer, strange_crowds.one_opener(answer, first, 8, rng)) for answer, first in words]

    def loss():
        found = [decode(shares).features.filter(word=answer) for answer, shares in days]
        return -sum(np.log(row["probability"].item()) for row in found)

    allowing = loss()
    monkeypatch.setattr(shared_opener, "_MIN_CHANCE", np.inf)
    assert allowing < 0.7 * loss()


@pytest.mark.parametrize("rows", [("22222",), ("00000", "22222"), ("00000",) * 6])
def test_one_empty_grid_gives_no_confidence(rows):
    result = decode([Share(PUZZLE, rows)], effort=0.2)
    assert result.probability < 0.2
    assert result.misfit < 0.01 or len(rows) == 6
