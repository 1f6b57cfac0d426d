"""The standings and a player's profile, in the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from bskywordle.cli.output import console, pattern_tiles, table
from bskywordle.cli.views.charts import bar_table
from bskywordle.cli.views.solve import draw_table
from bskywordle.game.standings import Results
from bskywordle.jobs.players import (
    FEW_ANSWERS,
    INFERRED,
    KEY,
    NO_PLAYERS,
    SIMULATED,
    League,
    Profile,
    RecentGame,
    Standing,
)
from bskywordle.phrases import counted, percent
from bskywordle.progress import notify
from bskywordle.spreadsheets import csv_lines, printable

_MAX_OPPONENTS = 15


def show_standings(leagues: Sequence[League], limit: int) -> None:
    played = [league for league in leagues if league.scores]
    if not played:
        print("Nobody has a game in that range." if leagues else NO_PLAYERS)
        return
    if played[0].simulated:
        print(SIMULATED, end="\n\n")
    for league in played:
        title = league.group or ("Public posts" if len(played) > 1 else None)
        console().print(_standings_table(league.standings(limit), title))
        if (more := len(league.scores) - limit) > 0:
            print(
                f"And {counted(more, 'player')} with fewer games; --csv and --json have them all."
            )
        print()
    console().print(KEY)
    if any(league.lacks_answers for league in played):
        notify(FEW_ANSWERS)


def standings_csv(rows: list[dict[str, Any]], simulated: bool) -> Iterator[str]:
    results = [field.name for field in fields(Results)]
    columns = ["name", "group", *results, "opener", "opener_probability", "simulated"]
    return csv_lines(columns, (row | {"simulated": simulated} for row in rows))


def _standings_table(standings: list[Standing], title: str | None = None) -> Table:
    headings = ("Player", *standings[0].figures(), "Likely opener")
    result = table(*headings, title=title and printable(title))
    for each in standings:
        result.add_row(printable(each.player.name), *each.figures().values(), _opener(each))
    return result


def _opener(standing: Standing) -> Text:
    if standing.opener is None or standing.opener_probability is None:
        return Text("-")
    known = standing.opener_is_known
    word, chance = standing.opener.upper(), percent(standing.opener_probability)
    return Text(f"{word}{' ' if known else '?'} {chance:>6}", "" if known else "dim")


def show_profile(league: League, profile: Profile) -> None:
    player, screen = profile.standing.player, console()
    if league.simulated:
        print(SIMULATED, end="\n\n")
    title = str(player) if player.group else None
    parts: list[RenderableType] = [
        _standings_table([profile.standing], title),
        bar_table("Score", "Games", profile.spread),
    ]
    if profile.head_to_head:
        parts.append(duels := table("Against", "Won", "Tied", "Lost"))
        for each in profile.head_to_head[:_MAX_OPPONENTS]:
            duels.add_row(
                printable(each.name), *(f"{n:,}" for n in (each.won, each.tied, each.lost))
            )
    if profile.openers:
        parts.append(draw_table(profile.openers_table()))
    parts.append(games := table("Puzzle", "Date", "Score", "Likely guesses", left=4))
    for game in profile.recent_games:
        games.add_row(str(game.puzzle), game.date, game.score or "-", _guesses(game))
    for part in parts:
        screen.print(part)
        print()
    print(INFERRED)
    if league.lacks_answers:
        notify(FEW_ANSWERS)


def _guesses(game: RecentGame) -> str:
    if game.rows is None:
        return "Hidden while the puzzle is live"
    if game.guesses is None:
        return " ".join(map(pattern_tiles, game.rows))
    return " ".join(game.guesses).upper() + " (answer decoded)" * game.answer_is_decoded
