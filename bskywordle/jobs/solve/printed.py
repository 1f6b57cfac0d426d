"""What `solve` prints of a solve that it has just made: its explanation, and the JSON."""

from dataclasses import asdict
from typing import Any

from bskywordle.jobs.solve.crowd import Outcome, ranked_in
from bskywordle.jobs.solve.explanation import DecodeInputs, Explanation, explain
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.findings import is_unsure

_MAX_CANDIDATES = 10


def explain_outcome(outcome: Outcome, spoilers: bool = True) -> Explanation:
    """With `spoilers`, the reader has asked for this puzzle's words, and for no other's."""
    solve, decoded = outcome.solve, outcome.decoded
    inputs = DecodeInputs(outcome.shares, decoded.model, decoded.past_answers, decoded.habits)
    truth = ranked_in(decoded.result, solve.true_answer) if solve.true_answer else None
    reader = Spoilers().revealing(solve.puzzle, solve.simulated) if spoilers else Spoilers(True)
    return explain(solve, outcome.details, inputs, reader, truth)


def outcome_report(shown: Explanation) -> dict[str, Any]:
    """Without spoilers the keys stay, but no word does, nor a feature that would single one out."""
    solve, details, truth = shown.summary, shown.details, shown.truth
    return {
        "puzzle": solve.puzzle,
        "date": solve.date.isoformat(),
        "answer": solve.answer,
        "probability": solve.probability,
        "unsure": is_unsure(solve),
        "misfit": solve.misfit,
        "misfit_leads": solve.misfit_leads,
        "misfit_cause": solve.misfit_cause,
        "method": solve.method,
        "model_version": solve.model_version,
        "simulated": solve.simulated,
        "group": solve.group,
        "live": solve.live,
        "provisional": solve.provisional,
        "trial": solve.trial,
        "replaced": solve.replaced,
        "grids_used": solve.grids_used,
        "regulars": len(shown.inputs.habits),
        "rejected": details.rejected,
        "correct": solve.correct,
        "true_answer": solve.true_answer,
        "true_answer_rank": truth and truth.rank,
        "true_answer_probability": truth and truth.probability,
        "second_answer": details.second_answer,
        "shared_opener": details.shared_opener,
        "candidates": details.candidates[:_MAX_CANDIDATES],
    }


def explanation_report(explanation: Explanation, patterns: int, grids: int) -> dict[str, Any]:
    """The value of the key `explanation`."""
    against = explanation.separators(patterns, for_rival=True) if explanation.missed else []
    games = [(share, explanation.game(share)) for share in explanation.first_grids(grids)]
    return {
        "runner_up": explanation.rival,
        "patterns": list(map(asdict, explanation.separators(patterns))),
        "true_answer_patterns": list(map(asdict, against)),
        "known_openers": [
            asdict(one) | {"player": one.player or None}
            for one in explanation.known_openers(patterns)
        ],
        "grids_answer": explanation.played_for,
        "grids": [{"rows": share.rows, "guesses": game and game.guesses} for share, game in games],
    }
