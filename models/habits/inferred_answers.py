"""Answers for a chat's earlier days, from those days that decode with near certainty."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from bskywordle.features.crowd import checked_shares
from bskywordle.game.shares import Share
from bskywordle.models.decoding import decode
from bskywordle.models.habits.learning import MAX_GAMES, learn_habits
from bskywordle.models.model import Model
from bskywordle.progress import activity

_MIN_DAYS, _DAYS_PER_BLOCK = 30, 40
_MIN_GRIDS = 3
_MIN_PROBABILITY = 0.95
_EFFORT = 0.3

_Answers = tuple[tuple[int, str], ...]


def infer_answers(
    shares: Iterable[Share], known: Mapping[int, str], model: Model | None = None
) -> dict[int, str]:
    """The `known` answers, and those inferred for the latest days that lack one.

    Days are decoded oldest first, each with the habits that the days before it have shown. They
    come in blocks, counted from the chat's first day, and one block's inferences do not reach the
    next. So a day's answer is the same whichever later day asks for it, and is worked out once.
    """
    days: dict[int, list[Share]] = {}
    for share in checked_shares(shares):
        days.setdefault(share.puzzle, []).append(share)
    usable = sorted(day for day in days if len(days[day]) >= _MIN_GRIDS)
    first = max(len(usable) - _MIN_DAYS, 0) // _DAYS_PER_BLOCK * _DAYS_PER_BLOCK
    inferred: dict[int, str] = {}
    with activity("Working out the answers of earlier days") as show:
        for start in range(first, len(usable), _DAYS_PER_BLOCK):
            block: dict[int, str] = {}
            for day in sorted(set(usable[start : start + _DAYS_PER_BLOCK]) - known.keys()):
                show(f"puzzle {day}", (usable.index(day) - first) / (len(usable) - first))
                past = tuple(sorted(item for item in known.items() if item[0] < day))
                games = _earlier_games(days, day, {*block, *known})
                if word := _sure_answer(tuple(days[day]), games, past, tuple(block.items()), model):
                    block[day] = word
            inferred |= block
    return dict(known) | inferred


def _earlier_games(
    days: Mapping[int, list[Share]], day: int, answered: set[int]
) -> tuple[Share, ...]:
    players = {share.player for share in days[day]}
    earlier = sorted(other for other in answered.intersection(days) if other < day)[-MAX_GAMES:]
    return tuple(share for other in earlier for share in days[other] if share.player in players)


@lru_cache(maxsize=512)
def _sure_answer(
    crowd: tuple[Share, ...],
    games: tuple[Share, ...],
    known: _Answers,
    inferred: _Answers,
    model: Model | None,
) -> str | None:
    habits = learn_habits(games, dict(known + inferred), model)
    result = decode(crowd, "posterior", dict(known), model=model, effort=_EFFORT, habits=habits)
    return result.answer if (result.probability or 0) >= _MIN_PROBABILITY else None
