"""True answers, from the endpoint that the game itself reads."""

import re
from functools import partial

from bskywordle.collectors.config import host_of, nyt_address
from bskywordle.collectors.retry import (
    PATIENT,
    Patience,
    RefusedError,
    TransientError,
    bad_status,
    json_object,
    retry,
)
from bskywordle.collectors.transport import Http
from bskywordle.game.calendar import puzzle_date, require_existing

_WORD = re.compile("[A-Za-z]{5}")


class Nyt(Http):
    def __init__(self, patience: Patience = PATIENT) -> None:
        address = nyt_address()
        self.name = f"The NYT endpoint at {host_of(address)}"
        self._patience = patience
        super().__init__(address, patience.reply_seconds)

    def word(self, puzzle: int) -> str | None:
        """The puzzle's answer, or None if it is not published."""
        require_existing(puzzle)  # Future answers are served too, and can still change.
        return retry(partial(self._ask, puzzle), self.name, self._patience)

    def _ask(self, puzzle: int) -> str | None:
        day = puzzle_date(puzzle).isoformat()
        response = self.get(f"/svc/wordle/v2/{day}.json")
        status = response.status_code
        if status == 404:
            return None
        if status in (401, 403):
            raise RefusedError(self.name, status, response.content)
        if status != 200:
            raise bad_status(status, response.headers, response.content)
        record = json_object(response.content)
        # `id` is not the puzzle number, and the earliest records have no `days_since_launch`.
        expected = {"print_date": day, "days_since_launch": puzzle}
        fits = all(record.get(name) in (None, value) for name, value in expected.items())
        if fits and isinstance(word := record.get("solution"), str) and _WORD.fullmatch(word):
            return word.lower()
        raise TransientError(f"sent something other than the answer to {puzzle}")
