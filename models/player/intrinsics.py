"""The two processor instructions that make sets of bits fast. Only compiled code can call them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import types
from numba.extending import intrinsic


def _bit_count(_typing: Any, _bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


def _lowest_bit(_typing: Any, _bits: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.uint64), emit


# numba compiles a function anew for each literal or narrow integer that it is given.
as_int = cast(Callable[[Any], int], np.intp)
bit_count = cast(Callable[[Any], int], intrinsic(_bit_count))
lowest_bit = cast(Callable[[Any], int], intrinsic(_lowest_bit))
