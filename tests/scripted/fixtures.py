"""The scripted servers as fixtures, each with the product pointed at it."""

import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.scripted.stream import Jetstream
from tests.scripted.web import HANDLE, PASSWORD, AppView, Nyt, Pds


@pytest.fixture
def pds(monkeypatch):
    with closing(Pds()) as server:
        monkeypatch.setenv("BSKYWORDLE_SERVICE_URL", server.url)
        monkeypatch.setenv("BSKYWORDLE_HANDLE", HANDLE)
        monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", PASSWORD)
        yield server


@pytest.fixture
def appview(monkeypatch):
    monkeypatch.setattr("bskywordle.collectors.bluesky.xrpc.REQUESTS_PER_SECOND", 1e6)
    with closing(AppView()) as server:
        monkeypatch.setenv("BSKYWORDLE_APPVIEW_URL", server.url)
        yield server


@pytest.fixture
def nyt(monkeypatch):
    with closing(Nyt()) as server:
        monkeypatch.setenv("BSKYWORDLE_NYT_URL", server.url)
        yield server


@pytest.fixture
def jetstream(monkeypatch):
    with closing(Jetstream()) as server:
        monkeypatch.setenv("BSKYWORDLE_JETSTREAM_URL", server.url)
        yield server


@pytest.fixture
def time_runs_out(monkeypatch):
    """Hold the budget's clock until a condition is true, so a slow machine changes nothing."""

    def when(condition):
        deadline = time.monotonic() + 120
        clock = SimpleNamespace(
            monotonic=lambda: 1e6 if condition() or time.monotonic() > deadline else 0
        )
        monkeypatch.setattr("bskywordle.jobs.collect.reader.time", clock)

    return when


@pytest.fixture
def start():
    """Start the command in a process of its own, which is killed if the test leaves it running."""
    processes = []

    def start(*arguments):
        processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "bskywordle", *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
        )
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()
