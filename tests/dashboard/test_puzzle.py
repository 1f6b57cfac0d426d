import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from bskywordle.collectors.keys import account_token
from bskywordle.dashboard.tiles import colour_names
from bskywordle.game.answers import Answer
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.game.words import allowed_words, original_answers
from bskywordle.jobs.solve.crowd import Day, Decoding, solve_day
from bskywordle.models.decoding import decode
from bskywordle.models.findings import MISFIT_CAUSES
from bskywordle.phrases import small_percent
from bskywordle.plots.style import GREEN, RED, faded
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares, load_crowd
from tests.dashboard.histories import add_day, add_four_days, add_result, crowd, day_details
from tests.dashboard.rendering import callback, race_frames, rows, select, show, text, texts


def shares(size=80):
    return [record.share for record in crowd(1500, "plumb", size)]


def patterns(url, kind="seen"):
    found = select(show(url)[0], kind)
    return {
        one["props"]["data-pattern"]: (int(one["props"]["data-count"]), text(one)) for one in found
    }


def test_it_shows_the_stored_candidates_with_every_feature_explained(store):
    details = add_day(store, 1500, "plumb", truth="plumb")
    page, _ = show("/puzzle/1,500")
    words = [f"{n}. {row['word'].upper()}" for n, row in enumerate(details.candidates[:8], 1)]
    assert [
        text(select(row, "Td")[0]) for row in select(page, "candidates", "Tbody", "Tr")
    ] == words
    meanings = list(map(text, select(page, "candidates", "Dd")))
    assert len(meanings) == len(set(details.candidates[0]) - {"word"})
    assert all(meanings)
    assert text(select(page, "rejections", "stat")) == "3a clone or another game"


def test_every_pattern_has_its_count_and_guesses_that_give_it(store):
    add_day(store, 1500, "plumb")
    shown = patterns("/puzzle/1500")
    seen = Counter(row for share in shares() for row in share.rows if row != "22222")
    assert {pattern: count for pattern, (count, _) in shown.items()} == seen
    for pattern, (_, words) in shown.items():
        assert {feedback(word, "plumb") for word in words.lower().split()} == {pattern}


def test_a_chosen_word_has_the_patterns_that_it_cannot_give_outlined(store):
    details = add_day(store, 1500, "plumb")
    place = max(range(2, 8), key=lambda at: details.candidates[at]["impossible_pattern_count"])
    word, url = details.candidates[place]["word"], f"/puzzle/1500?rival={place + 1}"
    impossible = set(details.pattern_counts) - {feedback(guess, word) for guess in allowed_words()}
    assert impossible
    assert set(patterns(url, "impossible")) == impossible
    assert texts(url, "comparison H2") == [f"Why PLUMB and not {word.upper()}"]


@pytest.mark.parametrize(("rank", "format_1"), [(3, False), (12, False), (90, False), (90, True)])
def test_a_wrong_day_is_compared_with_the_true_answer(store, rank, format_1):
    truth = decode(shares()).candidates[rank - 1]
    word = truth.word.upper()
    add_day(store, 1500, "plumb", truth=truth.word, details={"ranking": None} if format_1 else {})
    page, _ = show("/puzzle/1500")
    remark = text(select(page, "headline", "wrong")[-1])
    assert remark.startswith(f"Wrong: the answer was {word}.")
    assert f"had rank {rank}, at {small_percent(truth.probability)}." in remark
    assert ("decoding the grids again" in remark) == format_1
    assert text(select(page, "comparison", "H2")[0]) == f"Why PLUMB and not {word}"
    assert text(select(page, "comparison", "on")) == word
    assert f"{rank}. {word}" in text(select(page, "candidates"))
    played = [text(tiles) for tiles in select(page, "readings", "word")]
    assert truth.word in played
    assert played[-1] != "plumb"


def test_a_misfit_is_told_in_plain_words_with_its_cause(store):
    add_result(store, 1500, probability=0.01, misfit=0.97, misfit_cause="not_played")
    for url, card in (("/", "brief"), ("/puzzle/1500", "headline")):
        [notice] = texts(url, f"{card} warning")
        assert "no allowed word fits these grids" in notice
        assert "97.0%" in notice
        assert MISFIT_CAUSES["not_played"] in notice
        assert "sure" not in texts(url, card)[0]


def test_it_lists_trials_and_former_records(store):
    add_result(store, 1500, "plumb", answer="plump")
    add_result(store, 1500, answer="thumb", method="score")
    add_result(store, 1500, replace_record=True)
    assert texts("/puzzle/1500", "headline badge") == ["Right", "Replaced"]
    assert [row[1:4] for row in rows("/puzzle/1500", "trials")] == [
        ["Earlier solve", "PLUMP", "Wrong"],
        ["Trial", "THUMB", "Wrong"],
    ]
    assert {row[2] for row in rows("/puzzle/1500", "trials", hide="on")} == {"hidden"}


def test_the_race_ends_on_the_stored_result_whatever_a_decode_gives_now(store):
    first, second, *others = day_details().candidates
    stored = [second | {"probability": 0.7}, first | {"probability": 0.2}, *others]
    add_day(store, 1500, "plumb", answer=second["word"], details={"candidates": stored})
    add_shares(store, crowd(1500, "query", 90))
    store.execute("UPDATE shares SET simulated = 0")
    frames = race_frames(1500)
    assert (min(frames), max(frames)) == (1, 80)
    assert frames[80][0][:2] == [f"{second['word'].upper()} 70.0%", "PLUMB 20.0%"]


@pytest.mark.slow
def test_it_explains_the_grids_that_the_solve_used_and_no_others(store):
    add_shares(store, (replace(r, key=f"before {r.key}") for r in crowd(1500, "query", 90)))
    store.execute("UPDATE shares SET simulated = 0")
    add_day(store, 1500, "plumb", truth="plumb")
    page, _ = show("/puzzle/1500", hide="on")
    assert select(page, "caveat") == []
    shown = [one["props"]["aria-label"] for one in select(page, "game", "pattern")]
    assert shown == [colour_names(row) for share in shares()[:8] for row in share.rows]


@pytest.mark.slow
def test_the_explanation_allows_for_a_shared_opener(store):
    games = [
        (feedback("humor", "plumb"), *share.rows) for share in shares(40) if len(share.rows) < 5
    ]
    agreed = [Share(1500, rows) for rows in games]
    add_shares(store, (ShareRecord(str(n), share, "test") for n, share in enumerate(agreed)))
    solve_day(store, Day(agreed), Decoding())
    [note] = [one for one in texts("/puzzle/1500", "headline notice") if "share an opener" in one]
    _, guesses = patterns("/puzzle/1500")[games[0][0]]
    assert note.endswith(f"probably {guesses.split()[0]}.")


@pytest.mark.slow
def test_a_known_opener_is_explained_but_not_published_nor_shown_while_hidden(store, cli, tmp_path):
    answers = dict(enumerate([*original_answers()[::120], "plumb"], start=1480))
    token, last = account_token("did:plc:ann"), max(answers)
    for puzzle, word in answers.items():
        for player, opener in (("Ann <i>", "slate"), (token, "crony")):
            share = Share(puzzle, (feedback(opener, word), "22222"), player=player)
            who = {"account": token} if player == token else {"sender": player}
            add_shares(store, [ShareRecord(f"{puzzle}{player}", share, "test", **who)])
    save_answers(store, [Answer(*pair) for pair in answers.items()], "test")
    solve_day(store, Day(load_crowd(store, last)), Decoding())
    url = f"/puzzle/{last}"
    left = sum(feedback("slate", word) == feedback("slate", "plumb") for word in allowed_words())
    known = {row[0]: row for row in rows(url, "known-openers")}
    assert {name: row[2][:5].lower() for name, row in known.items()} == {
        "Ann <i>": "slate",
        "A regular": "crony",
    }
    assert known["Ann <i>"][3].startswith(f"{14855 - left:,} words")
    assert "share an opener" not in str(show(url))
    assert texts(url, "readings word")[::2] == ["slate", "crony"]
    assert token not in str(show(url))
    assert not re.search("Ann|(?i:slate)", str(show(url, hide="on")))
    cli("publish", tmp_path / "site")
    page = (tmp_path / f"site/puzzle/{last}.html").read_text("utf-8")
    assert not re.search(f"Ann |{token}|usual openers show|CRONY: ", page)
    assert "the evidence below leaves them out" in page
    assert "leaves them out" not in str(show(url))


def test_the_races_earlier_frames_have_the_solves_method_and_answers(store, monkeypatch):
    add_shares(store, crowd(1500, "plumb", 3))
    store.execute("UPDATE shares SET simulated = 0")
    save_answers(store, [Answer(1490, "crane"), Answer(1492, "slate")], "test")
    solve_day(store, Day(shares(3)), Decoding("rerank", min_count=2))
    save_answers(store, [Answer(1491, "query")], "test")
    calls = []

    def watched(crowd, **options):
        calls.append((options["method"], options["min_count"], options["past_answers"]))
        return decode(crowd, **options)

    monkeypatch.setattr("bskywordle.models.race.decode", watched)
    assert list(race_frames(1500)) == [1, 2, 3]
    assert calls == [("rerank", 2, {1490: "crane", 1492: "slate"})] * 2


def test_the_race_plays_by_keyboard(page, store):
    add_day(store, 1500, "plumb", 300)
    page.goto("/puzzle/1500")
    page.locator(".race summary").press("Enter")
    place, leaders = page.locator("#race [aria-pressed=true]"), page.locator("#race .bartext")
    expect(place).to_have_text("300")
    expect(leaders).to_have_count(14)
    expect(page.locator("#race .xy .bartext").first).to_contain_text("PLUMB")
    last = sorted(leaders.all_text_contents())
    page.locator("#race").get_by_role("button", name="Play").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(place).to_have_text("1")
    expect(page.locator("#race .xy .bartext", has_text=">99.9%")).to_have_count(0)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(place).to_have_text("300")
    page.wait_for_timeout(1000)  # The last transition.
    assert sorted(leaders.all_text_contents()) == last


def test_it_starts_at_the_latest_puzzle_and_steps_back_by_keyboard(page, store):
    add_four_days(store)
    page.goto("/puzzle")
    expect(page).to_have_title("Wordle 1503 · bskywordle")
    page.get_by_text("‹ 1502").press("Enter")
    expect(page.locator(".headline")).to_contain_text("The decoder is unsure")
    expect(page.get_by_text("‹ 1501")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_contain_text("the answer was QUART.")
    expect(page).to_have_title("Wordle 1501 · bskywordle")
    page.locator(".comparison .chips a").nth(1).click()
    expect(page).to_have_url(re.compile(r"\?rival=3$"))
    expect(page.locator(".comparison .chips a").nth(1)).to_have_attribute("aria-current", "true")


def test_the_race_of_a_missed_day_has_the_true_answer_in_green(store):
    truth = day_details().candidates[1]["word"]
    add_day(store, 1500, "plumb", truth=truth)
    [graph] = select(callback(["race.children"], {"race-wanted.data": 1}), "Graph")
    chances = graph["props"]["figure"]["data"][0]
    colours = dict(zip(chances["ids"], chances["marker"]["color"], strict=True))
    assert (colours[truth], colours["plumb"]) == (faded(GREEN, 0.6), faded(RED, 0.5))


def test_a_chats_solve_has_a_page_of_its_own_and_is_not_published(store, cli, tmp_path):
    add_result(store, 1499, answer="query", group="Family")
    add_result(store, 1500, answer="vodka", group="Family")
    assert texts("/puzzle/1500", "headline word") == ["vodka"]
    add_result(store, 1500)
    assert texts("/puzzle/1500", "headline word") == ["plumb"]
    page, _ = show("/puzzle/1500?group=family")
    assert text(select(page, "headline", "word")) == "vodka"
    assert select(page, "heading", "Link")[0]["props"]["href"] == "/puzzle/1499?group=Family"
    assert "There is no group" in texts("/puzzle/1500?group=Work", "message")[0]
    cli("publish", tmp_path / "site")
    assert [path.name for path in (tmp_path / "site/puzzle").glob("*.html")] == ["1500.html"]
    published = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.html"))
    assert not re.search("Family|(?i:vodka|query)", published)


def test_a_provisional_solve_is_shown_as_such(store):
    add_result(store, 1500, "plumb", provisional_until=datetime.now(UTC) + timedelta(days=1))
    assert texts("/puzzle/1500", "headline badge") == ["Right", "Provisional"]
    assert "in no figure" in texts("/puzzle/1500", "headline notice")[0]


def test_a_method_without_probabilities_has_no_such_column(store):
    add_day(store, 1500, "plumb", method="score")
    assert "Ranked first by 80 grids" in texts("/puzzle/1500", "headline")[0]
    assert "Probability" not in texts("/puzzle/1500", "candidates")[0]


def test_a_solve_outlives_its_shares_and_its_model(store):
    add_result(store, 1500, "query", model_version="v7")
    notice = texts("/puzzle/1500", "caveat")[0]
    assert "used 80 grids, and that same crowd is no longer stored" in notice
    assert "model has been removed" in notice
    assert patterns("/puzzle/1500")
