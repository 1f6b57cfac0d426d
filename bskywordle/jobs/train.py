"""`train`: fit a model on the store, keep it, and make it current if it proves better."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

import msgspec
import polars as pl

from bskywordle.errors import InputError, NoDataError
from bskywordle.features.expressions import check_feature_names, evaluate_features
from bskywordle.game.answers import words_of
from bskywordle.game.shares import Share
from bskywordle.jobs.history import History, checked_history
from bskywordle.jobs.known_puzzles import GET_ANSWERS, KnownPuzzles
from bskywordle.models.decoding import decode
from bskywordle.models.evaluation.comparison import (
    MAX_SHARES,
    MIN_GRIDS,
    Comparison,
    FeatureEffect,
    compare,
)
from bskywordle.models.evaluation.differences import MIN_TEST_PUZZLES, Verdict
from bskywordle.models.evaluation.trials import Puzzle
from bskywordle.models.methods import Method, require_xgboost
from bskywordle.models.ranker import RANKER_INPUTS
from bskywordle.models.registry import folder_of, reserve_version, use_model
from bskywordle.models.storage.files import as_saved, save_model, shipped_model
from bskywordle.phrases import counted
from bskywordle.store.database import read_store
from bskywordle.store.shares import crowd_sizes
from bskywordle.validation import Puzzles, checked, checked_puzzles, checked_sizes, whole_number

_MIN_PUZZLES = 20  # To be split into training and test puzzles.
_MIN_TRAINING_PUZZLES = 10  # Where the user has chosen the split.
_Finite = Annotated[float, msgspec.Meta(ge=-1e308, le=1e308)]
_Parameter = bool | int | _Finite | str | list[Any] | dict[str, int] | None


@dataclass(frozen=True, slots=True)
class Training:
    version: str
    made_current: bool
    trained_on: list[int]
    seed: int
    params: dict[str, Any]
    features: dict[str, str]
    comparison: Comparison
    """Of the new model against the one that was current."""
    effects: list[FeatureEffect]
    """Whether each of the features helped."""


def train(
    history: History | None = None,
    puzzles: Puzzles | None = None,
    test: Puzzles | None = None,
    *,
    params: Mapping[str, Any] | None = None,
    features: Mapping[str, str] | None = None,
    grids: int | Iterable[int] | None = None,
    crowds: int | None = None,
    habits: bool = True,
    seed: int = 0,
    simulated: bool = False,
) -> Training:
    """Fit a model on `puzzles` and compare it with the current one on `test`, as the command does.

    The model is saved in the history's home folder at the very end, so an interrupted training
    changes nothing. Every training starts from the shipped model. It pools the public crowd and
    the chats, unless the history is one chat's.
    """
    history, sizes = checked_history(history), checked_sizes(grids)
    seed = whole_number(seed, "The seed", 0)
    crowds = None if crowds is None else whole_number(crowds, "The number of crowds")
    chosen = _disjoint(checked_puzzles(puzzles), checked_puzzles(test))
    require_xgboost()  # Where it cannot be loaded, this says why, before a module below fails.
    from bskywordle.models.training.ranker import check_params
    from bskywordle.models.training.retrain import retrain

    features = _checked_features(features or {})
    remedy = 'Give the parameters as plain values, like {"max_depth": 4}.'
    params = checked(params or {}, dict[str, _Parameter], "params", remedy)
    check_params(params, [*RANKER_INPUTS, *features])
    old = history.model()
    with read_store(history.home) as store:
        known = KnownPuzzles.of(store, history.group, habits, pool=True)
        usable = [
            puzzle
            for puzzle in known.stored(None, MAX_SHARES)
            if puzzle.simulated == simulated and len(puzzle.records) >= MIN_GRIDS
        ]
        training, testing = split_by_time(usable, *chosen, old.trained_on)
        _require_enough(known, chosen, training, testing, simulated)
        words = words_of(known.answers)
        fitted = retrain(shipped_model(), training, words, seed, params, features)
        new = as_saved(replace(fitted.model, version="the new model"))
        others = [
            as_saved(replace(model, version=f"it without {name}"))
            for name, model in fitted.without.items()
        ]
        comparison, *ablations = compare([old, *others], new, testing, words, seed, sizes, crowds)
    importance = new.ranker.importance(shipped_model().ranker)
    effects = [
        FeatureEffect.of(name, importance[name], found)
        for name, found in zip(features, ablations, strict=True)
    ]
    version = reserve_version(history.home)
    named = replace(comparison.new, version=version)
    result = Training(
        version=version,
        made_current=comparison.verdict == Verdict.BETTER,
        trained_on=[puzzle.number for puzzle in training],
        seed=seed,
        params=params,
        features=features,
        comparison=replace(comparison, new=named, simulated=simulated),
        effects=effects,
    )
    notes = {key: asdict(result)[key] for key in ("comparison", "params", "effects")}
    save_model(replace(new, version=version), folder_of(version, history.home), seed, **notes)
    if result.made_current:
        use_model(version, history.home)
    return result


def split_by_time(
    usable: Sequence[Puzzle],
    training: Collection[int] | None,
    test: Collection[int] | None,
    seen: Collection[int],
) -> tuple[list[Puzzle], list[Puzzle]]:
    """The training and the test puzzles. A part that was not chosen is beside the other in time.

    With neither chosen, the test takes the newest fifth. It grows, up to a half, until it has
    enough puzzles that are not in `seen` for a verdict.
    """
    numbers = [puzzle.number for puzzle in usable]
    if training is None and test is None:
        start = len(numbers) - len(numbers) // 5
        while start > len(numbers) / 2 and len({*numbers[start:]} - {*seen}) < MIN_TEST_PUZZLES:
            start -= 1
        test = set(numbers[start:])
    if training is None:
        training = range(min(test or (), default=max(numbers, default=0) + 1))
    if test is None:
        test = range(max(training, default=0) + 1, max(numbers, default=0) + 1)
    return [p for p in usable if p.number in training], [p for p in usable if p.number in test]


_Choice = tuple[Collection[int] | None, Collection[int] | None]


def _disjoint(training: Collection[int] | None, test: Collection[int] | None) -> _Choice:
    if shared := sorted({*(training or ())} & {*(test or ())}):
        span = f"{shared[0]} to {shared[-1]}" if shared[1:] else shared[0]
        raise InputError(
            f"The training and test puzzles overlap ({span}). A model cannot be judged on puzzles "
            "that it was trained on: give --puzzles and --test ranges that do not overlap."
        )
    return training, test


def _checked_features(features: Mapping[str, str]) -> dict[str, str]:
    """The user's features, once they have worked on the candidates of one made-up grid."""
    check_feature_names(features, (*RANKER_INPUTS, "probability"))
    if code := [name for name, sql in features.items() if not isinstance(sql, str)]:
        raise InputError(
            f"The feature {code[0]} is not SQL. A saved model holds text and never code: write it "
            "as SQL, or try it in training_table."
        )
    if features:
        example = decode([Share(0, ("01200", "22222"))], Method.POSTERIOR, effort=0.1).features
        table = example.drop("probability").with_columns(grids=pl.lit(1, pl.Int64))
        evaluate_features(table, features, strict=True)
    return dict(features)


def _require_enough(
    known: KnownPuzzles,
    chosen: _Choice,
    training: Sequence[Puzzle],
    testing: Sequence[Puzzle],
    simulated: bool,
) -> None:
    def large_crowds(kind: bool) -> set[int]:
        sizes = (crowd_sizes(known.store, kind, group) for group in known.groups)
        return {number for some in sizes for number in some if some[number] >= MIN_GRIDS}

    kind = "simulated" if simulated else "real"
    usable = f"each with a known answer and at least {MIN_GRIDS} {kind} grids"
    needed, found, place = _MIN_PUZZLES, len(training) + len(testing), "The store has"
    if chosen != (None, None):
        needed, found, place = _MIN_TRAINING_PUZZLES, len(training), "The training range has"
    if found < needed:
        remedy = f"Collect {needed - found} more with `bskywordle solve --all`, or import them."
        if unanswered := len(large_crowds(simulated) - known.answers.keys()):
            remedy = f"The store lacks the answer of {counted(unanswered, 'puzzle')}. {GET_ANSWERS}"
        elif not simulated and len(large_crowds(True)) >= needed:
            remedy = "To train on the store's simulated shares instead, add --simulated."
        raise NoDataError(f"Training needs {needed} puzzles, {usable}. {place} {found}. {remedy}")
    if chosen[1] is not None and not testing:
        raise NoDataError(f"The test needs puzzles, {usable}. Its range has none: choose another.")
