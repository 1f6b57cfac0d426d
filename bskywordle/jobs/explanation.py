"""Why a solve came out as it did, as plain data."""

from dataclasses import asdict
from typing import Any

from bskywordle.game.shares import Share
from bskywordle.jobs.solving import Outcome
from bskywordle.models.explaining import guesses_behind_grid, separating_patterns
from bskywordle.models.model import Model
from bskywordle.models.registry import model_named

_BRIEFLY, _AT_LENGTH = (3, 1), (10, 12)  # Patterns, and grids.


def explanation(outcome: Outcome, at_length: bool = False) -> dict[str, Any]:
    """The patterns that tell the answer from the runner-up, and the words behind some grids."""
    model = model_named(outcome.result.model_version)
    patterns, grids = _AT_LENGTH if at_length else _BRIEFLY
    answer, rival = (candidate.word for candidate in outcome.result.candidates[:2])
    separators = separating_patterns(outcome.shares, answer, rival, patterns, model)
    distinct = list(dict.fromkeys(outcome.shares))[:grids]
    return {
        "runner_up": rival,
        "patterns": [asdict(separator) for separator in separators],
        "grids": [_reading(share, answer, model) for share in distinct],
    }


def _reading(share: Share, answer: str, model: Model) -> dict[str, Any]:
    reading = guesses_behind_grid(share, answer, model=model)
    return {"rows": share.rows, "guesses": reading and reading.guesses}
