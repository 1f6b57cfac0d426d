"""`bskywordle publish`: `python -m benchmarks.publishing [--days N]`. Times are of whole processes.

First the demo: from nothing, and then with its history cached, beside one `solve --from` of 25
grids. Then a long history, whose days have 1,000 simulated shares, half of them by regulars: the
first build, one more day, and a run with nothing new. `--days 0` leaves that out.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.history import add_days
from benchmarks.measure import report, run_command
from bskywordle.models.simulation import simulate_crowd

_MAX_DEMO_SECONDS, _MAX_DEMO_IN_SOLVES = 45, 20
_DAYS, _MAX_FIRST_BUILD_SECONDS, _MAX_NEW_DAY_SECONDS, _MAX_PAGE_KILOBYTES = 1000, 900, 10, 150


def demo(folder: Path) -> None:
    env = {"BSKYWORDLE_HOME": str(folder / "empty"), "BSKYWORDLE_CACHE": str(folder / "cache")}

    def cpu_seconds(*arguments: object) -> float:
        before = sum(os.times()[2:4])
        run_command(*arguments, env=env)
        return sum(os.times()[2:4]) - before

    crowd = simulate_crowd(1575, "plumb", 25, seed=0)
    (folder / "crowd.txt").write_text("\n\n".join(one.share.to_text() for one in crowd), "utf-8")
    solve = "solve", 1575, "--from", folder / "crowd.txt", "--offline"
    # The first run builds the decoder's tables, which every command shares.
    one_solve = min(cpu_seconds(*solve) for _ in range(4))
    seconds = run_command("publish", folder / "first", "--demo", env=env)[0]
    report("The demo from nothing", round(seconds, 1), _MAX_DEMO_SECONDS, "s")
    solves = cpu_seconds("publish", folder / "second", "--demo") / one_solve
    unit = f"solves of {one_solve:.2f} CPU seconds"
    report("The demo with its history cached", round(solves, 1), _MAX_DEMO_IN_SOLVES, unit)


def long_history(folder: Path, days: int) -> None:
    home, site = folder / "home", folder / "site"

    def publish() -> float:
        return round(run_command("publish", site, env={"BSKYWORDLE_HOME": str(home)})[0], 1)

    add_days(home, range(days))
    limit = _MAX_FIRST_BUILD_SECONDS * days / _DAYS
    report(f"The first build of {days:,} days", publish(), limit, "s")
    add_days(home, range(days, days + 1))
    report("One more day", publish(), _MAX_NEW_DAY_SECONDS, "s")
    print(f"Nothing new: {publish()} s")
    largest = max(page.stat().st_size for page in site.glob("puzzle/*"))
    report("The largest puzzle page", round(largest / 1000), _MAX_PAGE_KILOBYTES, "KB")
    print(f"index.html: {(site / 'index.html').stat().st_size / 1000:,.0f} KB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=_DAYS)
    days = parser.parse_args().days
    with tempfile.TemporaryDirectory() as folder:
        demo(Path(folder))
        if days:
            long_history(Path(folder), days)


if __name__ == "__main__":
    main()
