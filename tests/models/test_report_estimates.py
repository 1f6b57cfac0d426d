from collections import Counter

import numpy as np
import pytest

from bskywordle import Share, decode, simulate_crowd
from bskywordle.features.crowd import gather
from bskywordle.game.rules import feedback
from bskywordle.models import crowd_guesses as guessing
from bskywordle.models.decoding import Decoder
from bskywordle.models.difficulty import WINDOW, difficulties
from bskywordle.models.grids_to_sure import grids_to_sure
from bskywordle.models.registry import model_named


def guessed(shares, answer):
    return guessing.crowd_guesses(Decoder(gather(shares), model_named("shipped")), answer)


def game(answer, *words):
    return Share(1500, tuple(feedback(word, answer) for word in words))


def simulated(answer, size):
    return [record.share for record in simulate_crowd(1500, answer, size, seed=0)]


def test_the_trap_and_its_count_are_those_of_the_hidden_guesses():
    records = simulate_crowd(1500, "yield", 100, seed=0)
    wrong = [[word for word in record.guesses[1:] if word != "yield"] for record in records]
    [(word, players)] = Counter(words[-1] for words in wrong if words).most_common(1)
    found = guessed([record.share for record in records], "yield")
    assert found.trap == {word: pytest.approx(players, abs=4)}
    assert word in found.guesses
    assert "yield" not in {**found.guesses, **found.openers}


def test_a_last_guess_counts_in_a_lost_game_but_not_as_an_opener():
    lost = game("yield", "crane", "moist", "bumpy", "lined", "field", "wield")
    assert guessed([game("yield", "field", "yield")] * 9, "yield").trap == {}
    assert sum(guessed([lost] * 9, "yield").guesses.values()) > 9
    won = game("egret", "crane", "beret", "egret")
    assert guessed([won] * 9, "egret").trap == {"beret": pytest.approx(9, abs=0.5)}


def test_grids_that_show_no_word_name_none():
    vague = [Share(1500, ("00000", "00000", "22222"))] * 40
    impossible = [Share(1500, ("00000", "02222", "22222"))] * 40
    for shares in (vague, impossible, [Share(1500, ("22222",))]):
        assert guessed(shares, "query") == guessing.CrowdGuesses({}, {}, {})


def test_an_offensive_trap_is_not_named_and_no_other_takes_its_place(monkeypatch):
    shares = simulated("yield", 100)
    [trap] = guessed(shares, "yield").trap
    mask = np.array(guessing.allowed_words()) == trap
    monkeypatch.setattr(guessing, "offensive_mask", lambda: mask)
    found = guessed(shares, "yield")
    assert not found.trap
    assert trap not in found.guesses


@pytest.mark.slow
def test_grids_to_sure_is_the_first_size_whose_decode_is_sure():
    shares, model = simulated("plumb", 30), model_named("shipped")
    needed = grids_to_sure(shares, "plumb", model)
    results = [decode(shares[:size]) for size in range(1, needed + 1)]
    sure = [result.answer == "plumb" and result.probability >= 0.99 for result in results]
    assert sure == [False] * (needed - 1) + [True]
    assert grids_to_sure(shares[: needed - 1], "plumb", model) is None
    assert needed - 3 <= grids_to_sure(shares, "plumb", model, rough=True) <= needed
    assert grids_to_sure(shares, "query", model) is None


def levels(days):
    """`days` has each puzzle's {player: score}."""
    games = [(day, *game) for day, scores in days.items() for game in scores.items()]
    return difficulties(*map(np.array, zip(*games, strict=True)))


USUAL = {day: dict.fromkeys(range(20), 3) | dict.fromkeys(range(20, 40), 5) for day in range(40)}


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        (dict.fromkeys(range(40), 4), "average"),
        (dict.fromkeys(range(40), 5), "very hard"),
        (dict.fromkeys(range(40), 3), "very easy"),
        (dict.fromkeys(range(100, 160), 4) | dict.fromkeys(range(160, 200), 5), "hard"),
        (dict.fromkeys(range(20, 40), 5), "average"),  # The weak players, as on any day.
        (dict.fromkeys(range(-20, 0), 5), "very hard"),  # The same scores from strangers.
        (dict.fromkeys(range(3), 7), "too few grids to tell"),
        (dict.fromkeys(range(100, 105), 4), "too few grids to tell"),
    ],
)
def test_difficulty_allows_for_who_played_and_for_its_margin(scores, words):
    found = levels(USUAL | {40: scores})[40]
    assert (found.words, found.told) == (words, "few" not in words)


def test_difficulty_needs_earlier_days_and_sees_no_later_one():
    found = levels(USUAL)
    assert found[6].words == "too few earlier days to tell"
    assert (found[7].usual, found[7].days) == (4, 7)
    assert levels(USUAL | {40: dict.fromkeys(range(9), 7)})[39] == found[39]
    assert levels(USUAL | {40 + WINDOW: USUAL[0]})[40 + WINDOW].days == 0
