"""The shipped model on the corpus. These skip where it is absent."""

import pytest

from benchmarks.rebuild.corpus import is_held_out, read_corpus
from bskywordle import decode
from bskywordle.models.evaluation.trials import draw_trials
from bskywordle.models.storage.files import shipped_model


@pytest.fixture(scope="module")
def puzzles(corpus):
    return read_corpus(corpus).puzzles(lambda _: True)


def test_ten_grids_name_nine_held_out_answers_in_ten(puzzles):
    held_out = [p for p in puzzles if p.source == "reddit" and is_held_out(p.number)]
    assert not {puzzle.number for puzzle in held_out} & shipped_model().trained_on
    trials = draw_trials(held_out, {10: 1}, seed=1)
    right = sum(trial.puzzle.answer.accepts(decode(trial.shares).answer) for trial in trials)
    assert right >= 0.9 * len(trials) > 60


@pytest.mark.parametrize(
    ("source", "number", "answer", "second"),
    [
        ("reddit", 325, "gecko", "butch"),
        ("tweets", 316, "forgo", None),
        ("tweets", 232, "skill", None),
    ],
)
def test_a_second_answer_is_reported_only_where_there_was_one(
    puzzles, source, number, answer, second
):
    [puzzle] = [p for p in puzzles if (p.source, p.number) == (source, number)]
    result = decode(record.share for record in puzzle.records)
    assert (result.answer, result.second_answer and result.second_answer.word) == (answer, second)


def test_real_crowds_of_ten_are_not_called_misfits(puzzles):
    held_out = [p for p in puzzles if p.source == "tweets" and is_held_out(p.number)]
    trials = draw_trials(held_out, {10: 10, 200: 1}, seed=1)
    assert sum(decode(trial.shares).misfit_leads for trial in trials) <= 1 < len(trials) / 40
