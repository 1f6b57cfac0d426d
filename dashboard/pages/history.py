"""History: the latest days, how hard each was, and how the decoder has done."""

import math
import time
from collections.abc import Callable, Sequence
from urllib.parse import urlencode

import flask
from dash import Dash, Input, Output, dcc, html, set_props
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.figures import history as figures
from bskywordle.dashboard.pages.history_calendar import calendar
from bskywordle.dashboard.pages.history_start import first_steps, introduction
from bskywordle.dashboard.pages.history_table import CSV_PATH, selection, solves_table
from bskywordle.dashboard.queries.stored import shown_group, stored_revision
from bskywordle.dashboard.report_card import day_in_brief
from bskywordle.dashboard.solve_cards import GRADE_LABELS, behind_click, word_cell
from bskywordle.dashboard.tiles import plain_word
from bskywordle.dashboard.visit import Visit, current_visit, puzzle_url
from bskywordle.errors import BskywordleError
from bskywordle.game.calendar import is_live, todays_puzzle
from bskywordle.glossary import feature_term
from bskywordle.jobs.ledger import ACCURACY_WINDOW, COLUMNS, Ledger, load_ledger
from bskywordle.jobs.record import gaps_notice, missed_puzzles
from bskywordle.jobs.report import Report
from bskywordle.jobs.spoilers import SolveSummary
from bskywordle.models.findings import SURE
from bskywordle.phrases import counted, percent, puzzle_list
from bskywordle.spreadsheets import csv_lines
from bskywordle.store import open_store
from bskywordle.store.shares import crowd_sizes, stored_groups
from bskywordle.store.solves import solved_puzzles

_MAX_LISTED = 5
_SECONDS_BETWEEN_REDRAWS = 15


def revision(visit: Visit) -> str:
    with open_store(visit.home) as store:
        gaps = missed_puzzles(store, todays_puzzle())
        waiting = 0 if solved_puzzles(store) else sum(crowd_sizes(store).values())
    return f"{stored_revision(visit.home)}-{len(gaps)}-{waiting}"


def render(visit: Visit) -> ui.Child:
    """The dashboard shows the page first, and then asks for the estimates that it lacks."""
    ledger = _ledger(visit, math.inf if visit.published else 0)
    if not ledger.entries:
        return [_crowds(ledger, visit), first_steps(visit)]
    return [
        introduction(ledger, visit) if visit.published else html.H1("History", className="unseen"),
        _crowds(ledger, visit),
        _latest_days(ledger, visit),
        _gaps(ledger.missed, visit),
        _pending(ledger, visit),
        _trends(ledger),
        ui.columns(_hardest_days(ledger, visit), _worst_traps(ledger, visit)),
        ui.columns(_record(ledger, visit), _close_calls(ledger, visit)),
        calendar(ledger, visit),
        _single_features(ledger),
        solves_table(ledger, visit),
    ]


def _ledger(visit: Visit, max_seconds: float) -> Ledger:
    simulated = visit.choice("data", ("real", "simulated"), "real") == "simulated"
    with open_store(visit.home) as store:
        return load_ledger(store, shown_group(store, visit), simulated, visit.spoilers, max_seconds)


def _crowds(ledger: Ledger, visit: Visit) -> ui.Child:
    """The choice of a chat, and of simulated days. A published site names no chat."""
    with open_store(visit.home) as store:
        groups = [] if visit.published else stored_groups(store)
    parts = []
    if any(groups):
        urls = {_label(one): f"/?{urlencode({'group': one})}" if one else "/" for one in groups}
        parts.append(ui.chips(urls, _label(ledger.group)))
    if ledger.has_both_kinds:
        urls = {"Real": visit.url(data=None), "Simulated": visit.url(data="simulated")}
        parts.append(ui.chips(urls, "Simulated" if ledger.simulated else "Real"))
    return html.Div(parts, className="controls crowds") if parts else None


def _label(group: str | None) -> str:
    return f"Chat: {group}" if group else "The public crowd"


def _latest_days(ledger: Ledger, visit: Visit) -> Component:
    """The latest day, and the one before it whose words can be told."""
    *earlier, latest = ledger.entries
    ended = [entry for entry in earlier if not is_live(entry.solve.puzzle)]
    cards = [day_in_brief(*entry, visit) for entry in (latest, *(ended or earlier)[-1:])]
    return ui.columns(*cards) if earlier else cards[0]


def _record(ledger: Ledger, visit: Visit) -> Component:
    total = ledger.accuracy()
    sync, is_own = ui.command("bskywordle answers sync"), not (visit.published or ledger.simulated)
    rate, of = "–", "no final result is checked yet"
    if total.accuracy is not None:
        rate = f"{total.accuracy:.1%}"
        of = f"of {counted(total.right + total.wrong, 'checked day')}, it named the right word"
    return ui.card(
        "The decoder's simulated record" if ledger.simulated else "The decoder's record",
        ui.stat(rate, of, "hero"),
        ui.stats(
            ui.stat(f"{total.solved:,}", "solved"),
            ui.stat(f"{total.right:,}", "right", "right"),
            ui.stat(f"{total.wrong:,}", "wrong", "wrong"),
            ui.stat(f"{total.unchecked:,}", "not yet checked", "unchecked"),
        ),
        _timing(ledger),
        ui.note("To check them, run ", sync) if total.unchecked and is_own else None,
        name="record",
    )


def _timing(ledger: Ledger) -> Component:
    counts = {}
    for live, name in ((True, "Solved live, on the day"), (False, "Solved afterwards")):
        part = ledger.accuracy(live)
        if (checked := part.right + part.wrong) and not ledger.simulated:
            counts[name] = f"{part.right:,} of {checked:,} right"
    if replaced := sum(solve.replaced for solve in ledger.record):
        counts["Replaced by a later solve"] = f"{replaced:,}"
    if provisional := len(ledger.entries) - len(ledger.record):
        counts["Provisional, and not counted yet"] = f"{provisional:,}"
    parts = [html.Span([f"{name}: ", html.B(figure)]) for name, figure in counts.items()]
    return html.P(parts, className="note timing")


def _gaps(missed: Sequence[int], visit: Visit) -> ui.Child:
    if not (advice := gaps_notice(missed)):
        return None
    text = f"The record has no solve of {puzzle_list(missed)}." if visit.published else advice
    return ui.notice(*ui.with_commands(text), tone="plain")


def _pending(ledger: Ledger, visit: Visit) -> ui.Child:
    if visit.published or not ledger.pending:
        return None
    text = f"The grids of {counted(ledger.pending, 'day')} have yet to be read for their traps."
    wanted = dcc.Store(id="estimates-wanted", data=[urlencode(visit.parameters), ledger.pending])
    return html.Div([wanted, html.P(text, id="estimates", className="note")])


def _estimate(wanted: tuple[str, int]) -> str:
    """Make some of the estimates. If that gained any, the page is drawn again and asks for more."""
    query, pending = wanted
    try:
        left = _ledger(current_visit("/", query), _SECONDS_BETWEEN_REDRAWS).pending
    except BskywordleError as error:
        return str(error)
    if left >= pending:
        return "Some days' grids cannot be read. The command bskywordle doctor says why."
    set_props("stale", {"data": {"tick": time.time(), "over": None}})
    return ""


def _trends(ledger: Ledger) -> Component:
    trends = {
        "difficulty": (
            "How hard each day was",
            "Guesses that average players needed. Orange days were hard, and blue ones easy.",
            figures.difficulty_figure,
        ),
        "sureness": (
            "Grids that gave it away",
            "How many of the day's first grids made the decoder 99% sure.",
            figures.sureness_figure,
        ),
        "accuracy": (
            "How often it was right",
            f"The decoder's first word, over the last {ACCURACY_WINDOW} checked days.",
            figures.accuracy_figure,
        ),
    }
    cards = []
    for name, (title, lead, draw) in trends.items():
        figure = draw(ledger)
        graph = ui.graph(figure, f"history-{name}", lead) if figure.data[0].y else None
        cards.append(
            ui.card(title, graph or ui.note("No day has this figure yet."), lead=lead, name="trend")
        )
    return ui.columns(*cards, kind="thirds")


def _days_card(title: str, lead: str, name: str, lines: Sequence[Component]) -> Component:
    body = html.Div(list(lines), className="calls") if lines else ui.note("None so far.")
    return ui.card(title, body, lead=lead, name=name)


def _line(
    solve: SolveSummary,
    visit: Visit,
    words: Callable[[SolveSummary], ui.Child],
    figure: str,
    tone: str,
) -> Component:
    parts = [
        html.B(str(solve.puzzle)),
        behind_click(solve, visit, words, html.Span),
        html.Small(figure),
    ]
    return ui.link(parts, puzzle_url(solve.puzzle, solve.simulated, solve.group), tone)


def _hardest_days(ledger: Ledger, visit: Visit) -> Component:
    def line(solve: SolveSummary, report: Report) -> Component:
        def word(shown: SolveSummary) -> ui.Child:
            return plain_word(None if shown.hidden else report.answer or shown.answer)

        figure = f"{report.difficulty.level:.1f} guesses, {counted(report.grids, 'player')}"
        return _line(solve, visit, word, figure, "wrong")

    lines = [line(*day) for day in ledger.hardest_days()[:_MAX_LISTED]]
    return _days_card("The hardest days", "Allowing for who played.", "hardest", lines)


def _worst_traps(ledger: Ledger, visit: Visit) -> Component:
    def line(solve: SolveSummary, report: Report) -> Component:
        trap = report.trap
        assert trap

        def words(shown: SolveSummary) -> ui.Child:
            if shown.hidden:
                return plain_word(None)
            return html.Span([plain_word(trap.word), " for ", plain_word(report.answer)])

        figure = f"about {trap.players:,.0f} of {report.grids:,} players"
        return _line(solve, visit, words, figure, "near-miss")

    lines = [line(*day) for day in ledger.worst_traps()[:_MAX_LISTED]]
    lead = "The wrong word that most people played last. Estimated from the colours."
    return _days_card("The worst traps", lead, "traps", lines)


def _close_calls(ledger: Ledger, visit: Visit) -> Component:
    def words(one: SolveSummary) -> Component:
        if one.hidden:
            return html.Span(GRADE_LABELS[one.grade])
        joint, other = (" beat ", "runner_up") if one.correct else (", but it was ", "true_answer")
        return html.Span([word_cell(one, "answer"), joint, word_cell(one, other)])

    def figure(one: SolveSummary) -> str:
        chance = "" if one.probability is None else f"{percent(one.probability)} sure, "
        return chance + counted(one.grids_used, "grid")

    calls = ledger.close_calls()
    lines = [_line(one, visit, words, figure(one), one.grade) for one in calls[:_MAX_LISTED]]
    latest = f" These are the latest of {len(calls):,}." if len(calls) > len(lines) else ""
    lead = f"It was wrong, or right but under {SURE:.0%} sure.{latest}"
    return _days_card("Where the decoder struggled", lead, "misses", lines)


def _single_features(ledger: Ledger) -> ui.Child:
    total = ledger.accuracy()
    if not (checked := total.right + total.wrong):
        return None
    terms = {feature_term(name): count for name, count in ledger.feature_failures().items()}
    failures = {term.label: count for term, count in terms.items()}
    bars = ui.bars(
        (label, ui.meter(count / checked, f"wrong on {count / checked:.0%}", "wrong"))
        for label, count in (failures | {"The whole decoder": total.wrong}).items()
    )
    lead = ui.note("The days on which each simple measure alone would have named a wrong word.")
    meanings = ui.definitions((term.label, term.meaning) for term in terms)
    return ui.fold("Would one simple measure have done?", lead, bars, meanings, name="features")


def register(app: Dash) -> None:
    app.server.add_url_rule(CSV_PATH, view_func=_download)
    app.callback(Output("estimates", "children"), Input("estimates-wanted", "data"))(_estimate)


def _download() -> flask.Response:
    visit = current_visit("/", flask.request.query_string.decode(errors="replace"))
    try:
        rows = [entry.row() for entry in selection(_ledger(visit, math.inf), visit)]
    except BskywordleError as error:
        return flask.Response(str(error), status=400, mimetype="text/plain")
    headers = {
        "Content-Disposition": "attachment; filename=bskywordle-history.csv",
        "Cache-Control": "no-store",
    }
    return flask.Response("".join(csv_lines(COLUMNS, rows)), headers=headers, mimetype="text/csv")
