"""`bskywordle solve`."""

from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.output import JsonFlag
from bskywordle.models.methods import Method, Pool

EXAMPLES = """Examples:

bskywordle solve

bskywordle solve 316 --from posts.jsonl --offline

bskywordle solve 2025-10-11 --no-spoiler --json"""


def solve(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[N | N-M | DATE]", help="The puzzle or puzzles. By default, today's."
        ),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="FILE",
            readable=False,
            help="Decode this file's shares alone; - is standard input. May be repeated.",
        ),
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use no network.")] = False,
    method: Annotated[
        Method | None, typer.Option(help="How to rank the words. By default, the model's best.")
    ] = None,
    pool: Annotated[Pool, typer.Option(help="The words that score and rerank rank.")] = Pool.LIKELY,
    min_count: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="How often the classic features must see a pattern. It grows with the crowd.",
        ),
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Where it is today, such as Europe/Paris.")
    ] = None,
    no_spoiler: Annotated[bool, typer.Option("--no-spoiler", help="Show no word.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Name a puzzle's answer from its shares, store the result and check it."""
    from bskywordle.cli.solve_view import show_outcome
    from bskywordle.errors import NoDataError
    from bskywordle.game.calendar import find_zone, todays_puzzle
    from bskywordle.game.spellings import parse_puzzles
    from bskywordle.jobs.from_file import default_puzzle, read_crowds, solve_from_files
    from bskywordle.jobs.solving import Decoding, solve_crowd
    from bskywordle.store import open_store
    from bskywordle.store.shares import load_crowd

    today = todays_puzzle(find_zone(timezone))
    puzzles = parse_puzzles(target) if target else None
    decoding = Decoding(method, pool, min_count)
    crowds = read_crowds(files, puzzles) if files else None
    with open_store() as store:
        for puzzle in puzzles or [default_puzzle(crowds, today) if crowds else today]:
            if crowds:
                outcome = solve_from_files(store, crowds, puzzle, decoding)
            elif real := load_crowd(store, puzzle):
                outcome = solve_crowd(store, real, decoding, {})
            elif simulated := load_crowd(store, puzzle, simulated=True):
                outcome = solve_crowd(store, simulated, decoding, {}, simulated=True)
            else:
                raise NoDataError(f"The store has no shares of puzzle {puzzle}. Use --from FILE.")
            show_outcome(outcome, as_json, spoilers=not no_spoiler)


def register(app: typer.Typer) -> None:
    app.command(epilog=EXAMPLES, rich_help_panel="Solve")(solve)
