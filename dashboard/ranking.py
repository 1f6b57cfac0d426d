"""A solve's candidates and its crowd, as the Puzzle and Decode pages show them."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.glossary import FEATURES, feature_term
from bskywordle.dashboard.queries.puzzle import Case
from bskywordle.dashboard.tiles import pattern_tiles, plain_word
from bskywordle.game.shares import REJECTION_MEANINGS
from bskywordle.phrases import percent

Candidate = Mapping[str, Any]

CANDIDATES_SHOWN = 8
_SAMPLES = 8
_PROBABILITY = "The chance that this word is the answer, with all of the evidence weighed."


def candidates_card(
    candidates: Sequence[Candidate], rival_urls: Sequence[str] = (), rival: int | None = None
) -> Component:
    """`rival_urls` make links of the words after the first, and `rival` is a rank from 1."""
    terms = {name: feature_term(name) for name in _feature_names(candidates[0])}
    chances = candidates[0]["probability"] is not None
    meanings = [("Probability", _PROBABILITY)] * chances
    meanings += [(term.label, term.meaning) for term in terms.values()]
    rows = []
    for rank, candidate in enumerate(candidates[:CANDIDATES_SHOWN], start=1):
        word, chance = plain_word(candidate["word"]), candidate["probability"]
        rows.append(
            ui.row(
                rank,
                ui.option(word, rival_urls[rank - 2]) if rival_urls and rank > 1 else word,
                *([ui.meter(chance, percent(chance))] if chances else []),
                *(format(candidate[name], term.style) for name, term in terms.items()),
                kind="chosen" if rank == rival else "",
            )
        )
    headings = ["#", "Word", *(html.Abbr(label, title=meaning) for label, meaning in meanings)]
    return ui.card(
        "Top candidates", ui.table(headings, rows), ui.definitions(meanings), name="candidates"
    )


def _feature_names(candidate: Candidate) -> list[str]:
    """The glossary's features in its order, then any that it does not know."""
    numbers = [name for name, value in candidate.items() if isinstance(value, int | float)]
    known = [name for name in FEATURES if name in numbers]
    return known + [name for name in numbers if name not in (*known, "probability")]


def crowd_card(case: Case) -> Component:
    entry, rejected = case.entry, case.details.rejected
    samples = [html.Div(list(map(pattern_tiles, one.rows))) for one in case.shares[:_SAMPLES]]
    parts = [
        html.P("The simulated crowd" if entry.simulated else "The crowd", className="eyebrow"),
        html.Div(samples, className="samples") if samples else None,
        ui.stats(
            ui.stat(f"{entry.grids_used:,}", "grids used", "right"),
            ui.stat(f"{len(case.details.pattern_counts):,}", "patterns", "plain"),
            ui.stat(f"{sum(rejected.values()):,}", "not used", "unchecked"),
        ),
        ui.note("Method ", html.B(entry.method), ", model ", html.B(entry.model_version), "."),
    ]
    return html.Section(parts, className="card record crowd")


def rejections_card(rejected: Mapping[str, int]) -> ui.Child:
    reasons = [
        ui.stat(f"{count:,}", REJECTION_MEANINGS.get(reason, reason))
        for reason, count in sorted(rejected.items(), key=lambda item: -item[1])
    ]
    return ui.card("Posts not used", ui.stats(*reasons), name="rejections") if reasons else None


def second_answer_notice(second: Mapping[str, Any] | None) -> ui.Child:
    if not second:
        return None
    return ui.notice(
        f"About {second['fraction']:.0%} of the grids fit ",
        plain_word(second["word"]),
        " instead. Two days may be mixed, or the day had two answers.",
    )
