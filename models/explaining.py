"""Why an answer won, and which words probably lie behind the tiles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.errors import InputError
from bskywordle.features.crowd import checked_shares, gather
from bskywordle.features.tables import possible_patterns
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.patterns import CODES, PATTERN_COUNT, PATTERNS, WIN_CODE
from bskywordle.game.rules import feedback_codes
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words, index_of, word_letters
from bskywordle.models.decoding import Decoder
from bskywordle.models.habits.habit import Habit
from bskywordle.models.habits.learning import crowd_with_regulars
from bskywordle.models.model import Model
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.outliers import STRAY_FRACTIONS
from bskywordle.models.storage.files import checked_model

_MAX_GRIDS = 300
_PARTICLES_TO_COMPARE, _MAX_PARTICLES_TO_COMPARE = 3000, 100  # For all the grids, and for one.
_PARTICLES_TO_READ = 500
_PARTICLES_FOR_EVERY_WORD = 8
_MIN_KNOWN_CHANCE = 0.7

MASKED = "*****"
"""In place of a guess, where only an offensive word paints the row."""


@dataclass(frozen=True, slots=True)
class Guess:
    word: str
    probability: float


@dataclass(frozen=True, slots=True)
class Separator:
    """A pattern that speaks for one word against another."""

    pattern: str
    count: int
    bits: float
    """Its rows' share of the log likelihood ratio. Each bit doubles the odds."""
    impossible: bool
    """Whether no allowed guess gives it against the other word."""
    guesses: tuple[str, ...]
    """The likeliest guesses behind it, against the word that it speaks for."""


@dataclass(frozen=True, slots=True)
class LikelyGame:
    guesses: tuple[str, ...]
    """One likely game, a word for each row."""
    rows: tuple[tuple[Guess, ...], ...]
    """For each row, its likeliest words in the light of the whole grid."""


@dataclass(frozen=True, slots=True)
class KnownOpener:
    """A regular's first row, read with their usual opener."""

    player: str
    opener: str
    probability: float
    pattern: str
    words_left: int
    """How many of the allowed words give that opener this pattern."""
    rules_out_rival: bool


def separating_patterns(
    shares: Iterable[Share],
    winner: str,
    rival: str,
    count: int = 5,
    model: Model | None = None,
    *,
    habits: Mapping[str, Habit] | None = None,
    past_answers: Mapping[int, str] | None = None,
) -> list[Separator]:
    """The patterns that most favour `winner` over `rival`, strongest first.

    A row is judged given the rows above it. A large crowd is judged by a sample, scaled up.
    """
    model, shares = checked_model(model), checked_shares(shares)
    crowd, pair = crowd_with_regulars(shares, habits), (index_of(winner), index_of(rival))
    decoder = Decoder(crowd, model, past_answers, habits=habits or {})
    openers = [decoder.shared_opener_under(word) for word in pair]
    sample, ratios = _ratios_by_row(decoder, pair, openers)
    ours, theirs = np.log2((1 - STRAY_FRACTIONS[0]) * ratios + STRAY_FRACTIONS[0])
    by_row = np.diff(ours - theirs, prepend=0) * len(crowd.rows) / len(sample)
    bits = np.bincount(sample.crowd.rows.ravel(), by_row.ravel(), PATTERN_COUNT)[:WIN_CODE]
    seen, possible = crowd.row_counts(), possible_patterns()
    strongest = top_k(np.asarray(bits, dtype=np.float64), count)
    patterns = [PATTERNS[code] for code in strongest]
    opener = None if openers[0] is None else allowed_words()[openers[0]]
    guesses = guesses_behind_patterns(
        patterns, winner, 3, model, crowd=shares, shared_opener=opener
    )
    return [
        Separator(
            pattern=PATTERNS[code],
            count=int(seen[code]),
            bits=float(bits[code]),
            impossible=not possible[code, pair[1]],
            guesses=tuple(g.word for g in guesses[PATTERNS[code]]),
        )
        for code in strongest
        if bits[code] > 0 and possible[code, pair[0]]
    ]


def _ratios_by_row(
    decoder: Decoder, pair: tuple[int, int], openers: Sequence[int | None]
) -> tuple[Likelihood, Floats]:
    """A sample, and its ratios as [word, grid, row]. Each word has its own shared opener."""
    if (shared := decoder.suspected_opener) and openers != [None, None]:
        particles = _particles_for(shared.likelihood)
        both = zip(pair, openers, strict=True)
        return shared.likelihood, np.array([shared.ratios_by_row(*w, particles) for w in both])
    sample = decoder.likelihood.head(_MAX_GRIDS)
    return sample, sample.ratios_by_row(np.array(pair), _particles_for(sample))


def _particles_for(sample: Likelihood) -> int:
    return min(_PARTICLES_TO_COMPARE // len(sample), _MAX_PARTICLES_TO_COMPARE)


def guesses_behind_pattern(
    pattern: str, answer: str, count: int = 3, model: Model | None = None
) -> list[Guess]:
    """The likeliest words behind a row, at any turn. None, if it is impossible for `answer`."""
    return guesses_behind_patterns([pattern], answer, count, model)[pattern]


def guesses_behind_patterns(
    patterns: Sequence[str],
    answer: str,
    count: int = 3,
    model: Model | None = None,
    *,
    crowd: Iterable[Share] = (),
    shared_opener: str | None = None,
) -> dict[str, list[Guess]]:
    """`guesses_behind_pattern` for many patterns at the price of one.

    The `shared_opener` of a `crowd` is taken to be behind the first rows that it fits.
    """
    if unknown := [pattern for pattern in patterns if pattern not in CODES]:
        raise InputError(f"{unknown[0]!r:.40} is no pattern. Give five tiles, such as '01200'.")
    model, earned = checked_model(model), _earned(answer)
    later = np.exp(model.screen.guesses[1])
    weights = model.openers / model.openers.sum() + later / later.sum()
    if shared_opener:
        seen, code = gather(crowd), earned[opener := index_of(shared_opener)]
        first, anywhere = seen.row_counts(slice(1))[code], seen.row_counts()[code]
        weights[opener] += weights[earned == code].sum() * first / (anywhere - first + 1)
    return {
        pattern: _likeliest(words, weights[words], count, index_of(answer))
        for pattern in patterns
        for words in [np.flatnonzero(earned == CODES[pattern])]
    }


def guesses_behind_grid(
    share: Share,
    answer: str,
    count: int = 3,
    model: Model | None = None,
    *,
    crowd: Iterable[Share] = (),
    habits: Mapping[str, Habit] | None = None,
    shared_opener: str | None = None,
) -> LikelyGame | None:
    """The words that a person probably played. None, if the grid does not fit `answer`.

    It allows for the `habits` of the share's player, and for a `shared_opener`: that of a
    result, or the one that the decoder finds in the share's `crowd`.
    """
    model, target = checked_model(model), index_of(answer)
    alone = crowd_with_regulars([share], habits)
    policy = Likelihood.of(alone, model, habits or {}).policies.get(0)
    follow = partial(model.player.histories, alone, target, _PARTICLES_TO_READ, policy=policy)
    first = index_of(shared_opener) if shared_opener else None
    if first is None and (shares := checked_shares(crowd)):
        decoder = Decoder(crowd_with_regulars(shares, habits), model, habits=habits or {})
        first = decoder.shared_opener_under(target)
    agreed = first is not None and _earned(answer)[first] == alone.rows[0, 0]
    histories, chances = follow(opener=first if agreed else None)
    if agreed and not len(chances):
        histories, chances = follow()
    if not len(chances):
        return None
    if share.won:
        histories = np.column_stack([histories, np.full(len(chances), target)])
    rows = tuple(tuple(_likeliest(words, chances, count, target)) for words in histories.T)
    # Light particles are samples, so the game is built row by row from sums over them.
    chances = chances * np.where(offensive_mask()[histories].any(axis=1), 1e-9, 1)
    # The player model lets a word be played again, which people almost never do.
    chances = chances * 1e-3 ** (np.diff(np.sort(histories)) == 0).sum(axis=1)
    for words in histories.T:
        chances = chances * (words == np.bincount(words, chances).argmax())
    return LikelyGame(tuple(_shown(word, target) for word in histories[chances.argmax()]), rows)


def known_openers(
    shares: Iterable[Share],
    habits: Mapping[str, Habit],
    answer: str,
    rival: str,
    model: Model | None = None,
) -> list[KnownOpener]:
    """What the first rows of the crowd's regulars ruled out. Those against `rival` come first."""
    model, crowd, found = checked_model(model), crowd_with_regulars(shares, habits), []
    for player, code in zip(crowd.players, crowd.rows[:, 0], strict=True):
        habit = habits[player].for_puzzle(crowd.puzzle, model) if player else None
        if not (player and habit and habit.probability >= _MIN_KNOWN_CHANCE):
            continue
        [earned] = feedback_codes(word_letters()[[index_of(habit.opener)]], word_letters())
        if earned[index_of(answer)] == code:
            ruled_out = int((earned == code).sum()), bool(earned[index_of(rival)] != code)
            named = player, habit.opener, habit.probability
            found.append(KnownOpener(*named, PATTERNS[code], *ruled_out))
    return sorted(found, key=lambda known: (not known.rules_out_rival, known.words_left))


def expected_first_rows(answer: str, model: Model | None = None) -> dict[str, float]:
    """The share of first rows that real openers would give each pattern, all-green aside."""
    mass = np.bincount(_earned(answer), checked_model(model).openers, PATTERN_COUNT)
    shares = mass[:WIN_CODE] / mass[:WIN_CODE].sum()
    return {PATTERNS[code]: float(shares[code]) for code in np.flatnonzero(shares)}


def grid_likelihoods(share: Share, answers: Indices, model: Model | None = None) -> Floats:
    """P(grid | answer) for each of the words at these indices. The grid may be a stray."""
    model, crowd, stray = checked_model(model), gather([share]), STRAY_FRACTIONS[0]
    played = model.player.likelihoods(crowd, answers, _PARTICLES_FOR_EVERY_WORD)[:, 0]
    return np.asarray((1 - stray) * played + stray * model.screen.stray_chances(crowd)[0, -1])


def _earned(answer: str) -> NDArray[np.uint8]:
    return feedback_codes(word_letters(), word_letters()[[index_of(answer)]])[:, 0]


def _likeliest(words: Indices, weights: Floats, count: int, answer: int) -> list[Guess]:
    """Offensive words are left out. If there is no other, one is masked."""
    if not len(words):
        return []
    distinct, places = np.unique(words, return_inverse=True)
    chances = np.asarray(np.bincount(places, weights) / weights.sum(), dtype=np.float64)
    order = top_k(chances, len(chances))
    shown = order[~offensive_mask()[distinct[order]]][:count]
    return [
        Guess(_shown(distinct[at], answer), float(chances[at]))
        for at in (shown if len(shown) else order[:1])
    ]


def _shown(word: int, answer: int) -> str:
    return MASKED if offensive_mask()[word] and word != answer else allowed_words()[word]
