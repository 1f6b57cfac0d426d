"""Whole processes, first and later runs: `python -m benchmarks.startup [PUZZLE FILE]`.

Without a file of posts, `solve` gets 1,000 simulated ones.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import median_seconds, report, run_command, run_python
from bskywordle import simulate_crowd

_RUNS = 9
_LIBRARIES = "import numpy, polars, scipy.stats"


def _simulated_posts(folder: Path) -> list[object]:
    puzzle, path = 1575, folder / "posts.jsonl"
    records = simulate_crowd(puzzle, "plumb", 1000, seed=0)
    posts = ({"text": record.share.to_text(), "simulated": True} for record in records)
    path.write_text("\n".join(map(json.dumps, posts)))
    return [puzzle, path]


def _first_run(folder: Path, *command: object) -> None:
    empty = {name: str(folder / name) for name in ("BSKYWORDLE_HOME", "NUMBA_CACHE_DIR")}
    seconds, _ = run_command(*command, env=empty | {"BSKYWORDLE_CACHE": str(folder / "tables")})
    report(f"first run of {command[0]}", round(seconds, 1), 10, "s")
    size = sum(path.stat().st_size for path in folder.rglob("*.n[pb][yci]"))
    report(f"the cache that {command[0]} leaves", round(size / 1e6), 120, "MB")


def _later_runs(folder: Path, *command: object) -> None:
    """Each solve starts with an empty store, and is followed by the imports that it is held to."""
    solves, imports = [], []
    for run in range(1 + _RUNS):
        solves.append(run_command(*command, env={"BSKYWORDLE_HOME": str(folder / f"home{run}")}))
        imports.append(run_python("-c", _LIBRARIES)[0])
    seconds, megabytes = zip(*solves[1:], strict=True)
    solve, libraries = statistics.median(seconds), statistics.median(imports[1:])
    print(f"solve: {solve:.2f} s; {_LIBRARIES}: {libraries:.2f} s")
    report("solve against those imports", round(solve / libraries, 2), 1.25, "times")
    report("peak memory of solve", round(max(megabytes)), 250, "MB")


def main() -> None:
    report("--help", round(median_seconds(lambda: run_command("--help")), 2), 0.4, "s")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        puzzle, posts = sys.argv[1:] or _simulated_posts(folder)
        solve = ("solve", puzzle, "--from", posts, "--offline")
        _later_runs(folder, *solve)
        _first_run(folder / "solve", *solve)
        _first_run(folder / "demo", "demo")


if __name__ == "__main__":
    main()
