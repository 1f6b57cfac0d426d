"""Fixtures for every test: a home of its own, one shared cache, and no way off this machine."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from bskywordle.store import open_store

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def closed_port():
    """A loopback port that refuses connections: it is bound, so nothing else can listen there."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture(scope="session", autouse=True)
def _isolated(closed_port):
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        # Tables take a while to build, so a developer may keep them between runs.
        patch.setenv("BSKYWORDLE_CACHE", os.environ.get("BSKYWORDLE_TEST_CACHE", f"{folder}/cache"))
        patch.setenv("BSKYWORDLE_HOME", f"{folder}/home")
        patch.setenv("BSKYWORDLE_SERVICE_URL", f"http://127.0.0.1:{closed_port}")
        patch.setenv("BSKYWORDLE_NYT_URL", f"http://127.0.0.1:{closed_port}")
        patch.setenv("BSKYWORDLE_JETSTREAM_URL", f"ws://127.0.0.1:{closed_port}")
        for name in ("BSKYWORDLE_HANDLE", "BSKYWORDLE_APP_PASSWORD", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def home(_isolated, tmp_path, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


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
def cli():
    """Run the command in a process of its own, and check its exit code."""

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
