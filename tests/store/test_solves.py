from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from bskywordle.game.answers import Answer
from bskywordle.game.calendar import live_window
from bskywordle.game.words import allowed_words
from bskywordle.store.answers import save_answers
from bskywordle.store.rankings import Ranked, find_word, pack_ranking
from bskywordle.store.solves import (
    Solve,
    SolveDetails,
    latest_solves,
    load_details,
    record_solve,
    record_solves,
    save_solve,
    trial_solves,
)
from tests.store.made_up import add_solve

NOON = datetime(2025, 10, 11, 12, tzinfo=UTC)


def know(store, puzzle, *words):
    save_answers(store, [Answer(puzzle, *words)], "file")


def test_a_solve_comes_back_whole(store):
    solve = Solve(1575, False, NOON, "score", "v1", "plumb", 0.25, 9, "plump", 0.1, {"ks": "plumb"})
    solve = replace(solve, misfit=0.6, misfit_cause="not_played")
    details = SolveDetails(
        [{"word": "plumb"}],
        {"01000": 2},
        {"repost": 1},
        {"word": "plump"},
        b"ranks",
        {"pool": "all"},
    )
    number = save_solve(store, solve, details)
    assert record_solve(store, 1575) == replace(solve, id=number)
    assert load_details(store, record_solve(store, 1575)) == details
    assert record_solve(store, 1574) is record_solve(store, 1575, simulated=True) is None


def test_a_solve_is_checked_by_whatever_answer_is_known_now(store):
    checks = [add_solve(store, 1575, "plumb").correct]
    for words in (["plumb"], ["crane"], ["crane", "plumb"]):
        know(store, 1575, *words)
        checks.append(record_solve(store, 1575).correct)
    assert checks == [None, True, False, True]


def test_an_unchecked_record_gives_way_and_a_checked_one_only_to_replace(store):
    add_solve(store, 1575, "first")
    second = add_solve(store, 1575, "other", replace_record=True)
    assert record_solves(store) == [second]
    assert not second.replaced

    know(store, 1575, "plumb")
    assert add_solve(store, 1575, "trial").trial
    assert [solve.answer for solve in record_solves(store) + latest_solves(store)] == [
        "other",
        "trial",
    ]

    add_solve(store, 1575, "plumb", replace_record=True)
    add_solve(store, 1575, "later")
    record = record_solve(store, 1575)
    assert (record.answer, record.replaced, record.trial) == ("plumb", True, False)
    assert [s.answer for s in trial_solves(store, 1575)] == ["first", "other", "trial", "later"]


def test_real_and_simulated_solves_have_a_record_each(store):
    know(store, 1575, "plumb")
    simulated, real = (
        add_solve(store, 1575, "crane", simulated=True),
        add_solve(store, 1575, "plumb"),
    )
    assert record_solves(store) == [real, simulated]


def test_a_solve_is_live_until_its_day_has_ended_everywhere(store):
    end = live_window(1575)[1]
    times = (end - timedelta(seconds=1), end)
    assert [add_solve(store, 1575, "plumb", solved_at=time).live for time in times] == [True, False]


def test_a_whole_ranking_is_small_and_gives_every_word_back():
    rng = np.random.default_rng(0)
    words = rng.permutation(allowed_words()).tolist()
    chances = np.exp(-np.sort(rng.gamma(3, 20, len(words))))
    packed = pack_ranking(words, chances.tolist())
    assert len(packed) < 45_000
    for place in (0, 1, 20, 5000, len(words) - 1):
        found = find_word(packed, words[place])
        assert (found.rank, found.probability) == (
            place + 1,
            pytest.approx(chances[place], 6e-4, 0),
        )


def test_a_ranking_with_no_probabilities_and_few_words():
    packed = pack_ranking(["plumb", "crane"], None)
    assert find_word(packed, "crane") == Ranked("crane", 2, None)
    assert find_word(packed, "query").rank is find_word(packed, "zzzzz").rank is None
