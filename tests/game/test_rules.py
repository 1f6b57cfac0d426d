from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bskywordle.features.tables import feedback_table, pattern_mass
from bskywordle.game.patterns import CODES, PATTERNS, WIN, can_happen
from bskywordle.game.rules import feedback, feedback_codes, spell
from bskywordle.game.words import allowed_words, is_original, original_answers, word_index

# So few letters make repeats the rule.
words = st.text("abez", min_size=5, max_size=5)


@pytest.mark.parametrize(
    ("guess", "answer", "pattern"),
    [
        ("crane", "crane", "22222"),
        ("fight", "plumb", "00000"),
        ("speed", "abide", "00101"),
        ("speed", "erase", "10110"),
        ("speed", "crepe", "01210"),
        ("geese", "those", "00022"),
        ("allee", "label", "11120"),
        ("mamma", "maxim", "22100"),
    ],
)
def test_repeated_letters(guess, answer, pattern):
    assert feedback(guess, answer) == pattern


@given(words, words)
def test_a_letter_is_coloured_as_often_as_both_words_have_it(guess, answer):
    pattern = feedback(guess, answer)
    coloured = Counter(letter for letter, tile in zip(guess, pattern, strict=True) if tile != "0")
    assert coloured == Counter(guess) & Counter(answer)
    assert [tile == "2" for tile in pattern] == list(map(str.__eq__, guess, answer))
    assert (pattern == WIN) == (guess == answer)
    assert can_happen(pattern)


@given(st.lists(words, min_size=1), st.lists(words, min_size=1))
def test_the_vectorised_rule_agrees(guesses, answers):
    expected = [[CODES[feedback(guess, answer)] for answer in answers] for guess in guesses]
    assert feedback_codes(spell(guesses), spell(answers)).tolist() == expected


@given(st.sampled_from(allowed_words()), st.sampled_from(allowed_words()))
def test_the_table_agrees(guess, answer):
    code = feedback_table()[word_index()[guess], word_index()[answer]]
    assert PATTERNS[code] == feedback(guess, answer)


def test_pattern_mass_sums_the_guesses_behind_each_pattern():
    weights = np.random.default_rng(0).random(len(allowed_words()))
    mass = pattern_mass(weights[None], "Testing")[0]
    for answer in ("aahed", "mamma", "zymic"):
        expected = np.zeros(len(PATTERNS))
        for guess, weight in zip(allowed_words(), weights, strict=True):
            expected[CODES[feedback(guess, answer)]] += weight
        assert mass[:, word_index()[answer]] == pytest.approx(expected)


def test_a_code_is_the_pattern_in_base_three():
    assert all(CODES[pattern] == int(pattern, 3) for pattern in PATTERNS)
    assert sum(map(can_happen, PATTERNS)) == 238


def test_the_word_lists():
    assert len(set(allowed_words())) == 14_855
    assert list(allowed_words()) == sorted(allowed_words())
    assert len(original_answers()) == is_original().sum() == 2_315
