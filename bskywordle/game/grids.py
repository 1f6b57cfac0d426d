"""Reading the rows of tiles that follow a share's header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bskywordle.game.patterns import CODES, MAX_GUESSES, PATTERNS, WIN, WORD_LENGTH, to_emoji
from bskywordle.game.shares import Grid, Rejection, is_playable

_GREYS = "⬛⬜◼◻◾◽"
_PALETTES = tuple(
    str.maketrans(_GREYS + colours, "0" * len(_GREYS) + "12") for colours in ("🟨🟩", "🟦🟧")
)
_STANDARD_ROWS = {
    to_emoji(pattern).replace("⬛", grey): pattern for pattern in PATTERNS for grey in "⬛⬜"
}
TILES = f"{_GREYS}🟨🟩🟦🟧🟥🟪🟫"
WINNING_ROWS = ("🟩" * WORD_LENGTH, "🟧" * WORD_LENGTH)
_TILE = f"[{TILES}]"
# Five tiles with a space between each, or four or more together: "So many 🟨🟨" is no row.
_RUN = re.compile(rf"{_TILE}(?:{_TILE}{{3,}}|(?:[^\S\n]{_TILE}){{4}}(?!{_TILE}))")
_COLOURS = ("black", "white", "yellow", "green", "blue", "orange", "red", "purple", "brown")
_SHAPES = {
    "square": "⬛⬜🟨🟩🟦🟧🟥🟪🟫",
    "circle": "⚫⚪🟡🟢🔵🟠🔴🟣🟤",
    "heart": "🖤🤍💛💚💙🧡❤💜🤎",
}
_AS_SQUARES = str.maketrans(
    f"{_SHAPES['circle']}{_SHAPES['heart']}🩶", f"{_SHAPES['square'] * 2}⬜"
)
_SHORT_CODE = re.compile(
    rf":(?:large_)?({'|'.join(_COLOURS)})_(?:large_|medium_)?({'|'.join(_SHAPES)}):"
)
_MARKED_ROW = re.compile(f"[?_\ufffd{_GREYS}]{{{WORD_LENGTH},}}")
# A coloured tile's bytes read as Windows-1252, Latin-1, Mac Roman or DOS text, or spelled out.
_MANGLED_TILE = re.compile(
    r"ðŸŸ|ð\x9f\x9f|üü[©®ß¶]|≡ƒƒ|&#12900\d;|1f7e[6-9]|ud83d\\udfe|xf0\\x9f\\x9f|\\u(?:55357|-10179)",
    re.IGNORECASE,
)
# A grid further than this from its header, or a row from the last, is another's.
_MAX_GAP_LENGTH = 600


class GridSpan(NamedTuple):
    outcome: Grid | Rejection
    start: int
    end: int


def expand_short_codes(text: str) -> str:
    """Turn the tile names that Slack and Discord export back into emoji."""
    if "_" not in text:
        return text
    return _SHORT_CODE.sub(lambda match: _SHAPES[match[2]][_COLOURS.index(match[1])], text)


def has_tiles(text: str) -> bool:
    return _RUN.search(text) is not None


def standard_grid(block: str, score: str) -> Grid | None:
    """The grid of those rows, if it is a game with that score."""
    won = score != "X"
    grid = _checked(block.split(), int(score) if won else MAX_GUESSES, won)
    return None if isinstance(grid, Rejection) else grid


def read_grid(text: str, start: int, end: int, length: int, won: bool) -> GridSpan:
    """The grid in `text[start:end]`, for a header that promises `length` rows.

    Circles and hearts are tiles only if the squares make no grid, since they also decorate posts.
    """
    reading = _read_squares(text, start, end, length, won)
    if not isinstance(reading.outcome, Rejection):
        return reading
    squares = text[start:end].translate(_AS_SQUARES)
    outcome, first, last = _read_squares(squares, 0, len(squares), length, won)
    if isinstance(outcome, Rejection) and reading.outcome is not Rejection.NO_GRID:
        return reading
    return GridSpan(outcome, start + first, start + last)


def tile_blocks(text: str, start: int, end: int) -> Iterator[GridSpan]:
    """Each block of adjoining rows, whatever header it has. A winning row ends a block."""
    rows: list[str] = []
    first = last = start
    for run in _RUN.finditer(text, start, end):
        if rows and (rows[-1] in WINNING_ROWS or not _adjoin(text[last : run.start()])):
            yield GridSpan(_in_any_palette(rows) or Rejection.BROKEN_GRID, first, last)
            rows = []
        first, last = first if rows else run.start(), run.end()
        rows.append("".join(run[0].split()))
    if rows:
        yield GridSpan(_in_any_palette(rows) or Rejection.BROKEN_GRID, first, last)


def _read_squares(text: str, start: int, end: int, length: int, won: bool) -> GridSpan:
    rows, first, last = _grid_rows(text, start, end, length)
    if len(rows) == 1 and len(rows[0]) == length * WORD_LENGTH:
        rows = [rows[0][at : at + WORD_LENGTH] for at in range(0, len(rows[0]), WORD_LENGTH)]
    outcome = _checked(rows, length, won) if rows else Rejection.NO_GRID
    if isinstance(outcome, Rejection) and _tiles_are_lost(text, start, end, length):
        outcome = Rejection.LOST_EMOJI
    return GridSpan(outcome, first, last)


def _grid_rows(text: str, start: int, end: int, length: int) -> tuple[list[str], int, int]:
    """One grid's rows and their span, with a row too many if it overruns its score."""
    rows: list[str] = []
    first = last = start
    tiles = 0
    for run in _RUN.finditer(text, start, end):
        row, at = run[0], run.start()
        if row[1] not in TILES:
            row = row[::2]
        complete = bool(rows) and tiles >= length * WORD_LENGTH
        if at - last > _MAX_GAP_LENGTH:
            break
        if complete and not (len(row) == WORD_LENGTH and _adjoin(text[last:at])):
            break
        first, last = first if rows else at, run.end()
        rows.append(row)
        if complete:
            break
        tiles += len(row)
    return rows, first, last


def _adjoin(gap: str) -> bool:
    """Whether two rows with this text between them belong to one grid."""
    return gap.count("\n") <= 1 and not gap.strip(" \t\n>|")


def _checked(rows: list[str], length: int, won: bool) -> Grid | Rejection:
    grid = _in_any_palette(rows)
    if grid is None:
        return Rejection.BROKEN_GRID
    if len(grid) != length or (grid[-1] == WIN) != won:
        return Rejection.SCORE_MISMATCH
    return grid if is_playable(grid) else Rejection.IMPOSSIBLE_GRID


def _in_any_palette(rows: list[str]) -> Grid | None:
    try:
        return tuple(map(_STANDARD_ROWS.__getitem__, rows))
    except KeyError:
        grids = (tuple(row.translate(palette) for row in rows) for palette in _PALETTES)
        return next((grid for grid in grids if all(pattern in CODES for pattern in grid)), None)


def _tiles_are_lost(text: str, start: int, end: int, length: int) -> bool:
    """Whether stand-in characters or mojibake stand where the rows should be."""
    stretch = text[start : min(end, start + _MAX_GAP_LENGTH)]
    if _MANGLED_TILE.search(stretch):
        return True
    marked = "".join(_MARKED_ROW.findall(stretch))
    return len(marked) >= max(length, 1) * WORD_LENGTH and bool(marked.strip(_GREYS))
