"""How fast `decode` and `solve` are: `python -m benchmarks.decoding`. The crowds are simulated."""

import json
import tempfile
from pathlib import Path

from benchmarks.measure import median_seconds, report, run_command
from bskywordle import Share, decode, simulate_crowd

_PUZZLE = 1575
_ANSWERS = ("plumb", "crane", "tizzy", "usurp", "mommy")


def _crowd(answer: str, size: int) -> list[Share]:
    return [record.share for record in simulate_crowd(_PUZZLE, answer, size, seed=0)]


def _time_decode(size: int, target: float) -> None:
    crowds = [_crowd(answer, size) for answer in _ANSWERS]
    slowest = max(median_seconds(lambda shares=shares: decode(shares)) for shares in crowds)
    report(f"decode, {size:,} grids, slowest of five answers", round(slowest, 3), target, "s")


def _time_solve(size: int, seconds: float, megabytes: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        posts = Path(folder) / "posts.jsonl"
        records = ({"text": share.to_text(), "simulated": True} for share in _crowd("plumb", size))
        posts.write_text("\n".join(map(json.dumps, records)))
        runs = sorted(
            run_command(
                *("solve", _PUZZLE, "--from", posts, "--offline"),
                env={"BSKYWORDLE_HOME": f"{folder}/home{run}"},
            )
            for run in range(5)
        )
    report(f"solve, {size:,} grids", round(runs[2][0], 2), seconds, "s")
    report(f"solve, {size:,} grids", round(runs[2][1]), megabytes, "MB")


def main() -> None:
    for size, scale in ((10, 1), (1000, 1), (10_000, 4)):
        _time_decode(size, 0.2 * scale)
    for size, scale in ((1000, 1), (10_000, 4)):
        _time_solve(size, 2 * scale, 600 * scale)


if __name__ == "__main__":
    main()
