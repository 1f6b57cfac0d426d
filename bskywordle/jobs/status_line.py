"""One line of progress on standard error: redrawn on a terminal, now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bskywordle.terminal import error_console, notify


@contextmanager
def status_line(opening: str, log_seconds: float = 15.0) -> Iterator[Callable[[str], None]]:
    """A function that shows the latest state."""
    console = error_console()
    if console.is_terminal:
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("line", Text(opening))
        with Live(spinner, console=console, transient=True, redirect_stdout=False):
            yield lambda text: spinner.update(text=Text(text))
        return

    notify(f"{opening}...")
    due = time.monotonic() + log_seconds

    def log(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            notify(f"{text}...")
            due = time.monotonic() + log_seconds

    yield log
