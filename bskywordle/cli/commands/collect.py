"""`bskywordle collect`."""

import signal
import sys
from typing import Annotated

import typer

from bskywordle.cli import job_options as shared
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.errors import ExitCode
from bskywordle.jobs.options import Budget, Source
from bskywordle.phrases import counted

EXAMPLES = """Examples:

bskywordle collect --all

bskywordle collect 1500-1575 --source regulars

bskywordle collect --follow"""


def collect(
    target: shared.Target = None,
    follow: Annotated[
        bool,
        typer.Option(
            "--follow",
            help="Stay on Jetstream, about 1 GB a day, until stopped or past a limit that you set.",
        ),
    ] = False,
    source: shared.SourceOption = Source.AUTO,
    read_all: shared.ReadAll = False,
    max_seconds: shared.MaxSeconds = None,
    max_megabytes: shared.MaxMegabytes = None,
    max_posts: shared.MaxPosts = None,
    timezone: shared.Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Store shares from Bluesky without solving. It shows no word."""
    budget = Budget.chosen(max_seconds, max_megabytes, max_posts, read_all or follow)
    if not follow:
        _collect(target, timezone, source, budget, as_json)
    elif target or source not in (Source.AUTO, Source.JETSTREAM):
        raise typer.BadParameter(
            "--follow takes every puzzle from Jetstream. Leave out the puzzle and --source."
        )
    else:
        _follow(budget, as_json)


def _collect(
    target: str | None, timezone: str | None, source: Source, budget: Budget, as_json: bool
) -> None:
    from bskywordle.cli.views.ranges import collections_table, show_range, warn_of_failures
    from bskywordle.jobs.collect.run import Collector, collect_range
    from bskywordle.store import open_store

    puzzles = shared.named_puzzles(target or "today", timezone)
    with open_store() as store:
        if len(puzzles) > 1:
            run = collect_range(store, puzzles, source, budget)
            warn_of_failures(run)
            show_range(run, collections_table, as_json)
            raise typer.Exit(run.exit_code)
        with Collector(store, source, budget) as collector:
            report = collector.collect_and_report(puzzles[0])
    if as_json:
        print_json(report)
    else:
        shares = counted(report["shares"], "share")
        print(f"The store has {shares} of puzzle {puzzles[0]}, {report['new']:,} new.")


def _follow(budget: Budget, as_json: bool) -> None:
    from bskywordle.jobs.collect.jetstream import JetstreamReader
    from bskywordle.jobs.collect.reader import Stop, Tally
    from bskywordle.store import open_store

    tally, code = Tally(Source.JETSTREAM), ExitCode.OK
    # For a service manager SIGTERM is the ordinary way to end, and no failure.
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with open_store() as store:
            JetstreamReader(store, budget).follow(tally)
    except (KeyboardInterrupt, SystemExit) as stop:
        tally.stopped = Stop.SIGNAL
        code = ExitCode.OK if isinstance(stop, SystemExit) else ExitCode.INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)
    if as_json:
        print_json(tally.report())
    else:
        print(tally.summary())
    raise typer.Exit(code)
