"""The manual's GitHub Actions workflow, against loopback servers and a local Git remote."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from bskywordle.store import open_store
from bskywordle.store.solves import latest_solves
from tests.docs.test_scheduling import ANSWER, SCRIPTS, blocks, run, scheduler_environment
from tests.docs.test_scheduling import today as today
from tests.scripted.web import HANDLE, PASSWORD

pytest_plugins = ["tests.scripted.fixtures"]
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="for Ubuntu")]

SITE = "https://example.com/wordle/"
# It prints what `gh api --jq` would. Pages builds what was pushed, unless it is told to drop that.
GH = f"""#!/bin/sh
case "$*" in
  */latest*) echo "${{DROPPED:-$(git ls-remote origin refs/heads/site | cut -f1)}} built" ;;
  */builds) ;;
  *) [ -z "$PAGES_OFF" ] && echo {SITE} ;;
esac"""


class Runner:
    """Runs the workflow's `run` steps as GitHub would: each time in a new checkout."""

    def __init__(self, folder):
        self.folder, self.runs, self.remote = folder, 0, folder / "remote.git"
        self.secrets = {"STORE_KEY": "a key"}
        for name, script in {"gh": GH, "sleep": "#!/bin/sh"}.items():
            (folder / name).write_text(script)
            (folder / name).chmod(0o755)
        subprocess.run(["git", "init", "-q", "--bare", self.remote], check=True)
        identity = "-c", "user.name=test", "-c", "user.email="
        first = self.git(
            *identity, "commit-tree", "-m", "Start", self.git("mktree").decode().strip()
        )
        self.git("branch", "site", first.decode().strip())

    def git(self, *arguments):
        command = ["git", "-C", self.remote, *arguments]
        return subprocess.run(command, input=b"", capture_output=True, check=True).stdout

    def failed_steps(self, **environment):
        self.runs += 1
        self.workspace, self.log = self.folder / f"run-{self.runs}" / "clone", ""
        run(["git", "clone", self.remote, self.workspace], None)
        (exported := self.workspace.parent / "env").touch()
        [job] = yaml.safe_load(blocks("dashboard.md", "yaml")[0])["jobs"].values()
        environment = scheduler_environment(self.folder) | environment
        environment["PATH"] = f"{self.folder}:{SCRIPTS}:{os.environ['PATH']}"
        environment["GITHUB_ENV"] = str(exported)
        outcomes, stopped = {}, False
        for step in job["steps"]:
            if "run" not in step or step["id"] == "install" or not runs(step, outcomes, stopped):
                continue
            variables = {k: self._expand(v) for k, v in (job["env"] | step.get("env", {})).items()}
            variables |= dict(line.split("=", 1) for line in exported.read_text().splitlines())
            script = ["bash", "-eo", "pipefail", "-c", step["run"]]
            done = run(script, environment | variables, self.workspace)
            self.log += done.stdout + done.stderr
            outcomes[step["id"]] = "failure" if done.returncode else "success"
            stopped = stopped or (done.returncode and not step.get("continue-on-error"))
        return [name for name, outcome in outcomes.items() if outcome == "failure"]

    def records(self):
        with open_store(self.workspace.parent / "store") as store:
            return [(solve.puzzle, solve.correct, solve.trial) for solve in latest_solves(store)]

    def _expand(self, text):
        known = {"github.workspace": str(self.workspace), "github.token": "a token"}
        text = re.sub(r"\$\{\{ secrets\.(\w+) }}", lambda name: self.secrets.get(name[1], ""), text)
        return re.sub(r"\$\{\{ (.*?) }}", lambda name: known[name[1]], text)


def runs(step, outcomes, stopped):
    condition = step.get("if", "")
    wanted = re.findall(r"steps\.(\w+)\.outcome == '(\w+)'", condition)
    met = all(outcomes.get(name) == outcome for name, outcome in wanted)
    return met and (not stopped or "always()" in condition)


def test_the_workflow_keeps_a_history_publishes_it_and_posts_once(
    today, tmp_path, pds, closed_port
):
    runner = Runner(tmp_path)
    down = {"BSKYWORDLE_JETSTREAM_URL": f"ws://127.0.0.1:{closed_port}"}
    assert runner.failed_steps(**down) == ["solve", "report"], runner.log

    assert runner.failed_steps(PAGES_OFF="1") == ["publish"], runner.log
    assert "Set Pages to deploy from the branch site" in runner.log
    assert ANSWER not in runner.log.lower()
    assert runner.git("show", "store:store.enc").startswith(b"Salted__")

    # With the stream down, only the saved store can supply the record.
    runner.secrets |= {"BSKYWORDLE_HANDLE": HANDLE, "BSKYWORDLE_APP_PASSWORD": PASSWORD}
    assert runner.failed_steps(**down, DROPPED="an older commit") == ["deploy"], runner.log
    assert not pds.records
    for _ in range(2):
        assert runner.failed_steps(**down) == [], runner.log
    assert "0 files written" in runner.log
    assert runner.records() == [(today, True, False)]
    assert not list(runner.workspace.rglob("*.sqlite*"))
    assert SITE in runner.git("show", f"site:puzzle/{today}.html").decode()
    assert runner.git("rev-list", "--count", "site") == b"1\n"
    assert not pds.calls["search"]
    [post] = pds.records.values()
    assert SITE in str(post)

    saved = runner.git("rev-parse", "store")
    for key in ("another key", ""):
        runner.secrets["STORE_KEY"] = key
        assert runner.failed_steps() == ["restore"]
    assert runner.git("rev-parse", "store") == saved
