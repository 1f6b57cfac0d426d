import pytest

from bskywordle.game.answers import Answer
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.game.words import word_index
from bskywordle.jobs.play import (
    file_crowd_prior,
    prior_with_history,
    review_with_history,
    stored_crowd_prior,
)
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.simulation import play_games
from bskywordle.play import Turn, read_clues, suggest
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares, crowd_sizes

PUZZLE, ANSWER = 1500, "plumb"


@pytest.fixture(scope="module")
def shares():
    games = play_games([ANSWER] * 60, seed=1)
    return [Share(PUZZLE, tuple(feedback(guess, ANSWER) for guess in game)) for game in games]


def test_only_earlier_answers_lower_a_words_prior(store):
    def weight():
        return prior_with_history(store, PUZZLE, Spoilers()).weights[word_index()[ANSWER]]

    fresh = weight()
    save_answers(store, [Answer(PUZZLE, ANSWER)], "test")
    assert weight() == fresh
    save_answers(store, [Answer(PUZZLE - 5, ANSWER)], "test")
    assert 0 < weight() < fresh / 3


def test_a_stored_crowd_becomes_the_prior_and_keeps_its_label(store, shares):
    assert stored_crowd_prior(store, PUZZLE, Spoilers()).crowd is None
    add_shares(store, (ShareRecord(str(n), s, simulated=True) for n, s in enumerate(shares)))
    prior = stored_crowd_prior(store, PUZZLE, Spoilers())
    assert (prior.crowd.grids_used, prior.crowd.simulated) == (60, True)
    assert prior.weights[word_index()[ANSWER]] > 0.9


def test_a_file_s_crowd_is_used_and_not_stored(store, shares, tmp_path):
    path = tmp_path / "chat.txt"
    path.write_text("\n\n".join(share.to_text() for share in shares), "utf-8")
    prior = file_crowd_prior(store, [path], None, todays_puzzle(), Spoilers())
    assert (prior.puzzle, prior.weights.argmax()) == (PUZZLE, word_index()[ANSWER])
    assert crowd_sizes(store) == {}


def test_a_chat_s_crowd_serves_where_there_is_no_public_one(store, shares):
    add_shares(store, (ShareRecord(str(n), s, group="family") for n, s in enumerate(shares[:9])))
    assert (
        stored_crowd_prior(store, PUZZLE, Spoilers()).source == "Weighed by 9 grids of Wordle 1500."
    )


def test_a_hidden_answer_shapes_neither_advice_nor_hints(store, shares):
    def weights(spoilers):
        priors = prior_with_history, stored_crowd_prior
        return [prior(store, PUZZLE, spoilers).weights.tolist() for prior in priors]

    add_shares(store, (ShareRecord(str(n), share) for n, share in enumerate(shares[:3])))
    unknown = weights(Spoilers())
    save_answers(store, [Answer(PUZZLE - 1, ANSWER)], "test")
    assert weights(Spoilers(hide_all=True)) == unknown
    assert all(known != before for known, before in zip(weights(Spoilers()), unknown, strict=True))


def reviewed(store, guesses, hide_all=False):
    spoilers = Spoilers(hide_all)
    return review_with_history(store, guesses, None, spoilers, puzzle=None, today=PUZZLE + 9)


def test_a_review_finds_the_puzzle_of_either_answer_unless_it_is_hidden(store):
    save_answers(store, [Answer(PUZZLE, "crony", ANSWER)], "test")
    assert reviewed(store, ["PLUMB=ggggg"]).puzzle == PUZZLE
    assert reviewed(store, ["plumb"], hide_all=True).puzzle == PUZZLE + 9


@pytest.mark.slow
def test_following_the_advice_to_a_repeated_answer_scores_100(store):
    save_answers(store, [Answer(900, ANSWER)], "test")
    prior, turns = prior_with_history(store, PUZZLE + 9, Spoilers()).weights, []
    while not (clues := read_clues(turns)).solved:
        guess = suggest(clues, limit=1, prior=prior).suggestions[0].word
        turns.append(Turn(guess, feedback(guess, ANSWER)))
    review = reviewed(store, turns)
    assert (review.puzzle, review.skill) == (PUZZLE + 9, 1)
