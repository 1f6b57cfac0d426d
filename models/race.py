"""The race: which words led as a crowd's grids arrived."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from bskywordle.arrays import top_k
from bskywordle.game.offensive import is_offensive, offensive_mask
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words
from bskywordle.models.classic import rank_by_score
from bskywordle.models.decoding import MIN_EFFORT, Decoder, decode
from bskywordle.models.habits.learning import crowd_with_regulars
from bskywordle.models.methods import Pool
from bskywordle.models.model import Model
from bskywordle.models.posterior.halving import updated_scores
from bskywordle.models.posterior.outliers import mixed_with_strays
from bskywordle.models.result import Result
from bskywordle.models.storage.files import checked_model
from bskywordle.validation import checked_answers

_SETTLED, _NO_WORD_FITS = 0.999, 0.01
_STEPS_PER_HEAT = 400  # Words × grids × particles.
_HEATS = ((16, 64, 3), (4, 10, 6))  # The fewest and the most words, and the fewest particles.


@dataclass(frozen=True, slots=True)
class Leaders:
    """The leading words after the first `grids` shares, best first."""

    grids: int
    by_score: dict[str, float]
    """Each word's `norm_score`. For `score` and `rerank`, the order is the method's."""
    by_probability: dict[str, float]
    """Empty for a method with no probabilities."""


def leaders_as_evidence_arrives(
    shares: Sequence[Share],
    past_answers: Mapping[int, str] | None = None,
    model: Model | None = None,
    steps: int = 12,
    count: int = 8,
    *,
    final: Leaders | None = None,
    **options: Any,
) -> list[Leaders]:
    """The leaders at up to `steps` crowd sizes, which at most double from one to the next.

    `options` are those of `decode`. The last leaders are the full decode's, or `final` if they are
    known already. The earlier ones are rough estimates, and end once the race is settled.
    """
    model, past_answers = checked_model(model), checked_answers(past_answers)
    habits, pool = options.get("habits") or {}, options.get("pool", Pool.LIKELY)

    def decoded(size: int, **changes: Any) -> Leaders:
        given = options | changes
        return _of(decode(shares[:size], past_answers=past_answers, model=model, **given), count)

    def decoder(size: int) -> Decoder:
        crowd = crowd_with_regulars(shares[:size], habits)
        return Decoder(crowd, model, past_answers, Pool(pool), options.get("min_count"), 1, habits)

    final = final or decoded(len(shares))
    if not final.by_score:
        final = replace(final, by_score=_by_score(decoder(len(shares)).classic, count))
    # The quick estimate knows no misfit, so a crowd that fits no word is decoded at each step.
    fits = sum(final.by_probability.values()) > _NO_WORD_FITS
    is_posterior = fits and not callable(options.get("method"))
    winner, found = next(iter(final.by_probability), ""), list[Leaders]()
    sizes = np.geomspace(1, min(len(shares), 2 ** (steps - 1)), steps).round().astype(int)
    for size in np.unique(sizes)[:-1].tolist():
        early = decoder(size)
        if is_posterior and not early.suspected_opener:
            found.append(Leaders(size, _by_score(early.classic, count), _by_chance(early, count)))
        else:
            found.append(decoded(size, effort=MIN_EFFORT))
        if found[-1].by_probability.get(winner, 0) >= _SETTLED:
            break
    return [*found, final]


def _of(result: Result, count: int) -> Leaders:
    leaders = result.leaders(count)
    if result.probability is None:
        return Leaders(result.grids_used, {row["word"]: row["norm_score"] for row in leaders}, {})
    chances = {row["word"]: row["probability"] for row in leaders}
    return Leaders(result.grids_used, _by_score(result.features, count), chances)


def _by_score(features: pl.DataFrame, count: int) -> dict[str, float]:
    scored = rank_by_score(features).select("word", "norm_score").iter_rows()
    return dict(islice((pair for pair in scored if not is_offensive(pair[0])), count))


def _by_chance(decoder: Decoder, count: int) -> dict[str, float]:
    """The posterior from the screen and two short heats, with no ranker and no misfit."""
    likelihood, log_prior = decoder.likelihood, decoder.log_prior
    scores = likelihood.screened()
    for fewest, most, least_particles in _HEATS:
        steps = _STEPS_PER_HEAT // len(likelihood)
        words = top_k(scores + log_prior, int(np.clip(steps // least_particles, fewest, most)))
        ratios = likelihood.ratios(words, max(steps // len(words), least_particles))
        scores = updated_scores(scores, words, mixed_with_strays(ratios))
    odds = decoder.model.calibration.log_odds(scores, log_prior, likelihood.regulars)
    chances = np.exp(odds - np.logaddexp.reduce(odds))
    best = top_k(np.where(offensive_mask(), -np.inf, odds), count)
    return {allowed_words()[word]: float(chances[word]) for word in best}
