import json
import shutil
from pathlib import Path

import pytest

from bskywordle.dashboard.site.folder import MANIFEST, SiteFile, write_site
from bskywordle.errors import InputError, StorageError

FIRST = {"index.html": "one", "puzzle/1.html": "two", "puzzle/2.html": "three"}
SECOND = {"index.html": "new", "puzzle/1.html": "newer", "puzzle/3.html": "newest"}


def files(texts):
    return [SiteFile(name, text.encode) for name, text in texts.items()]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fail():
    raise AssertionError("This file should not have been made")


@pytest.fixture
def site(tmp_path):
    write_site(tmp_path / "site", files(FIRST))
    return tmp_path / "site"


def test_it_rewrites_only_what_changed_and_removes_only_what_it_wrote(site):
    (site / "puzzle" / "notes.txt").write_text("mine")
    before = (site / "puzzle/1.html").stat()
    changes = write_site(site, files({"index.html": "new", "puzzle/1.html": "two"}))
    assert (changes.written, changes.removed) == (["index.html"], ["puzzle/2.html"])
    assert (site / "puzzle/1.html").stat().st_mtime_ns == before.st_mtime_ns
    assert sorted(path.name for path in (site / "puzzle").iterdir()) == ["1.html", "notes.txt"]


def test_a_file_is_made_again_only_if_its_inputs_or_its_content_changed(tmp_path):
    def write(content, inputs):
        return write_site(tmp_path / "site", [SiteFile("a.html", content, inputs)]).written

    assert write(b"a".upper, "1") == ["a.html"]
    assert write(fail, "1") == []
    assert write(b"b".upper, "2") == ["a.html"]
    (tmp_path / "site/a.html").write_text("edited")
    assert write(b"b".upper, "2") == ["a.html"]


def test_a_page_that_fails_leaves_the_old_site_whole(site):
    before = contents(site)
    with pytest.raises(AssertionError):
        write_site(site, [*files(SECOND), SiteFile("last.html", fail)])
    assert contents(site) == before


@pytest.mark.parametrize("failing", [MANIFEST, "index.html", "3.html"])
def test_a_failure_while_files_are_moved_in_puts_the_old_ones_back(site, monkeypatch, failing):
    before, move = contents(site), Path.replace

    def replace(source, target):
        if source.name == failing and "new" in source.parts:
            raise OSError(28, "No space left on device")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(StorageError, match="No space left"):
        write_site(site, files(SECOND))
    assert contents(site) == before


def test_a_kill_at_any_step_is_put_right_by_the_next_run(site, monkeypatch, tmp_path):
    killed = []

    def after_a_copy(step):
        def run(*paths):
            killed.append(shutil.copytree(site, tmp_path / f"killed-{len(killed)}"))
            return step(*paths)

        return run

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", after_a_copy(Path.replace))
        patch.setattr(Path, "unlink", after_a_copy(Path.unlink))
        write_site(site, files(SECOND))
    assert len(killed) >= 5
    for at, folder in enumerate(killed):
        for wanted in (FIRST, SECOND):
            copy = shutil.copytree(folder, tmp_path / f"copy-{at}-{len(wanted['puzzle/1.html'])}")
            write_site(copy, files(wanted))
            pages = {p.relative_to(copy).as_posix(): p.read_text() for p in copy.rglob("*.html")}
            assert pages == wanted


def test_what_a_killed_first_run_left_is_cleared(tmp_path):
    (tmp_path / "site/.bskywordle-work/new").mkdir(parents=True)
    write_site(tmp_path / "site", files({"index.html": "one"}))
    assert sorted(path.name for path in (tmp_path / "site").iterdir()) == [MANIFEST, "index.html"]


def test_it_refuses_what_is_not_its_own(site):
    (site / "puzzle/3.html").write_text("mine")
    before = contents(site)
    for folder, message in {
        site: "was not written by bskywordle",
        site / "puzzle": "is not empty",
        site / "index.html": "is a file",
    }.items():
        with pytest.raises(InputError, match=message):
            write_site(folder, files(SECOND))
    assert contents(site) == before


@pytest.mark.parametrize("manifest", ["", "[]", json.dumps({"files": {"../other.txt": {}}})])
def test_a_damaged_manifest_removes_nothing(site, manifest):
    (site.parent / "other.txt").write_text("mine")
    (site / MANIFEST).write_text(manifest)
    with pytest.raises(InputError, match="is damaged"):
        write_site(site, [])
    assert (site.parent / "other.txt").exists()
