"""Notices and tables as plain values, so that each is worded once for every view.

The terminal draws them in `cli/views/solve.py`, and pages in `dashboard/widgets.py`. A notebook
has no style sheet, and gets `to_html`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

Tone = Literal["right", "wrong", "warning", "plain"]

_COLOURS = {"0": "#787c7e", "1": "#b59f3b", "2": "#538d4e"}


class Notice(NamedTuple):
    text: str
    tone: Tone = "plain"


class Tiles(NamedTuple):
    """A row of tiles, with a word on them or bare."""

    pattern: str
    word: str = ""


class Meter(NamedTuple):
    """A figure, with a bar where a view has room for one."""

    text: str
    fraction: float
    tone: Tone = "right"


Cell = str | Tiles | Meter


class Column(NamedTuple):
    heading: str
    meaning: str = ""
    numeric: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """One word, for styles and tests."""
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    lead: str = ""


def to_html(part: Cell | Notice | Table, pixels: int = 14) -> str:
    """The styles are inline, and suit a light or a dark theme. `pixels` is a tile's size."""
    if isinstance(part, Table):
        head = "".join(f"<th>{escape(column.heading)}</th>" for column in part.columns)
        rows = "".join(f"<tr><td>{'</td><td>'.join(map(to_html, r))}</td></tr>" for r in part.rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    if isinstance(part, Tiles):
        return "".join(
            f'<span style="display:inline-block;vertical-align:middle;margin:1px;color:#fff;'
            f"background:{_COLOURS[tile]};width:{pixels}px;height:{pixels}px;text-align:center;"
            f'font:bold {pixels * 3 // 5}px/{pixels}px sans-serif">{letter.strip()}</span>'
            for tile, letter in zip(part.pattern, part.word.upper().ljust(5), strict=True)
        )
    return escape(part if isinstance(part, str) else part.text)
