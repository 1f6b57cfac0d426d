"""The fitted parameters that a decode uses."""

import json
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from bskywordle.data import FOLDER
from bskywordle.features.tables import first_row_cdf
from bskywordle.models.methods import Method


@dataclass(frozen=True, eq=False)
class Model:
    version: str
    default_method: Method
    openers: NDArray[np.float64]

    @cached_property
    def first_rows(self) -> NDArray[np.float32]:
        return first_row_cdf(self.openers)


@cache
def shipped_model() -> Model:
    openers = np.exp(json.loads((FOLDER / "model" / "openers.json").read_text("ascii")))
    return Model("shipped", Method.RERANK, openers)
