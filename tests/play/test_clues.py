import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bskywordle.errors import InputError
from bskywordle.game.patterns import CODES
from bskywordle.game.rules import feedback
from bskywordle.game.words import allowed_words, word_index, word_letters
from bskywordle.play import Turn, read_clues, read_turn
from bskywordle.play.facts import fitting, ignored_by
from bskywordle.play.loops import still_playable
from tests.play.reference import hard_mode_allows

# Words from few letters repeat them often, which is where the rules are subtle.
TRICKY = [word for word in allowed_words() if set(word) <= set("elsta")]
words = st.sampled_from(TRICKY)


def left(*turns, **loose):
    return [allowed_words()[index] for index in read_clues(turns, **loose).words_left()]


@pytest.mark.parametrize(
    "text",
    [
        "train=gy...",
        "TRAIN=GYBBB",
        "train:21000",
        " train  g y - _ x ",
        "train=🟩🟨⬛⬛⬛",
        "train 🟧🟦⬜\ufe0f⬜\ufe0f⬜\ufe0f",
        "train=gy…",
    ],
)
def test_colours_in_every_spelling(text):
    assert read_turn(text) == Turn("train", "21000")


@given(words, words)
def test_a_turn_leaves_the_words_that_would_give_its_colours(guess, answer):
    turn = Turn(guess, feedback(guess, answer))
    assert set(left(turn)) & set(TRICKY) == {
        word for word in TRICKY if feedback(guess, word) == turn.pattern
    }
    assert np.array_equal(np.flatnonzero(fitting(turn.facts())), read_clues([turn]).words_left())


@given(words, words, words)
def test_a_guess_ignores_a_clue_exactly_when_it_cannot_be_the_answer(first, second, answer):
    turn = Turn(first, feedback(first, answer))
    assert bool(ignored_by(second, turn.facts())) == (feedback(first, second) != turn.pattern)


@given(words, words)
def test_both_forms_of_hard_mode_match_the_reference(guess, answer):
    pattern = feedback(guess, answer)
    pool = np.array([word_index()[word] for word in TRICKY])
    expected = [index for index in pool if hard_mode_allows(allowed_words()[index], guess, pattern)]
    compiled = still_playable(word_letters(), pool, word_index()[guess], CODES[pattern], len(pool))
    from_clues = np.intersect1d(read_clues([Turn(guess, pattern)]).playable(True), pool)
    assert compiled.tolist() == from_clues.tolist() == expected


def test_hard_mode_allows_grey_letters_and_a_yellow_left_in_place():
    assert word_index()["train"] in read_clues(["train=gy..."]).playable(True)


def test_loose_clues_mean_what_the_same_guess_does():
    assert left(grey="a,i n", green="T1", yellow="r2") == left("train=gy...")
    assert len(left(grey="ain", green="t1", yellow="r2")) == 65


def test_a_letter_both_grey_and_coloured_has_no_further_copy():
    assert {word.count("e") for word in left(grey="e", green="e3")} == {1}
    assert {word.count("e") for word in left(grey="e", green="e2,e5")} == {2}


def test_loose_yellows_may_be_one_letter_seen_twice():
    assert "other" in left(yellow="r1,r2", green="r5")


@pytest.mark.parametrize(
    ("turns", "loose", "named"),
    [
        (["train=g....", "crane=g...."], {}, "TRAIN says that letter 1 is T, but CRANE says"),
        (["train=..y..", "about=....."], {}, "A is in the word, but ABOUT says that A is not in"),
        (["speed=..yy.", "elite=y...."], {}, "at least two Es, but ELITE says .* at most one E"),
        (["speed=...y."], {}, "a yellow E follows a grey one"),
        (["train=.y..."], {"grey": "r"}, "R is in the word, but grey r says that R is not"),
        ([], {"green": "t1", "yellow": "t1"}, "green t1 says that letter 1 is T, but yellow t1"),
        (
            [],
            {"green": "q1,x2", "grey": "b"},
            r"together: letter 1 is Q \(green q1\); letter 2 is X \(green x2\)\.",
        ),
    ],
)
def test_a_clash_is_named(turns, loose, named):
    with pytest.raises(InputError, match=named):
        left(*turns, **loose)


@pytest.mark.parametrize(
    ("turns", "loose", "cause"),
    [
        (["train"], {}, "not a guess with its colours"),
        (["train=gy"], {}, "not five colours"),
        (["train=gyzzz"], {}, "not five colours"),
        (["trains=gy..."], {}, "not a word of five letters"),
        (["xxxxx=gy..."], {}, "not a word that Wordle accepts"),
        (["train=ggggg", "crane=....."], {}, "won the game"),
        (["train=....."] * 7, {}, "at most six"),
        ([], {"grey": "a1"}, "not a list of letters"),
        ([], {"green": "t6"}, "from 1 to 5"),
        ([], {"yellow": "r"}, "from 1 to 5"),
    ],
)
def test_bad_clues_name_their_cause(turns, loose, cause):
    with pytest.raises(InputError, match=cause):
        left(*turns, **loose)
