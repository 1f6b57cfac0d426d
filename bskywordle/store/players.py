"""The games of named players. Collected accounts have no name, and no query here gives them."""

from bskywordle.game.shares import Share
from bskywordle.store.database import Store
from bskywordle.store.shares import to_share

# A simulated player's name is made up, and is no sender's.
_NAME = "iif(simulated, coalesce(sender, account), sender)"
_REAL = "sender IS NOT NULL AND NOT simulated"
_SIMULATED = "account IS NOT NULL AND simulated"


def named_players(store: Store, simulated: bool = False) -> list[tuple[str | None, str]]:
    """The group and the name of each player, in order."""
    query = (
        f"SELECT DISTINCT group_name, {_NAME} FROM shares WHERE {_where(simulated)} ORDER BY 1, 2"
    )
    return [(group, name) for group, name in store.execute(query)]


def named_games(
    store: Store, group: str | None, before: int, simulated: bool = False
) -> list[tuple[str, Share]]:
    """The group's shares before that puzzle, oldest first, each with its player's name."""
    rows = store.execute(
        f"SELECT puzzle, grid, hard_mode, account, {_NAME} AS name FROM shares"
        f" WHERE {_where(simulated)} AND group_name IS ? AND puzzle < ? ORDER BY puzzle, id",
        (group, before),
    )
    return [(row["name"], to_share(row)) for row in rows]


def last_day(store: Store, group: str | None, before: int, simulated: bool = False) -> int:
    """The group's latest puzzle. A share that came days before its puzzle counts as of that day."""
    sent = "CAST(julianday(posted_at) - julianday('2021-06-19') AS INTEGER)"
    query = f"""SELECT coalesce(max(iif(puzzle - {sent} BETWEEN 2 AND 8, {sent}, puzzle)), 0)
        FROM shares WHERE {_where(simulated)} AND group_name IS ? AND puzzle < ?"""
    return int(store.execute(query, (group, before)).fetchone()[0])


def players_revision(store: Store) -> str:
    """Changes when a share is added, a named one is removed, or a chat or a member changes."""
    query = """SELECT (SELECT max(id) FROM shares), (SELECT total(revision) FROM chats), count(*)
        FROM shares WHERE sender IS NOT NULL"""
    return "-".join(map(str, store.execute(query).fetchone()))


def _where(simulated: bool) -> str:
    return _SIMULATED if simulated else _REAL
