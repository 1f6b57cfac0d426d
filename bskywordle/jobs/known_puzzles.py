"""Puzzles whose answers are known, from the store or from files."""

from collections.abc import Mapping
from pathlib import Path

from bskywordle.game.answers import Answer
from bskywordle.jobs.from_file import read_crowds
from bskywordle.models.puzzles import Puzzle, group_puzzles
from bskywordle.store import Store
from bskywordle.store.shares import crowd_sizes, load_records

GET_ANSWERS = "Run `bskywordle answers sync`, or `bskywordle answers import FILE`."
_MOST_RECORDS = 1000  # Of a puzzle. It bounds the memory that a large store takes.


def stored_puzzles(
    store: Store, answers: Mapping[int, Answer], most_records: int = _MOST_RECORDS
) -> list[Puzzle]:
    """Oldest first, each with its earliest shares. Real and simulated crowds stay apart."""
    numbers = (crowd_sizes(store).keys() | crowd_sizes(store, simulated=True)) & answers.keys()
    return [
        Puzzle(puzzle.answer, puzzle.records[:most_records], puzzle.source)
        for number in sorted(numbers)
        for puzzle in group_puzzles(load_records(store, number), answers, "store")
    ]


def file_puzzles(path: Path, answers: Mapping[int, Answer], wanted: range | None) -> list[Puzzle]:
    """The file's crowds, as `solve --from` would decode them."""
    crowds = read_crowds([path], wanted)
    crowds.commonest()  # A file with no shares is refused, with the reason.
    records = (record for number in list(crowds.records) for record in crowds.crowd(number).records)
    return group_puzzles(records, answers, path.name.partition(".")[0] or "file")
