"""A day's report: in full for its own page, and in brief for the front page."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.solve_cards import behind_click, grade_badges, long_date, still_playing
from bskywordle.dashboard.tiles import hidden_tiles, plain_word, reveal_button, word_tiles
from bskywordle.dashboard.visit import Visit, puzzle_url
from bskywordle.game.calendar import is_live
from bskywordle.game.patterns import WIN
from bskywordle.game.rules import feedback
from bskywordle.jobs import report_phrases as phrases
from bskywordle.jobs.report import PlayedWord, Report
from bskywordle.jobs.spoilers import SolveSummary
from bskywordle.models.findings import answer_tiles, doubts
from bskywordle.phrases import counted, percent

_PROVISIONAL = "More grids may still come, so this result does not count yet."


def report_cards(report: Report | None) -> ui.Child:
    """The scores and the difficulty, beside the trap and the words tried."""
    if report is None:
        return None
    scores = ui.card(
        _verdict(report),
        _score_bars(report),
        ui.note(phrases.difficulty_sentence(report)),
        ui.note(phrases.sureness_sentence(report)),
        lead=phrases.scores_sentence(report),
        name="report",
    )
    return ui.columns(scores, _words_card(report))


def _verdict(report: Report) -> str:
    return (phrases.verdict(report) or "the scores").capitalize()


def _score_bars(report: Report) -> Component:
    most = max(report.scores.values())
    return ui.bars(
        (score, ui.meter(games / most, f"{games:,}", "wrong" if score == "X" else "right"))
        for score, games in report.scores.items()
    )


def _words_card(report: Report) -> Component:
    def listed(heading: str, words: Sequence[PlayedWord]) -> ui.Child:
        rows = [
            html.P([_tiles(each.word, report), html.Small(f"{each.share:.0%}")]) for each in words
        ]
        return html.Div([html.H3(heading), *rows]) if rows else None

    lists = listed("Wrong guesses", report.guesses), listed("Openers", report.openers)
    body: list[ui.Child] = [_trap(report), html.Div(list(lists), className="played")]
    if report.hidden:
        body = [_trap(report), ui.note("The words are hidden, since they give the answer away.")]
    elif reason := phrases.why_no_words(report):
        body = [ui.note(reason)]
    return ui.card("What people tried", *body, lead=phrases.ESTIMATED, name="tried")


def _trap(report: Report) -> ui.Child:
    if report.trap is None:
        return None
    tiles = _tiles(report.trap.word, report) if report.trap.word else None
    words = html.P(
        [html.B("The trap, estimated. "), phrases.trap_sentence(report)], className="note"
    )
    return html.Div([tiles, words], className="trap")


def _tiles(word: str, report: Report) -> Component:
    """In the colours that the word earned."""
    return word_tiles(word, feedback(word, report.answer or word))


def day_in_brief(solve: SolveSummary, report: Report | None, visit: Visit) -> Component:
    """How hard the day was, how the decoder did, and its word and trap or when they will show."""

    def words(shown: SolveSummary) -> ui.Child:
        tiles = hidden_tiles()
        if answer := (shown.true_answer if shown.correct is False else shown.answer):
            colours = answer_tiles(answer, shown, False).pattern if shown.correct is None else WIN
            tiles = word_tiles(answer, colours, "large")
        trap = report and _trap(report.without_words() if shown.hidden else report)
        revealable = shown.hidden and not (visit.published and shown.kept_back)
        actions = [
            reveal_button(shown.puzzle, shown.simulated) if revealable else None,
            ui.link(
                "The full report ›",
                puzzle_url(shown.puzzle, shown.simulated, shown.group),
                "button",
            ),
        ]
        return ui.stack(
            tiles,
            html.P([*grade_badges(shown), html.Span(_result(shown, report))], className="verdict"),
            *(ui.notice(text) for text, _ in doubts(shown) if shown.misfit_leads),
            ui.note(_PROVISIONAL) if shown.provisional else None,
            trap,
            still_playing(shown.puzzle) if visit.published and is_live(shown.puzzle) else None,
            html.Div(actions, className="actions"),
        )

    day = html.Time(long_date(solve.date), **ui.attributes(data_day=solve.date.isoformat()))
    name = f"Wordle {solve.puzzle}{' (simulated)' * solve.simulated}"
    parts = [
        html.P(day, className="eyebrow"),
        html.H2(phrases.title(report) if report else name),
        behind_click(solve, visit, words),
    ]
    return html.Section(parts, className="card brief")


def _result(solve: SolveSummary, report: Report | None) -> list[ui.Child]:
    """Who was right about what."""
    grids = f"from the colours of {counted(solve.grids_used, 'grid')}"
    if solve.correct:
        needed = report and report.correct and report.grids_to_sure
        enough = f" The first {needed:,} made it 99% sure." if needed else None
        return [f"The decoder named this word {grids}.", enough]
    if solve.correct is None:
        silent = solve.probability is None or solve.misfit_leads
        sure = "" if silent else f" It is {percent(solve.probability)} sure."
        return [f"This is the decoder's guess, {grids}.{sure}"]
    return [
        "The decoder said ",
        plain_word(solve.answer) if solve.answer else "another word",
        f", {grids}.",
    ]
