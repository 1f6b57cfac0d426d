import bz2
import gzip
import json
import lzma
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime

import polars as pl
import pytest

from bskywordle.collectors.files import json_records, reader
from bskywordle.collectors.keys import account_token, post_key
from bskywordle.errors import InputError, NoDataError
from tests.samples import CHAT, POSTS, SHARES, TEXTS, json_lines, parquet, table, zipped

URI = "at://did:plc:abc/app.bsky.feed.post/3k"
FAR_FUTURE = pl.Series([10**15]).cast(pl.Datetime("ms"))
FORMATS = {
    "jsonl": json_lines(POSTS),
    "json": json.dumps(POSTS, indent=2, ensure_ascii=False),
    "csv": table(POSTS),
    "csv without ids": table([{"likes": 3, "tweet_text": text} for text in TEXTS]),
    "tsv": table(POSTS, "\t"),
    "chat": CHAT,
}
SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "empty lines": lambda text: f"\n\n{text}\n\n",
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "bzip2 at level 1": lambda text: bz2.compress(text.encode(), 1),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": lambda text: zipped({"_chat.txt": text, "photo.jpg": b"\xff\xd8"}),
}


def shares(records):
    return [replace(record.share, player=None) for record in records]


def keys(records):
    return [record.key for record in records]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMATS)
def test_a_file_saved_another_way_gives_the_same_records(read, report, form, saving):
    clean = read(FORMATS[form])
    assert shares(clean) == SHARES
    saved = read(SAVINGS[saving](FORMATS[form]))
    assert [replace(each, chat=None) for each in saved] == [replace(r, chat=None) for r in clean]
    assert (report.posts, report.rejected, report.problems) == (8, {}, [])


@pytest.mark.parametrize(
    "content",
    [
        table(POSTS, ";"),
        f"sep=;\n{table(POSTS, ';')}",
        f"Our Wordle posts,\nExported 11/10/2025,\n,\n{table(POSTS)},\n",
        table([{" ID ": post["id"], "Post Text": post["text"]} for post in POSTS]),
        table([post | {"id": f"{post['id']:,}"} for post in POSTS]),
        table([post | {"id": float(post["id"])} for post in POSTS]),
        table(POSTS[:2]) + table(POSTS[2:]),
        json_lines(POSTS[:2]).rstrip() + json_lines(POSTS[2:]),
        json.dumps(POSTS),
        json.dumps({"cursor": "x", "posts": POSTS}, indent=1),
        json_lines([{"posts": POSTS[:2]}, {"posts": POSTS[2:]}]),
        f"window.YTD.tweets.part0 = {json.dumps([{'tweet': post} for post in POSTS])}",
        json.dumps({name: [post[name] for post in POSTS] for name in POSTS[0]}),
        json.dumps({name: dict(enumerate(post[name] for post in POSTS)) for name in POSTS[0]}),
        json.dumps({"columns": list(POSTS[0]), "data": [list(post.values()) for post in POSTS]}),
        json.dumps(dict(enumerate(POSTS))),
        json.dumps({f"post-{post['id']}": post for post in POSTS}),
        json.dumps({"version": 2, "by_id": {f"k{post['id']}": post for post in POSTS}}),
        json.dumps([post | {"likes": float("nan"), "note": "\udfe9"} for post in POSTS]),
        f"```json\n{json.dumps(POSTS, indent=1)}\n```\n",
        parquet(POSTS),
        parquet([post | {"text": post["text"].encode()} for post in POSTS]),
    ],
    ids=range(22),
)
def test_other_layouts_give_the_same_records(read, report, content):
    assert read(content) == read(json_lines(POSTS))
    assert (report.posts, report.problems) == (8, [])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TEXTS),
        json.dumps([{"text": [text, {"type": "hashtag", "text": " #win"}]} for text in TEXTS]),
        json.dumps({"messages": [{"content": t.encode().decode("latin-1")} for t in TEXTS]}),
        table([{"where": "Oslo", "what": text} for text in TEXTS]),
        table(POSTS).partition("\n")[2],
        "text\n" + "\n".join(TEXTS),
        "\n".join([TEXTS[0], "Share", *(text.replace("\n", " ") for text in TEXTS[1:])]),
        json.dumps({"chats": {"list": [{"id": 1, "messages": POSTS}]}}),
        json.dumps({"id": "a", "orderedItems": [{"object": {"content": t}} for t in TEXTS]}),
        json.dumps({"messages": [{"content": {"body": text}} for text in TEXTS]}),
        json.dumps({"friday": POSTS[:1], "saturday": POSTS[1:], "members": [{"name": "Ann"}]}),
        table([{"message": "Hello", "result": text} for text in TEXTS]),
        json.dumps([{"record": {"text": t}, "by": {"a": 1}, "langs": ["en"]} for t in TEXTS]),
        json.dumps({f"k{number}": text for number, text in enumerate(TEXTS)}),
        "<p>" + "<p>".join(TEXTS).replace("🟩", "<img alt=:green_square:>"),
        "<?xml?>" + "".join(f"<m body='{t}'/>" for t in TEXTS).replace("🟩", "&#xD83D;&#xDFE9;"),
        "<?xml?>" + "".join(f"<item><![CDATA[{text}]]></item>" for text in TEXTS),
        table([{"id": n, "date": "", "raw": t, "clean": t.lower()} for n, t in enumerate(TEXTS)]),
    ],
    ids=[
        *("strings", "telegram", "messenger", "odd header", "no header", "unquoted"),
        *(
            "false header",
            "all of telegram",
            "mastodon",
            "matrix",
            "a list a day",
            "another column",
        ),
        *("an envelope", "texts by id", "named images", "xml", "cdata", "a copied cell"),
    ],
)
def test_loose_layouts_give_the_same_shares(read, content):
    assert shares(read(content)) == SHARES


@pytest.mark.parametrize("content", [*FORMATS.values(), "\n".join([*TEXTS, ""])], ids=range(7))
@pytest.mark.parametrize("block", [300, 301, 511])
def test_a_record_may_straddle_blocks(read, report, monkeypatch, content, block):
    whole = read(content * 5)
    monkeypatch.setattr(reader, "BLOCK_CHARACTERS", block)
    assert read(content * 5) == whole
    assert (report.posts, report.problems) == (40, [])


@pytest.mark.parametrize("max_loaded", [json_records.MAX_LOADED_CHARACTERS, 10])
def test_a_broken_document_is_refused_with_its_line(read, monkeypatch, max_loaded):
    monkeypatch.setattr(json_records, "MAX_LOADED_CHARACTERS", max_loaded)
    with pytest.raises(InputError, match="not valid JSON at line 8 "):
        read("// Exported today\n" + FORMATS["json"].replace("1001", "oops"))


def test_a_thread_is_read_with_its_parents_replies_and_quotes(read, report):
    def view(number, **more):
        author = {"did": f"did:plc:n{number}", "handle": f"n{number}.test"}
        uri = URI.replace("abc", f"n{number}")
        return {"uri": uri, "author": author, "record": {"text": TEXTS[1]}, **more}

    deep = {"post": view(2), "replies": [{"post": view(3)}, {"notFound": True}]}
    quotes = [{"post": view(n, embed={"record": view(quoted)})} for n, quoted in ((4, 1), (5, 6))]
    thread = {"post": view(1), "parent": {"post": view(0)}, "replies": [deep, *quotes]}
    records = read(json.dumps({"thread": thread}))
    assert sorted(record.sender for record in records) == [f"n{n}.test" for n in range(7)]
    assert (report.rejected, report.problems) == ({"duplicate": 1}, [])


@pytest.mark.parametrize(
    "post",
    [
        {"record": {"text": "", "embed": {"images": [{"alt": TEXTS[1]}]}}},
        {"text": TEXTS[1], "embed": {"media": {"images": [{"alt": TEXTS[1]}]}}},
        {"content": "Today", "media_attachments": [{"description": TEXTS[1]}]},
        dict(zip(("text", "alt"), TEXTS[1].split("\n\n"), strict=True)),
    ],
)
def test_a_grid_in_an_images_description(read, post):
    assert shares(read(json_lines([post]))) == [SHARES[1]]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (json_lines(POSTS[:2]) + '{"text": oops\n' + json_lines(POSTS[2:]), "line 3: not valid"),
        ('{"text": "cut\n' + json_lines(POSTS), "line 1: not valid JSON"),
        (json_lines([*POSTS, {"likes": 3}]), "line 5: no post text"),
        (json_lines([{"text": "", "simulated": "maybe"}, *POSTS]), "line 1: `simulated` is"),
        (table(POSTS).replace("\n", '\n7,"out of" place\n', 1), "line 2: a quote is unclosed or"),
        (table(POSTS).replace("\n", "\n7,one,too many\n", 1), "line 2: 3 cells under 2"),
        (gzip.compress(json_lines(POSTS).encode())[:-4], "cut short"),
    ],
    ids=range(7),
)
def test_a_bad_record_is_reported_and_costs_no_other(read, report, content, problem):
    assert shares(read(content)) == SHARES
    assert report.rejected == {"unreadable": 1}
    assert problem in report.warnings()[0]


def test_many_problems_are_counted_and_few_are_listed(read, report):
    read(json_lines([{"likes": 3}] * 500))
    assert report.warnings()[10:] == ["and 490 more problems."]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("errors", ["replace", "ignore"])
def test_a_legacy_encoding_is_named_as_the_cause(read, report, form, errors):
    assert read(FORMATS[form].encode("cp1252", errors)) == []
    assert "legacy text encoding" in report.why_no_shares()


@pytest.mark.parametrize("write", [json_lines, table])
def test_tiles_that_were_saved_as_character_references_are_read(read, write):
    assert shares(read(write(POSTS).encode("cp1252", "xmlcharrefreplace"))) == SHARES


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (b"", NoDataError, "is empty"),
        (b"\x89PNG" + bytes(range(256)), InputError, "is not text"),
        (b"\x1f\x8b\x08 and no more", InputError, "is damaged"),
        (parquet(POSTS)[:-20], InputError, "as Parquet .* Export it again"),
        (parquet({"text": TEXTS[:1], "date": FAR_FUTURE}), InputError, "out of range"),
        (zipped({"[Content_Types].xml": ""}), InputError, "Save it as CSV"),
        (zipped({"a.jpg": b"\xff\xd8"}), InputError, "Unpack it first"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read(read, content, error, message):
    with pytest.raises(error, match=message):
        read(content)


@pytest.mark.parametrize(
    "post",
    [
        {"uri": URI, "text": TEXTS[1], "created_at": "2025-10-11T10:30:00+02:00"},
        {"post": {"uri": URI, "record": {"text": TEXTS[1], "createdAt": "2025-10-11T08:30:00Z"}}},
        {
            "did": "did:plc:abc",
            "commit": {"rkey": "3k", "record": {"text": TEXTS[1], "createdAt": "2025-10-11 08:30"}},
        },
    ],
)
def test_a_bluesky_post_has_the_identity_that_collecting_gives_it(read, post):
    [record] = read(json_lines([post]))
    assert (record.key, record.uri) == (post_key(URI, 0), URI)
    assert record.account == account_token("did:plc:abc")
    assert record.posted_at == datetime(2025, 10, 11, 8, 30, tzinfo=UTC)


def test_an_address_with_a_handle_is_not_kept(read):
    [record] = read(json_lines([{"uri": "at://ann.test/app.bsky.feed.post/3k", "text": TEXTS[1]}]))
    assert "ann.test" not in repr(record)


@pytest.mark.parametrize("write", [json_lines, table])
def test_a_sheet_with_a_column_for_each_player(read, report, write):
    row = {"Date": "2025-10-11", "Source": "chat", "Ann": TEXTS[0], "Ann!": "", "Cy": TEXTS[2]}
    early, late = read(write([row])), read(write([row | {"Ann!": TEXTS[1]}]))
    assert shares(late) == SHARES[:3]
    assert [record.sender for record in late] == ["Ann", "Ann!", "Cy"]
    assert keys(early) == keys(late)[::2]
    assert (report.posts, report.problems) == (5, [])


def test_a_longer_export_begins_with_the_same_keys(read):
    short, long = (keys(read("\n".join(TEXTS * times))) for times in (1, 2))
    assert long[:4] == short
    assert len(set(long)) == 8


def test_ids_that_a_spreadsheet_rounded_do_not_merge_people(read):
    assert len(set(keys(read(table([{"id": "1.48E+18", "text": TEXTS[1]}] * 3))))) == 3


def test_a_puzzle_that_does_not_exist_yet_stays_out(read, report):
    text = TEXTS[1].replace("1,575", "99,575")
    assert read(text) == read(json_lines([{"text": text}])) == []
    assert report.rejected == {"wrong_date": 2}


@pytest.mark.parametrize(
    "content",
    [
        json_lines([{"text": TEXTS[1], "simulated": flag} for flag in (True, False)]),
        table([{"text": TEXTS[1], "Simulated": flag} for flag in ("TRUE", "")]),
        parquet([{"text": TEXTS[1], "simulated": flag} for flag in (True, None)]),
        json_lines([{"text": TEXTS[1], "is_simulated": flag} for flag in (1, 0)]),
        json.dumps({"text": [TEXTS[1]] * 2, "simulated": [True, False]}),
        json_lines([{"simulated": True, "posts": TEXTS[1:2]}, {"posts": TEXTS[1:2]}]),
    ],
    ids=range(6),
)
def test_simulated_records_stay_labelled(read, content):
    records = read(content)
    assert [record.simulated for record in records] == [True, False]
    assert records[0].key != records[1].key


@pytest.mark.parametrize(
    ("guesses", "kept", "problems"),
    [
        (["CRANE", "plumb"], ("crane", "plumb"), 0),
        ("crane, plumb", ("crane", "plumb"), 0),
        (2, None, 0),
        (["plumb"], None, 1),
    ],
)
def test_guesses_are_kept_if_they_fit_the_grid(read, report, guesses, kept, problems):
    [record] = read(json_lines([{"text": TEXTS[2], "guesses": guesses}]))
    assert (record.guesses, report.problem_count) == (kept, problems)
