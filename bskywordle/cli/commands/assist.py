"""`bskywordle assist`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bskywordle.cli.job_options import Zone, from_option
from bskywordle.cli.output import JsonFlag
from bskywordle.cli.play_options import AllWordsFlag, HardFlag, WeightOption, one_puzzle
from bskywordle.play.terms import Rank

if TYPE_CHECKING:
    from bskywordle.jobs.play import PuzzlePrior

EXAMPLES = """Examples:

bskywordle assist train=gy... horse=.ggg.

bskywordle assist --grey ain --green t1 --yellow r2 --rank elimination

bskywordle assist night=.gggg --sacrifice

bskywordle assist --interactive --hard

bskywordle assist --crowd today --hint 2"""

_CLUES, _SACRIFICE, _CROWD = "Loose clues", "Sacrifice words", "Crowd and hints"


def assist(
    turns: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORD=COLOURS]...",
            help="A guess with its colours: g green, y yellow, a dot grey; or 2, 1, 0; or emoji.",
        ),
    ] = None,
    grey: Annotated[
        list[str] | None,
        typer.Option(
            "--grey", "--gray", metavar="LETTERS", help="Such as ain.", rich_help_panel=_CLUES
        ),
    ] = None,
    green: Annotated[
        list[str] | None,
        typer.Option(metavar="PLACES", help="Such as t1 or t1,w3.", rich_help_panel=_CLUES),
    ] = None,
    yellow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PLACES", help="Where it showed yellow, such as r2.", rich_help_panel=_CLUES
        ),
    ] = None,
    rank: Annotated[
        Rank | None, typer.Option(help="How to rank the guesses. By default, best.")
    ] = None,
    weight: WeightOption = None,
    hard: HardFlag = False,
    all_words: AllWordsFlag = False,
    limit: Annotated[
        int | None, typer.Option(min=0, help="How many words each list shows; 0 is all.")
    ] = None,
    interactive: Annotated[
        bool, typer.Option("--interactive", "-i", help="Play turn by turn, from standard input.")
    ] = False,
    puzzle: Annotated[
        str | None,
        typer.Option(
            metavar="N | DATE", help="The puzzle: a number, a date or yesterday. By default, today."
        ),
    ] = None,
    timezone: Zone = None,
    sacrifice: Annotated[
        bool,
        typer.Option(
            "--sacrifice",
            help="Add the most informative words that cannot be the answer.",
            rich_help_panel=_SACRIFICE,
        ),
    ] = False,
    want: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LETTERS", help="Letters to test, such as wnfr.", rich_help_panel=_SACRIFICE
        ),
    ] = None,
    want_at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PLACES", help="Positions to test, such as t1.", rich_help_panel=_SACRIFICE
        ),
    ] = None,
    crowd: Annotated[
        str | None,
        typer.Option(
            metavar="N | DATE | today",
            help="Weigh the words by this puzzle's stored shares. Without --hint, this spoils it.",
            rich_help_panel=_CROWD,
        ),
    ] = None,
    files: Annotated[
        list[Path] | None,
        from_option("Take the crowd from this file.", _CROWD),
    ] = None,
    hint: Annotated[
        bool,
        typer.Option(
            "--hint",
            help="Show a hint and no word. Add a number, as in --hint 3, for that many.",
            rich_help_panel=_CROWD,
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the words that fit your clues, and suggest the next guess."""
    from bskywordle.cli.assist_session import Request, run_session
    from bskywordle.play import read_clues

    # An option cannot have an optional value, so the number after --hint arrives as an argument.
    levels = [int(turn) for turn in turns or () if hint and turn.isdecimal() and len(turn) < 3]
    guesses = [turn for turn in turns or () if not (hint and turn.isdecimal() and len(turn) < 3)]
    _require(not (hint and (sacrifice or want or want_at)), "--hint shows no word to sacrifice.")
    _require(weight is None or rank in (None, "blend"), "--weight goes with --rank blend.")
    _require(not (crowd and puzzle), "--crowd names the puzzle, so leave out --puzzle.")
    _require(not (interactive and Path("-") in (files or ())), "--interactive needs the input.")
    clues = read_clues(guesses, grey=_joined(grey), green=_joined(green), yellow=_joined(yellow))
    request = Request(
        prior=_prior(crowd, puzzle, files, timezone),
        rank=rank or ("best" if weight is None else "blend"),
        weight=0.5 if weight is None else weight,
        hard_mode=hard,
        all_words=all_words,
        limit=limit,
        sacrifice=bool(sacrifice or want or want_at),
        want=_joined(want),
        want_at=_joined(want_at),
        hint_level=max(levels, default=1) if hint else None,
        as_json=as_json,
        interactive=interactive,
    )
    run_session(clues, request)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise typer.BadParameter(message)


def _joined(values: list[str] | None) -> str:
    return ",".join(values or ())


def _prior(
    crowd: str | None, puzzle: str | None, files: list[Path] | None, timezone: str | None
) -> "PuzzlePrior":
    from bskywordle.jobs.play import file_crowd_prior, prior_with_history, stored_crowd_prior
    from bskywordle.jobs.spoilers import Spoilers
    from bskywordle.store import open_store

    chosen = one_puzzle(crowd or puzzle, timezone)
    with open_store() as store:
        if files:
            named = chosen if crowd or puzzle else None
            return file_crowd_prior(store, files, named, one_puzzle("today", timezone), Spoilers())
        return (stored_crowd_prior if crowd else prior_with_history)(store, chosen, Spoilers())
