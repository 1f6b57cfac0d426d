"""Simulated crowds that are unlike those the model was fitted on. No fitted model has a part."""

from functools import cache

import numpy as np
from wordfreq import top_n_list

from bskywordle.game.patterns import MAX_GUESSES, PATTERNS, WIN, can_happen
from bskywordle.game.rules import feedback, feedback_codes, spell
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words, word_index

PUZZLE = 1900


@cache
def vocabulary(language):
    """A language's five-letter words, commonest first."""
    words = [w for w in top_n_list(language, 60_000) if len(w) == 5 and w.isascii() and w.isalpha()]
    return tuple(w for w in words if language != "en" or w in word_index())


def games(words, answer, size, rng, *, opener=None, taste=1.0, careless=0.15):
    """Players who guess among the `words` that fit. With no `taste` they have no favourites."""
    words = list(dict.fromkeys([*words, answer]))
    letters, liking = spell(words), (200.0 + np.arange(len(words))) ** -taste
    shares = []
    for _ in range(size):
        fitting, rows = np.arange(len(words)), []
        while len(rows) < MAX_GUESSES and WIN not in rows:
            offered = fitting if rng.random() >= careless else np.arange(len(words))
            guess = words[rng.choice(offered, p=liking[offered] / liking[offered].sum())]
            guess = guess if rows else opener or guess
            rows.append(feedback(guess, answer))
            codes = feedback_codes(spell([guess]), letters[fitting])[0]
            fitting = fitting[codes == PATTERNS.index(rows[-1])]
        shares.append(Share(PUZZLE, tuple(rows)))
    return shares


def clone(language, size, rng):
    """A clone in another language, on a day when its answer is no English word."""
    words = vocabulary(language)
    answer = rng.choice([word for word in words[:1000] if word not in word_index()])
    return games(words, answer, size, rng)


def one_opener(answer, opener, size, rng):
    return games(vocabulary("en"), answer, size, rng, opener=opener)


def bots(answer, size, rng):
    """They play any allowed word that fits."""
    return games(allowed_words(), answer, size, rng, taste=0, careless=0)


def random_grids(size, rng, colours=(1 / 3, 1 / 3, 1 / 3), greener=0.0):
    """Rows of independent tiles: grey, yellow or green by `colours`, or by each column's own.

    With `greener`, each row has so much more green than the one above it.
    """
    rows = [row for row in PATTERNS if can_happen(row) and row != WIN]
    tiles = np.array([list(map(int, row)) for row in rows])

    def grid():
        for turn in range(rng.integers(2, MAX_GUESSES + 1)):
            odds = np.broadcast_to(colours, (5, 3)) + np.array([0, 0, greener * turn])
            chances = odds[np.arange(5), tiles].prod(axis=1)
            yield str(rng.choice(rows, p=chances / chances.sum()))

    return [Share(PUZZLE, (*grid(), WIN)[:MAX_GUESSES]) for _ in range(size)]


def drawings(size, rng):
    """Pictures in one colour or two, most of them symmetrical."""

    def picture():
        colours = list(rng.choice(["01", "02", "12", "012"]))
        tiles = rng.choice(colours, (MAX_GUESSES - 1, 5))
        if rng.random() < 0.7:
            tiles[:, 3:] = tiles[:, 1::-1]
        if rng.random() < 0.4:
            tiles[3:] = tiles[1::-1]
        rows = [row for row in map("".join, tiles) if can_happen(row) and row != WIN]
        return Share(PUZZLE, (*rows, WIN))

    return [picture() for _ in range(size)]
