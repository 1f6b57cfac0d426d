"""A finished game, judged turn by turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.errors import InputError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.patterns import CODES, MAX_GUESSES, WIN
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_word, allowed_words, word_index
from bskywordle.play.clues import Clues, Turn, read_turn
from bskywordle.play.facts import ignored_by
from bskywordle.play.priors import checked_prior, is_likely, puzzle_prior
from bskywordle.play.rankings import rank_searched
from bskywordle.play.search import (
    SHOWN_DECIMALS,
    cost_of_guess,
    guesses_left_by_answer,
    quick_limits,
    quick_search,
)
from bskywordle.play.state import GameState

_TOLERANCE = 1e-9
_COLOURS = {"0": "grey", "1": "yellow", "2": "green"}


class MissingAnswerError(InputError):
    """The game was lost, so its guesses do not name the answer."""


@dataclass(frozen=True, slots=True)
class TurnReview:
    turn: int
    guess: str
    pattern: str
    words_before: int
    words_left: int
    likely_left: int
    expected_guesses: float
    """From this turn on, with this guess and good play after it."""
    best_guess: str
    best_expected_guesses: float
    skill: float
    """1 for the best guess, less the expected guesses lost, down to 0."""
    luck: float | None
    """The chance of worse colours, with ties as half. None where only one word was left."""
    ignored_clues: list[str]


@dataclass(frozen=True, slots=True)
class Giveaway:
    """How much one posted grid tells its readers about the answer."""

    bits: float
    """How far the grid moves a reader's beliefs: the posterior's divergence from the prior."""
    prior_bits: float
    """The entropy of the answer before the grid is seen."""
    probability_before: float
    probability_after: float
    """The true answer's probability, for a reader who sees this grid alone."""


@dataclass(frozen=True, slots=True)
class Review:
    puzzle: int
    answer: str
    won: bool
    hard_mode: bool
    skill: float
    luck: float
    turns: list[TurnReview]
    giveaway: Giveaway
    answer_assumed: bool = False
    """Whether the last guess was taken as the answer, with no colours to say that it won."""

    @property
    def outcome(self) -> str:
        result = f"won in {len(self.turns)}" if self.won else "lost"
        notes = " (assumed)" * self.answer_assumed + " in hard mode" * self.hard_mode
        return f"{self.answer.upper()}, {result}{notes}"


def review_game(
    guesses: Sequence[str | Turn],
    answer: str | None = None,
    *,
    hard_mode: bool = False,
    all_words: bool = False,
    puzzle: int | None = None,
    past_answers: Mapping[int, str] | None = None,
) -> Review:
    """Review a game's words, with or without colours, against the advice of `suggest`.

    A lost game needs its `answer`.
    """
    turns, answer, assumed = _finished_game(guesses, answer)
    puzzle = todays_puzzle() if puzzle is None else puzzle
    prior = checked_prior(puzzle_prior(puzzle, past_answers))
    reviews = [
        _review_turn(Clues(turns[:played]), turn, prior, hard_mode, all_words)
        for played, turn in enumerate(turns)
    ]
    share = Share(puzzle, tuple(turn.pattern for turn in turns), hard_mode)
    return Review(
        puzzle=puzzle,
        answer=answer,
        won=share.won,
        hard_mode=hard_mode,
        skill=float(np.mean([turn.skill for turn in reviews])),
        luck=float(np.mean([turn.luck for turn in reviews if turn.luck is not None])),
        turns=reviews,
        giveaway=_giveaway(share, answer, prior),
        answer_assumed=assumed,
    )


def _finished_game(
    guesses: Sequence[str | Turn], answer: str | None
) -> tuple[tuple[Turn, ...], str, bool]:
    """The turns with their true colours, the answer, and whether that is only assumed."""
    if not 0 < len(guesses) <= MAX_GUESSES:
        raise InputError(f"A game has one to six guesses, and these are {len(guesses)}.")
    words, colours = zip(*map(_word_and_colours, guesses), strict=True)
    assumed = answer is None and colours[-1] != WIN
    answer = allowed_word(words[-1] if answer is None else answer)
    for word, given in zip(words[:-1], colours, strict=False):
        if given == WIN or (given is None and word == answer):
            raise InputError(f"{word.upper()} won the game. Remove the guesses after it.")
    mismatch = _wrong_colour(words, colours, answer)
    if mismatch and not assumed:
        raise InputError(mismatch)
    if (mismatch or words[-1] != answer) and len(words) < MAX_GUESSES:
        raise InputError(
            f"This game is not finished: {'by these colours, ' * assumed}{words[-1].upper()} is "
            "not the answer, and there are guesses left. Add the rest."
        )
    if mismatch:
        raise MissingAnswerError("The last guess did not win. Give the answer too.")
    return tuple(Turn(word, feedback(word, answer)) for word in words), answer, assumed


def _wrong_colour(words: Sequence[str], colours: Sequence[str | None], answer: str) -> str | None:
    """A message about the first given colour that `answer` would not produce."""
    for word, given in zip(words, colours, strict=True):
        for at, earned in enumerate(feedback(word, answer)):
            if given and given[at] != earned:
                return (
                    f"If the answer is {answer.upper()}, letter {at + 1} of {word.upper()} is "
                    f"{_COLOURS[earned]} and not {_COLOURS[given[at]]}. "
                    "Check the colours and the answer."
                )
    return None


def _word_and_colours(guess: str | Turn) -> tuple[str, str | None]:
    if isinstance(guess, str) and guess.strip().isalnum():
        return allowed_word(guess), None
    turn = read_turn(guess)
    return turn.guess, turn.pattern


def _review_turn(
    clues: Clues, turn: Turn, prior: Floats, hard_mode: bool, all_words: bool
) -> TurnReview:
    if hard_mode and (objection := clues.hard_mode_objection(turn.guess)):
        raise InputError(f"{objection} Check the guess, or review the game without hard mode.")
    ignored = ignored_by(turn.guess, clues.facts())
    state, guesses, costs = quick_search(GameState.from_clues(clues, prior, hard_mode, all_words))
    played = word_index()[turn.guess]
    cost = cost_of_guess(state, played, quick_limits(state))
    advised, _, scores = rank_searched(guesses, costs)
    best, best_cost = int(advised[0]), float(scores[0])
    if np.round(cost, SHOWN_DECIMALS) <= np.round(best_cost, SHOWN_DECIMALS):
        best, best_cost = played, cost
    after = state.after(played, CODES[turn.pattern])
    return TurnReview(
        turn=len(clues.turns) + 1,
        guess=turn.guess,
        pattern=turn.pattern,
        words_before=len(state.words),
        words_left=len(after.words),
        likely_left=int(is_likely(prior, after.chances()).sum()),
        expected_guesses=cost,
        best_guess=allowed_words()[best],
        best_expected_guesses=best_cost,
        skill=max(0.0, 1 - (cost - best_cost)),
        luck=_luck(state, played, CODES[turn.pattern]),
        ignored_clues=[f"{fact} (from {fact.source})" for fact in ignored],
    )


def _luck(state: GameState, guess: int, code: int) -> float | None:
    if len(state.words) == 1:
        return None
    guesses_left = guesses_left_by_answer(state, guess, quick_limits(state))
    margin = guesses_left - guesses_left[state.patterns(guess) == code][0]
    return float(state.weights @ ((margin > _TOLERANCE) + (abs(margin) <= _TOLERANCE) / 2))


def _giveaway(share: Share, answer: str, prior: Floats) -> Giveaway:
    from bskywordle.models.explaining import grid_likelihoods
    from bskywordle.models.registry import current_model

    joint = prior * grid_likelihoods(share, np.arange(len(prior)), current_model())
    posterior = joint / joint.sum()
    possible = posterior > 0
    bits = posterior[possible] @ np.log2(posterior[possible] / prior[possible])
    return Giveaway(
        bits=max(0.0, float(bits)),
        prior_bits=float(-prior @ np.log2(prior)),
        probability_before=float(prior[word_index()[answer]]),
        probability_after=float(posterior[word_index()[answer]]),
    )
