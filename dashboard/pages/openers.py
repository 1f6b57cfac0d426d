"""Openers: the studies of the first guess, on the original answers."""

from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from bskywordle import play
from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.figures import openers as figures
from bskywordle.dashboard.tiles import pattern_tiles, plain_word, word_list, word_tiles
from bskywordle.dashboard.visit import Visit
from bskywordle.errors import InputError
from bskywordle.play.clues import read_words
from bskywordle.play.openers import side_by_side
from bskywordle.play.terms import MEASURES

_ROWS = 10
_GROUPS = 6
_WORDS_PER_GROUP = 10
_DEFAULT_WORD = "slate"
_MAX_COMPARED = 6


def render(visit: Visit) -> ui.Child:
    typed, words, refusal = visit.parameters.get("word", ""), [], None
    try:
        words = list(dict.fromkeys(read_words(typed)))
    except InputError as error:
        refusal = ui.notice(str(error))
    if len(words) > _MAX_COMPARED:
        refusal = ui.notice(f"This page compares {_MAX_COMPARED} words, so these are the first.")
    profiles = [play.profile_opener(word) for word in words[:_MAX_COMPARED] or [_DEFAULT_WORD]]
    first = profiles[0]
    lead = f"First guesses, tried against the {first.answers:,} original answers."
    box = ui.address_box("word", "A word, or several", typed)
    button = html.Button("Show", className="button primary", **ui.attributes(data_address="word"))
    return [
        ui.page_heading("Openers", lead, html.Div([box, button], className="actions entry")),
        refusal,
        _comparison(profiles) if len(profiles) > 1 else None,
        ui.columns(_profile(first), _ranking(visit, first.opener.word)),
        *_studies(first),
    ]


def _comparison(profiles: Sequence[play.OpenerProfile]) -> Component:
    rows = [
        ui.row(label, *(html.B(cell.text) if cell.leads else cell.text for cell in cells))
        for label, cells in side_by_side(profiles).items()
    ]
    table = ui.table(["Measure", *(plain_word(one.opener.word) for one in profiles)], rows)
    lead = "Each figure has its rank among all guesses, and the best is in bold."
    return ui.card("Side by side", table, lead=lead, name="comparison")


def _profile(profile: play.OpenerProfile) -> Component:
    measures = [
        ui.stat(profile.opener.figure(name), f"{figure.label} #{profile.ranks[name]:,}")
        for name, figure in MEASURES.items()
    ]
    groups = [
        part
        for group in profile.groups[:_GROUPS]
        for part in (
            pattern_tiles(group.pattern),
            html.B(len(group.words)),
            html.Small(word_list(group.words_to_show[:_WORDS_PER_GROUP])),
        )
    ]
    parts = [
        html.P("Its figures, and its rank among all guesses", className="eyebrow"),
        word_tiles(profile.opener.word, kind="large flips"),
        ui.stats(*measures),
        html.H3("The largest groups of answers that it leaves"),
        html.Div(groups, className="groups"),
    ]
    return html.Section(parts, className="card record profile")


def _ranking(visit: Visit, chosen: str) -> Component:
    measure = visit.choice("by", MEASURES, "expected")
    urls = {name.title(): visit.url(by=name) for name in MEASURES}
    rows = [
        ui.row(
            opener.rank,
            ui.option(plain_word(opener.word), visit.url(word=opener.word)),
            opener.figure(measure),
            "Yes" if opener.is_answer else "No",
            kind="chosen" * (opener.word == chosen),
        )
        for opener in play.rank_openers(measure, limit=_ROWS)
    ]
    return ui.card(
        "The best openers",
        ui.chips(urls, measure.title()),
        ui.table(["#", "Word", MEASURES[measure].label, "On the list"], rows),
        name="ranking",
    )


def _studies(profile: play.OpenerProfile) -> list[Component]:
    chosen, openers = profile.opener, play.rank_openers(answers_only=True)
    letters = _study(
        "letters",
        "Letters by position",
        "How many answers have each letter at each place.",
        figures.letters_figure(play.letter_positions()),
    )
    scores = _study(
        "scores",
        "Positional scores",
        "Each answer as an opener, scored by the sum of its five counts above.",
        figures.scores_figure(openers, chosen),
    )
    left = _study(
        "left",
        f"Words left after {chosen.word.upper()}",
        "For each answer, how many answers still fit the colours.",
        figures.words_left_figure(profile.histogram, chosen),
    )
    guesses = _study(
        "guesses",
        "Elimination and game length",
        "Simulated: each answer as the opener, then random words that fit.",
        figures.elimination_figure(openers, chosen, "mean_guesses"),
    )
    wins = _study(
        "wins",
        "Elimination and winning",
        "The same simulated games, and the share of them won within six guesses.",
        figures.elimination_figure(openers, chosen, "win_rate"),
    )
    mixes = _study(
        "mixes",
        "Vowels, and S, T and R",
        "Mean guesses in those games, by the opener's letters. Greener is shorter.",
        figures.mixes_figure(play.letter_mixes(answers_only=True)),
    )
    return [letters, ui.columns(scores, left), ui.columns(guesses, wins, mixes, kind="thirds")]


def _study(name: str, title: str, lead: str, figure: Any) -> Component:
    return ui.card(
        title, ui.graph(figure, f"openers-{name}", title), lead=lead, name=f"study-{name}"
    )
