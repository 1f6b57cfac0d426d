from collections import Counter
from functools import partial
from itertools import pairwise
from math import log2
from typing import get_args

import numpy as np
import pytest

from bskywordle.errors import InputError
from bskywordle.features.tables import english_frequency
from bskywordle.game.words import allowed_words, original_answers, word_index, word_letters
from bskywordle.play import Clues, prior_from, read_clues, sacrifice_words, suggest
from bskywordle.play.letters import ALPHABET, position_counts
from bskywordle.play.terms import Rank
from tests.play.reference import groups_of, hard_mode_allows


def shares(advice):
    return {s.word: (s.rank, f"{s.score:.4%}") for s in advice.suggestions}


def test_published_letter_counts():
    counts = position_counts(word_letters())
    assert [counts[:, ALPHABET.index(letter)].sum() for letter in "esa"] == [7455, 7319, 7128]
    assert [counts[0, ALPHABET.index(letter)] for letter in "spb"] == [1666, 1130, 1003]


def test_published_elimination_with_no_clues(listed_prior):
    advice = suggest(Clues(), "elimination", limit=3, prior=listed_prior)
    assert shares(advice) == dict.fromkeys(["soare", "arose", "aeros"], (1, "0.0108%"))


def test_published_elimination_with_clues(listed_prior):
    clues = read_clues(grey="ain", green="t1", yellow="r2")
    advice = suggest(clues, "elimination", limit=6, prior=listed_prior)
    assert advice.words_left == len(advice.words) == 65
    assert shares(advice) == {
        "torse": (1, "1.8537%"),
        "tores": (1, "1.8537%"),
        "theor": (3, "1.7636%"),
        "throe": (3, "1.7636%"),
        "toyer": (5, "1.7336%"),
        "tower": (6, "1.7186%"),
    }


def test_published_blend(listed_prior):
    leaders = suggest(Clues(), "blend", weight=0.5, limit=2, prior=listed_prior).suggestions
    assert {leader.word for leader in leaders} == {"pares", "tares"}
    assert [leader.score for leader in leaders] == pytest.approx([0.000115] * 2, abs=1e-6)


def test_slot_counts_each_position_and_the_blend_runs_between(listed_prior):
    def scores(rank, **options):
        advice = suggest(
            read_clues(["train=g...g"]), rank, limit=None, prior=listed_prior, **options
        )
        return {suggestion.word: suggestion.score for suggestion in advice.suggestions}

    slot = scores("slot")
    counts = Counter(place for word in slot for place in enumerate(word))
    points = {word: sum(counts[place] for place in enumerate(word)) for word in slot}
    assert slot == pytest.approx({word: points[word] / sum(points.values()) for word in slot})
    assert scores("blend", weight=0) == slot
    assert scores("blend", weight=1) == scores("elimination") != slot


def test_published_sacrifice_word(listed_prior):
    found = sacrifice_words(Clues(), "wnfr", "t1", prior=listed_prior)
    assert (found[0].rank, found[0].word, found[0].points) == (1, "frown", 4)
    assert found[1].points == 3


def test_a_wanted_position_earns_its_own_point(listed_prior):
    best = sacrifice_words(Clues(), "tq", "t1", all_words=True, prior=listed_prior)[0]
    assert (best.word[0], best.points, best.letters) == ("t", 3, "tq")


def test_automatic_sacrifices_test_the_letters_in_doubt(listed_prior):
    clues = read_clues(["night=.gggg"])
    found = sacrifice_words(clues, all_words=True, prior=listed_prior)
    assert len(found[0].letters) >= 4
    assert all(not each.word.endswith("ight") and each.points is None for each in found)
    assert found[0].entropy > 2


def test_no_sacrifice_helps_with_one_word_left(listed_prior):
    assert sacrifice_words(read_clues(["queer=ggg.y"], green="y5"), prior=listed_prior) == []


def test_entropy_is_weighted_by_the_prior():
    weights = {"light": 5, "might": 2, "fight": 2, "sight": 1}
    advice = suggest(read_clues(["night=.gggg"]), "entropy", limit=None, prior=prior_from(weights))
    for suggestion in advice.suggestions[::500]:
        groups = groups_of(suggestion.word, weights).values()
        masses = [sum(map(weights.get, group)) / 10 for group in groups]
        assert suggestion.score == pytest.approx(-sum(p * log2(p) for p in masses), abs=1e-6)


def test_best_plays_a_strong_favourite_but_splits_equals():
    clues = read_clues(["night=.gggg"])
    alternatives = dict.fromkeys(["might", "fight", "sight"], 1)
    sure = suggest(clues, prior=prior_from(alternatives | {"light": 97})).suggestions[0]
    assert (sure.word, sure.score) == ("light", pytest.approx(0.97 + 0.03 * 3))
    split = suggest(clues, prior=prior_from(alternatives | {"light": 1})).suggestions[0]
    assert (split.probability, split.score) == (0, pytest.approx(2))


@pytest.mark.parametrize("rank", ["best", "entropy"])
def test_hard_mode_suggests_only_what_the_game_accepts(rank, listed_prior):
    def legal(hard_mode):
        clues = read_clues(["train=gy..."])
        advice = suggest(clues, rank, hard_mode=hard_mode, limit=30, prior=listed_prior)
        return all(hard_mode_allows(s.word, "train", "21000") for s in advice.suggestions)

    assert legal(hard_mode=True)
    assert not legal(hard_mode=False)


@pytest.mark.parametrize("rank", ["best", "entropy"])
def test_the_last_turn_goes_to_the_likeliest_word(rank):
    clues = read_clues(["night=.gggg"] * 5)
    advice = suggest(clues, rank, prior=prior_from({"light": 2, "might": 3, "fight": 2}))
    assert advice.suggestions[0].word == "might"
    assert all(suggestion.probability > 0 for suggestion in advice.suggestions)


def test_a_finished_game_gets_no_suggestion(listed_prior):
    won = suggest(read_clues(["train=ggggg"]), prior=listed_prior)
    lost = suggest(read_clues(["night=.gggg"] * 6), prior=listed_prior)
    assert (won.solved, won.suggestions, lost.solved, lost.suggestions) == (True, [], False, [])


def test_the_players_clues_overrule_a_crowd_that_was_sure():
    advice = suggest(read_clues(["night=.gggg"]), prior=prior_from({"crane": 1}))
    assert sum(word.probability for word in advice.words) == pytest.approx(1)
    assert advice.suggestions[0].score > 1


def test_the_fitted_prior_marks_likely_words_and_keeps_the_others():
    words = {word.word: word for word in suggest(read_clues(green="g1,u2,a3"), "slot").words}
    assert words["guard"].likely
    assert not words["guaco"].likely
    assert words["guard"].probability > words["guaco"].probability > 0
    assert words["guano"].probability > words["guaco"].probability


def frequency(word):
    return english_frequency()[word_index()[word]]


@pytest.mark.parametrize("rank", ["best", "entropy"])
def test_advice_is_familiar_unless_all_words_are_asked_for(rank):
    assert {one.word for one in suggest(Clues(), rank).suggestions} <= set(original_answers())
    clues = read_clues(["slate=..y.y"])
    for find in (partial(suggest_words, clues, rank), partial(sacrifice_words, clues)):
        assert all(one.word in original_answers() or frequency(one.word) >= 1e-6 for one in find())
        marks = {one.obscure: one.word for one in find(all_words=True)}
        assert frequency(marks[True]) < 1e-6


def suggest_words(*arguments, **options):
    return suggest(*arguments, **options).suggestions


def test_an_obscure_word_is_offered_and_marked_when_it_is_probably_the_answer():
    def offered(weight, *turns):
        prior = prior_from({"plank": 1, "planc": weight})
        found = suggest_words(read_clues([*turns, "plant=gggg."]), limit=None, prior=prior)
        return [(one.rank, one.obscure) for one in found if one.word == "planc"]

    assert offered(2) == []
    assert offered(4) == offered(2, *["plane=gggg."] * 4) == [(1, True)]


def test_an_obscure_guess_is_offered_when_it_saves_the_game():
    words = [letter + "ills" for letter in "bdfghkmpw"]
    prior = prior_from(dict.fromkeys(words, 1))
    early, late = (
        suggest_words(read_clues([*turns, "sills=.gggg"]), prior=prior)[0]
        for turns in ([], ["sills=.gggg"] * 3)
    )
    assert (early.obscure, late.obscure) == (False, True)
    assert len(groups_of(late.word, words)) > len(groups_of(early.word, words))


@pytest.mark.parametrize("rank", get_args(Rank))
def test_ties_go_to_the_commoner_word(rank, listed_prior):
    clues = read_clues(["night=.gggg"])
    found = suggest_words(clues, rank, all_words=True, limit=200, prior=listed_prior)
    ties = [(one, other) for one, other in pairwise(found) if one.rank == other.rank]
    ties = [pair for pair in ties if len({one.probability for one in pair}) == 1]
    assert any(frequency(one.word) > frequency(other.word) for one, other in ties)
    assert all(frequency(one.word) >= frequency(other.word) for one, other in ties)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rank": "worst"}, "not a ranking"),
        ({"weight": float("nan")}, "from 0"),
        ({"limit": -1}, "limit"),
        ({"prior": np.ones(3)}, "each of the 14,855"),
        ({"prior": np.full(len(allowed_words()), np.nan)}, "none negative"),
    ],
)
def test_bad_options_name_their_cause(options, cause, listed_prior):
    with pytest.raises(InputError, match=cause):
        suggest(Clues(), **{"prior": listed_prior} | options)
