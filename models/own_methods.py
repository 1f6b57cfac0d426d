"""A user's function as a method: it is given a crowd and earlier answers, and scores words."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from bskywordle.errors import InputError
from bskywordle.game.shares import Share
from bskywordle.game.words import word_index
from bskywordle.models.methods import Method, usable_method
from bskywordle.models.result import Result
from bskywordle.validation import as_list, checked

OwnMethod = Callable[[list[Share], dict[int, str]], Mapping[str, float]]
Methods = str | OwnMethod | Iterable[str | OwnMethod] | Mapping[str, str | OwnMethod]
"""One method or several, each a name or a function. A mapping gives them the names to show."""

_ROUNDING = 1e-4
_REMEDY = "It must map words to numbers, such as {'crane': 2.5}."


def named_methods(methods: Methods | None) -> dict[str, Method | OwnMethod]:
    """The methods in their order. With none, all the built-in ones that can run here."""
    if isinstance(methods, Mapping) and methods:
        return {str(name): _method(one) for name, one in methods.items()}
    chosen = [_method(one) for one in as_list(methods)]
    named: dict[str, Method | OwnMethod] = {}
    for one in chosen or [usable_method(None, method) for method in Method]:
        if one not in named.values():
            name = _name(one)
            named[f"{name} {len(named) + 1}" if name in named else name] = one
    return named


def _method(given: str | OwnMethod) -> Method | OwnMethod:
    if callable(given):
        return given
    remedy = f"Use one of: {', '.join(Method)}, or give a function."
    return usable_method(checked(given, Method, "The method", remedy), Method.XGBOOST)


def _name(method: Method | OwnMethod) -> str:
    if isinstance(method, Method):
        return method.value
    return str(getattr(method, "__name__", type(method).__name__)).strip("<>")


def own_scores(
    method: OwnMethod, shares: Sequence[Share], past_answers: Mapping[int, str] | None
) -> dict[str, float]:
    """The allowed words that `method` scores, best first. Equal scores keep its order."""
    puzzle = shares[0].puzzle
    earlier = {number: word for number, word in (past_answers or {}).items() if number < puzzle}
    try:
        given = method(list(shares), earlier)
    except Exception as error:
        error.add_note(f"The crowd was of puzzle {puzzle}, and its size was {len(shares):,}.")
        raise
    scores = checked(given, dict[str, float], f"What {_name(method)} returned", _REMEDY)
    allowed = {word.lower(): scores[word] for word in scores if word.lower() in word_index()}
    if scores and not allowed:
        raise InputError(f"{_name(method)} scored no allowed word: {given!r:.60}. {_REMEDY}")
    ranked = [word for word in allowed if allowed[word] > -math.inf]  # NaN is left out too.
    return {word: allowed[word] for word in sorted(ranked, key=lambda word: -allowed[word])}


def mass(scores: Mapping[str, float]) -> float:
    """The sum of scores that may be probabilities. With a negative one, it is infinite."""
    return sum(scores.values()) if min(scores.values(), default=0) >= 0 else math.inf


def are_probabilities(masses: Collection[float]) -> bool:
    """By the `mass` of each crowd's scores. Some may go to words left out, or to no word."""
    return 0.5 < max(masses) <= 1 + _ROUNDING


def ranked_by(
    method: OwnMethod,
    shares: Sequence[Share],
    past_answers: Mapping[int, str] | None,
    classic: Result,
) -> Result:
    """The `classic` result in `method`'s order. The words that it left out follow, by alphabet."""
    scores = own_scores(method, shares, past_answers)
    own = pl.DataFrame([*scores.items()], {"word": str, "own_score": float}, orient="row")
    frame = classic.features.join(own.with_row_index(), "word", "left")
    frame = frame.sort("index", "word", nulls_last=True).drop("index")
    if are_probabilities([mass(scores)]):
        frame = frame.with_columns(probability=pl.col("own_score").fill_null(0))
    return replace(classic, method=_name(method), candidate_count=frame.height, features=frame)
