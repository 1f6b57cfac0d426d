import csv
import io
import json
from dataclasses import replace

import pytest

from bskywordle.errors import InputError
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import newest_puzzle, todays_puzzle
from bskywordle.game.shares import ShareRecord
from bskywordle.jobs.answers import import_answers
from bskywordle.jobs.export import Contents, Format, export, export_file, format_for
from bskywordle.jobs.import_files import import_posts
from bskywordle.store import open_store, store_path
from bskywordle.store.answers import load_answers, save_answers
from bskywordle.store.shares import add_shares, load_records
from tests.samples import POSTS, SHARES, json_lines
from tests.store.made_up import add_solve

URI = "at://did:plc:abc/app.bsky.feed.post/3k"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="posts"):
        text = content if isinstance(content, str) else json_lines(content)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def exported(cli):
    return lambda *arguments: json.loads(cli("export", *arguments, "--json").stdout)


def test_the_record_has_what_counts_and_solves_has_the_latest(store, exported):
    save_answers(store, [Answer(1575, "plumb")], "file")
    add_solve(store, 1575, "plumb")
    add_solve(store, 1575, "crane")
    [record], [latest] = exported("record"), exported("solves")
    assert (record["answer"], record["correct"], record["live"]) == ("plumb", True, False)
    assert (latest["answer"], latest["correct"], latest["trial"]) == ("crane", False, True)


@pytest.mark.parametrize("contents", ["record", "solves", "answers", "shares"])
def test_no_spoiler_keeps_live_words_back_and_no_others(store, cli, contents):
    live = newest_puzzle()
    save_answers(store, [Answer(1575, "plumb"), Answer(1576, "crane"), Answer(live, "fjord")], "x")
    for puzzle, word in ((1575, "plumb"), (1576, "crane"), (live, "fjord")):
        add_solve(store, puzzle, word)
    for puzzle, word in ((1575, "plumb"), (live, "fjord")):
        add_shares(
            store,
            [ShareRecord(str(puzzle), replace(SHARES[2], puzzle=puzzle), guesses=("crane", word))],
        )
    assert "fjord" in cli("export", contents).stdout
    shown = cli("export", contents, "--no-spoiler").stdout
    assert ("plumb" in shown, "fjord" in shown, str(live) in shown) == (True, False, True)


@pytest.mark.parametrize(
    ("target", "days_ago"),
    [
        ("today", [0]),
        ("Yesterday", [1]),
        ("yesterday-today", [1, 0]),
        ("2025-10-11-yesterday", [2, 1]),
    ],
)
def test_puzzles_are_named_as_in_solve(store, exported, target, days_ago):
    today = todays_puzzle()
    save_answers(store, [Answer(n, "plumb") for n in (1574, today - 2, today - 1, today)], "file")
    assert [today - row["puzzle"] for row in exported("answers", "--puzzles", target)] == days_ago


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.CSV", "out.csv.gz"])
def test_an_export_reads_back_the_same(store, saved, tmp_path, name):
    rich = {"uri": URI, "guesses": ["crane", "plumb"], "created_at": "2025-10-10T08:30:00Z"}
    import_posts(store, [saved([*POSTS, POSTS[2] | rich, POSTS[1] | {"id": 7, "simulated": True}])])
    save_answers(store, [Answer(241, "aroma", "agora"), Answer(1575, "false")], "file")
    path = tmp_path / name
    with open_store(tmp_path / "other") as other:
        assert export_file(store, path, Contents.SHARES, format_for(None, path)) == 6
        assert [import_posts(each, [path]).added for each in (store, other)] == [0, 6]
        assert list(load_records(other)) == list(load_records(store))
        export_file(store, path, Contents.ANSWERS, format_for(None, path))
        import_answers(other, path)
        assert load_answers(other) == load_answers(store)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_an_exported_cell_cannot_run_as_a_formula(store, text):
    add_shares(store, [replace(ShareRecord(text, SHARES[0]), source=text, account=text)])
    export(store, file := io.BytesIO(), Contents.SHARES, Format.CSV)
    [row] = csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig")))
    assert row["source"] == row["share_key"] == row["account_token"] == f"'{text}"


def test_a_failed_export_leaves_the_old_file(store, saved):
    import_posts(store, [saved(POSTS)])
    store.execute("UPDATE shares SET grid = 'damaged' WHERE id = 3")
    path = saved("the old export", "out.csv")
    with pytest.raises(store.DatabaseError):
        export_file(store, path, Contents.SHARES, Format.CSV)
    assert path.read_text() == "the old export"
    assert not list(path.parent.glob("*.tmp"))


def test_an_export_never_replaces_the_store(store):
    with pytest.raises(InputError, match="the store itself"):
        export_file(store, store_path(), Contents.SHARES, Format.CSV)
