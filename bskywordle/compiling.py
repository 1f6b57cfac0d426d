"""Compiling hot loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """`function` as machine code that releases the GIL, kept on disk between runs.

    numba notices a change only in the function's own file. After editing a compiled function that
    another file calls, delete the caller's `__pycache__`.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder can be written, so each run compiles it again.
        return cast(F, numba.njit(**options)(function))
