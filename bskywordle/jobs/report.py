"""An outcome as the object that `solve --json` prints."""

from typing import Any

from bskywordle.game.calendar import puzzle_date
from bskywordle.jobs.solving import Outcome
from bskywordle.models.result import SURE

_CANDIDATES_REPORTED = 10


def is_unsure(outcome: Outcome) -> bool:
    """Whether the answer has a probability, and one too low to rely on."""
    return outcome.solve.probability is not None and outcome.solve.probability < SURE


def outcome_report(outcome: Outcome, spoilers: bool = True) -> dict[str, Any]:
    """Without spoilers the keys stay, but no word does, nor a feature that would single one out."""
    solve, second = outcome.solve, outcome.details.second_answer
    report = {
        "puzzle": solve.puzzle,
        "date": puzzle_date(solve.puzzle).isoformat(),
        "answer": solve.answer,
        "probability": solve.probability,
        "unsure": is_unsure(outcome),
        "method": solve.method,
        "model_version": solve.model_version,
        "simulated": solve.simulated,
        "grids_used": solve.grids_used,
        "rejected": outcome.details.rejected,
        "correct": solve.correct,
        "true_answer": solve.true_answer,
        "second_answer": second,
        "candidates": outcome.details.candidates[:_CANDIDATES_REPORTED],
    }
    if spoilers:
        return report
    return report | {
        "answer": None,
        "true_answer": None,
        "second_answer": second and {"word": None, "fraction": second["fraction"]},
        "candidates": [],
    }
