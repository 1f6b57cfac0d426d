"""Games as arrays: those whose guesses are known, and those whose guesses are drawn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bskywordle.arrays import Floats, Indices
from bskywordle.features.crowd import NO_ROW, gather
from bskywordle.game.patterns import CODES, MAX_GUESSES, WIN_CODE
from bskywordle.game.rules import feedback
from bskywordle.game.shares import ShareRecord
from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.player.bitsets import BLOCK, CLUE_SETS, Bits
from bskywordle.models.player.particle_filter import NO_GUESS
from bskywordle.models.player.player import ERAS, PlayerModel, era_of
from bskywordle.models.player.policy import CONSISTENT, KINDS
from bskywordle.models.player.rollouts import fill_moves
from bskywordle.models.posterior.shared_opener import opener_members

_IMPUTATION_PARTICLES = 32
_GAMES_PER_BATCH = 2000


@dataclass(frozen=True)
class Games:
    guesses: Indices
    """[game, turn], padded with `NO_GUESS`."""
    rows: NDArray[np.uint8]
    starred: Indices
    imputed: NDArray[np.bool_]
    openers: Floats
    """[era, starred, word]: how often each word opened, or is expected to have."""

    def __len__(self) -> int:
        return len(self.guesses)

    def __add__(self, other: "Games") -> "Games":
        names = [field.name for field in fields(self) if field.name != "openers"]
        joined = {n: np.concatenate([getattr(self, n), getattr(other, n)]) for n in names}
        return Games(**joined, openers=self.openers + other.openers)


def has_guesses(record: ShareRecord, answer: str) -> bool:
    """Whether the record's guesses are allowed words that paint its grid."""
    guesses = record.guesses or ()
    return all(guess in word_index() for guess in guesses) and record.share.rows == tuple(
        feedback(guess, answer) for guess in guesses
    )


def known_games(puzzles: Iterable[Puzzle], limit: int | None = None) -> Games:
    """The games whose guesses are known, or `limit` of them, evenly spaced."""
    records = [r for p in puzzles for r in p.records if has_guesses(r, p.answer.word)]
    if limit and len(records) > limit:
        records = [records[at * len(records) // limit] for at in range(limit)]
    guesses = [[word_index()[guess] for guess in record.guesses or ()] for record in records]
    openers = _no_openers()
    for record, words in zip(records, guesses, strict=True):
        if len(words) > 1:  # A first-guess win is more often a cheat than an opener.
            openers[era_of(record.share.puzzle), int(record.share.hard_mode), words[0]] += 1
    return _games(records, guesses, openers, imputed=False)


def imputed_games(player: PlayerModel, puzzles: Iterable[Puzzle], limit: int, seed: int) -> Games:
    """Guesses drawn, given the answer, for up to `limit` of the grids that came without any."""
    rng = np.random.default_rng(seed)
    bare = [(r, p.answer.word) for p in puzzles for r in _own_openers(p) if not r.guesses]
    records, guesses, openers = [], [], _no_openers()
    for index in np.sort(rng.permutation(len(bare))[:limit]):
        record, answer = bare[index][0], word_index()[bare[index][1]]
        share = record.share
        histories, chances = player.histories(gather([share]), answer, _IMPUTATION_PARTICLES, index)
        if len(chances):
            records.append(record)
            guesses.append([*rng.choice(histories, p=chances), answer][:MAX_GUESSES])
        if histories.size:
            np.add.at(openers[era_of(share.puzzle), int(share.hard_mode)], histories[:, 0], chances)
    return _games(records, guesses, openers, imputed=True)


def _own_openers(puzzle: Puzzle) -> Sequence[ShareRecord]:
    """The records of those who chose their first guess themselves, as far as one can tell."""
    crowd = gather(record.share for record in puzzle.records)
    if (members := opener_members(crowd)) is None:
        return puzzle.records
    agreed = crowd.rows[members][0, 0]
    return [record for record in puzzle.records if CODES[record.share.rows[0]] != agreed]


def _no_openers() -> Floats:
    return np.zeros((ERAS, 2, len(allowed_words())))


def _games(
    records: Sequence[ShareRecord], guesses: list[list[int]], openers: Floats, imputed: bool
) -> Games:
    words = np.full((len(records), MAX_GUESSES), NO_GUESS)
    rows = np.full(words.shape, NO_ROW, dtype=np.uint8)
    for game, (record, played) in enumerate(zip(records, guesses, strict=True)):
        words[game, : len(played)] = played
        rows[game, : len(played)] = [CODES[row] for row in record.share.rows]
    starred = np.array([record.share.hard_mode for record in records], dtype=np.intp)
    return Games(words, rows, starred, np.full(len(records), imputed), openers)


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
    consistent: Any
    """Sparse [move, word]: the consistent words."""
    block_counts: NDArray[np.uint8]
    """[move, kind, common block]: how many words of each kind the block held."""


def moves_of(player: PlayerModel, games: Games) -> Moves:
    """The games' moves, except those with the few rare words that the policy never plays."""
    bits, common = _as_bits(player, games), player.lexicon.common_blocks
    facts, consistent, block_counts = [], [], []
    for found, kinds in words_on_offer(player, games):
        facts.append(found)
        consistent.append(as_sparse(kinds[:, CONSISTENT], len(player.order)))
        block_counts.append(np.bitwise_count(kinds[:, :, :common]))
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
        consistent=sparse.vstack(consistent, format="csr")[playable],
        block_counts=np.concatenate(block_counts)[playable],
    )


def words_on_offer(player: PlayerModel, games: Games) -> Iterator[tuple[Indices, Bits]]:
    """In batches, since it is large: each move's style and kind, and the words of every kind."""
    bits, lexicon = _as_bits(player, games), player.lexicon
    for start in range(0, len(games), _GAMES_PER_BATCH):
        at = slice(start, start + _GAMES_PER_BATCH)
        count, blocks = int((bits[at, 1:] != NO_GUESS).sum()), len(lexicon.everything)
        kinds = np.zeros((count, KINDS, blocks), dtype=np.uint64)
        facts = np.empty((count, 2), dtype=np.intp)
        scratch = np.empty((2, CLUE_SETS, blocks), dtype=np.uint64)
        fill_moves(lexicon, bits[at], games.rows[at], games.starred[at], scratch, kinds, facts)
        yield facts, kinds


def _as_bits(player: PlayerModel, games: Games) -> Indices:
    return np.where(games.guesses == NO_GUESS, NO_GUESS, player.bit_of[games.guesses])


def as_sparse(sets: Bits, words: int) -> Any:
    row, block = np.nonzero(sets)
    members = np.unpackbits(sets[row, block].view(np.uint8), bitorder="little")
    which, bit = np.divmod(np.flatnonzero(members), BLOCK)
    starts = np.concatenate([[0], np.bitwise_count(sets).sum(axis=1).cumsum()]).astype(np.int32)
    columns = (block[which] * BLOCK + bit).astype(np.int32)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(sets), words))
