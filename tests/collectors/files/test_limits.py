import gzip
import json
from pathlib import Path

import polars as pl
import pytest

from bskywordle.collectors.files import databases, json_records, limits
from bskywordle.collectors.files.posts import read_shares, read_upload
from bskywordle.errors import InputError
from tests.samples import POSTS, SHARES, TEXTS, json_lines, parquet, table, zipped

LONG = "a" * (limits.MAX_RECORD_CHARACTERS + 1)
MANY = [{"id": number, "text": TEXTS[1] + " " * 4000} for number in range(300)]


@pytest.fixture
def in_parts(monkeypatch):
    monkeypatch.setattr(json_records, "MAX_LOADED_CHARACTERS", 200_000)
    monkeypatch.setattr(json_records, "CHARACTERS_PER_PART", 100_000)


@pytest.mark.parametrize("write", [json_lines, json.dumps, table, parquet])
@pytest.mark.parametrize("over", [1, 1_500_000])
def test_a_post_over_the_limit_costs_no_other(read, report, write, over):
    at_limit = {"id": 1, "text": TEXTS[1].ljust(limits.MAX_POST_CHARACTERS)}
    too_long = {"id": 2, "text": at_limit["text"] + "a" * over}
    records = read(write([at_limit, too_long, *POSTS]))
    assert [record.share for record in records] == [SHARES[1], *SHARES]
    assert report.rejected == {"unreadable": 1}
    assert "longer than 1" in report.warnings()[0]


@pytest.mark.parametrize(("depth", "shares"), [(100, 5), (100_000, 4)])
def test_nesting(read, report, depth, shares):
    deep = f'{{"text": {json.dumps(TEXTS[1])}, "a": {"[" * depth}{"]" * depth}}}\n'
    assert len(read(json_lines(POSTS) + deep)) == shares
    assert ("nested too deeply" in str(report.warnings())) == (shares == 4)


@pytest.mark.usefixtures("in_parts")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[" * 1100 + " " * 210_000, "nested too deeply"),
        (f'["{LONG}"]', "a value of over 500,000"),
        (f"<p class='{'a ' * 500_000}'>", "a tag of over 500,000"),
        ("id,text\n" + '"a\n",' * 200_000, "has over 500,000"),
    ],
    ids=["nesting", "json", "html", "csv"],
)
def test_what_a_parser_must_hold_whole_is_limited(read, monkeypatch, content, message):
    monkeypatch.setattr(limits, "MAX_VALUE_CHARACTERS", 500_000)
    with pytest.raises(InputError, match=message):
        read(content)


def test_pasted_text_has_no_limit_on_a_line(read):
    assert len(read(f"{LONG} {TEXTS[1]} {LONG}".replace("\n", " "))) == 1


@pytest.mark.usefixtures("in_parts")
@pytest.mark.parametrize(
    "document",
    [
        MANY,
        {"guild": {"id": 1}, "data": {"messages": MANY}, "cursor": "x"},
        dict(enumerate(MANY)),
        {f"k{post['id']}": post for post in MANY},
        {"chats": {"list": [{"id": 1, "messages": MANY[:200]}, {"id": 2, "messages": MANY[200:]}]}},
    ],
    ids=["list", "wrapper", "by row label", "by id", "several chats"],
)
def test_a_long_json_document_is_read_in_parts(read, report, document):
    in_parts, whole = read(json.dumps(document)), read(json_lines(MANY))
    assert [(each.key, each.share) for each in in_parts] == [(r.key, r.share) for r in whole]
    assert (report.posts, report.rejected) == (600, {})


@pytest.mark.usefixtures("in_parts")
def test_a_long_documents_label_is_never_lost(read):
    records = read(json.dumps({"simulated": True, "posts": MANY}))
    assert [record.simulated for record in records] == [True] * len(MANY)
    with pytest.raises(InputError, match="Move it before them"):
        read(json.dumps({"posts": MANY, "simulated": True}))


@pytest.mark.usefixtures("in_parts")
def test_a_long_table_by_column_is_refused(read):
    with pytest.raises(InputError, match="Save it as records"):
        read(json.dumps({"text": dict(enumerate(TEXTS * 500))}))


@pytest.mark.parametrize("start", [b"", b'[{"text": "a"}, {"text": "'])
@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"chat.txt": data})])
def test_a_file_that_decompresses_too_far_is_refused(read, monkeypatch, pack, start):
    monkeypatch.setattr(limits, "EXPANSION_GRACE_BYTES", 500_000)
    with pytest.raises(InputError, match="over 500 times its size"):
        read(pack(start + b"a" * 2_000_000))


def test_parquet_is_read_in_slices(read, monkeypatch):
    monkeypatch.setattr(databases, "_PARQUET_ROWS_PER_SLICE", 110)
    assert read(parquet(MANY)) == read(json_lines(MANY))


@pytest.mark.parametrize("kind", [pl.String, pl.Binary, pl.Categorical])
@pytest.mark.parametrize("nest", [pl.col, pl.struct, pl.concat_list])
def test_parquet_that_repeats_a_long_cell_is_refused(read, kind, nest):
    cells = pl.repeat("a" * 100_000, 300, eager=True).cast(kind)
    content = parquet(pl.DataFrame({"text": cells}).select(nest("text")))
    assert len(content) < 10_000
    with pytest.raises(InputError, match="over 500 times its size"):
        read(content)


def test_parquet_that_repeats_a_short_cell_is_read(read, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_GRACE_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_EXPANSION", 5)
    assert len(read(parquet({"text": TEXTS[1:2] * 500}))) == 500


def test_a_file_over_the_limit_is_refused_unread(tmp_path, report):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 4,000 MB"):
        next(read_shares(tmp_path / "huge", report))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_upload_has_a_lower_limit(report, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        list(read_upload(pack(json_lines(MANY).encode()), report))


def test_the_manual_states_each_limit_in_its_own_row():
    rows = {
        "MAX_POST_CHARACTERS": "A post",
        "MAX_RECORD_CHARACTERS": "A line",
        "MAX_VALUE_CHARACTERS": "A string",
        "MAX_FILE_BYTES": "A file",
        "MAX_UPLOAD_BYTES": "An upload",
        "MAX_EXPANSION": "Decompression",
        "EXPANSION_GRACE_BYTES": "Decompression",
        "MAX_REPOSITORY_BYTES": "A Bluesky",
        "MAX_PARQUET_ROWS": "Parquet",
        "MAX_ANSWER_ROWS": "A table of answers",
    }
    page = (Path(__file__).parents[3] / "docs/files.md").read_text("utf-8")
    lines = page.partition("## Limits")[2].splitlines()
    for name in filter(str.isupper, vars(limits)):
        value = getattr(limits, name)
        [row] = [line for line in lines if line.startswith(f"| {rows[name]}")]
        assert (f" {value // 10**6:,} MB" if name.endswith("BYTES") else f" {value:,} ") in row
