"""The manual's cron and systemd examples, run against loopback servers."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from bskywordle.errors import ExitCode
from bskywordle.game.answers import Answer
from bskywordle.store.answers import save_answers
from bskywordle.store.solves import record_solves
from tests.scripted.posts import ago, crowd, live_puzzle

pytest_plugins = ["tests.scripted.fixtures"]
pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")]

DOCS = Path(__file__).parents[2] / "docs"
SCRIPTS = sysconfig.get_path("scripts")
ANSWER = "plumb"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


@pytest.fixture
def today(jetstream, nyt, pds, monkeypatch):
    """Today's puzzle, with a crowd on every server, and no login in the environment."""
    monkeypatch.delenv("BSKYWORDLE_HANDLE")
    monkeypatch.delenv("BSKYWORDLE_APP_PASSWORD")
    monkeypatch.setenv("TZ", "UTC")
    puzzle = live_puzzle()
    pds.posts = crowd(puzzle, ANSWER, 60, ago(hours=2))
    jetstream.post(pds.posts)
    nyt.words = {puzzle: ANSWER}
    return puzzle


@pytest.fixture
def user(tmp_path):
    """A user's folder, with the command where a tool install puts it."""
    (tmp_path / ".local/bin").mkdir(parents=True)
    (tmp_path / ".local/bin/bskywordle").symlink_to(Path(SCRIPTS, "bskywordle"))
    return tmp_path


def scheduler_environment(user):
    """As bare as a scheduler's, but for what keeps the test in its own folders and servers."""
    kept = {k: v for k, v in os.environ.items() if k.startswith(("BSKYWORDLE_", "PYTHON", "TZ"))}
    return kept | {"HOME": str(user), "PATH": "/usr/bin:/bin"}


def run(command, environment, folder=None):
    return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)


def test_cron_solves_and_mails_only_a_failure(today, user, nyt, store):
    [line] = blocks("daily-job.md", "crontab")[0].splitlines()

    def mail():
        done = run(["/bin/sh", "-c", line.split(maxsplit=5)[5]], scheduler_environment(user))
        return done.stdout + done.stderr

    assert mail() == ""
    assert [(solve.puzzle, solve.correct) for solve in record_solves(store)] == [(today, True)]
    save_answers(store, [Answer(today, "zonal")], "nyt")
    assert mail() == f"Wrong answer for puzzle {today}.\n"


@pytest.fixture
def units(user):
    texts = [text.replace("%h", str(user)) for text in blocks("daily-job.md", "ini")]
    return {text.splitlines()[0].rpartition("/")[2]: text for text in texts}


def service(unit):
    parser = configparser.ConfigParser()
    parser.read_string(unit)
    return parser["Service"]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_units(units, user):
    for name, text in units.items():
        (user / name).write_text(text)
    done = run(["systemd-analyze", "verify", *(user / name for name in units)], None)
    assert (done.returncode, "bskywordle" in done.stderr) == (0, False), done.stderr


def test_the_service_restarts_after_an_outage_alone(today, units, user, store, closed_port):
    settings, environment = service(units["bskywordle.service"]), scheduler_environment(user)
    command = shlex.split(settings["ExecStart"])
    outage = run(
        command, environment | {"BSKYWORDLE_JETSTREAM_URL": f"ws://127.0.0.1:{closed_port}"}
    )
    final = {0, ExitCode.INTERRUPTED, *map(int, settings["RestartPreventExitStatus"].split())}
    assert (settings["Restart"], set(ExitCode) - final) == ("on-failure", {outage.returncode})
    assert run(command, environment).returncode == 0
    assert [solve.correct for solve in record_solves(store)] == [True]
