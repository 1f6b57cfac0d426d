"""Compiled loops that play games by the policy, and that list real games' moves for fitting."""

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.compiling import compiled_kernel, kernel_part
from bskywordle.game.patterns import MAX_GUESSES, WORD_LENGTH
from bskywordle.models.player.bitsets import (
    BLOCK,
    Bits,
    Lexicon,
    as_int,
    fill_tiles,
    narrow,
    reset_clues,
)
from bskywordle.models.player.particle_filter import (
    NO_GUESS,
    Beam,
    Move,
    force_guess,
    resample,
    start_game,
    update_rates,
    weigh_continuations,
)
from bskywordle.models.player.policy import (
    CONSISTENT,
    KINDS,
    STARRED,
    STRICT,
    Policy,
    next_style,
    words_by_kind,
)


@compiled_kernel
def fill_games(
    lexicon: Lexicon,
    policy: Policy,
    beam: Beam,
    answers: Indices,
    starred: Indices,
    draws: Floats,
    openers: Indices,
    patterns: Indices,
    games: Indices,
) -> None:
    """Play a game for each answer into `games`, which holds `NO_GUESS`.

    `openers[game, turn]` is `NO_GUESS` to leave the choice to the player, or earns its pattern.
    """
    for block in range(len(beam.behind)):
        beam.behind[block] = lexicon.everything[block]
    for game in range(len(answers)):
        answer, star, pattern = answers[game], starred[game], as_int(0)
        if game == 0 or answer != answers[game - 1]:
            fill_tiles(lexicon, answer, beam.tiles)
        start_game(lexicon, beam, star)
        for turn in range(MAX_GUESSES):
            forced = turn < openers.shape[1] and openers[game, turn] != NO_GUESS
            if not forced and draws[game, turn, 0] < policy.insight[star, turn]:
                games[game, turn] = answer
                break
            move = Move(star, turn, pattern, len(lexicon.everything))
            update_rates(lexicon, policy, beam, move)
            total = weigh_continuations(policy, beam, move)
            resample(policy, beam, move, total, draws[game, turn, 1])
            if forced:
                force_guess(beam, turn, openers[game, turn])
            games[game, turn] = beam.last_guess[turn + 1, 0]
            if games[game, turn] == answer:
                break
            pattern = patterns[game, turn] if forced else _pattern_of(beam.tiles, games[game, turn])


@kernel_part
def _contains(bits: np.uint64, word: int) -> bool:
    return bool(bits >> np.uint64(word % BLOCK) & np.uint64(1))


@kernel_part
def _pattern_of(tiles: Bits, word: int) -> int:
    pattern = 0
    for position in range(WORD_LENGTH):
        for colour in range(3):
            if _contains(tiles[position, colour, word // BLOCK], word):
                pattern = 3 * pattern + colour
    return pattern


@compiled_kernel
def fill_moves(
    lexicon: Lexicon,
    games: Indices,
    grids: NDArray[np.uint8],
    starred: Indices,
    clues: Bits,
    kinds: Bits,
    facts: Indices,
) -> None:
    """For every guess after an opener, in order: the words of each kind, the style and its kind.

    The kind is `KINDS` for a rare word that ignores a clue, which the policy never plays.
    """
    blocks, move = len(lexicon.everything), 0
    for game in range(len(games)):
        reset_clues(lexicon, clues[0])
        style = STARRED if starred[game] else STRICT
        for turn in range(1, MAX_GUESSES):
            word, now = games[game, turn], clues[turn % 2]
            if word == NO_GUESS:
                break
            pattern = as_int(grids[game, turn - 1])
            narrow(lexicon, clues[(turn - 1) % 2], games[game, turn - 1], pattern, now, blocks)
            _sort_into_kinds(now, lexicon.common_blocks, kinds[move])
            kind = 0
            while kind < KINDS and not _contains(kinds[move, kind, word // BLOCK], word):
                kind += 1
            facts[move, 0], facts[move, 1] = style, kind
            style = next_style(style, kind)
            move += 1


@kernel_part
def _sort_into_kinds(clues: Bits, common_blocks: int, kinds: Bits) -> None:
    for block in range(kinds.shape[1]):
        for kind in range(KINDS if block < common_blocks else CONSISTENT + 1):
            kinds[kind, block] = words_by_kind(clues, block)[kind]
