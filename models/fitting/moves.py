"""Every guess after an opener, with the choice that its player faced."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bskywordle.game.patterns import WIN_CODE
from bskywordle.models.fitting.games import Games
from bskywordle.models.player.filtering import NO_GUESS
from bskywordle.models.player.lexicon import BLOCK, CLUE_SETS, Bits
from bskywordle.models.player.player import Player
from bskywordle.models.player.playing import Indices, fill_replays
from bskywordle.models.player.policy import CONSISTENT, KINDS, LOOSE, PROBE

_GAMES_AT_ONCE = 2000


@dataclass(frozen=True)
class Moves:
    """Words are numbered by their bits in the player's lexicon."""

    word: Indices
    kind: Indices
    style: Indices
    turn: Indices
    starred: Indices
    last_pattern: Indices
    won: NDArray[np.bool_]
    imputed: NDArray[np.bool_]
    offered: Any
    """Sparse [move, word]: the words of the kind chosen if it was a probe or loose, else none."""
    consistent: Any
    """Sparse [move, word]: the consistent words."""
    block_counts: NDArray[np.uint8]
    """[move, kind, common block]: how many words of each kind the block held."""


def replay(player: Player, games: Games) -> Moves:
    """The games' moves, but for the few rare words that the policy never plays."""
    bits = np.where(games.guesses == NO_GUESS, NO_GUESS, player.bit_of[games.guesses])
    starts = range(0, len(games), _GAMES_AT_ONCE)
    parts = [_replay(player, games, bits, slice(at, at + _GAMES_AT_ONCE)) for at in starts]
    facts, offered, consistent, block_counts = zip(*parts, strict=True)
    style, kind = np.concatenate(facts).T
    game, last_turn = np.nonzero(bits[:, 1:] != NO_GUESS)
    playable = np.flatnonzero(kind < KINDS)
    game, turn = game[playable], last_turn[playable] + 1
    return Moves(
        word=bits[game, turn],
        kind=kind[playable],
        style=style[playable],
        turn=turn,
        starred=games.starred[game],
        last_pattern=games.rows[game, turn - 1].astype(np.intp),
        won=games.rows[game, turn] == WIN_CODE,
        imputed=games.imputed[game],
        offered=sparse.vstack(offered, format="csr")[playable],
        consistent=sparse.vstack(consistent, format="csr")[playable],
        block_counts=np.concatenate(block_counts)[playable],
    )


def _replay(player: Player, games: Games, bits: Indices, part: slice) -> tuple[Any, ...]:
    lexicon = player.lexicon
    count, blocks = int((bits[part, 1:] != NO_GUESS).sum()), len(lexicon.everything)
    kinds = np.zeros((count, KINDS, blocks), dtype=np.uint64)
    facts = np.empty((count, 2), dtype=np.intp)
    scratch = np.empty((2, CLUE_SETS, blocks), dtype=np.uint64)
    fill_replays(lexicon, bits[part], games.rows[part], games.starred[part], scratch, kinds, facts)
    probing = np.isin(facts[:, 1], (PROBE, LOOSE)) & ~games.imputed[part].all()
    offered = np.where(probing[:, None], kinds[np.arange(count), facts[:, 1] % KINDS], np.uint64(0))
    words = len(player.order)
    counts = np.bitwise_count(kinds[:, :, : lexicon.common_blocks])
    return facts, _as_sparse(offered, words), _as_sparse(kinds[:, CONSISTENT], words), counts


def _as_sparse(sets: Bits, words: int) -> Any:
    row, block = np.nonzero(sets)
    members = np.unpackbits(sets[row, block].view(np.uint8), bitorder="little")
    which, bit = np.divmod(np.flatnonzero(members), BLOCK)
    starts = np.concatenate([[0], np.bitwise_count(sets).sum(axis=1).cumsum()]).astype(np.int32)
    columns = (block[which] * BLOCK + bit).astype(np.int32)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(sets), words))
