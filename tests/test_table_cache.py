import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from bskywordle.table_cache import cached_table, fingerprint, release_memory

TABLE = np.arange(5000, dtype=np.int32).reshape(50, 100)
KEY = fingerprint("one")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def builds_needed(key=KEY):
    builds = []
    table = cached_table("test", key, lambda: builds.append(key) or TABLE.copy())
    assert np.array_equal(table, TABLE)
    assert not table.flags.writeable
    return len(builds)


def test_a_table_is_built_once_and_mapped(cache):
    assert [builds_needed(), builds_needed()] == [1, 0]
    assert isinstance(cached_table("test", KEY, list).base, np.memmap)


def test_other_inputs_make_a_table_stale_and_few_versions_are_kept(cache):
    assert [builds_needed(fingerprint(TABLE + n, "1.0")) for n in range(5)] == [1] * 5
    assert len(list(cache.iterdir())) == 3


def test_of_a_large_table_only_the_version_in_use_is_kept(cache):
    for model in ("old", "new", "old"):
        cached_table("large", fingerprint(model), lambda: np.zeros(300_000))
        assert [path.name for path in cache.iterdir()] == [f"large-{fingerprint(model)}.npy"]


def test_an_old_version_is_removed_and_other_files_are_not(cache):
    builds_needed()
    foreign = ["test-results.npy", f"other-{KEY}.npy"]
    for name in (*foreign, f"test-{fingerprint('old')}.npy"):
        (cache / name).write_bytes(bytes(2_400_000))
    assert builds_needed() == 0
    assert {path.name for path in cache.iterdir()} == {*foreign, f"test-{KEY}.npy"}


def test_a_released_table_reads_as_before(cache):
    for table in (cached_table("test", KEY, TABLE.copy)[10:], TABLE[10:].copy()):
        release_memory(table)
        assert np.array_equal(table, TABLE[10:])


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-100],
        lambda data: data + b"\0",
        lambda data: data[:9000] + b"\xff" + data[9001:],
        lambda data: data.replace(b"(50, 100)", b"(100, 50)"),
        lambda data: bytes(len(data)),
        lambda data: bytes(4),
    ],
)
def test_a_damaged_table_is_rebuilt(cache, damage):
    builds_needed()
    [path] = cache.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [builds_needed(), builds_needed()] == [1, 0]


def test_a_cache_that_cannot_be_written_only_costs_time(cache, capsys):
    cache.write_text("a file where the folder should be")
    assert [builds_needed(), builds_needed()] == [1, 1]
    assert "set BSKYWORDLE_CACHE" in capsys.readouterr().err


def test_an_interrupted_write_leaves_nothing(cache, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        builds_needed()
    assert list(cache.iterdir()) == []


def test_a_killed_runs_draft_is_removed_and_a_live_runs_is_not(cache):
    cache.mkdir()
    old, new = cache / f".other-{KEY}.npy.a.tmp", cache / f".test-{KEY}.npy.b.tmp"
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    builds_needed()
    assert (old.exists(), new.exists()) == (False, True)


def test_builders_that_race_all_get_the_table(cache):
    barrier = Barrier(4)

    def build():
        barrier.wait(30)
        return TABLE.copy()

    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(lambda _: cached_table("test", KEY, build), range(4)))
    assert all(np.array_equal(table, TABLE) for table in tables)
    assert [path.name for path in cache.iterdir()] == [f"test-{KEY}.npy"]
