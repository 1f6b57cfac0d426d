import csv
import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from bskywordle.game.answers import Answer
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.jobs.demo import demo_history
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares
from tests.dashboard.histories import LIVE, add_day, add_four_days, add_result, crowd


@pytest.fixture
def site(tmp_path):
    return tmp_path / "www" / "wordle"


@pytest.fixture
def publish(cli, site):
    return lambda *options: json.loads(cli("publish", site, "--json", *options).stdout)


def files_with(site, word):
    files = (path for path in site.rglob("*") if path.is_file() and "plotly" not in path.name)
    return {path.name for path in files if word.encode() in path.read_bytes().lower()}


@contextmanager
def file_server(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_link_is_relative_and_leads_to_a_file(store, site, publish):
    add_day(store, 1500, "plumb", truth="plump")
    add_result(store, 1501, simulated=True)
    title = 'Ann\'s <b>"decoder"</b>'
    assert publish("--title", title, "--url", "https://example.org/wordle")["puzzles"] == 2
    linked = set()
    for page in site.rglob("*.html"):
        html = page.read_text("utf-8")
        links = re.findall(r'(?:href|src)="([^"]*)"', html)
        assert not any(re.match("/|[a-z]+:", link) for link in links)
        linked |= {(page.parent / link).resolve() for link in links}
        assert title not in html
        assert "Players" not in html
    visible = {path for path in site.rglob("[!.]*") if path.is_file()}
    assert linked == visible - {site / "puzzle/1500.png"}
    assert [path.name for path in visible if "plotly" in path.name] == ["plotly.min.js"]
    html = (site / "puzzle/1500.html").read_text("utf-8")
    assert len(html.encode()) < 150_000
    assert '"og:url" content="https://example.org/wordle/puzzle/1500.html"' in html
    assert '"og:image" content="https://example.org/wordle/puzzle/1500.png"' in html
    assert re.search('"og:description" content="80 players, .* on Wordle 1500: wrong, ', html)
    assert "plum" not in re.sub("(?s)<template>.*</template>", "", html).lower()
    assert "(simulated)" in (site / "puzzle/1501-data-simulated.html").read_text("utf-8")


def test_the_record_is_there_as_csv_and_json(store, site, publish):
    add_result(store, 1500, "plump")
    add_result(store, 1500, answer="plump")
    add_result(store, LIVE, "nymph", answer="nymph")
    publish()
    record = json.loads((site / "record.json").read_text())
    assert [(row["puzzle"], row["answer"], row["correct"], row["live"]) for row in record] == [
        (1500, "plumb", False, False),
        (LIVE, None, True, True),
    ]
    table = csv.DictReader((site / "record.csv").read_text("utf-8-sig").splitlines())
    assert [(row["answer"], row["true_answer"]) for row in table] == [("plumb", "plump"), ("", "")]


@pytest.mark.slow
def test_no_file_has_a_live_word_until_a_later_run(store, site, publish, monkeypatch):
    word = "nymph"
    add_day(store, LIVE, word, 5, truth=word, answer=word)
    publish()
    assert files_with(site, word) == set()
    live_page = (site / f"puzzle/{LIVE}.html").read_text("utf-8")
    assert live_page.count('class="game"') == len({r.share.rows for r in crowd(LIVE, word, 5)})
    assert "Show the answer" not in live_page
    monkeypatch.setattr("bskywordle.game.calendar.todays_puzzle", lambda *_: LIVE + 5)
    publish()
    assert files_with(site, word) >= {f"{LIVE}.html", "index.html", "record.csv"}


def test_a_new_day_rewrites_only_the_files_that_show_it(store, publish):
    for puzzle in (1500, 1501, 1502):
        add_result(store, puzzle, "plumb")
    publish()
    assert publish()["written"] == []
    add_result(store, 1503, "plumb")
    add_result(store, 1500, answer="plump")
    pages = [f"puzzle/{puzzle}.html" for puzzle in (1500, 1502, 1503)]
    assert publish()["written"] == [*pages, "record.csv", "record.json", "index.html", "feed.xml"]


@pytest.mark.slow
def test_an_updated_site_equals_a_fresh_one_made_by_another_process(store, site, publish, tmp_path):
    def contents(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    add_day(store, 1500, "plumb", 20, truth="plump")
    add_day(store, 1501, "query", 20, truth="query")
    publish()
    store.execute("DELETE FROM shares WHERE id = 1")
    add_shares(store, [ShareRecord("late", Share(1500, ("00000", "22222")))])
    save_answers(store, [Answer(1400, "quart")], "test")
    assert "puzzle/1500.html" in publish()["written"]
    command = [sys.executable, "-m", "bskywordle", "publish", tmp_path / "fresh"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    assert contents(site) == contents(tmp_path / "fresh")


def test_an_empty_store_does_not_empty_a_site(store, site, cli, tmp_path):
    assert "no solves yet" in cli("publish", site).stderr
    add_result(store, 1500)
    assert "The site of 1 puzzle is at" in cli("publish", site).stdout
    refusal = cli("publish", site, code=3, env={"BSKYWORDLE_HOME": tmp_path / "other"}).stderr
    assert "has no solves" in " ".join(refusal.split())
    assert (site / "puzzle/1500.html").exists()


def test_a_bad_address_or_folder_is_refused(cli, site, tmp_path):
    assert "https://example.org" in cli("publish", site, "--url", "example.org", code=1).stderr
    (tmp_path / "notes.txt").touch()
    assert "is not empty" in " ".join(cli("publish", tmp_path, "--demo", code=1).stderr.split())
    assert not site.exists()


def test_the_demo_is_labelled_on_every_page(site, publish, monkeypatch, tmp_path):
    monkeypatch.setattr("bskywordle.jobs.demo.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr("bskywordle.jobs.demo.demo_history", partial(demo_history, 1))
    assert publish("--demo")["puzzles"] == 1
    assert files_with(site, "simulated history") == {page.name for page in site.rglob("*.html")}


@pytest.mark.parametrize(
    ("served", "width"), [(False, 1280), (True, 360)], ids=["file", "sub-path"]
)
def test_a_reader_can_follow_every_link(blank_page, store, site, publish, served, width):
    add_four_days(store)
    add_day(store, LIVE, "nymph")
    publish("--title", "A rather long name for a small site", "--show-answers")
    page = blank_page
    page.set_viewport_size({"width": width, "height": 800})
    with file_server(site.parent) as origin:
        root = f"{origin}/wordle" if served else site.as_uri()
        pending, seen = {f"{root}/index.html"}, set()
        while pending:
            seen.add(url := pending.pop())
            assert (site / url.removeprefix(f"{root}/")).is_file()
            if url.endswith(".html"):
                assert page.goto(url).ok
                expect(page.locator(".graph:not(:has(.main-svg))")).to_have_count(0)
                assert page.evaluate("document.documentElement.scrollWidth") <= width, url
                pending |= set(page.locator("a").evaluate_all("all => all.map(a => a.href)")) - seen
    pages = {path.relative_to(site).as_posix() for path in site.rglob("*.html")}
    assert {url.removeprefix(f"{root}/") for url in seen} == pages | {
        "record.csv",
        "record.json",
        "feed.xml",
    }


def test_past_answers_are_behind_a_click_and_the_race_plays(blank_page, store, site, publish):
    add_four_days(store)
    publish()
    page = blank_page
    page.goto((site / "index.html").as_uri())
    assert not re.search("(?i)plumb|quart|query|vodka|fjord", page.locator("body").text_content())
    page.locator(".dated", has_text="1501").click()
    page.wait_for_url("**/puzzle/1501.html")
    expect(page.locator("body")).not_to_contain_text("QUART")
    page.get_by_text("Show the answer").press("Enter")
    expect(page.locator(".headline")).to_contain_text("the answer was QUART")
    expect(page.locator(".headline")).to_be_focused()
    page.get_by_text("The race, grid by grid").click()
    leader = page.locator("#race .xy .bartext", has_text=">99.9%")
    expect(leader).to_contain_text("QUERY")
    page.locator("#race").get_by_role("button", name="Play").click()
    expect(leader).to_have_count(0)
    expect(leader).to_contain_text("QUERY")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".solves")).to_contain_text("QUART")
    expect(page.locator(".solves")).not_to_contain_text("VODKA")
    page.get_by_role("switch", name="Hide answers").click()
    expect(page.locator(".solves")).to_contain_text("VODKA")
    page.get_by_role("switch", name="Hide answers").click()
    expect(page.locator(".solves .caps")).to_have_count(0)


def test_it_works_in_a_sandboxed_frame_of_a_blog(blank_page, store, site, publish):
    add_day(store, 1500, "plumb", truth="plumb")
    publish()
    frame = '<iframe src="wordle/" sandbox="allow-scripts" width="600" height="700"></iframe>'
    (site.parent / "blog.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    with file_server(site.parent) as origin:
        blank_page.goto(f"{origin}/blog.html")
        embedded = blank_page.frame_locator("iframe")
        embedded.get_by_text("Show the answer").click()
        expect(embedded.locator(".brief .word.large")).to_have_text("plumb")
