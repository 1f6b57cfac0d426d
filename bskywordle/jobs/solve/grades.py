"""How a stored solve did: right, a near miss, wrong or unchecked."""

from enum import StrEnum

from bskywordle.models.findings import is_unsure
from bskywordle.store.solves import Solve


class Grade(StrEnum):
    RIGHT = "right"
    NEAR_MISS = "near-miss"
    """Right but unsure. With no probability: right, though the score alone was wrong."""
    WRONG = "wrong"
    UNCHECKED = "unchecked"


def grade_of(solve: Solve) -> Grade:
    if solve.correct is None:
        return Grade.UNCHECKED
    if not solve.correct:
        return Grade.WRONG
    close = solve.probability is None and "norm_score" in failed_features(solve)
    return Grade.NEAR_MISS if close or is_unsure(solve) else Grade.RIGHT


def failed_features(solve: Solve) -> tuple[str, ...]:
    """The classic features that alone would have chosen a wrong word."""
    if solve.correct is None:
        return ()
    accepted = (solve.true_answer, solve.answer) if solve.correct else (solve.true_answer,)
    return tuple(name for name, word in solve.feature_picks.items() if word not in accepted)
