"""Models: how well each method does, which models there are, and how each training compared."""

from collections.abc import Mapping, Sequence

import msgspec
from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.queries.stored import stored_revision
from bskywordle.dashboard.visit import Visit
from bskywordle.glossary import METHODS, SETS, Term, feature_term
from bskywordle.models.evaluation.comparison import Comparison, FeatureEffect
from bskywordle.models.evaluation.differences import Verdict
from bskywordle.models.evaluation.metrics import (
    Backtest,
    Score,
    by_method,
    pooled_bins,
    score_sets,
    shipped_measurements,
)
from bskywordle.models.evaluation.trials import STORE
from bskywordle.models.registry import current_version, model_cards, versions
from bskywordle.models.storage.metadata import ModelCard
from bskywordle.phrases import counted
from bskywordle.plots.backtests import accuracy_figure, calibration_figure
from bskywordle.store import open_store
from bskywordle.store.backtests import latest_backtests

_SHIPPED = "Shipped model"
_VERDICTS: dict[str | None, tuple[str, str]] = {
    Verdict.BETTER: ("Better", "right"),
    Verdict.WORSE: ("Worse", "wrong"),
    Verdict.TOO_CLOSE: ("Too close to call", "unchecked"),
}


def revision(visit: Visit) -> str:
    return f"{stored_revision(visit.home)}-{versions()}-{current_version()}"


def render(visit: Visit) -> ui.Child:
    with open_store(visit.home) as store:
        saved = msgspec.convert(latest_backtests(store), list[Backtest])
    own = {_key(one): one for one in saved if not (one.group and visit.published)}
    shipped = visit.choice("report", ("yours", "shipped"), "yours") == "shipped" or not own
    version = visit.choice("model", own, next(iter(own))) if own else ""
    backtest = shipped_measurements() if shipped else own[version]
    urls = {_name(one, visit): visit.url(report=None, model=v, set=None) for v, one in own.items()}
    urls[_SHIPPED] = visit.url(report="shipped", model=None, set=None)
    reports = ui.chips(urls, _SHIPPED if shipped else _name(backtest, visit)) if own else None
    cards, current = model_cards(), current_version()
    lead = _shipped_lead(visit) if shipped else _own_lead(backtest, visit)
    return [
        ui.page_heading("Models", lead, reports),
        *_measurements(backtest, shipped, visit),
        ui.columns(_importance(cards, current), _models(cards, current, visit)),
        ui.columns(*(_training(card) for card in reversed(cards) if card.comparison)),
    ]


def _key(backtest: Backtest) -> str:
    return backtest.model_version + (f" in {backtest.group}" if backtest.group else "")


def _name(backtest: Backtest, visit: Visit) -> str:
    return f"{'Backtest' if visit.published else 'Your backtest'} of {_key(backtest)}"


def _own_lead(backtest: Backtest, visit: Visit) -> str:
    first, last = backtest.first_puzzle, backtest.last_puzzle
    puzzles = f" on puzzle {first}" if first == last else f" on puzzles {first} to {last}"
    return (
        f"{_name(backtest, visit)}, run on {backtest.run_at[:10]}{puzzles * (first is not None)}."
        + " It used the players' earlier games." * backtest.habits
        + " Each puzzle's whole crowd was decoded, and the size shown is the median."
        * backtest.whole
    )


def _shipped_lead(visit: Visit) -> ui.Child:
    hint = [" To measure it on your own, run ", ui.command("bskywordle backtest")]
    return [
        "The shipped model, measured on puzzles that it was not fitted on. None of these grids "
        "come from Bluesky.",
        *hint * (not visit.published),
    ]


def _measurements(backtest: Backtest, shipped: bool, visit: Visit) -> list[ui.Child]:
    if not (sets := score_sets(backtest)):
        return [ui.notice("This backtest has no scores.")]
    terms = [_set_term(scores[0], at, shipped, visit) for at, scores in enumerate(sets, 1)]
    numbers = [str(number) for number in range(1, len(sets) + 1)]
    chosen = numbers.index(visit.choice("set", numbers, "1"))
    urls = {term.label: visit.url(set=at) for at, term in zip(numbers, terms, strict=True)}
    methods, term, simulated = by_method(sets[chosen]), terms[chosen], sets[chosen][0].simulated
    meaning = ui.notice(term.meaning, tone="simulated") if simulated else ui.note(term.meaning)
    accuracy = ui.card(
        "Accuracy against crowd size",
        ui.graph(accuracy_figure(methods), "models-accuracy", "Accuracy against crowd size"),
        lead=f"{term.label}: how often the first word is the answer, with 95% intervals.",
    )
    return [
        html.Div([ui.chips(urls, term.label), meaning], className="controls sets"),
        _overlap(sets[chosen]),
        ui.columns(accuracy, _calibration(methods), kind="wide-first"),
        _scores(methods, term),
    ]


def _set_term(score: Score, number: int, shipped: bool, visit: Visit) -> Term:
    if shipped and score.source in SETS:
        return SETS[score.source]
    name = "Your stored shares" if score.source == STORE else f"Your file “{score.source}”"
    if visit.published:  # A file's name may be private.
        name = "Stored shares" if score.source == STORE else f"Set {number}"
    if score.simulated:
        return Term(f"{name} (simulated)", "Simulated: no person posted these grids.")
    return Term(name, "")


def _overlap(scores: Sequence[Score]) -> ui.Child:
    score = max(scores, key=lambda score: score.trained_puzzles)
    if not score.trained_puzzles:
        return None
    return ui.notice(
        f"The model was trained on {score.trained_puzzles:,} of these "
        f"{counted(score.puzzles, 'puzzle')}, which may flatter it."
    )


def _calibration(methods: Mapping[str, Sequence[Score]]) -> Component:
    bins = {method: found for method, scores in methods.items() if (found := pooled_bins(scores))}
    body = ui.note("None of these methods gives probabilities.")
    if bins:
        body = ui.graph(calibration_figure(bins), "models-calibration", "Calibration")
    lead = "How often each probability came true. On the line, the two are equal."
    return ui.card("Calibration", body, lead=lead)


def _scores(methods: Mapping[str, Sequence[Score]], term: Term) -> Component:
    cells = {(score.grids, method): score for method, some in methods.items() for score in some}
    sizes = {grids: score for (grids, _), score in sorted(cells.items())}
    rows = [
        ui.row(
            html.B(f"{grids:,}"),
            *(_accuracy(cells.get((grids, method))) for method in methods),
            f"{score.decodes:,}",
            f"{score.puzzles:,}",
        )
        for grids, score in sizes.items()
    ]
    return ui.card(
        "The figures",
        ui.table(["Grids", *methods, "Crowds", "Puzzles"], rows),
        ui.definitions((method, METHODS.get(method, "Named in Python.")) for method in methods),
        lead=f"{term.label}: the share of crowds decoded right.",
        name="scores",
    )


def _accuracy(score: Score | None) -> ui.Child:
    return ui.meter(score.accuracy, f"{score.accuracy:.1%}") if score else "–"


def _importance(cards: Sequence[ModelCard], current: str) -> Component:
    gains = next((card.importance for card in cards if card.version == current), {})
    most = max(gains.values(), default=0)
    body = ui.note("The current model has no trees to weigh.")
    if most:
        body = ui.bars(
            (
                html.Abbr(term.label, title=term.meaning),
                ui.meter(gain / most, f"{gain:.1%}", "plain"),
            )
            for name, gain in sorted(gains.items(), key=lambda item: -item[1])
            for term in [feature_term(name)]
        )
    lead = "Each input's share of what the current ranker's trees add to the posterior."
    return ui.card("Feature importance", body, lead=lead, name="importance")


def _models(cards: Sequence[ModelCard], current: str, visit: Visit) -> Component:
    rows = [
        ui.row(
            html.Div(
                [
                    html.B(card.version),
                    ui.badge("Current", "right") if card.version == current else None,
                    ui.badge("Simulated grids", "simulated") if card.simulated else None,
                ],
                className="actions",
            ),
            card.created_at[:10],
            f"{len(card.trained_on):,}",
            card.default_method,
        )
        for card in reversed(cards)
    ]
    hints = [
        ui.note("To fit one on your store, run ", ui.command("bskywordle train")),
        ui.note("To change the current one, run ", ui.command("bskywordle models use NAME")),
    ]
    return ui.card(
        "Models" if visit.published else "Your models",
        ui.table(["Model", "Made", "Puzzles", "Method"], rows),
        *hints * (not visit.published),
        lead="A newly trained model becomes current only if it proves better.",
        name="models",
    )


def _training(card: ModelCard) -> Component:
    comparison = msgspec.convert(card.comparison, Comparison)
    rows = [ui.row(*cells) for cells in comparison.rows()] if comparison.puzzles else []
    settings = [(name, str(value)) for name, value in (card.params | card.features).items()]
    badges = [
        ui.badge("Simulated grids", "simulated") if card.simulated else None,
        ui.badge(*_VERDICTS[comparison.verdict]) if comparison.verdict in _VERDICTS else None,
    ]
    return ui.card(
        f"{card.version} against {comparison.old.version}",
        ui.table(["Model", "Accuracy", "Log loss"], rows) if rows else None,
        ui.note(comparison.conclusion),
        *(ui.note(one.conclusion) for one in msgspec.convert(card.effects, list[FeatureEffect])),
        ui.definitions(settings) if settings else None,
        lead=comparison.description,
        aside=html.Div(badges, className="actions"),
        name="training",
    )
