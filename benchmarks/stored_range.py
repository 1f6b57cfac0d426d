"""`solve --offline` of a long range of stored days, as after moving over from another solver."""

import argparse
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import report, run_command
from bskywordle.game.answers import Answer
from bskywordle.game.words import original_answers
from bskywordle.models.simulation import simulate_crowd
from bskywordle.store import open_store, transaction
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares

_FIRST, _DAYS, _SHARES, _CROWDS = 800, 800, 300, 40
_TARGET_SECONDS = 240


def fill(home: Path, puzzles: range) -> None:
    """Simulated strangers. A few crowds stand in for all the puzzles."""
    words = original_answers()[::57][:_CROWDS]
    crowds = [simulate_crowd(0, word, _SHARES, seed=0) for word in words]
    with open_store(home) as store, transaction(store):
        for puzzle in puzzles:
            records = (
                replace(one, key=f"{puzzle}:{at}", share=replace(one.share, puzzle=puzzle))
                for at, one in enumerate(crowds[puzzle % _CROWDS])
            )
            add_shares(store, records)
            save_answers(store, [Answer(puzzle, words[puzzle % _CROWDS])], "benchmark")


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=_DAYS)
    days = parser.parse_args().days
    with tempfile.TemporaryDirectory() as home:
        os.environ["BSKYWORDLE_HOME"] = home
        fill(Path(home), range(_FIRST, _FIRST + days))
        seconds, _ = run_command("solve", f"{_FIRST}-{_FIRST + days - 1}", "--offline", "--quiet")
    return report(f"{days} days of {_SHARES} grids", seconds, _TARGET_SECONDS * days / _DAYS, "s")


if __name__ == "__main__":
    sys.exit(not main())
