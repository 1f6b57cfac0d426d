import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from bskywordle.game.calendar import newest_puzzle, todays_puzzle
from bskywordle.models.simulation import simulate_crowd
from tests.chats import ANSWERS_CSV, FIRST, family_chat, message
from tests.dashboard.rendering import rows, select, show, texts

LIVE = newest_puzzle()
MARKUP = "<a href=//x.test>Cy</a>"


@pytest.fixture
def family(cli):
    chat = family_chat() + message("Ada", LIVE, "fifth", ["crane", "fifth"])
    cli("import", "-", "--group", "family", stdin=chat + message(MARKUP, FIRST, "plumb", ["plumb"]))
    cli("answers", "import", "-", stdin=f"{ANSWERS_CSV}{LIVE},fifth")


def test_with_no_players_it_says_how_to_get_some():
    assert "import FILE" in texts("/players", "message")[0]


def test_the_standings_over_a_range(family):
    ada, ben = rows(f"/players?puzzles={FIRST + 1}-{FIRST + 11}", "standings")
    assert ada[:7] == ["Ada", "11", "11", "3.00", "-1.27", "11", "11"]
    assert (ada[7][:5], ben[7][:5]) == ("CRANE", "SLATE")
    assert "no game in this period" in texts("/players?puzzles=1-2", "notice")[0]
    assert "There is no player" in texts("/players?name=Zed", "message")[0]


def test_the_last_seven_days_end_with_today(family):
    assert f"puzzles={todays_puzzle() - 6}-{newest_puzzle()}" in json.dumps(show("/players")[0])


def test_a_live_game_shows_neither_word_nor_grid_until_it_is_revealed(family):
    page, title = show("/players?name=Ada")
    live, before, *_ = select(page, "recent-game")
    assert title.startswith("Ada")
    assert (select(live, "word"), select(live, "pattern"), len(select(before, "word"))) == (
        [],
        [],
        3,
    )
    assert "fifth" not in json.dumps(page).lower()
    assert texts("/players?name=Ada", "recent-game word", revealed=f"r{LIVE}")[1] == "fifth"


def test_hidden_answers_hide_every_word(family):
    page = json.dumps(show("/players?name=Ada", hide="on")[0]).lower()
    assert not any(word in page for word in ("north", "crane", "fifth"))
    assert "openers are hidden" in page
    assert rows("/players", "standings", hide="on")[0][-1] == "hidden"


def test_the_standings_come_first_and_then_the_openers_of_decoded_days(cli, page):
    chat = "".join(
        f"28/07/2025, 08:00 - Player {at}: {record.share.to_text()}\n"
        for at, record in enumerate(simulate_crowd(FIRST, "plumb", 40, seed=0))
    )
    cli("import", "-", stdin=chat)
    assert {row[-1] for row in rows("/players", "standings")} == {"-"}
    page.goto("/players")
    expect(page.locator(".standings")).to_contain_text("%")


def test_from_the_standings_to_a_profile_and_names_stay_text(family, page, cli):
    page.goto("/players")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.locator("#players-scores .ytick").last).to_contain_text("<a href")
    page.get_by_role("link", name="Ada").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator(".recent-game").first).to_contain_text("2/6")
    page.goto(f"/players?{urlencode({'name': MARKUP})}")
    expect(page.locator("h1")).to_have_text(MARKUP)
    cli("players", "forget", MARKUP)
    expect(page.locator(".message")).to_contain_text("There is no player")
