"""Words, patterns and grids as Wordle's tiles."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard.widgets import Child, attributes, link, meter, row, table
from bskywordle.display import Cell, Meter, Table, Tiles
from bskywordle.game.patterns import WIN, WORD_LENGTH
from bskywordle.jobs.spoilers import reveal_token

COLOURS = {"0": "grey", "1": "yellow", "2": "green"}


def colour_names(pattern: str) -> str:
    return " ".join(COLOURS[tile] for tile in pattern)


def tile_style(pattern: str) -> dict[str, str]:
    """Five backgrounds for one element: a page shows hundreds, and Dash pays for each element."""
    return {"backgroundImage": ",".join(f"var(--{COLOURS[tile]}-tile)" for tile in pattern)}


def pattern_tiles(pattern: str) -> Component:
    label = attributes(aria_label=colour_names(pattern))
    return html.Span(className="pattern", style=tile_style(pattern), role="img", **label)


def word_tiles(word: str, pattern: str = WIN, kind: str = "") -> Component:
    tiles = [
        html.I(letter, className=COLOURS[tile]) for letter, tile in zip(word, pattern, strict=True)
    ]
    label = f"{word.upper()}: {colour_names(pattern)}" if len(set(pattern)) > 1 else word.upper()
    return html.Span(tiles, className=f"word {kind}", role="img", **attributes(aria_label=label))


def draw_table(described: Table) -> Child:
    def draw(cell: Cell) -> Child:
        if isinstance(cell, Tiles):
            return word_tiles(cell.word, cell.pattern) if cell.word else pattern_tiles(cell.pattern)
        return meter(cell.fraction, cell.text, cell.tone) if isinstance(cell, Meter) else cell

    rows = (row(*map(draw, cells)) for cells in described.rows)
    headings = [column.heading for column in described.columns]
    return table(headings, rows, "stacks") if described.rows else None


def hidden_tiles() -> Component:
    tiles = [html.I("?") for _ in range(WORD_LENGTH)]
    label = attributes(aria_label="The answer is hidden")
    return html.Span(tiles, className="word large blank", role="img", **label)


def plain_word(word: str | None) -> Component:
    """A word in capitals, or a mark that it is withheld."""
    return (
        html.Span(word.upper(), className="caps") if word else html.Span("hidden", className="veil")
    )


def word_list(words: Sequence[str]) -> str:
    return " ".join(words).upper()


def reveal_button(puzzle: int, simulated: bool) -> Component:
    token = attributes(data_reveal=reveal_token(puzzle, simulated))
    return html.Button("Show the answer", className="button primary", **token)


def message_page(word: str, title: str, *body: Child, way_home: bool = True) -> Component:
    """A page with nothing to show but what to do next, under a five-letter word."""
    back = link("Go to the history", "/", "button") if way_home else None
    parts = [word_tiles(word, "02102", "large"), html.H1(title), *body, back]
    return html.Section(parts, className="card message")
