"""The fitted parameters that a decode uses."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats
from bskywordle.features.crowd import gather
from bskywordle.features.tables import first_row_cdf, frequency_mass, possible_patterns
from bskywordle.game.patterns import WIN
from bskywordle.game.shares import Share
from bskywordle.models.habits.parameters import HabitParameters
from bskywordle.models.methods import Method
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.posterior.prior import Prior
from bskywordle.models.posterior.screen import Screen
from bskywordle.models.ranker import Ranker
from bskywordle.progress import activity


@dataclass(frozen=True)
class Calibration:
    """Temperature scaling of the log likelihood and the log prior."""

    trust: float = 1.0
    """The weight of the log likelihood. The player model's errors repeat from grid to grid."""
    prior_weight: float = 1.0
    trust_in_regulars: float = 0.0
    """What is added to `trust` when the habits of every player in the crowd are known."""

    def log_odds(
        self, log_likelihood: Floats, log_prior: Floats, regulars: Floats | float
    ) -> Floats:
        """`regulars` is the fraction of the grids that are by players with known habits."""
        trust = self.trust + self.trust_in_regulars * regulars
        return trust * log_likelihood + self.prior_weight * log_prior


@dataclass(frozen=True, eq=False)
class Model:
    player: PlayerModel
    screen: Screen
    prior: Prior
    openers: Floats
    """[word]: its share of first guesses, for the KS statistic and the opener studies."""
    calibration: Calibration = field(default_factory=Calibration)
    habits: HabitParameters = field(default_factory=HabitParameters)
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

    def prepare(self) -> None:
        """Load the tables and the particle filter at once. A first run builds and compiles them."""
        with ThreadPoolExecutor(1) as pool:
            crowd, answers = gather([Share(0, (WIN,))]), np.zeros(1, dtype=np.intp)
            compiling = pool.submit(self.player.likelihoods, crowd, answers, 1)
            _ = self.screen.table, self.first_rows, possible_patterns(), frequency_mass()
            if wait([compiling], timeout=0.5).not_done:
                with activity("Compiling the player model"):
                    compiling.result()
