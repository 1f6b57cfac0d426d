"""`bskywordle announce`."""

from dataclasses import asdict
from typing import Annotated

import typer

from bskywordle.cli.job_options import PUZZLES, Zone, named_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.spreadsheets import printable

EXAMPLES = """Examples:

bskywordle announce --dry-run

bskywordle announce yesterday --link https://example.com/wordle/"""


def announce(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar=PUZZLES,
            help="The puzzle, or the latest checked one of a range. By default the latest, after "
            "any of the last week that were caught up.",
        ),
    ] = None,
    link: Annotated[
        str | None,
        typer.Option("--link", metavar="URL", help="End the post with this link and its card."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the post and send nothing. Needs no login.")
    ] = False,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Post a day's report to Bluesky, once, without its word."""
    from bskywordle.jobs import announce as job
    from bskywordle.store import open_store

    puzzles = named_puzzles(target, timezone) if target else None
    with open_store() as store:
        *earlier, latest = job.announce(store, puzzles, link, dry_run)
    if as_json:
        print_json(asdict(latest) | {"earlier": list(map(asdict, earlier))})
        return
    for done in (*earlier, latest):
        lines = done.text.splitlines()
        if done.url:
            lines.append(f"{'Posted' if done.posted else 'Already posted'}: {done.url}")
        print(*map(printable, lines), sep="\n", end="\n" if done is latest else "\n\n")
