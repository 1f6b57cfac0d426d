"""A page as the server sends it, read without a browser."""

from functools import cache

from bskywordle.dashboard.app import create_app
from bskywordle.dashboard.visit import HOME_SETTING
from bskywordle.folders import home_folder
from bskywordle.store import open_store
from bskywordle.store.solves import current_solve


@cache
def _server():
    return create_app().server


def callback(outputs, inputs, state=None, cookies=None):
    """Run the callback that has these outputs, each `id.property`, and return their values."""

    def named(name, **more):
        return dict(zip(("id", "property"), name.split("."), strict=True), **more)

    _server().config[HOME_SETTING] = home_folder()
    client = _server().test_client()
    for name, value in (cookies or {}).items():
        client.set_cookie(f"bskywordle-{name}", value)
    several = len(outputs) > 1
    call = {
        "output": f"..{'...'.join(outputs)}.." if several else outputs[0],
        "outputs": list(map(named, outputs)) if several else named(outputs[0]),
        "inputs": [named(name, value=value) for name, value in inputs.items()],
        "state": [named(name, value=value) for name, value in (state or {}).items()],
    }
    reply = client.post("/_dash-update-component", json=call).json["response"]
    return [reply[name][field] for name, field in (output.split(".") for output in outputs)]


def show(url, **cookies):
    """The page's components, and its title."""
    path, _, query = url.partition("?")
    inputs = {"url.pathname": path, "url.search": query, "stale.data": None, "spoilers.data": None}
    outputs = ["page.children", "nav.children", "shown.data"]
    page, _, shown = callback(outputs, inputs, {"shown.data": None}, cookies)
    return page, shown["title"]


def select(node, *names):
    """The components of each class or type in turn, as the CSS selector `.a .b` would find them."""
    if isinstance(node, list):
        return [found for part in node for found in select(part, *names)]
    if not isinstance(node, dict):
        return []
    children = node["props"].get("children")
    if names[0] not in [node["type"], *(node["props"].get("className") or "").split()]:
        return select(children, *names)
    return select(children, *names[1:]) if names[1:] else [node]


def text(node):
    if isinstance(node, list):
        return "".join(map(text, node))
    return text(node["props"].get("children")) if isinstance(node, dict) else str(node or "")


def texts(url, selector, **cookies):
    return list(map(text, select(show(url, **cookies)[0], *selector.split())))


def rows(url, selector, **cookies):
    found = select(show(url, **cookies)[0], selector, "Tbody", "Tr")
    return [list(map(text, select(row, "Td"))) for row in found]


def race_frames(puzzle, **cookies):
    """Each frame's number of grids, and the labels of its bars."""
    with open_store() as store:
        wanted = {"race-wanted.data": current_solve(store, puzzle).id}
    graphs = select(callback(["race.children"], wanted, cookies=cookies), "Graph")
    return {
        int(frame["name"]): [
            [label.replace("<b>", "").replace("</b>", "").strip() for label in bars["text"]]
            for bars in frame["data"]
        ]
        for graph in graphs
        for frame in graph["props"]["figure"]["frames"]
    }
