"""`bskywordle players`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from bskywordle.cli.job_options import Zone, named_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.cli.terminal import printable
from bskywordle.errors import InputError
from bskywordle.game.shares import player_in_group
from bskywordle.phrases import counted
from bskywordle.spreadsheets import write_lines

EXAMPLES = """Examples:

bskywordle players

bskywordle players --group family --puzzles 2025-10-01..today

bskywordle players Ada

bskywordle players forget Ada"""

_MAX_ROWS_SHOWN = 50


def players(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME | forget NAME]",
            help="One player's profile. `forget` removes the player's shares.",
        ),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="One chat, as named by `import --group`.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--puzzles", metavar="N-M", help="Count only these puzzles or dates."),
    ] = None,
    timezone: Zone = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the standings as CSV.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show the standings and likely openers of the people in your chats."""
    words = words or []
    if as_csv and (as_json or words):
        raise typer.BadParameter("--csv is for the standings, and cannot go with --json or a name.")
    if words[:1] == ["forget"]:
        if target or not words[1:]:
            raise typer.BadParameter("write `players forget NAME`. It removes all of their shares.")
        _forget(" ".join(words[1:]), group, as_json)
        return
    from bskywordle.cli.views import players as view
    from bskywordle.jobs.players import Chat, find_player, groups_of, listed_players, namesakes_of
    from bskywordle.store import open_store

    name, puzzles = " ".join(words), named_puzzles(target, timezone) if target else None
    with open_store() as store:
        everyone, simulated = listed_players(store)
        try:
            player = find_player(everyone, name, group) if name else None
        except InputError:
            if puzzles or not _looks_like_puzzles(name):
                raise
            player, puzzles = None, named_puzzles(name, timezone)
        groups = [player.group] if player else groups_of(everyone, group)
        chats = [Chat(store, each, puzzles, simulated) for each in groups]
    if player and as_json:
        profile = chats[0].profile(player.name)
        details = {key: value for key, value in asdict(profile).items() if key != "standing"}
        print_json(profile.standing.to_json() | {"simulated": simulated} | details)
    elif player:
        view.show_profile(chats[0], chats[0].profile(player.name), namesakes_of(player, everyone))
    elif as_json or as_csv:
        rows = [each.to_json() for chat in chats for each in chat.standings()]
        if as_json:
            print_json({"simulated": simulated, "players": rows})
        else:
            write_lines(sys.stdout.buffer, view.standings_csv(rows, simulated))
    else:
        view.show_standings(chats, _MAX_ROWS_SHOWN)


def _looks_like_puzzles(text: str) -> bool:
    return text[:1].isdigit() or text.lower().startswith(("today", "yesterday"))


def _forget(name: str, group: str | None, as_json: bool) -> None:
    from bskywordle.jobs.players import forget_player
    from bskywordle.progress import notify
    from bskywordle.store import open_store

    with open_store() as store:
        player, removed, namesakes = forget_player(store, name, group)
    if as_json:
        print_json({"name": player.name, "group": player.group, "removed": removed})
    else:
        who = player_in_group(player.name, player.group)
        done = f"Removed {counted(removed, 'share')} of {who}."
        print(printable(f"{done} Importing their messages again would bring them back."))
    for other in namesakes:
        notify(f"{player_in_group(other.name, other.group)} is another player, and was kept.")
