import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from bskywordle.game.cache import cached_table, fingerprint

TABLE = np.arange(5000, dtype=np.int32).reshape(50, 100)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BSKYWORDLE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def builds_needed(key="one"):
    builds = []
    table = cached_table("test", key, lambda: builds.append(key) or TABLE.copy())
    assert np.array_equal(table, TABLE)
    assert not table.flags.writeable
    return len(builds)


def test_a_table_is_built_once_and_mapped(cache):
    assert [builds_needed(), builds_needed()] == [1, 0]
    assert isinstance(cached_table("test", "one", list).base, np.memmap)


def test_other_inputs_make_a_table_stale_and_few_versions_are_kept(cache):
    assert [builds_needed(fingerprint(TABLE + n, "1.0")) for n in range(5)] == [1] * 5
    assert len(list(cache.iterdir())) == 3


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
    old, new = cache / ".test-one.npy.a.tmp", cache / ".test-one.npy.b.tmp"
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
        tables = list(pool.map(lambda _: cached_table("test", "one", build), range(4)))
    assert all(np.array_equal(table, TABLE) for table in tables)
    assert [path.name for path in cache.iterdir()] == ["test-one.npy"]
