from dataclasses import replace

import numpy as np
import pytest

from bskywordle import BskywordleError, Share, decode, guesses_behind_grid, learn_habits
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.patterns import CODES
from bskywordle.game.rules import feedback
from bskywordle.game.words import allowed_words, original_answers, word_index
from bskywordle.models.explaining import known_openers
from bskywordle.models.habits.habit import FixedWordFilter
from bskywordle.models.habits.inferred_answers import infer_answers
from bskywordle.models.habits.learning import opener_certainty, opener_history
from bskywordle.models.habits.parameters import FixedWordParameters
from bskywordle.models.player.policy import PROBE
from bskywordle.models.simulation import simulate_crowd
from bskywordle.models.storage.files import shipped_model

ANSWERS = dict(enumerate(original_answers()[11::70][:30], 1500))
TODAY = max(ANSWERS) + 1


def game(puzzle, answer, *guesses, player="p"):
    return Share(
        puzzle, tuple(feedback(word, answer) for word in (*guesses, answer)), False, player
    )


def history(*guesses, days=ANSWERS, player="p"):
    return [game(day, ANSWERS[day], *guesses, player=player) for day in days]


def chance_of(result, word):
    return result.features.filter(word=word)["probability"].item()


def test_the_filter_equals_bayes_rule_over_its_states():
    loyalty, odds, prior = (
        np.array([0.2, 0.6, 0.9]),
        np.array([0.5, 0.3, 0.2]),
        np.array([0.7, 0.3]),
    )
    kept = FixedWordFilter(prior.astype(np.float32), FixedWordParameters(*loyalty, *odds, 0.0))
    states, none = odds[:, None] * prior, 1.0
    for paints, otherwise in (([1, 0], 0.1), ([1, 1], 0.3), ([0, 1], 0.05)):
        kept.observe(np.float32(paints), otherwise)
        states = states * (np.outer(loyalty, paints) + (1 - loyalty[:, None]) * otherwise)
        none *= otherwise
    assert kept.chances() == pytest.approx(loyalty @ states / (states.sum() + none), rel=1e-4)


def test_an_opener_is_named_from_grids_alone():
    habit = learn_habits(history("lymph"), ANSWERS)["p"]
    assert (habit.opener, habit.probability > 0.9) == ("lymph", True)
    assert habit.openers.sum() == pytest.approx(1, abs=1e-3)


def test_a_player_with_no_fixed_opener_has_none_that_is_likely():
    shares = [game(day, word, original_answers()[day]) for day, word in ANSWERS.items()]
    assert learn_habits(shares, ANSWERS)["p"].probability < 0.3


def test_players_are_ordered_by_how_well_their_opener_was_known_before_the_puzzle():
    day = list(ANSWERS)[20]
    shares = history("lymph", player="loyal") + history("lymph", days=[day - 1], player="new")
    shares += [
        game(n, ANSWERS[n], allowed_words()[n * 491 % 14_855], player="free") for n in ANSWERS
    ]
    shares += history("lymph", days=range(day, TODAY), player="later")
    chances = opener_certainty(shares, ANSWERS, day)
    assert chances.pop("loyal") > 0.9
    assert max(chances.values()) < 0.3


def test_a_change_of_opener_is_followed():
    days = list(ANSWERS)
    shares = history("audio", days=days[:18]) + history("stern", days=days[18:])
    assert learn_habits(shares, ANSWERS)["p"].opener == "stern"
    periods = [(p.opener, p.first_puzzle, p.last_puzzle) for p in opener_history(shares, ANSWERS)]
    assert periods == [("audio", days[0], days[17]), ("stern", days[18], days[-1])]


def test_opening_with_the_previous_answer_is_a_habit():
    shares = [game(day, ANSWERS[day], ANSWERS[day - 1]) for day in list(ANSWERS)[1:]]
    assert learn_habits(shares, ANSWERS)["p"].opener == ANSWERS[TODAY - 1]


def test_an_offensive_opener_is_not_named():
    rude = next(w for w in shipped_model().player.common_words if offensive_mask()[w])
    shares = history(allowed_words()[rude])
    assert not offensive_mask()[word_index()[learn_habits(shares, ANSWERS)["p"].opener]]
    assert opener_history(shares, ANSWERS) == []


def test_fixed_words_name_the_answer_from_one_grid():
    words = "crane", "moist", "bulky"
    habits, today = learn_habits(history(*words), ANSWERS), game(TODAY, "slick", *words)
    result = decode([today], habits=habits)
    assert result.answer == "slick"
    assert result.probability > 10 * chance_of(decode([today]), "slick")
    assert guesses_behind_grid(today, "slick", habits=habits).guesses == (*words, "slick")
    [known] = known_openers([today], habits, "slick", "plumb")
    assert (known.player, known.opener, known.rules_out_rival) == ("p", "crane", True)
    policy = habits["p"].policy([CODES[row] for row in today.rows], False, shipped_model().habits)
    assert policy.style_odds[1, 1, PROBE] > shipped_model().player.style_odds[1, 1, PROBE]


def test_neither_the_puzzles_own_answer_nor_later_shares_reach_a_decode():
    day = list(ANSWERS)[10]
    earlier = {number: word for number, word in ANSWERS.items() if number < day}
    crowd = history("crane", "moist", days=[day])
    honest = learn_habits(history("crane", "moist", days=earlier), earlier)
    later = history("audio", days=[number for number in ANSWERS if number > day])
    leaky = learn_habits([*history("crane", "moist", days=earlier), *crowd, *later], ANSWERS)
    assert leaky["p"].opener != honest["p"].opener
    assert decode(crowd, habits=leaky).candidates == decode(crowd, habits=honest).candidates


def test_strangers_are_decoded_as_without_habits():
    crowd = [
        replace(r.share, player=f"s{n}") for n, r in enumerate(simulate_crowd(TODAY, "plumb", 3, 0))
    ]
    habits = learn_habits(history("crane"), ANSWERS)
    assert decode(crowd, habits=habits).candidates == decode(crowd).candidates


def test_a_regular_who_has_just_changed_opener_does_not_rule_out_the_answer():
    crowd = [record.share for record in simulate_crowd(TODAY, "plumb", 12, 0)]
    crowd[0] = replace(crowd[0], player="p")
    assert crowd[0].rows[0] != feedback("lymph", "plumb")
    assert decode(crowd, habits=learn_habits(history("lymph"), ANSWERS)).answer == "plumb"


def test_answers_are_inferred_only_for_days_that_are_near_certain():
    sizes = {1500: 15, 1501: 15, 1502: 1}
    shares = [r.share for n, size in sizes.items() for r in simulate_crowd(n, ANSWERS[n], size, 0)]
    assert infer_answers(shares, {1500: "given"}) == {1500: "given", 1501: ANSWERS[1501]}


def test_wrong_arguments_are_refused_with_the_remedy():
    with pytest.raises(BskywordleError, match="learn_habits"):
        decode(history("crane")[:1], habits={"p": "crane"})
    with pytest.raises(BskywordleError, match=r"int\(\)"):
        learn_habits(history("crane"), {"1500": "crane"})
