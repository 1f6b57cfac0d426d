"""Reading the rows of tiles that follow a share's header."""

import re
from dataclasses import dataclass

from bskywordle.game.patterns import WIN, WORD_LENGTH
from bskywordle.game.shares import Grid, Rejection, is_playable

_GREYS = "⬛⬜◼◻"
_PALETTES = tuple(
    str.maketrans(_GREYS + colours, "0" * len(_GREYS) + "12") for colours in ("🟨🟩", "🟦🟧")
)
_TILE = f"[{_GREYS}🟨🟩🟦🟧🟥🟪🟫]"
_RUN = re.compile(f"{_TILE}(?: {_TILE}(?!{_TILE})){{{WORD_LENGTH - 1}}}|{_TILE}+")
_SHORT_CODE = re.compile(r":(?:large_)?(black|white|yellow|green|blue|orange)_(?:large_)?square:")
_SHORT_CODE_TILES = {
    "black": "⬛",
    "white": "⬜",
    "yellow": "🟨",
    "green": "🟩",
    "blue": "🟦",
    "orange": "🟧",
}
_LONGEST_DECORATION = 3  # "So many 🟨🟨" is a remark, not a row.


@dataclass(frozen=True, slots=True)
class GridReading:
    outcome: Grid | Rejection
    start: int
    end: int


def expand_short_codes(text: str) -> str:
    """Turn the tile names that Slack and Discord export back into emoji."""
    if "square:" not in text:
        return text
    return _SHORT_CODE.sub(lambda match: _SHORT_CODE_TILES[match[1]], text)


def has_tiles(text: str) -> bool:
    return any(len(run[0]) > _LONGEST_DECORATION for run in _RUN.finditer(text))


def read_grid(text: str, start: int, end: int, length: int, won: bool) -> GridReading:
    """The grid in `text[start:end]`, for a header that promises `length` rows."""
    runs = _grid_runs(text, start, end, length)
    if not runs:
        return GridReading(Rejection.NO_GRID, start, start)
    rows = [run[0].replace(" ", "") for run in runs]
    if len(rows) == 1 and len(rows[0]) == length * WORD_LENGTH:
        rows = [rows[0][at : at + WORD_LENGTH] for at in range(0, len(rows[0]), WORD_LENGTH)]
    return GridReading(_checked(rows, length, won), runs[0].start(), runs[-1].end())


def _grid_runs(text: str, start: int, end: int, length: int) -> list[re.Match[str]]:
    """The runs of tiles that belong to one grid, with one too many if it overruns its score."""
    runs: list[re.Match[str]] = []
    tiles = 0
    for run in _RUN.finditer(text, start, end):
        width = len(run[0].replace(" ", ""))
        if width <= _LONGEST_DECORATION:
            continue
        if runs and tiles >= length * WORD_LENGTH:
            gap = text[runs[-1].end() : run.start()]
            if width == WORD_LENGTH and gap.count("\n") <= 1 and not gap.strip(" \t\n>|"):
                runs.append(run)
            break
        runs.append(run)
        tiles += width
    return runs


def _checked(rows: list[str], length: int, won: bool) -> Grid | Rejection:
    if any(len(row) != WORD_LENGTH for row in rows):
        return Rejection.BROKEN_GRID
    for palette in _PALETTES:
        grid = tuple(row.translate(palette) for row in rows)
        if all(map(str.isascii, grid)):
            break
    else:
        return Rejection.BROKEN_GRID
    if len(grid) != length or (grid[-1] == WIN) != won:
        return Rejection.SCORE_MISMATCH
    return grid if is_playable(grid) else Rejection.IMPOSSIBLE_GRID
