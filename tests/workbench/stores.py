"""Stores of simulated games, for tests of training and backtests."""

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


def fill(store, puzzles, first=FIRST, simulated=True, answers=True, **crowd):
    for number, word in enumerate(ANSWERS[:puzzles], first):
        records = [
            ShareRecord(f"{number}:{at}:{simulated}", share, "test", simulated=simulated)
            for at, share in enumerate(games(number, word, **crowd))
        ]
        add_shares(store, [replace(one, sender=one.share.player) for one in records])
        save_answers(store, [Answer(number, word)] * answers, "test")
