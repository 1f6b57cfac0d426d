"""The likelihood of a crowd's grids, as ratios to that of an outlier.

Each distinct grid counts once. A second copy is far more often a paste than a coincidence.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.features.crowd import Crowd
from bskywordle.game.patterns import WIN_CODE
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import word_letters
from bskywordle.models.habits.habit import Habit
from bskywordle.models.model import Model
from bskywordle.models.player.player import PlayerModel
from bskywordle.models.player.policy import Policy
from bskywordle.models.posterior.outliers import (
    DRAWN_FRACTIONS,
    LOG_DRAWN_PRIORS,
    drawing_chances,
    log_mixtures,
)
from bskywordle.models.posterior.screen import Screen

_OPENERS_SCREENED = 6
_MIN_SCREENED_CHANCE = 0.03


@dataclass(frozen=True, eq=False)
class Likelihood:
    crowd: Crowd
    player: PlayerModel
    screen: Screen
    played: Floats
    """[grid]: the chance that it is a game and not a drawing, whatever the answer."""
    policies: Mapping[int, Policy]
    """For the grids of regulars."""

    @classmethod
    def of(cls, crowd: Crowd, model: Model, habits: Mapping[str, Habit]) -> "Likelihood":
        """The grids are shuffled, so that the first ones are those of a random sample."""
        arrivals = np.random.default_rng(0).exponential(1 / crowd.copies)
        crowd = crowd.subset(np.argsort(arrivals))
        ratios = model.screen.stray_chances(crowd)[:, -1] / drawing_chances(crowd)
        drawn = DRAWN_FRACTIONS[(log_mixtures(ratios, DRAWN_FRACTIONS) + LOG_DRAWN_PRIORS).argmax()]
        policies = {}
        for grid, player in enumerate(crowd.players):
            if player:
                habit, rows = habits[player].for_puzzle(crowd.puzzle, model), crowd.rows[grid]
                policies[grid] = habit.policy(
                    rows.tolist(), bool(crowd.hard_mode[grid]), model.habits
                )
        played = 1 - drawn / ((1 - drawn) * ratios + drawn)
        return cls(crowd, model.player, model.screen, played, policies)

    def __len__(self) -> int:
        return len(self.played)

    @property
    def regulars(self) -> float:
        """The fraction of the grids that are by players with known habits."""
        return len(self.policies) / len(self)

    def subset(self, grids: Indices) -> "Likelihood":
        policies = {at: self.policies[g] for at, g in enumerate(grids) if g in self.policies}
        crowd, played = self.crowd.subset(grids), self.played[grids]
        return Likelihood(crowd, self.player, self.screen, played, policies)

    def head(self, count: int) -> "Likelihood":
        return self.subset(np.arange(min(count, len(self))))

    @cached_property
    def stray(self) -> Floats:
        """[grid, row]: the chance of a stray, as far as that row."""
        return self.screen.stray_chances(self.crowd)

    def ratios(
        self, answers: Indices, particles: int, seed: int = 0, openers: Indices | None = None
    ) -> Floats:
        """[answer, grid], by the player model."""
        return self.ratios_by_row(answers, particles, seed, openers)[..., -1]

    def ratios_by_row(
        self, answers: Indices, particles: int, seed: int = 0, openers: Indices | None = None
    ) -> Floats:
        """[answer, grid, row]. With an opener for each answer, first rows are taken as given."""
        chances = self.player.likelihoods_by_row(
            self.crowd, answers, particles, seed, openers, self.policies
        )
        stray = self.stray if openers is None else self.stray / self.stray[:, :1]
        return np.asarray(self.played[:, None] * (chances / stray - 1) + 1)

    def screened(self, weights: Floats | float = 1.0) -> Floats:
        """[word]: the screen's log likelihood, up to a constant."""
        weights = self.played * weights
        scores = self.screen.scores(self.crowd, weights)
        by_habits = sum(weights[grid] * self._habit_scores(grid) for grid in self.policies)
        return np.asarray(scores + by_habits)

    def opener_ratios(self, grid: int) -> Floats:
        """[word]: how much likelier a regular's first row is than the screen has it."""
        pattern = int(self.crowd.rows[grid, 0])
        openers = self.policies[grid].word_weights[0, 0].astype(np.float64)
        words = top_k(openers, _OPENERS_SCREENED)
        return self._ratios(words, openers[words], pattern, self.screen.pattern_chances(pattern)[0])

    def _habit_scores(self, grid: int) -> Floats:
        """[word]: what a regular's likeliest words add to the screen's log likelihood."""
        policy, rows = self.policies[grid], self.crowd.rows[grid].astype(np.intp)
        answers = np.arange(len(word_letters()))
        scores = np.log(self.opener_ratios(grid)) if rows[0] < WIN_CODE else np.zeros(len(answers))
        for turn in np.flatnonzero((rows < WIN_CODE) & (policy.fixed_chances > 0)):
            usual = self.screen.next_row_chances(rows[turn - 1], rows[[turn]], answers)
            word, chance = policy.fixed_words[[turn]], policy.fixed_chances[[turn]]
            scores += np.log(self._ratios(word, chance, rows[turn], usual))
        return np.asarray(scores)

    def _ratios(self, words: Indices, chances: Floats, pattern: int, usual: Floats) -> Floats:
        """[answer]: a row's chance if `words` have those `chances`, over its `usual` one."""
        likely = chances > _MIN_SCREENED_CHANCE
        codes = feedback_codes(self.player.lexicon.letters[words[likely]], word_letters())
        return np.asarray(chances[likely] @ (codes == pattern) / usual + 1 - chances[likely].sum())
