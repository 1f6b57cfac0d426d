"""These look at everything that the server sends, and not only at what is on screen."""

import json
import re

import pytest
from playwright.sync_api import expect

from bskywordle.dashboard.visit import read_spoilers
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import live_puzzles, newest_puzzle
from bskywordle.store.answers import save_answers
from tests.dashboard.histories import LIVE, add_day, add_four_days, add_result, day_details, pasted
from tests.dashboard.rendering import race_frames, rows, show, texts
from tests.store.made_up import offensive_word


@pytest.fixture
def was_sent(page):
    """Whether a word has reached the browser in a page, an answer to a callback or a download."""
    bodies = []

    def relay(route):
        response = route.fetch()
        bodies.append(response.text())
        route.fulfill(response=response)

    page.context.route(lambda url: not re.search("/_dash-component-suites/|/assets/", url), relay)

    def search(word):
        bodies.append(page.request.get("/history.csv").text())
        return any(re.search(rf"\b{word}\b", body, re.IGNORECASE) for body in bodies)

    return search


def test_a_live_puzzles_words_wait_until_the_reader_asks(page, store, was_sent):
    details = add_day(store, LIVE, "nymph", truth="glyph", runner_up="lymph")
    words = {"glyph", "lymph", *(candidate["word"] for candidate in details.candidates[:3])}
    for path in ("/", "/?sort=answer&result=wrong", "/puzzle", f"/puzzle/{LIVE}?rival=3"):
        page.goto(path)
        expect(page.get_by_text("Show the answer").first).to_be_visible()
    assert not any(map(was_sent, words))
    page.get_by_text("Show the answer").press("Enter")
    expect(page.locator(".headline .word")).to_have_text("nymph")
    expect(page.locator(".headline")).to_be_focused()
    assert all(map(was_sent, words))
    assert "nymph" not in page.url + page.title().lower()


def everything_about(puzzle):
    return json.dumps([show("/"), show(f"/puzzle/{puzzle}"), race_frames(puzzle)]).lower()


def test_a_search_does_not_confirm_a_hidden_word(store):
    add_result(store, LIVE, "plumb")
    assert "No solve fits" in texts("/?find=plumb", "ledger")[0]


def test_a_past_days_page_does_not_depend_on_a_live_word(store):
    add_day(store, 1500, "plumb", truth="plumb", probability=0.6)
    before = show("/puzzle/1500")
    save_answers(store, [Answer(LIVE, day_details().candidates[1]["word"])], "test")
    assert show("/puzzle/1500") == before


def test_a_second_answer_is_kept_back_while_the_next_puzzle_is_live(store):
    last = live_puzzles()[0] - 1
    word = add_day(store, last, "plumb").candidates[1]["word"]
    second = {"second_answer": {"word": word, "fraction": 0.3}}
    add_day(store, last, "plumb", truth="plumb", details=second)
    add_day(store, 1500, "plumb", truth="plumb", details=second)
    assert f"fit {word.upper()} instead" in texts("/puzzle/1500", "notice")[0]
    assert "30% of the grids fit another word" in texts(f"/puzzle/{last}", "notice")[0]
    named = [texts(f"/puzzle/{last}", part) for part in ("headline", "chips", "H2", "candidates")]
    assert word not in str([named, race_frames(last), rows("/", "solves")[0]]).lower()


def test_a_wrong_first_choice_that_may_be_the_next_days_word_is_hidden(store):
    last = live_puzzles()[0] - 1
    second = {"second_answer": {"word": "query", "fraction": 0.3}}
    add_day(store, last, "plumb", truth="query", details=second)
    assert "plumb" not in everything_about(last)
    assert texts(f"/puzzle/{last}", "headline word", revealed=f"r{last}") == ["plumb"]


def test_an_offensive_word_that_an_earlier_release_stored_is_not_shown(store):
    word = offensive_word()
    first, second, *others = day_details().candidates
    details = {
        "candidates": [first, second | {"word": word}, *others],
        "second_answer": {"word": word, "fraction": 0.3},
        "ranking": None,
    }
    add_day(store, 1500, "plumb", truth="plumb", probability=0.6, runner_up=word, details=details)
    assert word not in everything_about(1500)
    assert texts("/puzzle/1500", "comparison H2") == [
        f"Why PLUMB and not {others[0]['word'].upper()}"
    ]


def test_the_switch_hides_the_archive_too(page, store, was_sent):
    add_four_days(store)
    page.goto("/about")
    page.get_by_role("switch", name="Hide answers").click()
    for path in ("/", "/puzzle/1501", "/puzzle/1500"):
        page.goto(path)
        expect(page.get_by_text("Show the answer").first).to_be_visible()
    assert not any(map(was_sent, ["quart", "vodka", "fjord"]))
    page.get_by_text("Show the answer").click()
    expect(page.locator(".headline .word")).to_have_text("plumb")
    assert not any(map(was_sent, ["quart", "vodka", "fjord"]))


def test_the_switch_takes_back_what_was_revealed(page, store):
    add_day(store, LIVE, "nymph")
    page.goto("/")
    page.get_by_text("Show the answer").click()
    expect(page.locator(".solves")).to_contain_text("NYMPH")
    page.get_by_role("switch", name="Hide answers").click()
    expect(page.locator("main")).not_to_contain_text("nymph", ignore_case=True)


def test_the_race_is_withheld_if_the_switch_is_on_by_then(store):
    add_day(store, 1500, "plumb")
    assert race_frames(1500, hide="on") == {}
    assert race_frames(1500, hide="on", revealed="r1500")


def test_decode_keeps_a_live_answer_back(page, was_sent):
    page.goto("/decode")
    page.get_by_label("Shares").fill(pasted(LIVE, "nymph", 80))
    page.locator("#decode-paste").click()
    expect(page.locator(".readings .pattern").first).to_be_visible()
    assert not was_sent("nymph")
    page.get_by_text("Show the answer").click()
    expect(page.locator(".headline .word")).to_have_text("nymph")


def test_asking_for_one_answer_is_not_asking_for_another():
    newest = newest_puzzle()
    spoilers = read_spoilers({"bskywordle-revealed": f"s{newest}.r7"})
    assert not spoilers.hides(newest, simulated=True)
    assert spoilers.hides(newest)
    assert not spoilers.hides(newest - 3)
