"""The hypothesis that many of a crowd agreed on one opener, as leagues and group chats do.

Their equal first rows are then one piece of evidence. Their later rows all follow from one word,
so the likelihood is a sum over openers. It is taken by importance sampling, with a proposal that
scores each pair of answer and opener by the second rows.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats, Indices, top_k
from bskywordle.features.crowd import Crowd
from bskywordle.game.patterns import PATTERN_COUNT, WIN_CODE
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import word_letters
from bskywordle.models.player.bitsets import CLUE_SETS, aligned_sets
from bskywordle.models.player.second_rows import MAX_WORDS, fill_second_rows
from bskywordle.models.posterior.likelihood import Likelihood
from bskywordle.models.posterior.outliers import mixed_with_strays

_MAX_GRIDS = 100  # With a shared opener, the player model sees no more than these.
_LOG_SHARED, _LOG_NOT_SHARED = np.log([0.1, 0.9])
_FRACTIONS = np.array([0.4, 0.7, 0.9, 0.98])  # Of a crowd, that may share the opener.
_USUAL_FRACTION = 0.9
_MIN_MEMBERS = 3
_MIN_FRACTION = 0.25
_MIN_CHANCE = 0.03  # By first rows alone. Under it, the search is not worth its time.
_PASTE_CHANCE = 0.003  # That a share is a paste of one given grid.
_MAX_COPIES = 4
_PARTICLES = 4
_STEPS_PER_DRAWING = 20_000  # Answers × openers × grids × particles.
_PROPOSAL_POWER = 0.7  # Under 1, since later rows may favour another opener.
_DRAWS_FOR_ONE_ANSWER = 64
_MAX_SECOND_ROWS = 48
_CONSISTENT_SHARE = 0.6  # Of second guesses.
_PAIRS_PER_MEMBER = 10_000  # Of answer and opener, scored by their second rows.
_MIN_ANSWERS, _MAX_ANSWERS = 64, 1500
_TRUSTED_GRIDS = 12


def opener_members(crowd: Crowd) -> NDArray[np.bool_] | None:
    """The grids with the commonest first row, if they are enough to suspect a shared opener."""
    counts = np.bincount(crowd.rows[:, 0], minlength=WIN_CODE)[:WIN_CODE]
    if counts.max() < max(_MIN_MEMBERS, _MIN_FRACTION * len(crowd.rows)):
        return None
    return np.asarray(crowd.rows[:, 0] == counts.argmax())


@dataclass(frozen=True, eq=False)
class Openers:
    """Weighted samples of the opener, for each of some answers."""

    place: Indices
    """Whose sample it is."""
    word: Indices
    log_likelihood: Floats
    """The crowd's, with the sample's weight and the prior of a shared opener."""


@dataclass(frozen=True, eq=False)
class SharedOpener:
    likelihood: Likelihood
    members: NDArray[np.bool_]
    _scored: dict[int, tuple[Indices, Floats]] = field(default_factory=dict)

    @cached_property
    def _pattern(self) -> int:
        return int(self.likelihood.crowd.rows[self.members][0, 0])

    @cached_property
    def _first_row_odds(self) -> Floats:
        """[word]: the log odds of a shared opener, by first rows alone."""
        played, fractions = self.likelihood.played, _FRACTIONS[:, None]
        by_habit, by_agreement = self.likelihood.screen.pattern_chances(self._pattern)
        regulars = [grid for grid in self.likelihood.policies if self.members[grid]]
        strangers = played @ self.members - played[regulars].sum()
        logs = strangers * np.log(fractions / by_habit + 1 - fractions)
        for grid in regulars:
            own = by_habit * self.likelihood.opener_ratios(grid)
            logs += played[grid] * np.log(fractions / own + 1 - fractions)
        logs += (played @ ~self.members) * np.log(1 - fractions)
        together = np.logaddexp.reduce(logs) + np.log(by_agreement / len(fractions))
        return np.asarray(_LOG_SHARED - _LOG_NOT_SHARED + together)

    @cached_property
    def power(self) -> float:
        """The weight of the log likelihood. After one opener, the model's errors repeat more."""
        return min(1.0, math.sqrt(_TRUSTED_GRIDS / self.members.sum()))

    @cached_property
    def _scores(self) -> Floats:
        """[word]: the screen's log likelihood with no shared opener."""
        return self.likelihood.screened()

    def is_plausible(self, log_prior: Floats) -> bool:
        """Whether the first rows give it a fair chance, over all answers."""
        standing = self._scores + log_prior
        odds = np.logaddexp.reduce(standing + self._first_row_odds) - np.logaddexp.reduce(standing)
        return bool(odds > np.log(_MIN_CHANCE))

    def screened(self, log_prior: Floats, effort: float) -> Floats:
        """[word]: the screen's log likelihood, with or without a shared opener."""
        scores = self._scores
        shared = scores + self._first_row_odds
        members = min(int(self.members.sum()), _MAX_SECOND_ROWS)
        order = top_k(shared * self.power**2 + log_prior, _MAX_ANSWERS)
        pairs = self.likelihood.screen.pattern_chances(self._pattern)[1][order].cumsum()
        budget = _PAIRS_PER_MEMBER * members * effort / len(self._opener_prior)
        answers = order[: max(_MIN_ANSWERS, int(np.searchsorted(pairs, budget)))]
        gains = np.log(
            [
                np.average(ratios, weights=self._opener_prior[openers]) if len(openers) else 1
                for openers, ratios in self._second_rows(answers)
            ]
        )
        corrections = np.full(len(scores), min(np.median(gains), 0))
        corrections[answers] = gains
        return np.asarray(self.power * np.logaddexp(scores, shared + corrections))

    def log_likelihoods(self, answers: Indices, ratios: Floats, draws: int) -> Floats:
        """With or without a shared opener. `ratios` is [answer, grid], with no shared opener."""
        logs = _LOG_NOT_SHARED + mixed_with_strays(ratios)
        openers = self.draw(answers, ratios, draws)
        np.logaddexp.at(logs, openers.place, openers.log_likelihood)
        return np.asarray(self.power * logs)

    def draw(self, answers: Indices, ratios: Floats, draws: int) -> Openers:
        """Up to `draws` openers for each answer, judged on the grids that `ratios` has."""
        members = np.flatnonzero(self.members[: ratios.shape[1]])
        affordable = _STEPS_PER_DRAWING // (len(answers) * max(len(members), 1) * _PARTICLES)
        drawn = [
            self._draw_one(*scored, min(draws, max(affordable, 2)))
            for scored in self._second_rows(answers)
        ]
        place = np.repeat(np.arange(len(answers)), [len(words) for words, _ in drawn])
        words, chances = map(np.concatenate, zip(*drawn, strict=True))
        theirs = self.likelihood.subset(members)
        agreed = np.zeros((len(place), ratios.shape[1]))
        agreed[:, members] = theirs.ratios(answers[place], _PARTICLES, draws, words)
        # After one opener, equal grids are often a coincidence, and so are evidence.
        chance = agreed[:, members] * theirs.stray[:, -1] / theirs.stray[:, 0]
        repeats = np.minimum(theirs.crowd.copies, _MAX_COPIES) - 1
        copies = np.log1p(chance / _PASTE_CHANCE) @ repeats
        agreed[:, members] /= theirs.stray[:, 0]
        logs = [mixed_with_strays(f * agreed + (1 - f) * ratios[place]) for f in _FRACTIONS]
        total = _LOG_SHARED + np.logaddexp.reduce(logs) + copies + np.log(chances / len(_FRACTIONS))
        return Openers(place, words, total)

    def _draw_one(self, openers: Indices, ratios: Floats, draws: int) -> tuple[Indices, Floats]:
        prior = self._opener_prior[openers]
        places, weights = _systematic_sample(prior * ratios**_PROPOSAL_POWER, draws)
        return self.likelihood.player.common_words[openers[places]], prior[places] * weights

    def likeliest(self, answer: int) -> int | None:
        """The likeliest opener, if with this answer a shared one is likelier than not."""
        if self._first_row_odds[answer] < np.log(_MIN_CHANCE):
            return None
        answers = np.array([answer])
        ratios = self.likelihood.ratios(answers, _PARTICLES)
        openers = self.draw(answers, ratios, _DRAWS_FOR_ONE_ANSWER)
        apart = _LOG_NOT_SHARED + mixed_with_strays(ratios)[0]
        if np.logaddexp.reduce(openers.log_likelihood, initial=-np.inf) < apart:
            return None
        return int(openers.word[openers.log_likelihood.argmax()])

    def ratios_by_row(self, answer: int, opener: int | None, particles: int) -> Floats:
        """[grid, row], if most members played `opener`. They share the cost of its prior."""
        answers, theirs = np.array([answer]), self.likelihood.subset(np.flatnonzero(self.members))
        [ratios] = self.likelihood.ratios_by_row(answers, particles)
        if opener is not None:
            [agreed] = theirs.ratios_by_row(answers, particles, openers=np.array([opener]))
            agreed *= _USUAL_FRACTION / theirs.stray[:, :1]
            prior = self._opener_prior[self.likelihood.player.bit_of[opener]]
            agreed += (1 - _USUAL_FRACTION) * ratios[self.members]
            ratios[self.members] = agreed * prior ** (1 / len(theirs))
        return np.asarray(ratios)

    @cached_property
    def _opener_prior(self) -> Floats:
        """[common word]: a group picks any word that people play, more than a usual opener."""
        appeal = np.exp(self.likelihood.screen.guesses[1, self.likelihood.player.common_words])
        return np.asarray(0.9 * appeal / appeal.sum() + 0.1 / len(appeal))

    def _second_rows(self, answers: Indices) -> list[tuple[Indices, Floats]]:
        """For each answer, the common words that paint the first row, and a ratio for each.

        The ratio is how much likelier the second rows are after that opener than by the screen.
        """
        if new := [answer for answer in answers.tolist() if answer not in self._scored]:
            self._score_pairs(np.array(new))
        return [self._scored[answer] for answer in answers.tolist()]

    def _score_pairs(self, answers: Indices) -> None:
        player, letters = self.likelihood.player, word_letters()
        rows = self.likelihood.crowd.rows[self.members, 1][:_MAX_SECOND_ROWS].astype(np.intp)
        usual = self.likelihood.screen.next_row_chances(self._pattern, rows, answers[:, None])
        codes = feedback_codes(letters[player.common_words], letters[answers])
        pairs = np.argwhere(codes == self._pattern).copy()
        clues, room = aligned_sets((2, CLUE_SETS), len(player.lexicon.everything)), MAX_WORDS + 2
        ratios = np.empty(len(pairs))
        fill_second_rows(
            player.lexicon,
            player.policies[0].word_weights[0, 1],
            codes.T.copy(),
            pairs,
            rows,
            np.ascontiguousarray(_CONSISTENT_SHARE / np.maximum(usual, 1e-4)),
            1 - _CONSISTENT_SHARE,
            (clues, np.empty(room, dtype=np.intp), np.empty(room), np.zeros(PATTERN_COUNT)),
            ratios,
        )
        order = np.argsort(pairs[:, 1].astype(np.int16), kind="stable")
        ends = np.bincount(pairs[:, 1], minlength=len(answers)).cumsum()[:-1]
        for answer, own in zip(answers.tolist(), np.split(order, ends), strict=True):
            self._scored[answer] = pairs[own, 0], ratios[own]


def suspect_shared_opener(likelihood: Likelihood, log_prior: Floats) -> SharedOpener | None:
    """The hypothesis, if it is worth weighing."""
    sample = likelihood.head(_MAX_GRIDS)
    if (members := opener_members(sample.crowd)) is None:
        return None
    shared = SharedOpener(sample, members)
    return shared if shared.is_plausible(log_prior) else None


def _systematic_sample(proposal: Floats, draws: int) -> tuple[Indices, Floats]:
    """Evenly spaced draws: the places drawn, and one over each one's chance of being drawn."""
    expected = proposal * (draws / max(proposal.sum(), 1e-300))
    points = np.arange(draws if len(proposal) else 0) + 0.5
    places = np.unique(np.searchsorted(expected.cumsum(), points))
    return places, 1 / np.minimum(expected[places], 1)
