"""`bskywordle prune`."""

from dataclasses import asdict
from typing import Annotated

import typer

from bskywordle.cli.job_options import PUZZLES, Zone, named_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.phrases import counted

EXAMPLES = """Examples:

bskywordle prune

bskywordle prune 1500-1575 --dry-run"""


def prune(
    target: Annotated[
        str | None, typer.Argument(metavar=PUZZLES, help="The puzzles to check. By default, all.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, and remove nothing.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Remove them even if implausibly many look deleted.")
    ] = False,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove the shares whose posts were deleted from Bluesky. `solve` does a part each day."""
    from bskywordle.game.calendar import newest_puzzle
    from bskywordle.jobs import prune as job
    from bskywordle.store import open_store

    puzzles = named_puzzles(target, timezone) if target else range(newest_puzzle() + 1)
    with open_store() as store:
        done = job.prune(store, puzzles, dry_run, force)
    if as_json:
        print_json(asdict(done))
        return
    removed = "nothing (--dry-run)" if dry_run else counted(done.shares_removed, "share")
    checked = counted(done.posts_checked, "post")
    print(f"Checked {checked}: {done.posts_gone:,} gone. Removed {removed}.")
    if done.posts_too_new:
        print(f"Left {counted(done.posts_too_new, 'post')} under an hour old for a later run.")
