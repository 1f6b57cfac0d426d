"""The `bskywordle` command: its subcommands, and the one place where errors become exit codes."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, NoReturn

import typer

from bskywordle.cli.commands import (
    announce,
    answers,
    assist,
    backtest,
    collect,
    dashboard,
    demo,
    doctor,
    export,
    import_,
    models,
    openers,
    players,
    prune,
    publish,
    report,
    review,
    simulate,
    solve,
    status,
    train,
)
from bskywordle.cli.terminal import error_console, show_progress
from bskywordle.errors import BskywordleError, ExitCode
from bskywordle.progress import notify
from bskywordle.spreadsheets import printable
from bskywordle.version import VERSION

EPILOG = """Examples:

bskywordle demo

bskywordle solve

bskywordle solve 316 --from posts.jsonl --offline

Exit codes: 0 done, 1 bad input, 2 bad usage, 3 no data, 4 under --min-probability, 5 bad login, \
6 a service is down, 7 the store, a model or the disk failed, 130 interrupted."""

_CONTEXT: dict[str, Any] = {"help_option_names": ["-h", "--help"]}

app = typer.Typer(
    name="bskywordle",
    epilog=EPILOG,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings=_CONTEXT,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"bskywordle {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Name the day's Wordle answer from the emoji grids that people post on Bluesky."""


# The panels of `--help`, in order. A command's module has its function and its EXAMPLES.
_COMMANDS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Solve": [
        solve.solve,
        report.report,
        demo.demo,
        dashboard.dashboard,
        publish.publish,
        announce.announce,
    ],
    "Play": [assist.assist, review.review, simulate.simulate, openers.openers, players.players],
    "Models": [backtest.backtest, train.train, models.models],
    "Store": [
        collect.collect,
        import_.import_,
        export.export,
        answers.answers,
        prune.prune,
        status.status,
        doctor.doctor,
    ],
}
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, rich_help_panel=_panel)
        else:
            _name, _examples = (
                _command.__name__.rstrip("_"),
                sys.modules[_command.__module__].EXAMPLES,
            )
            app.command(_name, epilog=_examples, rich_help_panel=_panel)(_command)


def _fail(message: str, code: ExitCode) -> NoReturn:
    with suppress(OSError):  # The log may be on the disk that is full.
        error_console().print(printable(f"Error: {message}"), style="red")
    sys.exit(code)


def _hide_type_names(command: Any) -> None:
    """typer's help would print `<bool>` beside a flag, and `<int range>` beside a number."""
    for parameter in command.get_params(typer.Context(command, **_CONTEXT)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
        elif getattr(parameter, "min", None) is not None:
            parameter.metavar = parameter.metavar or "NUMBER"
    for subcommand in getattr(command, "commands", {}).values():
        _hide_type_names(subcommand)


def _run() -> None:
    command = typer.main.get_command(app)
    _hide_type_names(command)
    try:
        command()
    except SystemExit as exit_:
        # typer and rich catch these two themselves, and leave with no word or the wrong code.
        if isinstance(exit_.__context__, BrokenPipeError):
            raise BrokenPipeError from None
        if exit_.code == ExitCode.INTERRUPTED:
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.stdout.flush()  # Here a full disk or a closed pipe can still be handled.


def _discard_output() -> None:
    """Keep Python from flushing, at exit, into an output that has already failed."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _prepare_streams() -> None:
    """A scheduler may leave a stream closed, and a console may lack some characters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _collect_garbage_rarely() -> None:
    """Searching the libraries' objects as they load, and again at exit, is a third of a solve."""
    gc.set_threshold(500_000)  # A whole solve makes fewer objects than this.
    gc.callbacks.append(_collect_sooner_from_now)
    atexit.register(gc.freeze)


def _collect_sooner_from_now(*_: object) -> None:
    gc.set_threshold(50_000)
    gc.callbacks.remove(_collect_sooner_from_now)


def main() -> None:
    # Idle BLAS threads would spin for 0.1 s at a time, on cores that a decode needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    _collect_garbage_rarely()
    _prepare_streams()
    show_progress()
    try:
        _run()
    except BskywordleError as error:
        _fail(str(error), error.exit_code)
    except KeyboardInterrupt:
        notify("Interrupted. What was stored is kept.")
        sys.exit(ExitCode.INTERRUPTED)
    except BrokenPipeError:
        _discard_output()  # The reader has all that it wants.
    except MemoryError:
        _fail("Ran out of memory. Close other programs, or give less input.", ExitCode.BAD_INPUT)
    except OSError as error:
        _discard_output()
        place = f" ({error.filename})" if error.filename else ""
        _fail(
            f"{error.strerror or error}{place}. Check free space and permissions, then retry.",
            ExitCode.STORAGE,
        )
