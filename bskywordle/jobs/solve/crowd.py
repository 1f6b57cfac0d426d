"""Decoding one crowd with what the store knows, and storing the result."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta

from bskywordle.errors import BskywordleError
from bskywordle.features.classic import feature_picks
from bskywordle.game.patterns import WIN
from bskywordle.game.shares import Share
from bskywordle.jobs.record import provisional_until
from bskywordle.jobs.solve.habits import crowd_habits
from bskywordle.models.decoding import decode
from bskywordle.models.habits.habit import Habit
from bskywordle.models.habits.inferred_answers import infer_answers
from bskywordle.models.habits.learning import learn_habits
from bskywordle.models.methods import Method, Pool
from bskywordle.models.model import Model
from bskywordle.models.registry import current_model, model_named
from bskywordle.models.result import Result
from bskywordle.phrases import runs_of
from bskywordle.store import Store
from bskywordle.store.answers import answers_before
from bskywordle.store.rankings import Ranked, pack_ranking
from bskywordle.store.shares import chat_shares, load_crowd
from bskywordle.store.solves import (
    Solve,
    SolveDetails,
    load_details,
    load_solve,
    save_solve,
    stored_rank,
)

MAX_CANDIDATES = 20
_MAX_GRIDS_TO_INFER_FOR = 40  # A larger crowd needs no habits, so they are not worth the decodes.
_SAMPLE_CROWD = [Share(1, (row, "02201", WIN), player=row) for row in ("00000", "01000", "10000")]


@dataclass(frozen=True, slots=True)
class Decoding:
    """The user's choices for a decode. None leaves the choice to the model or the crowd."""

    method: Method | None = None
    pool: Pool = Pool.LIKELY
    min_count: int | None = None
    habits: bool = field(default=True, repr=False)
    model: str | None = field(default=None, repr=False)
    """A version. By default, the current model."""


@dataclass(frozen=True, slots=True)
class Day:
    """One crowd's shares of one puzzle, and how they were come by."""

    shares: Sequence[Share]
    rejected: Mapping[str, int] = field(default_factory=dict)
    simulated: bool = False
    group: str | None = None
    earlier: Sequence[Share] = ()
    """The known players' games of earlier days, from the same file."""
    cut_short: bool = False
    """Whether collecting ended before it had all that there was."""
    outage: BskywordleError | None = None


@dataclass(frozen=True, slots=True)
class Decoded:
    """A decode, with what it knew."""

    result: Result
    model: Model
    past_answers: dict[int, str]
    inferred_answers: dict[int, str]
    """Those of earlier days that the store lacks. They teach habits, and not the prior."""
    habits: dict[str, Habit]


@dataclass(frozen=True, slots=True)
class Outcome:
    """A stored solve, with the crowd and the decode that it came from."""

    solve: Solve
    details: SolveDetails
    shares: Sequence[Share]
    decoded: Decoded


def decode_day(
    store: Store, day: Day, decoding: Decoding, answers: Mapping[int, str] | None = None
) -> Decoded:
    """Decode with the earlier answers, and the habits that the store and the day's file show.

    `answers` take the place of the store's. Nothing is stored.
    """
    model = model_named(decoding.model) if decoding.model else current_model()
    puzzle = day.shares[0].puzzle
    known = answers_before(store, puzzle) if answers is None else answers
    known = {other: word for other, word in known.items() if other < puzzle}
    inferred: dict[int, str] = {}
    habits: dict[str, Habit] = {}
    if decoding.habits and decoding.method not in (Method.SCORE, Method.RERANK):
        habits, inferred = day_habits(store, day, known, model)
    result = decode(
        day.shares,
        decoding.method,
        known,
        pool=decoding.pool,
        min_count=decoding.min_count,
        model=model,
        habits=habits,
    )
    return Decoded(result, model, known, inferred, habits)


def day_habits(
    store: Store, day: Day, known: Mapping[int, str], model: Model
) -> tuple[dict[str, Habit], dict[int, str]]:
    """The regulars' habits, and the earlier answers that had to be inferred to learn them."""
    inferred = _inferred_answers(store, day, known, model)
    answers = {**known, **inferred}
    return crowd_habits(store, day.shares, answers, model, day.simulated, day.earlier), inferred


def _inferred_answers(
    store: Store, day: Day, known: Mapping[int, str], model: Model
) -> dict[int, str]:
    """From everyone's games, since those who are absent today still help to name an answer."""
    if len(day.shares) > _MAX_GRIDS_TO_INFER_FOR or not any(share.player for share in day.shares):
        return {}
    before = range(day.shares[0].puzzle)
    stored = chat_shares(store, day.group, before, day.simulated) if day.group else []
    games = {(share.puzzle, share.player): share for share in (*day.earlier, *stored)}
    answers = infer_answers(games.values(), known, model)
    return {puzzle: word for puzzle, word in answers.items() if puzzle not in known}


def load_decoder(decoding: Decoding) -> None:
    """Load the model, its tables and the compiled code, by decoding a made-up crowd."""
    model = current_model()
    habits = learn_habits([replace(_SAMPLE_CROWD[0], puzzle=0)], {0: "plumb"}, model)
    decode(_SAMPLE_CROWD, decoding.method, pool=decoding.pool, model=model, habits=habits)


def solve_day(
    store: Store,
    day: Day,
    decoding: Decoding,
    replace_record: bool = False,
    patience: timedelta = timedelta(),
    decoded: Decoded | None = None,
) -> Outcome:
    """Decode one crowd, unless that is done, and store the result."""
    decoded = decoded or decode_day(store, day, decoding)
    solve, details = summarise(decoded.result, day.rejected, day.simulated)
    until = provisional_until(solve, patience, day.cut_short)
    solve = replace(solve, group=day.group, provisional_until=until)
    settings: dict[str, object] = {
        "pool": decoding.pool,
        "min_count": decoding.min_count,
        "past_answers": runs_of(decoded.past_answers),
        "habits": len(decoded.habits),
    }
    if decoded.inferred_answers:
        settings["inferred_answers"] = sorted(decoded.inferred_answers.items())
    number = save_solve(store, solve, replace(details, settings=settings), replace_record)
    solve = load_solve(store, number)
    return Outcome(solve, load_details(store, solve), day.shares, decoded)


def summarise(
    result: Result, rejected: Mapping[str, int], simulated: bool
) -> tuple[Solve, SolveDetails]:
    """A result in the form that the store keeps."""
    runner_up = result.runner_up
    solve = Solve(
        puzzle=result.puzzle,
        simulated=simulated,
        solved_at=datetime.now(UTC),
        method=result.method,
        model_version=result.model_version,
        answer=result.answer,
        probability=result.probability,
        grids_used=result.grids_used,
        runner_up=runner_up.word,
        runner_up_probability=runner_up.probability,
        feature_picks=dict(feature_picks(result.features)),
        misfit=result.misfit,
        misfit_cause=result.misfit_cause,
    )
    details = SolveDetails(
        candidates=result.leaders(MAX_CANDIDATES),
        pattern_counts=result.pattern_counts,
        rejected={str(reason): count for reason, count in rejected.items() if count},
        second_answer=asdict(result.second_answer) if result.second_answer else None,
        ranking=_packed(result),
        shared_opener=result.shared_opener,
    )
    return solve, details


def true_answer_rank(store: Store, solve: Solve) -> Ranked | None:
    """Where a stored solve put the true answer. None if that is unknown, or cannot be told.

    A solve of format 1 kept only its leaders. For another word its crowd is decoded again.
    """
    if (word := solve.true_answer) is None:
        return None
    if found := stored_rank(store, solve, word):
        return found
    crowd = load_crowd(store, solve.puzzle, solve.simulated, solve.group)[: solve.grids_used]
    try:
        model = model_named(solve.model_version)
        result = decode(crowd, solve.method, answers_before(store, solve.puzzle), model=model)
    except BskywordleError:  # Its model or its shares have been removed.
        return None
    return replace(ranked_in(result, word), estimated=True)


def ranked_in(result: Result, word: str) -> Ranked:
    found = result.ranking.with_row_index("rank", 1).filter(word=word)
    return Ranked(word, *next(found.select("rank", "probability").iter_rows(), (None, None)))


def _packed(result: Result) -> bytes:
    chances = None if result.probability is None else result.ranking["probability"].to_list()
    return pack_ranking(result.ranking["word"].to_list(), chances)
