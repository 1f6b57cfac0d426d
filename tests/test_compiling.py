import os
import subprocess
import sys

import pytest

PROGRAM = """
from bskywordle.compiling import compiled

@compiled
def double(number):
    return 2 * number

print(double(21), "loaded" if double.stats.cache_hits else "compiled")
"""


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_damaged_machine_code_is_compiled_again_and_then_kept(tmp_path, suffix):
    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "code")}
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    (tmp_path / "program.py").write_text(PROGRAM)
    assert run() == ["42", "compiled"]
    [kept] = tmp_path.rglob(f"*.{suffix}")
    kept.write_bytes(kept.read_bytes()[:40])
    assert (run(), run()) == (["42", "compiled"], ["42", "loaded"])
