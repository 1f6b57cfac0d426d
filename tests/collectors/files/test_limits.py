import gzip
import io
import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.parquet_footer import unpacked_size
from bskywordle.collectors.files.posts import read_shares, read_upload
from bskywordle.errors import InputError
from tests.samples import POSTS, SHARES, TEXTS, json_lines, parquet, table, zipped

LONG = "a" * (limits.RECORD_CHARACTERS + 1)
MANY = [{"id": number, "text": TEXTS[1] + " " * 1000} for number in range(1500)]


@pytest.mark.parametrize("write", [json_lines, json.dumps, table, parquet])
@pytest.mark.parametrize("over", [1, 4_000_000])
def test_a_post_over_the_limit_costs_no_other(read, report, write, over):
    at_limit = {"id": 1, "text": TEXTS[1].ljust(limits.POST_CHARACTERS)}
    too_long = {"id": 2, "text": at_limit["text"] + "a" * over}
    records = read(write([at_limit, too_long, *POSTS]))
    assert [record.share for record in records] == [SHARES[1], *SHARES]
    assert report.rejected == {"unreadable": 1}
    assert "longer than 1" in report.warnings()[0]


@pytest.mark.parametrize(("depth", "shares"), [(99, 5), (100, 4), (100_000, 4)])
def test_nesting(read, report, depth, shares):
    deep = f'{{"text": {json.dumps(TEXTS[1])}, "a": {"[" * depth}{"]" * depth}}}\n'
    assert len(read(json_lines(POSTS) + deep)) == shares
    assert ("nested deeper than 100" in str(report.warnings())) == (shares == 4)


def test_pasted_text_has_no_limit_on_a_line(read):
    assert len(read(f"{LONG} {TEXTS[1]} {LONG}".replace("\n", " "))) == 1


@pytest.mark.parametrize(
    "document",
    [MANY, {"data": {"messages": MANY}, "cursor": "x"}, dict(enumerate(MANY))],
    ids=["list", "wrapper", "by row label"],
)
def test_a_json_document_may_be_longer_than_a_record(read, report, document):
    assert read(json.dumps(document)) == read(json_lines(MANY))
    assert (report.posts, report.problems) == (3000, [])


def test_a_long_documents_label_is_never_lost(read):
    assert all(record.simulated for record in read(json.dumps({"simulated": True, "posts": MANY})))
    with pytest.raises(InputError, match="Move it before them"):
        read(json.dumps({"posts": MANY, "simulated": True}))


def test_a_long_table_by_column_is_refused(read):
    with pytest.raises(InputError, match="Save it as records"):
        read(json.dumps({"text": {post["id"]: post["text"] for post in MANY}}))


@pytest.mark.parametrize("start", [b"", b'[{"text": "a"}, {"text": "'])
@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"chat.txt": data})])
def test_a_file_that_decompresses_too_far_is_refused(read, monkeypatch, pack, start):
    monkeypatch.setattr(limits, "EXPANSION_GRACE_BYTES", 3_000_000)
    with pytest.raises(InputError, match="over 500 times its size"):
        read(pack(start + b"a" * 8_000_000))


def test_parquet_is_read_in_slices(read, monkeypatch):
    monkeypatch.setattr("bskywordle.collectors.files.parquet._SLICE_ROWS", 1100)
    assert read(parquet(MANY)) == read(json_lines(MANY))


def test_parquet_that_says_it_decompresses_too_far_is_refused(read):
    with pytest.raises(InputError, match="over 500 times its size"):
        read(parquet([{"text": "a" * (limits.EXPANSION_GRACE_BYTES + 1)}]))


def test_a_damaged_parquet_footer_never_ends_in_another_error():
    sound, sizes = parquet(POSTS), []
    for place in range(len(sound)):
        for byte in (b"\0", b"\x19", b"\xff"):
            with suppress(ValueError):
                sizes.append(unpacked_size(io.BytesIO(sound[:place] + byte + sound[place + 1 :])))
    assert len("".join(TEXTS[:3]).encode()) < sizes[0] < 1000
    assert len(sizes) < 3 * len(sound)


def test_a_file_over_the_limit_is_refused_unread(tmp_path, report):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 4,000 MB"):
        next(read_shares(tmp_path / "huge", report))


@pytest.mark.parametrize("pack", [bytes, io.BytesIO, gzip.compress])
def test_an_upload_has_a_lower_limit(report, monkeypatch, pack):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_upload(pack(json_lines(MANY).encode()), report)


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[3] / "docs/files.md").read_text("utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            stated = f"{value // 10**6:,} MB" if name.endswith("BYTES") else f"{value:,} "
            assert re.search(f"[ |]{stated}", page), name
