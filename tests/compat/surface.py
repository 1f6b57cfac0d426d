"""Every name that another program may rely on, one string each.

`python -m tests.compat.surface` adds the new ones to public.json.
"""

import dataclasses
import inspect
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import bskywordle
from bskywordle import play
from bskywordle.dashboard.routing import PAGES
from bskywordle.errors import ExitCode
from bskywordle.models import explaining, result
from tests.docs.cli_reference import choices, commands

PINNED = Path(__file__).with_name("public.json")
FIRST_HOME = Path(__file__).with_name("format-1")

_RETURNED = [result.SecondAnswer, explaining.Guess, explaining.Separator, explaining.GridReading]
_REPORTS = [
    "demo",
    "solve 1500 --offline",
    "solve 1500-1501 --offline",
    "status",
    "export shares",
    "export solves",
    "export answers",
    "import shares.jsonl",
    "answers import answers.csv",
    "answers sync 1500",
    "prune",
    "backtest 1500-1503 --grids 1",
    "train --simulated",
    "models list",
    "models use shipped",
    "assist train=gy... --sacrifice",
    "assist --crowd 1500 --hint",
    "review train horse tower",
    "simulate --strategy random --sample 5 --show-games",
    "openers --limit 1 --words words.txt",
    "openers slate --words words.txt",
]
_KEYED_BY_DATA = {"rejected", "histogram", "pattern_counts"}


def run_json(*arguments, cwd=None):
    command = [sys.executable, "-m", "bskywordle", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(command, cwd=cwd))


def python_names():
    things = {
        f"{m.__name__}.{name}": getattr(m, name) for m in (bskywordle, play) for name in m.__all__
    }
    for name, thing in (things | {kind.__name__: kind for kind in _RETURNED}).items():
        yield name
        if dataclasses.is_dataclass(thing):
            members = {*dir(thing), *(field.name for field in dataclasses.fields(thing))}
            yield from (f"{name}.{member}" for member in members if member[0] != "_")
        if inspect.isfunction(thing) or thing is bskywordle.Share:
            yield from _parameters(name, thing)


def _parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        optional = "" if parameter.default is parameter.empty else "="
        where = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{place}: "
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
    (home / "words.txt").write_text("crane slate plumb tower")
    for command in _REPORTS:
        yield from _keys(run_json(*command.split(), cwd=home), f"{command}: ")


def _keys(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield path + key
            if key not in _KEYED_BY_DATA:
                yield from _keys(item, f"{path}{key}.")


KINDS = {"python": python_names, "commands": command_names, "routes": PAGES.keys, "json": json_keys}


def pinned():
    return json.loads(PINNED.read_text()) if PINNED.exists() else {kind: [] for kind in KINDS}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BSKYWORDLE_HOME"] = folder
        names = {kind: sorted({*pinned()[kind], *find()}) for kind, find in KINDS.items()}
    PINNED.write_text(json.dumps(names, indent=1) + "\n")
