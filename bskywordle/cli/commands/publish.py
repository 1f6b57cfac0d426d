"""`bskywordle publish`."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.folders import home_folder
from bskywordle.phrases import counted
from bskywordle.progress import warn
from bskywordle.spreadsheets import printable

EXAMPLES = """Examples:

bskywordle publish site

bskywordle publish site --title "My Wordle decoder" --url https://example.org/wordle/

bskywordle publish demo-site --demo"""


def publish(
    folder: Annotated[
        Path, typer.Argument(help="A new or empty folder, or a site that this command wrote.")
    ],
    title: Annotated[str, typer.Option(help="The site's name.", metavar="TEXT")] = "bskywordle",
    url: Annotated[
        str | None,
        typer.Option("--url", help="The site's public address, for link previews.", metavar="URL"),
    ] = None,
    show_answers: Annotated[
        bool, typer.Option("--show-answers", help="Show past answers without a click.")
    ] = False,
    demo: Annotated[
        bool, typer.Option("--demo", help="Publish a simulated history in place of your own.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write the record as a static site. No file in it names a live puzzle's word."""
    from bskywordle.dashboard.site import build
    from bskywordle.dashboard.site.folder import read_manifest
    from bskywordle.jobs.demo import demo_history

    folder, address = folder.expanduser(), build.read_site_url(url) if url else None
    read_manifest(folder)  # A wrong folder is refused before the demo's history is made.
    with demo_history() if demo else nullcontext(home_folder()) as home:
        site = build.Site(home, title.strip() or "bskywordle", address, show_answers, demo)
        summaries, changes = build.publish(site, folder)
    if not summaries:
        warn("there are no solves yet, so the site has no results. Run `bskywordle solve`.")
    if as_json:
        report = {"folder": str(folder), "url": address, "puzzles": len(summaries)}
        print_json(report | asdict(changes))
        return
    puzzles = counted(len(summaries), "simulated puzzle" if demo else "puzzle")
    print(printable(f"The site of {puzzles} is at {folder / 'index.html'}"))
    print(
        f"{counted(len(changes.written), 'file')} written, {len(changes.removed):,} removed, "
        f"{changes.unchanged:,} unchanged."
    )
