"""How a chat's players compare, and one player's scores and openers."""

from collections.abc import Mapping, Sequence
from html import escape
from statistics import fmean

import plotly.graph_objects as go

from bskywordle.game.calendar import puzzle_date
from bskywordle.game.standings import HeadToHead, Scores, spread
from bskywordle.models.habits.learning import OpenerPeriod
from bskywordle.plots.style import BLUE, GREEN, GREY, PURPLE, RED, YELLOW, faded, figure, tooltip

GAMES_PER_MEAN = 20

_COLOURS = (GREEN, BLUE, YELLOW, PURPLE, RED, GREY)
MAX_LINES = len(_COLOURS)
_HEIGHT, _HEIGHT_PER_ROW, _LEGEND_HEIGHT = 240, 30, 80
_DAYS_AXIS = {"type": "date", "hoverformat": "%e %b %Y", "tickformat": "%e %b<br>%Y", "nticks": 6}
_MAX_LABEL_LENGTH = 14
_MILLISECONDS_PER_DAY = 86_400_000


def _label(name: str) -> str:
    """Plotly reads some tags in its text, so a name is escaped."""
    short = name if len(name) <= _MAX_LABEL_LENGTH else f"{name[: _MAX_LABEL_LENGTH - 1]}…"
    return escape(short, quote=False)


def _height(rows: int) -> int:
    return max(_HEIGHT, 70 + _HEIGHT_PER_ROW * rows)


def _by_name(traces: Sequence[object], names: Sequence[str], **layout: object) -> go.Figure:
    """A row for each name, from the top. The traces' `y` is the row's number."""
    rows = {"tickvals": list(range(len(names))), "ticktext": [*map(_label, names)]}
    axis = rows | {"range": [len(names) - 0.5, -0.5], "showgrid": False}
    return figure(traces, _height(len(names)), yaxis=axis, **layout)


def spreads_figure(chat: Mapping[str, Scores]) -> go.Figure:
    counts = [spread(scores) for scores in chat.values()]
    fractions = [[count / sum(row.values()) for count in row.values()] for row in counts]
    heat = go.Heatmap(
        x=list(counts[0]),
        z=fractions,
        text=[[f"{100 * part:.0f}" if part else "" for part in row] for row in fractions],
        customdata=[list(row.values()) for row in counts],
        texttemplate="%{text}",
        colorscale=[[0, faded(GREEN, 0.05)], [1, faded(GREEN, 0.85)]],
        showscale=False,
        xgap=3,
        ygap=3,
        hovertemplate=tooltip("Games with a score of %{x}: %{customdata}"),
    )
    return _by_name([heat], list(chat), xaxis={"type": "category"})


def form_figure(chat: Mapping[str, Scores]) -> go.Figure:
    """Each player's mean score over their last few games. Those with most games get the colours."""
    lines, busiest = [], sorted(chat.items(), key=lambda player: -len(player[1]))
    for (name, scores), colour in zip(busiest, _COLOURS, strict=False):
        days = sorted(scores)
        values = [scores[day] for day in days]
        ends = range(min(GAMES_PER_MEAN, (len(days) + 1) // 2), len(days) + 1)
        lines.append(
            go.Scatter(
                x=[puzzle_date(days[end - 1]).isoformat() for end in ends],
                y=[round(fmean(values[max(0, end - GAMES_PER_MEAN) : end]), 2) for end in ends],
                name=_label(name),
                mode="lines" if len(ends) > GAMES_PER_MEAN else "lines+markers",
                line={"color": colour, "width": 2},
            )
        )
    height = _height(len(chat)) + _LEGEND_HEIGHT
    return figure(lines, height, showlegend=True, hovermode="x unified", xaxis=_DAYS_AXIS)


def spread_figure(counts: Mapping[str, int]) -> go.Figure:
    bars = go.Bar(
        x=list(counts),
        y=list(counts.values()),
        text=[f"{count:,}" if count else "" for count in counts.values()],
        textposition="outside",
        cliponaxis=False,
        marker={"color": [GREY if score == "X" else GREEN for score in counts]},
        hovertemplate=tooltip("Games with a score of %{x}: %{y}"),
    )
    games = {"visible": False, "range": [0, 1.12 * max(counts.values())]}
    return figure([bars], _HEIGHT, xaxis={"type": "category"}, yaxis=games)


def head_to_head_figure(results: Sequence[HeadToHead]) -> go.Figure:
    bars = [
        go.Bar(
            x=(days := [getattr(each, outcome) for each in results]),
            y=list(range(len(results))),
            text=[count or "" for count in days],
            textangle=0,
            insidetextanchor="middle",
            orientation="h",
            name=outcome.capitalize(),
            marker={"color": faded(colour, 0.75)},
            hovertemplate=tooltip(f"Days {outcome}: %{{text}}"),
        )
        for outcome, colour in (("won", GREEN), ("tied", GREY), ("lost", RED))
    ]
    layout = {"barmode": "stack", "barnorm": "fraction", "xaxis": {"tickformat": ".0%"}}
    names = [each.name for each in results]
    return _by_name(bars, names, showlegend=True, legend={"traceorder": "normal"}, **layout)


def openers_figure(periods: Sequence[OpenerPeriod]) -> go.Figure:
    words = list(dict.fromkeys(period.opener.upper() for period in periods))
    spans = go.Bar(
        base=[puzzle_date(period.first_puzzle).isoformat() for period in periods],
        x=[(p.last_puzzle - p.first_puzzle + 1) * _MILLISECONDS_PER_DAY for p in periods],
        y=[words.index(period.opener.upper()) for period in periods],
        customdata=[(period.first_puzzle, period.last_puzzle) for period in periods],
        orientation="h",
        width=0.6,
        marker={"color": BLUE},
        hovertemplate=tooltip("Puzzles %{customdata[0]}-%{customdata[1]}"),
    )
    timeline = _by_name([spans], words, xaxis=_DAYS_AXIS | {"showgrid": True})
    return timeline.update_layout(height=60 + _HEIGHT_PER_ROW * len(words), margin={"b": 44})
