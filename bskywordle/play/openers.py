"""Studies of the first guess. Each takes `answers`, by default the original list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.errors import InputError
from bskywordle.features.tables import feedback_table
from bskywordle.game.offensive import is_offensive
from bskywordle.game.patterns import PATTERNS
from bskywordle.game.words import allowed_words, index_of, word_letters
from bskywordle.play.letters import ALPHABET, VOWELS, distinct_among, position_counts
from bskywordle.play.opener_measures import opener_measures
from bskywordle.play.rankings import first, ranked
from bskywordle.play.state import answer_indices, columns_of, inoffensive
from bskywordle.play.terms import MEASURES, Measure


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

    def figure(self, measure: Measure) -> str:
        return format(getattr(self, MEASURES[measure].field), MEASURES[measure].style)


@dataclass(frozen=True, slots=True)
class Group:
    """The answers that give one pattern."""

    pattern: str
    words: list[str]

    @property
    def words_to_show(self) -> list[str]:
        return [word for word in self.words if not is_offensive(word)]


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


class RankedFigure(NamedTuple):
    """One opener's figure in a comparison."""

    text: str
    leads: bool = False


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
    counts = position_counts(word_letters()[answer_indices(answers)])
    return dict(zip(ALPHABET, counts.T.tolist(), strict=True))


def rank_openers(
    by: Measure = "expected",
    *,
    answers: Iterable[str] | None = None,
    answers_only: bool = False,
    limit: int | None = None,
) -> list[Opener]:
    """The inoffensive words, or only those that are answers, from the best opener down."""
    if by not in MEASURES:
        raise InputError(f"{by!r} is not a measure. Choose from {', '.join(MEASURES)}.")
    listed = answer_indices(answers)
    figures = opener_measures(listed)
    words, ranks = _ranking(by, figures, inoffensive(_compared(listed, answers_only)))
    return _openers(words[first(limit)], ranks[first(limit)], figures, listed)


def profile_opener(
    word: str, *, answers: Iterable[str] | None = None, answers_only: bool = False
) -> OpenerProfile:
    """One opener's figures, what it leaves, and its ranks among all guesses or the answers."""
    opener, listed = index_of(word), answer_indices(answers)
    figures = opener_measures(listed)
    compared = np.union1d(inoffensive(_compared(listed, answers_only)), [opener])
    ranks = {}
    for by in MEASURES:
        words, places = _ranking(by, figures, compared)
        ranks[by] = int(places[words == opener][0])
    groups = defaultdict(list)
    for answer, code in zip(listed, feedback_table()[opener, listed], strict=True):
        groups[PATTERNS[code]].append(allowed_words()[answer])
    sizes = Counter(map(len, groups.values()))
    return OpenerProfile(
        opener=_openers(np.array([opener]), np.array([ranks["expected"]]), figures, listed)[0],
        answers=len(listed),
        ranks=ranks,
        histogram={size: size * sizes[size] for size in sorted(sizes)},
        groups=[
            Group(pattern, groups[pattern])
            for pattern in sorted(groups, key=lambda pattern: (-len(groups[pattern]), pattern))
        ],
    )


def side_by_side(profiles: Sequence[OpenerProfile]) -> dict[str, list[RankedFigure]]:
    """Each figure's label, and its value and rank for each opener."""
    rows = {}
    for measure, figure in MEASURES.items():
        ranks = [profile.ranks[measure] for profile in profiles]
        rows[figure.label] = [
            RankedFigure(
                f"{profile.opener.figure(measure)} #{rank:,}", rank == min(ranks) < max(ranks)
            )
            for profile, rank in zip(profiles, ranks, strict=True)
        ]
    rows["Simulated games won"] = [RankedFigure(f"{one.opener.win_rate:.1%}") for one in profiles]
    rows["Answers eliminated"] = [RankedFigure(f"{one.opener.eliminated:.1%}") for one in profiles]
    return rows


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
    target = index_of(answer)
    listed = np.union1d(answer_indices(answers), [target])
    guesses = np.setdiff1d(inoffensive(_compared(listed, answers_only)), [target])
    codes = feedback_table()[:, target]
    left = (columns_of(feedback_table(), listed) == codes[:, None]).sum(axis=1)
    order, ranks = ranked(guesses, -left[guesses])
    return [
        Narrowing(rank, allowed_words()[guess], PATTERNS[codes[guess]], int(left[guess]))
        for guess, rank in zip(
            guesses[order][first(limit)], ranks[first(limit)].tolist(), strict=True
        )
    ]


def letter_mixes(
    *, answers: Iterable[str] | None = None, answers_only: bool = False
) -> list[LetterMix]:
    """Simulated results by the opener's distinct vowels, and by how many of S, T and R it has."""
    listed = answer_indices(answers)
    words = _compared(listed, answers_only)
    figures, letters = opener_measures(listed)[words], word_letters()[words]
    vowels, consonants = distinct_among(letters, VOWELS), distinct_among(letters, "str")
    mixes = []
    for mix in sorted(set(zip(vowels.tolist(), consonants.tolist(), strict=True))):
        cell = figures[(vowels == mix[0]) & (consonants == mix[1])]
        means = float(cell["mean_guesses"].mean()), float(cell["win_rate"].mean())
        mixes.append(LetterMix(mix[0], mix[1], len(cell), *means))
    return mixes


def _compared(listed: Indices, answers_only: bool) -> Indices:
    return listed if answers_only else np.arange(len(allowed_words()))


def _popularity() -> Floats:
    from bskywordle.models.registry import current_model

    openers = current_model().openers
    return openers / float(openers.sum())


def _ranking(by: Measure, figures: NDArray[np.void], words: Indices) -> tuple[Indices, Indices]:
    scores = _popularity() if by == "popularity" else figures[MEASURES[by].field]
    order, ranks = ranked(words, MEASURES[by].sign * scores[words])
    return words[order], ranks


def _openers(
    words: Indices, ranks: Indices, figures: NDArray[np.void], listed: Indices
) -> list[Opener]:
    names = figures.dtype.names or ()
    columns = ranks, words, np.isin(words, listed), _popularity()[words], figures[words]
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [
        Opener(rank, allowed_words()[word], *traits, **dict(zip(names, values, strict=True)))
        for rank, word, *traits, values in rows
    ]
