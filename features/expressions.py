"""Features that a user defines over the candidate table. A model keeps only SQL, as text."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

import polars as pl

from bskywordle.errors import InputError
from bskywordle.game.shares import Share
from bskywordle.progress import warn

Feature = str | pl.Expr | Callable[[list[Share], pl.DataFrame], Any]
"""SQL, an expression, or a function of the crowd and the table.

A function returns a number for each row, or a mapping from some of the words to numbers.
"""

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
_MAX_CHARACTERS = 1000
_SUBQUERY = re.compile(r"\b(select|from|table|values|with)\b", re.I)  # One could read a file.
_warn_once = cache(warn)


class _UnusableError(Exception):
    """A feature gives no column. The message is the cause."""


def check_feature_names(features: object, taken: Collection[str]) -> None:
    if not isinstance(features, Mapping):
        raise InputError('Give the features by name, like {"twice": "2 * fraction_found"}.')
    for name in features:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InputError(
                f"{name!r:.50} cannot name a feature. Use up to 40 letters, digits and underscores."
            )
        if name in taken:
            raise InputError(f"The name {name} is taken. Give the feature another.")


def evaluate_features(
    table: pl.DataFrame,
    features: Mapping[str, Feature],
    shares: Sequence[Share] = (),
    strict: bool = False,
) -> pl.DataFrame:
    """`table` with a column for each feature. One may use those before it.

    Where a feature has no finite value it is null. So is all of one that fails on this table,
    with a warning, unless `strict` makes that an error. A function's own errors pass through.
    """
    for name, feature in features.items():
        given = feature(list(shares), table.clone()) if callable(feature) else feature
        try:
            column = _column(table, name, given)
        except _UnusableError as error:
            if strict:
                raise InputError(
                    f"The feature {name} cannot be used: {error}. It must give each word a number, "
                    'as "fraction_found / (1 + ks_statistic)" does. '
                    f"The columns are {', '.join(table.columns)}."
                ) from error
            _warn_once(f"the feature {name} counts as missing where it fails: {error}.")
            column = pl.Series(name, [None] * table.height, pl.Float64)
        table = table.with_columns(column)
    return table


def without_feature(features: Mapping[str, str], name: str) -> dict[str, str]:
    """The features that are left when `name` goes, and with it those that use it."""
    gone, left = {name}, {}
    for other, sql in features.items():
        if other == name or gone.intersection(re.findall(r"\w+", sql)):
            gone.add(other)
        else:
            left[other] = sql
    return left


def _column(table: pl.DataFrame, name: str, given: Any) -> pl.Series:
    if name in table.columns:
        raise _UnusableError("the name is taken")
    try:
        values = table.with_columns(_expression(table, given).alias(name)).to_series(-1)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, TypeError) as error:
        cause = re.split(r"\n|; valid columns| in column ", str(error))[0]
        raise _UnusableError(f"it gives the error “{cause:.120}”") from error
    if values.name != name or not (
        values.dtype.is_numeric() or values.dtype in (pl.Boolean, pl.Null)
    ):
        raise _UnusableError("it does not give one number for each word")
    column = values.cast(pl.Float64)
    # XGBoost works in single precision.
    return column.set(~column.cast(pl.Float32).is_finite().fill_null(False), None)


def _expression(table: pl.DataFrame, given: Any) -> pl.Expr | pl.Series:
    if isinstance(given, pl.Expr):
        return given
    if isinstance(given, Mapping):
        given = [given.get(word) for word in table["word"]]
    if not isinstance(given, str):
        if not isinstance(given, Collection) or len(given) != table.height:
            raise _UnusableError(f"it does not give a value for each of {table.height:,} words")
        return pl.Series(given, strict=False)
    if not 0 < len(given.strip()) <= _MAX_CHARACTERS:
        raise _UnusableError(f"SQL is text of 1 to {_MAX_CHARACTERS:,} characters")
    if _SUBQUERY.search(given):
        raise _UnusableError("it holds a subquery")
    # Without the brackets, `score prior` would be read as `score AS prior`.
    return pl.sql_expr(f"({given}\n)")
