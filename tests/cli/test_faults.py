"""Signals, full disks, damaged folders and odd consoles, against the real process."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from bskywordle.store import open_store
from tests.samples import CHAT, TEXTS, crowd, json_lines
from tests.scripted.waiting import eventually

resource = pytest.importorskip("resource", reason="these faults need POSIX")

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "bskywordle"]
SOLVE = ("solve", "1575", "--offline", "--method", "score", "--from")
POSTS = 60_000


@pytest.fixture
def start():
    """Start the command, with `prepare` run inside its process first."""
    processes = []

    def run(*arguments, prepare=lambda: None, **options):
        def before():
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background shell ignores it.
            prepare()

        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
        command = [*COMMAND, *map(str, arguments)]
        processes.append(subprocess.Popen(command, preexec_fn=before, **streams))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        with suppress(BrokenPipeError), process:
            pass


def finish(process, code):
    output, errors = (stream or b"" for stream in process.communicate(timeout=600))
    assert b"Traceback" not in errors, errors.decode()
    assert process.returncode == code, errors.decode()
    return output.decode(), errors.decode()


def stored():
    with open_store() as store:
        assert store.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        return store.execute("SELECT count(*) FROM shares").fetchone()[0]


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def unread_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    path = tmp_path_factory.mktemp("posts") / "many.jsonl"
    path.write_text(json_lines({"id": n, "text": TEXTS[1]} for n in range(POSTS)), "utf-8")
    return path


@pytest.fixture(scope="module")
def plumb(tmp_path_factory):
    path = tmp_path_factory.mktemp("posts") / "chat.txt"
    path.write_text("\n".join(share.to_text() for share in crowd(1575, "plumb", 400)), "utf-8")
    return path


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_import_that_is_stopped_keeps_its_work_and_can_be_finished(
    cli_process, start, many, name, code
):
    process = start("import", "-")
    process.stdin.write(many.read_bytes())  # The pipe stays open, so the import cannot end.
    eventually(stored)
    process.send_signal(getattr(signal, name))
    process.wait(60)
    assert ("Interrupted" in finish(process, code)[1]) == (name == "SIGINT")
    kept = stored()
    assert json.loads(cli_process("import", many, "--json").stdout)["added"] == POSTS - kept < POSTS


def test_a_full_disk_stops_an_import_and_loses_nothing(cli_process, start, many):
    cli_process("import", "-", stdin=CHAT)
    assert "space" in finish(start("import", many, prepare=disk_of(500_000)), 7)[1]
    assert stored() == 4
    cli_process("import", many)
    assert stored() == 4 + POSTS


def test_a_full_disk_stops_an_export_and_keeps_the_old_one(cli_process, start, many, tmp_path):
    cli_process("import", many)
    (old := tmp_path / "shares.csv").write_text("old")
    assert "space" in finish(start("export", "-o", old, prepare=disk_of(500_000)), 7)[1]
    assert old.read_text() == "old"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["status", "export", "--help"])
def test_output_to_a_full_disk(cli_process, start, command):
    cli_process("import", "-", stdin=CHAT)
    with Path("/dev/full").open("wb") as full:
        assert "No space left" in finish(start(command, stdout=full), 7)[1]


def test_a_killed_first_run_then_two_at_once_then_a_damaged_cache(
    start, plumb, tmp_path, monkeypatch
):
    monkeypatch.setenv("BSKYWORDLE_CACHE", str(cache := tmp_path / "cache"))
    killed = start(*SOLVE, plumb)
    eventually(lambda: any(cache.glob("*possible*")))
    killed.kill()
    killed.wait()
    for process in [start(*SOLVE, plumb), start(*SOLVE, plumb)]:
        assert "Answer: PLUMB" in finish(process, 0)[0]
    assert stored() == 400
    for table in cache.glob("*.npy"):
        os.truncate(table, table.stat().st_size // 2)
    assert "Answer: PLUMB" in finish(start(*SOLVE, plumb), 0)[0]


def test_a_cache_on_a_full_disk_only_costs_time(start, plumb, tmp_path, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_CACHE", str(tmp_path / "cache"))
    output, errors = finish(start(*SOLVE, plumb, prepare=disk_of(1_000_000)), 0)
    assert "Answer: PLUMB" in output
    assert errors.count("set BSKYWORDLE_CACHE") == 1
    assert not any((tmp_path / "cache").glob("*.tmp"))


def test_a_damaged_store(cli_process, home):
    home.mkdir()
    (home / "store.sqlite").write_text("Not a database, though long enough for one. " * 99)
    assert "move it aside" in cli_process("status", code=7).stderr


@pytest.mark.parametrize("command", ["status", "export", "--help"])
def test_a_reader_that_stops_early_is_no_error(cli_process, start, unread_pipe, command):
    cli_process("import", "-", stdin=CHAT)
    assert finish(start(command, stdout=unread_pipe), 0) == ("", "")


def test_a_job_goes_on_when_nobody_reads_its_log(start, plumb, unread_pipe):
    process = start("solve", "--from", plumb, "--offline", "--method", "score", stderr=unread_pipe)
    assert "Answer: PLUMB" in finish(process, 0)[0]


@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_a_closed_stream(start, descriptor):
    process = start("import", "-", prepare=lambda: os.close(descriptor))
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), CHAT.encode())
    finish(process, 0 if descriptor else 3)
    assert stored() == (4 if descriptor else 0)


def test_colour_is_for_a_terminal_that_wants_it(cli_process, plumb):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLORTERM": "truecolor"}
    green_tile = "48;2;83;141;78"
    assert green_tile in cli_process(*SOLVE, plumb, env=terminal | {"NO_COLOR": ""}).stdout
    plain = cli_process(*SOLVE, plumb, env=terminal | {"NO_COLOR": "1"}).stdout
    assert "PLUMB" in plain
    assert green_tile not in plain
    assert "\x1b" not in cli_process(*SOLVE, plumb).stdout


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_is_not_utf_8(cli_process, encoding):
    legacy = {"PYTHONIOENCODING": encoding}
    shown = cli_process("demo", "--method", "score", env=legacy).stdout
    assert "GGGGG" in shown
    assert "?" not in shown
    assert "4 new" in cli_process("import", "-", stdin=CHAT, env=legacy).stdout
    assert "🟩" in cli_process("export", env=legacy).stdout
    assert "Cannot read" in cli_process("import", "🟩.txt", env=legacy, code=1).stderr


def test_a_file_cannot_drive_the_terminal(cli_process, tmp_path):
    attack = "\x1b[2J\x9b\u202e[red]"
    (path := tmp_path / f"{attack}.csv").write_text(f"puzzle,answer\n1,plumb\n2,{attack}", "utf-8")
    errors = cli_process("answers", "import", path).stderr
    assert errors.count(r"\x1b[2J\x9b\u202e[red]") == 2
    assert errors.isascii()
