"""The cards of an explanation, for the Puzzle page, Decode and the site."""

from collections.abc import Iterator, Mapping, Sequence

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.tiles import (
    colour_names,
    draw_table,
    pattern_tiles,
    plain_word,
    tile_style,
    word_list,
    word_tiles,
)
from bskywordle.game.shares import REJECTION_MEANINGS, Share, shown_name
from bskywordle.glossary import FEATURES
from bskywordle.jobs.solve.explanation import Explanation, SeenPattern
from bskywordle.phrases import counted
from bskywordle.plots.leaders import first_rows_figure
from bskywordle.plots.race import race_figure

_MAX_REASONS, _MAX_LEADERS = 5, 8


def reasons_cards(explanation: Explanation, choice: ui.Child = None) -> list[Component]:
    """`choice` offers other words to compare, and goes in the first card."""
    return [
        ui.card(one.title, None if at else choice, draw_table(one), lead=one.lead, name=one.name)
        for at, one in enumerate(explanation.reasons(_MAX_REASONS))
    ]


def games_card(
    explanation: Explanation,
    shares: Sequence[Share],
    *more: ui.Child,
    names: Sequence[str | None] = (),
) -> ui.Child:
    """The grids, with likely words unless those are hidden or probably no word fits."""
    if not shares:
        return None
    answer, summary = explanation.played_for, explanation.summary
    # While the words are hidden, a first row under a name would be a clue with letters.
    names = names or [answer and shown_name(share.player, summary.group) for share in shares]
    is_read = answer and (explanation.missed or not summary.misfit_leads)

    def game(share: Share, name: str | None) -> Component:
        rows = _likely_rows(share, explanation) if is_read else map(pattern_tiles, share.rows)
        return html.Div([name and ui.note(html.B(name)), *rows], className="game")

    games = html.Div(list(map(game, shares, names)), className="games" if is_read else "games bare")
    if not (answer and is_read):
        return ui.card("The grids", games, *more, name="readings")
    lead = (
        f"One likely game for each grid if the answer is {answer.upper()}, beside other words "
        "that fit each row. These are estimates: a grid has no letters."
    )
    return ui.card("What they probably played", games, *more, lead=lead, name="readings")


def _likely_rows(share: Share, explanation: Explanation) -> Iterator[Component]:
    if (game := explanation.game(share)) is None:
        yield from map(pattern_tiles, share.rows)
        yield ui.note("No game like this fits ", plain_word(explanation.played_for), ".")
        return
    for word, pattern, likely in zip(game.guesses, share.rows, game.rows, strict=True):
        yield word_tiles(word, pattern)
        yield html.Small(word_list([guess.word for guess in likely if guess.word != word][:2]))


def leaders_fold(explanation: Explanation) -> ui.Child:
    if not (table := explanation.leaders(_MAX_LEADERS, FEATURES)):
        return None
    meanings = [(column.heading, column.meaning) for column in table.columns if column.meaning]
    return ui.fold(table.title, draw_table(table), ui.definitions(meanings), name=table.name)


def patterns_fold(explanation: Explanation) -> Component:
    patterns, answer, rival = explanation.patterns(), explanation.summary.answer, explanation.rival
    guesses = (
        f", and the likely guesses behind it if the answer is {answer.upper()}" if answer else ""
    )
    verdict = None
    if rival and (impossible := sum(one.rules_out for one in patterns)):
        outlined = html.B(counted(impossible, "outlined row"))
        verdict = ui.note("No guess gives the ", outlined, " against ", plain_word(rival), ".")
    return ui.fold(
        "Every row that was posted",
        ui.note(f"Each row with how often it was seen{guesses}."),
        verdict,
        html.Div(list(map(_pattern, patterns)), className="seen-patterns"),
        name="patterns",
    )


def _pattern(seen: SeenPattern) -> Component:
    return html.Div(
        word_list([guess.word for guess in seen.guesses]) if seen.fits else "fits no guess",
        className="seen impossible" if seen.rules_out else "seen",
        style=tile_style(seen.pattern),
        title=f"{colour_names(seen.pattern)}, seen {counted(seen.count, 'time')}",
        **ui.attributes(data_count=f"{seen.count:,}", data_pattern=seen.pattern),
    )


def first_rows_fold(explanation: Explanation) -> ui.Child:
    answer, rival, counts = explanation.summary.answer, explanation.rival, explanation.first_rows()
    if not (answer and rival and counts):
        return None
    words = (rival, answer) if rival == explanation.missed else (answer, rival)  # Green is first.
    figure = first_rows_figure(counts, words, explanation.inputs.model)
    shared = " Many of this crowd share an opener, which the markers do not allow for."
    return ui.fold(
        "The first rows",
        ui.note(
            "People open with the same few words, so each answer has first rows of its own.",
            shared if explanation.details.shared_opener else None,
        ),
        ui.graph(figure, "first-rows", "The first rows seen, and those that each word would give"),
        name="first-rows",
    )


def race(explanation: Explanation) -> ui.Child:
    """The figure, and buttons that assets/controls.js handles. Plotly's own take no keyboard."""
    if not (steps := explanation.race()):
        return None
    summary = explanation.summary
    answer, mistaken = summary.answer, None
    key = "Green is the decoded word."
    if summary.correct is False:
        answer, mistaken = summary.true_answer, summary.answer
        key = "Red is the word that the decoder chose, and green is the true answer."
    score = (
        " The classic score is an older and simpler method, shown for comparison: it asks only how "
        "common the words are that would give these rows."
    )
    buttons = [
        html.Button(
            f"{step.grids:,}",
            **ui.attributes(
                data_frame=step.grids,
                aria_label=f"After {counted(step.grids, 'grid')}",
                aria_pressed=str(step is steps[-1]).lower(),
            ),
        )
        for step in steps
    ]
    controls = [
        html.Button("Play", className="button"),
        ui.note("Grids so far"),
        html.Div(buttons, className="chips"),
    ]
    figure = race_figure(steps, answer, controls=False, mistaken=mistaken)
    return [
        ui.note(f"The leading words as the grids arrived. {key}", summary.probability and score),
        ui.graph(figure, "race-figure", "The leading words at each crowd size"),
        html.Div(controls, className="actions") if len(steps) > 1 else None,
    ]


def rejections(rejected: Mapping[str, int]) -> ui.Child:
    reasons = [
        ui.stat(f"{count:,}", REJECTION_MEANINGS.get(reason, reason))
        for reason, count in sorted(rejected.items(), key=lambda item: -item[1])
    ]
    return ui.fold("Posts not used", ui.stats(*reasons), name="rejections") if reasons else None
