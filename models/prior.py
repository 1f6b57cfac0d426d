"""Each word's chance of being a puzzle's answer, before any grid is seen."""

from collections.abc import Mapping

from bskywordle.models.model import Model
from bskywordle.models.model_files import shipped_model
from bskywordle.models.player.policy import Floats


def answer_prior(
    puzzle: int, past_answers: Mapping[int, str] | None = None, model: Model | None = None
) -> Floats:
    """In the order of `allowed_words()`. Answers from `puzzle` on are ignored."""
    return (model or shipped_model()).odds.prior(puzzle, past_answers)
