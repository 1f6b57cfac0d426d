"""One solve's result, as the History, Puzzle and Decode pages announce it."""

from datetime import date

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard.queries.history import Entry, Verdict
from bskywordle.dashboard.tiles import hidden_tiles, plain_word, reveal_button, word_tiles
from bskywordle.dashboard.widgets import Child, badge
from bskywordle.game.calendar import is_live
from bskywordle.models.result import SURE
from bskywordle.phrases import counted, percent

VERDICTS = {
    Verdict.RIGHT: "Right",
    Verdict.NEAR_MISS: "Near miss",
    Verdict.WRONG: "Wrong",
    Verdict.UNCHECKED: "Unchecked",
}


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def verdict_badge(entry: Entry) -> Component:
    return badge(VERDICTS[entry.verdict], entry.verdict)


def headline(entry: Entry, caption: str, *actions: Child, judged: bool = True) -> Component:
    """`judged` is false for a result that is not compared with the true answer."""
    badges = [
        verdict_badge(entry) if judged else None,
        badge("Simulated", "simulated") if entry.simulated else None,
    ]
    reveal = reveal_button(entry.puzzle, entry.simulated) if entry.hidden else None
    parts = [
        html.P(caption, className="eyebrow"),
        _answer_tiles(entry),
        html.P([*badges, html.Span(_evidence(entry))], className="verdict"),
        _remark(entry),
        html.Div([reveal, *actions], className="actions"),
    ]
    return html.Section(parts, className="card headline")


def _is_unsure(entry: Entry) -> bool:
    return entry.probability is not None and entry.probability < SURE


def _answer_tiles(entry: Entry) -> Component:
    if entry.answer is None:
        return hidden_tiles()
    tile = "0" if entry.verdict is Verdict.WRONG else "1" if _is_unsure(entry) else "2"
    return word_tiles(entry.answer, tile * len(entry.answer), "large flips")


def _evidence(entry: Entry) -> list[Child]:
    grids = html.B(counted(entry.grids_used, "grid"))
    if entry.probability is None:
        return ["Ranked first by ", grids]
    return [html.B(percent(entry.probability)), " sure, from ", grids]


def _remark(entry: Entry) -> Child:
    remark: list[Child]
    if entry.hidden and is_live(entry.puzzle):
        remark = ["People are still playing this one, so its words stay hidden until you ask."]
    elif entry.hidden:
        remark = ["Hide answers is on."]
    elif entry.verdict is Verdict.WRONG:
        remark = ["The answer was ", plain_word(entry.true_answer), "."]
    elif _is_unsure(entry):
        chance = percent(entry.runner_up_probability)
        remark = ["The decoder is unsure: ", plain_word(entry.runner_up), f" has {chance}."]
    else:
        return None
    return html.P(remark, className="note")
