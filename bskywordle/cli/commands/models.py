"""`bskywordle models`."""

from dataclasses import asdict
from typing import Annotated

import typer

from bskywordle.cli.job_options import NoHabits, Zone
from bskywordle.cli.model_options import (
    AnswersFile,
    Files,
    Group,
    Seed,
    Target,
    TestCrowds,
    TestGrids,
    chosen_puzzles,
)
from bskywordle.cli.output import JsonFlag, print_json

EXAMPLES = """Examples:

bskywordle models list

bskywordle models compare shipped v1

bskywordle models use shipped"""

models = typer.Typer(
    name="models",
    help="List the models, compare two, or choose the current one.",
    no_args_is_help=True,
    epilog=EXAMPLES,
)


@models.command("list")
def list_(as_json: JsonFlag = False) -> None:
    """List the shipped model and those trained here."""
    from bskywordle.cli.views.models import card_report, show_models
    from bskywordle.models.registry import current_version, model_cards

    current = current_version()
    reports = [card_report(card, current) for card in model_cards()]
    if as_json:
        print_json({"current": current, "models": reports})
    else:
        show_models(reports)


@models.command()
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="A name from `models list`.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The model to judge against A.")],
    target: Target = None,
    files: Files = None,
    answers: AnswersFile = None,
    grids: TestGrids = None,
    crowds: TestCrowds = None,
    group: Group = None,
    no_habits: NoHabits = False,
    seed: Seed = 0,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Say whether B is better than A, on puzzles that neither was trained on."""
    from bskywordle.cli.views.models import show_comparison
    from bskywordle.jobs.backtest import compare_models
    from bskywordle.jobs.history import load_history

    comparison = compare_models(
        first,
        second,
        history=load_history(group=group),
        puzzles=chosen_puzzles(target, timezone),
        files=files,
        answers=answers,
        grids=grids,
        crowds=crowds,
        habits=not no_habits,
        seed=seed,
    )
    if as_json:
        print_json(asdict(comparison))
    else:
        show_comparison(comparison)


@models.command()
def use(
    version: Annotated[str, typer.Argument(help="A name from `models list`, such as v1.")],
    as_json: JsonFlag = False,
) -> None:
    """Make a model current."""
    from bskywordle.models.registry import use_model

    use_model(version)
    if as_json:
        print_json({"current": version})
    else:
        print(f"The current model is {version}.")
