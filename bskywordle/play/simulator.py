"""Playing many games with one strategy."""

import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import get_args

import numpy as np

from bskywordle.arrays import Indices
from bskywordle.errors import InputError
from bskywordle.game.offensive import is_offensive
from bskywordle.game.patterns import MAX_GUESSES, PATTERNS, WIN_CODE
from bskywordle.game.rules import feedback
from bskywordle.game.words import allowed_words, word_index
from bskywordle.phrases import counted
from bskywordle.play.clues import Clues, Turn, read_words
from bskywordle.play.rankings import check_weight, rank_guesses
from bskywordle.play.search import SearchLimits, best_guess
from bskywordle.play.state import GameState, answer_indices
from bskywordle.play.terms import Rank, Strategy
from bskywordle.progress import track

StrategyFunction = Callable[[list[str], Clues], str]
"""From the answers that still fit, and the clues so far, to the next guess."""

LOST_GAME_GUESSES = MAX_GUESSES + 1
# So costly a loss means that the search wins every game that it can before it saves guesses.
_THOROUGH = SearchLimits(breadth=10, pool=2000, min_weight=0, loss=1000)

_Chooser = Callable[[GameState, Clues], int]


@dataclass(frozen=True, slots=True)
class Game:
    answer: str
    guesses: tuple[str, ...]

    @property
    def won(self) -> bool:
        return self.guesses[-1] == self.answer


@dataclass(frozen=True, slots=True)
class Simulation:
    strategy: str
    """Its name, or the function's."""
    opener: str | None
    """The first guess, or None where the games open with different words."""
    hard_mode: bool
    seed: int
    games: int
    win_rate: float
    mean_guesses: float
    """A lost game counts as seven."""
    histogram: dict[str, int]
    """The games won in "1" to "6" guesses, and lost ("X")."""
    played: list[Game] = field(repr=False)
    openers: tuple[str, ...] = ()
    """The fixed openers that were asked for."""

    @property
    def games_to_show(self) -> list[Game]:
        """`played` without the few whose answer is offensive."""
        return [game for game in self.played if not is_offensive(game.answer)]


def simulate(
    strategy: Strategy | StrategyFunction = "best",
    *,
    opener: str | Sequence[str] | None = None,
    hard_mode: bool = False,
    answers: Iterable[str] | None = None,
    sample: int | None = None,
    seed: int = 0,
    weight: float = 0.5,
) -> Simulation:
    """Play each of `answers` (by default the original list), or a seeded sample of them.

    `strategy` is a name, or a function `(words, clues) -> guess`. `opener` fixes the first guess,
    or the first few: `"slate,crony"`. Every strategy but `human` knows the whole list, and no
    strategy knows the sample.
    """
    _check_strategy(strategy)
    check_weight(weight)
    if seed < 0:
        raise InputError(f"The seed is {seed}. Choose one from 0 up.")
    listed, openers = answer_indices(answers), _read_openers(opener)
    generator = np.random.default_rng(seed)
    targets = _sampled(listed, sample, generator)
    if strategy == "human":
        played = _human_games(targets, openers, hard_mode, seed)
    elif strategy == "random" or callable(strategy):
        # These choose a guess anew for each game, and need no list of legal guesses.
        choose = _asking(strategy, hard_mode) if callable(strategy) else _drawing(generator)
        start, choose = GameState.opening(listed, False), _opening_with(openers, hard_mode, choose)
        played = (game for one in targets[:, None] for game in _games(start, Clues(), one, choose))
    else:
        choose = _opening_with(openers, hard_mode, partial(_top_ranked, strategy, weight))
        played = _games(GameState.opening(listed, hard_mode), Clues(), targets, choose)
    games = sorted(track(played, "Playing", len(targets)), key=lambda game: game.answer)
    name = getattr(strategy, "__name__", "function") if callable(strategy) else strategy
    return _summary(name, openers, hard_mode, seed, games)


def _check_strategy(strategy: Strategy | StrategyFunction) -> None:
    if callable(strategy):
        try:
            inspect.signature(strategy).bind([], Clues())
        except (TypeError, ValueError):
            raise InputError(
                "A strategy function takes the words left and the clues, and returns a guess. "
                "Write it as `lambda words, clues: words[0]`."
            ) from None
    elif strategy not in get_args(Strategy):
        choices = ", ".join(get_args(Strategy))
        raise InputError(f"{strategy!r} is not a strategy. Choose from {choices}, or a function.")


def _read_openers(opener: str | Sequence[str] | None) -> tuple[str, ...]:
    words = read_words(opener if isinstance(opener, str) else " ".join(opener or ()))
    if len(words) > MAX_GUESSES:
        raise InputError(f"A game has six guesses, and these are {len(words)} openers. Give fewer.")
    return tuple(words)


def _sampled(answers: Indices, sample: int | None, generator: np.random.Generator) -> Indices:
    if sample is None:
        return answers
    if not 0 < sample <= len(answers):
        raise InputError(
            f"Cannot sample {sample:,} of {counted(len(answers), 'answer')}. "
            f"Choose from 1 to {len(answers):,}."
        )
    return np.sort(generator.choice(answers, sample, replace=False))


def _games(state: GameState, clues: Clues, targets: Indices, choose: _Chooser) -> Iterator[Game]:
    """The games of `targets`. Those that have seen the same colours share their next guess."""
    guess, spelling = choose(state, clues), allowed_words()
    wanted, patterns = np.isin(state.words, targets), state.patterns(guess)
    for code in np.unique(patterns[wanted]).tolist():
        answers = state.words[wanted & (patterns == code)]
        turns = (*clues.turns, Turn(spelling[guess], PATTERNS[code]))
        if code == WIN_CODE or state.turns_left == 1:
            guesses = tuple(turn.guess for turn in turns)
            yield from (Game(spelling[answer], guesses) for answer in answers.tolist())
        else:
            yield from _games(state.after(guess, code), Clues(turns), answers, choose)


def _next_opener(openers: Sequence[str], clues: Clues, hard_mode: bool) -> str | None:
    """The fixed guess for this turn. The first one that hard mode forbids ends the sequence."""
    played = [turn.guess for turn in clues.turns]
    if len(played) >= len(openers) or played != list(openers[: len(played)]):
        return None
    opener = openers[len(played)]
    return None if hard_mode and clues.hard_mode_objection(opener) else opener


def _opening_with(openers: Sequence[str], hard_mode: bool, then: _Chooser) -> _Chooser:
    def choose(state: GameState, clues: Clues) -> int:
        opener = _next_opener(openers, clues, hard_mode)
        return word_index()[opener] if opener else then(state, clues)

    return choose


def _top_ranked(rank: Rank, weight: float, state: GameState, _: Clues) -> int:
    if rank == "best":
        return best_guess(state, _THOROUGH)
    return int(rank_guesses(state, rank, weight)[0][0])


def _drawing(generator: np.random.Generator) -> _Chooser:
    """Any word that fits the clues, which hard mode allows too."""
    return lambda state, _: int(generator.choice(state.offered_words))


def _asking(function: StrategyFunction, hard_mode: bool) -> _Chooser:
    spelling = np.array(allowed_words(), dtype=object)

    def choose(state: GameState, clues: Clues) -> int:
        guess: object = function(spelling[state.words].tolist(), clues)
        if not isinstance(guess, str) or (word := guess.strip().lower()) not in word_index():
            raise InputError(f"The strategy returned {guess!r:.40}. Return an allowed word.")
        if hard_mode and (objection := clues.hard_mode_objection(word)):
            raise InputError(f"{objection} Return a guess that uses every revealed letter.")
        return word_index()[word]

    return choose


def _human_games(
    targets: Indices, openers: Sequence[str], hard_mode: bool, seed: int
) -> Iterator[Game]:
    from bskywordle.models.registry import current_model
    from bskywordle.models.simulation import play_games

    answers_by_openers = defaultdict(list)
    for answer in (allowed_words()[target] for target in targets):
        clues = Clues()
        while opener := _next_opener(openers, clues, hard_mode):
            clues = Clues((*clues.turns, Turn(opener, feedback(opener, answer))))
        answers_by_openers[tuple(openers[: len(clues.turns)])].append(answer)
    for played, answers in answers_by_openers.items():
        yield from map(Game, answers, play_games(answers, seed, hard_mode, played, current_model()))


def _summary(
    strategy: str, openers: tuple[str, ...], hard_mode: bool, seed: int, games: list[Game]
) -> Simulation:
    lengths = Counter(len(game.guesses) if game.won else LOST_GAME_GUESSES for game in games)
    won_in = {str(length): lengths[length] for length in range(1, LOST_GAME_GUESSES)}
    first_guesses = {game.guesses[0] for game in games}
    return Simulation(
        strategy=strategy,
        opener=first_guesses.pop() if len(first_guesses) == 1 else None,
        hard_mode=hard_mode,
        seed=seed,
        games=len(games),
        win_rate=sum(won_in.values()) / len(games),
        mean_guesses=sum(lengths.elements()) / len(games),
        histogram=won_in | {"X": lengths[LOST_GAME_GUESSES]},
        played=games,
        openers=openers,
    )
