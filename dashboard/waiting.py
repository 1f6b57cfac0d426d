"""What the server is busy with, for assets/shell.js to show while a reader waits."""

from collections.abc import Iterator
from contextlib import contextmanager

import flask
from dash import Dash

from bskywordle.progress import Show

_running: dict[object, tuple[str, float | None]] = {}


@contextmanager
def page_display(description: str, _announce: bool) -> Iterator[Show]:
    """A `progress.Display`."""
    key = object()

    def show(state: str, fraction: float | None = None) -> None:
        _running[key] = description, fraction

    show("")
    try:
        yield show
    finally:
        del _running[key]


def register(app: Dash) -> None:
    app.server.add_url_rule("/progress", view_func=_progress)


def _progress() -> flask.Response:
    description, fraction = [("Working", None), *_running.values()][-1]
    text = f"{description}…" + ("" if fraction is None else f" {fraction:.0%}")
    return flask.Response(text, headers={"Cache-Control": "no-store"}, mimetype="text/plain")
