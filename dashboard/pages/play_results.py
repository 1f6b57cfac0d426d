"""The Play page's advice and review."""

import json
from typing import Any

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.glossary import Term
from bskywordle.dashboard.tiles import plain_word, word_list, word_tiles
from bskywordle.phrases import counted, percent
from bskywordle.play import Advice, Review, Suggestion, TurnReview

_WORDS = 120
_RANKINGS = {
    "best": Term("Guesses to go", "By the guesses that you can expect to need from here."),
    "entropy": Term("Bits", "By how much the colours would tell you, on average."),
    "elimination": Term("Score", "By how common their letters are in the words left.", ".4%"),
    "slot": Term("Score", "By how common their letters are at each position.", ".4%"),
    "blend": Term("Score", "By elimination and slot in equal parts.", ".4%"),
}


def board_edit(**edit: object) -> dict[str, Any]:
    """The attribute that has assets/play.js change the board on a click."""
    return ui.attributes(data_edit=json.dumps(edit))


def advice_cards(advice: Advice) -> list[ui.Child]:
    if advice.solved:
        return [ui.card("Solved", lead="Press Review to see how you played.", name="advice")]
    return [_suggestions(advice), _words_left(advice)]


def _suggestions(advice: Advice) -> Component:
    rank, hard = advice.ranking, advice.hard_mode
    rankings = [
        ui.sender(name.title(), "play-options", "on" * (name == rank), rank=name, hard=hard)
        for name in _RANKINGS
    ]
    mode = html.Button(
        "Hard mode",
        className="switch",
        role="switch",
        **ui.sends("play-options", rank=rank, hard=not hard),
        **ui.attributes(aria_checked=str(hard).lower()),
    )
    term = _RANKINGS[rank]
    rows = [_suggestion(one, term) for one in advice.suggestions]
    headings = ["#", "Guess", term.label, "Chance that it wins"]
    return ui.card(
        "Next guess",
        html.Div(rankings, className="chips"),
        ui.table(headings, rows) if rows else ui.note("No guesses are left."),
        lead=f"{term.meaning} Click one to play it.",
        aside=mode,
        name="advice",
    )


def _suggestion(suggestion: Suggestion, term: Term) -> Component:
    word, chance = suggestion.word, suggestion.probability
    return ui.row(
        suggestion.rank,
        html.Button(word.upper(), className="pick caps", **board_edit(guess=word)),
        "–" if suggestion.score is None else format(suggestion.score, term.style),
        ui.meter(chance, percent(chance)) if chance else html.Small("Only for its clues"),
    )


def _words_left(advice: Advice) -> Component:
    shown, more = advice.words[:_WORDS], advice.words_left - _WORDS
    words = [
        html.B(word_list([left.word for left in shown if left.likely]) + " "),
        html.Span(word_list([left.word for left in shown if not left.likely])),
    ]
    return ui.card(
        f"{counted(advice.words_left, 'word')} left",
        html.P(words, className="words"),
        ui.note(f"And {more:,} more.") if more > 0 else None,
        lead=f"Likeliest first, with {counted(advice.likely_left, 'likely answer')} in bold.",
        name="left",
    )


def review_card(review: Review) -> Component:
    told = review.giveaway
    ignored = [
        ui.note(plain_word(turn.guess), f" ignored a clue: {'; '.join(turn.ignored_clues)}.")
        for turn in review.turns
        if turn.ignored_clues
    ]
    headings = ["Guess", "Words left", "Best guess", "Skill", "Luck"]
    outcome = f"won in {len(review.turns)}" if review.won else "lost"
    return ui.card(
        f"{review.answer.upper()}, {outcome}{' in hard mode' * review.hard_mode}",
        ui.stats(
            ui.stat(f"{review.skill * 100:.0f}", "skill, out of 100", "right"),
            ui.stat(f"{review.luck * 100:.0f}", "luck, out of 100", "near-miss"),
            ui.stat(f"{told.bits:.1f}", f"of {told.prior_bits:.1f} bits given away", "plain"),
        ),
        ui.table(headings, map(_turn, review.turns), "turns"),
        *(ignored or [ui.note("No clue was ignored.")]),
        lead="Skill compares each guess with the best. Luck is the chance of worse colours. "
        "The bits are what your grid tells its readers about the answer.",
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
