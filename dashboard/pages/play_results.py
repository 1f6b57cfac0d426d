"""The Play page's advice, hints and review."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.tiles import plain_word, word_list, word_tiles
from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.phrases import counted, percent
from bskywordle.play import Advice, Review, Sacrifice, Suggestion
from bskywordle.play.review import TurnReview
from bskywordle.play.terms import SCORES

_MAX_WORDS = 120


def edit_button(
    text: str, kind: str = "button", more: Mapping[str, Any] | None = None, **edit: object
) -> Component:
    """A button that has assets/play.js change the board."""
    attributes = ui.attributes(data_edit=json.dumps(edit), **(more or {}))
    return html.Button(text, className=kind, **attributes)


def no_advice_card(cause: str) -> Component:
    lead = "Tap the tiles until they match the game, and check what you typed."
    return ui.card("No advice yet", ui.note(cause), lead=lead, name="advice")


def advice_card(advice: Advice, all_words: bool) -> Component:
    if advice.solved:
        review = edit_button("See how you played", "button primary", action="answer")
        return ui.card("Solved", review, name="advice")
    if not advice.suggestions:
        lead = "If the last guess won, make it green. If not, enter the answer for a review."
        return ui.card("No guesses are left", lead=lead, name="advice")
    score, switch = SCORES[advice.ranking], {"role": "switch", "aria_checked": all_words}
    choices = [
        edit_button(name.title(), "on" * (name == advice.ranking), set={"rank": name})
        for name in SCORES
    ]
    rows = [
        ui.row(
            one.rank,
            _play_button(one, MAX_GUESSES - advice.turns_left, "pick", advice.words_left == 1),
            "–" if one.score is None else format(one.score, score.style),
            ui.meter(one.probability, percent(one.probability)) if one.probability else "–",
        )
        for one in advice.suggestions
    ]
    return ui.card(
        "Next guess",
        html.Div(choices, className="chips"),
        ui.table(["#", "Guess", score.label, "Chance to win"], rows),
        ui.note(f"{score.meaning} Tap one to play it."),
        edit_button("Advise obscure words too", "switch", switch, toggle="all_words"),
        aside=ui.badge(counted(advice.words_left, "word")),
        name="advice",
    )


def _play_button(one: Suggestion | Sacrifice, row: int, kind: str, won: bool = False) -> ui.Child:
    button = edit_button(one.word.upper(), f"{kind} caps", guess=one.word, row=row, won=won)
    return [button, html.Small("obscure", className="obscure")] if one.obscure else button


def words_left_card(advice: Advice, sync_hint: str | None) -> ui.Child:
    if advice.solved:
        return None
    shown = advice.words_to_show[:_MAX_WORDS]
    more = advice.words_left - len(shown)
    rest = f"And {more:,} more." if len(shown) < len(advice.words_to_show) else advice.withheld_note
    words = [
        html.B(word_list([left.word for left in shown if left.likely]) + " "),
        html.Span(word_list([left.word for left in shown if not left.likely])),
    ]
    return ui.card(
        f"{counted(advice.words_left, 'word')} left",
        html.P(words, className="words"),
        rest and ui.note(rest),
        sync_hint and ui.notice(*ui.with_commands(sync_hint), tone="plain"),
        lead=f"Likeliest first, with {counted(advice.likely_left, 'likely answer')} in bold.",
        name="left",
    )


def sacrifice_table(found: Sequence[Sacrifice], row: int) -> Component:
    if not found:
        return ui.note("No sacrifice word would help.")
    scored = found[0].points is not None
    rows = [
        ui.row(
            _play_button(one, row, "sacrifice"),
            one.letters.upper() or "–",
            f"{one.entropy:.3f}",
            *[one.points] * scored,
        )
        for one in found
    ]
    return ui.table(["Guess", "Tests", "Bits", *["Points"] * scored], rows)


def hint_list(given: Mapping[str, Any], stop: str | None = None) -> list[ui.Child]:
    items = [
        html.Li([hint["text"], " ", html.Small(f"{percent(hint['probability'])} sure")])
        for hint in given["hints"]
    ]
    source = (puzzle := given.get("puzzle")) is not None and (
        given["source"]
        or f"No grids of Wordle {puzzle} are stored, so hints rest on your clues alone. "
        f"To get some, run `bskywordle collect {puzzle}`"
    )
    notes = [ui.note(*ui.with_commands(text)) for text in (stop, source) if text]
    return [html.Ol(items), *notes] if items else notes


def review_card(review: Review) -> Component:
    told = review.giveaway
    ignored = [
        ui.note(plain_word(turn.guess), f" ignored a clue: {'; '.join(turn.ignored_clues)}.")
        for turn in review.turns
        if turn.ignored_clues
    ]
    headings = ["Guess", "Left", "Best guess", "Skill", "Luck"]
    assumption = "The last guess is assumed to be the answer. If it was not, enter the answer."
    return ui.card(
        review.outcome,
        ui.notice(assumption, tone="plain") if review.answer_assumed else None,
        ui.stats(
            ui.stat(f"{review.skill * 100:.0f}", "skill, out of 100", "right"),
            ui.stat(f"{review.luck * 100:.0f}", "luck, out of 100", "near-miss"),
            ui.stat(f"{told.bits:.1f}", f"of {told.prior_bits:.1f} bits given away", "plain"),
        ),
        ui.table(headings, map(_turn, review.turns), "turns"),
        *(ignored or [ui.note("No clue was ignored.")]),
        lead="Skill compares each guess with the best. Luck is the chance of worse colours. "
        "The bits are what your grid tells its readers about the answer.",
        aside=ui.badge(f"Wordle {review.puzzle}"),
        name="review",
    )


def _turn(turn: TurnReview) -> Component:
    return ui.row(
        word_tiles(turn.guess, turn.pattern),
        f"{turn.words_left:,}",
        plain_word(turn.best_guess),
        ui.meter(turn.skill, f"{turn.skill * 100:.0f}"),
        "–" if turn.luck is None else ui.meter(turn.luck, f"{turn.luck * 100:.0f}", "near-miss"),
    )
