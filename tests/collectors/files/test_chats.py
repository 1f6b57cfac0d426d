"""Senders, times and copies, in chats as their programs export them."""

import json
from datetime import UTC, datetime

import pytest

from bskywordle.collectors.files import reader
from bskywordle.collectors.files.posts import read_files, read_upload
from bskywordle.collectors.files.report import ReadReport
from bskywordle.collectors.keys import account_token
from bskywordle.game.shares import Chat
from tests.exports import (
    ADA,
    BEN,
    EXPORTS,
    GRID,
    OTHER,
    SENDERS,
    TIMES,
    prefixed,
    tiles_as_images,
    with_breaks,
    written,
)
from tests.samples import SHARES, json_lines, table

ROWS = GRID.partition("\n\n")[2]
BOTH = (GRID, OTHER)
TEXT_EXPORTS = [
    name
    for name, content in EXPORTS.items()
    if isinstance(content, str) and (name.endswith(" uk") or "whatsapp" not in name)
]


def players(records):
    return [record.share.player for record in records]


def signal(sender, body):
    return f"From: {sender}\nType: incoming\nSent: Sat, 11 Oct 2025 20:10:00 +0000\n\n{body}\n\n"


def discord(sender, body, replied=None):
    reply = (
        f"<div class=chatlog__reply><div class=chatlog__reply-author>{ADA}</div>"
        f"<div class=chatlog__reply-content>{tiles_as_images(replied or '')}</div></div>"
    )
    return (
        f"<div class=chatlog__message-container>{reply if replied else ''}<span "
        f"class=chatlog__author>{sender}</span><div>{tiles_as_images(body)}</div></div>"
    )


def telegram(sender, body):
    return f'<div class="message default"><div class="from_name">{sender}</div>{body}</div>'


@pytest.mark.parametrize("name", EXPORTS)
def test_each_share_has_its_sender_and_time(read, report, name):
    records = read(EXPORTS[name])
    assert players(records) == SENDERS
    assert [record.posted_at for record in records] == TIMES
    assert [record.share.rows for record in records] == [SHARES[n].rows for n in (0, 0, 1)]
    assert report.problems == []
    assert [record.chat is None for record in records] == [name in ("twitter", "mastodon")] * 3


@pytest.mark.parametrize(
    ("export", "file", "chat_id", "title"),
    [
        ("whatsapp android uk", "WhatsApp Chat with The Tiles (2).txt", None, "The Tiles"),
        ("whatsapp android de", "WhatsApp-Chat mit Oma.txt", None, "Oma"),
        ("whatsapp android br", "Conversa do WhatsApp com Família.txt", None, "Família"),
        ("whatsapp android tr", "Aile ile WhatsApp Sohbeti.txt", None, "Aile"),
        ("whatsapp zip", "WhatsApp Chat - Tea - Time.zip", None, "Tea - Time"),
        ("whatsapp android uk", "family.txt", None, None),
        ("telegram json", "result.json", "7", "Wordle club"),
        (
            "discord csv",
            "Club - Text - daily [123456789012345678].csv",
            "123456789012345678",
            "daily",
        ),
        *((name, "input", None, "Club") for name in ("signal", "signal desktop", "messenger html")),
        *((name, "input", None, "Club") for name in ("line", "line ja", "whatsapp chat exporter")),
        ("telegram bot", "input", "-7", "Club"),
        ("teams", "input", "19:a@thread.v2", None),
        ("slack zip", "input", None, "club"),
        ("imazing csv", "input", None, "Club"),
    ],
)
def test_a_chat_is_known_by_its_content_or_its_files_name(report, export, file, chat_id, title):
    content = EXPORTS[export]
    records = read_upload(content if isinstance(content, bytes) else content.encode(), report, file)
    assert {record.chat for record in records} == {Chat(file, chat_id, title)}


def test_posts_with_authors_are_public_unless_they_have_a_group(read):
    posts = [{"author": ADA, "text": GRID}, {"player": BEN, "text": GRID, "group": "work"}]
    assert [record.chat is None for record in read(json_lines(posts))] == [True, False]
    tweet = {"id": "1", "author_id": "2", "text": GRID, "attachments": {"media_keys": ["3"]}}
    assert [record.chat for record in read(json_lines([tweet]))] == [None]
    assert [record.chat for record in read(f"{GRID}\n{OTHER}")] == [None, None]


@pytest.mark.parametrize("name", TEXT_EXPORTS)
def test_a_chat_pasted_twice_adds_nothing_wherever_its_blocks_end(read, report, monkeypatch, name):
    once = read(EXPORTS[name])
    monkeypatch.setattr(reader, "BLOCK_CHARACTERS", 701)
    assert read(f"{EXPORTS[name]}\n" * 9) == once
    assert report.rejected["duplicate"] == 24


@pytest.mark.parametrize("field", ["player", "Sender", "author", "from", "handle", "user", "name"])
@pytest.mark.parametrize("write", [json_lines, table])
def test_a_player_counts_once_for_a_puzzle(read, report, write, field):
    posts = [
        (ADA, GRID),
        (BEN, GRID),
        (" ADA ", GRID),
        ("Ａｄａ.", OTHER),
        *[("[deleted]", GRID)] * 2,
    ]
    records = read(write([{field: name, "text": text} for name, text in posts]))
    assert players(records) == [ADA, BEN, None, None]
    assert report.rejected == {"duplicate": 1, "same_account": 1}


@pytest.mark.parametrize(
    "heading",
    [
        *("[20:{m}] {who}:", "[20:{m}] <{who}> ", "[8:{m} PM]{who}:", "[11/10 8:{m} PM] {who}"),
        *("{who}\n  8:{m} PM", "{who}  [8:{m} PM]", "{who}\n:palm_tree:  8:{m} PM"),
        *("{who} — Today at 8:{m} PM", "{who} — gestern um 20:{m} Uhr", "{who} — 20:{m}"),
        *("{who}\n[WRDL]\n — 8:{m} PM", "{who} [WRDL],  — 8:{m} PM", "{who}\nOP\n — 8:{m} PM"),
        *("{who}\nRole icon, Admin — 8:{m} PM", "{who} — 20:{m}\nThe Mini — 1:32"),
        "{who} — 8:{m} PM\nCryptic — 11:32",
        "11/10/2025, 20:{m} - {who}: Today\nCryptic — 11:32\nJigsaw  4:10",
    ],
)
def test_a_tag_or_another_games_time_is_not_the_sender(read, heading):
    assert players(read(written(f"{heading}\n{{text}}\n"))) == SENDERS


def test_a_second_grid_in_one_message_is_someone_elses(read):
    assert players(read(f"11/10/2025, 08:00 - Ada: {GRID}\nMum got\n{OTHER}\n" * 2)) == [ADA, None]


def test_a_did_is_the_account_that_collecting_knows(read):
    [record] = read(json_lines([{"did": "did:plc:abc", "text": GRID}] * 2))
    assert (record.sender, record.player) == ("did:plc:abc", account_token("did:plc:abc"))


def test_two_people_with_one_name_stay_two(read):
    posts = [{"from": "Alex", "from_id": person, "text": GRID} for person in ("u1", "u2", "u1")]
    records = read(json_lines(posts))
    assert players(records) == ["Alex", "Alex u2"]
    assert [(each.sender, each.sender_id) for each in records] == [("Alex", "u1"), ("Alex", "u2")]


def test_one_person_with_two_names_is_one_player(read):
    names = [("old.test", GRID), ("new.test", SHARES[2].to_text())]
    records = read(json_lines({"handle": h, "did": "did:plc:abc", "text": t} for h, t in names))
    assert players(records) == ["old.test"] * 2
    assert [record.sender for record in records] == ["old.test", "new.test"]


@pytest.mark.parametrize("name", ["Nan", "Null", "Na", "👩\u200d💻 Ada ❤\ufe0f", "علی\u200cرضا"])
def test_a_name_is_kept_as_it_is(read, name):
    rows = [{"sender": name, "text": GRID}]
    for content in (f"11/10/2025, 20:10 - {name}: {GRID}", table(rows), telegram(name, GRID)):
        assert [record.sender for record in read(content)] == [name]


@pytest.mark.parametrize("missing", ["nan", "NULL", "None", float("nan"), None])
def test_a_programs_mark_for_a_missing_value_is_no_name(read, missing):
    assert players(read(json_lines([{"player": missing, "text": GRID}] * 2))) == [None, None]


@pytest.mark.parametrize("order", [list, reversed])
def test_a_players_earliest_share_stands_in_any_order(read, report, order):
    posts = [{"from": ADA, "date": f"2025-10-11 0{n}:00", "text": t} for n, t in enumerate(BOTH)]
    assert [record.share.rows for record in read(json_lines(order(posts)))] == [SHARES[0].rows]
    assert report.rejected == {"same_account": 1}


def test_one_grid_in_two_chats_counts_in_both(read):
    posts = [{"from": ADA, "chat_id": chat, "text": GRID} for chat in (1, 2, 1)]
    assert [record.chat.id for record in read(json_lines(posts))] == ["1", "2"]


@pytest.mark.parametrize(
    ("puzzle", "remark", "is_kept"),
    [
        *((1578, "", True), (1571, "", True), (1600, "", False), (1550, "", False)),
        *((1550, "Archive September 16, 2025\n", True), (1600, "Archive\n", False)),
    ],
)
def test_a_number_that_is_weeks_from_its_date(read, report, puzzle, remark, is_kept):
    texts = [GRID, remark + GRID.replace("1,575", str(puzzle))]
    chat = "".join(f"11/10/2025, 20:10 - Ada: {text}\n" for text in texts)
    posts = json_lines({"created_at": "2025-10-11T20:10Z", "text": text} for text in texts)
    expected = [(1575, False), (puzzle, bool(remark))][: 1 + is_kept]
    for content in (chat, posts):
        assert [(each.share.puzzle, each.is_archive) for each in read(content)] == expected
    assert report.rejected["wrong_date"] == (0 if is_kept else 2)


def test_a_mistyped_number_does_not_displace_that_days_game(read):
    chat = f"16/09/2025, 08:00 - Ada: {OTHER}\n11/10/2025, 08:00 - Ada: {GRID}"
    assert [record.share.rows for record in read(chat)] == [SHARES[0].rows]


@pytest.mark.parametrize("stamp", ["2026-03-01 08:00", "11/10/2568 08:00"], ids=["logged", "Thai"])
def test_dates_that_fit_no_share_reject_none(read, stamp):
    assert players(read(written(stamp + " - {who}: {text}\n"))) == SENDERS


def test_a_date_without_a_year_may_be_in_the_next_one(read):
    [record] = read(f"[01/01, 00:10] Ada: {GRID.replace('1,575', '1,656')}")
    assert record.posted_at == datetime(2026, 1, 1, 0, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    "content",
    [
        written("{who}: {text}\n").replace("Phew\n", ""),
        written("[2025-10-11] {who}: {text}\n").replace("Phew\n", ""),
        written("{who} (20:{m}) says\n{text}\n").replace("Phew\n", ""),
        json.dumps([{"ID": n, "Contents": t, "Attachments": ""} for n, t in enumerate(BOTH)]),
        written("<div class=message><b>{who}</b><p>{text}</p></div>", with_breaks),
        written("<div><div>{who}</div><div><p>{text}</p></div><i>8:{m} PM</i></div>", with_breaks),
    ],
    ids=["names", "dates", "names and times", "records", "a page of messages", "a page with times"],
)
def test_a_chat_without_senders_says_so_and_is_not_public(read, report, content):
    assert {(record.sender, record.chat is None) for record in read(content)} == {(None, False)}
    [warning] = report.warnings()
    assert "no sender" in warning


@pytest.mark.parametrize("post", ["2025-10-11 20:{m}:00,{text}\n", "@{who} · 20:{m}\n{text}\n"])
def test_posts_with_times_are_public(read, report, post):
    records = read(written(post).replace("Phew\n", "").replace("try wordle.at", OTHER))
    assert ({record.chat for record in records}, report.problems) == ({None}, [])


@pytest.mark.parametrize("shared", [{"user_id": "1.48E+18"}, {"address": "+1~+2"}])
def test_what_two_senders_share_is_no_id(read, shared):
    rows = [{"sender": name, "text": GRID} | shared for name in (ADA, BEN)]
    assert players(read(table(rows))) == [ADA, BEN]


def test_a_bridge_posts_for_several_people(read):
    page = (discord(ADA, GRID) + discord(BEN, OTHER)).replace("author>", "author data-user-id=4>")
    assert [(each.sender, each.sender_id) for each in read(page)] == [(ADA, "4"), (BEN, None)]


def test_an_id_may_be_another_persons_in_another_file(tmp_path, report):
    for name in ("Ada", "Ben"):
        (tmp_path / name).write_text(
            json_lines([{"name": name, "user_id": 1, "text": GRID}]), "utf-8"
        )
    assert players(read_files([tmp_path / "Ada", tmp_path / "Ben"], report)) == ["Ada", "Ben"]


def test_one_line_like_a_heading_makes_no_chat_of_many_posts(read, report):
    records = read(f"{GRID}\n" * 3 + f"Done — 8:10 PM\n{GRID}\n" + f"@bo: {OTHER}\n" * 3)
    assert [(record.sender, record.chat) for record in records] == [(None, None)] * 7
    assert report.problems == []


@pytest.mark.parametrize("export", ["11/10/2025, 20:10 -", "[11/10/2025, 20:10:00]"])
def test_pasted_messages_are_their_own_senders(read, export):
    pasted = f"[11/10, 08:15] Mum: {OTHER}\n[11/10, 08:16] Dad: {SHARES[2].to_text()}"
    records = read(f"{export} Ada: {pasted}\n\nAnd mine:\n{GRID}")
    assert {each.sender: each.share.rows for each in records} == {
        name: share.rows for name, share in zip((ADA, "Mum", "Dad"), SHARES, strict=False)
    }


def test_the_exporters_own_messages_are_not_the_other_persons(read):
    rows = [{"handle_id": 11, "is_from_me": mine, "text": GRID} for mine in (0, 1)]
    sms = "".join(f'<sms address="+1" type="{kind}" body="{GRID}"/>' for kind in (1, 2))
    assert (players(read(table(rows))), players(read(sms))) == (["11", "Me"], ["+1", "Me"])


@pytest.mark.parametrize("kinds", [(1, 2), (1.0, 2.0), ("Received", "Sent"), ("in", "outgoing")])
def test_a_sent_message_is_filed_under_the_person_who_got_it(read, kinds):
    rows = [{"address": "+1", "contact_name": ADA, "type": kind, "body": GRID} for kind in kinds]
    assert players(read(table(rows))) == [ADA, "Me"]


def test_replies_may_be_called_children(read):
    thread = {"author": ADA, "text": GRID, "children": [{"author": BEN, "text": GRID}]}
    assert players(read(json.dumps(thread))) == [ADA, BEN]


def test_an_archive_game_has_the_chats_order_of_day_and_month(read):
    old = GRID.replace("1,575", "1,330")
    records = read(f"11/10/2025, 08:00 - Ada: {GRID}\n01/11/2025, 08:00 - Ada: Archive\n{old}")
    assert records[1].posted_at == datetime(2025, 11, 1, 8, tzinfo=UTC)


QUOTES = {
    "signal": (signal(ADA, GRID), signal(BEN, prefixed(f"From: {ADA}\n\n{GRID}", "> ")), ADA),
    "discord": (discord(ADA, GRID), discord(BEN, "Wow", replied=GRID), ADA),
    "telegram html": (
        telegram(ADA, with_breaks(GRID)),
        telegram(
            BEN,
            f'<div class="forwarded body"><div class="from_name">{ADA} <span class="date details">'
            f"11.10.2025 20:10:00</span></div>{with_breaks(GRID)}</div>",
        ),
        ADA,
    ),
    "telegram json": (
        json_lines([{"from": ADA, "text": GRID}]),
        json_lines([{"from": BEN, "forwarded_from": ADA, "text": GRID}]),
        ADA,
    ),
    "telegram's block quote": (
        json_lines([{"from": ADA, "text": GRID}]),
        json_lines([{"from": BEN, "text": [{"type": "blockquote", "text": GRID}, "\nWow"]}]),
        None,
    ),
    "a quoted record": (
        json_lines([{"author": ADA, "content": GRID}]),
        json_lines([{"author": BEN, "content": "", "quote": {"author": ADA, "text": GRID}}]),
        ADA,
    ),
    "slack": (
        json_lines([{"user": ADA, "text": GRID}]),
        json_lines([{"user": BEN, "text": prefixed(GRID, "&gt; ")}]),
        None,
    ),
    "e-mail": (f"{GRID}\n", f"Ada wrote:\n{prefixed(GRID, '> ')}\n", None),
    "discord's forward in a page": (
        discord(ADA, GRID),
        discord(BEN, "") + f"<div class=chatlog__forwarded>{with_breaks(GRID)}</div>",
        None,
    ),
    "telegram's copied forward": (
        f"{ADA}, [11.10.2025 20:10]\n{GRID}\n\n",
        f"{BEN}, [11.10.2025 20:11]\n[Переслано от {ADA}]\n{GRID}\n\n",
        ADA,
    ),
}
for name, fields in {
    "discord's forward": {"content": "", "forwardedMessage": {"content": GRID}},
    "discord's snapshot": {"content": "", "message_snapshots": [{"message": {"content": GRID}}]},
    "a flagged forward": {"content": GRID, "is_forwarded": True},
    "teams' block quote": {"content": f"<blockquote>{with_breaks(GRID)}</blockquote>Wow"},
    "a reaction in a record": {"content": f"Gillade ”{GRID}”"},
}.items():
    QUOTES[name] = (QUOTES["slack"][0], json_lines([{"user": BEN} | fields]), None)
for form in (
    *("Gefällt „{}“", "Gillade ”{}”", "A aimé « {} »", 'Le gustó "{}"', "Vond ‘{}’ leuk"),
    *("「{}」に「いいね」と応答", "Synes godt om »{}«", "\n{{Forwarded Message}}\n{}"),
    *('"{}" mesajını beğendi', "Gillade ”So “easy”\n{}”"),
):
    QUOTES[form] = (signal(ADA, GRID), signal(BEN, form.format(GRID)), None)


@pytest.mark.parametrize("name", QUOTES)
def test_a_quote_counts_only_without_its_original(read, report, name):
    original, quote, player = QUOTES[name]
    assert read(original + quote) == read(quote + original) == read(original)
    assert report.rejected["copy"] == 2
    assert players(read(quote + quote)) == [player]


@pytest.mark.parametrize(
    "remark",
    ["„Hallo“", "“Hello”", "»Hej«", "An open “", "It’s ‘odd’, isn’t it", "Forwarded my mail"],
)
def test_a_game_after_a_quotation_is_no_quote(read, remark):
    assert players(read(signal(ADA, GRID) + signal(BEN, f"{remark}\n{GRID}"))) == [ADA, BEN]


def test_a_quotes_original_may_be_in_another_file(tmp_path, report):
    original, quote, _ = QUOTES["slack"]
    (tmp_path / "a").write_text(quote, "utf-8")
    (tmp_path / "b").write_text(original, "utf-8")
    assert players(read_files([tmp_path / "a", tmp_path / "b"], report)) == [ADA]


def test_a_reply_may_quote_one_grid_and_hold_another(read):
    reply = f"{prefixed(GRID, '> ')}\n\nMine:\n{OTHER}"
    posts = json_lines([{"from": ADA, "text": GRID}, {"from": BEN, "text": reply}])
    assert players(read(posts)) == players(read(signal(ADA, GRID) + signal(BEN, reply)))
    assert [record.share.rows for record in read(posts)] == [SHARES[0].rows, SHARES[1].rows]


@pytest.mark.parametrize(
    "reaction",
    [
        "Loved “{}”",
        'Laughed at "{}"',
        "Reacted 🔥 to “Phew\n{}”",
        "\u200b👍\u200b to “\u200a{}\u200a”",
    ],
)
def test_a_reaction_is_never_a_game(read, report, reaction):
    text = reaction.format(GRID)
    assert read(table([{"sender": BEN, "text": text}])) == read(signal(BEN, text)) == []
    assert report.rejected == {"copy": 2}


@pytest.mark.parametrize(
    "content",
    [
        signal(ADA, prefixed(f"Version: 2\n\n{GRID}\n\nVersion: 1\n\n{OTHER}", "| ")),
        f"Oct 11, 2025  8:10:00 PM\nAda\n8:10:00 PM {OTHER}\nEdited 9 seconds later: {GRID}",
        '<div class="message"><span class="sender">Ada</span><div class="edited"><table><tbody>'
        f"<tr><td>{OTHER}</td></tr></tbody><tfoot><tr><td>{GRID}</td></tr></tfoot></table></div>",
    ],
    ids=["signal", "imessage text", "imessage html"],
)
def test_only_the_latest_edit_counts(read, report, content):
    [record] = read(content)
    assert (record.sender, record.share.rows) == (ADA, SHARES[0].rows)
    assert report.rejected == {"copy": 1}


@pytest.mark.parametrize(
    ("urls", "shares"),
    [
        (["https://a.test/post/1"] * 3 + ["https://a.test/post/2"], 2),
        (["https://a.test/post/abc"] * 2, 1),
        (["https://www.nytimes.com/games/wordle/index.html"] * 3, 3),
    ],
)
def test_the_same_url_again_is_a_copy_unless_it_is_a_mere_link(read, urls, shares):
    assert len(read(json_lines({"url": url, "text": GRID} for url in urls))) == shares


def test_an_upload_lists_each_grid_that_it_did_not_use():
    said = [GRID, ROWS, f"Loved “{GRID}”", OTHER, GRID.replace("Wordle", "Nerdle"), GRID[:-1], "Hi"]
    chat = "".join(f"11/10/2025, 20:10 - Ada: {text}\n" for text in said)
    for content in (
        chat,
        json.dumps([{"from": ADA, "date": "2025-10-11", "text": t} for t in said]),
    ):
        report = ReadReport(unused=[])
        assert len(list(read_upload(content.encode(), report))) == 1
        reasons = ["no_header", "copy", "same_account", "other_game", "broken_grid"]
        assert [game.reason for game in report.unused] == reasons
        assert {(game.player, game.puzzle) for game in report.unused} == {(ADA, 1575)}
        assert report.unused[0].text == ROWS
        assert report.unused[3].text == said[4]


def test_grids_without_a_header_are_counted_one_by_one(read, report):
    assert len(read(f"{ROWS}\n{ROWS}\n\n{GRID}\n\n{ROWS}\n\n🟨🟨🟨🟨\n🟪🟪🟪🟪")) == 1
    assert report.rejected == {"no_header": 3}
