"""Fixtures for every test: a home of its own, one shared cache, and no way off this machine."""

import io
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from bskywordle.cli.app import main
from bskywordle.cli.terminal import show_progress
from bskywordle.store import open_store

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """One cache of tables for all workers. A developer may name a folder to keep it."""
    if "BSKYWORDLE_TEST_CACHE" not in os.environ:
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["BSKYWORDLE_TEST_CACHE"] = folder.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "corpus"} & set(item.fixturenames) or "real_bluesky" in item.path.parts:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def closed_port():
    """A loopback port that refuses connections: it is bound, so nothing else can listen there."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture(scope="session", autouse=True)
def _isolated(closed_port):
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        patch.setenv("BSKYWORDLE_CACHE", os.environ["BSKYWORDLE_TEST_CACHE"])
        patch.setenv("BSKYWORDLE_HOME", f"{folder}/home")
        patch.setenv("BSKYWORDLE_SERVICE_URL", f"http://127.0.0.1:{closed_port}")
        patch.setenv("BSKYWORDLE_NYT_URL", f"http://127.0.0.1:{closed_port}")
        patch.setenv("BSKYWORDLE_JETSTREAM_URL", f"ws://127.0.0.1:{closed_port}")
        patch.delenv("BSKYWORDLE_APPVIEW_URL", raising=False)
        for name in ("BSKYWORDLE_HANDLE", "BSKYWORDLE_APP_PASSWORD", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def home(_isolated, tmp_path, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    """The product's own waits, shortened for tests that run it in this process."""
    monkeypatch.setattr("bskywordle.collectors.retry.FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr("bskywordle.collectors.bluesky.jetstream.BATCH_SECONDS", 0.05)
    monkeypatch.setattr("bskywordle.jobs.answers.PAUSE_SECONDS", 0)
    monkeypatch.setattr("bskywordle.jobs.upkeep.SECONDS", 0)


@pytest.fixture(autouse=True)
def _progress_on_stderr():
    show_progress()


@pytest.fixture
def store(home):
    with open_store(home) as opened:
        yield opened


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("BSKYWORDLE_CORPUS", ROOT.parent / "shared" / "data"))
    if not (folder / "answers.csv").exists():
        pytest.skip("the corpus of real games is absent; set BSKYWORDLE_CORPUS to its folder")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process, and check its exit code."""

    def run(*arguments, code=0, stdin="", env=None):
        capsys.readouterr()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["bskywordle", *map(str, arguments)])
            patch.setattr(
                sys,
                "stdin",
                io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())), "utf-8"),
            )
            for name, value in ({"COLUMNS": "120"} | (env or {})).items():
                patch.setenv(name, str(value))
            with pytest.raises(SystemExit) as stop:
                main()
        out, err = capsys.readouterr()
        assert stop.value.code == code, err
        return subprocess.CompletedProcess(arguments, code, out, err)

    return run


@pytest.fixture
def cli_process():
    """Like `cli`, in a process of its own. It is slower: use it for pipes, signals and imports."""

    def run(*arguments, code=0, stdin=None, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "bskywordle", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"COLUMNS": "120"} | (env or {}),
            timeout=900,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    return run
