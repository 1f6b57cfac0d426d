"""`bskywordle answers`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.job_options import PUZZLES, Zone, finite, named_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.jobs.options import PAUSE_SECONDS
from bskywordle.phrases import counted

answers = typer.Typer(name="answers", help="Look after the known answers.", no_args_is_help=True)


@answers.command("import", epilog="Examples:\n\nbskywordle answers import answers.csv")
def import_file(
    file: Annotated[
        Path,
        typer.Argument(
            readable=False, help="A table with an answer column, and a puzzle or a date column."
        ),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Use the file's word where the NYT gave another.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Store the answers in a file, so that solves can be checked."""
    from bskywordle.jobs.answers import import_answers
    from bskywordle.store import open_store

    with open_store() as store:
        done = import_answers(store, file, replace)
    if as_json:
        print_json(asdict(done))
    else:
        print(f"Read {counted(done.answers, 'answer')}: {done.changed:,} new or changed.")


@answers.command(
    epilog="Examples:\n\nbskywordle answers sync\n\nbskywordle answers sync 1500-1575 --pause 1"
)
def sync(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar=PUZZLES, help="The puzzles to fetch. By default, all up to today's."
        ),
    ] = None,
    pause: Annotated[
        float, typer.Option(min=0, max=3600, callback=finite, help="Seconds between requests.")
    ] = PAUSE_SECONDS,
    replace: Annotated[
        bool, typer.Option("--replace", help="Also fetch the answers that came from a file.")
    ] = False,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Fetch the past answers that the store lacks from the NYT. It shows no word."""
    from bskywordle.jobs.answers import sync_answers
    from bskywordle.store import open_store

    puzzles = named_puzzles(target or "0-today", timezone)
    with open_store() as store:
        done = sync_answers(store, puzzles, pause, replace)
    if as_json:
        print_json(asdict(done))
        return
    unpublished = f" The NYT has none for {len(done.unpublished):,}." if done.unpublished else ""
    print(
        f"Fetched {counted(done.added, 'answer')}; {done.known_before:,} were known.{unpublished}"
    )
