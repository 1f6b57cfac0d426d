"""Who leads as a crowd's shares arrive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bskywordle.features.crowd import gather
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words
from bskywordle.models.hearing import Hearing
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.model_files import shipped_model
from bskywordle.models.vocabulary import best

_EFFORT = 0.15


@dataclass(frozen=True, slots=True)
class Standing:
    """The leaders after the first `grids` shares, best first."""

    grids: int
    by_score: dict[str, float]
    by_probability: dict[str, float]
    """A quick estimate of the posterior."""


def leaders_as_evidence_arrives(
    shares: Sequence[Share],
    past_answers: Mapping[int, str] | None = None,
    model: Model | None = None,
    steps: int = 12,
    count: int = 8,
) -> list[Standing]:
    """Standings at up to `steps` crowd sizes, closest together at the start."""
    sizes = np.unique(np.geomspace(1, max(len(shares), 1), steps).round().astype(int))
    model = model or shipped_model()
    return [
        _standing(Hearing(gather(shares[:size]), model, past_answers, effort=_EFFORT), count)
        for size in sizes
    ]


def _standing(hearing: Hearing, count: int) -> Standing:
    scored = hearing.classic_ranking(Method.SCORE).head(count)
    logs = hearing.log_probabilities(Method.POSTERIOR)
    return Standing(
        hearing.crowd.size,
        dict(zip(scored["word"], scored["norm_score"], strict=True)),
        {allowed_words()[word]: float(np.exp(logs[word])) for word in best(logs, count)},
    )
