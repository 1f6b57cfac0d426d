"""What each part of the decoder contributes: `python -m benchmarks.ablations`.

Each line takes one part away from `posterior`, with nothing refitted. The last lines give how often
the true answer reaches the last round of successive halving.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.corpus import held_out_puzzles
from bskywordle.arrays import Floats
from bskywordle.features.crowd import gather
from bskywordle.game.words import allowed_words, word_index
from bskywordle.models.decoding import Decoder
from bskywordle.models.evaluation.trials import Trial, draw_trials
from bskywordle.models.methods import Method
from bskywordle.models.model import Model
from bskywordle.models.player.policy import CONSISTENT, KINDS
from bskywordle.models.storage.files import shipped_model

_SETS = {("reddit", 5): 4, ("tweets", 10): 60, ("leagues", 5): 1}
_RECALL_CROWDS = {1: 1, 5: 1, 10: 1, 25: 1, 100: 1, 300: 1, 1000: 1}


def _decoder(trial: Trial, model: Model | None = None) -> Decoder:
    return Decoder(gather(trial.shares), model or shipped_model())


@cache
def _without(part: str) -> Model:
    player = shipped_model().player
    only_consistent = np.where(np.arange(KINDS) == CONSISTENT, 0.0, -100.0)
    value = (
        player.style_odds + only_consistent if part == "style_odds" else 0 * getattr(player, part)
    )
    return replace(shipped_model(), player=replace(player, **{part: value}))


def _posterior(decoder: Decoder) -> Floats:
    return decoder.log_probabilities(Method.POSTERIOR)


def _flat_prior(trial: Trial) -> Floats:
    decoder = _decoder(trial)
    decoder.log_prior = np.zeros(len(allowed_words()))
    return _posterior(decoder)


def _no_shared_opener(trial: Trial) -> Floats:
    decoder = _decoder(trial)
    decoder.suspected_opener = None
    return _posterior(decoder)


def _screen_alone(trial: Trial) -> Floats:
    decoder = _decoder(trial)
    return decoder.likelihood.screened() + decoder.log_prior


_VARIANTS: dict[str, Callable[[Trial], Floats]] = {
    "xgboost": lambda trial: _decoder(trial).log_probabilities(Method.XGBOOST),
    "posterior": lambda trial: _posterior(_decoder(trial)),
    "no shared openers": _no_shared_opener,
    "no prior": _flat_prior,
    "every opener equally likely": lambda t: _posterior(_decoder(t, _without("openers"))),
    "every consistent word equally likely": lambda t: _posterior(
        _decoder(t, _without("propensities"))
    ),
    "players never ignore a clue": lambda t: _posterior(_decoder(t, _without("style_odds"))),
    "the screen and the prior alone": _screen_alone,
}


def _accuracy(rank: Callable[[Trial], Floats], trials: Sequence[Trial]) -> str:
    right = sum(t.puzzle.answer.accepts(allowed_words()[rank(t).argmax()]) for t in trials)
    return f"{right / len(trials):.1%}"


def _recall(trials: Sequence[Trial]) -> str:
    reached = [word_index()[t.puzzle.answer.word] in _decoder(t).evidence.finalists for t in trials]
    return f"{np.mean(reached):.1%}"


def main() -> None:
    sets = {
        (source, size): draw_trials(held_out_puzzles(source), {size: most}, 0)
        for (source, size), most in _SETS.items()
    }
    print("Sets:", {key: len(trials) for key, trials in sets.items()})
    for name, rank in _VARIANTS.items():
        print(f"{name}:", *(_accuracy(rank, trials) for trials in sets.values()), flush=True)
    real = held_out_puzzles("reddit") + held_out_puzzles("tweets")
    for size, most in _RECALL_CROWDS.items():
        trials = draw_trials(real, {size: most}, 0)
        print(f"{size} grids, {len(trials)} crowds: {_recall(trials)}", flush=True)


if __name__ == "__main__":
    main()
