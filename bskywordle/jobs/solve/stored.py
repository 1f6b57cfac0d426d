"""Explaining a stored solve, from as much of its crowd, model and answers as the store has kept."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bskywordle.game.patterns import WIN
from bskywordle.game.shares import Share
from bskywordle.jobs.solve.crowd import true_answer_rank
from bskywordle.jobs.solve.explanation import DecodeInputs, Explanation, explain
from bskywordle.jobs.solve.habits import crowd_habits
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.model import Model
from bskywordle.models.registry import current_model, model_named, versions
from bskywordle.phrases import counted
from bskywordle.store import Store
from bskywordle.store.answers import answers_before
from bskywordle.store.shares import load_crowd
from bskywordle.store.solves import Solve, SolveDetails, load_details


def explain_stored(
    store: Store, solve: Solve, spoilers: Spoilers, players: bool = True
) -> Explanation:
    """Without `players`, it knows nobody's name or habits, and so can be published.

    A solve of format 1 kept no settings, and gets the defaults and every earlier answer.
    """
    details, model = load_details(store, solve), model_of(solve)
    settings = details.settings or {}
    shares, is_whole = _solved_shares(store, solve, details)
    stored = answers_before(store, solve.puzzle)
    runs = settings.get("past_answers", [(0, solve.puzzle)])
    answers = {n: stored[n] for first, last in runs for n in range(first, last + 1) if n in stored}
    inputs = DecodeInputs(shares, model, answers)
    if not players:
        inputs = replace(inputs, shares=[replace(share, player=None) for share in shares])
    elif settings.get("habits") and not spoilers.hides(solve.puzzle, solve.simulated):
        taught = answers | dict(settings.get("inferred_answers", ()))
        inputs = replace(inputs, habits=crowd_habits(store, shares, taught, model, solve.simulated))

    def caveats() -> Iterator[str]:
        if not is_whole:
            grids = counted(solve.grids_used, "grid")
            yield f"The solve used {grids}, and that same crowd is no longer stored."
            yield f"What follows uses the {len(shares):,} that are." if shares else ""
        if model.version != solve.model_version:
            yield "The solve's model has been removed, so the current one explains it."
        if settings.get("habits") and not players:
            yield "The solve also used the players' habits, such as their usual openers."
            yield "Those are not published, so the evidence below leaves them out."

    truth = true_answer_rank(store, solve) if solve.correct is False else None
    text = " ".join(filter(None, caveats()))
    return replace(explain(solve, details, inputs, spoilers, truth), caveat=text)


def model_of(solve: Solve, home: Path | None = None) -> Model:
    """The solve's model, or the current one if that has been removed."""
    version = solve.model_version
    return model_named(version, home) if version in versions(home) else current_model(home)


def _solved_shares(store: Store, solve: Solve, details: SolveDetails) -> tuple[list[Share], bool]:
    """The run of stored shares that has the solve's patterns, and True. Failing that, the first.

    The store may have more: those collected after the solve, or before the file that it read.
    """
    crowd, size = load_crowd(store, solve.puzzle, solve.simulated, solve.group), solve.grids_used
    wanted = Counter(details.pattern_counts)
    seen = Counter(row for share in crowd[:size] for row in share.rows)
    for start in range(len(crowd) - size + 1):
        if start:
            seen.subtract(crowd[start - 1].rows)
            seen.update(crowd[start + size - 1].rows)
        wanted[WIN] = seen[WIN]  # A solve does not count these.
        if seen == wanted:
            return crowd[start : start + size], True
    return crowd[:size], False
