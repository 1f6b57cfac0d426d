"""One decode: its leading candidates, and the first rows that they would explain."""

from collections.abc import Iterable, Mapping, Sequence
from math import log10
from typing import Any

import plotly.graph_objects as go

from bskywordle.game.patterns import to_emoji
from bskywordle.models.explaining import expected_first_rows
from bskywordle.models.model import Model
from bskywordle.phrases import percent
from bskywordle.plots.style import BLUE, GREEN, GREY, faded, figure, tooltip

_MAX_FIRST_ROWS = 10
_PIXELS_PER_BAR, _PIXELS_AROUND = 30, 64
_DOWNWARDS = {"type": "category", "autorange": "reversed", "showgrid": False}
_MAX_TICKS = 8
_SMALLEST = 1e-300  # Below it, a probability is rounded to nothing.
_MARKERS = (  # The second is hollow, because near twins put both in one place.
    {"color": GREEN, "size": 10},
    {"color": BLUE, "size": 14, "symbol": "square-open", "line": {"width": 2}},
)


def candidates_figure(leaders: Sequence[Mapping[str, Any]], marked: str | None = None) -> go.Figure:
    """A bar for each of `Result.leaders`. `marked` is the true answer, or else the first word."""
    if leaders[0]["probability"] is not None:
        values = [max(row["probability"], _SMALLEST) for row in leaders]
        labels, scale = list(map(_odds, values)), _log_scale(log10(min(values)))
    else:
        own = "own_score" in leaders[0]
        values = [row["own_score" if own else "norm_score"] or 0 for row in leaders]
        labels = [f"{value:.2f}" for value in values]
        scale = {"title_text": "Score" if own else "Classic score, in standard deviations"}
    marked = marked or leaders[0]["word"]
    bars = go.Bar(
        x=values,
        y=[row["word"].upper() for row in leaders],
        orientation="h",
        text=labels,
        textposition="outside",
        cliponaxis=False,
        marker={"color": [GREEN if row["word"] == marked else faded(BLUE, 0.6) for row in leaders]},
        hovertemplate=tooltip("%{y}: %{text}"),
    )
    return figure(
        [bars],
        _PIXELS_PER_BAR * len(leaders) + _PIXELS_AROUND,
        xaxis=scale,
        yaxis=_DOWNWARDS,
        margin={"r": 90},
    )


def _log_scale(lowest: float) -> dict[str, Any]:
    """An axis on which the probabilities of a sure day can be told apart."""
    start = lowest - max(-lowest / 10, 0.5)
    return {
        "title_text": "Probability (log scale)",
        "type": "log",
        "range": [start, 0],
        "dtick": next(step for step in (1, 2, 5, 10, 20, 50) if -start / step <= _MAX_TICKS),
        "exponentformat": "power",
        "minexponent": 1,
        "showgrid": True,
    }


def _odds(chance: float) -> str:
    if chance >= 0.001:
        return percent(chance)
    digits, exponent = f"{chance:.0e}".split("e-")
    factor = "under " if chance == _SMALLEST else f"{digits} × "
    return f"{factor}10<sup>−{int(exponent)}</sup>"


def first_rows_figure(
    counts: Mapping[str, int], words: Iterable[str], model: Model | None = None
) -> go.Figure:
    """The first rows seen, beside those that the usual openers would paint for one or two words.

    It shows the rows that were commonest, or should have been if the first word is the answer.
    """
    seen = {pattern: count / sum(counts.values()) for pattern, count in counts.items()}
    expected = {word: expected_first_rows(word, model) for word in words}
    first = next(iter(expected.values()))
    patterns = sorted({*seen, *first}, key=lambda p: (-seen.get(p, 0) - first.get(p, 0), p))
    patterns = patterns[:_MAX_FIRST_ROWS]

    def series(name: str, fractions: Mapping[str, float]) -> dict[str, Any]:
        return {
            "name": name,
            "x": [fractions.get(pattern, 0.0) for pattern in patterns],
            "y": list(map(to_emoji, patterns)),
            "hovertemplate": tooltip(f"{name}: %{{x:.1%}}"),
        }

    traces = [go.Bar(series("Seen", seen), orientation="h", marker={"color": faded(GREY, 0.45)})]
    for (word, fractions), marker in zip(expected.items(), _MARKERS, strict=False):
        traces.append(
            go.Scatter(series(f"If {word.upper()}", fractions), mode="markers", marker=marker)
        )
    return figure(
        traces,
        _PIXELS_PER_BAR * (len(patterns) + 1) + _PIXELS_AROUND,
        xaxis={"title": {"text": "Share of first rows"}, "tickformat": ".0%"},
        yaxis=_DOWNWARDS,
        showlegend=True,
    )
