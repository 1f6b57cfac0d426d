"""The player model in plain Python, and a random player over a tiny vocabulary to run it on."""

import math
from collections import defaultdict

import numpy as np

from bskywordle.game.patterns import CODES, WIN
from bskywordle.game.rules import feedback, spell
from bskywordle.models.player.player import STAGE_OF_TURN, PlayerModel
from bskywordle.models.player.policy import (
    CONSISTENT,
    LOOSE,
    PROBE,
    PROBING,
    RETURNED,
    SLIP,
    STARRED,
    STRAYING,
    STRICT,
    WILD,
)


def random_player(words, seed=0):
    """Words past the 64th are rare. Every parameter is random, so that each one matters."""
    rng, size = np.random.default_rng(seed), len(words)
    return PlayerModel(
        order=np.arange(size),
        openers=rng.normal(size=(2, 2, size)),
        propensities=rng.normal(size=(2, 3, size)),
        block_weights=rng.uniform(0.5, 2, (5, 1)),
        style_odds=rng.normal(size=(5, 6, 5)),
        row_odds=rng.normal(size=(243, 5)),
        supply_slope=rng.uniform(0, 1, 5),
        doubt_slope=rng.normal(0, 0.3, (6, 5)),
        insight=rng.uniform(0.01, 0.1, (2, 6)),
        letters=spell(words),
    )


def kind_of(word, clues):
    if all(feedback(guess, word) == pattern for guess, pattern in clues):
        return CONSISTENT
    legal, grey, tried = True, set(), set()
    for guess, pattern in clues:
        shown = [letter for letter, tile in zip(guess, pattern, strict=True) if tile != "0"]
        legal &= all(word.count(letter) >= shown.count(letter) for letter in shown)
        legal &= all(word[at] == guess[at] for at in range(5) if pattern[at] == "2")
        grey |= set(guess) - set(shown)
        tried |= set(guess)
    if legal:
        return SLIP
    if not tried & set(word):
        return PROBE
    return WILD if grey & set(word) else LOOSE


def style_after(style, kind):
    if style == STARRED or (style == STRICT and kind in (CONSISTENT, SLIP)):
        return style
    return {CONSISTENT: RETURNED, SLIP: RETURNED, PROBE: PROBING}.get(kind, STRAYING)


def next_guesses(player, words, clues, star, style):
    """Each word's chance and kind, insight aside."""
    turn, offered = len(clues), defaultdict(dict)
    if not turn:
        weights = np.exp(player.openers[0, star, :64])
        return [(w, p, CONSISTENT) for w, p in zip(words, weights / weights.sum(), strict=False)]
    for at, word in enumerate(words):
        kind = kind_of(word, clues)
        if kind == CONSISTENT:
            offered[kind][word] = math.exp(player.propensities[star, STAGE_OF_TURN[turn], at])
        elif at < 64:
            offered[kind][word] = player.block_weights[kind, 0]
    supply = {kind: sum(weights.values()) for kind, weights in offered.items()}
    odds = {
        kind: math.exp(player.style_odds[style, turn, kind])
        * math.exp(player.row_odds[CODES[clues[-1][1]], kind])
        * supply[kind] ** player.supply_slope[kind]
        * supply[CONSISTENT] ** player.doubt_slope[turn, kind]
        for kind in offered
    }
    return [
        (word, odds[kind] / sum(odds.values()) * weight / supply[kind], kind)
        for kind, weights in offered.items()
        for word, weight in weights.items()
    ]


def grid_chances(player, words, answer, star, most_rows=6):
    """P(grid | answer) for every grid of up to `most_rows`, by playing every possible game."""
    chances = defaultdict(float)

    def play(clues, style, chance):
        rows = tuple(pattern for _, pattern in clues)
        if len(rows) == 6:
            chances[rows] += chance
        if len(rows) == most_rows:
            return
        insight = player.insight[star, len(rows)]
        chances[*rows, WIN] += chance * insight
        for word, share, kind in next_guesses(player, words, clues, star, style):
            weight = chance * (1 - insight) * share
            if word == answer:
                chances[*rows, WIN] += weight
            else:
                play([*clues, (word, feedback(word, answer))], style_after(style, kind), weight)

    play([], STARRED if star else STRICT, 1.0)
    return chances
