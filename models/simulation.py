"""Games and crowds played by the player model. Nothing here was posted by a person."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Indices
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.game.words import allowed_word, allowed_words, index_of
from bskywordle.models.model import Model
from bskywordle.models.player.particle_filter import NO_GUESS
from bskywordle.models.player.player import ERAS, PlayerModel, era_of
from bskywordle.models.storage.files import checked_model

_STARRED_FRACTION = 0.11  # As among the players whom WordleBot counts.
_LOYAL_FRACTION = 0.7


def play_games(
    answers: Sequence[str],
    seed: int,
    hard_mode: bool = False,
    opener: str | Sequence[str] | None = None,
    model: Model | None = None,
) -> list[tuple[str, ...]]:
    """The guesses of one game for each answer. A lost game has six and ends on another word.

    `opener` fixes the first guess, or the first few.
    """
    words = [opener] if isinstance(opener, str) else opener or []
    starred = np.full(len(answers), hard_mode)
    openers = np.tile(list(map(index_of, words)) or [NO_GUESS], (len(answers), 1))
    player, rng = checked_model(model).player, np.random.default_rng(seed)
    return _play(player, answers, starred, openers, ERAS - 1, rng)


def simulate_crowd(
    puzzle: int, answer: str, size: int, seed: int, model: Model | None = None, *, regulars: int = 0
) -> list[ShareRecord]:
    """`size` games of one puzzle, each marked as simulated and with its guesses.

    The first `regulars` games have players, who are the same on every puzzle with that `seed`.
    Most of them keep an opener.
    """
    answer = allowed_word(answer)
    player, rng = checked_model(model).player, np.random.default_rng([seed, puzzle])
    starred, openers = rng.random(size) < _STARRED_FRACTION, np.full(size, NO_GUESS)
    count = min(regulars, size)
    starred[:count], openers[:count] = _regulars(player, count, seed)
    games = _play(player, [answer] * size, starred, openers[:, None], era_of(puzzle), rng)
    return [
        ShareRecord(
            key=f"simulated:{puzzle}:{seed}:{number}",
            share=Share(
                puzzle,
                tuple(feedback(guess, answer) for guess in guesses),
                bool(star),
                f"simulated-{number + 1}" if number < regulars else None,
            ),
            source="simulation",
            simulated=True,
            guesses=guesses,
        )
        for number, (guesses, star) in enumerate(zip(games, starred, strict=True))
    ]


def _regulars(player: PlayerModel, count: int, seed: int) -> tuple[NDArray[np.bool_], Indices]:
    """Whether each plays in hard mode, and their opener or `NO_GUESS`."""
    star, loyal, choice = np.random.default_rng(seed).random((count, 3)).T
    words = player.common_words
    popularity = (np.exp(player.openers[-1, 0, words]) * ~offensive_mask()[words]).cumsum()
    openers = words[np.searchsorted(popularity, choice * popularity[-1])]
    return star < _STARRED_FRACTION, np.where(loyal < _LOYAL_FRACTION, openers, NO_GUESS)


def _play(
    player: PlayerModel,
    answers: Sequence[str],
    starred: NDArray[np.bool_],
    openers: Indices,
    era: int,
    rng: np.random.Generator,
) -> list[tuple[str, ...]]:
    """A game is played again if its player chose an offensive word."""
    targets = np.array([index_of(answer) for answer in answers], dtype=np.intp)
    games, left = np.full((len(targets), MAX_GUESSES), NO_GUESS), np.arange(len(targets))
    while len(left):
        games[left] = player.play(targets[left], starred[left], era, rng, openers[left])
        chosen = (games != NO_GUESS) & (games != targets[:, None])
        chosen[:, : openers.shape[1]] &= openers == NO_GUESS
        left = np.flatnonzero((offensive_mask()[games] & chosen).any(axis=1))
    words = allowed_words()
    return [tuple(words[guess] for guess in game if guess != NO_GUESS) for game in games.tolist()]
