"""Warnings and progress bars, all on standard error."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


@cache
def error_console() -> "Console":
    from rich.console import Console

    class Log(Console):
        def on_broken_pipe(self) -> None:
            """The job goes on when nobody reads its log any more."""
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    return Log(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """`text` with every character that could drive a terminal spelled as an escape."""
    return "".join(ascii(char)[1:-1] if _drives_terminal(char) else char for char in text)


def _drives_terminal(char: str) -> bool:
    return char != "\n" and (unicodedata.category(char) in ("Cc", "Cs") or char in _DIRECTION_MARKS)


def notify(message: str) -> None:
    error_console().print(printable(message), style="dim")


def warn(message: str) -> None:
    error_console().print(printable(f"Warning: {message}"), style="yellow")


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `steps` behind a progress bar. A log gets one line in place of the bar."""
    console = error_console()
    if not console.is_terminal:
        notify(f"{description}...")
        yield from steps
        return
    from rich.progress import Progress

    with Progress(console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(steps, total=total, description=description)


@contextmanager
def activity(description: str) -> Iterator[Callable[[str], None]]:
    """A spinner for work of unknown length, and a way to say how far it is. A log gets nothing."""
    console = error_console()
    if not console.is_terminal:
        yield lambda _: None
        return
    with console.status(description) as status:
        yield lambda so_far: status.update(f"{description}: {so_far}")
