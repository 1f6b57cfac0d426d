"""Checks on the arguments of the public functions. Each error names the remedy."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from bskywordle.errors import InputError
from bskywordle.game.spellings import parse_puzzles

T = TypeVar("T")

FilePath = str | os.PathLike[str]
Puzzles = int | str | Iterable[int]
"""A number, numbers such as `range(800, 1351)`, or text such as `"800-1350"` or a date."""


def checked(value: object, kind: type[T], name: str, remedy: str) -> T:
    """`value` as a `kind`, which is a class or any annotation that msgspec understands."""
    if isinstance(kind, type) and isinstance(value, kind):
        return value
    try:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=_builtin), kind)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"{name} is {value!r:.60}. {remedy}") from error


def _builtin(value: Any) -> object:
    """NumPy's numbers, paths, and collections of any kind, as msgspec knows them."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else list(value)


def as_list(value: Any) -> list[Any]:
    """What an argument that takes one value or several was given."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


def whole_number(value: object, name: str, minimum: int = 1) -> int:
    kind: Any = Annotated[int, msgspec.Meta(ge=minimum)]
    return int(checked(value, kind, name, f"Give a whole number, {minimum} or more."))


def checked_path(path: object) -> Path:
    return Path(checked(path, str, "The path", "Give a str or a pathlib.Path.")).expanduser()


def checked_answers(past_answers: object) -> dict[int, str]:
    remedy = (
        "It must map puzzle numbers to words, such as {1574: 'crane'}. Convert keys that came "
        "from JSON with int()."
    )
    given = {} if past_answers is None else past_answers
    return checked(given, dict[int, str], "past_answers", remedy)


def checked_puzzles(puzzles: Puzzles | None) -> Collection[int] | None:
    """None stands for all."""
    if isinstance(puzzles, str):
        return parse_puzzles(puzzles)
    if puzzles is None or isinstance(puzzles, range):
        return puzzles
    return {whole_number(number, "A puzzle", minimum=0) for number in as_list(puzzles)}


def checked_puzzle(puzzle: int | str) -> int:
    """One day, as a number or as text such as a date."""
    if len(found := checked_puzzles(puzzle) or ()) != 1:
        raise InputError(f"The puzzle is {puzzle!r:.60}. Give one number or one date.")
    return next(iter(found))


def checked_sizes(grids: object) -> list[int]:
    return sorted({whole_number(size, "A crowd size") for size in as_list(grids)})
