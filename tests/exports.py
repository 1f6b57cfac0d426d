"""One made-up chat, written as each program exports it. Ada and Ben have the same grid."""

import html
import json
from datetime import UTC, datetime

from tests.samples import SHARES, json_lines, table, zipped

ADA, BEN, CY = "Ada", "Ben O'Hara", "Zoë"
GRID, OTHER = SHARES[0].to_text(), SHARES[1].to_text()
CHAT = [(ADA, 10, GRID), (BEN, 11, f"Phew\n{GRID}"), (CY, 12, "try wordle.at"), (CY, 13, OTHER)]
SENDERS = [ADA, BEN, CY]
TIMES = [datetime(2025, 10, 11, 20, minute, tzinfo=UTC) for minute in (10, 11, 13)]
NUMBERS = {ADA: "+15550100001", BEN: "+15550100002", CY: "+15550100003"}


def seconds(minute):
    return int(TIMES[0].replace(minute=minute).timestamp())


def written(form, text=str):
    """The chat with `form` for each message, in which `{who}`, `{m}` and `{text}` are filled in."""
    return "".join(
        form.format(who=who, m=minute, text=text(body), s=seconds(minute), number=NUMBERS[who])
        for who, minute, body in CHAT
    )


def prefixed(text, mark):
    return "\n".join(mark + line for line in text.split("\n"))


def tiles_as_images(text):
    images = {
        ord(tile): f'<img class="chatlog__emoji" alt="{tile}" src=a.svg>' for tile in "⬛🟨🟩"
    }
    return html.escape(text).translate(images)


def with_breaks(text):
    return html.escape(text).replace("\n", "<br>")


def as_utf_16_references(text):
    data = html.escape(text).encode("utf-16-be")
    units = (int.from_bytes(data[at : at + 2]) for at in range(0, len(data), 2))
    return "".join(chr(unit) if 31 < unit < 0xD800 else f"&#{unit};" for unit in units)


def as_short_codes(text):
    names = {"⬛": "black_large", "🟨": "large_yellow", "🟩": "large_green"}
    return text.translate({ord(tile): f":{name}_square:" for tile, name in names.items()})


def records(make):
    return [make(who, minute, text) for who, minute, text in CHAT]


_SLACK = records(
    lambda who, m, text: (
        {"user": f"U{len(who)}{ord(who[0])}", "ts": f"{seconds(m)}.000200"}
        | {"type": "message", "text": as_short_codes(text)}
    )
)
_SLACK_USERS = [
    {"id": f"U{len(who)}{ord(who[0])}", "name": who.lower(), "profile": {"real_name": who}}
    for who in SENDERS
]

_SIGNAL_FRAMES = [
    {"version": "1", "backupTimeMs": "1760300000000"},
    {"account": {"givenName": "Dee", "accountSettings": {"readReceipts": True}}},
    {"recipient": {"id": "1", "self": {}}},
    {"recipient": {"id": "2", "contact": {"profileGivenName": "A", "systemGivenName": ADA}}},
    {
        "recipient": {
            "id": "3",
            "contact": {"profileGivenName": "Ben", "profileFamilyName": "O'Hara"},
        }
    },
    {"recipient": {"id": "4", "contact": {"profileGivenName": CY, "e164": NUMBERS[CY][1:]}}},
    {"recipient": {"id": "5", "group": {"snapshot": {"title": {"title": "Club"}}}}},
    {"chat": {"id": "1", "recipientId": "5"}},
    {"stickerPack": {"packId": "AA=="}},
]


def as_emoji_tags(text):
    tags = {ord(tile): f'<emoji id="x" alt="{tile}" title="Square"></emoji>' for tile in "⬛🟨🟩"}
    return f"<p>{with_breaks(text).replace(' ', '&nbsp;').translate(tags)}</p>"


EXPORTS = {
    "whatsapp android uk": "11/10/2025, 20:01 - Ada added you\n"
    + written("11/10/2025, 20:{m} - {who}: {text}\n"),
    "whatsapp android us": written("10/11/25, 8:{m}\u202fPM - {who}: {text}\n"),
    "whatsapp android de": written("11.10.25, 20:{m} - {who}: {text}\n"),
    "whatsapp android es": written("11/10/25, 8:{m}\xa0p.\xa0m. - {who}: {text}\n"),
    "whatsapp android br": written("11/10/2025 8:{m} da noite - {who}: {text}\n"),
    "whatsapp android nl": written("11-10-2025 20:{m} - {who}: {text}\n"),
    "whatsapp android fi": written("11.10.2025 klo 20.{m} - {who}: {text}\n"),
    "whatsapp android ca": written("2025-10-11, 20 h {m} - {who}: {text}\n"),
    "whatsapp android zh": written("2025/10/11 晚上8:{m} - {who}: {text}\n"),
    "whatsapp android ko": written("2025. 10. 11. 오후 8:{m} - {who}: {text}\n"),
    "whatsapp android ar": written("١١\u200f/١٠\u200f/٢٠٢٥، ٨:{m} م - {who}: {text}\n"),
    "whatsapp android tr": written("11.10.2025 ÖS 8:{m} - {who}: {text}\n"),
    "whatsapp android el": written("11/10/25, 8:{m} μ.μ. - {who}: {text}\n"),
    "whatsapp android in": written("11/10/25, 8:{m} in the evening - {who}: {text}\n"),
    "whatsapp with a month's name": written("Oct 11, 2025, 8:{m} PM - {who}: {text}\n"),
    "whatsapp with a dash": written("[11/10/2025, 20:{m}:00] - {who}: {text}\n"),
    "whatsapp ios uk": written("\u200e[11/10/2025, 20:{m}:00] ~\u202f{who}: {text}\r\n"),
    "whatsapp ios us": written("[10/11/25, 8:{m}:00\u202fPM] \u202a{who}\u202c: {text}\n"),
    "whatsapp ios da": written("[11.10.2025, 20.{m}.00] {who}: {text}\n"),
    "whatsapp ios with no space": written("[2025/10/11 20:{m}:00] {who}:{text}\n"),
    "whatsapp ios zh": written("[2025/10/11 下午8:{m}:00] {who}：{text}\n"),
    "whatsapp ios old": written("2025-10-11, 8:{m}:00 PM: {who}: {text}\n"),
    "whatsapp ios old de": written("11.10.25 20:{m}:00: {who}: {text}\n"),
    "whatsapp with a weekday": written("Sat, Oct 11, 2025, 8:{m}:00 PM - {who}: {text}\n"),
    "a log with a weekday": written("Sat 11 Oct 2025 20:{m} - {who}: {text}\n"),
    "a log in UTC": written("2025-10-11T20:{m}:00Z {who}: {text}\n"),
    "a log with tabs": written("2025/10/11 20:{m}\t{who}\t{text}\n"),
    "whatsapp chat exporter": json.dumps(
        {
            "120363@g.us": {
                "name": "Club",
                "messages": {
                    str(m): {"from_me": False, "timestamp": float(seconds(m)), "time": f"20:{m}"}
                    | {"data": text.replace("\n", " <br>"), "sender": who, "quoted_data": OTHER}
                    for who, m, text in CHAT
                },
            }
        }
    ),
    "line": "[LINE] Chat history in Club\nSaved on: 10/12/2025, 09:00\n\nSat, 10/11/2025\n"
    + written('20:{m}\t{who}\t"{text}"\n'),
    "line ja": "[LINE] Clubのトーク履歴\n保存日時：2025/10/12 09:00\n\n2025/10/11(土)\n"
    + written('午後8:{m}\t{who}\t"{text}"\n'),
    "kakaotalk": written("2025년 10월 11일 오후 8:{m}, {who} : {text}\n"),
    "kakaotalk en": written("October 11, 2025 at 8:{m} PM, {who} : {text}\n"),
    "kakaotalk pc": "Club\n--------------- 2025년 10월 11일 토요일 ---------------\n"
    + written("[{who}] [오후 8:{m}] {text}\n"),
    "viber": written('11/10/2025,20:{m}:00,{who},{number},"{text}"\n'),
    "signal desktop": json_lines(
        _SIGNAL_FRAMES
        + records(
            lambda who, m, text: {
                "chatItem": {"chatId": "1", "authorId": str(SENDERS.index(who) + 2)}
                | {"dateSent": f"{seconds(m)}000", "incoming": {"read": True}}
                | {"standardMessage": {"text": {"body": text}}}
            }
        )
    ),
    "signal-cli": json_lines(
        records(
            lambda who, m, text: {
                "envelope": {"sourceName": who, "sourceUuid": f"{ord(who[0]):08x}-0000"}
                | {"timestamp": 1000 * seconds(m), "dataMessage": {"message": text}},
                "account": "+15550100009",
            }
        )
    ),
    "telegram bot": json_lines(
        records(
            lambda who, m, text: {
                "update_id": m,
                "message": {"message_id": m, "from": {"id": NUMBERS[who], "first_name": who}}
                | {"chat": {"id": -7, "title": "Club"}, "date": seconds(m), "text": text},
            }
        )
    ),
    "teams": json.dumps(
        {
            "value": records(
                lambda who, m, text: (
                    {"id": str(m), "chatId": "19:a@thread.v2"}
                    | {"createdDateTime": f"2025-10-11T20:{m}:00Z"}
                    | {"from": {"device": None, "user": {"id": NUMBERS[who], "displayName": who}}}
                    | {"body": {"contentType": "html", "content": as_emoji_tags(text)}}
                )
            )
        }
    ),
    "google chat": json.dumps(
        {
            "messages": records(
                lambda who, m, text: (
                    {"creator": {"name": who, "email": f"{ord(who[0])}@a.test"}, "topic_id": "t"}
                    | {"created_date": f"Saturday, October 11, 2025 at 8:{m}:00 PM UTC"}
                    | {"text": text}
                )
            )
        }
    ),
    "messenger html": "<html><title>Club</title>"
    + written(
        '<section class="_a6-g"><h2 class="_2ph_ _a6-h">{who}</h2><div class="_a6-p">{text}</div>'
        '<footer class=_a6-o><div class="_a72d">Oct 11, 2025 8:{m}:00 pm</div></footer></section>',
        with_breaks,
    ),
    "whatsapp web copy": written("[8:{m} pm, 11/10/2025] {who}: {text}\n"),
    "whatsapp phone copy": written("[10/11, 20:{m}] {who}: {text}\n"),
    "whatsapp zip": zipped(
        {
            "_chat.txt": written("[11/10/2025, 20:{m}:00] {who}: {text}\n"),
            "0001-notes.txt": GRID,
            "0002-PHOTO.jpg": b"\xff\xd8",
        }
    ),
    "telegram copy": written("{who}, [11.10.2025 20:{m}]\n{text}\n\n"),
    "telegram mac copy": written("{who}, [11 Oct 2025 at 20:{m}:00]:\n{text}\n\n"),
    "telegram json": json.dumps(
        {
            "name": "Wordle club",
            "id": 7,
            "messages": records(
                lambda who, m, text: (
                    {"id": m, "from": who, "from_id": f"user{NUMBERS[who]}"}
                    | {"date": f"2025-10-11T22:{m}:00", "date_unixtime": str(seconds(m))}
                    | {"text": [text, {"type": "hashtag", "text": " #win"}]}
                )
            ),
        }
    ),
    "telegram html": "<!DOCTYPE html>\n<html><body>"
    + written(
        '<div class="message default clearfix" id="message{m}"><div class="body">\n'
        '<div class="pull_right date details" title="11.10.2025 22:{m}:00 UTC+02:00">22:{m}</div>'
        '<div class="from_name">\n{who}\n</div>\n<div class="text">\n{text}\n</div></div></div>\n',
        with_breaks,
    ).replace(f'<div class="from_name">\n{CY}\n</div>\n<div class="text">\nWordle', "<div>Wordle"),
    "signal": "Conversation: Club (group)\n\n"
    + written(
        "From: {who} ({number})\nType: incoming\n"
        "Sent: Sat, 11 Oct 2025 21:{m}:00 +0100\n\n{text}\n\n"
    ),
    "signalbackup-tools": written("[2025-10-11 20:{m}:00] <{who}> {text}\n"),
    "signal-export html": "<html>"
    + written(
        "<div class=msg><span class=date>2025-10-11 20:{m}</span><span class=sender>{who}</span>"
        "<p>{text}</p></div>",
        with_breaks,
    ),
    "xml with no declaration": "<rows>"
    + written(
        "<row><text>{text}</text><from>{who}</from><date>{s}</date></row>", as_utf_16_references
    ),
    "signal short": written("2025-10-11 20:{m} {who}: {text}\n"),
    "discord text": "=====\nGuild: Club\n=====\n\n"
    + written("[10/11/2025 8:{m} PM] {who}\n{text}\n\n{{Reactions}}\n👍\n\n"),
    "discord old text": written("[11-Oct-25 08:{m} PM] {who}#0420\n{text}\n\n"),
    "discord copy": written("{who} — 11/10/2025 20:{m}\n{text}\n"),
    "discord csv": table(
        records(
            lambda who, m, text: (
                {"AuthorID": NUMBERS[who][1:], "Author": who}
                | {
                    "Date": f"2025-10-11T21:{m}:00.0000000+01:00",
                    "Content": text,
                    "Attachments": "",
                }
            )
        )
    ),
    "discord json": json.dumps(
        {
            "guild": {"id": "1", "name": "Club"},
            "messages": records(
                lambda who, m, text: (
                    {"id": str(m), "timestamp": f"2025-10-11T20:{m}:00+00:00"}
                    | {
                        "content": text,
                        "author": {"id": NUMBERS[who], "name": who, "nickname": "x"},
                    }
                )
            ),
        }
    ),
    "discord html": "<!DOCTYPE html><style>a>b{}</style>"
    + written(
        "<div class=chatlog__message-container><div class=chatlog__message>"
        "<img class=chatlog__avatar alt=Avatar><span class=chatlog__author>{who}</span>"
        '<span class=chatlog__timestamp title="Saturday, October 11, 2025 8:{m} PM"><a>x</a></span>'
        "<div class=chatlog__content><span>{text}</span></div></div></div>",
        tiles_as_images,
    ),
    "slack zip": zipped(
        {
            "club/2025-10-11.json": json.dumps(_SLACK),
            "channels.json": json.dumps([{"id": "C1", "name": "club"}]),
            "users.json": json.dumps(_SLACK_USERS),
        }
    ),
    "slack day": json.dumps(
        [
            message | {"user_profile": {"real_name": who, "name": "x"}}
            for message, (who, _, _) in zip(_SLACK, CHAT, strict=True)
        ]
    ),
    "imessage text": written(
        "Oct 11, 2025  8:{m}:00 PM (Read by you after 1 hour)\n{who}\n{text}\n\n"
    ),
    "imessage html": "<html>"
    + written(
        '<div class="message"><div class="received"><p><span class="timestamp">'
        'Oct 11, 2025  8:{m}:00 PM</span>\n<span class="sender">{who}</span></p><hr>'
        '<div class="message_part"><span class="bubble">{text}</span></div></div></div>\n',
        html.escape,
    ),
    "imazing csv": table(
        records(
            lambda who, m, text: (
                {"Chat Session": "Club", "Message Date": f"2025-10-11 20:{m}:00"}
                | {"Type": "Incoming", "Sender ID": NUMBERS[who], "Sender Name": who, "Text": text}
            )
        )
    ),
    "sms backup": "<?xml version='1.0'?>\n<smses>\n"
    + written(
        '<sms address="{number}" date="{s}000" type="1" body="{text}" contact_name="{who}" />\n',
        as_utf_16_references,
    ),
    "mms backup": "<?xml version='1.0'?>\n<smses>\n"
    + written('<sms address="{number}" type="1" body="Hello" contact_name="{who}" />\n')
    + written(
        '<mms date="{s}000" msg_box="1" address="+1~+2" contact_name="Ada, Ben"><parts>'
        f'<part ct="image/png" data="{"QUJD" * 1000}" />'
        '<part ct="text/plain" text="{text}" /></parts>'
        '<addrs><addr address="{number}" type="137" />'
        '<addr address="+2" type="151" /></addrs></mms>\n',
        as_utf_16_references,
    ),
    "messenger": json.dumps(
        {
            "participants": [{"name": ADA}],
            "messages": records(
                lambda who, m, text: (
                    {"sender_name": who.encode().decode("latin-1")}
                    | {
                        "timestamp_ms": 1000 * seconds(m),
                        "content": text.encode().decode("latin-1"),
                    }
                )
            ),
        }
    ),
    "signal-export": written("[2025-10-11 20:{m}] {who}: {text}  \n"),
    "matrix": json.dumps(
        records(
            lambda who, m, text: (
                {"sender": who, "origin_server_ts": 1000 * seconds(m)}
                | {"type": "m.room.message", "content": {"body": text}}
            )
        )
    ),
    "mastodon": json.dumps(
        records(
            lambda who, m, text: (
                {"account": {"id": NUMBERS[who], "acct": who}}
                | {
                    "created_at": f"2025-10-11T20:{m}:00.000Z",
                    "content": f"<p>{with_breaks(text)}</p>",
                }
            )
        )
    ),
    "twitter": json.dumps(
        records(
            lambda who, m, text: (
                {"user": {"name": "x", "screen_name": who}, "full_text": text}
                | {"created_at": f"Sat Oct 11 20:{m}:00 +0000 2025"}
            )
        )
    ),
    "groupme": json.dumps(
        records(
            lambda who, m, text: (
                {"name": who, "sender_id": NUMBERS[who], "text": text} | {"created_at": seconds(m)}
            )
        )
    ),
    "a table with a date and a time": table(
        records(
            lambda who, m, text: {
                "Date": "11/10/2025",
                "Time": f"20:{m}",
                "From": who,
                "Text": text,
            }
        )
    ),
}
