"""`train` on 500 puzzles of 1,000 simulated shares: `python -m benchmarks.training`.

Every other puzzle's guesses are known, so that each kind of fit has work to do.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import report, run_command
from bskywordle import simulate_crowd
from bskywordle.game.answers import Answer
from bskywordle.game.words import original_answers
from bskywordle.store import open_store
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares

_PUZZLES, _SHARES = 500, 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with open_store(Path(folder)) as store:
            for number, word in enumerate(original_answers()[::4][:_PUZZLES], 1000):
                records = simulate_crowd(number, word, _SHARES, seed=0)
                add_shares(store, (r if number % 2 else replace(r, guesses=None) for r in records))
                save_answers(store, [Answer(number, word)], "benchmark")
        seconds, megabytes = run_command("train", "--simulated", env={"BSKYWORDLE_HOME": folder})
    report(f"train, {_PUZZLES} puzzles ({megabytes:,.0f} MB)", round(seconds), 600, "s")


if __name__ == "__main__":
    main()
