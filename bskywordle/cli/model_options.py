"""The options that `backtest`, `train` and `models compare` share."""

from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.job_options import PUZZLES, from_option, named_puzzles

Target = Annotated[
    str | None, typer.Argument(metavar=PUZZLES, help="The puzzles. By default, all.")
]
Files = Annotated[list[Path] | None, from_option("Decode this file, not the store.")]
AnswersFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", readable=False, help="Answers, beside those in the store."),
]
TestGrids = Annotated[
    list[int] | None,
    typer.Option(
        min=1, help="A crowd size to compare on. May be repeated.", show_default="2, 3, 5, 10"
    ),
]
TestCrowds = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="The most crowds of each size to compare on, from each puzzle.",
        show_default="up to 300 in all",
    ),
]
Group = Annotated[
    str | None, typer.Option(metavar="NAME", help="Use only this stored chat's shares.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="Seeds every random draw.")]


def chosen_puzzles(target: str | None, timezone: str | None) -> range | None:
    return None if target is None else named_puzzles(target, timezone)
