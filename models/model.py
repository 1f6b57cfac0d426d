"""The fitted parameters that a decode uses."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bskywordle.features.tables import first_row_cdf
from bskywordle.models.answer_odds import AnswerOdds
from bskywordle.models.calibration import Calibration
from bskywordle.models.methods import Method
from bskywordle.models.player.player import Player
from bskywordle.models.player.policy import Floats
from bskywordle.models.ranker import Ranker
from bskywordle.models.screen import Screen


@dataclass(frozen=True, eq=False)
class Model:
    player: Player
    screen: Screen
    odds: AnswerOdds
    openers: Floats
    """[word]: its share of first guesses, for the KS statistic and the opener studies."""
    calibration: Calibration = field(default_factory=Calibration)
    ranker: Ranker = field(default_factory=Ranker)
    default_method: Method = Method.XGBOOST
    version: str = "unsaved"
    trained_on: frozenset[int] = frozenset()
    """The puzzles whose grids or answers any part was fitted or tuned on."""
    simulated: bool = False
    """Whether simulated grids were among them."""

    @cached_property
    def first_rows(self) -> NDArray[np.float32]:
        return first_row_cdf(self.openers)
