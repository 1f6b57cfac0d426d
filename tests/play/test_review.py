import numpy as np
import pytest

from bskywordle.errors import InputError
from bskywordle.game.words import allowed_words, original_answers
from bskywordle.play import Turn, puzzle_prior, read_clues, review_game, suggest

PUZZLE = 1500


def review(*guesses, **options):
    return review_game(guesses, puzzle=PUZZLE, **options)


@pytest.fixture(scope="module")
def sloppy():
    return review("train", "fuzzy", "trout", "tower")


def test_each_turn_has_its_colours_and_the_words_left(sloppy):
    assert (sloppy.answer, sloppy.won) == ("tower", True)
    assert [turn.pattern for turn in sloppy.turns] == ["21000", "00000", "21100", "22222"]
    assert [turn.words_before for turn in sloppy.turns[:2]] == [len(allowed_words()), 65]
    assert [turn.words_left for turn in sloppy.turns[:-1]] == [
        turn.words_before for turn in sloppy.turns[1:]
    ]


def test_skill_is_measured_against_the_assistants_choice(sloppy):
    opener, fuzzy = sloppy.turns[:2]
    best = suggest(read_clues(["train=gy..."]), prior=puzzle_prior(PUZZLE)).suggestions[0]
    assert (fuzzy.best_guess, fuzzy.best_expected_guesses) == (best.word, pytest.approx(best.score))
    assert fuzzy.skill < 0.7 < 0.85 < opener.skill < 1
    assert review("train", best.word, "tower").turns[1].skill == 1


@pytest.mark.slow
def test_all_words_sets_a_higher_bar():
    familiar, any_word = (review("tower", all_words=flag).turns[0] for flag in (False, True))
    assert familiar.best_guess in original_answers()
    assert any_word.best_guess not in original_answers()
    assert any_word.skill < familiar.skill


def test_ignored_clues_are_named(sloppy):
    assert sloppy.turns[0].ignored_clues == sloppy.turns[3].ignored_clues == []
    assert sloppy.turns[1].ignored_clues == [
        "letter 1 is T (from TRAIN)",
        "R is in the word (from TRAIN)",
    ]
    assert sloppy.turns[2].ignored_clues == [
        "letter 2 is not R (from TRAIN)",
        "U is not in the word (from FUZZY)",
    ]


def test_a_guess_that_can_tell_nothing_has_no_skill_and_even_luck():
    again = review("night", "night", "light").turns[1]
    assert (again.skill, again.luck) == (pytest.approx(0, abs=0.05), pytest.approx(0.5))


@pytest.mark.slow
def test_luck_follows_the_colours_and_skill_does_not():
    lucky, unlucky = review("slate", "stale").turns[0], review("slate", "pound").turns[0]
    assert lucky.skill == unlucky.skill
    assert unlucky.luck < 0.1 < 0.9 < lucky.luck


@pytest.mark.slow
def test_a_grid_moves_its_readers_towards_the_answer():
    bare = review("crane").giveaway
    rich = review("least", "tales", "steal", "stale", "slate").giveaway
    prior = puzzle_prior(PUZZLE)
    assert rich.prior_bits == pytest.approx(-prior @ np.log2(prior))
    assert 0 < rich.bits < rich.prior_bits
    assert rich.probability_after > 5 * rich.probability_before
    assert bare.probability_after > bare.probability_before


def test_it_says_when_the_answer_is_only_assumed(sloppy):
    assert sloppy.outcome == "TOWER, won in 4 (assumed)"
    assert not review("crane=ggggg").answer_assumed
    assert not review("crane", answer="crane").answer_assumed


def test_a_lost_game_with_colours():
    rows = [Turn(letter + "ight", "02222") for letter in "nmfrsw"]
    game = review(*rows, answer="light", hard_mode=True)
    assert (game.won, len(game.turns)) == (False, 6)
    assert game.turns[-1].best_guess.endswith("ight")


@pytest.mark.parametrize(
    ("guesses", "options", "cause"),
    [
        ([], {}, "one to six"),
        (["crane"] * 7, {}, "one to six"),
        (["crane", "zzzzz"], {}, "not a word that Wordle accepts"),
        (["crane", "slate", "crane"], {}, "CRANE won the game"),
        (["crane"], {"answer": "slate"}, "not finished"),
        (["crane=....."], {}, "not finished"),
        (["crane=.....", "slate"], {}, "not finished: by these colours, SLATE is not the answer"),
        (["crane=ggggg", "slate"], {}, "CRANE won the game"),
        (["night=.gggg"] * 6, {}, "Give the answer"),
        (["crane=.....", "moist=....."], {}, "not finished"),
        (["crane=.....", *["slate"] * 5], {"answer": "plate"}, "3 of CRANE is green and not grey"),
        (["crane=.....", "slate=ggggg"], {}, "3 of CRANE is green and not grey"),
        (["train", "horse", "tower"], {"hard_mode": True}, "refuse HORSE: TRAIN showed that"),
    ],
)
def test_a_game_that_cannot_be_names_its_cause(guesses, options, cause):
    with pytest.raises(InputError, match=cause):
        review(*guesses, **options)
