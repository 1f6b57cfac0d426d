import runpy
from pathlib import Path

import pytest

from tests.workbench.stores import fill

NOTEBOOK = Path(__file__).parents[2] / "docs" / "experiments.py"


@pytest.mark.slow
def test_it_runs_on_the_simulated_history_and_says_so(capsys, home):
    found = runpy.run_path(str(NOTEBOOK))
    assert "All figures are from simulated games" in capsys.readouterr().out
    assert found["answer"] != found["twin"]
    assert found["accuracy"]["The player model"] > found["accuracy"]["The score alone"]
    assert set(found["report"].frame["method"]) == {"mine", "rerank", "posterior"}
    assert found["told"].answer == found["answer"]
    assert not home.exists()


@pytest.mark.slow
def test_one_changed_line_runs_it_on_the_users_store(store, tmp_path, capsys):
    fill(store, 6, simulated=False, each=5)
    own = tmp_path / "own.py"
    own.write_text(NOTEBOOK.read_text("utf-8").replace("DEMO = True", "DEMO = False"), "utf-8")
    runpy.run_path(str(own))
    assert "Puzzles: 6. Grids: 120. All figures are from your shares" in capsys.readouterr().out
