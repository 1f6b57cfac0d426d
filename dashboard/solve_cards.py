"""The cards and labels that show a solve on the History, Puzzle and Decode pages."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.tiles import (
    hidden_tiles,
    plain_word,
    reveal_button,
    word_tiles,
)
from bskywordle.dashboard.visit import Visit
from bskywordle.display import Notice
from bskywordle.game.calendar import is_live, live_window
from bskywordle.jobs.record import accuracy_of
from bskywordle.jobs.solve.explanation import record_notices
from bskywordle.jobs.solve.grades import Grade
from bskywordle.jobs.spoilers import SolveSummary, reveal_token
from bskywordle.models.findings import answer_tiles, doubts
from bskywordle.phrases import counted, percent

GRADE_LABELS = {
    Grade.RIGHT: "Right",
    Grade.NEAR_MISS: "Right, but unsure",
    Grade.WRONG: "Wrong",
    Grade.UNCHECKED: "Unchecked",
}


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def solve_sentence(summary: SolveSummary) -> str:
    """A solve in one line, with no word."""
    name = f"Wordle {summary.puzzle}{' (simulated)' * summary.simulated}"
    chance = "" if summary.probability is None else f", {percent(summary.probability)} sure"
    grids = counted(summary.grids_used, "grid")
    grids += " so far" if summary.provisional else ""
    return f"{name}: {GRADE_LABELS[summary.grade].lower()}{chance}, from {grids}."


def record_sentence(summaries: Sequence[SolveSummary]) -> str:
    """The real record in one line, or else the simulated one."""
    real = [summary for summary in summaries if not summary.simulated]
    total = accuracy_of(one for one in real or summaries if not one.provisional)
    what = "Wordle answers, decoded from the grids that people post."
    if not (checked := total.right + total.wrong):
        return what if real or not summaries else f"{what} These results are simulated."
    puzzles = counted(checked, "puzzle" if real else "simulated puzzle")
    return f"{what} Right on {total.right:,} of {puzzles}."


def grade_badges(summary: SolveSummary) -> list[ui.Child]:
    """A solve that was never stored is not compared with the true answer."""
    return [
        ui.badge(GRADE_LABELS[summary.grade], summary.grade) if summary.id else None,
        ui.badge("Provisional", "plain") if summary.provisional else None,
        ui.badge("No word fits", "plain") if summary.misfit_leads else None,
        ui.badge("Replaced", "plain") if summary.replaced else None,
    ]


def timing_label(summary: SolveSummary) -> str:
    return "Simulated" if summary.simulated else "Live" if summary.live else "Afterwards"


def word_cell(summary: SolveSummary, field: str) -> ui.Child:
    word = getattr(summary, field)
    return plain_word(word) if word or summary.hidden else "–"


def behind_click(
    summary: SolveSummary,
    visit: Visit,
    draw: Callable[[SolveSummary], ui.Child],
    wrapper: Callable[..., Component] = html.Div,
) -> ui.Child:
    """`draw(summary)`. A published page also gets it without words, and shows that at first.

    The dashboard's server knows what its reader has revealed. A published page has no server, so
    assets/site.js swaps the two versions. A live puzzle has only the one without words.
    """
    if not visit.published or summary.hidden:
        return draw(summary)
    token = ui.attributes(data_spoiler=reveal_token(summary.puzzle, summary.simulated))
    return wrapper([html.Template(draw(summary)), draw(summary.without_words())], **token)


def headline(
    summary: SolveSummary,
    caption: str,
    *actions: ui.Child,
    published: bool = False,
    notices: Iterable[Notice] | None = None,
) -> Component:
    """The decoded word and how it did. An explanation has fuller `notices` than the default."""
    word, wrong = summary.answer, summary.correct is False
    tiles = hidden_tiles()
    if word:
        tiles = word_tiles(word, answer_tiles(word, summary, wrong).pattern, "large flips")
    simulated = ui.badge("Simulated", "simulated") if summary.simulated else None
    if notices is None:
        notices = *doubts(summary), *record_notices(summary)
    revealable = summary.hidden and not (published and summary.kept_back)
    reveal = reveal_button(summary.puzzle, summary.simulated) if revealable else None
    verdict = [
        html.P([*grade_badges(summary), simulated, _certainty(summary)], className="verdict"),
        *(ui.notice(text, tone=tone) for text, tone in notices if tone != "right"),
        _why_hidden(summary, published) if summary.hidden else None,
        html.Div([reveal, *actions], className="actions"),
    ]
    parts = [html.Div([html.P(caption, className="eyebrow"), tiles]), html.Div(verdict)]
    return html.Section(parts, className="card headline")


def _certainty(summary: SolveSummary) -> Component:
    grids = html.B(counted(summary.grids_used, "grid"))
    if summary.probability is None:
        return html.Span(["Ranked first by ", grids])
    chance = html.B(percent(summary.probability))
    if summary.misfit_leads:
        return html.Span(["The closest word has ", chance, ", from ", grids])
    return html.Span([chance, " sure, from the colours of ", grids])


def _why_hidden(summary: SolveSummary, published: bool) -> Component:
    if is_live(summary.puzzle):
        asked = "People are still playing this one, so its words stay hidden until you ask."
        return still_playing(summary.puzzle) if published else ui.note(asked)
    if published and summary.kept_back:
        return ui.note("Its words could spoil the next puzzle, so they stay hidden for now.")
    return ui.note("Its words are hidden until you ask, for people who play the archive.")


def still_playing(puzzle: int) -> Component:
    """For a published page, which may be read long after it was made. See assets/site.js."""
    end = live_window(puzzle)[1]
    before: list[ui.Child] = [
        "People are still playing. The word shows at the first update after ",
        moment(end),
        ".",
    ]
    after = "This puzzle has ended. Its word shows at the next update."
    return html.P(
        before, className="note", **ui.attributes(data_until=end.isoformat(), data_then=after)
    )


def moment(time: datetime) -> Component:
    """assets/site.js rewrites it in the reader's time zone."""
    time = time.astimezone(UTC)
    return html.Time(f"{time.day} {time:%b %Y, %H:%M} UTC", dateTime=time.isoformat())
