"""The prior: how likely each word is to be a puzzle's answer, before any grid is seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bskywordle.arrays import Floats
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.words import is_original, word_index

_RECENT_DAYS = 365
_RECENT_DISCOUNT = 0.2  # No answer has come back within a year, but nothing forbids it.
_OFFENSIVE_DISCOUNT = 0.001  # The NYT has never chosen such a word.


@dataclass(frozen=True, eq=False)
class Prior:
    appeal: Floats
    """[word]: its log weight among the words off the original list."""
    knots: Floats
    """Puzzle numbers. The two rates are interpolated between them, and level beyond."""
    off_list_rate: Floats
    repeat_rate: Floats

    def chances(self, puzzle: int, past_answers: Mapping[int, str] | None = None) -> Floats:
        """Every word's chance, none of them zero. Only answers before `puzzle` are looked at."""
        repeats = self._repeats(puzzle, past_answers or {})
        unused = repeats == 0
        off_list = np.exp(self.appeal) * (unused & ~is_original())
        listed = unused & is_original()
        rate = np.interp(puzzle, self.knots, self.off_list_rate)
        prior: Floats = repeats + rate * off_list / off_list.sum()
        prior += (1 - prior.sum()) * listed / max(listed.sum(), 1)
        prior[offensive_mask()] *= _OFFENSIVE_DISCOUNT
        return np.asarray(prior / prior.sum())

    def _repeats(self, puzzle: int, past_answers: Mapping[int, str]) -> Floats:
        """The chance of each known past answer: its share of all the earlier puzzles' repeats."""
        chances = np.zeros(len(self.appeal))
        each = np.interp(puzzle, self.knots, self.repeat_rate) / max(puzzle, _RECENT_DAYS)
        for number, word in sorted(past_answers.items()):
            if number < puzzle and (index := word_index().get(word.lower())) is not None:
                chances[index] = each * (_RECENT_DISCOUNT if puzzle - number < _RECENT_DAYS else 1)
        return chances
