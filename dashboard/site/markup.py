"""Dash components as static HTML."""

import re
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from dash import dcc
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

from bskywordle.dashboard.widgets import Child

Relink = Callable[[str], str]
"""Gives the link to write for an address of the dashboard."""

_VOID_TAGS = ("br", "hr", "img")
_NOT_ATTRIBUTES = ("children", "key", "scrollToTop")


def to_html(node: Child, relink: Relink) -> str:
    """It takes `dash.html`, links and graphs. Any other component needs the server."""
    if node is None:
        return ""
    if isinstance(node, list | tuple):
        return "".join(to_html(part, relink) for part in node)
    if not isinstance(node, Component):
        return escape(str(node), quote=False)
    data = node.to_plotly_json()  # type: ignore[no-untyped-call]
    tag, props = data["type"].lower(), data["props"]
    if isinstance(node, dcc.Graph):
        return _graph(props)
    if isinstance(node, dcc.Link):
        tag = "a"
    elif data["namespace"] != "dash_html_components":
        raise TypeError(f"A static page cannot hold a {data['type']}")
    if "href" in props:
        props["href"] = relink(props["href"])
    start = f"<{tag}{_attributes(props)}>"
    return start if tag in _VOID_TAGS else f"{start}{to_html(props['children'], relink)}</{tag}>"


def _graph(props: Mapping[str, Any]) -> str:
    """assets/site.js draws it. Plotly's encoder escapes `<`, so no text can end the script."""
    figure = to_json_plotly(props["figure"].to_dict() | {"config": props["config"]})
    box = _attributes({name: props[name] for name in ("id", "style")})
    return f'<div{box}><script type="application/json">{figure}</script></div>'


def _attributes(props: Mapping[str, Any]) -> str:
    return "".join(
        f' {"class" if name == "className" else name.lower()}="{escape(_value(value))}"'
        for name, value in sorted(props.items())  # Dash keeps some in a set.
        if name not in _NOT_ATTRIBUTES and value not in (None, "") and value is not False
    )


def _value(value: object) -> str:
    return ";".join(map(_declaration, value.items())) if isinstance(value, dict) else str(value)


def _declaration(style: tuple[str, object]) -> str:
    """As React reads a style: names are in camel case, and a bare number is pixels."""
    name, value = style
    unit = "px" if isinstance(value, int | float) and not name.startswith("--") else ""
    return f"{re.sub('(?=[A-Z])', '-', name).lower()}:{value}{unit}"
