"""The History page's table. Its filter, search, order and page are all in the URL."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.solve_cards import (
    behind_click,
    grade_badges,
    short_date,
    timing_label,
    word_cell,
)
from bskywordle.dashboard.tiles import plain_word
from bskywordle.dashboard.visit import Visit, puzzle_url
from bskywordle.jobs.ledger import COLUMNS, FILTERS, Entry, Ledger
from bskywordle.jobs.spoilers import SolveSummary
from bskywordle.phrases import counted, percent

CSV_PATH = "/history.csv"
_ROWS_PER_PAGE = 10
_HEADINGS = {
    "puzzle": "Puzzle",
    "answer": "Decoded",
    "verdict": "Result",
    "difficulty_level": "Difficulty",
    "true_answer": "Answer",
    "trap": "Trap (estimated)",
    "probability": "How sure",
    "grids_to_sure": "Sure after",
    "grids_used": "Grids",
    "live": "Solved",
}
"""A phone shows the first four."""
_FILTER_LABELS = {"near-miss": "Right, but unsure", "replayed": "Afterwards"}
_ORDERS = ("down", "up")


def selection(ledger: Ledger, visit: Visit) -> list[Entry]:
    """The days that this address asks for, for the table and its download alike."""
    column, order = _ordering(visit)
    result = visit.choice("result", FILTERS, "all")
    return ledger.select(visit.parameters.get("find", ""), result, column, order == "down")


def solves_table(ledger: Ledger, visit: Visit) -> Component:
    """A published site has no server to filter or turn pages, so it shows every row."""

    def turn(label: str, page: int) -> Component:
        return ui.option(label, visit.url(page=page), "button")

    found = selection(ledger, visit)
    if visit.published:
        body = [_table(found, visit)]
        downloads = {"Download CSV": "/record.csv", "JSON": "/record.json"}
    else:
        shown, pager = ui.paged(found, visit.number("page", 1), _ROWS_PER_PAGE, "puzzle", turn)
        body = [_controls(visit), _table(shown, visit), pager]
        downloads = {"Download CSV": visit.url(CSV_PATH, page=None, back=None)}
    links = [
        html.A(label, href=ui.with_base_path(url), className="button")
        for label, url in downloads.items()
    ]
    aside = html.Div(links, className="actions")
    return ui.card("Every puzzle", *body, aside=aside, name="ledger")


def _ordering(visit: Visit) -> tuple[str, str]:
    return visit.choice("sort", COLUMNS, "puzzle"), visit.choice("order", _ORDERS, "down")


def _controls(visit: Visit) -> Component:
    labels = {name: _FILTER_LABELS.get(name, name.capitalize()) for name in FILTERS}
    urls = {label: visit.url(result=name, page=None) for name, label in labels.items()}
    text = visit.parameters.get("find", "")
    box = ui.address_box("find", "Find a word, number or date", text)
    filters = ui.chips(urls, labels[visit.choice("result", FILTERS, "all")])
    return html.Div([filters, box], className="controls")


def _table(entries: Sequence[Entry], visit: Visit) -> Component:
    if not entries:
        return ui.note("No solve fits this filter.")
    headings = [_heading(column, visit) for column in _HEADINGS]
    return ui.table(headings, (_row(entry, visit) for entry in entries), "solves")


def _heading(column: str, visit: Visit) -> ui.Child:
    if visit.published:
        return _HEADINGS[column]
    sort, order = _ordering(visit)
    turned = "down" if (sort, order) == (column, "up") else "up"
    url = visit.url(sort=column, order=turned, page=None)
    return ui.option(_HEADINGS[column], url, f"sorts {order if sort == column else ''}")


def _row(entry: Entry, visit: Visit) -> Component:
    solve, report = entry

    def word(field: str) -> ui.Child:
        return behind_click(solve, visit, lambda one: word_cell(one, field), html.Span)

    def trap(shown: SolveSummary) -> ui.Child:
        return plain_word(report.trap.word if report and report.trap and not shown.hidden else None)

    name = [html.B(str(solve.puzzle)), html.Small(short_date(solve.date))]
    hard = report.difficulty if report else None
    difficulty = hard and hard.level and [f"{hard.level:.1f} ", html.Small(hard.told * hard.words)]
    return ui.row(
        ui.link(name, puzzle_url(solve.puzzle, solve.simulated, solve.group), "dated"),
        word("answer"),
        grade_badges(solve),
        difficulty or "–",
        "–" if solve.correct is None else word("true_answer"),
        behind_click(solve, visit, trap, html.Span) if report and report.trap else "–",
        percent(solve.probability),
        counted(report.grids_to_sure, "grid") if report and report.grids_to_sure else "–",
        f"{solve.grids_used:,}",
        timing_label(solve),
    )
