"""Puzzle: one day's report, its result, and why that word won."""

from collections.abc import Sequence
from dataclasses import replace

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from bskywordle.dashboard import evidence
from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.pages.history_start import first_steps
from bskywordle.dashboard.queries.stored import shown_group, stored_revision
from bskywordle.dashboard.report_card import report_cards
from bskywordle.dashboard.solve_cards import (
    behind_click,
    grade_badges,
    headline,
    long_date,
    short_date,
    word_cell,
)
from bskywordle.dashboard.tiles import message_page
from bskywordle.dashboard.visit import AddressError, Visit, current_visit, puzzle_url, whole_number
from bskywordle.errors import BskywordleError
from bskywordle.game.calendar import newest_puzzle
from bskywordle.jobs.report import Report, day_report
from bskywordle.jobs.solve.explanation import Explanation
from bskywordle.jobs.solve.stored import explain_stored
from bskywordle.jobs.spoilers import SolveSummary, summaries_of
from bskywordle.phrases import percent
from bskywordle.store import Store, open_store
from bskywordle.store.solves import Solve, current_solves, load_solve, trial_solves

_MAX_GAMES = 8


def revision(visit: Visit) -> str:
    return stored_revision(visit.home, _number(visit))


def title(visit: Visit) -> str:
    if (number := _number(visit)) is None:
        with open_store(visit.home) as store:
            latest = _chosen(_solves(store, visit), None, visit)
        number = latest.puzzle if latest else None
    return "Puzzle" if number is None else f"Wordle {number}"


def render(visit: Visit) -> ui.Child:
    number = _number(visit)
    with open_store(visit.home) as store:
        solves = _solves(store, visit)
        if solve := _chosen(solves, number, visit):
            report = day_report(store, solve.puzzle, solve.simulated, solve.group, visit.spoilers)
            return day_page(store, solve, report, neighbours(solves, solve), visit)
    return first_steps(visit) if number is None else _unsolved(number)


def day_page(
    store: Store,
    solve: Solve,
    report: Report | None,
    beside: tuple[int | None, int | None],
    visit: Visit,
) -> ui.Child:
    whole = explain_stored(store, solve, visit.spoilers, players=not visit.published)
    others = trial_solves(store, solve.puzzle, solve.simulated, solve.group)
    trials = summaries_of(store, others, visit.spoilers)

    def draw(summary: SolveSummary) -> ui.Child:
        if summary.hidden:
            bare = [trial.without_words() for trial in trials]
            cards = _cards(whole.without_words(), report and report.without_words(), visit)
            return ui.stack(*cards, _trials(bare))
        return ui.stack(*_cards(_compared(whole, visit), report, visit), _trials(trials))

    return [_heading(whole.summary, *beside), behind_click(whole.summary, visit, draw)]


def neighbours(solves: Sequence[Solve], solve: Solve) -> tuple[int | None, int | None]:
    """The nearest solved puzzles before and after this one, of the same kind."""
    peers = [one.puzzle for one in solves if one.simulated == solve.simulated]
    before = max((puzzle for puzzle in peers if puzzle < solve.puzzle), default=None)
    return before, min((puzzle for puzzle in peers if puzzle > solve.puzzle), default=None)


def _cards(explanation: Explanation, report: Report | None, visit: Visit) -> list[ui.Child]:
    summary, notices = explanation.summary, explanation.notices()
    method = f"Method: {summary.method}. Model: {summary.model_version}."
    return [
        headline(summary, "The decoded word", published=visit.published, notices=notices),
        report_cards(report),
        html.P(explanation.caveat, className="note caveat") if explanation.caveat else None,
        *evidence.reasons_cards(explanation, _rivals(explanation, visit)),
        evidence.games_card(explanation, explanation.first_grids(_MAX_GAMES)),
        evidence.leaders_fold(explanation),
        _race_fold(explanation, visit),
        evidence.patterns_fold(explanation),
        evidence.first_rows_fold(explanation),
        evidence.rejections(explanation.details.rejected),
        ui.note(method),
    ]


def _number(visit: Visit) -> int | None:
    """None asks for the latest puzzle."""
    text = visit.path.removeprefix("/puzzle").removeprefix("/")
    return whole_number(text, "A puzzle") if text else None


def _solves(store: Store, visit: Visit) -> list[Solve]:
    return current_solves(store, shown_group(store, visit))


def _chosen(solves: Sequence[Solve], number: int | None, visit: Visit) -> Solve | None:
    """The solve of the kind asked for, or failing that of the other kind."""
    simulated = visit.choice("data", ("real", "simulated"), "real") == "simulated"
    fitting = (solve for solve in solves if number in (None, solve.puzzle))
    return max(fitting, key=lambda one: (one.simulated == simulated, one.puzzle), default=None)


def _unsolved(number: int) -> Component:
    if number > newest_puzzle():
        advice = html.P(f"The newest puzzle is {newest_puzzle()}.")
        return message_page("later", f"Wordle {number} does not exist yet", advice)
    advice = html.P(["To decode it, run ", ui.command(f"bskywordle solve {number}")])
    return message_page("blank", f"Wordle {number} has not been solved", advice)


def _heading(summary: SolveSummary, before: int | None, after: int | None) -> Component:
    steps = [
        ui.link(label, puzzle_url(puzzle, summary.simulated, summary.group), "button")
        for label, puzzle in ((f"‹ {before}", before), (f"{after} ›", after))
        if puzzle is not None
    ]
    lead = [long_date(summary.date), summary.group]
    if not summary.simulated:
        lead.append("Decoded on the day" if summary.live else f"Decoded on {_made_on(summary)}")
    aside = html.Div(steps, className="actions")
    return ui.page_heading(f"Wordle {summary.puzzle}", " · ".join(filter(None, lead)), aside)


def _made_on(summary: SolveSummary) -> str:
    return short_date(summary.solved_at.date())


def _compared(explanation: Explanation, visit: Visit) -> Explanation:
    """An address names its rival by rank and not by word, so that a link spoils nothing."""
    if "rival" not in visit.parameters:
        return explanation
    ranked = dict(enumerate(explanation.rivals, start=2))
    if (rank := visit.number("rival", 2)) not in ranked:
        raise AddressError(f"“rival” in this address must be a rank from 2 to {len(ranked) + 1}.")
    return replace(explanation, rival=ranked[rank])


def _rivals(explanation: Explanation, visit: Visit) -> ui.Child:
    if visit.published or not explanation.rival:
        return None
    urls = {word.upper(): visit.url(rival=rank) for rank, word in enumerate(explanation.rivals, 2)}
    if explanation.missed:
        urls.setdefault(explanation.missed.upper(), visit.url(rival=None))
    chips = ui.chips(urls, explanation.rival.upper())
    return html.Div([ui.note("Compare with"), chips], className="actions")


def _trials(trials: Sequence[SolveSummary]) -> ui.Child:
    rows = [
        ui.row(
            _made_on(trial),
            "Trial" if trial.trial else "Earlier solve",
            word_cell(trial, "answer"),
            grade_badges(replace(trial, provisional_until=None)),
            percent(trial.probability),
            f"{trial.grids_used:,}",
            trial.method,
            trial.model_version,
        )
        for trial in trials
    ]
    headings = "Made", "Kind", "Decoded", "Result", "Probability", "Grids", "Method", "Model"
    body = ui.note("They change no figure of the record."), ui.table(headings, rows, "stacks")
    return ui.fold("Other solves of this puzzle", *body, name="trials") if rows else None


def _race_fold(explanation: Explanation, visit: Visit) -> ui.Child:
    """The race takes several decodes, so the dashboard shows the page first and then asks."""
    if explanation.summary.hidden or not explanation.inputs.shares:
        return None
    title = "The race, grid by grid"
    if visit.published:
        return ui.fold(title, ui.stack(*evidence.race(explanation), id="race"), name="race")
    wanted = dcc.Store(id="race-wanted", data=explanation.summary.id)
    return ui.fold(title, wanted, ui.stack(ui.note("Working it out…"), id="race"), name="race")


def register(app: Dash) -> None:
    app.callback(Output("race", "children"), Input("race-wanted", "data"))(_race)


def _race(solve_id: int) -> ui.Child:
    visit = current_visit()
    try:
        with open_store(visit.home) as store:
            explanation = explain_stored(store, load_solve(store, solve_id), visit.spoilers)
        return evidence.race(explanation)
    except BskywordleError as error:
        return ui.notice(str(error))
