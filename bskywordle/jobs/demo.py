"""The solve job on a simulated crowd, in a store that is thrown away."""

import json
import random
import tempfile
from pathlib import Path

from bskywordle.errors import InputError
from bskywordle.game.answers import Answer
from bskywordle.game.words import original_answers, word_index
from bskywordle.jobs.from_file import solve_from_files, upload_crowds
from bskywordle.jobs.solving import Decoding, Outcome
from bskywordle.models.simulation import simulate_crowd
from bskywordle.store import open_store
from bskywordle.store.answers import save_answers

_PUZZLE = 1575  # Only a label: the answer is not that day's.


def solve_demo(size: int, seed: int, decoding: Decoding, answer: str | None = None) -> Outcome:
    """Simulate `size` posts, then parse, decode, store and check them as any others."""
    word = random.Random(seed).choice(original_answers()) if answer is None else answer.lower()
    if word not in word_index():
        raise InputError(f"{answer!r:.40} is not a word that Wordle accepts. Choose another.")
    posts = [
        {"text": record.share.to_text(), "simulated": True}
        for record in simulate_crowd(_PUZZLE, word, size, seed)
    ]
    crowds = upload_crowds(json.dumps(posts).encode())
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder)) as store:
        save_answers(store, [Answer(_PUZZLE, word)], "demo")  # A solve sees only earlier answers.
        return solve_from_files(store, crowds, _PUZZLE, decoding)
