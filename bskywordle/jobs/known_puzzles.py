"""The puzzles that have both shares and a known answer, from the store or from files."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import NoDataError
from bskywordle.game.answers import Answer, words_of
from bskywordle.game.shares import Share
from bskywordle.game.words import word_index
from bskywordle.jobs.solve.from_files import read_crowds
from bskywordle.jobs.solve.habits import crowd_habits
from bskywordle.models.evaluation.trials import STORE, Puzzle
from bskywordle.models.habits.habit import Habit
from bskywordle.models.storage.files import shipped_model
from bskywordle.store import Store
from bskywordle.store.answers import load_answers
from bskywordle.store.shares import crowd_sizes, load_records

GET_ANSWERS = "Run `bskywordle answers sync`, or `bskywordle answers import FILE`."


def known_answers(store: Store, files: Sequence[Path] = ()) -> dict[int, Answer]:
    """The store's answers, and over them the files'. One that is no allowed word is of no use."""
    answers, report = load_answers(store), ReadReport()
    answers |= {answer.puzzle: answer for path in files for answer in read_answers(path, report)}
    report.warn()
    return {number: answer for number, answer in answers.items() if answer.word in word_index()}


def known_puzzles(
    store: Store,
    answers: Mapping[int, Answer],
    wanted: Collection[int] | None,
    max_shares: int | None,
    files: Sequence[Path] = (),
    habits: bool = True,
) -> list[Puzzle]:
    """Those of the `files`, or with none those of the store. Having none is an error."""
    if files:
        found = [
            puzzle if habits else replace(puzzle, find_habits=None)
            for path in files
            for puzzle in _file_puzzles(store, path, answers)
            if wanted is None or puzzle.number in wanted
        ]
    else:
        found = stored_puzzles(store, answers, wanted, max_shares, habits)
    if not found:
        place = "in the file" if files else "in the store"
        among = "" if wanted is None else " among those asked for"
        shares = "" if files else " Shares come from `bskywordle solve`, or from --from FILE."
        raise NoDataError(
            f"No puzzle {place}{among} has both shares and a known answer. {GET_ANSWERS}{shares}"
        )
    return found


def stored_puzzles(
    store: Store,
    answers: Mapping[int, Answer],
    wanted: Collection[int] | None,
    max_shares: int | None,
    habits: bool = True,
) -> list[Puzzle]:
    """The real crowds and then the simulated ones, oldest first, each with its earliest shares.

    Habits are read when a crowd is decoded, so the store must still be open then.
    """
    puzzles, words = [], words_of(answers)
    model = shipped_model()  # Each decode applies its own model to the games.
    for simulated in (False, True):
        learn = partial(crowd_habits, store, past_answers=words, model=model, simulated=simulated)
        for number in crowd_sizes(store, simulated):
            if number in answers and (wanted is None or number in wanted):
                records = (one for one in load_records(store, number) if one.simulated == simulated)
                earliest = list(islice(records, max_shares))
                puzzles.append(Puzzle(answers[number], earliest, STORE, learn if habits else None))
    return puzzles


def real_if_any(puzzles: Sequence[Puzzle]) -> list[Puzzle]:
    """The real puzzles, or else the simulated ones: one figure never mixes the two."""
    return [puzzle for puzzle in puzzles if not puzzle.simulated] or list(puzzles)


def _file_puzzles(store: Store, path: Path, answers: Mapping[int, Answer]) -> list[Puzzle]:
    """The file's crowds, as `solve --from` would decode them."""
    crowds = read_crowds([path])
    crowds.commonest()  # A file with no shares is refused, with the reason.
    found = {n: crowds.crowd(n) for n in sorted(crowds.sizes.keys() & answers.keys())}
    words, games = words_of(answers), defaultdict(list)
    for crowd in found.values():
        for record in crowd.records:
            games[crowd.simulated, record.share.player].append(record.share)

    def learn(simulated: bool, shares: Sequence[Share]) -> Mapping[str, Habit]:
        more = (game for one in shares if one.player for game in games[simulated, one.player])
        return crowd_habits(store, shares, words, shipped_model(), simulated, more)

    name = path.name.partition(".")[0] or "file"
    return [
        Puzzle(answers[number], crowd.records, name, partial(learn, crowd.simulated))
        for number, crowd in found.items()
    ]
