"""Plotly figures of a decode and of a backtest. The dashboard draws the same ones."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from bskywordle.errors import InputError
from bskywordle.features.crowd import checked_shares
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_word
from bskywordle.models.evaluation.metrics import Backtest, Score, by_method, score_sets
from bskywordle.models.explaining import leaders_as_evidence_arrives
from bskywordle.models.model import Model
from bskywordle.models.result import Result
from bskywordle.plots.backtests import accuracy_figure
from bskywordle.plots.leaders import candidates_figure, first_rows_figure
from bskywordle.plots.race import race_figure
from bskywordle.validation import checked

__all__ = ["accuracy", "candidates", "first_rows", "race"]


def candidates(result: Result, count: int = 10, answer: str | None = None) -> go.Figure:
    """The first `count` candidates' probabilities, or their scores. `answer` is drawn in green."""
    leaders = _checked(result).leaders(max(count, 1))
    return candidates_figure(leaders, answer and allowed_word(answer))


def first_rows(result: Result, rival: str | None = None, model: Model | None = None) -> go.Figure:
    """The first rows seen, beside those expected of the answer and of the runner-up or `rival`."""
    words = _checked(result).answer, allowed_word(rival) if rival else result.runner_up.word
    return first_rows_figure(result.first_row_counts, words, model)


def race(
    shares: Iterable[Share], past_answers: Mapping[int, str] | None = None, **options: Any
) -> go.Figure:
    """The leaders as the shares arrive, with a button that plays it. `options` go to `decode`."""
    standings = leaders_as_evidence_arrives(checked_shares(shares), past_answers, **options)
    return race_figure(
        standings, next(iter(standings[-1].by_probability or standings[-1].by_score))
    )


def accuracy(
    report: Backtest | Mapping[str, Any] | Sequence[Backtest | Mapping[str, Any]],
    source: str | None = None,
) -> go.Figure:
    """Accuracy against crowd size, from what `backtest` returns or `backtest --json` prints.

    It draws one `source` of shares, by default the real one with the most decodes.
    """
    reports = list(map(_as_backtest, report if isinstance(report, list | tuple) else [report]))
    series: dict[str, list[Score]] = {}
    for one in reports:
        sets = [scores for scores in score_sets(one) if source in (None, scores[0].source)]
        for method, scores in by_method(sets[0] if sets else []).items():
            series[f"{method} ({one.model_version})" if reports[1:] else method] = scores
    if not series:
        names = sorted({score.source for one in reports for score in one.scores})
        raise InputError(f"The report has no source {source!r}. Use one of: {', '.join(names)}.")
    simulated = any(scores[0].simulated for scores in series.values())
    label = "Grids in the crowd" + " (simulated: not real accuracy)" * simulated
    return accuracy_figure(series).update_xaxes(title_text=label)


def _checked(result: object) -> Result:
    return checked(result, Result, "The result", "Give what bskywordle.decode returns.")


def _as_backtest(report: object) -> Backtest:
    return checked(report, Backtest, "The report", "Give what bskywordle.backtest returns.")
