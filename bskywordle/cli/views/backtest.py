"""How a backtest looks in the terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich.table import Table
from rich.text import Text

from bskywordle.cli.output import console, table
from bskywordle.game.calendar import is_live, puzzle_date
from bskywordle.models.evaluation.metrics import Backtest, Score
from bskywordle.models.evaluation.trials import STORE
from bskywordle.phrases import counted, percent
from bskywordle.spreadsheets import printable

_MAX_MISSES = 8


def show_backtests(reports: Sequence[Backtest]) -> None:
    for report in reports:
        _show_backtest(report)
    console().print("The interval is 95%. ECE is the expected calibration error.")
    if reports[1:]:
        names = " ".join(printable(report.model_version) for report in reports[:2])
        console().print(f"To judge two models on unseen puzzles: bskywordle models compare {names}")


def _show_backtest(report: Backtest) -> None:
    screen = console()
    history = "knew earlier answers" if report.history else "had no answer history"
    habits = ", and used the players' earlier games" * report.habits
    screen.print(f"The model {printable(report.model_version)} {history}{habits}.")
    for (source, simulated), group in groupby(report.scores, lambda s: (s.source, s.simulated)):
        scores = list(group)
        name = printable((report.group or "Your stored shares") if source == STORE else source)
        label = ": simulated or reconstructed grids, not real accuracy" if simulated else ""
        screen.print(Text(f"\n{name}{label}", "bold magenta" if simulated else "bold"))
        screen.print(_scores_table(scores))
        if report.whole:
            screen.print("Each puzzle's whole crowd was decoded. Grids is the median.")
        if misses := _misses_table(scores):
            screen.print("", misses)
        if len({score.method for score in scores}) == 2:
            _show_pair(report, source, simulated)
    screen.print()
    if report.trained_on:
        screen.print(
            f"* The model was trained on {len(report.trained_on):,} of these puzzles, which "
            "flatters it. Unseen is its accuracy on the others.\n"
        )


def _show_pair(report: Backtest, source: str, simulated: bool) -> None:
    """How two methods differ on one source's crowds, and where."""
    found = [
        one for one in report.differences if (one.source, one.simulated) == (source, simulated)
    ]
    method, against = found[0].method, found[0].against
    headings = "Grids", "Won", "Lost", "Accuracy", "Interval", "Log loss", "Verdict"
    figures = table(*headings, left=0, title=f"{method} against {against}")
    for one in found:
        figures.add_row(
            *(f"{count:,}" for count in (one.grids, one.won, one.lost)),
            f"{one.accuracy.difference:+.1%}" if one.accuracy else "-",
            one.accuracy.interval(".1%") if one.accuracy else "-",
            f"{one.log_loss.difference:+.3f}" if one.log_loss else "-",
            one.verdict.replace("_", " "),
        )
    crowds = [
        one
        for one in report.crowds
        if (one.source, one.simulated) == (source, simulated) and not is_live(one.puzzle)
    ]
    if not (disputed := [one for one in crowds if one.disputed]):
        console().print("", figures, "", "They chose the same word for each past crowd.")
        return
    shown = disputed if report.whole else disputed[-_MAX_MISSES:]
    more = " (--json lists all)" * (shown != disputed)
    title = f"They differ on {len(disputed):,} of {counted(len(crowds), 'past crowd')}{more}"
    days = table("Puzzle", "Date", "Answer", method, against, "Grids", left=5, title=title)
    for crowd in shown:
        words = [(word or "-").upper() for word in (crowd.answer, *crowd.choices.values())]
        days.add_row(str(crowd.puzzle), str(puzzle_date(crowd.puzzle)), *words, f"{crowd.grids:,}")
    console().print("", figures, "", days)


def _scores_table(scores: Sequence[Score]) -> Table:
    marked = any(score.trained_puzzles for score in scores)
    headings = ["Grids", "Decodes", "Right", "Interval", *["Unseen"] * marked, "Log loss", "ECE"]
    result = table("Method", *headings)
    for score in scores:
        result.add_row(
            score.method + "*" * bool(score.trained_puzzles),
            f"{score.grids:,}",
            f"{score.decodes:,}",
            f"{score.accuracy:.1%}",
            f"{score.accuracy_low:.0%}-{score.accuracy_high:.0%}",
            *[_figure(score.unseen_accuracy, ".1%")] * marked,
            _figure(score.log_loss, ".3f"),
            _figure(score.calibration_error, ".3f"),
        )
    return result


def _misses_table(scores: Sequence[Score]) -> Table | None:
    """The most accurate method's misses, those on the largest crowds first."""
    methods = [score.method for score in reversed(scores)]
    method = max(methods, key=lambda name: sum(s.right for s in scores if s.method == name))
    misses = [(s.grids, miss) for s in reversed(scores) if s.method == method for miss in s.misses]
    if not misses:
        return None
    title = f"Misses of {method} (--json lists more)"
    result = table("Puzzle", "Answer", "Chosen", "Probability", "Grids", left=3, title=title)
    for grids, miss in misses[:_MAX_MISSES]:
        result.add_row(
            f"{miss.puzzle}{'*' * miss.trained_on}",
            miss.answer.upper(),
            (miss.chosen or "-").upper(),
            percent(miss.probability),
            f"{grids:,}",
        )
    return result


def _figure(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
