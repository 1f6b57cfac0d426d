"""Fitting the model to ship, and measuring it on the puzzles held out."""

import json
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.rebuild.build import build_model
from benchmarks.rebuild.corpus import (
    Corpus,
    group_puzzles,
    is_for_fitting,
    is_held_out,
    read_corpus,
)
from bskywordle.folders import replacing
from bskywordle.game.answers import words_of
from bskywordle.models.evaluation.backtest import backtest
from bskywordle.models.evaluation.metrics import MEASUREMENTS, Backtest
from bskywordle.models.evaluation.trials import Puzzle, Trial, draw_trials
from bskywordle.models.methods import Method
from bskywordle.models.storage.files import load_model, save_model
from bskywordle.models.storage.metadata import SHIPPED

SETS = {
    "reddit": {1: 3, 2: 3, 3: 3, 5: 8, 10: 8, 25: 4, 100: 2},
    "regulars": {1: 6, 2: 5, 3: 4, 5: 4},
    "tweets": {1: 15, 3: 30, 5: 80, 10: 100, 25: 50, 90: 20, 300: 4},
    "chats": {3: 1, 5: 2, 10: 1},
    "leagues": {5: 2, 10: 1},
    "stitched": {10: 4, 25: 2, 300: 1},
}
"""For each set and crowd size, the most crowds that a held-out puzzle is measured on."""

_SEED = 0
_MAX_TWEETS_PER_PUZZLE = 8000  # In fitting. Three puzzles would otherwise outweigh all others.


def rebuild(corpus_folder: Path, into: Path) -> Backtest:
    corpus = read_corpus(corpus_folder)
    into.mkdir(parents=True, exist_ok=True)  # A folder that cannot be made should fail at once.
    words = words_of(corpus.answers)
    model = build_model(
        _fitting_puzzles(corpus),
        corpus.regulars(is_for_fitting, is_for_fitting),
        pl.scan_parquet(corpus.wordlebot),
        words,
        set(filter(is_for_fitting, words)),
        _SEED,
    )
    save_model(replace(model, version=SHIPPED), into, _SEED)
    return measure(corpus, into)


def _fitting_puzzles(corpus: Corpus) -> list[Puzzle]:
    """The real crowds, with the larger sample of tweets on the days that it covers."""
    larger = {
        puzzle.number: replace(
            puzzle, records=puzzle.records[:: len(puzzle.records) // _MAX_TWEETS_PER_PUZZLE + 1]
        )
        for puzzle in group_puzzles(corpus.records["players-tweets"], corpus.answers, "tweets")
    }
    return [
        larger.get(puzzle.number, puzzle) if puzzle.source == "tweets" else puzzle
        for puzzle in corpus.puzzles(is_for_fitting)
        if not puzzle.simulated
    ]


def measure(corpus: Corpus, folder: Path) -> Backtest:
    """Backtest the model as it was saved, with no answer history, and keep the report beside it."""
    report = backtest(_held_out_trials(corpus), load_model(folder), Method, None, _SEED)
    with replacing(folder / MEASUREMENTS) as file:
        file.write(json.dumps(report.figures(), separators=(",", ":")).encode())
    for path in folder.glob("[!.]*"):
        path.chmod(0o644)  # These files are packaged, for every user of a machine.
    return report


def _held_out_trials(corpus: Corpus) -> list[Trial]:
    puzzles = corpus.puzzles(is_held_out) + corpus.regulars(is_held_out, lambda _: True)
    return [trial for p in puzzles for trial in draw_trials([p], SETS[p.source], _SEED)]
