"""The part of a day's report that needs the decoder.

It takes a few decodes, so it is kept with the day's solve until the crowd or the answer changes.
The store drops it when one of the day's grids is deleted.
"""

from dataclasses import asdict, dataclass, replace

import msgspec

from bskywordle.game.words import word_index
from bskywordle.jobs.record import FINAL_PROBABILITY
from bskywordle.store import Store
from bskywordle.store.answers import answers_before, load_answers
from bskywordle.store.reports import (
    DayScores,
    home_of,
    load_estimates,
    load_scores,
    save_estimates,
    shares_as_posted,
)
from bskywordle.store.solves import Solve

_PLAYERS_WITH_HABITS = 16  # The first to post, since they decide how soon the word is sure.


@dataclass(frozen=True, slots=True)
class Estimates:
    answer: str
    """What the grids were read under: the true answer, or else the decoded word."""
    sure: bool
    """Whether the crowd puts the decoded word at 99%."""
    grids_to_sure: int | None
    trap: dict[str, float]
    guesses: dict[str, float]
    openers: dict[str, float]
    correct: bool | None = None
    """Whether the decoded word is the answer."""


def kept_estimates(store: Store, solve: Solve, day: DayScores) -> Estimates | None:
    """A check that confirms the decoded word changes nothing else."""
    try:
        found = msgspec.json.decode(load_estimates(store, solve.id, day.revision), type=Estimates)
    except msgspec.DecodeError:
        return None
    if solve.true_answer is None:
        return found if found.correct is None else None
    if found.answer not in (solve.true_answer, solve.answer if solve.correct else None):
        return None
    return replace(found, correct=found.correct is not False)


def estimate(store: Store, day: DayScores, solve: Solve | None, rough: bool = False) -> Estimates:
    """By the solve's model, and kept with it. `rough` is that of `grids_to_sure`."""
    # A report that was kept needs none of these.
    from bskywordle.jobs.solve.crowd import Day, day_habits
    from bskywordle.jobs.solve.stored import model_of
    from bskywordle.models.crowd_guesses import crowd_guesses
    from bskywordle.models.decoding import Decoder, decode
    from bskywordle.models.grids_to_sure import grids_to_sure
    from bskywordle.models.habits.learning import crowd_with_regulars
    from bskywordle.models.registry import current_model

    model = model_of(solve, home_of(store)) if solve else current_model(home_of(store))
    shares, earlier = shares_as_posted(store, day), answers_before(store, day.puzzle)
    first = Day(shares[:_PLAYERS_WITH_HABITS], simulated=day.simulated, group=day.group)
    habits, _ = day_habits(store, first, earlier, model)
    whole = _still_holds(solve, len(shares)) or decode(
        shares, None, earlier, model=model, habits=habits
    )
    truth = load_answers(store).get(day.puzzle)
    correct = truth.accepts(whole.answer) if truth else None
    answer = truth.word if truth and not correct else whole.answer
    needed = None
    if not whole.misfit_leads:
        needed = grids_to_sure(shares, whole.answer, model, earlier, habits, rough)
    sure = (whole.probability or 0) >= FINAL_PROBABILITY
    found = Estimates(answer, sure, needed, {}, {}, {}, correct)
    if answer in word_index():  # The game may have gained a word.
        decoder = Decoder(crowd_with_regulars(shares, habits), model, earlier, habits=habits)
        found = replace(found, **asdict(crowd_guesses(decoder, answer)))
    if solve:
        save_estimates(store, solve.id, day.revision, msgspec.json.encode(found).decode())
    return found


def _still_holds(solve: Solve | None, grids: int) -> Solve | None:
    """The solve, unless it has no probability, or was unsure and more grids have come since."""
    if solve is None or solve.probability is None:
        return None
    return solve if solve.probability >= FINAL_PROBABILITY or solve.grids_used >= grids else None


def keep_rough_estimates(store: Store, solve: Solve) -> None:
    """For the demo's many days, at half the cost."""
    days = load_scores(store, range(solve.puzzle, solve.puzzle + 1), solve.simulated, solve.group)
    estimate(store, days[solve.puzzle], solve, rough=True)
