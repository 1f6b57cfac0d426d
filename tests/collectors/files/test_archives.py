"""What services hand out, and tables whose shares are not one text."""

import gzip
import hashlib
import io
import json
import sqlite3
import tarfile
from contextlib import closing
from itertools import count

import libipld
import pytest

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.posts import read_shares, read_upload
from bskywordle.collectors.keys import post_key
from bskywordle.errors import InputError
from bskywordle.game.answers import Answer
from bskywordle.game.patterns import WIN, to_emoji
from bskywordle.game.shares import Share
from tests.exports import as_short_codes, with_breaks
from tests.samples import POSTS, SHARES, TEXTS, json_lines, parquet, table, zipped

DID = "did:plc:abc"
GAMES = [Share(1573, ("01000",) * 6), Share(1574, ("10000", WIN), hard_mode=True), SHARES[0]]
GAME_TEXTS = [game.to_text() for game in GAMES]
SOLVER = """
    CREATE TABLE posts (post_text TEXT, wordle_id BIGINT);
    CREATE TABLE solutions (word TEXT, norm_score FLOAT, is_solution BOOLEAN, wordle_id BIGINT);
    INSERT INTO solutions VALUES ('plump', 1.3, 0, 1575), ('plumb', 1.2, 1, 1575),
        ('query', 1.4, 1, 1577), ('crane', 1.1, NULL, 1578);
"""


def games(records):
    return [Share(each.share.puzzle, each.share.rows, each.share.hard_mode) for each in records]


def tarred(members, mode="w:gz"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return file.getvalue()


def database(script, texts=GAME_TEXTS):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        connection.executemany("INSERT INTO posts (post_text) VALUES (?)", zip(texts))
        return connection.serialize()


def repository(records):
    """A CAR file whose tree has the first record in a node of its own."""
    blocks = []

    def link(value):
        data = libipld.encode_dag_cbor(value)
        blocks.append((cid := b"\x01\x71\x12\x20" + hashlib.sha256(data).digest()) + data)
        return cid

    def node(keys, left):
        prefix = len("app.bsky.feed.")
        entries = [
            {"p": prefix * (n > 0), "k": key[prefix * (n > 0) :].encode(), "t": None}
            | {"v": link(records[key])}
            for n, key in enumerate(keys)
        ]
        return link({"l": left, "e": entries})

    first, *others = sorted(records)
    root = link({"did": DID, "version": 3, "data": node(others, node([first], None))})
    header = libipld.encode_dag_cbor({"roots": [root], "version": 1})
    lengths = ((len(part), part) for part in (header, *blocks))
    return b"".join(bytes([n % 128 + 128, n // 128] if n > 127 else [n]) + p for n, p in lengths)


REPOSITORY = repository(
    {f"app.bsky.feed.post/3k{n}": {"text": text} for n, text in enumerate(GAME_TEXTS)}
    | {"app.bsky.feed.threadgate/3k9": {"text": TEXTS[1]}}
)
TWEETS = [{"tweet": {"id_str": str(n), "full_text": text}} for n, text in enumerate(GAME_TEXTS)]
TWITTER = {
    "Your archive.html": "<html></html>",
    "data/account.js": "window.YTD.account.part0 = "
    + json.dumps([{"account": {"username": "ada", "accountId": "4", "accountDisplayName": "A"}}]),
    "data/tweets.js": f"window.YTD.tweets.part0 = {json.dumps(TWEETS[2:])}",
    "data/tweets-part1.js": f"window.YTD.tweets.part1 = {json.dumps(TWEETS[:2])}",
    "data/like.js": f"window.YTD.like.part0 = {json.dumps([{'like': {'fullText': TEXTS[1]}}])}",
}
ACTOR = "https://toots.test/users/ada"
TOOTS = [
    {"type": "Create", "actor": ACTOR, "object": {"id": text[:12], "content": with_breaks(text)}}
    for text in GAME_TEXTS
]
BOOST = {"id": "b", "type": "Announce", "actor": ACTOR, "object": "https://toots.test/1"}
MASTODON = {
    "likes.json": json.dumps([TEXTS[1]]),
    "outbox.json": json.dumps({"orderedItems": [*TOOTS, BOOST]}),
}


@pytest.mark.parametrize(
    ("content", "sender"),
    [
        *((REPOSITORY, DID), (zipped({"repo.car": REPOSITORY}), DID), (zipped(TWITTER), "ada")),
        *((pack(MASTODON), "ada@toots.test") for pack in (tarred, zipped)),
        *((tarred({"a/b.txt": "\n".join(GAME_TEXTS)}, mode), None) for mode in ("w", "w:xz")),
        (database(SOLVER), None),
        (gzip.compress(database(SOLVER)), None),
        (database("CREATE TABLE posts (post_text)", ["Hi"] * 1001 + GAME_TEXTS), None),
        (database(f"{SOLVER} CREATE VIEW again AS SELECT * FROM posts;"), None),
    ],
    ids=count(),
)
def test_an_archive_gives_its_owners_public_posts(read, report, content, sender):
    records = read(content)
    assert games(records) == GAMES
    assert {(record.sender, record.chat) for record in records} == {(sender, None)}
    assert report.problems == []


def test_an_accounts_export_has_the_keys_that_collecting_gives(read):
    uris = [f"at://{DID}/app.bsky.feed.post/3k{n}" for n in range(3)]
    assert [record.key for record in read(REPOSITORY)] == [post_key(uri, 0) for uri in uris]


def test_the_original_solvers_database_has_answers_too(saved, report, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ANSWER_ROWS", 2)  # The other candidates do not count.
    answers = read_answers(saved(database(SOLVER)), report)
    assert answers == [Answer(1575, "plumb"), Answer(1577, "query")]
    assert report.problems == []


def test_a_database_in_use_is_read_with_its_log_and_left_alone(tmp_path, report):
    path = tmp_path / "a?b #1.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.executescript(f"PRAGMA journal_mode = WAL; {SOLVER}")
        writer.executemany("INSERT INTO posts (post_text) VALUES (?)", zip(GAME_TEXTS))
        before = path.read_bytes()
        assert games(read_shares(path, report)) == GAMES
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (database(SOLVER)[:5000], "as SQLite"),
        (REPOSITORY[:-30], "as an account's export"),
        (tarred(MASTODON)[:-30], "Cannot unpack"),
        (tarred({"a.jpg": ""}), "no text file"),
        (tarred({"a.txt": "a" * 3_000_000}), "over 500 times its size"),
        (database("CREATE TABLE posts (post_text, a AS (zeroblob(4e6)))"), "over 500 times"),
    ],
    ids=count(),
)
def test_a_damaged_or_swollen_archive_is_refused(read, monkeypatch, content, message):
    monkeypatch.setattr(limits, "EXPANSION_GRACE_BYTES", 500_000)
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("content", [REPOSITORY, database(SOLVER), parquet(POSTS)], ids=count())
def test_a_database_is_no_upload(report, content):
    with pytest.raises(InputError, match="Use `bskywordle import`"):
        list(read_upload(content, report))


def rows(game):
    return list(map(to_emoji, game.rows))


def score(game):
    return len(game.rows) if game.won else "X"


def tile_names(game):
    return [[("absent", "present", "correct")[int(tile)] for tile in row] for row in game.rows]


SPLIT = {
    "a list of rows": lambda g: {"number": g.puzzle, "score": score(g), "board": rows(g)},
    "lists of tiles": lambda g: {"puzzle": g.puzzle, "grid": list(map(list, rows(g)))},
    "the game's own state": lambda g: {"dayOffset": g.puzzle, "evaluations": tile_names(g)},
    "short codes": lambda g: {"wordle": str(g.puzzle), "board": as_short_codes("\n".join(rows(g)))},
    "a loss as 7": lambda g: {
        "Wordle #": f"{g.puzzle:,}",
        "Tries": len(g.rows) + (not g.won),
        "Grid": " ".join(rows(g)),
    },
    "by date": lambda g: {"date": f"2025-10-{g.puzzle - 1564:02}", "colours": "\n".join(rows(g))},
    "a column a row": lambda g: (
        {"game": g.puzzle, "name": None}
        | {f"row {n}": row for n, row in enumerate([*rows(g), *[""] * 5][:6])}
    ),
    "the grid as the text": lambda g: {
        "puzzle": g.puzzle,
        "score": f"{score(g)}/6",
        "text": "\n".join(rows(g)),
    },
    "the header apart": lambda g: dict(
        zip(("text", "grid"), g.to_text().split("\n\n"), strict=True)
    ),
}


@pytest.mark.parametrize("write", [json.dumps, table])
@pytest.mark.parametrize("name", SPLIT)
def test_number_score_and_grid_in_separate_fields(read, report, name, write):
    assert games(read(write([SPLIT[name](g) | {"hard_mode": g.hard_mode} for g in GAMES]))) == GAMES
    assert (report.posts, report.problems) == (3, [])


def test_separate_fields_have_to_agree(read, report):
    board = rows(SHARES[0])
    assert read(json_lines([{"puzzle": 1575, "score": 4, "grid": board}, {"grid": board}])) == []
    assert report.rejected == {"score_mismatch": 1, "unreadable": 1}
    assert "give `puzzle` and `grid`" in report.warnings()[0]


def test_a_table_of_several_games_gives_only_wordles(read, report):
    results = [
        {"game": game, "day": 1575, "grid": rows(SHARES[0])} for game in ("wordle", "Nerdle")
    ]
    assert games(read(json_lines(results))) == [SHARES[0]]
    assert report.rejected == {"other_game": 1}


def test_a_whole_share_or_a_posts_votes_make_no_separate_fields(read):
    grid = "\n".join(rows(SHARES[0]))
    posts = [
        {"record": {"text": TEXTS[0]}, "grid": grid},
        {"body": grid, "score": 3, "date": "2025-10-11"},
    ]
    assert games(read(json_lines(posts))) == [SHARES[0]]


def test_a_log_may_name_its_player_once(read):
    log = {"player": "Ada", "games": [{"number": g.puzzle, "board": rows(g)} for g in GAMES]}
    assert [record.sender for record in read(json.dumps(log))] == ["Ada"] * 3


def commit(number, kind="post", **record):
    record |= {"$type": f"app.bsky.feed.{kind}"}
    return {"operation": "create", "rkey": f"3k{number}", "record": record}


EVENTS = [
    *(
        {"did": DID, "kind": "commit", "commit": commit(n, text=t)}
        for n, t in enumerate(GAME_TEXTS)
    ),
    {"did": DID, "kind": "commit", "commit": commit(7, "like", subject={"uri": "at://a"})},
    {"did": DID, "kind": "commit", "commit": {"operation": "delete", "rkey": "3k8"}},
    {"did": DID, "kind": "identity", "commit": None},
]


@pytest.mark.parametrize(
    "content",
    [
        json_lines(EVENTS),
        json_lines({"$type": "message", "payload": event} for event in EVENTS),
        json_lines(event | {"commit": json.dumps(event["commit"])} for event in EVENTS),
        table([{"id": n, "raw": json.dumps(event)} for n, event in enumerate(EVENTS)]),
        table(EVENTS),
    ],
    ids=["as sent", "in frames", "a JSON string", "a column of JSON", "as pandas saves it"],
)
def test_a_jetstream_capture_with_other_events(read, report, content):
    records = read(content)
    assert (games(records), {record.sender_id for record in records}) == (GAMES, {DID})
    assert (report.posts, report.problems) == (3, [])


@pytest.mark.parametrize("column", ["link", "Post link", "URL"])
@pytest.mark.parametrize("numbered", [False, True])
def test_a_post_twice_under_one_address(read, column, numbered):
    posts = [{column: f"https://a.test/ada/status/{n}", "text": TEXTS[1]} for n in (1, 1, 2)]
    assert (
        len(read(table([post | {"id": n if numbered else ""} for n, post in enumerate(posts)])))
        == 2
    )
