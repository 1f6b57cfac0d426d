"""The command as a whole: its help, its imports and errors, and a first day's commands."""

import json
import re
import subprocess
import sys

import pytest

from bskywordle import __version__
from bskywordle.errors import ExitCode
from tests.samples import ANSWERS, CHAT, crowd, json_lines

QUICK = ("--offline", "--method", "score")


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("posts")
    texts = ["Hello", *(share.to_text() for share in crowd(1575, "plumb", 400))]
    (tmp_path / "posts.jsonl").write_text(json_lines({"text": text} for text in texts), "utf-8")
    return tmp_path / "posts.jsonl"


def test_version_and_help(cli):
    assert cli("--version").stdout == f"bskywordle {__version__}\n"
    shown = cli("--help").stdout
    assert "Examples:" in shown
    listed = re.findall(r"[:,]\s+(\d+)\s", shown.partition("Exit codes")[2])
    assert list(map(int, listed)) == list(ExitCode)


@pytest.mark.parametrize("command", ["", "solve", "answers", "answers sync", "models list"])
def test_help_gives_no_type_beside_a_flag(cli, command):
    shown = cli(*command.split(), "--help").stdout
    assert "--help" in shown
    assert "bool" not in shown.lower()


def test_the_command_line_loads_nothing_heavy_before_it_must():
    script = "import sys, bskywordle.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = ("atproto", "dash", "httpx", "numba", "numpy", "polars", "websockets", "xgboost")
    assert [name for name in loaded if name.startswith(heavy)] == []


def test_the_demo_says_that_it_is_simulated_and_leaves_no_history(cli, home):
    shown = cli("demo", "--answer", "PLUMB", "--grids", "200").stdout
    assert "Simulated crowd" in shown
    assert "Answer: PLUMB" in shown
    assert not home.exists()


def test_the_demo_is_seeded_and_prints_what_solve_does(cli, posts):
    first, again, other = (
        cli("demo", "--json", "--grids", 3, "--seed", seed).stdout for seed in (1, 1, 2)
    )
    assert first == again != other
    demo = json.loads(first)
    solve = json.loads(cli("solve", "--from", posts, "--offline", "--json").stdout)
    assert demo["regulars"] == 3
    assert demo.keys() == solve.keys()
    assert demo["candidates"][0].keys() == solve["candidates"][0].keys()
    assert (demo["simulated"], solve["simulated"]) == (True, False)


def test_solve_shows_the_answer_the_runners_up_and_the_posts_left_out(cli, posts):
    shown = cli("solve", "1,575", "--from", posts, *QUICK).stdout
    for part in ("Answer: PLUMB", "Impossible", "Used 400 grids", "no Wordle result in the text"):
        assert part in shown


def test_no_spoiler_shows_no_candidate(cli, posts):
    solve = ("solve", "2025-10-11", "--from", posts, *QUICK)
    cli("answers", "import", "-", stdin=ANSWERS)
    words = [row["word"] for row in json.loads(cli(*solve, "--json").stdout)["candidates"]]
    text, data = cli(*solve, "--no-spoiler"), cli(*solve, "--no-spoiler", "--json")
    everything = f"{text.stdout}{text.stderr}{data.stdout}{data.stderr}".lower()
    assert not any(word in everything for word in words)
    assert json.loads(data.stdout)["correct"] is True


def test_import_status_and_export(cli):
    assert "No shares yet" in cli("status").stdout
    assert "4 new, 0 already" in cli("import", "-", stdin=CHAT).stdout
    assert json.loads(cli("import", "-", "--json", stdin=CHAT).stdout)["added"] == 0
    assert json.loads(cli("status", "--json").stdout)["chats"]["chat"]["shares"] == 4
    [row] = json.loads(cli("export", "--json", "--puzzles", "1574").stdout)
    assert row["text"] == "Wordle 1,574 2/6\n\n🟨⬛⬛⬛⬛\n🟩🟩🟩🟩🟩"


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("solve 316 --from missing.csv --offline", 1, "Cannot read missing.csv"),
        ("solve 316 --from - --offline", 3, "Found no Wordle shares"),
        ("solve 99999 --offline", 1, "does not exist yet"),
        ("solve 316 --offline", 3, "no public shares of puzzle 316"),
        ("import .", 1, "Cannot read ."),
        ("export --output shares.xlsx", 1, "shows no format"),
        ("demo --answer qqqqq", 1, "not a word that Wordle accepts"),
    ],
)
def test_bad_input_gets_one_message(cli, line, code, message):
    done = cli(*line.split(), code=code, stdin="Hello")
    assert done.stdout == ""
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_two_formats_at_once_are_a_usage_error(cli):
    assert "disagree" in cli("export", "--json", "--format", "csv", code=2).stderr


def test_a_day_of_real_posts(cli, corpus):
    cli("answers", "import", corpus / "answers.csv")
    done = cli("solve", "316", "--from", corpus / "tweets.jsonl.gz", "--offline", "--json")
    report = json.loads(done.stdout)
    assert report["correct"] is True
    assert report["grids_used"] > 3900
