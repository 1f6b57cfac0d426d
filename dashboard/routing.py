"""From a URL to its page, and keeping that page up to date."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import Dash, Input, Output, State, ctx, html, no_update

from bskywordle.dashboard import waiting
from bskywordle.dashboard.pages import (
    about,
    decode,
    history,
    models,
    openers,
    play,
    players,
    puzzle,
)
from bskywordle.dashboard.shell import NAME, navigation
from bskywordle.dashboard.tiles import message_page
from bskywordle.dashboard.visit import AddressError, Visit, current_visit
from bskywordle.dashboard.widgets import Child, in_browser, with_commands
from bskywordle.errors import BskywordleError


@dataclass(frozen=True, slots=True)
class Page:
    name: str
    render: Callable[[Visit], Child]
    revision: Callable[[Visit], str] | None = None
    """For a page of stored results, a value that changes when the page should."""
    title: Callable[[Visit], str] | None = None
    """For a page whose title is more than its name."""


PAGES = {
    "/": Page("History", history.render, history.revision),
    "/puzzle": Page("Puzzle", puzzle.render, puzzle.revision, puzzle.title),
    "/models": Page("Models", models.render, models.revision),
    "/decode": Page("Decode", decode.render),
    "/players": Page("Players", players.render, players.revision, players.title),
    "/play": Page("Play", play.render),
    "/openers": Page("Openers", openers.render),
    "/about": Page("About", about.render),
}
_MENU = {page.name: path for path, page in PAGES.items()}


def find_page(visit: Visit) -> Page | None:
    return PAGES.get("/puzzle" if visit.path.startswith("/puzzle/") else visit.path)


def render(visit: Visit) -> Child:
    """The page at this address, or a message that says what stands in its way."""
    page = find_page(visit)
    if page is None:
        return message_page("where", "There is no page here", html.P("Check the address."))
    try:
        return page.render(visit)
    except AddressError as error:
        return message_page(
            "where", "This address is not quite right", html.P(with_commands(str(error)))
        )
    except BskywordleError as error:
        return message_page("sorry", "This page cannot be shown", html.P(with_commands(str(error))))


def title(visit: Visit) -> str:
    page = find_page(visit)
    if page is None:
        return "Not found"
    try:
        return page.title(visit) if page.title else page.name
    except BskywordleError:
        return page.name


def revision(visit: Visit) -> str | None:
    page = find_page(visit)
    try:
        return page.revision(visit) if page and page.revision else None
    except BskywordleError as error:
        return str(error)


def register(app: Dash) -> None:
    address = Input("url", "pathname"), Input("url", "search")
    outputs = Output("page", "children"), Output("nav", "children"), Output("shown", "data")
    changes = Input("stale", "data"), Input("spoilers", "data")
    app.callback(*outputs, *address, *changes, State("shown", "data"))(_show)
    app.callback(
        Output("stale", "data"),
        Input("poll", "n_intervals"),
        State("url", "pathname"),
        State("shown", "data"),
        State("stale", "data"),
        prevent_initial_call=True,
    )(_poll)
    in_browser(app, "shell", "arrive", Input("shown", "data"))
    for module in (history, puzzle, decode, players, play, waiting):
        module.register(app)


def _show(path: str, search: str, _stale: object, _spoilers: object, before: Any) -> Any:
    visit = current_visit(path, search)
    page = find_page(visit)
    on_screen = before and before["url"] == visit.url()
    if ctx.triggered_id == "spoilers" and on_screen and not (page and page.revision):
        return no_update  # The page has no stored word, and may hold something typed.
    seen = revision(visit)  # Taken first, so that a write during the render is not missed.
    shown = {"url": visit.url(), "title": f"{title(visit)} · {NAME}", "revision": seen}
    menu = navigation(_MENU, page.name if page else None)
    return html.Div(render(visit), key=visit.path), menu, shown


def _poll(tick: int, path: str, shown: dict[str, Any] | None, asked: Any) -> Any:
    """Ask for the page again, but not while an earlier ask is open: that would cancel it."""
    if not shown or shown["revision"] is None or (asked and asked["over"] == shown["revision"]):
        return no_update
    changed = revision(current_visit(path)) != shown["revision"]
    return {"tick": tick, "over": shown["revision"]} if changed else no_update
