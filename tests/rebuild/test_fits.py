import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.rebuild.habits import fit_habits
from benchmarks.rebuild.prior import fit_prior
from benchmarks.rebuild.screen import fit_screen
from bskywordle import simulate_crowd
from bskywordle.game.answers import Answer
from bskywordle.game.words import allowed_words, is_original, original_answers
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.habits.parameters import FixedWordParameters, HabitParameters
from bskywordle.models.storage.files import as_saved, shipped_model
from tests.workbench.stores import puzzles_played_by


@pytest.mark.slow
def test_the_fit_finds_that_simulated_regulars_keep_an_opener_and_no_later_word():
    puzzles = [
        Puzzle(Answer(number, word), simulate_crowd(number, word, 20, 0, regulars=20), "simulation")
        for number, word in enumerate(original_answers()[::90], 1500)
    ]
    unsure = FixedWordParameters(0.3, 0.5, 0.7, 0.3, 0.3, 0.3, 0.1)
    model = replace(shipped_model(), habits=HabitParameters(opener=unsure, later=unsure))
    fitted = fit_habits(model, puzzles, seed=0)
    assert fitted.opener.loyalty_high > 0.9
    assert fitted.opener.change_rate < 0.03
    assert fitted.later.change_rate > 0.2  # A word that changes so fast is no habit.
    assert as_saved(replace(model, habits=fitted)).habits == fitted


@pytest.mark.slow
def test_the_screen_learns_that_greens_stay():
    screen = fit_screen(shipped_model().player, puzzles_played_by(shipped_model(), seed=0))
    assert screen.tile_odds[2, 2] > screen.tile_odds[2, 0] + 1


def test_the_prior_learns_when_answers_left_the_list():
    off_list = [word for word in allowed_words()[::7] if word not in original_answers()]
    answers = {n: (off_list if n > 600 and n % 2 else original_answers())[n] for n in range(1000)}
    odds = fit_prior(answers, answers.keys(), np.zeros(len(allowed_words())))
    early, late = (odds.chances(puzzle)[~is_original()].sum() for puzzle in (200, 2000))
    assert early < 0.03
    assert late == pytest.approx(0.5, abs=0.1)


@pytest.mark.slow
def test_a_folder_that_is_not_the_corpus_is_refused(tmp_path, pytestconfig):
    command = sys.executable, "-m", "benchmarks.rebuild", tmp_path, "--into", tmp_path / "model"
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert (done.returncode, "has no answers.csv" in done.stderr) == (1, True)
