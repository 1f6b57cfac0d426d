"""Make a home folder in today's formats, from simulated games.

python -m tests.compat.make_home tests/compat/format-N
"""

import json
import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from sqlite3 import connect

from bskywordle import simulate_crowd
from bskywordle.game.words import original_answers
from bskywordle.store import open_store
from bskywordle.store.backtests import latest_backtests
from tests.compat.surface import run_json
from tests.samples import json_lines

FIRST, PUZZLES, PLAYERS = 1500, 20, 15
QUESTIONS = {
    "shares": ["export", "shares"],
    "answers": ["export", "answers"],
    "solves": ["export", "solves"],
    "record": ["export", "record"],
    "models": ["models", "list"],
}


def main(home):
    os.environ["BSKYWORDLE_HOME"] = str(home)
    answers = dict(enumerate(original_answers()[7::100][:PUZZLES], FIRST))
    posts = [
        {
            "text": record.share.to_text(),
            "guesses": record.guesses,
            "simulated": True,
            "player": record.share.player,
        }
        for number, word in answers.items()
        for record in simulate_crowd(number, word, PLAYERS, seed=0, regulars=5)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "posts").write_text(json_lines(posts))
        Path(folder, "answers").write_text(json.dumps(answers))
        run_json("import", Path(folder, "posts"))
        run_json("answers", "import", Path(folder, "answers"))
    run_json(
        "train", "--simulated", "--crowds", 1, "--grids", 3, "--feature", "twice=2 * fraction_found"
    )
    run_json("models", "use", "v1")
    run_json("solve", f"{FIRST}-{FIRST + 2}", "--offline")
    run_json("solve", FIRST + 1, "--offline", "--method", "score")
    run_json("solve", FIRST + 2, "--offline", "--method", "posterior", "--replace")
    run_json("backtest", "--grids", 10, "--crowds", 1)
    with open_store() as store:  # It keeps a backtest's figures, and not its crowds.
        expected = {"backtest": latest_backtests(store)[0]}
    expected |= {name: run_json(*command) for name, command in QUESTIONS.items()}
    expected["models"]["models"].pop(0)  # The shipped model changes with the release.
    (home / "expected.json").write_text(json.dumps(expected, separators=(",", ":")))
    with closing(connect(home / "store.sqlite")) as store:
        store.execute("VACUUM")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
