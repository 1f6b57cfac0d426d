"""Updating a site's folder: only what changed, and all of it or nothing.

A manifest in the folder lists the files that were written, each with a digest of its content and
of its inputs. New content is made in a work folder, and moved into place when all of it is ready.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from bskywordle.errors import InputError, StorageError
from bskywordle.progress import track

MANIFEST = ".bskywordle-site.json"
_WORK = ".bskywordle-work"

Manifest = dict[str, dict[str, str | None]]


@dataclass(frozen=True, slots=True)
class SiteFile:
    name: str
    content: Callable[[], bytes]
    inputs: str | None = None
    """A digest of what the content depends on. With None, the content is made on every run."""


@dataclass(frozen=True, slots=True)
class Changes:
    written: list[str]
    removed: list[str]
    unchanged: int


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:20]


def write_site(folder: Path, files: Sequence[SiteFile]) -> Changes:
    try:
        with _locked(folder):
            before = read_manifest(folder)
            with _work_folder(folder) as work:
                after, written = _prepare(folder, work / "new", files, before)
                removed = [name for name in before if name not in after]
                removed = [name for name in removed if (folder / name).is_file()]
                _apply(folder, work, [MANIFEST] * (after != before) + written, removed)
    except OSError as error:
        raise StorageError(
            f"Cannot write the site in {folder}: {error.strerror or error}. It is as it was. "
            "Check the folder's permissions and the free space."
        ) from error
    return Changes(written, removed, len(files) - len(written))


def _locked(folder: Path) -> FileLock:
    """A second run on the same folder waits for the first."""
    name = f"bskywordle-site-{digest(bytes(folder.resolve()))}.lock"
    return FileLock(Path(tempfile.gettempdir()) / name)


def read_manifest(folder: Path) -> Manifest:
    """The files that earlier runs wrote. A folder that holds something else is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a new or empty folder for the site.")
    if not (folder / MANIFEST).exists():
        if folder.exists() and any(path.name != _WORK for path in folder.iterdir()):
            raise InputError(
                f"{folder} is not empty, and is not a site that bskywordle published. "
                "Give a new or empty folder."
            )
        return {}
    root = folder.resolve()
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        files = json.loads((folder / MANIFEST).read_bytes())["files"]
        if all(root in (root / name).resolve().parents for name in files):
            return {name: dict(digests) for name, digests in files.items()}
    raise InputError(
        f"{folder / MANIFEST} is damaged, or names a file outside the site. "
        "Publish to a new or empty folder."
    )


@contextmanager
def _work_folder(folder: Path) -> Iterator[Path]:
    """It is inside the site, so that moving a file into place is atomic."""
    work = folder / _WORK
    shutil.rmtree(work, ignore_errors=True)  # A run that was killed leaves it.
    work.mkdir(parents=True)
    try:
        yield work
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _prepare(
    folder: Path, new: Path, files: Sequence[SiteFile], before: Manifest
) -> tuple[Manifest, list[str]]:
    """Write each file that differs from the site's into `new`, with the manifest, and name them."""
    present = {file.name: _digest_on_disk(folder, file.name, before) for file in files}
    after = {file.name: {"content": present[file.name], "inputs": file.inputs} for file in files}
    due = [file for file in files if not file.inputs or after[file.name] != before.get(file.name)]
    written = []
    for file in track(due, "Building the site"):
        content = file.content()
        after[file.name]["content"] = digest(content)
        if digest(content) != present[file.name]:
            _with_parent(new / file.name).write_bytes(content)
            written.append(file.name)
    _with_parent(new / MANIFEST).write_text(json.dumps({"files": after}, indent=0), "ascii")
    return after, written


def _digest_on_disk(folder: Path, name: str, ours: Mapping[str, object]) -> str | None:
    if not (folder / name).exists():
        return None
    if name not in ours:
        raise InputError(f"{folder / name} was not written by bskywordle. Move it out of the way.")
    return digest((folder / name).read_bytes())


def _apply(folder: Path, work: Path, written: Sequence[str], removed: Sequence[str]) -> None:
    """Remove the stale files and move the new ones in. On any failure, put the old ones back.

    The manifest changes between the two, so after a kill it still lists every file that is ours,
    and its digests show which are out of date.
    """
    old, started = work / "old", []
    for name in (*written, *removed):
        if (folder / name).exists():
            shutil.copy2(folder / name, _with_parent(old / name))
    try:
        for name in removed:
            started.append(name)
            (folder / name).unlink()
        for name in written:
            started.append(name)
            (work / "new" / name).replace(_with_parent(folder / name))
    except BaseException:
        for name in reversed(started):
            with suppress(OSError):  # The file that failed has not changed.
                if (old / name).exists():
                    (old / name).replace(folder / name)
                else:
                    (folder / name).unlink()
        raise


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
