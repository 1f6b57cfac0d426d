"""`bskywordle backtest`."""

from typing import Annotated

import typer

from bskywordle.cli.job_options import NoHabits, Zone
from bskywordle.cli.model_options import AnswersFile, Files, Group, Target, chosen_puzzles
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.models.methods import Method

EXAMPLES = """Examples:

bskywordle backtest

bskywordle backtest 1500-1575 --grids 5 --grids 10 --method xgboost

bskywordle backtest --all --method xgboost --method rerank

bskywordle backtest --model shipped --model v1

bskywordle backtest --from posts.jsonl --answers answers.csv --no-history"""


def backtest(
    target: Target = None,
    files: Files = None,
    answers: AnswersFile = None,
    grids: Annotated[
        list[int] | None,
        typer.Option(min=1, help="A crowd size. May be repeated.", show_default="5, 10, 25, 100"),
    ] = None,
    whole: Annotated[
        bool, typer.Option("--all", help="Decode each puzzle's whole crowd, in place of --grids.")
    ] = False,
    methods: Annotated[
        list[Method] | None,
        typer.Option(
            "--method",
            help="score, rerank, posterior or xgboost. May be repeated. "
            "Two are compared, with the crowds on which they differ.",
            metavar="METHOD",
            show_default="all",
        ),
    ] = None,
    crowds: Annotated[
        int, typer.Option(min=1, help="The most crowds of each size to draw from a puzzle.")
    ] = 1,
    no_history: Annotated[
        bool, typer.Option("--no-history", help="Keep earlier answers from the decoder too.")
    ] = False,
    group: Group = None,
    no_habits: NoHabits = False,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            metavar="VERSION",
            help="A name from `models list`. May be repeated, and --json then prints a list.",
            show_default="the current one",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the drawing of crowds.")] = 0,
    timezone: Zone = None,
    as_json: JsonFlag = False,
) -> None:
    """Decode puzzles with known answers, by each method and crowd size, and save the results."""
    if whole and grids:
        raise typer.BadParameter("give --all or --grids, not both.")
    from bskywordle.cli.views.backtest import show_backtests
    from bskywordle.jobs import backtest as job
    from bskywordle.jobs.history import load_history

    reports = job.backtest(
        history=load_history(group=group),
        puzzles=chosen_puzzles(target, timezone),
        files=files,
        answers=answers,
        grids="all" if whole else grids,
        method=methods,
        crowds=crowds,
        model=models or [],
        past_answers=not no_history,
        habits=not no_habits,
        seed=seed,
        save=True,
    )
    if as_json:
        printed = [report.printable() for report in reports]
        print_json(printed if reports[1:] else printed[0])
    else:
        show_backtests(reports)
