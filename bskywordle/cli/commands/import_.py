"""`bskywordle import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.output import JsonFlag, console, print_json, rejections_table
from bskywordle.phrases import counted
from bskywordle.progress import warn
from bskywordle.spreadsheets import printable

EXAMPLES = """Examples:

bskywordle import posts.jsonl.gz tweets.csv

bskywordle import "WhatsApp Chat.zip" --group family

bskywordle import - < chat.txt"""

_MAX_LISTED = 20


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            readable=False,
            help="A chat export, an account's archive, or JSON, CSV, Parquet, SQLite, HTML, XML "
            "or text; - is standard input.",
        ),
    ],
    group: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Name the chat, or add to the chat of this name."),
    ] = None,
    separate: Annotated[
        bool,
        typer.Option(
            "--separate", help="Take these shares out of a chat that they were mistaken for."
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Store the shares in files of posts. Importing a file again adds nothing twice."""
    if separate and group is None:
        raise typer.BadParameter("--separate needs a name for the chat. Add --group NAME.")
    from bskywordle.jobs.import_files import import_posts
    from bskywordle.store import open_store

    with open_store() as store:
        done = import_posts(store, files, group, separate)
    if as_json:
        print_json(asdict(done))
        return
    print(
        f"Found {counted(done.shares, 'share')} of {counted(done.puzzles, 'puzzle')} in "
        f"{counted(done.posts, 'post')}: {done.added:,} new, "
        f"{done.shares - done.added:,} already stored."
    )
    if done.groups:
        more = len(done.groups) - _MAX_LISTED
        names = ", ".join(done.groups[:_MAX_LISTED]) + f" and {more:,} more" * (more > 0)
        print(printable(f"Stored as a chat, apart from the public crowd: {names}."))
    for note in done.notes[:_MAX_LISTED]:
        print(printable(note))
    if (more := len(done.notes) - _MAX_LISTED) > 0:
        print(f"And {counted(more, 'note')} like those.")
    if done.with_player:
        print(f"With a sender's name: {done.with_player:,}. See `bskywordle players`.")
    elif group and done.shares:
        warn(f"No share names its sender, so the group {group} has gained no players.")
    if done.simulated:
        print(f"Marked as simulated, and kept apart from the real: {done.simulated:,}.")
    if done.rejected:
        console().print(rejections_table(done.rejected))
