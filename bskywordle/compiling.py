"""Compiling hot loops with numba. The only place that uses its private names.

They buy measured speed (docs/contributing.md), and are why pyproject.toml caps numba's version.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numba.core.caching

F = TypeVar("F", bound=Callable[..., Any])

_njit: Any = numba.njit  # Its stubs lack the options below.
_FunctionCache: Any = numba.core.caching.FunctionCache  # It has no annotations.
_KERNEL: dict[str, Any] = {
    "_nrt": False,  # Without reference counting, it compiles sooner and needs no runtime.
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}


def compiled(function: F) -> F:
    """`function` as machine code that releases the GIL, kept on disk between runs."""
    return _compile(function, _Cache)


def compiled_kernel(function: F) -> F:
    """Like `compiled`, for a function that allocates nothing and may add in any order."""
    return _compile(function, _KernelCache, **_KERNEL)


def kernel_part(function: F) -> F:
    """A piece of a kernel. Python cannot call it, which spares most of the time to compile it."""
    return cast(F, _njit(no_cpython_wrapper=True, error_model="numpy", **_KERNEL)(function))


def _compile(function: F, cache: Callable[[F], object], **options: Any) -> F:
    dispatcher = _njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # No folder can be written, so each run compiles it again.
        dispatcher._cache = cache(function)
    return cast(F, dispatcher)


class _Cache(_FunctionCache):  # type: ignore[misc]
    """What `cache=True` sets up, but a damaged file or a full disk costs only a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._load(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def _load(self, signature: Any, context: Any) -> Any:
        return super().load_overload(signature, context)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


class _KernelCache(_Cache):
    def _load(self, signature: Any, context: Any) -> Any:
        """Skips preparing the compiler, which imports scipy. A kernel runs without it."""
        return self._load_overload(signature, context)

    def _index_key(self, *arguments: Any) -> Any:
        """numba notices a change only in the kernel's own file, not in the parts beside it."""
        files = sorted(Path(self._py_func.__code__.co_filename).parent.glob("*.py"))
        parts = [code for file in files if b"@kernel_part" in (code := file.read_bytes())]
        return super()._index_key(*arguments), zlib.crc32(b"".join(parts))
