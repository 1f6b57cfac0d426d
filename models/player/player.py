"""The fitted model of human play, and what can be asked of it. Words are indices into its list."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices
from bskywordle.features.crowd import Crowd
from bskywordle.game.patterns import MAX_GUESSES, WIN_CODE
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import word_letters
from bskywordle.models.player.bitsets import BLOCK, Lexicon, build_lexicon
from bskywordle.models.player.particle_filter import NO_GUESS, Beam, fill_likelihoods, new_beam
from bskywordle.models.player.policy import Policy
from bskywordle.models.player.rollouts import fill_games

STAGE_OF_TURN = np.array([0, 0, 1, 2, 2, 2])
"""Propensities differ for the second guess, the third, and the later ones."""
STAGES = 3
ERAS = 2
_THREADS = min(os.cpu_count() or 1, 4)
_SECOND_ERA_BEGINS = 600  # Early in 2023, once WordleBot had reshaped people's openers.


def era_of(puzzle: int) -> int:
    return int(puzzle >= _SECOND_ERA_BEGINS)


@dataclass(frozen=True, eq=False)
class PlayerModel:
    order: Indices
    """The words in the order of their bits: the common ones first, the best probes leading."""
    openers: Floats
    """[era, starred, word]: log propensities."""
    propensities: Floats
    """[starred, stage, word]: log propensities among consistent words."""
    block_weights: Floats
    style_odds: Floats
    row_odds: Floats
    supply_slope: Floats
    doubt_slope: Floats
    insight: Floats
    letters: NDArray[np.uint8] = field(default_factory=word_letters, metadata={"saved": False})

    @cached_property
    def lexicon(self) -> Lexicon:
        return build_lexicon(self.letters[self.order], self.block_weights.shape[1])

    @property
    def common_words(self) -> Indices:
        """The words that are played when the answer is not among the rare ones."""
        return self.order[: self.lexicon.common_blocks * BLOCK]

    @cached_property
    def bit_of(self) -> Indices:
        """Each word's place in `order`."""
        return np.argsort(self.order)

    @cached_property
    def policies(self) -> tuple[Policy, ...]:
        return tuple(self._policy(openers) for openers in self.openers)

    def _policy(self, openers: Floats) -> Policy:
        weights = np.exp(self.propensities[:, STAGE_OF_TURN][..., self.order])
        weights[:, 0] = np.exp(openers[:, self.order])
        weights[:, 0, self.lexicon.common_blocks * BLOCK :] = 0
        weights[:, 0] /= weights[:, 0].sum(axis=1, keepdims=True)
        return Policy(
            np.ascontiguousarray(weights, dtype=np.float32),
            self.block_weights.astype(np.float32),
            self.style_odds,
            self.row_odds,
            self.supply_slope,
            self.doubt_slope,
            self.insight,
            np.zeros(MAX_GUESSES, dtype=np.intp),
            np.zeros(MAX_GUESSES),
        )

    def likelihoods(self, crowd: Crowd, answers: Indices, width: int, seed: int = 0) -> Floats:
        """P(grid | answer) as [answer, distinct grid], from `width` particles for each."""
        return self.likelihoods_by_row(crowd, answers, width, seed)[..., -1]

    def likelihoods_by_row(
        self,
        crowd: Crowd,
        answers: Indices,
        width: int,
        seed: int = 0,
        openers: Indices | None = None,
        policies: Mapping[int, Policy] | None = None,
    ) -> Floats:
        """[answer, distinct grid, row]: the chance of the grid as far as that row.

        `openers` gives, for each answer, a word that is known to lie behind every first row.
        `policies` has those grids whose players have a policy of their own.
        """
        given = np.full(len(answers), NO_GUESS) if openers is None else self.bit_of[openers]
        others = np.setdiff1d(np.arange(len(crowd.rows)), list(policies or ()))
        groups = [(others, self.policies[era_of(crowd.puzzle)])] if len(others) else []
        groups += [(np.array([grid]), policy) for grid, policy in (policies or {}).items()]
        draws, lexicon = np.random.default_rng(seed).random(crowd.rows.shape), self.lexicon
        found, bits = np.empty((len(answers), *crowd.rows.shape)), self.bit_of[answers]

        def follow(part: Indices) -> None:
            beam = new_beam(lexicon, width)
            for grids, policy in groups:
                found[np.ix_(part, grids)] = self._follow(
                    crowd.subset(grids), policy, beam, bits[part], given[part], draws[grids]
                )

        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(follow, np.array_split(np.arange(len(answers)), _THREADS)))
        return found

    def _follow(
        self,
        crowd: Crowd,
        policy: Policy,
        beam: Beam,
        answers: Indices,
        openers: Indices,
        draws: Floats,
    ) -> Floats:
        found, starred = (
            np.empty((len(answers), *crowd.rows.shape)),
            crowd.hard_mode.astype(np.intp),
        )
        fill_likelihoods(
            self.lexicon, policy, beam, answers, openers, crowd.rows, starred, draws, found
        )
        return found

    def histories(
        self,
        crowd: Crowd,
        answer: int,
        width: int,
        seed: int = 0,
        opener: int | None = None,
        policy: Policy | None = None,
    ) -> tuple[Indices, Floats]:
        """Sequences of wrong guesses behind the crowd's last grid, and the chance of each."""
        beam, policy = new_beam(self.lexicon, width), policy or self.policies[era_of(crowd.puzzle)]
        given = np.array([NO_GUESS if opener is None else self.bit_of[opener]])
        draws = np.random.default_rng(seed).random(crowd.rows.shape)
        total = self._follow(crowd, policy, beam, self.bit_of[[answer]], given, draws)[0, -1, -1]
        turns = int((crowd.rows[-1] < WIN_CODE).sum())
        ends = np.arange(beam.size[turns] if total else 0)
        guesses = np.empty((len(ends), turns), dtype=np.intp)
        weights = beam.weight[turns, ends]
        for turn in range(turns, 0, -1):
            guesses[:, turn - 1] = self.order[beam.last_guess[turn, ends]]
            ends = beam.parent[turn, ends]
        return guesses, weights / (weights.sum() or 1)

    def play(
        self,
        answers: Indices,
        starred: NDArray[np.bool_],
        era: int,
        rng: np.random.Generator,
        openers: Indices | None = None,
    ) -> Indices:
        """One game for each answer, as [game, turn], padded with `NO_GUESS`.

        `openers` has each game's first guesses, likewise. `NO_GUESS` leaves one to the player.
        """
        games = np.full((len(answers), MAX_GUESSES), NO_GUESS)
        openers = games[:, :1] if openers is None else openers
        distinct, places = np.unique(openers, return_inverse=True)
        codes = feedback_codes(self.letters[np.maximum(distinct, 0)], self.letters[answers])
        fill_games(
            self.lexicon,
            self.policies[era],
            new_beam(self.lexicon, 1),
            self.bit_of[answers],
            starred.astype(np.intp),
            rng.random((*games.shape, 2)) * 0.99999,  # Rounding must not skip the last word.
            np.where(openers == NO_GUESS, NO_GUESS, self.bit_of[openers]),
            codes[places, np.arange(len(answers))[:, None]].astype(np.intp),
            games,
        )
        return np.where(games == NO_GUESS, NO_GUESS, self.order[games])
