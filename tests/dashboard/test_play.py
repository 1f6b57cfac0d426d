import pytest
from playwright.sync_api import expect


@pytest.fixture(autouse=True)
def _open(page):
    page.goto("/play")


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


def review(page, answer=""):
    page.get_by_placeholder("The answer, if you lost").fill(answer)
    page.get_by_role("button", name="Review").click()


def test_coloured_tiles_give_the_published_advice(page):
    play_train(page)
    page.get_by_role("button", name="Elimination").click()
    expect(page.locator(".advice tbody tr").first).to_contain_text("1.8537%")
    assert set(page.locator(".pick").all_inner_texts()[:2]) == {"TORSE", "TORES"}
    page.get_by_role("button", name="TOWER").click()
    expect(tiles(page)).to_have_text(list("traintower"))
    expect(tiles(page).nth(5)).to_have_accessible_name("T green")
    expect(tiles(page).nth(9)).to_have_accessible_name("R yellow")
    page.get_by_text("Undo").click()
    expect(tiles(page)).to_have_text(list("train"))
    page.get_by_text("Clear").click()
    expect(page.locator(".left h2")).to_have_text("14,855 words left")


def test_hard_mode_suggests_only_legal_guesses(page):
    play_train(page)
    page.get_by_role("switch", name="Hard mode").click()
    expect(page.get_by_role("switch", name="Hard mode")).to_be_checked()
    words = page.locator(".pick").all_inner_texts()
    assert words
    assert all(word.startswith("T") and "R" in word for word in words)


def test_an_unknown_word_and_a_clash_are_named(page):
    page.get_by_placeholder("Type a guess").fill("zzzzz")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_role("alert")).to_contain_text("ZZZZZ is not a word")
    play_train(page)
    add(page, "tower")
    tiles(page).nth(5).click()
    expect(page.get_by_role("alert")).to_contain_text("TRAIN")


def test_a_won_game_is_reviewed_from_its_words_alone(page):
    add(page, "train", "horse", "tower")
    review(page)
    expect(page.locator(".review h2")).to_have_text("TOWER, won in 3")
    expect(page.locator(".turns tbody td:nth-child(2)")).to_have_text(["65", "5", "1"])
    expect(page.locator(".review")).to_contain_text("HORSE ignored a clue: letter 1 is T")
    page.get_by_text("Undo").click()
    expect(page.locator(".review")).to_have_count(0)


def test_a_lost_game_needs_its_answer(page):
    review(page)
    expect(page.get_by_role("alert")).to_contain_text("Enter the game's guesses first")
    add(page, "slate", "night", "might", "fight", "right", "tight")
    page.get_by_placeholder("Type a guess").fill("light")
    page.keyboard.press("Enter")
    expect(page.locator("#play-refusal")).to_contain_text("The board is full")
    review(page, "LIGHT")
    expect(page.locator(".review h2")).to_have_text("LIGHT, lost")
