import csv
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from bskywordle.game.answers import Answer
from bskywordle.game.calendar import todays_puzzle
from bskywordle.jobs.estimates import Estimates
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares
from tests.dashboard.histories import add_day, add_four_days, add_result, crowd
from tests.dashboard.rendering import rows, select, show, texts
from tests.jobs.test_day_report import add_scores
from tests.scripted.posts import noon
from tests.store.made_up import offensive_word


def puzzles(page):
    return page.locator(".solves .dated b")


def counts(page):
    return page.locator(".record .stat b")


def plotted(page, figure):
    plot = page.locator(f"#{figure} .js-plotly-plot:has(.trace)")
    return plot.evaluate("plot => plot.data.flatMap(trace => trace.y)")


def test_it_shows_the_record_and_fills_in_the_estimates(page, store):
    add_four_days(store)
    page.goto("/")
    expect(page.locator(".brief .word.large")).to_have_text(["fjord", "vodka"])
    expect(counts(page)).to_have_text(["66.7%", "4", "2", "1", "1"])
    expect(page.locator(".days a")).to_have_class(["right", "wrong", "near-miss", "unchecked"])
    expect(page.locator(".misses a")).to_contain_text(["VODKA beat", "QUERY, but it was QUART"])
    expect(page.locator(".traps")).to_contain_text("PLUMP for PLUMB")
    expect(page.locator("#estimates")).to_have_count(0)
    assert plotted(page, "history-accuracy") == [1, 1 / 2, 2 / 3]
    assert [3 < level < 6 for level in plotted(page, "history-difficulty")] == [True] * 4
    assert [1 < size < 40 for size in plotted(page, "history-sureness")] == [True] * 4
    page.locator(".days a.wrong").click()
    expect(page.locator("h1")).to_have_text("Wordle 1501")


def test_the_hardest_days_and_the_worst_traps(store, monkeypatch):
    traps = {1508: {"plump": 4}, 1509: {"thumb": 12}, 1510: {"crumb": 10}}
    found = {day: Estimates("plumb", True, 5, traps.get(day, {}), {}, {}) for day in range(2000)}
    monkeypatch.setattr("bskywordle.jobs.report.kept_estimates", lambda _, s, d: found[s.puzzle])
    days = dict.fromkeys(range(1500, 1508), (4,) * 20) | {1508: (7,) * 5, 1509: (6,) * 40}
    for puzzle, scores in (days | {1510: (3,) * 15}).items():
        add_scores(store, puzzle, *scores)
        add_result(store, puzzle, "plumb")
    assert texts("/", "hardest Link") == [
        "1508PLUMB7.0 guesses, 5 players",
        "1509PLUMB6.0 guesses, 40 players",
    ]
    assert texts("/", "traps B") == ["1510", "1508", "1509"]
    assert texts("/?find=thumb", "dated B") == ["1509"]
    assert texts("/?sort=difficulty_level&order=up", "dated B")[0] == "1510"
    assert not re.search("(?i)plum|umb\\b", json.dumps(show("/", hide="on")))


def test_a_provisional_solve_is_shown_but_in_no_figure(store):
    add_result(store, 1500, "plumb")
    add_result(store, 1501, "query", provisional_until=datetime.now(UTC) + timedelta(days=1))
    assert texts("/", "record B") == ["100.0%", "1", "1", "0", "0", "1 of 1 right", "1"]
    assert texts("/", "misses Link") == []
    assert texts("/", "days provisional") == ["29"]
    assert "Provisional" in rows("/", "solves")[0][2]


def test_it_switches_between_the_public_crowd_and_each_chat(store):
    add_result(store, 1500, "plumb", group="Ann & Bo")
    assert texts("/", "dated B") == ["1500"]
    add_result(store, 1501)
    assert texts("/", "dated B") == ["1501"]
    public, chat = (link["props"]["href"] for link in select(show("/")[0], "crowds", "Link"))
    assert (public, texts(chat, "dated B")) == ("/", ["1500"])
    [link] = select(show(chat)[0], "dated")
    assert link["props"]["href"] == "/puzzle/1500?group=Ann+%26+Bo"
    assert "Choose one of: Ann & Bo" in texts("/?group=Work", "message")[0]


def test_it_counts_the_failures_of_each_feature(store):
    picks = dict.fromkeys(["norm_score", "impossible_pattern_count", "fraction_found"], "plumb")
    add_result(store, 1500, "plumb", feature_picks=picks | {"ks_statistic": "plump"})
    picks = picks | {"norm_score": "query", "ks_statistic": "plump"}
    add_result(store, 1501, "query", answer="query", feature_picks=picks)
    assert texts("/", "features meter") == [f"wrong on {n}%" for n in (0, 50, 50, 100, 0)]


def test_a_feature_whose_pick_is_withheld_counts_as_failed(store):
    add_result(store, 1500, "query", feature_picks={"norm_score": offensive_word()})
    assert texts("/", "features meter")[0] == "wrong on 100%"


def test_the_record_tells_live_from_later_solves_and_leaves_trials_out(store):
    add_result(store, 1500, "plumb", solved_at=datetime(2025, 7, 28, 12, tzinfo=UTC))
    add_result(store, 1500, answer="plump")
    add_result(store, 1501, "plumb")
    add_result(store, 1501, replace_record=True, answer="thumb")
    assert texts("/", "record B")[:5] == ["50.0%", "2", "1", "1", "0"]
    assert texts("/", "timing Span") == [
        "Solved live, on the day: 1 of 1 right",
        "Solved afterwards: 0 of 1 right",
        "Replaced by a later solve: 1",
    ]
    assert [[row[at] for at in (1, 4, 2, -1)] for row in rows("/", "solves")] == [
        ["THUMB", "PLUMB", "WrongReplaced", "Afterwards"],
        ["PLUMB", "PLUMB", "Right", "Live"],
    ]
    assert texts("/?result=live", "dated B") == ["1500"]


def test_it_names_the_gaps_and_how_to_fill_them(store):
    today = todays_puzzle()
    add_result(store, today - 1)
    assert texts("/", "notice") == []
    add_result(store, today - 4, solved_at=noon(today - 4))
    [notice] = texts("/", "notice")
    assert f"{today - 3}-{today - 2}" in notice
    assert "bskywordle solve --catch-up" in notice
    assert len(texts("/", "days missed")) == 2


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("30 Jun 2025", [1472]),
        ("1 jul", [1473]),
        ("Jun", [1472, 1107]),
        ("June 30, 2024", [1107]),
        ("jul 2025", [1483, 1473]),
        ("2025-07", [1483, 1473]),
        ("2024", [1107]),
        ("1,472", [1472]),
        ("Wordle 1,472", [1472]),
        ("147", [1473, 1472]),
        ("6/30/2025", [1472]),
        ("30.06.2025", [1472]),
        ("7/1/25", [1473]),
        ("2025-06-30..2025-07-01", [1473, 1472]),
        ("1100-1472", [1472, 1107]),
        ("1100-yesterday", [1483, 1473, 1472, 1107]),
        ("QUART", [1483]),
    ],
)
def test_the_search_finds_dates_numbers_and_words(store, wanted, found):
    for puzzle in (1107, 1472, 1473, 1483):
        add_result(store, puzzle, "quart" if puzzle == 1483 else None)
    assert texts(f"/?find={wanted}", "dated B") == list(map(str, found))


def test_the_calendar_skips_empty_half_years(store):
    add_result(store, 300)
    add_result(store, 1500)
    assert texts("/", "months H3")[-1] == "July 2025"
    assert texts("/?back=1", "months H3")[-1] == "April 2022"
    assert texts("/?back=1", "calendar button") == ["Later ›"]


def test_an_empty_history_teaches_the_first_commands(store):
    assert texts("/", "command")[:2] == ["bskywordle solve", "bskywordle solve 90d..yesterday"]
    add_shares(store, crowd(1500, "plumb", 80))
    add_shares(store, crowd(1503, "fjord", 80))
    store.execute("UPDATE shares SET simulated = 0")
    assert "160 shares of 2 puzzles, but nothing is solved" in texts("/", "message")[0]
    assert texts("/", "command")[0] == "bskywordle solve 1500-1503 --offline"


def test_the_table_sorts_filters_and_downloads_the_same_rows(page, store):
    add_four_days(store)
    page.goto("/")
    page.locator(".solves").get_by_role("link", name="Grids", exact=True).click()
    expect(puzzles(page)).to_have_text(["1502", "1503", "1501", "1500"])
    page.locator(".ledger .chips").get_by_text("Right", exact=True).click()
    expect(puzzles(page)).to_have_text(["1502", "1500"])
    with page.expect_download() as download:
        page.get_by_text("Download CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["puzzle"], row["answer"]) for row in rows] == [
        ("1502", "vodka"),
        ("1500", "plumb"),
    ]
    page.locator("#address-find").fill("PLUMB")
    page.keyboard.press("Enter")
    expect(puzzles(page)).to_have_text(["1500"])
    page.go_back()
    expect(puzzles(page)).to_have_text(["1502", "1500"])


def test_a_long_history_has_pages_that_keep_the_focus(page, store):
    for puzzle in range(1000, 1501, 20):
        add_result(store, puzzle)
    page.goto("/")
    page.get_by_text("Next ›").press("Enter")
    expect(puzzles(page).first).to_have_text("1300")
    expect(page.get_by_text("Next ›")).to_be_focused()
    page.keyboard.press("Enter")
    expect(puzzles(page).last).to_have_text("1000")
    expect(page.locator(".ledger:focus-within")).to_be_visible()
    page.get_by_text("‹ Earlier").click()
    expect(page.locator(".months h3").last).to_have_text("January 2025")


def test_an_empty_store_says_what_to_do_and_then_fills_in(page, store):
    page.goto("/")
    expect(page.locator(".message")).to_contain_text("bskywordle solve")
    add_day(store, 1500, "plumb")
    expect(page.locator(".brief")).to_contain_text("Unchecked")
    save_answers(store, [Answer(1500, "plumb")], "test")
    expect(page.locator(".brief")).to_contain_text("Right")


def test_a_new_solve_does_not_cost_a_half_typed_search(page, store):
    add_four_days(store)
    page.goto("/")
    page.locator("#address-find").press_sequentially("vod")
    add_day(store, 1504, "plumb")
    page.wait_for_timeout(5000)  # Two polls.
    page.keyboard.type("ka")
    expect(page.locator("#address-find")).to_have_value("vodka")
    page.keyboard.press("Enter")
    expect(puzzles(page)).to_have_text(["1502"])
    expect(page.locator(".brief").first).to_contain_text("1504")


def test_simulated_solves_stay_out_of_the_real_record(page, store):
    add_day(store, 1500, "plumb", truth="plumb")
    add_day(store, 1500, "query", simulated=True)
    page.goto("/")
    expect(counts(page)).to_have_text(["100.0%", "1", "1", "0", "0"])
    page.get_by_role("link", name="Simulated").click()
    expect(counts(page)).to_have_text(["0.0%", "1", "0", "1", "0"])
    page.get_by_text("The full report").click()
    expect(page).to_have_url(re.compile(r"/puzzle/1500\?data=simulated$"))
    expect(page.locator(".headline")).to_contain_text(re.compile("query.*Simulated"))
