"""The past answers that may shape a decode or a piece of advice."""

from bskywordle.dashboard.visit import Visit
from bskywordle.game.answers import words_of
from bskywordle.store import open_store
from bskywordle.store.answers import load_answers


def known_answers(visit: Visit) -> dict[int, str]:
    """A hidden answer stays out, since its low prior would give it away."""
    if visit.demo:
        return {}
    with open_store(visit.home) as store:
        answers = load_answers(store)
    return visit.spoilers.allowed(words_of(answers))
