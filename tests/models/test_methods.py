import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import xgboost

from bskywordle.errors import InputError
from bskywordle.models.ranker import Ranker
from bskywordle.models.storage.files import shipped_model

PROGRAM = """
import json
from bskywordle.errors import BskywordleError
from bskywordle.models.methods import Method, usable_method

def chosen(requested):
    try:
        return usable_method(requested, Method.XGBOOST)
    except BskywordleError as error:
        return str(error)

methods = [chosen(method) for method in (None, None, Method.SCORE, Method.XGBOOST)]
print(json.dumps(methods))
"""


def choices(folder):
    path = os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(run.stdout), run.stderr


def test_trees_that_cannot_be_read_are_a_clear_error():
    with pytest.raises(InputError, match="Use the method posterior"):
        Ranker(b"no trees").corrections(np.zeros((1, 1), dtype=np.float32))


def test_a_broken_xgboost_gives_way_to_posterior_with_one_warning(tmp_path):
    (tmp_path / "xgboost.py").write_text(
        "class XGBoostError(ValueError): pass\nraise XGBoostError('libomp.dylib is not loaded')"
    )
    (*methods, refusal), warnings = choices(tmp_path)
    assert methods == ["posterior", "posterior", "score"]
    assert "brew install libomp" in refusal
    assert warnings.count("brew install libomp") == 1


def test_a_ranker_keeps_no_booster():
    """One that is alive when Python exits can print a traceback."""
    ranker = replace(shipped_model().ranker)
    assert ranker.importance()
    assert ranker.with_features({"twice": "2 * score"}).trees
    assert not any(isinstance(value, xgboost.Booster) for value in vars(ranker).values())
