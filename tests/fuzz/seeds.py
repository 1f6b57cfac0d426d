"""Where each target's mutations start, and the pieces that they splice in."""

import bz2
import gzip
import json
import lzma

from tests import samples
from tests.collectors.files import test_archives as archives
from tests.exports import EXPORTS

_BLUESKY = {
    "post": {
        "uri": "at://did:plc:abc/app.bsky.feed.post/3k",
        "record": {"text": samples.TEXTS[2], "createdAt": "2025-10-10T08:30:00.000Z"},
    },
    "guesses": ["crane", "plumb"],
    "simulated": False,
}
_EXPORTED = {"text": samples.TEXTS[1], "share_key": "ab.1", "account_token": "cd", "source": "file"}
_LINES = samples.json_lines([*samples.POSTS, _BLUESKY, _EXPORTED]).encode()
_CHATS = (
    *("signal", "imessage text", "discord html", "telegram html", "mms backup", "discord json"),
    *("line", "discord copy", "signal desktop", "teams", "whatsapp chat exporter"),
)
_SPLIT = {"name": "Ada", "number": 1574, "score": 2, "board": ["🟨⬛⬛⬛⬛", "🟩🟩🟩🟩🟩"]}

SEEDS = {
    "post": [form["text"].encode() for form in samples.SHARE_FORMS],
    "posts": [
        _LINES,
        json.dumps({"feed": [_BLUESKY, *samples.POSTS]}, indent=1, ensure_ascii=False).encode(),
        json.dumps({"text": dict(enumerate(samples.TEXTS[1:3])), "id": {0: 1, 1: 2}}).encode(),
        json.dumps({"columns": ["text"], "data": [samples.TEXTS[2:3]]}).encode(),
        samples.table(samples.POSTS).encode(),
        samples.table(samples.POSTS, "\t").encode("utf-16"),
        samples.CHAT.encode(),
        *(EXPORTS[name].encode() for name in _CHATS),
        EXPORTS["slack zip"],
        json.dumps({"thread": {"post": _BLUESKY["post"], "replies": [_BLUESKY]}}).encode(),
        samples.table([_SPLIT, _SPLIT | {"name": json.dumps(_BLUESKY)}]).encode(),
        json.dumps({"player": "Bo", "games": [_SPLIT]}, ensure_ascii=False).encode(),
        archives.tarred(archives.MASTODON, "w"),
        archives.database(archives.SOLVER),
        gzip.compress(_LINES, mtime=0),
        bz2.compress(_LINES),
        lzma.compress(_LINES),
        samples.zipped({"_chat.txt": samples.CHAT}),
    ],
    "answers": [
        samples.ANSWERS.encode(),
        b"Date;Word;Alt answer\n11/10/2025;PLUMB;crane\n13 Oct 2025;query;\n45941;plumb;\n",
        b"#,Tries,Wort\n1575,3,plumb\n1577,4,query\n",
        b"word,is_solution,wordle_id\nplump,0,1575\nplumb,1,1575\n",
        b"1575 plumb\n23/11/22 - query\n",
        b'{"1575": "plumb", "2025-10-13": "query"}',
        b'[{"days_since_launch": 1575, "print_date": "2025-10-11", "solution": "plumb"}]',
    ],
    "words": [b"1. plumb\n# note\nCRANE, query\n", b"word,count\nplumb,3\n", b'["plumb", "crane"]'],
}
SEEDS["upload"] = SEEDS["posts"]
PIECES = [
    piece.encode()
    for piece in (
        *"🟩🟨⬛⬜🟧🟦\ufe0f\u200b\ufeff\u2028٣²\n\r\0\\\"',;\t[]{}:*/#X ",
        *("Wordle 1,575 ", "3/6", "X/6", "🟩" * 5, ":black_large_square:", "RT @a", "wordle.es"),
        *("null", "true", "NaN", "1e999", "9" * 30, "\\ud83d", '"text":', '"simulated":', "//"),
        *(
            "0001-01-01T00:00+14:00",
            "9999-12-31",
            "1.575E+03",
            "> ",
            "Loved “",
            "”",
            "<p>",
            "&#",
            "<![",
        ),
    )
]
