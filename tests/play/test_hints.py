import re

import pytest
from hypothesis import given, settings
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


@settings(max_examples=30)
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


def test_hints_stop_at_one_that_is_likelier_wrong_than_right():
    hints = give_hints(Clues(), 9, prior=prior_from({"crane": 4, "plate": 3, "stone": 3}))
    assert [hint.text for hint in hints.hints][-1] == "It ends with E."
    assert (hints.levels, hints.stop) == (4, "Another hint would more likely be wrong than right.")
    assert give_hints(Clues(), 1, prior=prior_from({"crane": 1})).stop is None


@settings(max_examples=30)
@given(answers, answers)
def test_hints_given_before_a_guess_count_against_those_after_it(answer, guess):
    prior = prior_from({answer: 1})
    early = [hint.text for hint in give_hints(Clues(), 3, prior=prior).hints]
    clues = Clues((Turn(guess, feedback(guess, answer)),))
    later = [hint.text for hint in give_hints(clues, 9, prior=prior, given=early).hints]
    left = {allowed_words()[index] for index in clues.words_left()} & set(original_answers())
    assert not set(early) & set(later)
    assert not later or sum(all(is_true(t, word) for t in early + later) for word in left) >= 2
