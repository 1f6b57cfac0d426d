from dataclasses import replace

import numpy as np
import pytest

import bskywordle
from bskywordle import Share, decode
from bskywordle.errors import InputError, NoDataError
from bskywordle.game.patterns import WIN
from bskywordle.game.words import (
    allowed_words,
    is_original,
    original_answers,
    word_index,
)
from bskywordle.models.posterior.halving import plan_rounds
from bskywordle.models.storage.files import shipped_model
from tests.strange_crowds import games

PUZZLE = 1900
PROBABLE = ["posterior", "xgboost"]


def simulated(answer, size, seed=0):
    return [record.share for record in bskywordle.simulate_crowd(PUZZLE, answer, size, seed)]


@pytest.mark.parametrize("method", PROBABLE)
def test_every_word_has_a_probability_and_with_the_misfit_they_sum_to_one(method):
    result = decode(simulated("plumb", 3), method)
    chances = [candidate.probability for candidate in result.candidates]
    assert sorted(candidate.word for candidate in result.candidates) == sorted(allowed_words())
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1 - result.misfit)
    assert 0 < result.misfit < 0.01
    assert result.features["word"].to_list() == [c.word for c in result.candidates]


def test_the_default_gives_probabilities_and_the_ranker_has_a_say():
    shares = simulated("plumb", 3)
    assert decode(shares).method in PROBABLE
    assert decode(shares, "xgboost").probability != decode(shares, "posterior").probability


@pytest.mark.parametrize("grids", [1, 2])
def test_a_tiny_crowd_follows_more_words_than_a_larger_one_can(grids):
    first, *_, last = plan_rounds(grids, effort=1)
    assert first.candidates >= 2 * plan_rounds(3, effort=1)[0].candidates
    assert (first.grids, last.grids) == (grids, grids)
    assert plan_rounds(grids, effort=0.1)[0].candidates == first.candidates // 10


def test_the_order_of_the_shares_does_not_matter():
    shares = simulated("query", 12)
    assert decode(shares).candidates[:50] == decode(shares[::-1]).candidates[:50]


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["plumb", "clear"])
def test_players_unlike_the_model_are_decoded(answer):
    """They play any original answer that fits their clues, and have no favourites."""
    result = decode(
        games(original_answers(), answer, 300, np.random.default_rng(1), taste=0, careless=0)
    )
    assert (result.answer, result.misfit_leads) == (answer, False)


@pytest.mark.parametrize("answer", ["tizzy", "kefir", "squid"])
def test_an_answer_off_the_original_list_is_found(answer):
    assert not is_original()[word_index()[answer]]
    assert decode(simulated(answer, 100)).answer == answer


@pytest.mark.parametrize("method", PROBABLE)
def test_a_quarter_from_another_puzzle_is_reported_beside_the_answer(method):
    result = decode(simulated("crane", 90) + simulated("fjord", 30), method)
    assert (result.answer, result.second_answer.word) == ("crane", "fjord")
    assert result.second_answer.fraction == pytest.approx(0.25, abs=0.08)


@pytest.mark.parametrize("answer", ["usurp", "rugby", "crane"])
def test_a_clean_crowd_has_no_second_answer(answer):
    assert decode(simulated(answer, 300)).second_answer is None


def test_one_foreign_grid_pasted_200_times_changes_nothing():
    result = decode(simulated("crane", 100) + simulated("fjord", 1) * 200)
    assert (result.answer, result.second_answer, result.grids_used) == ("crane", None, 300)


def test_players_a_day_behind_are_found_though_their_word_is_used():
    shares = simulated("crane", 90) + simulated("watch", 15)
    result = decode(shares, past_answers={PUZZLE - 1: "watch"})
    assert (result.answer, result.second_answer.word) == ("crane", "watch")


@pytest.mark.parametrize("age", [1, 900])
def test_a_repeated_answer_is_found(age):
    assert decode(simulated("cigar", 40), past_answers={PUZZLE - age: "cigar"}).answer == "cigar"


def test_neither_the_puzzles_own_answer_nor_a_later_one_is_looked_at():
    shares = simulated("crane", 3)
    told = decode(shares, past_answers={PUZZLE: "crane", PUZZLE + 1: "crank"})
    assert told.candidates == decode(shares).candidates


def test_the_prior_leaves_no_word_out_and_discounts_used_ones():
    answer_prior = shipped_model().prior.chances
    fresh, later = answer_prior(PUZZLE), answer_prior(PUZZLE, {100: "CIGAR"})
    assert fresh.min() > 0
    assert (fresh.sum(), later.sum()) == pytest.approx((1, 1))
    assert 0 < later[word_index()["cigar"]] < fresh[word_index()["cigar"]]
    assert fresh[~is_original()].sum() > 3 * answer_prior(300)[~is_original()].sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "method is 'magic'. Use one of: score"),
        ({"pool": "deep"}, "pool is 'deep'"),
        ({"effort": float("nan")}, "The effort"),
        ({"min_count": 0}, "minimum count"),
        ({"effort": "high"}, "The effort"),
        ({"model": "shipped"}, "current_model"),
        ({"past_answers": {"1574": "crane"}}, "puzzle numbers to words"),
        ({"past_answers": ["crane"]}, "puzzle numbers to words"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        decode(simulated("crane", 2), **options)


def test_no_shares_or_two_puzzles_are_refused():
    with pytest.raises(NoDataError):
        decode([])
    first, second = simulated("crane", 2)
    with pytest.raises(InputError, match="2 puzzles"):
        decode([first, replace(second, puzzle=7)])


@pytest.mark.parametrize(
    "shares", [["Wordle 1,575 1/6"], "Wordle 1,575 1/6", None, Share(1, (WIN,))]
)
def test_anything_but_shares_is_refused_with_the_remedy(shares):
    with pytest.raises(InputError, match="parse_shares"):
        decode(shares)
