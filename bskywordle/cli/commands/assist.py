"""`bskywordle assist`."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bskywordle import play
from bskywordle.cli.job_options import Zone, from_option
from bskywordle.cli.output import JsonFlag, print_json
from bskywordle.cli.play_options import AllWordsFlag, HardFlag, WeightOption, one_puzzle
from bskywordle.cli.terminal import error_console
from bskywordle.errors import InputError, NoDataError
from bskywordle.play.terms import Rank
from bskywordle.progress import notify, warn

if TYPE_CHECKING:
    from bskywordle.jobs.play import PuzzlePrior

EXAMPLES = """Examples:

bskywordle assist train=gy... horse=.ggg.

bskywordle assist --grey ain --green t1 --yellow r2 --rank elimination

bskywordle assist night=.gggg --sacrifice

bskywordle assist --interactive --hard

bskywordle assist --crowd today --hint 2"""

_CLUES, _SACRIFICE, _CROWD = "Loose clues", "Sacrifice words", "Crowd and hints"
_SUGGESTIONS_SHOWN = 10
_WORDS_SHOWN = 70
_MAX_LINE_LENGTH = 1000

_Texts = list[str] | None


def _option(panel: str, metavar: str | None, meaning: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning, rich_help_panel=panel)


def assist(
    turns: Annotated[
        _Texts,
        typer.Argument(
            metavar="[WORD=COLOURS]...",
            help="A guess with its colours: g green, y yellow, a dot grey; or 2, 1, 0; or emoji.",
        ),
    ] = None,
    grey: Annotated[_Texts, _option(_CLUES, "LETTERS", "Such as ain.", "--grey", "--gray")] = None,
    green: Annotated[_Texts, _option(_CLUES, "PLACES", "Such as t1 or t1,w3.")] = None,
    yellow: Annotated[_Texts, _option(_CLUES, "PLACES", "Where it showed, such as r2.")] = None,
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
        _option(_SACRIFICE, None, "Add words that tell much and cannot win.", "--sacrifice"),
    ] = False,
    want: Annotated[_Texts, _option(_SACRIFICE, "LETTERS", "To test, such as wnfr.")] = None,
    want_at: Annotated[_Texts, _option(_SACRIFICE, "PLACES", "To test, such as t1.")] = None,
    crowd: Annotated[
        str | None,
        _option(
            _CROWD,
            "N | DATE | today",
            "Weigh the words by this puzzle's stored shares. Without --hint, this spoils it.",
        ),
    ] = None,
    files: Annotated[
        list[Path] | None, from_option("Take the crowd from this file.", _CROWD)
    ] = None,
    hint: Annotated[
        bool, _option(_CROWD, None, "Show a hint and no word; --hint 3 shows three.", "--hint")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the words that fit your clues, and suggest the next guess."""
    from bskywordle.cli.views.assist import show_advice, show_hints

    # An option cannot have an optional value, so the number after --hint arrives as an argument.
    levels = [turn for turn in turns or () if hint and turn.isdecimal() and len(turn) < 3]
    guesses = [turn for turn in turns or () if turn not in levels]
    sacrifice = bool(sacrifice or want or want_at)
    _require(not (hint and sacrifice), "--hint shows no word to sacrifice.")
    _require(weight is None or rank in (None, "blend"), "--weight goes with --rank blend.")
    _require(not (crowd and puzzle), "--crowd names the puzzle, so leave out --puzzle.")
    _require(not (interactive and Path("-") in (files or ())), "--interactive needs the input.")
    ranking, mix = (rank or "best", 0.5) if weight is None else ("blend", weight)
    known = play.read_clues(guesses, grey=_text(grey), green=_text(green), yellow=_text(yellow))
    prior = _prior(crowd, puzzle, files, timezone)
    rows, words = (limit or None,) * 2
    if limit is None:
        rows, words = _SUGGESTIONS_SHOWN, None if as_json else _WORDS_SHOWN
    rules: dict[str, Any] = {"hard_mode": hard, "all_words": all_words, "prior": prior.weights}

    def print_report(report: dict[str, Any]) -> None:
        report = {"puzzle": prior.puzzle, "crowd": prior.crowd and asdict(prior.crowd)} | report
        return print(json.dumps(report), flush=True) if interactive else print_json(report)

    def give_hints(clues: play.Clues) -> None:
        hints = play.give_hints(clues, max(map(int, levels), default=1), prior=prior.weights)
        return print_report(asdict(hints)) if as_json else show_hints(hints, clues, prior)

    def advise(clues: play.Clues) -> None:
        advice, found = play.suggest(clues, ranking, weight=mix, limit=rows, **rules), None
        if sacrifice:
            found = play.sacrifice_words(clues, _text(want), _text(want_at), limit=rows, **rules)
        if not as_json:
            return show_advice(advice, found, clues, prior, words)
        sacrifices = {"sacrifices": None if found is None else list(map(asdict, found))}
        return print_report(asdict(replace(advice, words=advice.words[:words])) | sacrifices)

    respond = give_hints if hint else advise
    respond(known)
    if prior.sync_hint:
        notify(prior.sync_hint)
    if interactive:
        _play_by_turns(known, respond)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise typer.BadParameter(message)


def _text(values: _Texts) -> str:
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
        prior = (stored_crowd_prior if crowd else prior_with_history)(store, chosen, Spoilers())
    if crowd and not prior.crowd:
        raise NoDataError(
            f"The store has no shares of puzzle {chosen}. Collect some with "
            f"`bskywordle solve {chosen} --no-spoiler`, or give a file with --from."
        )
    return prior


def _play_by_turns(clues: "play.Clues", respond: Callable[["play.Clues"], None]) -> None:
    """Read a turn from each line until the game ends. A mistake costs only its own line."""
    notify("Type each guess with its colours, such as `train gy...`, or `undo` or `quit`.")
    while clues.turns_left and not clues.solved:
        line = _next_line(f"Guess {len(clues.turns) + 1}: ").lower()
        if line in ("quit", "q", "exit"):
            return
        if line:
            try:
                turns = clues.turns[:-1] if line == "undo" else (*clues.turns, play.read_turn(line))
                respond(replace(clues, turns=turns))
                clues = replace(clues, turns=turns)
            except InputError as error:
                warn(str(error))


def _next_line(prompt: str) -> str:
    sys.stdout.flush()
    if sys.stdin.isatty():
        error_console().print(f"\n{prompt}", end="", style="bold")
    line = sys.stdin.buffer.readline(_MAX_LINE_LENGTH).decode(sys.stdin.encoding, errors="replace")
    return line.strip() if line else "quit"
