"""The manual's examples run, its links lead somewhere, and its command reference is current."""

import gzip
import json
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import typer

from bskywordle import simulate_crowd
from tests.chats import family_chat
from tests.docs.cli_reference import PAGE, commands, reference
from tests.samples import ANSWERS, CHAT, POSTS, json_lines, table
from tests.workbench.stores import original_database

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need Bluesky, a full store, the corpus or a browser, and have tests of their own. Here their
# arguments are only checked.
NOT_RUN = re.compile(
    r"(solve|collect|prune|answers sync)(?!.*--offline)|dashboard|train|backtest(?!.*--from)"
    r"|announce|doctor|report|models compare|.*--crowd today|publish.*--demo"
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def command_lines(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line.removeprefix("bskywordle ") for line in lines if line.startswith("bskywordle ")]


def check_arguments(words):
    name = next(name for name in commands() if words[: len(name.split())] == name.split())
    command = commands()[name]
    command.parse_args(typer.Context(command), words[len(name.split()) :])


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The files that the examples name."""
    crowd = simulate_crowd(316, "forgo", 30, seed=0)
    posts = json_lines({"text": record.share.to_text(), "simulated": True} for record in crowd)
    (tmp_path / "posts.jsonl.gz").write_bytes(gzip.compress(posts.encode()))
    texts = {"tweets.csv": table(POSTS), "chat.txt": CHAT, "answers.csv": ANSWERS + "316,,forgo\n"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    with zipfile.ZipFile(tmp_path / "WhatsApp Chat.zip", "w") as archive:
        archive.writestr("_chat.txt", family_chat())
    original_database(tmp_path / "wordle.db", {1500: ("flown", 5)})
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        # The playing examples simulate every answer and rank every opener.
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem == "playing"))
        for page in filter(command_lines, PAGES)
    ],
)
def test_the_commands_run(page, files, cli):
    for line in command_lines(page):
        words, stdin = shlex.split(line, comments=True), "quit\n"
        if "<" in words:
            words, stdin = words[:-2], Path(words[-1]).read_text("utf-8")
        check_arguments(words)
        if not NOT_RUN.match(" ".join(words)):
            cli(*words, stdin=stdin)


def test_the_examples_in_help_have_real_flags():
    for command in commands().values():
        for line in re.findall(r"^bskywordle ([^|<>\n]*)", command.epilog or "", re.M):
            check_arguments(shlex.split(line))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_examples_run(page, tmp_path):
    program = "\n".join(blocks(page, "python")).encode()
    subprocess.run([sys.executable], input=program, cwd=tmp_path, check=True)


def test_the_readme_shows_what_the_demo_prints(cli):
    [shown] = blocks(ROOT / "README.md", "text")
    printed = cli("demo").stdout
    assert set(filter(None, map(str.strip, shown.splitlines()))) <= set(
        map(str.strip, printed.splitlines())
    )


def test_the_api_page_names_every_key_of_a_solve(cli):
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert [key for key in json.loads(cli("demo", "--json").stdout) if f"`{key}`" not in page] == []


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run `python -m tests.docs.cli_reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
