"""The solve job on simulated crowds: one day for `demo`, and a history for the dashboard."""

import random
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path

from bskywordle.errors import InputError, StorageError
from bskywordle.folders import cache_folder
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.offensive import is_offensive
from bskywordle.game.shares import ShareRecord
from bskywordle.game.words import original_answers, word_index
from bskywordle.jobs.estimates import keep_rough_estimates
from bskywordle.jobs.solve.crowd import Day, Decoding, Outcome, load_decoder, solve_day
from bskywordle.models.registry import current_model
from bskywordle.models.simulation import simulate_crowd
from bskywordle.models.storage.metadata import SHIPPED, SHIPPED_FOLDER, read_card
from bskywordle.phrases import counted
from bskywordle.progress import track, warn
from bskywordle.store import open_store, transaction
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares, load_crowd
from bskywordle.store.solves import current_solves
from bskywordle.table_cache import fingerprint
from bskywordle.version import VERSION

_PUZZLE = 1575  # Only a label: the answer is not that day's.
_REGULARS, _EARLIER_DAYS = 5, 20
_HISTORY_DAYS = 120
_MAX_GRIDS = 400  # The smallest crowds have one grid, to give misses to look at.
_THREADS = 2


def solve_demo(size: int, seed: int, decoding: Decoding, answer: str | None = None) -> Outcome:
    """Simulate `size` games and the earlier days of a few regulars, then solve as on any day."""
    word = random.Random(seed).choice(_answers()) if answer is None else answer.lower()
    if word not in word_index():
        raise InputError(f"{answer!r:.40} is not a word that Wordle accepts. Choose another.")
    current_model().prepare()  # Before simulating, so that a first run compiles while it builds.
    earlier = {day: _answer_of(day) for day in range(_PUZZLE - _EARLIER_DAYS, _PUZZLE)}
    answers = {day: other for day, other in earlier.items() if other != word} | {_PUZZLE: word}
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder)) as store:
        with transaction(store):
            for day, solution in answers.items():
                players = size if day == _PUZZLE else _REGULARS
                add_shares(store, simulate_crowd(day, solution, players, seed, regulars=_REGULARS))
                save_answers(store, [Answer(day, solution)], "demo")
        # Like any solve, it sees only the earlier answers.
        return solve_day(store, Day(load_crowd(store, _PUZZLE, True), simulated=True), decoding)


@contextmanager
def demo_history(days: int = _HISTORY_DAYS) -> Iterator[Path]:
    """A folder whose store has the last `days` puzzles. It is cached, since decoding takes time."""
    model = repr(read_card(SHIPPED_FOLDER).checksums)
    folder = cache_folder() / f"demo-{fingerprint(VERSION, model, str(_REGULARS))}"
    with ExitStack() as cleanup:
        try:
            _add_days(folder, days)
        except StorageError:
            warn(f"cannot use the demo's history in {folder}, so this run makes its own.")
            shutil.rmtree(folder, ignore_errors=True)
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            _add_days(folder, days)
        yield folder


def _add_days(folder: Path, days: int) -> None:
    today = todays_puzzle()
    with open_store(folder) as store:
        solved = {solve.puzzle for solve in current_solves(store)}
        missing = [day for day in range(today - days + 1, today + 1) if day not in solved]
        checked = (solved | set(missing)) - {today}
        save_answers(store, [Answer(puzzle, _answer_of(puzzle)) for puzzle in checked], "demo")
        if not missing:
            return
        load_decoder(Decoding())
        for puzzle in track(missing, f"Simulating {counted(len(missing), 'day')}"):
            add_shares(store, _crowd_of(puzzle))
    with ThreadPoolExecutor(_THREADS) as threads:
        solving = threads.map(partial(_solve_stored, folder), missing)
        list(track(solving, "Solving them", len(missing)))


def _crowd_of(puzzle: int) -> list[ShareRecord]:
    size = round(_MAX_GRIDS ** random.Random(puzzle).random())
    return simulate_crowd(puzzle, _answer_of(puzzle), size, seed=0, regulars=_REGULARS)


def _solve_stored(folder: Path, puzzle: int) -> None:
    with open_store(folder) as store:
        day = Day(load_crowd(store, puzzle, True), simulated=True)
        keep_rough_estimates(store, solve_day(store, day, Decoding(model=SHIPPED)).solve)


def _answer_of(puzzle: int) -> str:
    """A made-up answer. None repeats, as in the game."""
    return _answers()[puzzle % len(_answers())]


@cache
def _answers() -> list[str]:
    words = [word for word in original_answers() if not is_offensive(word)]
    return random.Random(0).sample(words, len(words))
