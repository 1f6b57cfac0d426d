"""What the Players page asks of the store."""

from bskywordle.dashboard.queries.stored import stored_revision
from bskywordle.dashboard.visit import Visit
from bskywordle.jobs.chats.players import Player, listed_players
from bskywordle.jobs.players import League
from bskywordle.store import open_store
from bskywordle.store.players import players_revision


def revision(visit: Visit) -> str:
    with open_store(visit.home) as store:
        return f"{players_revision(store)}-{stored_revision(visit.home)}"


def everyone(visit: Visit, group: str | None = None) -> tuple[list[Player], bool]:
    with open_store(visit.home) as store:
        return listed_players(store, group)


def league(
    visit: Visit, group: str | None, puzzles: range | None, simulated: bool, decodes: bool
) -> League:
    with open_store(visit.home) as store:
        return League(store, group, puzzles, simulated, visit.spoilers, decodes)
