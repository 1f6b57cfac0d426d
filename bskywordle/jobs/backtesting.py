"""The backtest job: replay puzzles with known answers, and save the report."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import NoDataError
from bskywordle.game.answers import Answer, words_of
from bskywordle.jobs.known_puzzles import GET_ANSWERS, file_puzzles, stored_puzzles
from bskywordle.models.backtesting import backtest
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.puzzles import Puzzle, draw_trials
from bskywordle.models.reports import Backtest
from bskywordle.phrases import counted
from bskywordle.store import Store
from bskywordle.store.answers import load_answers
from bskywordle.store.backtests import save_backtest
from bskywordle.terminal import notify


@dataclass(frozen=True, slots=True)
class Replay:
    """What to replay, and how."""

    sizes: Sequence[int]
    methods: Sequence[Method]
    crowds: int
    """The most crowds of each size from one puzzle."""
    files: Sequence[Path] = ()
    """With none, the store is replayed."""
    answers_file: Path | None = None
    puzzles: range | None = None
    history: bool = True
    seed: int = 0


def run_backtest(store: Store, model: Model, replay: Replay) -> Backtest:
    answers = load_answers(store) | _file_answers(replay.answers_file)
    puzzles = _puzzles(store, answers, replay)
    trials = draw_trials(puzzles, dict.fromkeys(replay.sizes, replay.crowds), replay.seed)
    largest = max(len(puzzle.records) for puzzle in puzzles)
    if not trials:
        raise NoDataError(
            f"The largest crowd has {counted(largest, 'grid')}. Give --grids {largest} or fewer."
        )
    if skipped := [str(size) for size in replay.sizes if size > largest]:
        notify(f"No crowd has {' or '.join(skipped)} grids: the largest has {largest:,}.")
    history = words_of(answers) if replay.history else None
    report = backtest(trials, model, replay.methods, history, replay.seed)
    save_backtest(store, asdict(report))
    return report


def _file_answers(path: Path | None) -> dict[int, Answer]:
    if path is None:
        return {}
    report = ReadReport()
    answers = {answer.puzzle: answer for answer in read_answers(path, report)}
    report.warn()
    return answers


def _puzzles(store: Store, answers: dict[int, Answer], replay: Replay) -> list[Puzzle]:
    wanted = {n: known for n, known in answers.items() if not replay.puzzles or n in replay.puzzles}
    if replay.files:
        found = [p for path in replay.files for p in file_puzzles(path, wanted, replay.puzzles)]
    else:
        found = stored_puzzles(store, wanted, max(replay.sizes) * replay.crowds)
    if not found:
        place = "in the file" if replay.files else "in the store"
        among = " among those asked for" if replay.puzzles else ""
        shares = (
            "" if replay.files else " Shares come from `bskywordle solve`, or from --from FILE."
        )
        raise NoDataError(
            f"No puzzle {place}{among} has both shares and a known answer. {GET_ANSWERS}{shares}"
        )
    return found
