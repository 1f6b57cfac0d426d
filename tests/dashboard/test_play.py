"""The Play page: its answers as the server gives them, and then the board in a browser."""

import re

import pytest
from playwright.sync_api import expect

from bskywordle.game.answers import Answer
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.offensive import is_offensive
from bskywordle.game.rules import feedback
from bskywordle.game.words import original_answers
from bskywordle.phrases import counted
from bskywordle.play import Turn, read_clues
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares
from tests.dashboard.histories import crowd
from tests.dashboard.rendering import callback, text

COLOURS = ["grey", "yellow", "green"]


def inputs(*rows, hard=False, review=None, **boxes):
    rows = [{"guess": row[:5], "pattern": row[6:]} for row in rows]
    board = {"rows": rows, "rank": "slot", "hard": hard, "all_words": False, "boxes": boxes}
    return {"play-board.data": board | {"review": review}, "spoilers.data": None}


def advised(*rows, **boxes):
    names = "advice", "left", "sacrifices"
    parts = callback([f"play-{name}.children" for name in names], inputs(*rows, **boxes))
    return dict(zip(names, map(text, parts), strict=True))


def test_no_offensive_word_is_shown():
    shown = advised(green="i2,t3")
    words = re.findall("[A-Z]{5}", "".join(shown.values()))
    assert len(words) > 100
    assert not any(map(is_offensive, words))


def test_an_offensive_word_that_fits_is_counted_as_not_shown():
    left = advised("train=21000")["left"]
    assert "Not shown: 2 offensive words." in left
    assert "more" not in left


def hinted(given, **boxes):
    outputs = ["play-hints.children", "play-given.data"]
    return callback(outputs, {"play-given.data": given} | inputs(**boxes))


def test_yesterdays_hints_are_not_given_for_today(store):
    add_shares(store, crowd(todays_puzzle(), "plumb", 20))
    given = {"asked": 3, "hints": [], "puzzle": todays_puzzle() - 1}
    assert hinted(given) == [None, {"asked": 0, "hints": []}]


def test_without_grids_no_hint_is_likelier_wrong_than_right():
    shown, kept = hinted({"asked": 5, "hints": []}, puzzle="1500")
    assert all(hint["probability"] >= 0.5 for hint in kept["hints"])
    assert "more likely be wrong than right" in text(shown)
    assert "bskywordle collect 1500" in text(shown)
    assert kept["asked"] == text(shown).count("% sure")


@pytest.mark.parametrize(
    ("rows", "boxes", "cause"),
    [
        (["train=21000", "crane=20000"], {}, "TRAIN says that letter 1 is T, but CRANE says"),
        (["train=21000", "tower=20001", "toper=22000"], {}, "Check their colours"),
        (["crane=22222", "slate=00202"], {}, "CRANE won the game"),
        (["train=21000"], {"green": "t"}, "as in t1,w3"),
        (["train=21000"], {"grey": "t"}, "grey t says that"),
    ],
)
def test_a_board_that_no_word_fits_gets_its_cause_and_no_advice(rows, boxes, cause):
    shown = advised(*rows, **boxes)
    assert cause in shown["advice"]
    assert "Next guess" not in shown["advice"]
    assert shown["left"] == shown["sacrifices"] == ""


def test_it_says_that_earlier_answers_help_until_it_has_them(store):
    loose = {"grey": "ain", "green": "t1", "yellow": "r2"}
    assert re.search("^65 words left.*bskywordle answers sync", advised(**loose)["left"])
    words = original_answers()[: todays_puzzle() - 2]
    save_answers(store, [Answer(*pair) for pair in enumerate(words)], "test")
    assert "answers sync" not in advised(**loose)["left"]


@pytest.fixture
def page(page):
    page.goto("/play")
    expect(page.locator(".pick").first).to_be_visible()
    return page


def tiles(page):
    return page.locator(".board button:enabled")


def add(page, *words):
    for word in words:
        before = tiles(page).count()
        page.get_by_placeholder("Type a guess").fill(word)
        page.keyboard.press("Enter")
        expect(tiles(page)).to_have_count(before + 5)


def play_train(page):
    add(page, "TRAIN")
    tiles(page).nth(0).dblclick()
    tiles(page).nth(1).click()
    expect(tiles(page)).to_have_class(["green", "yellow", "grey", "grey", "grey"])
    expect(page.locator(".left h2")).to_have_text("65 words left")


def colour(page, row, pattern):
    for place, wanted in enumerate(pattern):
        tile = tiles(page).nth(5 * row + place)
        for _ in range((int(wanted) - COLOURS.index(tile.get_attribute("class"))) % 3):
            tile.click()


def review(page, answer="", button="Review"):
    page.get_by_placeholder("The answer, if you lost").fill(answer)
    page.get_by_role("button", name=button, exact=True).click()


def test_coloured_tiles_give_the_published_advice(page):
    play_train(page)
    page.get_by_role("button", name="Elimination").click()
    expect(page.locator(".advice tbody tr").first).to_contain_text("1.8537%")
    assert set(page.locator(".pick").all_inner_texts()[:2]) == {"TORSE", "TORES"}
    page.get_by_role("button", name="TOWER").dblclick(delay=300)
    expect(tiles(page)).to_have_text(list("traintower"))
    expect(tiles(page).nth(5)).to_have_accessible_name("T green")
    expect(tiles(page).nth(9)).to_have_accessible_name("R yellow")
    page.get_by_text("Undo").click()
    expect(tiles(page)).to_have_text(list("train"))
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".left h2")).to_have_text("14,855 words left")


def test_hard_mode_suggests_only_legal_guesses(page):
    play_train(page)
    page.get_by_role("switch", name="Hard mode").click()
    expect(page.locator(".pick")).to_have_text([re.compile("^T.*R")] * 8)
    add(page, "tower")
    page.get_by_role("button", name="I won").click()
    expect(page.locator(".advice h2")).to_have_text("Solved")
    expect(page.get_by_role("switch", name="Hard mode")).to_be_checked()
    expect(page.locator(".sacrifices")).to_contain_text("The game is over")
    page.get_by_placeholder("Type a guess").fill("moist")
    page.keyboard.press("Enter")
    expect(page.locator("#play-refusal")).to_contain_text("The game is won")


def test_an_unknown_word_and_a_clash_are_named(page):
    page.get_by_placeholder("Type a guess").fill("zzzzz")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_role("alert")).to_contain_text("ZZZZZ is not a word")
    expect(tiles(page)).to_have_count(0)
    play_train(page)
    add(page, "tower")
    tiles(page).nth(5).click()
    expect(page.locator(".advice")).to_contain_text("Two clues clash: TRAIN")


def test_a_won_game_is_reviewed_from_its_words_alone(page):
    add(page, "train", "horse", "tower")
    review(page, button="Review by the words alone")
    expect(tiles(page).last).to_have_class("green")
    expect(page.locator(".review h2")).to_have_text("TOWER, won in 3 (assumed)")
    expect(page.locator(".turns tbody td:nth-child(2)")).to_have_text(["65", "5", "1"])
    expect(page.locator(".review")).to_contain_text("HORSE ignored a clue: letter 1 is T")
    page.get_by_text("Undo").click()
    expect(page.locator(".review")).to_have_count(0)


def test_a_game_is_won_only_by_a_green_row(page):
    add(page, "crane", "moist")
    review(page)
    expect(page.get_by_role("alert")).to_contain_text("This game is not finished")
    page.get_by_role("button", name="Clear").click()
    add(page, "slate")
    colour(page, 0, "00110")
    add(page, "match")
    colour(page, 1, "02222")
    add(page, "patch", "batch", "hatch", "catch")
    page.get_by_placeholder("Type a guess").fill("watch")
    page.keyboard.press("Enter")
    expect(page.locator("#play-refusal")).to_contain_text("The board is full")
    review(page)
    expect(page.get_by_role("alert")).to_contain_text("did not win. Give the answer")
    review(page, "WATCH")
    for _ in range(2):
        expect(page.locator(".review h2")).to_have_text("WATCH, lost")
        page.reload()


def test_following_the_first_choice_to_a_repeated_answer_scores_100(page, store):
    save_answers(store, [Answer(900, "match")], "test")
    page.reload()
    played = []
    while "match" not in played:
        turns = [Turn(guess, feedback(guess, "match")) for guess in played]
        left = counted(len(read_clues(turns).words_left()), "word")
        expect(page.locator(".advice .badge")).to_have_text(left)
        played.append(page.locator(".pick").first.inner_text().lower())
        page.locator(".pick").first.click()
        expect(tiles(page)).to_have_count(5 * len(played))
        colour(page, len(played) - 1, feedback(played[-1], "match"))
    page.get_by_role("button", name="See how you played").click()
    expect(page.locator(".review h2")).to_have_text(f"MATCH, won in {len(played)}")
    expect(page.locator(".review .stat b").first).to_have_text("100")
    expect(page.locator(".review .badge")).to_have_text(f"Wordle {todays_puzzle()}")


def test_the_last_word_left_is_not_offered_twice(page):
    add(page, "queer")
    colour(page, 0, "22201")
    page.get_by_placeholder("Green letters").fill("y5")
    expect(page.locator(".left h2")).to_have_text("1 word left")
    add(page, "query")
    expect(page.locator(".advice h2")).to_have_text("No advice yet")
    page.get_by_text("Undo").click()
    page.get_by_role("button", name="QUERY").click()
    expect(page.locator(".advice h2")).to_have_text("Solved")


def test_a_switch_brings_back_obscure_words_and_marks_them(page):
    expect(page.locator(".advice .obscure")).to_have_count(0)
    page.get_by_role("switch", name="Advise obscure words too").click()
    expect(page.locator(".advice tbody tr").first).to_contain_text("obscure")
    expect(page.get_by_role("switch", name="Advise obscure words too")).to_be_checked()


def test_fast_typing_loses_no_letter(page):
    page.get_by_placeholder("Type a guess").click()
    page.keyboard.type("crane\nzzzzz\nmoist\nbulky\nfj")
    expect(tiles(page)).to_have_text(list("cranemoistbulky"))
    expect(page.get_by_placeholder("Type a guess")).to_have_value("fj")


def test_a_broken_hard_mode_rule_stays_marked(page):
    page.get_by_role("switch", name="Hard mode").click()
    play_train(page)
    add(page, "house", "toper")
    expect(page.locator(".board .broken")).to_have_text(["house"])
    expect(page.get_by_role("alert")).to_contain_text("Hard mode would refuse HOUSE: TRAIN")
    page.get_by_role("switch", name="Hard mode").click()
    expect(page.locator(".board .broken")).to_have_count(0)


def test_the_advice_catches_up_when_the_connection_returns(page, faults):
    page.context.set_offline(True)
    add(page, "train")
    colour(page, 0, "21000")
    expect(page.locator(".offline-banner")).to_be_visible()
    expect(page.locator(".left h2")).to_have_text("14,855 words left")
    page.context.set_offline(False)
    expect(page.locator(".left h2")).to_have_text("65 words left")
    faults.clear()  # The requests that failed.


def test_the_game_survives_a_reload_and_back_until_it_is_cleared(page):
    play_train(page)
    page.get_by_role("switch", name="Hard mode").click()
    page.get_by_placeholder("Grey letters").fill("s")
    expect(page.locator(".left h2")).not_to_have_text("65 words left")
    left = page.locator(".left h2").inner_text()
    page.reload()
    page.get_by_role("link", name="About").click()
    expect(tiles(page)).to_have_count(0)
    page.go_back()
    expect(tiles(page)).to_have_class(["green", "yellow", "grey", "grey", "grey"])
    expect(page.locator(".left h2")).to_have_text(left)
    expect(page.get_by_role("switch", name="Hard mode")).to_be_checked()
    expect(page.get_by_placeholder("Grey letters")).to_have_value("s")

    review(page, "tower")
    page.get_by_placeholder("Type a guess").fill("zzz")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_count(2)
    page.get_by_role("button", name="Clear").click()
    for _ in range(2):
        expect(page.locator(".left h2")).to_have_text("14,855 words left")
        expect(page.get_by_role("alert")).to_have_count(0)
        for box in page.locator("main textarea").all():
            expect(box).to_have_value("")
        page.reload()


def test_sacrifice_words_and_hints_that_name_no_word(page, store):
    add_shares(store, crowd(todays_puzzle(), "plumb", 80))
    page.get_by_placeholder("Letters to test").fill("wnfr")
    page.get_by_placeholder("Positions, such as").fill("t1")
    expect(page.locator(".sacrifices tbody tr").first).to_have_text(re.compile("^FROWN.*4$"))
    page.get_by_role("button", name="FROWN").click()
    expect(tiles(page)).to_have_text(list("frown"))
    for hint in ("It has one vowel", "No letter repeats"):
        page.get_by_role("button", name="Give me a hint").click()
        expect(page.locator(".hints li").last).to_contain_text(hint)
    expect(page.locator(".hints")).to_contain_text("Weighed by 80 simulated grids")
    expect(page.locator(".pick").first).not_to_have_text("PLUMB")
    given = page.locator(".hints li").all_inner_texts()
    add(page, "slate")
    colour(page, 1, "02000")
    page.reload()
    expect(page.locator(".hints li")).to_have_text(given)
    page.get_by_placeholder("Puzzle or date").fill("2025-07-28")
    expect(page.locator(".hints li")).to_have_count(0)
    page.get_by_role("button", name="Give me a hint").click()
    expect(page.locator(".hints")).to_contain_text("No grids of Wordle 1500 are stored")


def test_on_a_phone_the_advice_is_in_view(page):
    page.set_viewport_size({"width": 375, "height": 667})
    play_train(page)
    add(page, *["train"] * 4)
    expect(page.locator(".advice .badge")).to_have_text("65 words")
    expect(page.locator(".pick").first).to_be_in_viewport(ratio=1)


def test_the_review_fits_a_small_phone(page):
    page.set_viewport_size({"width": 320, "height": 568})
    add(page, "mummy", "whomp")
    review(page, button="Review by the words alone")
    expect(page.locator(".review h2")).to_contain_text("WHOMP")
    assert page.locator(".review .scrolls").evaluate("box => box.scrollWidth <= box.clientWidth")
