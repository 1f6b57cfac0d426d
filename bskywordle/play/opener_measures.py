"""Every opener's measures against a list of answers, worked out once and cached."""

from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.features.tables import feedback_table
from bskywordle.game.patterns import CODES, WORD_LENGTH
from bskywordle.game.words import word_letters
from bskywordle.play.letters import positional_scores
from bskywordle.play.loops import Codes, group_sizes, random_play_lengths
from bskywordle.play.simulator import LOST_GAME_GUESSES
from bskywordle.play.state import columns_of
from bskywordle.progress import track
from bskywordle.table_cache import cached_table, fingerprint

_METHOD_VERSION = "1"  # Raise it when a figure's definition changes, to retire cached tables.
_ROUNDS = 2
_LEADERS, _LEADER_ROUNDS = 200, 40  # The leaders differ by little, so they need more games.
_BLOCKS = 64


def opener_measures(answers: Indices) -> NDArray[np.void]:
    """A record for each allowed word, with the fields of `Opener` that depend on the answers."""
    key = fingerprint(_METHOD_VERSION, word_letters(), answers)
    return cached_table("opener_measures", key, lambda: _build(answers))


def _build(answers: Indices) -> NDArray[np.void]:
    codes, total = columns_of(feedback_table(), answers), len(answers)
    sizes, lengths = group_sizes(codes), _game_lengths(codes, codes[answers])
    fractions, games = sizes / total, lengths.sum(axis=1)
    expected_left = (sizes * fractions).sum(axis=1)
    figures: dict[str, NDArray[Any]] = {
        "positional_score": positional_scores(word_letters(), word_letters()[answers]),
        "coverage": total - sizes[:, CODES["0" * WORD_LENGTH]],
        "median_left": _median_left(sizes, total),
        "expected_left": expected_left,
        "worst_case": sizes.max(axis=1),
        "entropy": (fractions * np.log2(total / np.maximum(sizes, 1))).sum(axis=1),
        "eliminated": 1 - expected_left / total,
        "games": games,
        "win_rate": 1 - lengths[:, -1] / games,
        "mean_guesses": _mean_guesses(lengths),
    }
    return np.rec.fromarrays(
        list(figures.values()), [(name, one.dtype) for name, one in figures.items()]
    )


def _median_left(sizes: NDArray[np.int32], total: int) -> Floats:
    """The median over the answers: a group of n words is n answers that each leave n."""
    ascending = np.sort(sizes, axis=1)
    covered = ascending.cumsum(axis=1)
    rows = np.arange(len(sizes))
    low, high = (
        ascending[rows, (covered > middle).argmax(axis=1)]
        for middle in ((total - 1) // 2, total // 2)
    )
    medians: Floats = (low + high) / 2
    return medians


def _game_lengths(codes: Codes, among: Codes) -> NDArray[np.int64]:
    def play(openers: Indices, rounds: int, description: str) -> NDArray[np.int64]:
        def block(part: Indices) -> list[NDArray[np.int64]]:
            return [random_play_lengths(codes[row], among, rounds, row) for row in part.tolist()]

        with ThreadPoolExecutor(cpu_count()) as pool:
            blocks = pool.map(block, np.array_split(openers, _BLOCKS))
            return np.array([row for done in track(blocks, description, _BLOCKS) for row in done])

    lengths = play(np.arange(len(codes)), _ROUNDS, "Playing every opener")
    leaders = np.argsort(_mean_guesses(lengths), kind="stable")[:_LEADERS]
    lengths[leaders] = play(leaders, _LEADER_ROUNDS, "Playing the leaders again")
    return lengths


def _mean_guesses(lengths: NDArray[np.int64]) -> Floats:
    means: Floats = lengths @ np.arange(1, LOST_GAME_GUESSES + 1) / lengths.sum(axis=1)
    return means
