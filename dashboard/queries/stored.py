"""What several pages ask of the store: past answers, gaps, and whether results have changed."""

from pathlib import Path

from bskywordle.dashboard.visit import Visit
from bskywordle.game.answers import words_of
from bskywordle.game.calendar import live_puzzles
from bskywordle.jobs.answers import sync_hint
from bskywordle.jobs.record import chosen_group
from bskywordle.store import Store, open_store
from bskywordle.store.answers import load_answers
from bskywordle.store.revision import results_revision


def stored_revision(home: Path, puzzle: int | None = None) -> str:
    """Changes with the store's results, and when a puzzle's day ends and frees its words."""
    with open_store(home) as store:
        return f"{puzzle}-{results_revision(store, puzzle)}-{live_puzzles()[0]}"


def shown_group(store: Store, visit: Visit) -> str | None:
    """The chat whose record a page shows. A published site has the public crowd's alone."""
    return None if visit.published else chosen_group(store, visit.parameters.get("group"))


def known_answers(visit: Visit) -> dict[int, str]:
    """A hidden answer stays out, since its low prior would give it away."""
    if visit.demo:
        return {}
    with open_store(visit.home) as store:
        answers = load_answers(store)
    return visit.spoilers.allowed(words_of(answers))


def answers_hint(visit: Visit, puzzle: int) -> str | None:
    """The advice to sync the answers, where the store lacks most of those before `puzzle`."""
    with open_store(visit.home) as store:
        return None if visit.demo else sync_hint(load_answers(store), puzzle)
