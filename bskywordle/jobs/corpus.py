"""The corpus of real games that the shipped model is built from, and how it is split."""

from dataclasses import dataclass
from pathlib import Path

from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.posts import read_shares
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import InputError
from bskywordle.game.answers import Answer
from bskywordle.models.puzzles import Puzzle, Trial, draw_trials, group_puzzles

SETS = {
    "reddit": {1: 3, 2: 3, 3: 3, 5: 8, 10: 8, 25: 4, 50: 1, 100: 2},
    "tweets": {1: 30, 2: 30, 3: 30, 5: 80, 10: 100, 25: 50, 90: 20, 300: 4},
    "groups": {1: 1, 3: 1, 5: 2, 10: 1},
    "stitched": {5: 3, 10: 4, 25: 2, 100: 1, 300: 1},
}
"""For each set and crowd size, the most crowds that a held-out puzzle is measured on."""
_FIRST_GROUP_PUZZLE = 800  # Earlier ones have too few grids.
_ANSWERS, _WORDLEBOT = "answers.csv", "wordlebot.parquet"


@dataclass(frozen=True)
class Corpus:
    answers: dict[int, Answer]
    puzzles: list[Puzzle]
    wordlebot: Path


def is_for_fitting(puzzle: int) -> bool:
    """Multiples of three are kept for judging releases, so not even their answers are used."""
    return puzzle % 3 != 0 and not is_held_out(puzzle)


def is_held_out(puzzle: int) -> bool:
    """Whether the shipped model is measured on the puzzle, and so never fitted or tuned on it."""
    return puzzle % 9 in (2, 8)


def is_measured(puzzle: Puzzle) -> bool:
    too_early = puzzle.source == "groups" and puzzle.number < _FIRST_GROUP_PUZZLE
    return is_held_out(puzzle.number) and not too_early


def held_out_trials(corpus: Corpus, seed: int) -> list[Trial]:
    return [
        trial
        for puzzle in filter(is_measured, corpus.puzzles)
        for trial in draw_trials([puzzle], SETS[puzzle.source], seed)
    ]


def read_corpus(folder: Path) -> Corpus:
    files = {name: folder / f"{name}.jsonl.gz" for name in SETS}
    for path in (folder / _ANSWERS, folder / _WORDLEBOT, *files.values()):
        if not path.is_file():
            raise InputError(
                f"{folder} has no {path.name}, so it is not the corpus. "
                "docs/method.md lists the corpus's files."
            )
    answers = {answer.puzzle: answer for answer in read_answers(folder / _ANSWERS, ReadReport())}
    puzzles = [
        puzzle
        for name, path in files.items()
        for puzzle in group_puzzles(read_shares(path, ReadReport()), answers, name)
    ]
    return Corpus(answers, puzzles, folder / _WORDLEBOT)
