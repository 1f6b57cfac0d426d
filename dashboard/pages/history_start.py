"""What History opens with for a newcomer: a site's stranger, or the owner of an empty store."""

from shlex import quote

from dash import html
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.site.feed import FEED
from bskywordle.dashboard.solve_cards import moment
from bskywordle.dashboard.tiles import message_page, pattern_tiles
from bskywordle.dashboard.visit import Visit
from bskywordle.jobs.ledger import Ledger
from bskywordle.jobs.record import chosen_group
from bskywordle.phrases import counted
from bskywordle.store import open_store
from bskywordle.store.shares import crowd_sizes, load_crowd

_SAMPLES = 5


def introduction(ledger: Ledger, visit: Visit) -> Component:
    """Its time is that of the latest solve, so that one store always gives the same page."""
    latest = ledger.entries[-1].solve
    with open_store(visit.home) as store:
        shares = load_crowd(store, latest.puzzle, latest.simulated)[:_SAMPLES]
    what = (
        "Each day, a program works out the Wordle answer, and the words that people tried, from "
        "nothing but the coloured grids that they post on Bluesky."
    )
    updated = moment(max(solve.solved_at for solve, _ in ledger.entries))
    links = ui.link("How it works", "/about"), " · ", html.A("Feed", href=f"/{FEED}")
    words = html.Div([html.H1(what), ui.note(*links, " · Updated ", updated)])
    grids = [html.Div(list(map(pattern_tiles, share.rows))) for share in shares]
    return html.Section([words, html.Div(grids, className="samples")], className="card intro")


def first_steps(visit: Visit) -> Component:
    """The page for a crowd with no solve."""
    if visit.published:
        return message_page("start", "No solves yet", way_home=False)
    with open_store(visit.home) as store:
        group = chosen_group(store, visit.parameters.get("group"))
        waiting = crowd_sizes(store, group=group)
    advice = "Run these in a terminal. They need no account, and this page fills in by itself."
    steps = {
        "First decode today's puzzle from Bluesky": "solve",
        "Then fill in the last three months": "solve 90d..yesterday",
        "Or start from a chat of your own": "import chat.txt",
        "Or look around a simulated history": "dashboard --demo",
    }
    if waiting:
        shares, puzzles = counted(sum(waiting.values()), "share"), counted(len(waiting), "puzzle")
        advice = f"The store has {shares} of {puzzles}, but nothing is solved."
        chat = f" --group {quote(group)}" if group else ""
        days = "-".join(map(str, sorted({min(waiting), max(waiting)})))
        steps = {
            "Decode the stored shares": f"solve {days} --offline{chat}",
            "Then check the results against the NYT's answers": "answers sync",
        }
    lines = [html.P([what, ui.command(f"bskywordle {line}")]) for what, line in steps.items()]
    return message_page(
        "start",
        "No solves yet",
        html.P(advice),
        html.Div(lines, className="steps"),
        ui.link("Paste some grids", "/decode", "button primary"),
        way_home=False,
    )
