"""No playing tool volunteers an offensive word."""

from typing import get_args

import numpy as np
import pytest

from bskywordle import play
from bskywordle.game.offensive import is_offensive, offensive_mask
from bskywordle.game.words import allowed_words, original_answers
from bskywordle.play.terms import Rank, Strategy

# Some of the words that fit are offensive, and the first prior favours no word over them.
CLUES = play.read_clues(green="i2,t3,c4,h5")
PRIORS = [np.ones(len(allowed_words())), None]


def offensive(entries):
    return sum(is_offensive(entry.word) for entry in entries)


@pytest.mark.parametrize("prior", PRIORS, ids=["even", "fitted"])
@pytest.mark.parametrize("rank", get_args(Rank))
def test_it_counts_as_a_word_left_but_is_neither_likely_nor_suggested(rank, prior):
    advice = play.suggest(CLUES, rank, all_words=True, limit=None, prior=prior)
    assert offensive(advice.words) == advice.words_left - len(advice.words_to_show) == 1
    assert min(left.probability for left in advice.words) > 0
    assert offensive(left for left in advice.words if left.likely) == 0
    assert offensive(advice.suggestions) == offensive(advice.words_to_show) == 0


def test_it_shows_as_the_first_choice_of_a_crowd():
    advice = play.suggest(CLUES, prior=offensive_mask() + 0.001)
    assert offensive(advice.suggestions[:1]) == offensive(advice.words_to_show) == 1
    assert not advice.words[0].likely


def test_it_is_no_sacrifice_and_no_opener():
    word = allowed_words()[offensive_mask().argmax()]
    assert offensive(play.sacrifice_words(CLUES, word, all_words=True, limit=None)) == 0
    assert offensive(play.rank_openers()) == offensive(play.narrowest_guesses("witch")) == 0
    assert play.profile_opener(word).opener.word == word


@pytest.mark.slow
@pytest.mark.parametrize("strategy", get_args(Strategy))
def test_no_strategy_guesses_it_unless_nothing_else_is_left(strategy):
    answers = [allowed_words()[index] for index in CLUES.words_left()]
    answers += [word for word in original_answers() if is_offensive(word)]
    games = play.simulate(strategy, answers=answers, hard_mode=True).played
    guesses = [guess for game in games if not is_offensive(game.answer) for guess in game.guesses]
    assert not any(map(is_offensive, guesses))
