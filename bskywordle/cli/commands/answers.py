"""`bskywordle answers`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.phrases import counted

answers = typer.Typer(help="Look after the known answers.", no_args_is_help=True)


@answers.command("import", epilog="Examples:\n\nbskywordle answers import answers.csv")
def import_file(
    file: Annotated[
        Path,
        typer.Argument(
            readable=False, help="A table with an answer column, and a puzzle or a date column."
        ),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Store the answers in a file, so that solves can be checked."""
    from bskywordle.jobs.importing import import_answers
    from bskywordle.store import open_store

    with open_store() as store:
        done = import_answers(store, file)
    if as_json:
        print_json(asdict(done))
    else:
        print(f"Read {counted(done.answers, 'answer')}: {done.changed:,} new or changed.")


def register(app: typer.Typer) -> None:
    app.add_typer(answers, name="answers", rich_help_panel="Store")
