"""Drawing the library's warnings and progress, on standard error."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING

from bskywordle.progress import LOG, Show, no_display, notify, use_display
from bskywordle.spreadsheets import printable

if TYPE_CHECKING:
    from rich.console import Console

_MIN_SECONDS_PER_LINE, _MAX_SECONDS_PER_LINE = 15.0, 600.0


@cache
def error_console() -> "Console":
    from rich.console import Console

    class Log(Console):
        def on_broken_pipe(self) -> None:
            """The job goes on when nobody reads its log any more."""
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    return Log(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show_progress() -> None:
    """From now on, draw what the library reports."""
    error_console.cache_clear()
    LOG.handlers, LOG.propagate = [_Printer()], False
    LOG.setLevel(logging.INFO)
    use_display(_display)


def hold_back_progress() -> list[str]:
    """From now on, draw nothing. The warnings gather in the list that this returns."""
    warnings: list[str] = []

    class Gatherer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warnings.append(record.getMessage())

    LOG.handlers = [Gatherer(logging.WARNING)]
    use_display(no_display)
    return warnings


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix, style = ("Warning: ", "yellow") if record.levelno > logging.INFO else ("", "dim")
        error_console().print(printable(prefix + record.getMessage()), style=style)


def _display(description: str, announce: bool) -> AbstractContextManager[Show]:
    if error_console().is_terminal:
        return _bar(description)
    if announce:
        notify(f"{description}...")
    return nullcontext(_log_lines(description))


@contextmanager
def _bar(description: str) -> Iterator[Show]:
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        TextColumn("{task.fields[state]}", markup=False),
        TimeRemainingColumn(compact=True),
    )
    with Progress(*columns, console=error_console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(description), total=None, state="")
        yield lambda state, fraction=None: bar.update(
            task, state=printable(state), completed=fraction, total=None if fraction is None else 1
        )


def _log_lines(description: str) -> Show:
    """For a file or a pipe: a line now and then, at growing intervals."""
    interval, shown_at = _MIN_SECONDS_PER_LINE, time.monotonic()

    def show(state: str, fraction: float | None = None) -> None:
        nonlocal interval, shown_at
        if time.monotonic() >= shown_at + interval:
            notify(f"{description}: {state}")
            interval, shown_at = min(2 * interval, _MAX_SECONDS_PER_LINE), time.monotonic()

    return show
