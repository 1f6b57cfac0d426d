"""The parts that pages are built from. Text is only ever a child, so it is never read as markup."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil
from typing import Any, Literal, TypeVar

import flask
from dash import ClientsideFunction, Dash, dcc, html
from dash.development.base_component import Component

from bskywordle.display import Tone
from bskywordle.phrases import counted

T = TypeVar("T")
Child = Any
"""A component, a string, a list of those, or None for nothing."""

_GRAPH_SETTINGS: Any = {"displayModeBar": False, "responsive": True}


def attributes(**values: object) -> dict[str, Any]:
    """`aria_label=...` as the `aria-label` that HTML wants."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def page_heading(title: str, lead: Child, aside: Child = None) -> Component:
    words = html.Div([html.H1(title), html.P(lead, className="lead")])
    return html.Div([words, aside], className="heading")


def card(
    title: str, *body: Child, lead: Child = None, aside: Child = None, name: str = ""
) -> Component:
    """A titled panel. `name` becomes a class, for styles and for tests."""
    words = html.Div([html.H2(title), lead and html.P(lead, className="note")])
    head = html.Div([words, aside], className="card-head")
    return html.Section([head, *body], className=f"card {name}")


def fold(title: str, *body: Child, name: str = "") -> Component:
    """A card that shows only its title until the reader opens it."""
    return html.Details([html.Summary(html.H2(title)), stack(*body)], className=f"card fold {name}")


def columns(*cards: Child, kind: str = "even") -> Component:
    return html.Div(list(cards), className=f"columns {kind}")


def stat(value: str, label: str, tone: str = "") -> Component:
    return html.Div([html.B(value), html.Span(label)], className=f"stat {tone}")


def stats(*figures: Child) -> Component:
    return html.Div(list(figures), className="stats")


def badge(text: str, tone: str = "") -> Component:
    return html.Span(text, className=f"badge {tone}")


def note(*text: Child) -> Component:
    return html.P(list(text), className="note")


def notice(*text: Child, tone: Tone | Literal["simulated"] = "warning") -> Component:
    role = "alert" if tone == "warning" else "note"
    return html.Div(list(text), className=f"notice {tone}", role=role)


def command(line: str) -> Component:
    return html.Code(line, className="command")


def with_commands(text: str) -> list[Child]:
    """A message of the command line, whose commands are between backticks."""
    return [command(part) if at % 2 else part for at, part in enumerate(text.split("`"))]


def with_base_path(url: str) -> str:
    """An address of the app as the browser needs it, under the prefix of `--base-path`."""
    return flask.request.script_root + url if flask.has_request_context() else url


def link(text: Child, url: str, kind: str = "", title: str | None = None) -> Component:
    """A link to another page."""
    return dcc.Link(text, href=with_base_path(url), className=kind, title=title)


def option(text: Child, url: str, kind: str = "") -> Component:
    """A link that changes this page, and so leaves the reader where they are."""
    return dcc.Link(text, href=with_base_path(url), className=kind, scrollToTop=False)


def chips(urls: Mapping[str, str], chosen: str) -> Component:
    """One choice among several, each a label and its address."""
    links = [option(label, url, "on" if label == chosen else "") for label, url in urls.items()]
    return html.Div(links, className="chips")


def sends(store: str, **message: object) -> dict[str, Any]:
    """The attributes that have assets/shell.js put `message` in a `dcc.Store` on a click."""
    return attributes(data_sends=store, value=json.dumps(message))


def sender(text: Child, store: str, kind: str = "button", **message: object) -> Component:
    return html.Button(text, className=kind, **sends(store, **message))


def stack(*parts: Child, **more: Any) -> Component:
    return html.Div(list(parts), className="stack", **more)


def paged(
    items: Sequence[T], page: int, size: int, noun: str, step: Callable[[str, int], Component]
) -> tuple[Sequence[T], Component]:
    """One page of `items`, and its controls. `step` makes a control from its label and page."""
    pages = max(1, ceil(len(items) / size))
    page = min(max(page, 1), pages)
    turns = ("‹ Previous", page - 1), ("Next ›", page + 1)
    # An absent step keeps its place, so that the other keeps the focus.
    steps = [step(label, other) if 1 <= other <= pages else None for label, other in turns]
    place = counted(len(items), noun) + (f", page {page:,} of {pages:,}" if pages > 1 else "")
    parts = [note(place), html.Div(steps, className="actions")]
    return items[(page - 1) * size : page * size], html.Div(parts, className="controls pager")


def meter(fraction: float, text: str, tone: str = "") -> Component:
    style = {"--filled": f"{fraction:.1%}"}
    return html.Span(text, className=f"meter {tone}", style=style)


def bars(rows: Iterable[tuple[Child, Component]]) -> Component:
    """Labelled meters, one under another."""
    parts = [part for label, bar in rows for part in (html.Span(label), bar)]
    return html.Div(parts, className="bars")


def table(headings: Sequence[Child], rows: Iterable[Component], name: str = "") -> Component:
    """With `stacks` in its `name`, a phone shows each row as a block of labelled cells."""
    head = html.Thead(html.Tr([html.Th(heading, scope="col") for heading in headings]))
    labels = {
        f"--label-{at}": json.dumps(heading, ensure_ascii=False)
        for at, heading in enumerate(headings, start=1)
        if isinstance(heading, str) and "stacks" in name
    }
    parts = [head, html.Tbody(list(rows))]
    return html.Div(html.Table(parts, className=name, style=labels or None), className="scrolls")


def row(*cells: Child, kind: str = "") -> Component:
    return html.Tr([html.Td(cell) for cell in cells], className=kind)


def definitions(terms: Iterable[tuple[str, str]]) -> Component:
    entries = [html.Div([html.Dt(term), html.Dd(meaning)]) for term, meaning in terms]
    return html.Dl(entries, className="definitions")


def graph(figure: Any, name: str, summary: str) -> Component:
    """A figure that keeps its place while Plotly loads. `summary` is for screen readers."""
    style = {"height": figure.layout.height}
    plot = dcc.Graph(id=name, figure=figure, config=_GRAPH_SETTINGS, style=style)
    return html.Div(plot, className="graph", role="figure", **attributes(aria_label=summary))


def address_box(parameter: str, label: str, value: str = "") -> Component:
    """A box whose text assets/shell.js puts in the address on Enter.

    It is no `dcc.Input`, which sets its own text and caret, and so loses keys that come fast.
    """
    line = attributes(rows=1, wrap="off", spellCheck="false", placeholder=label, aria_label=label)
    return html.Textarea(value, id=f"address-{parameter}", key=value, className="text-box", **line)


def in_browser(app: Dash, script: str, function: str, *wiring: object, **options: bool) -> None:
    """Have a function of assets/`script`.js serve as a callback."""
    register: Any = app.clientside_callback  # Dash leaves it untyped.
    register(ClientsideFunction(script, function), *wiring, **options)
