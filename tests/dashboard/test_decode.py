"""The Decode page: its answers as the server gives them, and then the page in a browser."""

import base64
import gzip
import io
import json
import re
import zipfile

import polars as pl
import pytest
from playwright.sync_api import expect

from bskywordle.collectors.files.limits import MAX_UPLOAD_BYTES
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import puzzle_date, todays_puzzle
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share
from bskywordle.game.words import original_answers
from bskywordle.models.simulation import play_games
from bskywordle.phrases import percent
from bskywordle.store.answers import load_answers, save_answers
from bskywordle.store.shares import crowd_sizes
from bskywordle.store.solves import record_solves
from tests.dashboard.histories import crowd, pasted
from tests.dashboard.rendering import callback, select, text

MARKUP = "<img src=x onerror=alert(1)> **bold** [link](http://example.invalid)"


OPENERS = {"Ada": "crane", "Bo": "moist", "Cy": "adieu", "Di": "plumb", "Eve": "ghost"}
BARE_GRID = "⬛🟨⬛⬛⬛\n🟩🟩🟩🟩🟩"


def message(sender, puzzle, body):
    return f"[{puzzle_date(puzzle)} 08:30] {sender}: {body}\n"


def chat(answers):
    """Each player keeps an opener."""
    return "".join(
        message(name, puzzle, Share(puzzle, tuple(feedback(w, word) for w in game)).to_text())
        for puzzle, word in answers.items()
        for name, opener in OPENERS.items()
        for game in play_games([word], puzzle, opener=opener)
    )


def decoded(content, **choice):
    """A function from a selector to the texts that it finds in the result."""
    source = {"name": "chat.txt", "size": 1, "content": base64.b64encode(content.encode()).decode()}
    inputs = {
        "decode-source.data": source | {"count": 1},
        "decode-view.data": choice | {"count": 2},
    }
    [result] = callback(["decoded.children"], inputs | {"spoilers.data": None})
    return lambda selector: list(map(text, select(result, *selector.split())))


def test_each_grid_has_its_sender_or_the_reason_why_it_was_not_used():
    strays = message("Flo", 1500, BARE_GRID) + message("Gus", 1499, BARE_GRID)
    found = decoded(chat({1499: "vodka", 1500: "fjord"}) + strays)
    assert found("readings game B") == list(OPENERS)
    [unused] = found("unused-grid")
    assert unused.startswith("Flo line ")
    assert unused.endswith(f"{BARE_GRID}Not used: a grid with no Wordle line above it.")


def test_a_paste_of_bare_grids_points_at_each():
    assert len(decoded(f"{BARE_GRID}\n\nand mine\n\n{BARE_GRID}")("unused-grid")) == 2


def test_the_picker_has_dates_and_opens_on_the_day_that_the_command_would():
    old = f"{pasted(1500, 'plumb', 3)}\n\n{pasted(1502, 'vodka', 1)}"
    found = decoded(old)
    assert found("Option") == [
        "30 Jul 2025 · Wordle 1502 · 1 grid",
        "28 Jul 2025 · Wordle 1500 · 3 grids",
    ]
    assert found("headline eyebrow")[0].startswith("Wordle 1500")
    [odd] = found("unused-grid")
    assert re.fullmatch("(?s)Wordle 1,502 .*Not used: a result for another puzzle.", odd)
    today = todays_puzzle()
    found = decoded(f"{pasted(today, 'plumb', 1)}\n\n{pasted(today + 1, 'vodka', 2)}")
    assert found("headline eyebrow")[0].startswith(f"Wordle {today}")


def test_an_upload_of_several_chats_offers_each():
    rows = [
        {"group": group, "sender": f"{group} {at}", "text": record.share.to_text()}
        for group, puzzle in (("Family", 1500), ("Work", 1501))
        for at, record in enumerate(crowd(puzzle, "plumb", 3))
    ]
    assert decoded(json.dumps(rows))("Option") == ["Family", "Work"]
    assert decoded(json.dumps(rows), chat="Work")("game B") == ["Work 0", "Work 1", "Work 2"]


def test_a_crowd_that_no_word_fits_is_said_to_be_so():
    rows = ("22220", "02222", "22022", "20222", "22202", "11111", "21112", "12121")
    art = [Share(1500, (a, b, c, "22222")) for a in rows[5:] for b in rows[:5] for c in rows[4:7]]
    found = decoded("\n\n".join(share.to_text() for share in art))
    assert "no allowed word fits these grids" in found("headline")[0]
    assert found("readings word") == []


def test_earlier_days_teach_the_openers_and_nothing_is_stored(store):
    answers = dict(enumerate(original_answers()[::100], start=1480))
    *earlier, last = answers
    save_answers(store, [Answer(puzzle, answers[puzzle]) for puzzle in earlier], "test")
    found = decoded(chat(answers))
    assert found("headline word") == [answers[last]]
    assert found("notice") == ["The habits of 5 players were learnt from earlier days."]
    assert [game[len(name) :][:5] for name, game in zip(OPENERS, found("game"), strict=True)] == [
        *OPENERS.values()
    ]
    assert (crowd_sizes(store), len(load_answers(store))) == ({}, 23)


@pytest.mark.slow
def test_without_stored_answers_the_sure_days_teach_them():
    found = decoded(chat(dict(enumerate(original_answers()[::60], start=1460))))
    assert "the grids themselves gave the answer" in found("notice")[-1]
    rows = "".join(found("known-openers Tr"))
    assert sum(name + opener.upper() in rows for name, opener in OPENERS.items()) >= 4


@pytest.mark.parametrize("full", [False, True], ids=["empty store", "full store"])
def test_the_page_and_the_command_give_the_same_probabilities(store, cli, tmp_path, full):
    answers = dict(enumerate(original_answers()[5::150], start=1480))
    *earlier, last = answers
    older, newer = earlier[:-4], earlier[-4:]
    if full:
        (tmp_path / "chat.txt").write_text(chat({day: answers[day] for day in older}), "utf-8")
        cli("import", tmp_path / "chat.txt")
        save_answers(store, [Answer(day, answers[day]) for day in older], "test")
    # Two grids leave the last day unsure, so that any difference shows.
    today = "".join(re.findall(r"(?s)\[.*?(?=\[|$)", chat({last: answers[last]}))[:2])
    (tmp_path / "chat.txt").write_text(
        export := chat({d: answers[d] for d in newer}) + today, "utf-8"
    )
    found = decoded(export, puzzle=last)
    done = cli("solve", last, "--from", tmp_path / "chat.txt", "--offline", "--json")
    report = json.loads(done.stdout)
    assert report["regulars"] == 2
    assert report["probability"] < 0.999
    leaders = enumerate(report["candidates"][:8], start=1)
    wanted = [
        f"{rank}. {row['word'].upper()}{percent(row['probability'])}{row['log_likelihood']:,.1f}"
        for rank, row in leaders
    ]
    shown = found("candidates Tbody Tr")
    assert [row[: len(start)] for row, start in zip(shown, wanted, strict=True)] == wanted


@pytest.fixture
def page(page):
    page.goto("/decode")
    return page


def paste(page, text):
    page.get_by_role("textbox").fill(text)
    page.locator("#decode-paste").click()


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def answer(page):
    return page.locator(".headline .word")


def zipped(name, text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


def test_a_paste_is_ranked_and_explained_and_not_stored(page, store):
    paste(
        page,
        pasted(1500, "plumb", 80) + "\n\nWordle 1,500 2/6\n\n⬛🟨⬛⬛⬛\n⬛🟨⬛⬛⬛\n🟩🟩🟩🟩🟩",
    )
    expect(answer(page)).to_have_text("plumb")
    expect(page.locator(".candidates td").first).to_have_text("1. PLUMB")
    expect(page.locator(".unused-grid")).to_contain_text("the score and the rows disagree")
    page.get_by_text("Next ›").click()
    expect(page.locator(".readings .pager")).to_contain_text("80 grids, page 2 of 7")
    words = page.locator(".game").first.locator(".word").all_text_contents()
    rows = crowd(1500, "plumb", 80)[12].share.rows
    assert tuple(feedback(word, "plumb") for word in words) == rows
    assert (crowd_sizes(store), record_solves(store)) == ({}, [])


def test_the_paste_and_the_day_survive_a_reload_and_another_page(page):
    both = f"{pasted(1500, 'plumb', 70)}\n{pasted(1502, 'vodka', 80)}"
    paste(page, both)
    expect(answer(page)).to_have_text("vodka")
    page.get_by_role("combobox").select_option(index=1)
    expect(answer(page)).to_have_text("plumb")
    page.reload()
    expect(answer(page)).to_have_text("plumb")
    page.get_by_role("link", name="About").click()
    expect(answer(page)).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value(both)
    expect(answer(page)).to_have_text("plumb")
    other_tab = page.context.new_page()
    other_tab.goto("/decode")
    expect(other_tab.get_by_role("textbox")).to_have_value("")
    paste(page, f"{pasted(1503, 'fjord', 80)}\n{pasted(1500, 'plumb', 80)}")
    expect(answer(page)).to_have_text("fjord")
    expect(page.locator("select option:checked")).to_contain_text("1503")


def test_files_are_read_as_people_save_them(page):
    def texts(puzzle):
        return [record.share.to_text() for record in crowd(puzzle, "plumb", 80)]

    def export(puzzle):
        return "".join(
            f"[28/07/2025, 08:30] Zoë {at}: {text}\r\n" for at, text in enumerate(texts(puzzle))
        )

    rows = "".join(f'{at};"{text}"\r\n' for at, text in enumerate(texts(1503)))
    files = {
        "chat.txt": export(1500).encode("utf-16"),
        "chat.zip": zipped("_chat.txt", export(1501)),
        "posts.json.gz": gzip.compress(json.dumps([{"text": t} for t in texts(1502)]).encode()),
        "posts.csv": f"Our games\r\n\r\nID;Text\r\n{rows}".encode("utf-8-sig"),
    }
    for puzzle, (name, content) in enumerate(files.items(), 1500):
        upload(page, name, content)
        expect(page.locator(".headline")).to_contain_text(f"Wordle {puzzle}")
        expect(page.locator(".headline")).to_contain_text("of 80 grids")
        expect(answer(page)).to_have_text("plumb")


def test_a_file_is_named_and_stays_until_there_is_a_paste(page):
    upload(page, "chat.txt", pasted(1500, "plumb", 20).encode())
    expect(page.locator("#decoded")).to_contain_text("From the file chat.txt")
    with page.expect_response(
        lambda reply: "decode-source" in (reply.request.post_data or "")
    ) as sent:
        page.locator("#decode-paste").click()
    assert "chat.txt" in sent.value.text()
    paste(page, pasted(1501, "fjord", 20))
    expect(answer(page)).to_have_text("fjord")
    expect(page.locator("#decoded")).not_to_contain_text("chat.txt")


def test_a_file_can_be_dropped(page):
    files = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "chat.txt"));
            return transfer;
        }""",
        pasted(1500, "plumb", 80),
    )
    page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": files})
    expect(answer(page)).to_have_text("plumb")


def test_an_upload_that_cannot_be_used_gets_its_cause(page):
    pl.DataFrame({"text": ["Wordle"]}).write_parquet(parquet := io.BytesIO())
    cases = [
        ("posts.parquet", parquet.getvalue(), "posts.parquet is Parquet"),
        ("large.txt", b"x" * (MAX_UPLOAD_BYTES + 1), "over the limit of 20 MB"),
        ("empty.txt", b"", "nothing in empty.txt"),
        ("bomb.gz", gzip.compress(b"\n" * (MAX_UPLOAD_BYTES + 1)), "bomb.gz"),
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "photo.png"),
        ("old.txt", pasted(1500, "plumb", 5).encode("cp1252", "replace"), "legacy text encoding"),
        ("full.txt", b"no games\n" * (MAX_UPLOAD_BYTES // 9), "Found no Wordle shares"),
    ]
    for name, content, cause in cases:
        upload(page, name, content)
        expect(page.get_by_role("alert")).to_contain_text(cause)
    paste(page, pasted(1500, "plumb", 80))
    expect(answer(page)).to_have_text("plumb")


def test_an_empty_paste_is_asked_for_again(page):
    paste(page, " \n")
    expect(page.get_by_role("alert")).to_contain_text("Paste some shares")


def test_a_bad_record_is_reported_by_line_and_markup_stays_text(page):
    lines = [
        json.dumps({"text": f"{MARKUP}\n{r.share.to_text()}"}) for r in crowd(1500, "plumb", 80)
    ]
    upload(page, MARKUP, "\n".join([*lines[:2], "{" + MARKUP, *lines[2:]]).encode())
    expect(answer(page)).to_have_text("plumb")
    expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}, line 3")
    expect(page.locator("#decoded :is(img, strong, a)")).to_have_count(0)


def test_the_example_says_that_it_is_simulated_and_spares_a_paste(page):
    page.get_by_text("Try an example").click()
    expect(page.get_by_role("textbox")).to_have_value(re.compile("Simulated player 1"))
    expect(page.locator(".headline .badge")).to_have_text("Simulated")
    expect(page.locator(".game")).to_have_count(12)
    paste(page, mine := pasted(1500, "plumb", 3))
    expect(page.locator(".game")).to_have_count(3)
    page.get_by_text("Try an example").click()
    expect(page.locator(".game")).to_have_count(12)
    expect(page.get_by_role("textbox")).to_have_value(mine)


def test_a_long_wait_says_what_the_server_is_doing(page):
    paste(page, chat(dict(enumerate(original_answers()[3::60], start=1460))))
    expect(page.locator("#progress")).to_have_text(re.compile(r"earlier days… \d+%"))
    expect(page.locator(".headline")).to_contain_text("Wordle 1498")
    expect(page.locator("#progress")).to_be_empty()
