"""Importing files."""

import pytest

from bskywordle.errors import InputError, NoDataError
from bskywordle.game.shares import ShareRecord
from bskywordle.jobs import import_files
from bskywordle.jobs.export import Contents, export_file, format_for
from bskywordle.jobs.import_files import import_posts
from bskywordle.store import open_store
from bskywordle.store.shares import add_shares, load_records
from tests.exports import EXPORTS, SENDERS, TIMES
from tests.samples import CHAT, POSTS, SHARES, TEXTS, json_lines

SIMULATED = {"text": TEXTS[0], "simulated": True}
URI = "at://did:plc:abc/app.bsky.feed.post/3k"
# What version 0.1 stored for these files.
RELEASED_KEYS = {
    "signal": [
        "e91923f7ce33d243c41af781.1",
        "e91923f7ce33d243c41af781.2",
        "8a3b114fa33c93cfe159ccfc.1",
    ],
    "telegram html": [
        "a42d14630e3e7138839b42e3.1",
        "a42d14630e3e7138839b42e3.2",
        "85bb699345b489b78f87e921.1",
    ],
    "discord json": [
        "5a679341f76465ecb3ba2c78",
        "acb5587bd72ccae7f66d55cb",
        "943ae3070fdb023d88a394c9",
    ],
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="posts"):
        text = content if isinstance(content, str) else json_lines(content)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def test_importing_again_or_a_longer_export_adds_nothing_twice(store, saved):
    added = [import_posts(store, [saved(text)]).added for text in (CHAT, CHAT, CHAT + TEXTS[1])]
    assert added == [4, 0, 1]


def test_every_post_is_accounted_for(store, saved, monkeypatch):
    monkeypatch.setattr(import_files, "_SHARES_PER_BATCH", 3)
    others = [{"text": "Hello"}, {"text": f"RT @a: {TEXTS[1]}"}, {}, SIMULATED]
    done = import_posts(store, [saved([*POSTS, *others])])
    assert (done.posts, done.shares, done.added, done.simulated, done.puzzles) == (8, 5, 5, 1, 2)
    assert done.rejected == {"no_share": 1, "repost": 1, "unreadable": 1}


def test_no_post_text_reaches_the_store(home, saved):
    with open_store() as store:
        assert import_posts(store, [saved(CHAT)]).added == 4
    kept = b"".join(path.read_bytes() for path in home.iterdir())
    assert "Zoë".encode() in kept
    assert b"Phew" not in kept


def test_two_peoples_equal_grids_in_two_files_are_two_shares(store, saved):
    files = [saved(f"11/10/2025, 08:00 - {name}: {TEXTS[1]}", name) for name in ("Ada", "Ben")]
    assert [import_posts(store, [file]).added for file in files * 2] == [1, 1, 0, 0]


@pytest.mark.parametrize("name", RELEASED_KEYS)
def test_shares_that_the_first_release_imported_gain_their_players(store, saved, name):
    grids = [SHARES[0], SHARES[0], SHARES[1]]
    add_shares(store, map(ShareRecord, RELEASED_KEYS[name], grids))
    store.execute("UPDATE shares SET unsorted = 1")  # As the migration marks them.
    assert import_posts(store, [saved(EXPORTS[name])], "club").added == 0
    stored = [(r.sender, r.group, r.posted_at) for r in load_records(store)]
    assert stored == list(zip(SENDERS, ["club"] * 3, TIMES, strict=True))


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_an_export_keeps_its_players_and_groups(store, saved, tmp_path, name):
    posts = [{"from": who, "text": TEXTS[1]} for who in ("+44 7700", "=cmd()", "'Ada", None)]
    bluesky = {"uri": URI, "author": {"handle": "ann.test"}, "text": TEXTS[1]}
    import_posts(store, [saved([*posts, bluesky])], "@home")
    import_posts(store, [saved(posts[:1])], "work")
    path = tmp_path / name
    export_file(store, path, Contents.SHARES, format_for(None, path))
    with open_store(tmp_path / "other") as other:
        assert [import_posts(each, [path]).added for each in (store, other)] == [0, 6]
        assert list(load_records(other)) == list(load_records(store))


@pytest.mark.parametrize("content", ["", "Hello"])
def test_one_file_without_shares_does_not_cost_the_others(store, saved, caplog, content):
    assert import_posts(store, [saved(content, "idle"), saved(POSTS)]).added == 4
    assert "idle holds no Wordle shares" in caplog.text
    with pytest.raises(NoDataError):
        import_posts(store, [saved(content)])


def test_a_failed_import_says_what_it_kept(store, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(import_files, "_SHARES_PER_BATCH", 3)
    with pytest.raises(InputError, match=r"Cannot read .* The 3 shares stored before"):
        import_posts(store, [saved(POSTS), tmp_path / "missing"])
    assert import_posts(store, [saved(POSTS)]).added == 1
