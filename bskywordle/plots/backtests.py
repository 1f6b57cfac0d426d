"""Accuracy against crowd size, and calibration."""

from collections.abc import Mapping, Sequence
from math import log10
from typing import Any

import plotly.graph_objects as go

from bskywordle.models.evaluation.metrics import Bin, Score
from bskywordle.models.methods import Method
from bskywordle.plots.style import GREY, PERCENT, RED, SERIES, SYMBOLS, faded, figure, tooltip

_HEIGHT = 350
_MIN_TICK_RATIO = 2
_DASHES = ("solid", "dash", "dot", "dashdot")
_MARKERS = {
    method.value: {"color": colour, "symbol": symbol}
    for method, colour, symbol in zip(reversed(Method), SERIES, SYMBOLS, strict=True)
}
_OWN_MARKER = {"color": RED, "symbol": "x"}


def accuracy_figure(series: Mapping[str, Sequence[Score]]) -> go.Figure:
    """A line for each named series of one method's scores. Lines of one colour differ by dashes."""
    sizes = sorted({score.grids for scores in series.values() for score in scores})
    methods = [_MARKERS.get(scores[0].method) for scores in series.values()]
    dashes = [_DASHES[methods[:at].count(one) % len(_DASHES)] for at, one in enumerate(methods)]
    # The best method is drawn last, on top.
    traces = [*map(_interval, series, series.values())][::-1]
    traces += [*map(_accuracy, series, series.values(), dashes)][::-1]
    crowds = {"type": "log", "tickvals": _spaced(sizes), "title": {"text": "Grids in the crowd"}}
    return figure(
        traces,
        _HEIGHT,
        xaxis=crowds,
        yaxis=PERCENT,
        showlegend=True,
        legend={"traceorder": "reversed"},
    )


def _spaced(sizes: Sequence[int]) -> list[int]:
    """Those of the ascending sizes whose labels do not collide on a log scale."""
    ticks: list[int] = []
    for size in sizes:
        if not ticks or size >= _MIN_TICK_RATIO * ticks[-1]:
            ticks.append(size)
    return ticks


def _interval(name: str, scores: Sequence[Score]) -> go.Scatter:
    return go.Scatter(
        x=[score.grids for score in (*scores, *reversed(scores))],
        y=[one.accuracy_high for one in scores] + [one.accuracy_low for one in reversed(scores)],
        mode="none",
        fill="toself",
        fillcolor=faded(_MARKERS.get(scores[0].method, _OWN_MARKER)["color"], 0.12),
        hoverinfo="skip",
        showlegend=False,
        legendgroup=name,
    )


def _accuracy(name: str, scores: Sequence[Score], dash: str) -> go.Scatter:
    return go.Scatter(
        x=[score.grids for score in scores],
        y=[score.accuracy for score in scores],
        customdata=[[score.accuracy_low, score.accuracy_high] for score in scores],
        name=name,
        legendgroup=name,
        mode="lines+markers",
        line={"dash": dash},
        marker=_MARKERS.get(scores[0].method, _OWN_MARKER) | {"size": 8},
        hovertemplate=tooltip(
            f"{name}, crowds of %{{x:,}}: %{{y:.1%}} "
            "(%{customdata[0]:.0%}–%{customdata[1]:.0%})"
        ),
    )


def calibration_figure(methods: Mapping[str, Sequence[Bin]]) -> go.Figure:
    dotted: dict[str, Any] = {"color": GREY, "dash": "dot", "width": 1}
    diagonal = go.Scatter(
        x=[0, 1], y=[0, 1], mode="lines", line=dotted, hoverinfo="skip", showlegend=False
    )
    return figure(
        [diagonal, *(_calibration(*one) for one in [*methods.items()][::-1])],
        _HEIGHT,
        xaxis=PERCENT | {"title": {"text": "Probability given"}},
        yaxis=PERCENT,
        showlegend=True,
        legend={"traceorder": "reversed", "itemsizing": "constant"},
    )


def _calibration(method: str, bins: Sequence[Bin]) -> go.Scatter:
    sizes = [5 + 4 * log10(part.decodes) for part in bins]
    return go.Scatter(
        x=[part.probability for part in bins],
        y=[part.accuracy for part in bins],
        customdata=[part.decodes for part in bins],
        name=method,
        mode="markers",
        marker=_MARKERS.get(method, _OWN_MARKER)
        | {"size": sizes, "opacity": 0.85, "line": {"width": 0}},
        hovertemplate=tooltip("Given %{x:.0%}, right in %{y:.0%} of %{customdata:,}"),
    )
