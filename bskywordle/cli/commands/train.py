"""`bskywordle train`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer

from bskywordle.cli.job_options import NoHabits, Zone
from bskywordle.cli.model_options import Group, Seed, TestCrowds, TestGrids, chosen_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.errors import InputError

EXAMPLES = """Examples:

bskywordle train

bskywordle train --puzzles 800-1350 --test 1351-1577 --param max_depth=4

bskywordle train --feature "ratio=fraction_found / (1 + ks_statistic)\""""


def train(
    puzzles: Annotated[
        str | None,
        typer.Option(metavar="N-M", help="The puzzles to train on.", show_default="before --test"),
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(
            metavar="N-M",
            help="The puzzles to compare the new model with the current one on.",
            show_default="after --puzzles, or the newest fifth",
        ),
    ] = None,
    params: Annotated[
        list[str] | None,
        typer.Option(
            "--param", metavar="NAME=VALUE", help="An XGBoost parameter. May be repeated."
        ),
    ] = None,
    features: Annotated[
        list[str] | None,
        typer.Option(
            "--feature",
            metavar="NAME=SQL",
            help="Another input for the ranker: a SQL expression over the candidates' features. "
            "May be repeated.",
        ),
    ] = None,
    grids: TestGrids = None,
    crowds: TestCrowds = None,
    group: Group = None,
    no_habits: NoHabits = False,
    seed: Seed = 0,
    timezone: Zone = None,
    simulated: Annotated[
        bool,
        typer.Option(
            "--simulated", help="Use the store's simulated shares, not its real ones.", hidden=True
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fit a model on the store's puzzles, and make it current if it proves better."""
    from bskywordle.cli.views.models import show_training
    from bskywordle.jobs import train as job
    from bskywordle.jobs.history import load_history

    training = job.train(
        history=load_history(group=group),
        puzzles=chosen_puzzles(puzzles, timezone),
        test=chosen_puzzles(test, timezone),
        params={name: _value(text) for name, text in _by_name(params, "--param").items()},
        features=_by_name(features, "--feature"),
        grids=grids,
        crowds=crowds,
        habits=not no_habits,
        seed=seed,
        simulated=simulated,
    )
    if as_json:
        print_json(asdict(training))
    else:
        show_training(training)


def _by_name(pairs: list[str] | None, option: str) -> dict[str, str]:
    found = {}
    for pair in pairs or ():
        name, _, value = (part.strip() for part in pair.partition("="))
        if not (name and value):
            raise InputError(f"{option} {pair!r:.60} lacks a name or a value. Write NAME=VALUE.")
        if name in found:
            raise InputError(f"{option} gives {name!r:.40} twice. Give it once.")
        found[name] = value
    return found


def _value(text: str) -> Any:
    """A number where the text is one."""
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
