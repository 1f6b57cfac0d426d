"""A particle filter that estimates P(grid | answer). A particle is a weighted sequence of guesses.

At each row, every particle's continuations are summed exactly, then resampled to about `width`:
one above a threshold keeps its weight, and the others are sampled systematically. The estimate is
unbiased at any width, and becomes exact as the width grows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats
from bskywordle.compiling import compiled_kernel, kernel_part
from bskywordle.game.patterns import MAX_GUESSES, WIN_CODE, WORD_LENGTH
from bskywordle.models.player.bitsets import (
    BLOCK,
    CLUE_SETS,
    Bits,
    Lexicon,
    aligned_sets,
    as_int,
    bit_count,
    blocks_for,
    fill_tiles,
    guesses_behind,
    lowest_bit,
    narrow,
    reset_clues,
)
from bskywordle.models.player.policy import (
    CONSISTENT,
    KINDS,
    PROBE,
    STARRED,
    STRICT,
    Policy,
    consistent_weight,
    fill_rates,
    next_style,
    weigh_other_kinds,
    words_by_kind,
)

NO_GUESS = -1


class Beam(NamedTuple):
    """The particles, as [turn about to be played, particle], and the filter's scratch space."""

    width: int
    tiles: Bits
    behind: Bits
    """The guesses that earn the current row."""
    clues: Bits
    weight: Floats
    style: NDArray[np.intp]
    parent: NDArray[np.intp]
    last_guess: NDArray[np.intp]
    size: NDArray[np.intp]
    kind_weights: Floats
    rates: Floats
    continuations: Floats
    """[particle, kind]: the weight that continues through words of that kind."""


class Move(NamedTuple):
    """The turn that the particles are about to play."""

    starred: int
    turn: int
    last_pattern: int
    blocks: int


def new_beam(lexicon: Lexicon, width: int) -> Beam:
    blocks, room = len(lexicon.everything), width + 2
    particles = (MAX_GUESSES + 1, room)
    return Beam(
        width=width,
        tiles=aligned_sets((WORD_LENGTH, 3), blocks),
        behind=np.empty(blocks, dtype=np.uint64),
        clues=aligned_sets((2, room, CLUE_SETS), blocks),
        weight=np.empty(particles),
        style=np.empty(particles, dtype=np.intp),
        parent=np.empty(particles, dtype=np.intp),
        last_guess=np.empty(particles, dtype=np.intp),
        size=np.empty(MAX_GUESSES + 1, dtype=np.intp),
        kind_weights=np.empty(KINDS),
        rates=np.empty((room, KINDS)),
        continuations=np.empty((room, KINDS)),
    )


@compiled_kernel
def fill_likelihoods(
    lexicon: Lexicon,
    policy: Policy,
    beam: Beam,
    answers: NDArray[np.intp],
    openers: NDArray[np.intp],
    grids: NDArray[np.uint8],
    starred: NDArray[np.intp],
    draws: Floats,
    likelihoods: Floats,
) -> None:
    """Set `likelihoods[answer, grid, row]` to the chance of the grid as far as that row.

    Where an answer's opener is not `NO_GUESS`, it is given as the word behind every first row.
    `draws` holds a uniform number for each grid and row. `beam` is left with the particles of the
    last grid, weighted by their share of its likelihood.
    """
    for index in range(len(answers)):
        answer = answers[index]
        if index == 0 or answer != answers[index - 1]:
            fill_tiles(lexicon, answer, beam.tiles)
        for grid in range(len(grids)):
            blocks = blocks_for(lexicon, answer, grids[grid], beam.tiles, beam.behind)
            start_game(lexicon, beam, starred[grid])
            total, last_pattern, turn = 0.0, as_int(0), 0
            for turn in range(MAX_GUESSES):
                move = Move(starred[grid], turn, last_pattern, blocks)
                last_pattern = as_int(grids[grid, turn])
                if turn == 0 and openers[index] != NO_GUESS:
                    if last_pattern == WIN_CODE:  # No row follows.
                        total = 1.0
                        break
                    force_guess(beam, 0, openers[index])
                    likelihoods[index, grid, turn] = 1.0
                    continue
                update_rates(lexicon, policy, beam, move)
                if last_pattern == WIN_CODE:
                    total = _weigh_wins(policy, beam, move, answer)
                    break
                guesses_behind(beam.tiles, last_pattern, beam.behind, blocks)
                total = weigh_continuations(policy, beam, move)
                if total == 0:
                    break
                resample(policy, beam, move, total / beam.width, draws[grid, turn])
                likelihoods[index, grid, turn] = total
            for row in range(turn, MAX_GUESSES):
                likelihoods[index, grid, row] = total


@kernel_part
def start_game(lexicon: Lexicon, beam: Beam, starred: int) -> None:
    reset_clues(lexicon, beam.clues[0, 0])
    beam.size[0], beam.weight[0, 0] = 1, 1.0
    beam.style[0, 0] = STARRED if starred else STRICT
    for kind in range(KINDS):
        beam.rates[0, kind] = kind == CONSISTENT  # The openers' weights already sum to one.


@kernel_part
def force_guess(beam: Beam, turn: int, guess: int) -> None:
    """Make `guess` the one history after `turn`."""
    after = turn + 1
    beam.size[after], beam.weight[after, 0], beam.style[after, 0] = 1, 1.0, beam.style[turn, 0]
    beam.parent[after, 0], beam.last_guess[after, 0] = 0, guess


@kernel_part
def update_rates(lexicon: Lexicon, policy: Policy, beam: Beam, move: Move) -> None:
    """Update each particle's clue sets, and from them its rate for each kind of word."""
    starred, turn, last_pattern, blocks = move
    weights = policy.word_weights[starred, turn]
    kind_weights, everything = beam.kind_weights, lexicon.everything
    for particle in range(beam.size[turn] if turn else 0):
        clues = beam.clues[turn % 2, particle]
        before = beam.clues[(turn - 1) % 2, beam.parent[turn, particle]]
        narrow(lexicon, before, beam.last_guess[turn, particle], last_pattern, clues, blocks)
        kind_weights[CONSISTENT] = consistent_weight(clues, everything, weights, blocks)
        weigh_other_kinds(clues, everything, policy.block_weights, kind_weights)
        style = beam.style[turn, particle]
        fill_rates(policy, kind_weights, style, turn, last_pattern, beam.rates[particle])


@kernel_part
def _weigh_wins(policy: Policy, beam: Beam, move: Move, answer: int) -> float:
    insight = policy.insight[move.starred, move.turn]
    propensity = policy.word_weights[move.starred, move.turn, answer]
    total, fixed = 0.0, policy.fixed_chances[move.turn]
    for particle in range(beam.size[move.turn]):
        found = (1 - fixed) * beam.rates[particle, CONSISTENT] * propensity
        found += fixed * (policy.fixed_words[move.turn] == answer)
        beam.weight[move.turn, particle] *= insight + (1 - insight) * found
        total += beam.weight[move.turn, particle]
    return total


@kernel_part
def weigh_continuations(policy: Policy, beam: Beam, move: Move) -> float:
    """The total weight of going on with a word in `beam.behind`, leaving out insight."""
    starred, turn, _, blocks = move
    weights = policy.word_weights[starred, turn]
    total = 0.0
    for particle in range(beam.size[turn]):
        clues, continuations = beam.clues[turn % 2, particle], beam.continuations[particle]
        continuations[CONSISTENT] = consistent_weight(clues, beam.behind, weights, blocks)
        weigh_other_kinds(clues, beam.behind, policy.block_weights, continuations)
        carried = beam.weight[turn, particle] * (1 - policy.insight[starred, turn])
        total += carried * _fixed_chance(policy, beam, turn)
        for kind in range(KINDS):
            beam.rates[particle, kind] *= carried * (1 - policy.fixed_chances[turn])
            continuations[kind] *= beam.rates[particle, kind]
            total += continuations[kind]
    return total


@kernel_part
def resample(policy: Policy, beam: Beam, move: Move, spacing: float, draw: float) -> None:
    """Make the next particles: continuations above `spacing`, and one per `spacing` of the rest."""
    beam.size[move.turn + 1] = 0
    to_next = spacing * draw
    for kind in range(KINDS):
        for particle in range(beam.size[move.turn]):
            if beam.continuations[particle, kind] <= to_next:
                to_next -= beam.continuations[particle, kind]
            else:
                to_next = _resample_kind(policy, beam, move, particle, kind, spacing, to_next)
    turn, fixed = move.turn, _fixed_chance(policy, beam, move.turn)
    for particle in range(beam.size[turn] if fixed else 0):
        weight = beam.weight[turn, particle] * (1 - policy.insight[move.starred, turn]) * fixed
        to_next = _offer(
            beam, turn, particle, policy.fixed_words[turn], as_int(PROBE), weight, spacing, to_next
        )


@kernel_part
def _fixed_chance(policy: Policy, beam: Beam, turn: int) -> float:
    """The chance of the turn's fixed word, if it earns the row."""
    word = policy.fixed_words[turn]
    earns = beam.behind[word // BLOCK] >> np.uint64(word % BLOCK) & np.uint64(1)
    return float(policy.fixed_chances[turn] * earns)


@kernel_part
def _resample_kind(
    policy: Policy, beam: Beam, move: Move, particle: int, kind: int, spacing: float, to_next: float
) -> float:
    starred, turn, _, blocks = move
    clues, rate = beam.clues[turn % 2, particle], beam.rates[particle, kind]
    weights = policy.word_weights[starred, turn]
    for block in range(blocks if kind == CONSISTENT else policy.block_weights.shape[1]):
        bits = words_by_kind(clues, block)[kind] & beam.behind[block]
        shared = 0.0 if kind == CONSISTENT else rate * policy.block_weights[kind, block]
        if kind != CONSISTENT and shared * bit_count(bits) <= to_next:
            to_next -= shared * bit_count(bits)
            continue
        while bits:
            word = block * BLOCK + lowest_bit(bits)
            bits &= bits - np.uint64(1)
            weight = rate * weights[word] if kind == CONSISTENT else shared
            if weight < spacing and weight <= to_next:
                to_next -= weight
            else:
                to_next = _offer(beam, turn, particle, word, kind, weight, spacing, to_next)
    return to_next


@kernel_part
def _offer(
    beam: Beam,
    turn: int,
    parent: int,
    word: int,
    kind: int,
    weight: float,
    spacing: float,
    to_next: float,
) -> float:
    """Keep a continuation that is heavy or drawn. Returns the weight left to the next draw."""
    if weight < spacing:
        to_next -= weight
        if to_next >= 0:
            return to_next
        to_next += spacing
    child = beam.size[turn + 1]
    beam.size[turn + 1] += 1
    beam.weight[turn + 1, child] = max(weight, spacing)
    beam.style[turn + 1, child] = next_style(beam.style[turn, parent], kind)
    beam.parent[turn + 1, child], beam.last_guess[turn + 1, child] = parent, word
    return to_next
