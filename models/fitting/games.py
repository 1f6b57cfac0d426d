"""Games as arrays: those whose guesses are known, and those whose guesses are drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from bskywordle.features.crowd import NO_ROW, gather
from bskywordle.game.patterns import CODES, MAX_GUESSES
from bskywordle.game.rules import feedback
from bskywordle.game.shares import ShareRecord
from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.clubs import club_members
from bskywordle.models.player.filtering import NO_GUESS
from bskywordle.models.player.player import ERAS, Player, era_of
from bskywordle.models.player.playing import Indices
from bskywordle.models.player.policy import Floats
from bskywordle.models.puzzles import Puzzle

_IMPUTATION_WIDTH = 32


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


def known_games(puzzles: Iterable[Puzzle], most: int | None = None) -> Games:
    """The games whose guesses are known, or `most` of them, evenly spaced."""
    records = [r for p in puzzles for r in p.records if has_guesses(r, p.answer.word)]
    if most and len(records) > most:
        records = [records[at * len(records) // most] for at in range(most)]
    guesses = [[word_index()[guess] for guess in record.guesses or ()] for record in records]
    openers = _no_openers()
    for record, words in zip(records, guesses, strict=True):
        if len(words) > 1:  # A first-guess win is more often a cheat than an opener.
            openers[era_of(record.share.puzzle), int(record.share.hard_mode), words[0]] += 1
    return _games(records, guesses, openers, imputed=False)


def imputed_games(player: Player, puzzles: Iterable[Puzzle], most: int, seed: int) -> Games:
    """Guesses drawn, given the answer, for up to `most` of the grids that came without any."""
    rng = np.random.default_rng(seed)
    bare = [(r, p.answer.word) for p in puzzles for r in _own_openers(p) if not r.guesses]
    records, guesses, openers = [], [], _no_openers()
    for index in np.sort(rng.permutation(len(bare))[:most]):
        record, answer = bare[index][0], word_index()[bare[index][1]]
        share = record.share
        histories, chances = player.histories(gather([share]), answer, _IMPUTATION_WIDTH, index)
        if len(chances):
            records.append(record)
            guesses.append([*rng.choice(histories, p=chances), answer][:MAX_GUESSES])
        if histories.size:
            np.add.at(openers[era_of(share.puzzle), int(share.hard_mode)], histories[:, 0], chances)
    return _games(records, guesses, openers, imputed=True)


def _own_openers(puzzle: Puzzle) -> Sequence[ShareRecord]:
    """The records of those who chose their first guess themselves, as far as one can tell."""
    crowd = gather(record.share for record in puzzle.records)
    if (members := club_members(crowd)) is None:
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
