"""Callbacks that run in the browser."""

from typing import Any

from dash import ClientsideFunction, Dash


def in_browser(app: Dash, script: str, function: str, *wiring: object, **options: bool) -> None:
    """Have a function of assets/`script`.js serve as a callback."""
    register: Any = app.clientside_callback  # Dash leaves it untyped.
    register(ClientsideFunction(script, function), *wiring, **options)
