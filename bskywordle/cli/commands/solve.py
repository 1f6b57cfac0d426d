"""`bskywordle solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bskywordle.cli import job_options as shared
from bskywordle.cli.output import JsonFlag
from bskywordle.cli.terminal import hold_back_progress
from bskywordle.errors import ExitCode
from bskywordle.jobs.options import MIN_GRIDS, Budget, Source
from bskywordle.models.methods import Method, Pool
from bskywordle.progress import warn

if TYPE_CHECKING:
    from bskywordle.jobs.solve.run import Plan

EXAMPLES = """Examples:

bskywordle solve

bskywordle solve --catch-up --quiet

bskywordle solve 2025-10-11 --no-spoiler --json

bskywordle solve 1500-1575 --skip-solved

bskywordle solve 316 --from posts.jsonl --offline

bskywordle solve --group family --catch-up

Exit codes: 0 a result was stored, 3 no shares, 4 under --min-probability, 5 bad login, \
6 a service is down."""

_DECODING = "Decoding"
_WITHOUT_PROBABILITY = (Method.SCORE, Method.RERANK)


def solve(
    target: shared.Target = None,
    files: Annotated[
        list[Path] | None,
        shared.from_option("Decode this file's shares alone; - is standard input."),
    ] = None,
    group: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Solve this chat's grids, from the store or the --from file."
        ),
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use no network.")] = False,
    source: shared.SourceOption = Source.AUTO,
    min_grids: Annotated[
        int,
        typer.Option(
            min=1,
            help="Stop collecting once the answer is certain on this many grids.",
            rich_help_panel=shared.COLLECTING,
        ),
    ] = MIN_GRIDS,
    read_all: shared.ReadAll = False,
    max_seconds: shared.MaxSeconds = None,
    max_megabytes: shared.MaxMegabytes = None,
    max_posts: shared.MaxPosts = None,
    method: Annotated[
        Method | None,
        typer.Option(
            help="How to rank the words. By default, the model's best.", rich_help_panel=_DECODING
        ),
    ] = None,
    pool: Annotated[
        Pool, typer.Option(help="The words that score and rerank rank.", rich_help_panel=_DECODING)
    ] = Pool.LIKELY,
    min_count: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="How often the classic features must see a pattern. It grows with the crowd.",
            rich_help_panel=_DECODING,
        ),
    ] = None,
    no_habits: shared.NoHabits = False,
    min_probability: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            callback=shared.finite,
            help="Exit with 4 if the answer is less likely than this, such as 0.99.",
        ),
    ] = None,
    skip_solved: Annotated[
        bool, typer.Option("--skip-solved", help="Leave out the puzzles with a final solve.")
    ] = False,
    catch_up: Annotated[
        bool,
        typer.Option("--catch-up", help="Also solve the missed and the provisional days."),
    ] = False,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Make this the puzzle's record, even if it has a checked one."
        ),
    ] = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show more patterns, and the words behind more grids."),
    ] = False,
    timezone: shared.Zone = None,
    no_spoiler: Annotated[bool, typer.Option("--no-spoiler", help="Show no word.")] = False,
    quiet: Annotated[
        bool,
        typer.Option(
            "--quiet",
            help="Print nothing, or one line on a miss, an unsure answer, a misfit or an outage.",
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Collect a puzzle's shares, name its answer, store the result and check it."""
    if min_probability and method in _WITHOUT_PROBABILITY:
        raise typer.BadParameter(
            f"the method {method} gives no probability. Leave out --method or --min-probability."
        )
    if (offline or files or group) and (source is not Source.AUTO or read_all):
        raise typer.BadParameter(
            "--offline, --from and --group collect nothing. Leave out --source and --all."
        )

    from bskywordle.jobs.solve.crowd import Decoding
    from bskywordle.jobs.solve.from_files import default_puzzle, read_crowds
    from bskywordle.jobs.solve.run import Plan

    warnings = hold_back_progress() if quiet else None
    [today] = shared.named_puzzles("today", timezone)
    puzzles = shared.named_puzzles(target, timezone) if target else None
    crowds = read_crowds(files, None if catch_up else puzzles) if files else None
    if not puzzles:
        puzzle = default_puzzle(crowds, today) if crowds else today
        puzzles = range(puzzle, puzzle + 1)
    plan = Plan(
        puzzles,
        decoding=Decoding(method, pool, min_count, habits=not no_habits),
        files=crowds,
        group=group,
        offline=offline,
        source=source,
        budget=Budget.chosen(max_seconds, max_megabytes, max_posts, read_all),
        min_grids=None if read_all else min_grids,
        min_probability=min_probability,
        skip_solved=skip_solved,
        catch_up_to=today if catch_up else None,
        replace=replace,
        spoilers=not no_spoiler,
    )
    raise typer.Exit(_run(plan, today, as_json, explain, warnings))


def _run(
    plan: "Plan", today: int, as_json: bool, explain: bool, warnings: list[str] | None
) -> ExitCode:
    """With --quiet, `warnings` gathers what would have been printed."""
    from bskywordle.cli.views import ranges
    from bskywordle.cli.views import solve as view
    from bskywordle.jobs.solve.run import solver
    from bskywordle.store import open_store

    prints = as_json or warnings is None
    with open_store() as store, solver(store, plan) as job:
        # A script must get the same JSON from --catch-up whether or not a day was missed.
        if (
            len(plan.puzzles) > 1
            or plan.skip_solved
            or job.unfinished
            or (as_json and plan.catch_up_to)
        ):
            run = job.solve_all()
            code = run.exit_code
            ranges.warn_of_failures(run)
            if prints:
                ranges.show_range(run, view.solves_table, as_json)
        else:
            outcome = job.solve(plan.puzzles[0])
            code = max((error.exit_code for error in job.outages.values()), default=ExitCode.OK)
            if prints:
                view.show_outcome(outcome, as_json, plan.spoilers, explain)
        checked_late = job.check_earlier()
        if not plan.offline:
            from bskywordle.jobs.upkeep import upkeep

            upkeep(store, today)
    if any(plan.falls_short(solve.probability) for solve in job.solves):
        warn(f"A result is under --min-probability {plan.min_probability:g}. It is stored anyway.")
        code = code or ExitCode.UNSURE
    if warnings is not None:
        view.show_concerns(job.solves, checked_late, warnings)
    return code
