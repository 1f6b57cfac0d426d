"""Rebuilding the shipped model from the corpus, and measuring it on the puzzles held out."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import polars as pl

from bskywordle.folders import replacing
from bskywordle.game.answers import words_of
from bskywordle.jobs.corpus import Corpus, held_out_trials, is_for_fitting, read_corpus
from bskywordle.models.backtesting import backtest
from bskywordle.models.building import build_model
from bskywordle.models.cards import SHIPPED
from bskywordle.models.methods import Method
from bskywordle.models.model_files import load_model, save_model
from bskywordle.models.reports import MEASUREMENTS, Backtest

_SEED = 0


def rebuild(corpus_folder: Path, into: Path) -> Backtest:
    corpus = read_corpus(corpus_folder)
    into.mkdir(parents=True, exist_ok=True)  # A folder that cannot be made should fail at once.
    words = words_of(corpus.answers)
    fit_on = set(filter(is_for_fitting, words))
    model = build_model(corpus.puzzles, pl.scan_parquet(corpus.wordlebot), words, fit_on, _SEED)
    save_model(replace(model, version=SHIPPED), into, _SEED)
    return measure(corpus, into)


def measure(corpus: Corpus, folder: Path) -> Backtest:
    """Backtest the model as it was saved, with no answer history, and keep the report beside it."""
    report = backtest(held_out_trials(corpus, _SEED), load_model(folder), Method, None, _SEED)
    with replacing(folder / MEASUREMENTS) as file:
        file.write(json.dumps(asdict(report), separators=(",", ":")).encode())
    for path in folder.glob("[!.]*"):
        path.chmod(0o644)  # These files are packaged, for every user of a machine.
    return report
