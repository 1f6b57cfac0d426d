"""The History page's calendar: a tile for each day, six months at a time."""

from calendar import monthrange
from collections.abc import Collection, Mapping
from datetime import date

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard.solve_cards import GRADE_LABELS, solve_sentence
from bskywordle.dashboard.visit import Visit, puzzle_url
from bskywordle.dashboard.widgets import card, link, option
from bskywordle.game.calendar import puzzle_on
from bskywordle.jobs.ledger import Ledger
from bskywordle.jobs.spoilers import SolveSummary

_MONTHS = 6


def calendar(ledger: Ledger, visit: Visit) -> Component:
    by_day, missed = {solve.date: solve for solve, _ in ledger.entries}, set(ledger.missed)
    ends = _last_months(by_day)
    back = min(visit.number("back", 0), len(ends) - 1)

    def half_year(end: int) -> Component:
        numbers = range(max(end - _MONTHS + 1, _month_number(min(by_day))), end + 1)
        months = [_month(number, by_day, missed) for number in numbers]
        return html.Div(months, className="months")

    body, steps = [half_year(ends[back])], []
    if back + 1 < len(ends):
        if visit.published:
            body.append(html.Details([html.Summary("Earlier months"), *map(half_year, ends[1:])]))
        else:
            steps.append(option("‹ Earlier", visit.url(back=back + 1), "button"))
    if back:
        steps.append(option("Later ›", visit.url(back=back - 1 or None), "button"))
    labels: list[tuple[str, str]] = [*GRADE_LABELS.items()]
    labels += [("provisional", "Provisional")] * (len(ledger.record) < len(by_day))
    labels += [("missed", "Missed day")] * bool(missed)
    key = html.Div([html.Span(label, className=kind) for kind, label in labels], className="key")
    aside = html.Div([key, *steps], className="actions")
    return card("Calendar", *body, aside=aside, name="calendar")


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def _last_months(days: Collection[date]) -> list[int]:
    """The last month of each half-year to show, latest first. Each ends on a month with a solve."""
    ends: list[int] = []
    for month in sorted(set(map(_month_number, days)), reverse=True):
        if not ends or month <= ends[-1] - _MONTHS:
            ends.append(month)
    return ends


def _month(number: int, by_day: Mapping[date, SolveSummary], missed: Collection[int]) -> Component:
    start = date(number // 12, number % 12 + 1, 1)
    weekday, length = monthrange(start.year, start.month)
    dates = (start.replace(day=day) for day in range(1, length + 1))
    days = [_day(day, by_day.get(day), puzzle_on(day) in missed) for day in dates]
    grid = html.Div(days, className="days", style={"--weekday": weekday + 1})
    return html.Div([html.H3(f"{start:%B %Y}"), grid])


def _day(day: date, summary: SolveSummary | None, missed: bool) -> Component:
    if summary:
        url = puzzle_url(summary.puzzle, summary.simulated, summary.group)
        kind = "provisional" if summary.provisional else summary.grade
        return link(str(day.day), url, kind, solve_sentence(summary))
    if missed:
        return html.Span(day.day, className="missed", title=f"Wordle {puzzle_on(day)}: not solved")
    return html.Span(day.day)
