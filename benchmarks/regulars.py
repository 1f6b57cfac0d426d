"""What it costs to solve from the regulars' feeds: a month, the day after, and a year.

A scripted AppView on loopback serves simulated players, who post other things too. Each figure is
of a whole `bskywordle` process, with no login and no stream. `--year` adds the long one.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import report
from bskywordle.game.calendar import live_window, todays_puzzle
from bskywordle.game.words import original_answers
from bskywordle.models.simulation import simulate_crowd
from bskywordle.store import open_store
from bskywordle.store.solves import current_solve, load_details
from tests.scripted.posts import Post, store_posts
from tests.scripted.stream import Jetstream
from tests.scripted.web import AppView, Nyt

PART_PLAYED = 0.9
PADDING = {"embed": {"$type": "app.bsky.embed.external", "external": {"description": "x" * 1200}}}
"""Brings a post to about the 1.6 KB of a real feed's item, with its author, counts and embeds."""


class World(NamedTuple):
    home: Path
    appview: AppView
    jetstream: Jetstream
    env: dict[str, str]
    today: list[Post]
    """Not yet posted."""


class Cost(NamedTuple):
    report: Any
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


@contextmanager
def world(accounts: int, days: int, posts_a_day: float) -> Iterator[World]:
    """The store has met each account once, on its last day before today."""
    today, chance = todays_puzzle(UTC), random.Random(1)
    with (
        tempfile.TemporaryDirectory() as home,
        closing(AppView()) as appview,
        closing(Nyt()) as nyt,
        closing(Jetstream()) as jetstream,
    ):
        nyt.words = dict(enumerate(chance.sample(list(original_answers()), today + 1)))
        latest, unposted = {}, []
        for day in range(today - days - 10, today + 1):
            crowd = simulate_crowd(day, nyt.words[day], accounts, seed=1, regulars=accounts)
            for number, record in enumerate(crowd):
                did = f"did:plc:regular{number}"
                others = int(posts_a_day - PART_PLAYED + chance.random())
                posts = [
                    Post("Hello", _time_on(day, chance), did, extra=PADDING) for _ in range(others)
                ]
                if chance.random() < PART_PLAYED:
                    posts.append(
                        Post(record.share.to_text(), _time_on(day, chance), did, extra=PADDING)
                    )
                    if day < today:
                        latest[did] = posts[-1]
                if day < today:
                    appview.post(posts)
                else:
                    unposted += posts
        with open_store(Path(home)) as store:
            store_posts(store, latest.values())
        env = {name: value for name, value in os.environ.items() if "_HANDLE" not in name}
        env.pop("BSKYWORDLE_APP_PASSWORD", None)
        env |= {"BSKYWORDLE_HOME": home, "BSKYWORDLE_APPVIEW_URL": appview.url}
        env |= {"BSKYWORDLE_NYT_URL": nyt.url, "BSKYWORDLE_JETSTREAM_URL": jetstream.url}
        yield World(Path(home), appview, jetstream, env, unposted)


def _time_on(day: int, chance: random.Random) -> datetime:
    start = live_window(day)[0] + timedelta(hours=14)
    return start + chance.random() * min(timedelta(days=1), datetime.now(UTC) - start)


def solve(where: World, target: str) -> Cost:
    """On Linux a child's peak is never under its parent's, so a small process stands between."""
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-m", "bskywordle", "solve", target, "--timezone", "UTC", "--json"]
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", measure, *command], env=where.env)
    seconds = time.perf_counter() - start
    result, cpu_seconds, peak = output.rsplit(maxsplit=2)
    megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(json.loads(result), seconds, float(cpu_seconds), megabytes)


def right_percent(cost: Cost, days: int) -> float:
    return 100 * sum(bool(result["correct"]) for result in cost.report["results"]) / days


def month_and_next_day() -> Iterator[bool]:
    today = todays_puzzle(UTC)
    with world(accounts=60, days=30, posts_a_day=2) as where:
        month = solve(where, f"{today - 30}-{today - 1}")
        print(f"30 days took {month.seconds:,.0f} s ({month.cpu_seconds:,.1f} s of CPU).")
        yield report("30 days, right", right_percent(month, 30), 97, "%", at_least=True)
        yield report("30 days, feed requests", len(where.appview.asked) / 60, 2, "an account")
        yield report("30 days, stream", len(where.jetstream.queries), 0, "connections")

        where.appview.post(where.today)
        where.appview.bytes_sent = 0
        day = solve(where, "today")
        with open_store(where.home) as store:
            stored = current_solve(store, today)
            settings = load_details(store, stored).settings if stored else None
        grids, right = day.report["grids_used"], day.report["correct"]
        print(f"The next day: {grids} grids, right: {right}, {day.cpu_seconds:.1f} s of CPU.")
        yield report("Next day, habits", (settings or {})["habits"], 1, "players", at_least=True)
        yield report("Next day, with its pruning", where.appview.bytes_sent / 1e6, 2, "MB")
        yield report("Next day", day.seconds, 3, "s")
        yield report("Next day, stream", len(where.jetstream.queries), 0, "connections")


def year() -> Iterator[bool]:
    today = todays_puzzle(UTC)
    with world(accounts=100, days=365, posts_a_day=5) as where:
        cost = solve(where, f"{today - 365}-{today - 1}")
        print(
            f"A year: {len(where.appview.asked):,} requests, {right_percent(cost, 365):.1f}% right,"
            f" {cost.cpu_seconds:,.0f} s of CPU."
        )
    yield report("A year", cost.seconds / 60, 15, "minutes")
    yield report("A year, peak memory", cost.peak_megabytes, 400, "MB")


if __name__ == "__main__":
    sys.exit(not all([*month_and_next_day(), *(year() if "--year" in sys.argv else ())]))
