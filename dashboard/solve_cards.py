"""The cards and labels that show a solve on the History, Puzzle and Decode pages."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.glossary import FEATURES, feature_term
from bskywordle.dashboard.queries.history import SolveSummary
from bskywordle.dashboard.queries.puzzle import MAX_CANDIDATES, SolveView
from bskywordle.dashboard.tiles import (
    hidden_tiles,
    pattern_tiles,
    plain_word,
    reveal_button,
    word_list,
    word_tiles,
)
from bskywordle.dashboard.visit import Visit
from bskywordle.game.calendar import is_live
from bskywordle.game.shares import REJECTION_MEANINGS, Share
from bskywordle.jobs.record import accuracy_of
from bskywordle.jobs.solve.grades import Grade
from bskywordle.jobs.spoilers import reveal_token
from bskywordle.models.explaining import MASKED, GridReading
from bskywordle.models.result import MISFIT_CAUSES, SURE
from bskywordle.phrases import counted, percent, small_percent
from bskywordle.plots.leaders import candidates_figure
from bskywordle.store.rankings import Ranked

Candidate = Mapping[str, Any]

GRADE_LABELS = {
    Grade.RIGHT: "Right",
    Grade.NEAR_MISS: "Near miss",
    Grade.WRONG: "Wrong",
    Grade.UNCHECKED: "Unchecked",
}
_MAX_SAMPLES = 8
_PROBABILITY = "The chance that this word is the answer, with all of the evidence weighed."


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def solve_sentence(summary: SolveSummary) -> str:
    """A solve in one line, with no word."""
    name = f"Wordle {summary.puzzle}{' (simulated)' * summary.simulated}"
    chance = "" if summary.probability is None else f", {percent(summary.probability)} sure"
    grids = counted(summary.grids_used, "grid")
    return f"{name}: {GRADE_LABELS[summary.grade].lower()}{chance}, from {grids}."


def record_sentence(summaries: Sequence[SolveSummary]) -> str:
    """The real record in one line, or else the simulated one."""
    real = [summary for summary in summaries if not summary.simulated]
    total = accuracy_of(real or summaries)
    what = "Wordle answers, decoded from the grids that people post."
    if not (checked := total.right + total.wrong):
        return what if real or not summaries else f"{what} These results are simulated."
    puzzles = counted(checked, "puzzle" if real else "simulated puzzle")
    return f"{what} Right on {total.right:,} of {puzzles}."


def grade_badges(summary: SolveSummary, judged: bool = True) -> list[ui.Child]:
    """`judged` is false for a result that is not compared with the true answer."""
    return [
        ui.badge(GRADE_LABELS[summary.grade], summary.grade) if judged else None,
        ui.badge("No word fits", "plain") if summary.misfit_leads else None,
        ui.badge("Replaced", "plain") if summary.replaced else None,
    ]


def timing_label(summary: SolveSummary) -> str:
    return "Simulated" if summary.simulated else "Live" if summary.live else "Replayed"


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
    judged: bool = True,
    published: bool = False,
    missed: Ranked | None = None,
) -> Component:
    """`missed` is where a wrong solve put the true answer."""
    simulated = ui.badge("Simulated", "simulated") if summary.simulated else None
    badges = [*grade_badges(summary, judged), simulated]
    revealable = summary.hidden and not (published and summary.spoils_live)
    reveal = reveal_button(summary.puzzle, summary.simulated) if revealable else None
    remark = _why_hidden(summary, published) if summary.hidden else _remark(summary, missed)
    parts = [
        html.P(caption, className="eyebrow"),
        _answer_tiles(summary),
        html.P([*badges, html.Span(_certainty(summary))], className="verdict"),
        _misfit(summary),
        ui.note(*remark) if remark else None,
        html.Div([reveal, *actions], className="actions"),
    ]
    return html.Section(parts, className="card headline")


def _is_unsure(summary: SolveSummary) -> bool:
    return summary.probability is not None and summary.probability < SURE


def _answer_tiles(summary: SolveSummary) -> Component:
    if summary.answer is None:
        return hidden_tiles()
    doubted = summary.correct is False or summary.misfit_leads
    tile = "0" if doubted else "1" if _is_unsure(summary) else "2"
    return word_tiles(summary.answer, tile * len(summary.answer), "large flips")


def _certainty(summary: SolveSummary) -> list[ui.Child]:
    grids = html.B(counted(summary.grids_used, "grid"))
    if summary.probability is None:
        return ["Ranked first by ", grids]
    chance = html.B(percent(summary.probability))
    if summary.misfit_leads:
        return ["The closest word has ", chance, ", from ", grids]
    return [chance, " sure, from ", grids]


def _misfit(summary: SolveSummary) -> ui.Child:
    if not summary.misfit_leads:
        return None
    return ui.notice(
        html.B("No Wordle word seems to explain these grids."),
        f" The chance that none does is {percent(summary.misfit)}. ",
        MISFIT_CAUSES.get(summary.misfit_cause or ""),
    )


def _why_hidden(summary: SolveSummary, published: bool) -> list[ui.Child]:
    until = "for now" if published else "until you ask"
    if is_live(summary.puzzle):
        return [f"People are still playing this one, so its words stay hidden {until}."]
    if summary.spoils_live:
        return [f"Its words could spoil another puzzle, so they stay hidden {until}."]
    return ["Hide answers is on, for people who play the archive."]


def _remark(summary: SolveSummary, missed: Ranked | None) -> list[ui.Child]:
    if summary.correct is False:
        return ["The answer was ", plain_word(summary.true_answer), ".", _rank_sentence(missed)]
    if _is_unsure(summary) and summary.runner_up and not summary.misfit_leads:
        chance = percent(summary.runner_up_probability)
        return ["The decoder is unsure: ", plain_word(summary.runner_up), f" has {chance}."]
    return []


def _rank_sentence(missed: Ranked | None) -> str | None:
    if missed is None or (missed.estimated and missed.rank is None):
        return None
    if missed.rank is None:
        return " It was not in the pool of words that this method ranks."
    chance = "" if missed.probability is None else f", with {small_percent(missed.probability)}"
    who = "Decoded again, the grids put" if missed.estimated else "The decoder put"
    return f" {who} it at rank {missed.rank:,}{chance}."


def candidates_card(
    candidates: Sequence[Candidate],
    urls: Mapping[str, str] | None = None,
    compared: str | None = None,
    missed: Ranked | None = None,
) -> Component:
    """The leaders, and the `missed` true answer wherever it came. `urls` make links of words."""
    terms = {name: feature_term(name) for name in _feature_names(candidates[0])}
    has_chances = candidates[0]["probability"] is not None
    meanings = [("Probability", _PROBABILITY)] * has_chances
    meanings += [(term.label, term.meaning) for term in terms.values()]
    ranked, rows = _ranked(candidates, missed), []
    for rank, row in ranked:
        word, chance, url = row["word"], row["probability"], (urls or {}).get(row["word"])
        name = ui.option(plain_word(word), url) if url else plain_word(word)
        cells = [
            "–" if rank is None else f"{rank:,}",
            [name, ui.badge("Answer", "right") if missed and word == missed.word else None],
            *([percent(chance)] if has_chances else []),
            *(format(row[key], term.style) if key in row else "–" for key, term in terms.items()),
        ]
        rows.append(ui.row(*cells, kind="chosen" if word == compared else ""))
    headings = ["#", "Word", *(html.Abbr(label, title=meaning) for label, meaning in meanings)]
    value = "probability" if has_chances else "norm_score"
    leaders = [row for _, row in ranked if row.get(value) is not None]
    figure = candidates_figure(leaders, missed.word if missed else None)
    # Each bar is level with its row of the table.
    figure.update_layout(
        height=38 * len(leaders) + 36, margin_t=36, margin_b=0, xaxis_visible=False
    )
    both = ui.columns(
        ui.graph(figure, "candidates-figure", "The leading words"),
        ui.table(headings, rows),
        kind="widest-last",
    )
    return ui.card("Top candidates", both, ui.definitions(meanings), name="candidates")


def _ranked(
    candidates: Sequence[Candidate], missed: Ranked | None
) -> list[tuple[int | None, Candidate]]:
    """The rows to show. The true answer has its rank among all words, withheld ones included."""
    shown, words = list(candidates[:MAX_CANDIDATES]), [row["word"] for row in candidates]
    if missed is None:
        return list(enumerate(shown, start=1))
    place = words.index(missed.word) if missed.word in words else len(words)
    if place < len(shown):
        later = enumerate(shown[place:], start=missed.rank or place + 1)
        return [*enumerate(shown[:place], start=1), *later]
    bare = {"word": missed.word, "probability": missed.probability}
    last = missed.rank, candidates[place] if place < len(words) else bare
    return [*enumerate(shown, start=1), last]


def _feature_names(candidate: Candidate) -> list[str]:
    """The glossary's features in its order, then any that it does not know."""
    numbers = [name for name, value in candidate.items() if isinstance(value, int | float)]
    known = [name for name in FEATURES if name in numbers]
    return known + [name for name in numbers if name not in (*known, "probability")]


def crowd_card(view: SolveView) -> Component:
    summary, rejected = view.summary, view.details.rejected
    samples = [html.Div(list(map(pattern_tiles, one.rows))) for one in view.shares[:_MAX_SAMPLES]]
    grids, grids_noun = counted(summary.grids_used, "grid").split()
    patterns, patterns_noun = counted(len(view.details.pattern_counts), "pattern").split()
    parts = [
        html.P("The simulated crowd" if summary.simulated else "The crowd", className="eyebrow"),
        html.Div(samples, className="samples") if samples else None,
        ui.stats(
            ui.stat(grids, f"{grids_noun} used", "right"),
            ui.stat(patterns, patterns_noun, "plain"),
            ui.stat(f"{sum(rejected.values()):,}", "not used", "unchecked"),
        ),
        ui.note("Method ", html.B(summary.method), ", model ", html.B(summary.model_version), "."),
    ]
    return html.Section(parts, className="card record crowd")


def game_tiles(
    share: Share,
    answer: str | None = None,
    game: GridReading | None = None,
    caption: ui.Child = None,
) -> Component:
    """A grid, with the likely `game` under `answer` if there is one."""
    parts = [caption and ui.note(caption)]
    if game is None:
        misfit = ui.note(f"No game like this fits {answer.upper()}.") if answer else None
        return html.Div([*parts, *map(pattern_tiles, share.rows), misfit], className="game")
    for word, pattern, likely in zip(game.guesses, share.rows, game.rows, strict=True):
        others = [guess.word for guess in likely if guess.word != word][:2]
        parts += [
            word_tiles(word, pattern),
            html.Small(word_list([word] if word == MASKED else others)),
        ]
    return html.Div(parts, className="game")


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
        plain_word(second["word"]) if second["word"] else "another word",
        " instead. Two days may be mixed, or the day had two answers.",
    )
