"""Every name that another program may rely on, one string each.

`python -m tests.compat.surface` adds to public.json the new ones that the manual shows.
"""

import dataclasses
import inspect
import io
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import bskywordle
from bskywordle import folders, play, plots
from bskywordle.cli.app import main
from bskywordle.collectors import config
from bskywordle.dashboard.routing import PAGES, render
from bskywordle.dashboard.visit import Visit
from bskywordle.errors import ExitCode
from bskywordle.game.shares import Rejection
from bskywordle.models import explaining, result
from bskywordle.models.methods import Method
from bskywordle.play import assistant, hints, openers, review, simulator
from tests.chats import family_chat
from tests.docs.cli_reference import choices, commands

PINNED = Path(__file__).with_name("public.json")
MANUAL = sorted((Path(__file__).parents[2] / "docs").glob("*.md"))
FIRST_HOME = Path(__file__).with_name("format-1")

_RETURNED = [result.SecondAnswer, explaining.Guess, explaining.Separator, explaining.LikelyGame]
_RETURNED += [assistant.WordLeft, hints.Hint, openers.Group, simulator.Game]
_RETURNED += [review.TurnReview, review.Giveaway]
_REPORTS = [
    "demo",
    "solve 1500 --offline",
    "solve 1500-1501 --offline",
    "status",
    "export shares",
    "export solves",
    "export record",
    "export answers",
    "import shares.jsonl",
    "answers import answers.csv",
    "answers sync 1500",
    "prune",
    "backtest 1500-1503 --grids 1",
    "train --simulated",
    "models compare shipped v1",
    "models list",
    "models use shipped",
    "assist train=gy... --sacrifice",
    "assist --crowd 1500 --hint",
    "review train horse tower",
    "simulate --strategy random --sample 5 --show-games",
    "openers --limit 1 --words words.txt",
    "openers slate --words words.txt",
    "openers slate crane --words words.txt",
    "publish site",
    "import chat.txt",
    "players",
    "players Ada",
    "players forget Ben",
]
_QUICKLY = {
    "train --simulated": "--crowds 1 --grids 3",
    "models compare shipped v1": "--crowds 1 --grids 3",
}
_CHOSEN_BY_DATA = {"model", "set"}
_KEYED_BY_DATA = {"rejected", "histogram", "pattern_counts", "params", "features"}


def run_json(*arguments, cwd="."):
    words, printed = (
        ["bskywordle", *map(str, arguments), "--json"],
        io.TextIOWrapper(io.BytesIO(), "utf-8"),
    )
    with patch.object(sys, "argv", words), chdir(cwd), redirect_stdout(printed):
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise RuntimeError(f"{words} failed") from stop
    return json.loads(printed.buffer.getvalue())


def python_names():
    things = {
        f"{m.__name__}.{name}": getattr(m, name)
        for m in (bskywordle, play, plots)
        for name in m.__all__
    }
    for name, thing in (things | {kind.__name__: kind for kind in _RETURNED}).items():
        yield name
        if thing is bskywordle.Habit:  # Its other members are everyday words of the manual.
            yield from (f"{name}.{one}" for one in ("opener", "probability") if hasattr(thing, one))
        elif dataclasses.is_dataclass(thing):
            members = {*dir(thing), *(field.name for field in dataclasses.fields(thing))}
            yield from (f"{name}.{member}" for member in members if member[0] != "_")
        if inspect.isfunction(thing) or thing is bskywordle.Share:
            yield from _parameters(name, thing)


def _parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        optional = "" if parameter.default is parameter.empty else "="
        where = "" if parameter.kind >= parameter.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({where}{parameter.name}{optional})"


def command_names():
    for name, command in commands().items():
        yield name
        for parameter in command.params:
            flags = [flag for flag in parameter.opts if flag[0] == "-"] or ["ARGUMENT"]
            for value in ["", *choices(command, parameter)]:
                yield from (f"{name} {flag} {value}".strip() for flag in flags)
    yield from (f"exit {code.value} {code.name}" for code in ExitCode)


def json_keys():
    """It runs the commands in BSKYWORDLE_HOME, which it fills."""
    home = shutil.copytree(FIRST_HOME, Path(os.environ["BSKYWORDLE_HOME"]), dirs_exist_ok=True)
    (home / "shares.jsonl").write_text(json.dumps(run_json("export", "shares")[0]))
    (home / "answers.csv").write_text("puzzle,answer\n1,crane\n")
    (home / "chat.txt").write_text(family_chat(), "utf-8")
    (home / "words.txt").write_text("crane slate plumb tower")
    for command in _REPORTS:
        yield from _keys(
            run_json(*command.split(), *_QUICKLY.get(command, "").split(), cwd=home), f"{command}: "
        )


def _keys(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield path + key
            if key not in _KEYED_BY_DATA:
                yield from _keys(item, f"{path}{key}.")


class _Recording(dict):
    """A mapping that notes which keys are asked for."""

    def __init__(self, values=()):
        super().__init__(values)
        self.asked = set()

    def get(self, key, default=None):
        self.asked.add(key)
        return super().get(key, default)


def environment_variables():
    readers = [folders.home_folder, folders.cache_folder, config.find_login, config.pds_address]
    readers += [config.appview_address, config.nyt_address, config.jetstream_addresses]
    with patch.object(os, "environ", _Recording(os.environ)) as environment:
        for read in readers:
            read()
    return [name for name in environment.asked if name.startswith("BSKYWORDLE_")]


def query_strings():
    """The parameters that each page reads, and the values that it offers."""
    home = shutil.copytree(FIRST_HOME, Path(os.environ["BSKYWORDLE_HOME"]), dirs_exist_ok=True)
    (home / "chat.txt").write_text(family_chat(), "utf-8")
    run_json("import", home / "chat.txt")
    choice, found = Visit.choice, set()

    def noting(visit, name, choices, default):
        found.update(
            f"{visit.path}?{name}={value}" for value in choices if name not in _CHOSEN_BY_DATA
        )
        return choice(visit, name, choices, default)

    for path in PAGES:
        parameters = _Recording({"rival": "2"})
        with patch.object(Visit, "choice", noting):
            render(Visit(home, path, parameters))
        found.update(f"{path}?{name}" for name in parameters.asked)
    return found


def feature_columns():
    share = bskywordle.Share(1, ("01000", "22222"))
    for method in Method:
        columns = bskywordle.decode([share], method, effort=0.1).features.columns
        yield from (f"{method}: {column}" for column in columns)


KINDS = {
    "python": python_names,
    "commands": command_names,
    "routes": PAGES.keys,
    "queries": query_strings,
    "environment": environment_variables,
    "rejections": lambda: [reason.value for reason in Rejection],
    "columns": feature_columns,
    "json": json_keys,
}


def shown(names, manual):
    """Those of `names` whose last word stands in the manual's pages."""
    text = "\n".join(page.read_text("utf-8") for page in manual)
    words = set(re.findall(r"\w+", text))
    return {name for name in names if re.findall(r"\w+", f"_ {name}")[-1] in {"_", *words}}


def pinned():
    return {kind: [] for kind in KINDS} | json.loads(PINNED.read_text())


if __name__ == "__main__":
    names = pinned()
    for kind, find in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["BSKYWORDLE_HOME"] = folder
            found = find() if kind == "commands" else shown(find(), MANUAL)
            names[kind] = sorted({*names[kind], *found})
    PINNED.write_text(json.dumps(names, indent=1) + "\n")
