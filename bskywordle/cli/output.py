"""What every command prints with: JSON, tables and coloured tiles, on standard output."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from bskywordle.game.patterns import to_emoji
from bskywordle.game.shares import REJECTION_MEANINGS

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]

_TILE_STYLES = {
    "0": "bold white on #787c7e",
    "1": "bold black on #c9b458",
    "2": "bold white on #538d4e",
}
_ASCII_TILES = str.maketrans("012", ".YG")


def console() -> "Console":
    """Standard output. Markup is off, so text from a post or a file stays text."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def table(*headings: str, left: int = 1, title: str | None = None) -> "Table":
    """An empty table whose first `left` columns hold text and whose others hold numbers."""
    from rich import box
    from rich.table import Table

    result = Table(
        title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False
    )
    for index, heading in enumerate(headings):
        result.add_column(heading, justify="left" if index < left else "right", overflow="fold")
    return result


def pattern_tiles(pattern: str) -> str:
    """A pattern as emoji, or as `.YG` on a console that cannot show them."""
    if console().encoding.startswith("utf"):
        return to_emoji(pattern)
    return pattern.translate(_ASCII_TILES)


def word_tiles(word: str, pattern: str) -> "Text":
    """A word on coloured tiles, or in plain capitals where there is no colour."""
    from rich.text import Text

    screen = console()
    if screen.color_system is None or screen.no_color:
        return Text(word.upper())
    tiles = zip(word.upper(), pattern, strict=True)
    return Text.assemble(*((f" {letter} ", _TILE_STYLES[tile]) for letter, tile in tiles))


def rejections_table(rejected: Mapping[str, int]) -> "Table":
    result = table("Not used", "Posts")
    for reason, count in sorted(rejected.items(), key=lambda item: -item[1]):
        result.add_row(REJECTION_MEANINGS.get(reason, reason), f"{count:,}")
    return result
