"""The feedback rule, from which everything else follows, and its vectorised form."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bskywordle.game.patterns import WORD_LENGTH


def feedback(guess: str, answer: str) -> str:
    """The pattern that `guess` earns. Greens claim their letters first, then yellows in order."""
    unclaimed = [wanted for played, wanted in zip(guess, answer, strict=True) if played != wanted]
    tiles = []
    for played, wanted in zip(guess, answer, strict=True):
        if played == wanted:
            tiles.append("2")
        elif played in unclaimed:
            unclaimed.remove(played)
            tiles.append("1")
        else:
            tiles.append("0")
    return "".join(tiles)


def spell(words: Sequence[str]) -> NDArray[np.uint8]:
    """Lower-case words as a (words, 5) array of letters, with a = 0."""
    letters = np.frombuffer("".join(words).encode("ascii"), dtype=np.uint8)
    return (letters - np.uint8(ord("a"))).reshape(-1, WORD_LENGTH)


def feedback_codes(guesses: NDArray[np.uint8], answers: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The pattern code of every spelled guess (rows) against every spelled answer (columns)."""
    played = np.ascontiguousarray(guesses.T)[:, :, None]
    wanted = np.ascontiguousarray(answers.T)[:, None, :]
    missed = played != wanted
    codes = np.zeros(missed.shape[1:], dtype=np.uint8)
    for position in range(WORD_LENGTH):
        unclaimed = np.zeros(codes.shape, dtype=np.int8)
        for other in range(WORD_LENGTH):
            unclaimed += (played[position] == wanted[other]) & missed[other]
        for earlier in range(position):
            unclaimed -= (played[position] == played[earlier]) & missed[earlier]
        codes *= 3
        codes += (~missed[position]).view(np.uint8) * np.uint8(2)
        codes += missed[position] & (unclaimed > 0)
    return codes
