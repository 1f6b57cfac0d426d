"""The site's Atom feed. It holds no word, since a feed reader cannot hide one behind a click."""

from collections.abc import Mapping
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from bskywordle.dashboard.solve_cards import solve_sentence
from bskywordle.jobs import report_phrases as phrases
from bskywordle.jobs.ledger import Entry
from bskywordle.spreadsheets import printable

FEED = "feed.xml"
_MAX_ENTRIES = 30


def day_sentence(day: Entry) -> str:
    told = f"{phrases.description(day.report)} " if day.report else ""
    return f"{told}The decoder on {solve_sentence(day.solve)}"


def atom_feed(title: str, url: str | None, days: Mapping[str, Entry]) -> bytes:
    """The latest final results, from each day's file name. With no `url`, links are relative."""

    def describe(node: Element, name: str, heading: str, updated: datetime) -> None:
        SubElement(node, "id").text = uuid5(NAMESPACE_URL, (url or title) + name).urn
        SubElement(node, "title").text = heading
        SubElement(node, "updated").text = updated.isoformat()
        SubElement(node, "link", href=(url or "") + name)

    title = printable(title)
    final = [(name, *day) for name, day in days.items() if not day[0].provisional][-_MAX_ENTRIES:]
    latest = max((solve.solved_at for _, solve, _ in final), default=datetime.fromtimestamp(0, UTC))
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    describe(feed, "index.html", title, latest)
    SubElement(feed, "link", rel="self", href=(url or "") + FEED)
    SubElement(SubElement(feed, "author"), "name").text = title
    for name, solve, report in reversed(final):
        entry = SubElement(feed, "entry")
        heading = phrases.title(report) if report else f"Wordle {solve.puzzle}"
        describe(entry, name, heading, solve.solved_at)
        SubElement(entry, "summary").text = day_sentence(Entry(solve, report))
    return bytes(tostring(feed, "utf-8", xml_declaration=True))
