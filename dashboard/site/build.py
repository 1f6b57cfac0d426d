"""The files of a published site, made by the dashboard's own pages and queries."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from dash import html
from plotly.offline import get_plotlyjs

from bskywordle.dashboard import routing
from bskywordle.dashboard.pages.puzzle import day_page, neighbours
from bskywordle.dashboard.shell import NAME, frame, navigation
from bskywordle.dashboard.site.feed import FEED, atom_feed, day_sentence
from bskywordle.dashboard.site.folder import Changes, SiteFile, digest, write_site
from bskywordle.dashboard.site.markup import to_html
from bskywordle.dashboard.solve_cards import record_sentence
from bskywordle.dashboard.visit import Visit, puzzle_url
from bskywordle.dashboard.widgets import Child
from bskywordle.errors import InputError, NoDataError
from bskywordle.jobs.export import Contents, Format, export
from bskywordle.jobs.ledger import Entry
from bskywordle.jobs.preview import preview_image
from bskywordle.jobs.report import record_reports
from bskywordle.jobs.solve.stored import model_of
from bskywordle.jobs.spoilers import SolveSummary, Spoilers, summaries_of
from bskywordle.store import Store, open_store
from bskywordle.store.answers import answers_before
from bskywordle.store.revision import crowd_digest
from bskywordle.store.solves import Solve, current_solves, trial_solves

_DASHBOARD = Path(__file__).parent.parent
_PACKAGES = ("bskywordle", "bskywordle.dashboard", "bskywordle.features", "bskywordle.models")
_MENU = {"History": "/", "Models": "/models", "About": "/about"}
_SHEETS = ("base", "components", "figures", "pages", "report", "tiles")
_STYLES = [f"assets/{name}.css" for name in _SHEETS]
_SCRIPTS = ["assets/controls.js", "assets/site.js"]
_SETTINGS, _ICON = "assets/settings.js", "assets/icon.svg"
_PLOTLY = "assets/plotly.min.js"

LinkCard = tuple[str, str | None]
"""A page's description, and the file of its picture."""


@dataclass(frozen=True, slots=True)
class Site:
    home: Path
    title: str = NAME
    url: str | None = None
    """Where it will be served, for link previews. No link in it depends on this."""
    show_answers: bool = False
    demo: bool = False


def read_site_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", text, re.IGNORECASE):
        raise InputError(
            f"{text!r:.80} is not a site's address. Give one such as https://example.org/wordle/."
        )
    return text.removesuffix("index.html").rstrip("/") + "/"


def publish(site: Site, folder: Path) -> tuple[list[SolveSummary], Changes]:
    """Bring the site in `folder` up to date. Returns the record that it shows, and what changed."""
    with open_store(site.home) as store:
        solves = current_solves(store)
        if not solves and any(folder.glob("puzzle/*.html")):
            raise NoDataError(
                f"The store in {site.home} has no solves of the public crowd, so the site in "
                f"{folder} is left as it is. Check BSKYWORDLE_HOME, or run `bskywordle solve`."
            )
        summaries = summaries_of(store, solves, Spoilers())
        reports = record_reports(store, solves, Spoilers())
        days = [Entry(summary, reports.get(summary.id)) for summary in summaries]
        real = [day for day in days if not day.solve.simulated] or days
        feed = {_file_name(puzzle_url(day.solve.puzzle, day.solve.simulated)): day for day in real}
        contents = [
            *_assets(),
            *_day_pages(store, site, solves, days),
            *(_download(store, form) for form in (Format.CSV, Format.JSON)),
            *_other_pages(site, summaries, _image_name(real[-1]) if real else None),
            SiteFile(FEED, partial(atom_feed, site.title, site.url, feed)),
        ]
        return summaries, write_site(folder, contents)


def _assets() -> Iterator[SiteFile]:
    for name in (*_STYLES, *_SCRIPTS, _SETTINGS, _ICON):
        yield SiteFile(name, (_DASHBOARD / name).read_bytes)
    yield SiteFile(_PLOTLY, get_plotlyjs().encode)
    yield SiteFile(".nojekyll", bytes)  # GitHub Pages then serves the files as they are.


def _download(store: Store, form: Format) -> SiteFile:
    """What `export record --no-spoiler` writes."""
    file = BytesIO()
    export(store, file, Contents.RECORD, form, spoilers=False)
    return SiteFile(f"record.{form}", file.getvalue)


def _day_pages(
    store: Store, site: Site, solves: Sequence[Solve], days: Sequence[Entry]
) -> Iterator[SiteFile]:
    """These take decodes, so each is made again only when something that it reads has changed."""
    sources = (path for name in _PACKAGES for path in sorted(Path(str(files(name))).rglob("*.py")))
    code = digest(b"".join(path.read_bytes() for path in sources))
    shared, spoilers = (code, site.title, site.url, site.show_answers, site.demo), Spoilers()

    def content(solve: Solve, url: str, entry: Entry) -> bytes:
        page = day_page(store, solve, entry.report, neighbours(solves, solve), _visit(site, url))
        return _document(site, url, page, (day_sentence(entry), _image_name(entry)), [])

    for solve, entry in zip(solves, days, strict=True):
        day, (summary, report) = (solve.puzzle, solve.simulated), entry
        inputs = (
            entry,
            summary.provisional,
            spoilers.hides_neighbour(*day),
            summaries_of(store, trial_solves(store, *day), spoilers),
            neighbours(solves, solve),
            crowd_digest(store, *day),
            None if summary.hidden else answers_before(store, solve.puzzle),
            model_of(solve).version,
        )
        url = puzzle_url(*day)
        page = partial(content, solve, url, entry)
        yield SiteFile(_file_name(url), page, digest(repr((shared, inputs)).encode()))
        if report and (name := _image_name(entry)):
            drawn = digest(repr((code, report)).encode())
            yield SiteFile(name, partial(preview_image, report), drawn)


def _image_name(day: Entry) -> str | None:
    page = _file_name(puzzle_url(day.solve.puzzle, day.solve.simulated))
    return page.removesuffix("html") + "png" if day.report else None


def _other_pages(
    site: Site, summaries: Sequence[SolveSummary], image: str | None
) -> list[SiteFile]:
    """The pages in the menu, and each variant that one links to, such as `/models?set=2`."""
    urls, pages = list(_MENU.values()), {}
    while urls:
        url = urls.pop()
        if (path := urlsplit(url).path) in _MENU.values() and _file_name(url) not in pages:
            page = routing.PAGES[path].render(_visit(site, url))
            description = record_sentence(summaries if url == "/" else [])
            pages[_file_name(url)] = _document(site, url, page, (description, image), urls)
    return [SiteFile(name, partial(bytes, content)) for name, content in sorted(pages.items())]


def _visit(site: Site, url: str) -> Visit:
    _, _, path, query, _ = urlsplit(url)
    return Visit(site.home, path, dict(parse_qsl(query)), demo=site.demo, published=True)


def _file_name(url: str) -> str:
    """`/models?set=2` is `models-set-2.html`. An address with an extension is a file already."""
    parts = urlsplit(url)
    path = parts.path.strip("/") or "index"
    choices = "".join(f"-{name}-{value}" for name, value in sorted(parse_qsl(parts.query)))
    return path if "." in path else path + re.sub("[^a-zA-Z0-9-]", "_", choices) + ".html"


def _document(site: Site, url: str, content: Child, card: LinkCard, links: list[str]) -> bytes:
    """One page as a whole HTML file. The addresses that it links to are added to `links`."""
    visit, name = _visit(site, url), _file_name(url)
    page = routing.find_page(visit)
    assert page, url

    def relink(target: str) -> str:
        links.append(target)
        return posixpath.relpath(f"/{_file_name(target)}", posixpath.dirname(f"/{name}"))

    menu = navigation(_MENU, page.name)
    body = to_html(frame(site.title, site.demo, menu, html.Div(content)), relink)
    title = site.title if url == "/" else f"{routing.title(visit)} · {site.title}"
    scripts = [*_SCRIPTS, _PLOTLY] if 'class="graph"' in body else _SCRIPTS
    lines = [
        "<!DOCTYPE html>",
        f'<html lang="en" data-published data-hide="{"off" if site.show_answers else "on"}">',
        '<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        *_preview_tags(site, name, title, *card),
        f'<link rel="alternate" type="application/atom+xml" href="{relink(FEED)}">',
        f'<link rel="icon" href="{relink(_ICON)}">',
        *(f'<link rel="stylesheet" href="{relink(style)}">' for style in _STYLES),
        f'<script src="{relink(_SETTINGS)}"></script>',
        *(f'<script defer src="{relink(script)}"></script>' for script in scripts),
        f"</head>\n<body>{body}</body>\n</html>\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def _preview_tags(
    site: Site, name: str, title: str, description: str, image: str | None
) -> Iterator[str]:
    """Open Graph tags, from which Bluesky and others make a link's card. They name no word."""
    tags = {"type": "website", "site_name": site.title, "title": title, "description": description}
    if site.url:
        tags["url"] = site.url + name.removesuffix("index.html")
    if site.url and image:
        tags["image"] = site.url + image
    yield f'<meta name="description" content="{escape(description)}">'
    yield '<meta name="twitter:card" content="summary_large_image">'
    for tag, text in tags.items():
        yield f'<meta property="og:{tag}" content="{escape(text)}">'
