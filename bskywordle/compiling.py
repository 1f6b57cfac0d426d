"""Compiling hot loops with numba.

numba notices a change only in a function's own file. After editing a compiled function that another
file calls, delete the caller's `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

_njit: Any = numba.njit  # Its stubs lack the options below.
_KERNEL: dict[str, Any] = {
    "_nrt": False,
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}


def compiled(function: F) -> F:
    """`function` as machine code that releases the GIL, kept on disk between runs."""
    return _compile(function)


def compiled_kernel(function: F) -> F:
    """Like `compiled`, for a function that allocates nothing and may add in any order.

    Without reference counting, passing arrays between small functions is free.
    """
    return _compile(function, **_KERNEL)


def kernel_part(function: F) -> F:
    """A piece of a kernel. Python cannot call it, which spares most of the time to compile it."""
    return cast(F, _njit(no_cpython_wrapper=True, error_model="numpy", **_KERNEL)(function))


def _compile(function: F, **options: Any) -> F:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, _njit(cache=True, **options)(function))
    except RuntimeError:  # No folder can be written, so each run compiles it again.
        return cast(F, _njit(**options)(function))
