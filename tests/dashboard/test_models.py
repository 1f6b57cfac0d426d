import shutil
from dataclasses import asdict, replace

from playwright.sync_api import expect

from bskywordle.dashboard.pages.models import render
from bskywordle.dashboard.visit import Visit
from bskywordle.models.evaluation.comparison import Comparison, FeatureEffect, Figures
from bskywordle.models.evaluation.differences import Difference
from bskywordle.models.evaluation.metrics import Backtest, shipped_measurements
from bskywordle.models.registry import folder_of, use_model
from bskywordle.models.storage.metadata import SHIPPED_FOLDER, read_card, write_card
from bskywordle.store.backtests import save_backtest
from tests.dashboard.rendering import rows, texts


def accuracies(page, method):
    plot = page.locator("#models-accuracy .js-plotly-plot:has(.trace)")
    return plot.evaluate("(plot, name) => plot.data.find(one => one.name == name).y", method)


def made_up_score(**changes):
    return replace(shipped_measurements().scores[0], **changes)


def test_the_shipped_measurements_show_first_and_name_their_data(page):
    scores = shipped_measurements().scores
    page.goto("/models")
    expect(page.locator(".lead")).to_contain_text("None of these grids come from Bluesky")
    page.get_by_role("link", name="Reddit").click()
    expect(page.locator(".scores")).to_contain_text("Reddit")
    for method in ("score", "rerank", "posterior", "xgboost"):
        own = sorted(
            (s.grids, s.accuracy) for s in scores if (s.source, s.method) == ("reddit", method)
        )
        assert accuracies(page, method) == [accuracy for _, accuracy in own]
    page.get_by_role("link", name="Stitched (reconstructed)").click()
    expect(page.locator(".notice.simulated")).to_contain_text("Reconstructed, not posted")


def test_a_backtest_takes_their_place_as_soon_as_it_is_saved(page, store):
    page.goto("/models")
    expect(page.locator(".lead")).to_contain_text("The shipped model")
    real = made_up_score(
        source="store",
        simulated=False,
        method="score",
        accuracy=0.25,
        puzzles=8,
        trained_puzzles=3,
        bins=[],
    )
    scores = [replace(real, simulated=True, accuracy=0.75), real]
    save_backtest(store, asdict(replace(shipped_measurements(), scores=scores)))
    expect(page.locator(".lead")).to_contain_text("Your backtest")
    expect(page.locator(".scores .meter")).to_have_text("25.0%")
    expect(page.get_by_role("alert")).to_contain_text("trained on 3 of these 8 puzzles")
    page.get_by_role("link", name="Your stored shares (simulated)").click()
    expect(page.locator(".scores .meter")).to_have_text("75.0%")
    page.get_by_role("link", name="Shipped model").click()
    expect(page.locator(".lead")).to_contain_text("The shipped model")


def save_card(version, **changes):
    shutil.copytree(SHIPPED_FOLDER, folder_of(version))
    write_card(folder_of(version), replace(read_card(SHIPPED_FOLDER), version=version, **changes))


def test_every_training_keeps_its_comparison():
    old, new = Figures("shipped", "xgboost", 0.5, 1.25, 0), Figures("v2", "xgboost", 0.625, 1, 0)
    first = {"first_puzzle": 1, "last_puzzle": 9, "puzzles": 9, "decodes": 80, "seen_by_old": 4}
    save_card("v1", comparison=first | {"old": asdict(old), "new": asdict(old)})  # As in format 1.
    differences = Difference(0.125, -0.01, 0.2), Difference(-0.25, -0.4, -0.1)
    second = Comparison(1, 20, 13, 80, old, new, "better", *differences, overlap=7)
    effects = [asdict(FeatureEffect.of(*one, second)) for one in (("twice", 0.4), ("idle", 0))]
    save_card("v2", comparison=asdict(second), features={"twice": "2 * score"}, effects=effects)
    none = Comparison(None, None, 0, 0, *[Figures("v3", "xgboost")] * 2, "too_close", overlap=5)
    save_card("v3", comparison=asdict(none))
    latest, middle, oldest = texts("/models", "training")
    assert all(part in latest for part in ("Too close to call", "no unseen puzzle", "5 puzzles"))
    assert all(part in middle for part in ("v2 is better", "left out 7 puzzles", "2 * score"))
    assert all(part in middle for part in ("twice helped", "40.0%", "idle did not help"))
    assert [effect["verdict"] for effect in effects] == ["better", "too_close"]
    assert ("gave no interval or verdict" in oldest, "No overlap" in oldest) == (True, False)
    assert rows("/models", "training")[:4] == [
        ["shipped (xgboost)", "50.0%", "1.250"],
        ["v2 (xgboost)", "62.5%", "1.000"],
        ["Difference", "+12.5%", "-0.250"],
        ["95% interval", "-1.0% to +20.0%", "-0.400 to -0.100"],
    ]


def test_each_models_backtest_is_named_after_the_model_and_its_shares(store):
    for version, source in (("shipped", "store"), ("v1", "family")):
        scores = [made_up_score(source=source, simulated=False)]
        report = Backtest("2026-01-02T03:04:05", version, True, 0, [], scores, False, 1500, 1575)
        save_backtest(store, asdict(report))
    assert texts("/models", "lead") == [
        "Your backtest of v1, run on 2026-01-02 on puzzles 1500 to 1575."
    ]
    assert texts("/models", "chips on") == ["Your backtest of v1", "Your file “family”"]
    chosen = texts("/models?model=shipped", "chips on")
    assert chosen == ["Your backtest of shipped", "Your stored shares"]


def test_a_chats_backtest_stands_beside_the_public_one_and_is_not_published(store, home):
    for group in (None, "Family"):
        save_backtest(store, replace(shipped_measurements(), group=group).figures())
    assert texts("/models", "chips on")[0] == "Your backtest of shipped in Family"
    published = str(render(Visit(home, "/models", {}, published=True)))
    assert ("Backtest of shipped" in published, "Family" in published) == (True, False)


def test_it_lists_the_models_and_weighs_the_current_ones_features(page):
    save_card("v1", importance={"ks_statistic": 0.25, "log_likelihood": 0.75})
    page.goto("/models")
    current = page.locator(".models tr:has(.badge.right) b")
    expect(page.locator(".models tbody b")).to_have_text(["v1", "shipped"])
    expect(current).to_have_text("shipped")
    use_model("v1")
    expect(current).to_have_text("v1")
    expect(page.locator(".importance .bars > *")).to_have_text(
        ["Likelihood", "75.0%", "First-row gap", "25.0%"]
    )
