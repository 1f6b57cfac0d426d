"""Answering `assist`, once or turn by turn."""

import json
import sys
from dataclasses import asdict, dataclass, replace
from typing import Any

from bskywordle.cli.output import print_json
from bskywordle.cli.terminal import error_console
from bskywordle.cli.views.assist import show_advice, show_hints
from bskywordle.errors import InputError
from bskywordle.jobs.play import PuzzlePrior
from bskywordle.play import Clues, give_hints, read_turn, sacrifice_words, suggest
from bskywordle.play.terms import Rank
from bskywordle.progress import notify, warn

_SUGGESTIONS_SHOWN = 10
_WORDS_SHOWN = 70
_MAX_LINE_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Request:
    prior: PuzzlePrior
    rank: Rank
    weight: float
    hard_mode: bool
    all_words: bool
    limit: int | None
    sacrifice: bool
    want: str
    want_at: str
    hint_level: int | None
    as_json: bool
    interactive: bool

    def limit_or(self, default: int | None) -> int | None:
        return default if self.limit is None else self.limit or None


def run_session(clues: Clues, request: Request) -> None:
    _advise(clues, request)
    if request.prior.sync_hint:
        notify(request.prior.sync_hint)
    if request.interactive:
        _play_by_turns(clues, request)


def _advise(clues: Clues, request: Request) -> None:
    prior, limit = request.prior, request.limit_or(_SUGGESTIONS_SHOWN)
    if request.hint_level is not None:
        hints = give_hints(clues, request.hint_level, prior=prior.weights)
        if request.as_json:
            return _print_json(asdict(hints), request)
        return show_hints(hints, clues, prior)
    options: dict[str, Any] = {"hard_mode": request.hard_mode, "all_words": request.all_words}
    options |= {"limit": limit, "prior": prior.weights}
    advice, found = suggest(clues, request.rank, weight=request.weight, **options), None
    if request.sacrifice:
        found = sacrifice_words(clues, request.want, request.want_at, **options)
    if not request.as_json:
        return show_advice(advice, found, clues, prior, request.limit_or(_WORDS_SHOWN))
    report = asdict(replace(advice, words=advice.words[: request.limit_or(None)]))
    report["sacrifices"] = None if found is None else list(map(asdict, found))
    return _print_json(report, request)


def _print_json(report: dict[str, Any], request: Request) -> None:
    crowd = request.prior.crowd
    report = {"puzzle": request.prior.puzzle, "crowd": crowd and asdict(crowd)} | report
    if request.interactive:
        print(json.dumps(report), flush=True)
    else:
        print_json(report)


def _play_by_turns(clues: Clues, request: Request) -> None:
    """Read a turn from each line until the game ends. A mistake costs only its own line."""
    notify("Type each guess with its colours, such as `train gy...`, or `undo` or `quit`.")
    while clues.turns_left and not clues.solved:
        line = _next_line(f"Guess {len(clues.turns) + 1}: ")
        if line.lower() in ("quit", "q", "exit"):
            return
        if line:
            try:
                undone = line.lower() == "undo"
                turns = clues.turns[:-1] if undone else (*clues.turns, read_turn(line))
                _advise(replace(clues, turns=turns), request)
                clues = replace(clues, turns=turns)
            except InputError as error:
                warn(str(error))


def _next_line(prompt: str) -> str:
    sys.stdout.flush()
    if sys.stdin.isatty():
        error_console().print(f"\n{prompt}", end="", style="bold")
    line = sys.stdin.buffer.readline(_MAX_LINE_LENGTH).decode(sys.stdin.encoding, errors="replace")
    return line.strip() if line else "quit"
