"""The assistant: the words that fit the clues, what to guess next, and what to sacrifice."""

from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.errors import InputError
from bskywordle.game.offensive import is_offensive
from bskywordle.game.words import allowed_words, word_letters
from bskywordle.phrases import counted
from bskywordle.play.clues import Clues, read_letters, read_places
from bskywordle.play.letters import ALPHABET, distinct_among, presence
from bskywordle.play.priors import checked_prior, is_likely
from bskywordle.play.rankings import check_weight, first, rank_guesses, ranked
from bskywordle.play.search import SHOWN_DECIMALS
from bskywordle.play.state import GameState, is_obscure
from bskywordle.play.terms import Rank


@dataclass(frozen=True, slots=True)
class WordLeft:
    word: str
    probability: float
    likely: bool


@dataclass(frozen=True, slots=True)
class Suggestion:
    rank: int
    word: str
    score: float | None
    """Expected guesses from here for `best` (None past those searched), bits for `entropy`, and
    otherwise a share of all the words' scores."""
    probability: float
    """The chance that it is the answer: 0 for a word that the clues rule out."""
    likely: bool
    obscure: bool


@dataclass(frozen=True, slots=True)
class Sacrifice:
    """A guess played to test letters and not to win."""

    rank: int
    word: str
    points: int | None
    """None where no letters were asked for."""
    entropy: float
    """The bits that it reveals about the words left."""
    letters: str
    """The wanted letters that it tests, or else the ones that are still in doubt."""
    obscure: bool


@dataclass(frozen=True, slots=True)
class Advice:
    ranking: Rank
    hard_mode: bool
    solved: bool
    turns_left: int
    words_left: int
    likely_left: int
    suggestions: list[Suggestion]
    """Best first, and empty once the game is over."""
    words: list[WordLeft] = field(repr=False)
    """Every word that fits the clues, likeliest first."""

    @property
    def words_to_show(self) -> list[WordLeft]:
        """`words` without the offensive ones, unless one is the likeliest of all."""
        return self.words[:1] + [left for left in self.words[1:] if not is_offensive(left.word)]

    @property
    def withheld_note(self) -> str | None:
        withheld = self.words_left - len(self.words_to_show)
        return f"Not shown: {counted(withheld, 'offensive word')}." if withheld else None


def suggest(
    clues: Clues,
    rank: Rank = "best",
    *,
    weight: float = 0.5,
    hard_mode: bool = False,
    all_words: bool = False,
    limit: int | None = 10,
    prior: Floats | None = None,
) -> Advice:
    """The words left and the best next guesses: familiar ones, unless `all_words`.

    The prior is by default today's.
    """
    if rank not in get_args(Rank):
        raise InputError(f"{rank!r} is not a ranking. Choose from {', '.join(get_args(Rank))}.")
    check_weight(weight)
    prior = checked_prior(prior)
    state = GameState.from_clues(clues, prior, hard_mode, all_words)
    chances = state.chances()
    likely = is_likely(prior, chances)
    spelling = allowed_words()
    suggestions = []
    if clues.turns_left and not clues.solved:
        guesses, ranks, scores = (
            part[first(limit)].tolist() for part in rank_guesses(state, rank, weight)
        )
        suggestions = [
            Suggestion(
                rank=place,
                word=spelling[guess],
                score=None if np.isnan(score) else score,
                probability=float(chances[guess]),
                likely=bool(likely[guess]),
                obscure=bool(is_obscure()[guess]),
            )
            for guess, place, score in zip(guesses, ranks, scores, strict=True)
        ]
    return Advice(
        ranking=rank,
        hard_mode=hard_mode,
        solved=clues.solved,
        turns_left=clues.turns_left,
        words_left=len(state.words),
        likely_left=int(likely.sum()),
        suggestions=suggestions,
        words=[
            WordLeft(spelling[word], float(chances[word]), bool(likely[word]))
            for word in state.words.tolist()
        ],
    )


def sacrifice_words(
    clues: Clues,
    letters: str = "",
    places: str = "",
    *,
    hard_mode: bool = False,
    all_words: bool = False,
    limit: int | None = 10,
    prior: Floats | None = None,
) -> list[Sacrifice]:
    """Words with the most wanted `letters` (`"wnfr"`) and wanted `places` (`"t1"`).

    With neither, the words that cannot be the answer and tell the most about those that can.
    """
    wanted, placed = read_letters(letters), read_places(places)
    state = GameState.from_clues(clues, checked_prior(prior), hard_mode, all_words)
    guesses = state.guesses
    bits = state.entropies(guesses)
    if wanted or placed:
        spelled = word_letters()[guesses]
        points = distinct_among(spelled, wanted)
        for letter, at in placed:
            points += spelled[:, at] == ALPHABET.index(letter)
        scores = points.astype(np.float64)
    else:
        present = presence(word_letters()[state.words])
        in_doubt = np.flatnonzero(present.any(axis=0) & ~present.all(axis=0))
        points, wanted = None, "".join(ALPHABET[at] for at in in_doubt)
        scores = np.where(np.isin(guesses, state.words), 0, bits.round(SHOWN_DECIMALS))
    order, ranks = ranked(guesses, scores, bits.round(SHOWN_DECIMALS))
    useful = order[: np.count_nonzero(scores)][first(limit)]
    return [
        Sacrifice(
            rank=rank,
            word=(word := allowed_words()[guesses[index]]),
            points=None if points is None else int(points[index]),
            entropy=float(bits[index]),
            letters=_tested(word, wanted, placed),
            obscure=bool(is_obscure()[guesses[index]]),
        )
        for index, rank in zip(useful.tolist(), ranks.tolist(), strict=False)
    ]


def _tested(word: str, wanted: str, placed: list[tuple[str, int]]) -> str:
    hits = (letter for at, letter in enumerate(word) if letter in wanted or (letter, at) in placed)
    return "".join(dict.fromkeys(hits))
