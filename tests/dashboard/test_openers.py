from playwright.sync_api import expect

from bskywordle.game.offensive import is_offensive
from bskywordle.game.words import original_answers
from tests.dashboard.rendering import rows, select, show, text

SHOWN = sum(not is_offensive(word) for word in original_answers())


def test_a_misspelt_word_stays_in_its_box():
    page, _ = show("/openers?word=slatw")
    assert select(page, "Textarea")[0]["props"]["children"] == "slatw"
    assert "SLATW is not a word" in text(select(page, "notice"))


def test_several_words_are_compared_as_the_command_compares_them(cli):
    printed = [
        " ".join(line.split()) for line in cli("openers", "slate", "roate").stdout.split("\n")
    ]
    compared = rows("/openers?word=slate,+ROATE", "comparison")
    assert compared[3][::2] == ["Expected words left", "60.42 #1"]
    assert all(" ".join(row) in printed for row in compared)


def trace(page, figure):
    plot = page.locator(f"#openers-{figure} .js-plotly-plot:has(.xtick)")
    return plot.evaluate("plot => plot.data[0]")


def test_the_studies_give_the_published_figures(page):
    page.goto("/openers")
    expect(page.locator(".profile .word")).to_have_text("slate")
    expect(page.locator(".profile .stat b")).to_contain_text(["1,437", "2,094", "51"])
    first_letters = trace(page, "letters")["z"][0]
    assert (first_letters[0], first_letters[2]) == (141, 198)
    assert sum(trace(page, "scores")["y"]) == SHOWN
    assert sum(trace(page, "left")["y"]) == 2315
    assert all(3.5 < guesses < 5 for guesses in trace(page, "mixes")["z"])
    for figure in ("guesses", "wins"):
        expect(page.locator(f"#openers-{figure} .point")).to_have_count(SHOWN + 1)


def test_a_ranking_leads_to_a_profile(page):
    page.goto("/openers")
    expect(page.locator(".ranking tbody tr").first).to_contain_text("ROATE60.42")
    page.get_by_role("link", name="Entropy").click()
    expect(page.locator(".ranking tbody")).to_contain_text("SOARE5.886")
    page.get_by_role("link", name="SOARE").click()
    expect(page.locator(".profile .word")).to_have_text("soare")
    expect(page.locator(".profile")).to_contain_text("5.886Entropy in bits #")


def test_a_typed_word_is_profiled_or_refused(page):
    page.goto("/openers")
    page.get_by_placeholder("A word, or several").fill("RAISE")
    page.keyboard.press("Enter")
    expect(page.locator(".profile .word")).to_have_text("raise")
    expect(page.locator(".groups b").first).to_have_text("168")
    page.get_by_placeholder("A word, or several").fill("<b>x")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("alert")).to_contain_text("'<b>x' is not a word of five letters")
    expect(page.get_by_placeholder("A word, or several")).to_have_value("<b>x")
