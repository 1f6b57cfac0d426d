from collections import Counter
from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from bskywordle.errors import InputError, NoDataError
from bskywordle.features.tables import english_frequency
from bskywordle.game.rules import feedback
from bskywordle.game.words import allowed_words, is_original, original_answers, word_index
from bskywordle.play import Clues, Turn, prior_from, simulate, suggest
from bskywordle.play.terms import Rank
from tests.play.reference import hard_mode_allows

TRAP = [letter + "ight" for letter in "efhlmnrstw"]


def assert_legal(result):
    """Each game keeps the rules, and the summary is that of the games."""
    for game in result.played:
        assert set(game.guesses) <= word_index().keys()
        assert game.answer not in game.guesses[:-1]
        assert len(game.guesses) == 6 or (game.won and len(game.guesses) < 6)
        if result.hard_mode:
            for earlier, later in combinations(game.guesses, 2):
                assert hard_mode_allows(later, earlier, feedback(earlier, game.answer))
    lengths = [len(game.guesses) if game.won else 7 for game in result.played]
    assert +Counter(result.histogram) == Counter("123456X"[length - 1] for length in lengths)
    assert result.mean_guesses == pytest.approx(np.mean(lengths))
    assert result.win_rate == pytest.approx(np.mean(np.less(lengths, 7)))


def assert_never_peeks(result):
    """Games that have seen the same colours make the same guess."""
    choices = {}
    for game in result.played:
        seen = ()
        for guess in game.guesses:
            assert choices.setdefault(seen, guess) == guess
            seen += (feedback(guess, game.answer),)


@pytest.mark.slow
@pytest.mark.parametrize(("hard_mode", "most"), [(False, 3.4212), (True, 3.5119)])
def test_best_play_wins_every_game_near_the_proven_optimum(hard_mode, most):
    result = simulate("best", opener="salet", hard_mode=hard_mode)
    assert tuple(game.answer for game in result.played) == original_answers()
    assert (result.opener, result.games, result.win_rate) == ("salet", 2315, 1)
    assert result.mean_guesses <= most
    assert_legal(result)
    assert_never_peeks(result)


def test_entropy_picks_its_own_opener_and_a_sample_tells_it_nothing():
    answers = original_answers()[::10]
    whole = simulate("entropy", answers=answers, hard_mode=True)
    part = simulate("entropy", answers=answers, hard_mode=True, sample=20, seed=4)
    assert part.games == 20
    assert set(part.played) < set(whole.played)
    assert_legal(whole)
    assert_never_peeks(whole)


@pytest.mark.slow
def test_random_play_on_common_words_is_near_the_published_figures():
    """The write-up's own 1,100 words are not available, so these are the commonest answers."""
    commonest = np.argsort(-english_frequency() * is_original())[:1100]
    short = simulate("random", answers=[allowed_words()[index] for index in commonest])
    assert short.win_rate == pytest.approx(0.985, abs=0.012)
    assert short.mean_guesses == pytest.approx(3.72, abs=0.1)
    assert simulate("random").mean_guesses > short.mean_guesses + 0.2


def test_random_play_never_ignores_a_clue():
    result = simulate("random", opener="Crane", sample=200, hard_mode=True)
    assert result.opener == "crane"
    assert_legal(result)
    for game in result.played:
        for earlier, later in combinations(game.guesses, 2):
            assert feedback(earlier, later) == feedback(earlier, game.answer)


@pytest.mark.parametrize("strategy", ["random", "human"])
def test_a_seed_fixes_the_games(strategy):
    first, again, other = (simulate(strategy, sample=30, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.played != other.played


def test_the_player_model_plays_like_people():
    result = simulate("human", opener="adieu", hard_mode=True, sample=200)
    assert result.opener == "adieu"
    assert 3.6 < result.mean_guesses < 4.8
    assert_legal(result)


def test_a_function_is_asked_for_each_guess_of_each_game():
    asked = []

    def last_word(words, clues):
        asked.append((words, clues.turns))
        return words[-1].upper()

    result = simulate(last_word, answers=["light", "might", "crane"], opener="slate")
    assert result.strategy == "last_word"
    assert [game.guesses for game in result.played] == [
        ("slate", word) for word in ("crane", "light", "might")
    ]
    assert asked[0] == (["crane"], (Turn("slate", "00202"),))
    assert simulate(last_word, answers=TRAP).histogram["X"] == 4


def test_a_function_must_keep_to_hard_mode():
    options = {"opener": "night", "answers": TRAP}
    assert simulate(lambda words, clues: "crane", **options).win_rate == 0.1
    with pytest.raises(InputError, match="Hard mode would refuse CRANE"):
        simulate(lambda words, clues: "crane", hard_mode=True, **options)


@pytest.mark.parametrize("hard_mode", [False, True])
@pytest.mark.parametrize("strategy", ["best", "slot", "random", "human"])
def test_fixed_openers_are_played_in_order_while_the_rules_allow(strategy, hard_mode):
    answers = ["slate", "crony", "humid", "stale", "crown"]
    result = simulate(strategy, opener="slate, Crony", answers=answers, hard_mode=hard_mode)
    games = {game.answer: game.guesses for game in result.played}
    assert (result.opener, result.openers) == ("slate", ("slate", "crony"))
    assert (games["slate"], games["crony"]) == (("slate",), ("slate", "crony"))
    assert games["humid"][:2] == games["crown"][:2] == ("slate", "crony")
    assert (games["stale"][1] == "crony") != hard_mode
    assert_legal(result)


@pytest.mark.parametrize("rank", get_args(Rank))
def test_each_ranking_plays_what_the_assistant_suggests(rank):
    after_train = Clues((Turn("train", "20002"),))
    answers = [allowed_words()[index] for index in after_train.words_left()]
    result = simulate(rank, opener="train", answers=answers, weight=0.2)
    prior = prior_from(dict.fromkeys(answers, 1))
    advice = suggest(after_train, rank, weight=0.2, all_words=True, limit=None, prior=prior)
    (second,) = {game.guesses[1] for game in result.played}
    assert second in [one.word for one in advice.suggestions if one.rank == 1]
    assert_legal(result)


def test_hard_mode_cannot_escape_a_trap():
    trapped = simulate("best", opener="night", answers=TRAP, hard_mode=True)
    assert trapped.histogram == dict.fromkeys("123456", 1) | {"X": 4}
    assert_legal(trapped)
    assert simulate("best", opener="night", answers=TRAP).win_rate == 1


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"strategy": "psychic"}, InputError, "not a strategy"),
        ({"opener": "zzzzz"}, InputError, "not a word that Wordle accepts"),
        ({"answers": ["crane", "toolong"]}, InputError, "five letters"),
        ({"answers": []}, NoDataError, "empty"),
        ({"sample": 2316}, InputError, "from 1 to 2,315"),
        ({"seed": -1}, InputError, "seed"),
        ({"weight": 2}, InputError, "weight"),
        ({"opener": ["crane"] * 7}, InputError, "7 openers"),
        ({"strategy": lambda words: words[0]}, InputError, "the words left and the clues"),
        ({"strategy": lambda words, clues: None}, InputError, "returned None"),
        ({"strategy": lambda words, clues: "zzzzz"}, InputError, "returned 'zzzzz'"),
    ],
)
def test_bad_options_name_their_cause(options, error, cause):
    with pytest.raises(error, match=cause):
        simulate(**options)
