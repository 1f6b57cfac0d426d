"""Studies of the first guess. Each takes `answers`, by default the original list."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from bskywordle.errors import InputError
from bskywordle.game.rules import feedback, spell
from bskywordle.play.letters import ALPHABET, distinct_among, position_counts
from bskywordle.play.loops import Floats, Indices
from bskywordle.play.opener_figures import opener_figures
from bskywordle.play.ranking import ranked
from bskywordle.play.words import WordList, five_letters

Measure = Literal[
    "positional", "coverage", "median", "expected", "worst", "entropy", "simulated", "popularity"
]

# Each measure's figure, and its sign where less is better.
_FIGURES: dict[Measure, tuple[str, int]] = {
    "positional": ("positional_score", 1),
    "coverage": ("coverage", 1),
    "median": ("median_left", -1),
    "expected": ("expected_left", -1),
    "worst": ("worst_case", -1),
    "entropy": ("entropy", 1),
    "simulated": ("mean_guesses", -1),
}


@dataclass(frozen=True, slots=True)
class Opener:
    rank: int
    word: str
    is_answer: bool
    popularity: float
    """The share of real games that open with it, as fitted on NYT WordleBot counts."""
    positional_score: int
    coverage: int
    """The answers that share a letter with it."""
    median_left: float
    expected_left: float
    worst_case: int
    entropy: float
    eliminated: float
    """The share of the answers that it rules out, on average."""
    games: int
    """The simulated games behind the next two figures: this opener, then random words that fit."""
    win_rate: float
    mean_guesses: float


@dataclass(frozen=True, slots=True)
class Group:
    """The answers that give one pattern."""

    pattern: str
    words: list[str]


@dataclass(frozen=True, slots=True)
class OpenerProfile:
    opener: Opener
    """Its rank is by expected words left."""
    answers: int
    ranks: dict[Measure, int]
    histogram: dict[int, int]
    """For each number of words left, how many answers leave that many."""
    groups: list[Group] = field(repr=False)
    """Largest first."""


@dataclass(frozen=True, slots=True)
class Narrowing:
    """What one guess leaves of one answer."""

    rank: int
    word: str
    pattern: str
    words_left: int


@dataclass(frozen=True, slots=True)
class LetterMix:
    """The openers that have so many distinct vowels, and so many of S, T and R."""

    vowels: int
    s_t_r: int
    openers: int
    mean_guesses: float
    win_rate: float


def letter_positions(answers: Iterable[str] | None = None) -> dict[str, list[int]]:
    """For each letter, how many answers have it at each of the five positions."""
    counts = position_counts(spell(WordList.of(answers).answers))
    return dict(zip(ALPHABET, counts.T.tolist(), strict=True))


def rank_openers(
    by: Measure = "expected",
    *,
    answers: Iterable[str] | None = None,
    answers_only: bool = False,
    limit: int | None = None,
) -> list[Opener]:
    """Every allowed word, or only the answers, from the best opener down."""
    if by not in get_args(Measure):
        raise InputError(f"{by!r} is not a measure. Choose from {', '.join(get_args(Measure))}.")
    study = _Study(WordList.of(answers), answers_only)
    rows, ranks = study.ranking(by)
    return study.openers(rows[:limit], ranks[:limit])


def profile_opener(word: str, *, answers: Iterable[str] | None = None) -> OpenerProfile:
    """One opener's figures, its rank among all guesses by each measure, and what it leaves."""
    words = WordList.of(answers)
    row = words.row_of(word)
    study = _Study(words, answers_only=False)
    ranks = {by: study.rank_of(row, by) for by in get_args(Measure)}
    groups = defaultdict(list)
    for answer in words.answers:
        groups[feedback(words.guesses[row], answer)].append(answer)
    sizes = Counter(map(len, groups.values()))
    return OpenerProfile(
        opener=study.openers(np.array([row]), np.array([ranks["expected"]]))[0],
        answers=len(words.answers),
        ranks=ranks,
        histogram={size: size * sizes[size] for size in sorted(sizes)},
        groups=[
            Group(pattern, groups[pattern])
            for pattern in sorted(groups, key=lambda pattern: (-len(groups[pattern]), pattern))
        ],
    )


def narrowest_guesses(
    answer: str,
    *,
    answers: Iterable[str] | None = None,
    answers_only: bool = False,
    limit: int | None = None,
) -> list[Narrowing]:
    """The other guesses, from those that leave the fewest words when this is the answer.

    An answer that is not on the list joins it.
    """
    listed = WordList.of(answers)
    row = listed.row_of(answer)
    answer = five_letters(answer)
    words = WordList.of((*listed.answers, answer))
    rows = _rows(words, answers_only)
    rows = rows[rows != row]
    codes = words.codes()
    left = (codes == codes[:, [words.answers.index(answer)]]).sum(axis=1)[rows]
    order, ranks = ranked(-left, np.isin(rows, words.answer_rows()).astype(np.float64))
    return [
        Narrowing(rank, word := words.guesses[rows[at]], feedback(word, answer), int(left[at]))
        for at, rank in zip(order[:limit].tolist(), ranks.tolist(), strict=False)
    ]


def letter_mixes(
    *, answers: Iterable[str] | None = None, answers_only: bool = False
) -> list[LetterMix]:
    """Simulated results by the opener's distinct vowels, and by how many of S, T and R it has."""
    words = WordList.of(answers)
    rows = _rows(words, answers_only)
    figures, letters = opener_figures(words)[rows], spell(words.guesses)[rows]
    vowels, consonants = distinct_among(letters, "aeiou"), distinct_among(letters, "str")
    mixes = []
    for mix in sorted(set(zip(vowels.tolist(), consonants.tolist(), strict=True))):
        cell = figures[(vowels == mix[0]) & (consonants == mix[1])]
        means = float(cell["mean_guesses"].mean()), float(cell["win_rate"].mean())
        mixes.append(LetterMix(mix[0], mix[1], len(cell), *means))
    return mixes


def _rows(words: WordList, answers_only: bool) -> Indices:
    return words.answer_rows() if answers_only else np.arange(len(words.guesses))


class _Study:
    """The figures of the openers that are being compared."""

    def __init__(self, words: WordList, answers_only: bool) -> None:
        from bskywordle.models.registry import current_model

        real = current_model().openers
        self.words = words
        self.rows = _rows(words, answers_only)
        self.figures: NDArray[np.void] = opener_figures(words)
        self.popularity: Floats = np.pad(real / real.sum(), (0, len(words.guesses) - len(real)))

    def ranking(self, by: Measure) -> tuple[Indices, Indices]:
        if by == "popularity":
            scores = self.popularity
        else:
            figure, sign = _FIGURES[by]
            scores = sign * self.figures[figure]
        order, ranks = ranked(scores[self.rows], -self.figures["expected_left"][self.rows])
        return self.rows[order], ranks

    def rank_of(self, row: int, by: Measure) -> int:
        rows, ranks = self.ranking(by)
        return int(ranks[rows == row][0])

    def openers(self, rows: Indices, ranks: Indices) -> list[Opener]:
        answers = frozenset(self.words.answers)
        names = self.figures.dtype.names or ()
        return [
            Opener(
                rank=rank,
                word=(word := self.words.guesses[row]),
                is_answer=word in answers,
                popularity=float(self.popularity[row]),
                **dict(zip(names, figures, strict=True)),
            )
            for row, rank, figures in zip(
                rows.tolist(), ranks.tolist(), self.figures[rows].tolist(), strict=True
            )
        ]
