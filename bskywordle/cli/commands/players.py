"""`bskywordle players`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from bskywordle.cli.job_options import Zone, named_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.errors import InputError
from bskywordle.phrases import counted
from bskywordle.spreadsheets import printable, write_lines

EXAMPLES = """Examples:

bskywordle players

bskywordle players --group family --puzzles 2025-10-01..today

bskywordle players Ada

bskywordle players rename "+44 7700 900123" Ada

bskywordle players merge Mum Ada

bskywordle players forget Ada

bskywordle players remember Ada"""

_MAX_ROWS_SHOWN = 50
_ACTIONS = {"rename": "NAME NEW", "merge": "NAME INTO", "forget": "NAME", "remember": "NAME"}


def players(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME | ACTION NAME...]",
            help="One player's profile. Or `rename NAME NEW`; `merge NAME INTO`, for one person "
            "who is listed twice; `forget NAME`, which removes their shares and keeps them out; "
            "`remember NAME`, which lets them in again.",
        ),
    ] = None,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Only this chat.")] = None,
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
    if words and words[0] in _ACTIONS:
        action, *names = words
        takes_two = " " in _ACTIONS[action]
        if target or (len(names) != 2 if takes_two else not names):
            raise typer.BadParameter(
                f"write `players {action} {_ACTIONS[action]}`, with quotes around a name of "
                "several words, and no --puzzles."
            )
        _change(action, names if takes_two else [" ".join(names)], group, as_json)
        return
    from bskywordle.cli.views import players as view
    from bskywordle.jobs.chats.players import find_player, listed_players
    from bskywordle.jobs.players import leagues_of
    from bskywordle.store import open_store

    name, puzzles = " ".join(words), named_puzzles(target, timezone) if target else None
    with open_store() as store:
        everyone, simulated = listed_players(store, group)
        try:
            player = find_player(everyone, name) if name else None
        except InputError:
            if puzzles or not _looks_like_puzzles(name):
                raise
            player, puzzles = None, named_puzzles(name, timezone)
        leagues = leagues_of(store, [player] if player else everyone, puzzles, simulated)
    if player and as_json:
        profile = leagues[0].profile(player.name)
        details = {key: value for key, value in asdict(profile).items() if key != "standing"}
        print_json(profile.standing.to_json() | {"simulated": simulated} | details)
    elif player:
        view.show_profile(leagues[0], leagues[0].profile(player.name))
    elif as_json or as_csv:
        rows = [each.to_json() for league in leagues for each in league.standings()]
        if as_json:
            print_json({"simulated": simulated, "players": rows})
        else:
            write_lines(sys.stdout.buffer, view.standings_csv(rows, simulated))
    else:
        view.show_standings(leagues, _MAX_ROWS_SHOWN)


def _looks_like_puzzles(text: str) -> bool:
    return text[:1].isdigit() or text.lower().startswith(("today", "yesterday"))


def _change(action: str, names: list[str], group: str | None, as_json: bool) -> None:
    from bskywordle.jobs.chats import players as job
    from bskywordle.progress import notify
    from bskywordle.store import open_store

    with open_store() as store:
        if action == "rename":
            done = job.rename_player(store, names[0], names[1], group)
            said = f"{names[0]} is now {done.player}, whatever later exports call them."
        elif action == "merge":
            done = job.merge_players(store, names[0], names[1], group)
            said = f"The games of {names[0]} are now those of {done.player}."
            if done.removed:
                both = counted(done.removed, "puzzle")
                said += f" Both had played {both}, of which {done.player.name}'s games were kept."
        elif action == "forget":
            done = job.forget_player(store, names[0], group)
            said = (
                f"Removed {counted(done.removed, 'share')} of {done.player}. Later imports leave "
                "them out, until `bskywordle players remember` is given their name."
            )
        else:
            done = job.remember_player(store, names[0], group)
            said = f"{done.player} is no longer forgotten. Import the chat again for their games."
    if as_json:
        print_json({"name": done.player.name, "group": done.player.group, "removed": done.removed})
    else:
        print(printable(said))
    for note in done.notes:
        notify(note)
