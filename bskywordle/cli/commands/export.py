"""`bskywordle export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bskywordle.cli.job_options import Zone, named_puzzles
from bskywordle.phrases import counted
from bskywordle.progress import notify

EXAMPLES = """Examples:

bskywordle export > shares.jsonl

bskywordle export record --no-spoiler --output record.csv

bskywordle export shares --puzzles 1570-1575 --output week.jsonl.gz"""


def export(
    contents: Annotated[
        Literal["shares", "record", "solves", "answers"],
        typer.Argument(
            help="record has each puzzle's final solve; solves has its latest, of any kind."
        ),
    ] = "shares",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            readable=False,
            help="The file to write or replace, gzipped if it ends in .gz. By default, print.",
        ),
    ] = None,
    form: Annotated[
        Literal["jsonl", "json", "csv"] | None,
        typer.Option("--format", help="By default, what the file's name says, or jsonl."),
    ] = None,
    puzzles: Annotated[
        str | None, typer.Option(metavar="N | N-M | DATE", help="Only these puzzles.")
    ] = None,
    group: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Only this chat. By default, the record is the public one."
        ),
    ] = None,
    timezone: Zone = None,
    no_spoiler: Annotated[
        bool, typer.Option("--no-spoiler", help="Leave out the words of live puzzles.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Write out the stored shares, the record, the latest solves, or the known answers."""
    if as_json and form not in (None, "json"):
        raise typer.BadParameter(f"--json and --format {form} disagree. Leave out one of them.")

    from bskywordle.jobs import export as job
    from bskywordle.store import open_store
    from bskywordle.store.shares import stored_groups

    path = None if str(output) == "-" else output
    chosen = job.format_for("json" if as_json else form, path)
    wanted = named_puzzles(puzzles, timezone) if puzzles else None
    choices = (job.Contents(contents), chosen, wanted, not no_spoiler, group)
    with open_store() as store:
        if path is None:
            rows = job.export(store, sys.stdout.buffer, *choices)
        else:
            rows = job.export_file(store, path, *choices)
            noun = "solve" if contents == "record" else contents.removesuffix("s")
            notify(f"Wrote {counted(rows, noun)} to {path}.")
        if contents == "record" and not (rows or group) and any(stored_groups(store)):
            notify("The public record is empty. Add --group NAME for a chat's.")
