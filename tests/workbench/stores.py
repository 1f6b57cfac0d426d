"""Stores of simulated games, for tests of training and backtests."""

import sqlite3
from contextlib import closing
from dataclasses import replace

from bskywordle.game.answers import Answer
from bskywordle.game.offensive import is_offensive
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.game.words import original_answers
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.simulation import play_games, simulate_crowd
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares

FIRST = 1989  # Newer than every puzzle that the shipped model was trained on.
OPENERS = ("jumbo", "vixen", "glyph", "waltz")
ANSWERS = [word for word in original_answers()[5::70] if not is_offensive(word)]


def games(number, word, each=1, players=False):
    """`each` bare grids for each of four openers that the shipped model does not expect."""
    return [
        Share(number, tuple(feedback(guess, word) for guess in game), player=player)
        for opener in OPENERS
        for at, game in enumerate(play_games([word] * each, number, opener=opener))
        for player in [f"{opener}-{at}" if players else None]
    ]


def puzzles_played_by(model, seed, size=150):
    return [
        Puzzle(Answer(700 + n, word), simulate_crowd(700 + n, word, size, seed, model), "made up")
        for n, word in enumerate(original_answers()[seed::100])
    ]


def original_database(path, days):
    """A made-up wordle.db. `days` gives each puzzle's answer and its number of posts."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE posts (post_text TEXT, wordle_id BIGINT)")
        database.execute(
            "CREATE TABLE solutions (word TEXT, norm_score FLOAT, is_solution BOOLEAN, wordle_id)"
        )
        for number, (word, size) in days.items():
            posts = [(one.share.to_text(), number) for one in simulate_crowd(number, word, size, 0)]
            database.executemany("INSERT INTO posts VALUES (?, ?)", posts)
            ranked = [("mummy", 2.1, False, number), (word, 2.0, True, number)]
            database.executemany("INSERT INTO solutions VALUES (?, ?, ?, ?)", ranked)


def fill(store, puzzles, first=FIRST, simulated=True, answers=True, **crowd):
    for number, word in enumerate(ANSWERS[:puzzles], first):
        records = [
            ShareRecord(f"{number}:{at}:{simulated}", share, "test", simulated=simulated)
            for at, share in enumerate(games(number, word, **crowd))
        ]
        add_shares(store, [replace(one, sender=one.share.player) for one in records])
        save_answers(store, [Answer(number, word)] * answers, "test")
