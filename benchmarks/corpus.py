"""The corpus of real games, for the benchmarks that measure accuracy."""

import os
from functools import cache
from pathlib import Path

from benchmarks.rebuild.corpus import Corpus, is_held_out, read_corpus
from bskywordle.models.evaluation.trials import Puzzle


def corpus_folder() -> Path:
    return Path(os.environ.get("BSKYWORDLE_CORPUS", "../shared/data"))


@cache
def corpus() -> Corpus:
    return read_corpus(corpus_folder())


def held_out_puzzles(source: str) -> list[Puzzle]:
    return [puzzle for puzzle in corpus().puzzles(is_held_out) if puzzle.source == source]
