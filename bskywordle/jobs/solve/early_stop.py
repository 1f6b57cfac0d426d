"""Decoding a crowd as it is collected, to show the leader and to stop once certain."""

import math
import time
from collections.abc import Mapping, Sequence

from bskywordle.jobs.collect.reader import Judge
from bskywordle.jobs.options import MIN_GRIDS
from bskywordle.jobs.record import FINAL_GRIDS, FINAL_PROBABILITY
from bskywordle.jobs.solve.crowd import Day, Decoding, decode_day, load_decoder
from bskywordle.models.habits.learning import GAMES_FOR_CERTAINTY, opener_certainty
from bskywordle.models.registry import current_model
from bskywordle.models.result import Result
from bskywordle.phrases import counted, percent
from bskywordle.progress import notify
from bskywordle.store import Store
from bskywordle.store.answers import answers_before
from bskywordle.store.shares import earlier_shares, load_crowd

_MIN_PROBABILITY = 0.995
_GROWTH_PER_DECODE = 1.3  # A decode holds up the reading, so not every share gets one.
_SECONDS_PER_GLIMPSE = 2.0


class EarlyStop(Judge):
    def __init__(
        self,
        store: Store,
        puzzle: int,
        decoding: Decoding,
        min_grids: int | None,
        min_probability: float | None,
        spoilers: bool,
    ) -> None:
        """With no `min_grids` it only shows the leader, and is never certain."""
        super().__init__(store, puzzle)
        self._decoding, self._spoilers = decoding, spoilers
        self._min_grids, self._min_probability = min_grids or math.inf, min_probability or 0
        stored = self.crowd_size
        # A rerun is for new posts, so with enough grids in hand it looks for as many again.
        self._goal = self._min_grids + (stored if stored >= self._min_grids else 0)
        self._next_size: float = stored + 1
        self._decoded_size, self._probability = 0, 0.0
        self._decoded_at = time.monotonic()

    def prepare(self) -> None:
        if not self._decoded_size:
            load_decoder(self._decoding)

    def is_certain(self) -> bool:
        """Decode if the crowd has grown enough. A method with no probability is never certain."""
        size, waited = self.crowd_size, time.monotonic() - self._decoded_at
        if size < self._next_size or (size < self._goal and waited < _SECONDS_PER_GLIMPSE):
            return False
        self._decode()
        if size < self._goal:
            self._next_size = min(self._next_size, self._goal)
            return False
        return self._probability >= max(_MIN_PROBABILITY, self._min_probability)

    def is_sure(self) -> bool:
        """Whether the solve would be final, and as good as the user asked for."""
        size = self.crowd_size
        if size < (self._min_grids if self._min_grids > MIN_GRIDS else FINAL_GRIDS):
            return False
        if size != self._decoded_size:
            self._decode()
        return self._probability >= max(FINAL_PROBABILITY, self._min_probability)

    def opener_certainty(self, accounts: Sequence[str]) -> Mapping[str, float]:
        if not self._decoding.habits:
            return {}
        games = earlier_shares(self.store, self.puzzle, accounts, GAMES_FOR_CERTAINTY)
        answers = answers_before(self.store, self.puzzle)
        return opener_certainty(games, answers, self.puzzle, current_model()) if games else {}

    def _decode(self) -> None:
        crowd = load_crowd(self.store, self.puzzle)
        result = decode_day(self.store, Day(crowd), self._decoding).result
        notify(f"{counted(len(crowd), 'grid')}: {self._leader(result)}.")
        self._probability = result.probability or 0  # A misfit lowers every word's.
        self._decoded_size, self._decoded_at = len(crowd), time.monotonic()
        self._next_size = len(crowd) * _GROWTH_PER_DECODE

    def _leader(self, result: Result) -> str:
        if result.misfit_leads:
            return "no word fits so far"
        chance = "" if result.probability is None else f" at {percent(result.probability)}"
        return f"{result.answer.upper() if self._spoilers else 'one word'} leads{chance}"
