"""`learn_habits`, the regulars of a crowd, and how a player's opener has changed."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from bskywordle.errors import InputError
from bskywordle.features.crowd import Crowd, checked_shares, encode, gather
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.habits.habit import Habit, PastGame
from bskywordle.models.model import Model
from bskywordle.models.storage.files import checked_model
from bskywordle.validation import checked_answers

MAX_GAMES = 90
"""Only a player's latest games are used."""
GAMES_FOR_CERTAINTY = 12
"""So many games order players by `opener_certainty` as well as all do, in a sixth of the time."""
_MIN_PERIOD_CHANCE = 0.7
_MAX_MISSES = 2
# Each regular costs time, and a large crowd needs few.
_LARGE_CROWD = 40
_MAX_REGULARS, _MAX_REGULARS_IN_LARGE_CROWD = 16, 6


def learn_habits(
    shares: Iterable[Share], past_answers: Mapping[int, str], model: Model | None = None
) -> dict[str, Habit]:
    """The habits of each player who has a share of a puzzle in `past_answers`.

    A decode uses only the shares and answers before its own puzzle.
    """
    model, index, known = checked_model(model), word_index(), checked_answers(past_answers)
    answers = {n: index[w.lower()] for n, w in known.items() if w.lower() in index}
    by_player: dict[str, dict[int, PastGame]] = {}
    for share in checked_shares(shares):
        if share.player is not None and share.puzzle in answers:
            game = PastGame(
                share.puzzle, encode(share.rows), share.hard_mode, answers[share.puzzle]
            )
            by_player.setdefault(share.player, {}).setdefault(share.puzzle, game)
    return {
        player: Habit(sorted(games.values()), answers, max(games) + 1, model, MAX_GAMES)
        for player, games in by_player.items()
    }


def opener_certainty(
    shares: Iterable[Share],
    past_answers: Mapping[int, str],
    puzzle: int,
    model: Model | None = None,
) -> dict[str, float]:
    """For each player, the chance that they open `puzzle` with their likeliest word.

    The higher it is, the more their grid will say. A player takes about a millisecond.
    """
    return {
        player: replace(habit, puzzle=puzzle, max_games=GAMES_FOR_CERTAINTY).probability
        for player, habit in learn_habits(shares, past_answers, model).items()
    }


def crowd_with_regulars(shares: Iterable[Share], habits: Mapping[str, Habit] | None) -> Crowd:
    """The crowd, with the players whose habits count: those with the most earlier games."""
    shares, habits = checked_shares(shares), habits or {}
    if not isinstance(habits, Mapping) or not all(
        isinstance(habit, Habit) for habit in habits.values()
    ):
        raise InputError("habits must be what bskywordle.learn_habits returns.")
    games = {
        share.player: bisect_left(habits[share.player].games, (share.puzzle,))
        for share in shares
        if share.player and share.player in habits
    }
    ranked = sorted((player for player in games if games[player]), key=lambda p: (-games[p], p))
    return gather(shares, ranked[: max_regulars(len(shares))])


def max_regulars(crowd_size: int) -> int:
    return _MAX_REGULARS if crowd_size <= _LARGE_CROWD else _MAX_REGULARS_IN_LARGE_CROWD


@dataclass(frozen=True, slots=True)
class OpenerPeriod:
    """A run of games that one opener fits."""

    opener: str
    first_puzzle: int
    last_puzzle: int
    games: int
    probability: float
    """The highest that it reached."""


def opener_history(
    shares: Iterable[Share], past_answers: Mapping[int, str], model: Model | None = None
) -> list[OpenerPeriod]:
    """The openers that one player has kept, oldest first."""
    habit = learn_habits((replace(s, player="") for s in shares), past_answers, model).get("")
    if habit is None:
        return []
    whole = replace(habit, max_games=len(habit.games))
    _, *later = (chances for chances, _ in whole.follow_openers(habit.model.habits))
    after = [(int(chances.argmax()), float(chances.max())) for chances in later]
    periods, end = [], len(habit.games)
    while end:
        opener, chance = after[end - 1]
        word, start, misses = habit.model.player.common_words[opener], end, 0
        if chance < _MIN_PERIOD_CHANCE or offensive_mask()[word]:
            end -= 1
            continue
        # The filter needs some games to be sure, so the period reaches back for as long as it fits.
        for at in range(end - 1, -1, -1):
            game = habit.games[at]
            if habit.paints(game, 0)[opener]:
                start, misses = at, 0
            elif (misses := misses + 1) >= _MAX_MISSES and after[at][0] != opener:
                break
        if start < end:
            best = max(chance for named, chance in after[start:end] if named == opener)
            first, last = habit.games[start].puzzle, habit.games[end - 1].puzzle
            periods.append(OpenerPeriod(allowed_words()[word], first, last, end - start, best))
        end = min(start, end - 1)
    return periods[::-1]
