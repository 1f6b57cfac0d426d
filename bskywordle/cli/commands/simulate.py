"""`bskywordle simulate`."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from bskywordle import play
from bskywordle.cli.output import JsonFlag, console, print_json
from bskywordle.cli.play_options import HardFlag, WeightOption, WordsOption, listed_words
from bskywordle.phrases import counted
from bskywordle.play.terms import Strategy

EXAMPLES = """Examples:

bskywordle simulate --strategy best --opener salet --hard

bskywordle simulate --strategy elimination --opener slate,crony

bskywordle simulate --strategy human --sample 500 --seed 7 --json

bskywordle simulate --strategy random --words my-words.txt"""


def simulate(
    strategy: Annotated[
        Strategy | None,
        typer.Option(
            help="A ranking of assist, random for any word that fits, or human for the player "
            "model. By default, best."
        ),
    ] = None,
    opener: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORDS",
            help="The first guess, or the first few: slate,crony. By default, the strategy's own.",
        ),
    ] = None,
    weight: WeightOption = None,
    hard: HardFlag = False,
    words: WordsOption = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Play this many of the answers, not all.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the sample and for random choices.")] = 0,
    show_games: Annotated[
        bool, typer.Option("--show-games", help="List each game's guesses too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Play every answer with one strategy, and count the guesses."""

    if weight is not None and strategy not in (None, "blend"):
        raise typer.BadParameter("--weight goes with --strategy blend.")
    result = play.simulate(
        strategy or ("best" if weight is None else "blend"),
        opener=",".join(opener or ()),
        hard_mode=hard,
        answers=listed_words(words),
        sample=sample,
        seed=seed,
        weight=0.5 if weight is None else weight,
    )
    shown = result.played if as_json or words else result.games_to_show
    result = replace(result, played=shown if show_games else [])
    if as_json:
        print_json(asdict(result))
    else:
        _show(result)


def _show(result: "play.Simulation") -> None:
    from bskywordle.cli.views.charts import bar_table

    screen = console()
    for game in result.played:
        lost = "" if game.won else " (lost)"
        screen.print(f"{game.answer.upper()}: {' '.join(game.guesses).upper()}{lost}")
    if result.played and (unlisted := result.games - len(result.played)):
        screen.print(
            f"Not listed: {counted(unlisted, 'game')} with an offensive answer.", style="dim"
        )
    first = " then ".join(word.upper() for word in result.openers or [result.opener or ""])
    opener = first and f", opening with {first}"
    screen.print(
        f"{counted(result.games, 'simulated game')}, strategy {result.strategy}{opener}"
        f"{', in hard mode' * result.hard_mode}",
        style="bold",
    )
    losses = ", counting a lost game as 7" if result.histogram["X"] else ""
    screen.print(f"Won {result.win_rate:.2%}, in {result.mean_guesses:.4f} guesses a game{losses}.")
    screen.print()
    screen.print(bar_table("Guesses", "Games", result.histogram))
