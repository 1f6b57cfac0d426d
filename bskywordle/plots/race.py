"""The leaders as evidence arrives."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from bskywordle.models.race import Leaders
from bskywordle.phrases import percent
from bskywordle.plots.style import GREEN, GREY, RED, faded, figure

Colours = Mapping[str | None, str]

_HEIGHT = 320
_MIN_LENGTH = 0.01  # Plotly gives a bar of no length no label.
_MILLISECONDS_PER_STEP = 750


def race_figure(
    steps: Sequence[Leaders], answer: str | None, controls: bool = True, mistaken: str | None = None
) -> go.Figure:
    """Bar races of the probability and of the score. They rest on the last step until played.

    `answer` is green, and a word that was `mistaken` for it is red. Each frame is named by its
    number of grids. `controls` adds Plotly's own button and slider.
    """
    probable = bool(steps[-1].by_probability)
    names = ["Probability", "Classic score"] if probable else ["Classic score"]
    titles = [_title(name, left) for name, left in zip(names, (0, 0.52), strict=False)]
    colours = {answer: faded(GREEN, 0.6), mistaken: faded(RED, 0.5)}
    frames = [{"name": str(step.grids), "data": _races(step, colours)} for step in steps]
    places = {"visible": False, "range": [len(steps[-1].by_score) - 0.5, -0.5]}
    race = figure(
        _races(steps[-1], colours),
        _HEIGHT,
        xaxis={"visible": False, "domain": [0, 0.48 if probable else 1], "range": [0, 1]},
        xaxis2={"visible": False, "domain": [0.52, 1], "range": [0, 1], "fixedrange": True},
        yaxis=places,
        margin={"l": 2, "r": 8, "t": 26, "b": 8},
        annotations=titles,
        updatemenus=[_play_button()] * controls,
        sliders=[_slider([str(step.grids) for step in steps])] * controls,
        hovermode=False,
        bargap=0.2,
    )
    race.frames = frames
    return race


def _races(step: Leaders, colours: Colours) -> list[dict[str, Any]]:
    best_score = max(*step.by_score.values(), _MIN_LENGTH)
    scores = _bars(step.by_score, best_score, colours, "{:.2f}".format)
    if not step.by_probability:
        return [scores]
    return [_bars(step.by_probability, 1, colours, percent), scores | {"xaxis": "x2"}]


def _bars(
    leaders: Mapping[str, float], full: float, colours: Colours, spell: Callable[[float], str]
) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "ids": list(leaders),  # A word keeps its bar as it changes place.
        # Rounded, since a sum's last digits vary with the process, and a site's bytes must not.
        "x": [round(max(value / full, _MIN_LENGTH), 3) for value in leaders.values()],
        "y": list(range(len(leaders))),
        "text": [f"\u00a0<b>{word.upper()}</b> {spell(value)}" for word, value in leaders.items()],
        "textposition": "inside",
        "insidetextanchor": "start",
        "textangle": 0,
        "constraintext": "none",
        "marker": {
            "color": [colours.get(word, faded(GREY, 0.3)) for word in leaders],
            "line": {"width": 0},
        },
    }


def _title(text: str, left: float) -> dict[str, Any]:
    place = {"x": left, "y": 1, "xref": "paper", "yref": "paper"}
    return {"text": text, "showarrow": False, "xanchor": "left", "yanchor": "bottom", **place}


def _motion(milliseconds: int) -> dict[str, Any]:
    return {
        "mode": "immediate",
        "frame": {"duration": milliseconds, "redraw": False},
        "transition": {"duration": milliseconds * 0.6, "easing": "cubic-in-out"},
    }


def _play_button() -> dict[str, Any]:
    play = {"label": "Play", "method": "animate", "args": [None, _motion(_MILLISECONDS_PER_STEP)]}
    place = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top", "pad": {"t": 24}}
    return {"type": "buttons", "showactive": False, "buttons": [play], **place}


def _slider(names: Sequence[str]) -> dict[str, Any]:
    steps = [{"label": name, "method": "animate", "args": [[name], _motion(300)]} for name in names]
    return {
        "steps": steps,
        "active": len(names) - 1,
        "currentvalue": {"prefix": "Grids so far: ", "xanchor": "right", "offset": 4},
        "pad": {"l": 66, "t": 8},
        "bgcolor": GREY,
        "ticklen": 0,
        "minorticklen": 0,
        "borderwidth": 0,
    }
