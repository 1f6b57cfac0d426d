"""The part of a day's report that needs the decoder.

It takes a few decodes, so it is kept with the day's solve until the crowd or the answer changes.
The store drops it when one of the day's grids is deleted.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import msgspec

from bskywordle.game.words import word_index
from bskywordle.jobs.record import FINAL_PROBABILITY
from bskywordle.store import Store
from bskywordle.store.answers import answers_before, load_answers
from bskywordle.store.reports import (
    DayScores,
    load_estimates,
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


def kept_estimates(store: Store, solve: Solve, day: DayScores) -> Estimates | None:
    with suppress(msgspec.DecodeError):  # What cannot be read is made again.
        if kept := load_estimates(store, solve.id, _inputs(solve, day)):
            return replace(msgspec.json.decode(kept, type=Estimates), correct=solve.correct)
    return None


def estimate(store: Store, day: DayScores, solve: Solve | None) -> Estimates:
    """By the solve's model. With no solve, the crowd is decoded first, and nothing is kept."""
    # A report that was kept needs none of these.
    from bskywordle.jobs.solve.crowd import Day, day_habits
    from bskywordle.jobs.solve.stored import model_of
    from bskywordle.models.crowd_guesses import crowd_guesses
    from bskywordle.models.decoding import Decoder, decode
    from bskywordle.models.grids_to_sure import grids_to_sure
    from bskywordle.models.habits.learning import crowd_with_regulars
    from bskywordle.models.registry import current_model

    model = model_of(solve) if solve else current_model()
    shares, earlier = shares_as_posted(store, day), answers_before(store, day.puzzle)
    first = Day(shares[:_PLAYERS_WITH_HABITS], simulated=day.simulated, group=day.group)
    habits, _ = day_habits(store, first, earlier, model)
    whole = solve or decode(shares, None, earlier, model=model, habits=habits)
    truth = load_answers(store).get(day.puzzle)
    correct = truth.accepts(whole.answer) if truth else None
    answer = truth.word if truth and not correct else whole.answer
    needed = grids_to_sure(shares, whole.answer, model, earlier, habits)
    doubted = whole.grids_used >= len(shares) and (whole.probability or 1) < FINAL_PROBABILITY
    found = Estimates(answer, bool(needed) and not doubted, needed, {}, {}, {}, correct)
    if answer in word_index():  # The game may have gained a word.
        decoder = Decoder(crowd_with_regulars(shares, habits), model, earlier, habits=habits)
        found = replace(found, **asdict(crowd_guesses(decoder, answer)))
    if solve:
        save_estimates(store, solve.id, _inputs(solve, day), msgspec.json.encode(found).decode())
    return found


def _inputs(solve: Solve, day: DayScores) -> str:
    """The check of a right solve changes nothing."""
    return f"{day.revision} {solve.true_answer if solve.correct is False else ''}"
