import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bskywordle.game.rules import feedback
from bskywordle.game.words import allowed_words, original_answers
from bskywordle.play import Clues, Turn, give_hints, prior_from, read_clues

answers = st.sampled_from(original_answers())
NUMBERS = ["no", "one", "two", "three", "four", "five"]


def is_true(text, word):
    """Read a hint as a player would."""
    if match := re.fullmatch(r"It has (\w+) vowels? .*", text):
        return sum(letter in "aeiou" for letter in word) == NUMBERS.index(match[1])
    if "repeats" in text:
        return (len(set(word)) < 5) == (text == "A letter repeats.")
    place = {"has": word, "ends": word[-1], "starts": word[0]}[text.split()[1]]
    return text[-2].lower() in place


def test_hints_come_one_level_at_a_time():
    prior = prior_from({"crane": 3, "crank": 1})
    hints = give_hints(Clues(), 9, prior=prior).hints
    assert [(hint.text, round(hint.probability, 3)) for hint in hints] == [
        ("It has two vowels (A, E, I, O or U).", 0.75),
        ("No letter repeats.", 1),
        ("It has the letter A.", 1),
        ("It ends with E.", 0.75),
        ("It starts with C.", 1),
    ]
    two = give_hints(Clues(), 2, prior=prior)
    assert (two.hints, two.levels) == (hints[:2], 5)


@given(answers, st.lists(answers, max_size=3))
def test_all_the_hints_are_true_and_still_leave_a_choice(answer, guesses):
    clues = Clues(tuple(Turn(guess, feedback(guess, answer)) for guess in guesses))
    hints = give_hints(clues, 9, prior=prior_from({answer: 1})).hints
    left = {allowed_words()[index] for index in clues.words_left()} & set(original_answers())
    fitting = {word for word in left if all(is_true(hint.text, word) for hint in hints)}
    assert answer in fitting
    assert len(fitting) >= min(2, len(left))


@pytest.mark.parametrize("answer", ["light", "eight"])
def test_the_one_missing_letter_is_never_named(answer):
    hints = give_hints(read_clues(["night=.gggg"]), 9, prior=prior_from({answer: 1})).hints
    assert not any("starts" in hint.text or "two vowels" in hint.text for hint in hints)
