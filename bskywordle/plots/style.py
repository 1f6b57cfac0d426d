"""The look that all figures share.

The colours are Okabe and Ito's, which colour-blind readers can tell apart, and they suit both
themes. In the dashboard, text and grid lines take the theme's colours from assets/figures.css.
"""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from bskywordle.version import VERSION

GREEN, YELLOW, BLUE, RED, PURPLE = "#17a072", "#e6a817", "#3b95d8", "#dd5a1c", "#cc79a7"
GREY = "#8d96a3"
SERIES = (GREEN, BLUE, YELLOW, PURPLE)
SYMBOLS = ("circle", "square", "diamond", "triangle-up")
PERCENT: dict[str, Any] = {"tickformat": ".0%", "range": [-0.04, 1.05], "dtick": 0.25}

_CAPTION_PIXELS = 108
_AXIS = {
    "fixedrange": True,
    "zeroline": False,
    "ticks": "",
    "automargin": True,
    "title": {"standoff": 10},
}
_TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": "Inter, system-ui, sans-serif", "size": 12},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 40, "r": 12, "t": 8, "b": 26},
        "xaxis": _AXIS | {"showgrid": False},
        "yaxis": _AXIS | {"ticklabelstandoff": 6},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#1b2028", "bordercolor": "#1b2028", "font": {"color": "#fff"}},
        "barcornerradius": 3,
        "dragmode": False,
    }
)


def figure(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    return go.Figure(traces, {"template": _TEMPLATE, "height": height, **layout})


def captioned(drawn: go.Figure, title: str, source: str) -> go.Figure:
    """A figure that stands alone, in a notebook or a file. The dashboard's have a card instead."""
    subtitle = {"text": escape(f"Source: {source}. bskywordle {VERSION}.", quote=False)}
    place = {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 14}}
    drawn.update_layout(
        title={"text": escape(title, quote=False), "subtitle": subtitle, **place},
        height=drawn.layout.height + _CAPTION_PIXELS,
        margin={"t": _CAPTION_PIXELS},
        paper_bgcolor="white",
    )
    return drawn.update_xaxes(gridcolor=faded(GREY, 0.2)).update_yaxes(gridcolor=faded(GREY, 0.2))


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def tooltip(text: str) -> str:
    """A hover template without Plotly's box for the trace's name."""
    return f"{text}<extra></extra>"
