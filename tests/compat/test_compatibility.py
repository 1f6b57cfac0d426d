import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from bskywordle.models.evaluation.metrics import Backtest
from bskywordle.store import open_store
from bskywordle.store.backtests import latest_backtests
from tests.compat.make_home import FIRST, QUESTIONS
from tests.compat.surface import KINDS, pinned, run_json

OLD_HOMES = sorted(Path(__file__).parent.glob("format-*"))


def within(old, new):
    """`new`, less the keys that `old` did not have."""
    if isinstance(old, dict):
        return {key: within(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize(
    # These two run every report, a training included, and draw every page.
    "kind",
    [
        pytest.param(kind, marks=[pytest.mark.slow] * (kind in ("json", "queries")))
        for kind in KINDS
    ],
)
def test_no_public_name_is_lost(kind):
    assert pinned()[kind]
    assert sorted(set(pinned()[kind]) - set(KINDS[kind]())) == []


@pytest.mark.parametrize("old", OLD_HOMES, ids=lambda folder: folder.name)
def test_an_old_store_and_model_open_whole(old, home):
    shutil.copytree(old, home)
    expected = json.loads((old / "expected.json").read_text())
    found = {name: run_json(*command) for name, command in QUESTIONS.items() if name in expected}
    found["models"]["models"].pop(0)
    with open_store(home) as store:
        found["backtest"] = latest_backtests(store)[0]
    assert within(expected, found) == expected
    assert msgspec.convert(found["backtest"], Backtest).model_version == "v1"

    solved, before = run_json("solve", FIRST, "--offline"), expected["solves"][0]
    assert (solved["model_version"], solved["answer"]) == ("v1", before["answer"])
    assert solved["probability"] == pytest.approx(before["probability"], abs=0.02)


def test_play_is_an_attribute_of_the_bare_package():
    subprocess.run([sys.executable, "-c", "import bskywordle; bskywordle.play.suggest"], check=True)
