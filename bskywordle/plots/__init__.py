"""Plotly figures of a decode and of a backtest, each with a title and its source."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from bskywordle.errors import InputError
from bskywordle.features.crowd import checked_shares
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_word
from bskywordle.models.evaluation.metrics import Backtest, Score, by_method, score_sets
from bskywordle.models.evaluation.trials import STORE
from bskywordle.models.model import Model
from bskywordle.models.race import leaders_as_evidence_arrives
from bskywordle.models.result import Result
from bskywordle.phrases import counted
from bskywordle.plots.backtests import accuracy_figure
from bskywordle.plots.leaders import candidates_figure, first_rows_figure
from bskywordle.plots.race import race_figure
from bskywordle.plots.style import captioned
from bskywordle.validation import checked, whole_number

__all__ = ["accuracy", "candidates", "first_rows", "race"]

_SLIDER_PIXELS = 90


def candidates(
    result: Result, count: int = 10, answer: str | None = None, *, label: str | None = None
) -> go.Figure:
    """The leaders' probabilities on a log scale, or their scores. `answer` is drawn in green."""
    leaders = _checked(result).leaders(whole_number(count, "The count"))
    scored = [row for row in leaders if row.get("own_score", 0) is not None]
    bars = candidates_figure(scored or leaders, answer and allowed_word(answer))
    title = f"Wordle {result.puzzle}: the leading candidates"
    return captioned(bars.update_yaxes(title_text="Candidate"), title, _source(result, label))


def first_rows(
    result: Result,
    rival: str | None = None,
    model: Model | None = None,
    *,
    label: str | None = None,
) -> go.Figure:
    """The first rows seen, beside those expected of the answer and of the runner-up or `rival`."""
    words = _checked(result).answer, allowed_word(rival) if rival else result.runner_up.word
    bars = first_rows_figure(result.first_row_counts, words, model)
    title = f"Wordle {result.puzzle}: first rows, seen and expected"
    return captioned(bars.update_yaxes(title_text="First row"), title, _source(result, label))


def race(
    shares: Iterable[Share],
    past_answers: Mapping[int, str] | None = None,
    *,
    label: str | None = None,
    **options: Any,
) -> go.Figure:
    """The leaders as the shares arrive, with a button that plays it. `options` go to `decode`."""
    shares = checked_shares(shares)
    steps = leaders_as_evidence_arrives(shares, past_answers, **options)
    bars = race_figure(steps, next(iter(steps[-1].by_probability or steps[-1].by_score)))
    # Its columns' headings become the titles of their axes.
    shown = {"visible": True, "showticklabels": False, "showgrid": False}
    for axis, heading in zip(bars.select_xaxes(), bars.layout.annotations, strict=False):
        axis.update(shown, side="top", title_text=heading.text)
    bars.layout.annotations = []
    bars.update_layout(height=bars.layout.height + _SLIDER_PIXELS, margin_b=_SLIDER_PIXELS)
    bars.update_yaxes(shown, title_text="Rank")
    title = f"Wordle {shares[0].puzzle}: the leaders as grids arrive"
    return captioned(bars, title, _grids(len(shares), label))


def accuracy(
    report: Backtest | Mapping[str, Any] | Sequence[Backtest | Mapping[str, Any]],
    source: str | None = None,
) -> go.Figure:
    """Accuracy against crowd size, from what `backtest` returns or `backtest --json` prints.

    It draws one `source` of shares, by default the real one with the most decodes.
    """
    given = report if isinstance(report, list | tuple) else [report]
    remedy = "Give what bskywordle.backtest returns."
    reports = [checked(one, Backtest, "The report", remedy) for one in given]
    series: dict[str, list[Score]] = {}
    for one in reports:
        sets = [scores for scores in score_sets(one) if source in (None, scores[0].source)]
        for method, scores in by_method(sets[0] if sets else []).items():
            series[f"{method} ({one.model_version})" if reports[1:] else method] = scores
    if not series:
        names = sorted({score.source for one in reports for score in one.scores})
        raise InputError(f"The report has no source {source!r}. Use one of: {', '.join(names)}.")
    first = next(iter(series.values()))[0]
    simulated = any(scores[0].simulated for scores in series.values())
    lines = accuracy_figure(series).update_yaxes(title_text="Crowds decoded right")
    lines.update_xaxes(
        title_text="Grids in the crowd" + " (simulated: not real accuracy)" * simulated
    )
    puzzles = counted(max(one.puzzles for some in series.values() for one in some), "puzzle")
    origin = "stored shares" if first.source == STORE else f"“{first.source}”"
    models = ", ".join(dict.fromkeys(one.model_version for one in reports))
    told = f"{puzzles} of {'simulated ' * simulated}{origin}; model {models}"
    return captioned(lines, "Accuracy against crowd size, with 95% intervals", told)


def _source(result: Result, label: str | None) -> str:
    return (
        f"{_grids(result.grids_used, label)}; method {result.method}, model {result.model_version}"
    )


def _grids(count: int, label: str | None) -> str:
    """`label` says where the shares came from, which they do not know themselves."""
    return counted(count, "grid") + (f" from {label}" if label else "")


def _checked(result: object) -> Result:
    return checked(result, Result, "The result", "Give what bskywordle.decode returns.")
