"""The scripted servers as fixtures, each with the product pointed at it."""

import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.scripted.stream import Jetstream
from tests.scripted.web import HANDLE, PASSWORD, Nyt, Pds


@pytest.fixture
def brisk(monkeypatch):
    """The product's own waits, shortened for tests that run it in this process."""
    monkeypatch.setattr("bskywordle.collectors.retrying.FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr("bskywordle.collectors.jetstream.BATCH_SECONDS", 0.05)
    monkeypatch.setattr("bskywordle.jobs.checking.PAUSE_SECONDS", 0)


@pytest.fixture
def pds(brisk, monkeypatch):
    with closing(Pds()) as server:
        monkeypatch.setenv("BSKYWORDLE_SERVICE_URL", server.url)
        monkeypatch.setenv("BSKYWORDLE_HANDLE", HANDLE)
        monkeypatch.setenv("BSKYWORDLE_APP_PASSWORD", PASSWORD)
        yield server


@pytest.fixture
def nyt(brisk, monkeypatch):
    with closing(Nyt()) as server:
        monkeypatch.setenv("BSKYWORDLE_NYT_URL", server.url)
        yield server


@pytest.fixture
def jetstream(brisk, monkeypatch):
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
        monkeypatch.setattr("bskywordle.jobs.streaming.time", clock)

    return when


@pytest.fixture
def run_here(brisk, monkeypatch, capsys):
    """Like `cli`, but in this process, which is quicker and lets `brisk` apply."""
    from bskywordle.cli.app import main

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["bskywordle", *map(str, arguments)])
        monkeypatch.setenv("COLUMNS", "120")
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == code, err
        return subprocess.CompletedProcess(arguments, code, out, err)

    return run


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
