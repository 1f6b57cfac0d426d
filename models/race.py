"""The likelihood of a crowd under every candidate, on a fixed budget.

The screen scores all words. The best of them then race under the player model: each heat has fewer
candidates, and spends what that saves on more grids or on more guess histories for each grid.
"""

from dataclasses import dataclass

import numpy as np

from bskywordle.features.crowd import Crowd
from bskywordle.models.player.player import Player
from bskywordle.models.player.playing import Indices
from bskywordle.models.player.policy import Floats
from bskywordle.models.screen import Screen

# How much of a crowd may be junk, and how often: most are clean, some badly polluted.
_JUNK_FRACTIONS = np.array([0.004, 0.04, 0.25])
_JUNK_CHANCES = np.array([0.8, 0.15, 0.05])

_STEPS_A_HEAT = 12_000  # Candidates × grids × (histories + overhead): about 60 ms of one core.
_OVERHEAD = 2
_NARROWEST, _WIDEST = 3, 256
_MOST_GRIDS = 1000  # The screen sees every grid; the player model has enough with these.


@dataclass(frozen=True)
class Heat:
    candidates: int
    grids: int
    width: int


@dataclass(frozen=True)
class Evidence:
    """For every word, the log likelihood of the crowd, each up to a constant."""

    log_likelihood: Floats
    screen: Floats
    finalists: Indices
    sample: Crowd
    """The grids that the finalists were judged on."""
    ratios: Floats
    """[finalist, sampled grid]: how much likelier the grid is than junk."""


def grid_weights(crowd: Crowd) -> Floats:
    """What each distinct grid counts for. Copies count less and less: they may be one paste."""
    return np.asarray(1 + np.log(crowd.copies))


def plan_heats(grids: int, effort: float) -> list[Heat]:
    steps = _STEPS_A_HEAT * effort
    heats = []
    for fewest, most, most_grids in ((64, 400, 36), (14, 48, 170), (4, 10, _MOST_GRIDS)):
        sample = min(grids, most_grids)
        candidates = int(np.clip(steps / sample / (_NARROWEST + _OVERHEAD), fewest, most))
        width = int(np.clip(steps / sample / candidates - _OVERHEAD, _NARROWEST, _WIDEST))
        heats.append(Heat(candidates, sample, width))
    return heats


def mixed_with_junk(ratios: Floats, weights: Floats) -> Floats:
    """Log likelihoods from [candidate, grid] ratios to junk, summed over the junk fractions."""
    fractions = _JUNK_FRACTIONS[:, None, None]
    logs = (np.log((1 - fractions) * ratios + fractions) * weights).sum(axis=-1)
    return np.asarray(np.logaddexp.reduce(logs + np.log(_JUNK_CHANCES)[:, None], axis=0))


def race(
    crowd: Crowd,
    player: Player,
    screen: Screen,
    log_prior: Floats,
    nominees: Indices,
    effort: float = 1.0,
) -> Evidence:
    """Weigh the crowd. `nominees` enter the first heat whatever the screen makes of them."""
    screened = screen.scores(crowd, grid_weights(crowd))
    shuffled = crowd.subset(np.random.default_rng(0).permutation(len(crowd.rows))[:_MOST_GRIDS])
    junk, weights = screen.junk(shuffled), grid_weights(shuffled)
    heats = plan_heats(len(junk), effort)
    scores = screened.copy()
    runners = np.union1d(_best(scores + log_prior, heats[0].candidates), nominees)
    sums, widths = np.zeros((len(runners), len(junk))), np.zeros(len(junk))
    for number, heat in enumerate(heats):
        if number:
            kept = _best((scores + _SCREEN_SAY[number] * screened * heat_share(heats[number-1], crowd) + log_prior)[runners], heat.candidates)
            runners, sums = runners[kept], sums[kept]
        grids = np.arange(heat.grids)
        # Each heat's estimate is unbiased, so the heats pool by the histories that they spent.
        found = player.likelihoods(shuffled.subset(grids), runners, heat.width, seed=number)
        sums[:, grids] += heat.width * found
        widths[grids] += heat.width
        ratios = sums[:, grids] / widths[grids] / junk[grids]
        judged = mixed_with_junk(ratios, weights[grids])
        # Those left behind are taken to fare as the middle runner did.
        scores += np.median(judged - scores[runners])
        scores[runners] = judged
    return Evidence(scores, screened, runners, shuffled, ratios)

_SCREEN_SAY=[0,0.5,0.1]
def heat_share(h,c): return h.grids/len(c.rows)

def _best(scores: Floats, count: int) -> Indices:
    return np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
