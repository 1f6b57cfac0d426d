import re
from datetime import UTC, datetime, timedelta
from xml.etree.ElementTree import fromstring

from PIL import Image
from playwright.sync_api import expect

from bskywordle.game.calendar import live_window
from tests.dashboard.histories import LIVE, add_day, add_result
from tests.scripted.posts import noon

ATOM = "{http://www.w3.org/2005/Atom}"


def test_the_feed_has_the_public_crowds_final_days_and_no_word(store, cli, tmp_path):
    add_day(store, 1500, "plumb", truth="plumb", solved_at=noon(1500))
    add_result(store, 1501, "query", solved_at=noon(1501))
    add_result(store, 1502, group="Kinsfolk")
    add_result(store, 1503, provisional_until=datetime.now(UTC) + timedelta(days=1))
    site = tmp_path / "site"
    cli("publish", site, "--url", "https://example.org/w", "--title", "<Ann> & \x1b Bo")
    text = (site / "feed.xml").read_text("utf-8")
    feed = fromstring(text)
    assert feed.findtext(f"{ATOM}title").startswith("<Ann> & ")
    assert feed.findtext(f"{ATOM}updated") == noon(1501).isoformat()
    entries = feed.findall(f"{ATOM}entry")
    links = [entry.find(f"{ATOM}link").get("href") for entry in entries]
    assert links == [f"https://example.org/w/puzzle/{day}.html" for day in (1501, 1500)]
    assert len({node.text for node in feed.iter(f"{ATOM}id")}) == 3
    assert "gave it away" in entries[1].findtext(f"{ATOM}summary")
    assert not re.search("plum|query|kinsfolk", text.lower())
    assert Image.open(site / "puzzle/1500.png").size == (1200, 630)
    assert "kinsfolk" not in (site / "index.html").read_text("utf-8").lower()
    assert "Updated" not in (site / "puzzle/1500.html").read_text("utf-8")


def test_a_stranger_on_a_phone_reads_it_by_their_own_clock(blank_page, store, cli, tmp_path):
    add_day(store, 1500, "plumb", truth="plumb")
    add_day(store, LIVE, "nymph", truth="nymph")
    cli("publish", tmp_path / "site")
    page, address = blank_page, (tmp_path / "site/index.html").as_uri()
    page.set_viewport_size({"width": 360, "height": 740})
    page.clock.set_fixed_time(live_window(LIVE)[0] + timedelta(hours=25))
    page.goto(address)
    today, before = page.locator(".brief").all()
    for part in (page.locator("h1"), page.get_by_text("How it works"), today.locator("h2")):
        expect(part).to_be_in_viewport()
    expect(today).to_contain_text(re.compile("The decoder named this word.*still playing"))
    before.get_by_text("Show the answer").click()
    expect(before).to_contain_text("PLUMP was the last wrong guess")
    assert page.locator(".ledger .scrolls").evaluate("box => box.scrollWidth <= box.clientWidth")
    page.clock.set_fixed_time(live_window(LIVE)[1])
    page.goto(address)
    expect(today).to_contain_text("This puzzle has ended")
