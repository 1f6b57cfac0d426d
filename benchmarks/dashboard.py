"""The dashboard over 2,000 puzzles of 1,000 shares: `python -m benchmarks.dashboard [PUZZLES]`.

Each page is opened by its address in headless Chromium, with the browser's cache warm, and timed
until its content is on screen and until its last figure is drawn, as the median of five visits.
Then all are timed again while `solve` writes to the store. The crowds are simulated, and a few
stand in for all the puzzles.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.history import add_days
from benchmarks.measure import report
from bskywordle.store import open_store
from bskywordle.store.revision import results_revision

_RUNS = 5
_TARGET_SECONDS = 1
_CONTENT = {
    "/": ".solves",
    "/puzzle/{}": ".comparison",
    "/models": ".scores",
    "/decode": ".drop-zone",
    "/play": ".board",
    "/openers": ".profile",
    "/about": ".prose",
}
# The seconds from the start of navigation to the frames that have the content, and then all of it.
_STOPWATCH = """async (content) => {
  const frame = () => new Promise(requestAnimationFrame);
  const when = async (test) => {
    while (!test()) await frame();
    await frame();
    return performance.now() / 1000;
  };
  const unfinished = ".graph:not(:has(.main-svg)), #race:not(:has(.graph)), #play-advice:empty";
  return [
    await when(() => document.querySelector(content)),
    await when(() => !document.querySelector(unfinished)),
  ];
}"""


@contextmanager
def running(
    home: Path, *arguments: str, stderr: int | None = None
) -> Iterator["subprocess.Popen[str]"]:
    command = [sys.executable, "-m", "bskywordle", *arguments]
    env = os.environ | {"BSKYWORDLE_HOME": str(home)}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def time_pages(page: Page, url: str, puzzles: Iterator[int], condition: str) -> None:
    for path, content in _CONTENT.items():
        times = []
        for _ in range(1 + _RUNS):
            page.goto("about:blank")
            page.goto(url + path.format(next(puzzles)), wait_until="commit")
            times.append(page.evaluate(_STOPWATCH, content))
        shown, finished = (statistics.median(part) for part in zip(*times[1:], strict=True))
        report(f"{path.format('N')} shows, {condition}", round(shown, 2), _TARGET_SECONDS, "s")
        print(f"    with its last figure: {finished:.2f} s", flush=True)


def revision(home: Path) -> int:
    with open_store(home) as store:
        return results_revision(store)


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home, puzzles = Path(folder), cycle(range(size - 1, 0, -1))  # No page is a repeat.
        add_days(home, range(size))
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        with running(home, "dashboard", "--port", "0") as server:
            assert server.stdout
            url, page = re.findall(r"(http\S+)/", server.stdout.readline())[0], browser.new_page()
            time_pages(page, url, puzzles, "at rest")
            before = revision(home)
            with running(
                home, "solve", f"0-{size - 1}", "--offline", stderr=subprocess.DEVNULL
            ) as solver:
                while revision(home) == before and solver.poll() is None:
                    time.sleep(0.1)
                time_pages(page, url, puzzles, "while solve writes")
                if solver.poll() is not None:
                    sys.exit("solve ended before the last page was timed. Use more puzzles.")


if __name__ == "__main__":
    main()
