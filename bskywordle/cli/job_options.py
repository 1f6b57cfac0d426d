"""The options that name puzzles and say where their shares come from."""

import math
from typing import Annotated, Any

import typer

from bskywordle.jobs.options import MAX_MEGABYTES, MAX_POSTS, MAX_SECONDS, SOURCE_HELP, Source

COLLECTING = "Collecting"
PUZZLES = "[N | N-M | DATE]"


def finite(value: float | None) -> float | None:
    """A range check alone lets `nan` through."""
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("give an ordinary number.")
    return value


def named_puzzles(target: str, timezone: str | None = None) -> range:
    """The puzzles that an argument names, with `--timezone`."""
    from bskywordle.game.calendar import find_zone
    from bskywordle.game.spellings import parse_puzzles

    return parse_puzzles(target, find_zone(timezone))


def from_option(meaning: str, panel: str | None = None) -> Any:
    """`--from FILE`. The reader, not typer, says why a file cannot be read."""
    return typer.Option(
        "--from",
        metavar="FILE",
        readable=False,
        help=f"{meaning} May be repeated.",
        rich_help_panel=panel,
    )


Target = Annotated[
    str | None,
    typer.Argument(
        metavar=PUZZLES,
        help="A number, a date, today, yesterday, or a range of those. By default, today.",
    ),
]
Zone = Annotated[
    str | None,
    typer.Option("--timezone", metavar="ZONE", help="Where it is today, such as Europe/Paris."),
]
NoHabits = Annotated[
    bool,
    typer.Option("--no-habits", help="Treat every player as a stranger, with no known opener."),
]
SourceOption = Annotated[
    Source,
    typer.Option(
        "--source",
        help=SOURCE_HELP,
        rich_help_panel=COLLECTING,
    ),
]
ReadAll = Annotated[
    bool,
    typer.Option(
        "--all",
        help="Read all that the sources have of the puzzle: over 1 GB on Jetstream.",
        rich_help_panel=COLLECTING,
    ),
]
MaxSeconds = Annotated[
    float | None,
    typer.Option(
        "--max-seconds",
        min=0,
        callback=finite,
        help="Stop reading feeds or Jetstream after this long.",
        show_default=str(MAX_SECONDS),
        rich_help_panel=COLLECTING,
    ),
]
MaxMegabytes = Annotated[
    float | None,
    typer.Option(
        "--max-mb",
        min=0,
        callback=finite,
        help="Stop reading feeds or Jetstream after this many megabytes.",
        show_default=str(MAX_MEGABYTES),
        rich_help_panel=COLLECTING,
    ),
]
MaxPosts = Annotated[
    int | None,
    typer.Option(
        "--max-posts",
        min=1,
        help="Stop searching after this many posts.",
        show_default=f"{MAX_POSTS:,}",
        rich_help_panel=COLLECTING,
    ),
]
