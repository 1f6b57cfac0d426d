"""What surrounds every page: the masthead, the switches, the banners and the footer."""

from collections.abc import Mapping

from dash import dcc, html
from dash.development.base_component import Component

from bskywordle import __version__
from bskywordle.dashboard.tiles import pattern_tiles
from bskywordle.dashboard.widgets import Child, attributes, link, with_base_path

NAME = "bskywordle"
_POLL_MILLISECONDS = 2000
_SWITCHES = {
    "hide": ("Hide answers", "Hide every answer, for people who play the archive"),
    "contrast": ("Contrast", "Orange and blue tiles, as in the game's high contrast mode"),
    "dark": ("Dark", "Dark theme"),
}


def app_layout(demo: bool) -> Component:
    """An empty frame, with the components through which routing.py fills it."""
    offline: list[Child] = [
        html.B("The server cannot be reached."),
        " This page is out of date. It will update when the dashboard is running again.",
    ]
    parts: list[Child] = [
        dcc.Location(id="url", refresh="callback-nav"),
        dcc.Interval(id="poll", interval=_POLL_MILLISECONDS),
        dcc.Store(id="shown"),  # The address, title and revision of the page on screen.
        dcc.Store(id="stale"),  # Set when the store has changed under that page.
        dcc.Store(id="spoilers"),  # Set when the reader reveals or hides answers.
        html.Div(offline, className="banner offline-banner", role="alert"),
        html.Div(id="progress", role="status", **attributes(data_url=with_base_path("/progress"))),
        *frame(NAME, demo),
    ]
    return html.Div(parts)


def frame(name: str, demo: bool, menu: Child = None, page: Child = None) -> list[Child]:
    brand = link([pattern_tiles("01202"), html.Span(name)], "/", "brand")
    switches = html.Div([_switch(setting) for setting in _SWITCHES], className="switches")
    return [
        html.Header(html.Div([brand, html.Nav(menu, id="nav"), switches]), className="masthead"),
        _demo_banner() if demo else None,
        html.Main(page, id="page"),
        html.Footer(
            f"{NAME} {__version__}. Not affiliated with The New York Times or Bluesky.",
            className="colophon",
        ),
    ]


def navigation(urls: Mapping[str, str], current: str | None) -> list[Component]:
    return [link(name, url, "on" if name == current else "") for name, url in urls.items()]


def _switch(name: str) -> Component:
    """assets/controls.js handles its clicks, and assets/settings.js sets `aria-checked`."""
    label, meaning = _SWITCHES[name]
    marks = attributes(data_switch=name)
    return html.Button(label, className="switch", role="switch", title=meaning, **marks)


def _demo_banner() -> Component:
    text = " No person posted these puzzles' grids, and their answers are made up."
    return html.Div([html.B("Simulated history."), text], className="banner", role="note")
