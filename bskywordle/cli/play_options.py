"""Options that the playing commands share."""

from pathlib import Path
from typing import Annotated

import typer

from bskywordle.cli.job_options import named_puzzles
from bskywordle.errors import InputError

HardFlag = Annotated[
    bool, typer.Option("--hard", help="Hard mode: keep the greens and reuse every revealed letter.")
]
AllWordsFlag = Annotated[
    bool, typer.Option("--all-words", help="Let any allowed word be the best guess, even obscure.")
]
WeightOption = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="For blend: 0 is slot, 1 elimination. By default, 0.5."),
]
WordsOption = Annotated[
    Path | None,
    typer.Option(
        "--words",
        metavar="FILE",
        readable=False,
        help="Your own list of answers, in place of the original 2,315; - is standard input.",
    ),
]


def listed_words(path: Path | None) -> list[str] | None:
    if path is None:
        return None
    from bskywordle.collectors.files.words import read_word_list

    return read_word_list(path)


def one_puzzle(text: str | None, timezone: str | None) -> int:
    """The puzzle that a number, a date, `today` or `yesterday` names. By default, today's."""
    puzzles = named_puzzles(text or "today", timezone)
    if len(puzzles) > 1:
        raise InputError(f"{text} is a range. Name one puzzle, such as {puzzles[-1]}.")
    return puzzles[0]
