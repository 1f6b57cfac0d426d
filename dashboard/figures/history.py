"""Difficulty, grids to be sure, and accuracy over time."""

from collections.abc import Sequence
from datetime import timedelta
from math import log10
from typing import Any

import plotly.graph_objects as go

from bskywordle.jobs.ledger import Ledger
from bskywordle.jobs.report import Report
from bskywordle.plots.style import BLUE, GREEN, GREY, PERCENT, RED, faded, figure, tooltip

_HEIGHT = 190
_MANY_DAYS = 200  # With more, dots are small and have no error bars.
_SHORT_HISTORY = timedelta(days=400)
_TONES = {"hard": RED, "easy": BLUE}


def difficulty_figure(ledger: Ledger) -> go.Figure:
    days = [report for _, report in ledger.reported if report.difficulty.level]
    colours = [_TONES.get(day.difficulty.words.removeprefix("very "), GREY) for day in days]
    dots = _dots(days, [day.difficulty.level for day in days], colours, "%{y:.1f} guesses")
    if len(days) <= _MANY_DAYS:
        margins = [day.difficulty.margin for day in days]
        dots.error_y = {"array": margins, "color": faded(GREY, 0.35), "thickness": 1, "width": 0}
    return figure([dots], _HEIGHT, xaxis=_days(ledger), yaxis={"dtick": 1})


def sureness_figure(ledger: Ledger) -> go.Figure:
    days = [report for _, report in ledger.reported if report.grids_to_sure]
    dots = _dots(days, [day.grids_to_sure for day in days], GREEN, "%{y:,} grids")
    top = log10(max([20, *(day.grids_to_sure or 0 for day in days)])) + 0.1
    sizes = {"type": "log", "tickvals": [1, 2, 5, 10, 20, 50, 100, 1000], "range": [-0.1, top]}
    return figure([dots], _HEIGHT, xaxis=_days(ledger), yaxis=sizes)


def accuracy_figure(ledger: Ledger) -> go.Figure:
    accuracy = ledger.running_accuracy()
    line = go.Scatter(
        x=[day.isoformat() for day in accuracy],
        y=list(accuracy.values()),
        mode="lines" if len(accuracy) > 1 else "markers",
        line={"color": GREEN, "width": 2},
        fill="tozeroy",
        fillcolor=faded(GREEN, 0.12),
        hovertemplate=tooltip("%{x|%e %b %Y}: %{y:.0%} right"),
    )
    return figure([line], _HEIGHT, xaxis=_days(ledger), yaxis=PERCENT, hovermode="x")


def _dots(
    days: Sequence[Report], values: Sequence[object], colour: object, text: str
) -> go.Scatter:
    return go.Scatter(
        x=[day.date.isoformat() for day in days],
        y=values,
        customdata=[day.puzzle for day in days],
        mode="markers",
        marker={"color": colour, "size": 3 if len(days) > _MANY_DAYS else 6},
        hovertemplate=tooltip(f"Wordle %{{customdata}}: {text}"),
    )


def _days(ledger: Ledger) -> dict[str, Any]:
    """One span for all three figures, and never so short that its ticks would be hours."""
    first, last = ledger.entries[0].solve.date, ledger.entries[-1].solve.date
    margin = max((last - first) / 50, timedelta(days=3))
    return {
        "type": "date",
        "range": [(first - margin).isoformat(), (last + margin).isoformat()],
        "tickformat": "%e %b" if last - first < _SHORT_HISTORY else "%b %Y",
        "nticks": 5,
    }
