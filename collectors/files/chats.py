"""Splitting a chat that was exported or copied as text into messages, a block at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from bskywordle.collectors.files import limits
from bskywordle.game.grids import TILES
from bskywordle.game.parsing import Game, last_game_start, normalised

_DATE = (
    r"(?:\d{1,4}[./-] ?(?:\d{1,2}|[A-Z][a-z]{2})(?:[./-] ?\d{1,4})?"
    r"|(?:\d\d?\.? [^\W\d]{3,9}\.?|[A-Z][a-z]{2,8} \d\d?),? 20\d\d)"
)
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_HALF_DAY = r"[^\d\n:\]]{0,18}?"  # Such as " PM", " p. m." or " da manhã".
_STAMP = rf"(?:{_DATE}[^\d\n]{{1,12}}{_CLOCK}{_HALF_DAY}|{_CLOCK}[^\d\n]{{1,12}}{_DATE})"
_SHORT_CLOCK = r"\d{1,2}:\d\d(?:\s?[AaPp][Mm])?"
_NAME = r"(?:(?![\dX]/6)[^\n]){1,80}?"
# Each form has the groups `sender` and `time`, and begins at the start of a line.
_FORMS = (
    # WhatsApp on Android, whose notices have no sender.
    rf"(?P<time>{_STAMP}) [-–] (?:(?P<sender>{_NAME}):(?: |$))?",
    # signalbackup-tools.
    rf"\[(?P<time>{_STAMP})\] <(?P<sender>{_NAME})> ",
    # WhatsApp on iOS and on the web, Telegram's copied messages, signal-export.
    rf"\[(?P<time>{_STAMP}|{_SHORT_CLOCK})\] (?:- )?(?P<sender>{_NAME}):(?: |$)",
    # DiscordChatExporter.
    rf"\[(?P<time>{_STAMP})\] (?:(?P<sender>{_NAME})(?: \(pinned\))? *$)?",
    # sigtop, in its short and long forms.
    rf"(?P<time>\d{{4}}-\d\d-\d\d {_CLOCK}) (?P<sender>{_NAME}): ",
    r"(?:From: (?P<sender>[^\n]{1,200})\n(?:Type: \w+ *\n)?|Type: \w+ *\n)"
    r"(?:Sent|Date): (?P<time>[^\n]{1,60})",
    # imessage-exporter, which indents replies.
    r" *(?P<time>[A-Z][a-z]{2} \d\d?, \d{4} +\d\d?:\d\d:\d\d\s[AP]M)(?: \([^\n]{1,200}\))? *\n"
    rf" *(?P<sender>{_NAME}) *$",
    # Copied from Telegram, Discord and Slack.
    rf"(?=[^\n]{{1,120}}\d:\d\d)(?P<sender>{_NAME})(?:, \[| — |  \[?)"
    rf"(?P<time>{_STAMP}|(?:\w+ at )?{_SHORT_CLOCK})\]?:? *$",
    rf"(?P<sender>(?=[^\n]{{1,80}}\n  \d){_NAME})\n  (?P<time>{_SHORT_CLOCK}) *$",
)
_HEADING = re.compile(
    rf"\n(?![\n{TILES}]|Wordle \d)(?:"
    + "|".join(
        re.sub(r"\(\?P<(\w+)>", rf"(?P<\g<1>{number}>", f"(?P<form>{form})")
        for number, form in enumerate(_FORMS)
    )
    + ")",
    re.MULTILINE,
)
_QUOTED_LINE = re.compile(r"[ |]{0,8}(?:>|&gt;)")
_QUOTED_SENDER = re.compile(r"(?s:.*)> From: ([^\n]{1,200})\n(?:[ |]*> Sent: ([^\n]{1,60}))?")
_QUOTATION = re.compile("„[^„“”]*[“”]|“[^“”]*”|«[^«»]*»|»[^«»]*«|「[^「」]*」")
_MAX_QUOTE_LENGTH = 600
_SIGNAL_VERSION = re.compile(r"\n\| Version: \d")
_IMESSAGE_EDIT = re.compile(r"\n *Edited [^\n]{1,60} later: ")


class Message(NamedTuple):
    line: int
    text: str
    """Normalised, and without the line that names the sender."""
    fields: dict[str, Any]
    """Its `sender` and `time`, where the file gives them."""
    is_quote: bool = False
    is_old_edit: bool = False
    markup: str | None = None
    """The HTML or XML that the text came from."""


def has_headings(text: str) -> bool:
    """Whether any line of the text begins a chat's message."""
    return _HEADING.search(normalised("\n" + text.replace("\xa0", " "))) is not None


def chat_messages(blocks: Iterable[str]) -> Iterator[Message]:
    """Each message. Text under no heading is one message, or several if it is very long."""
    line, held = 0, "\n"
    fields: dict[str, Any] = {}
    for block in chain(blocks, [None]):
        text = normalised(held + (block or "").replace("\xa0", " "))
        headings = list(_HEADING.finditer(text))
        end = len(text)
        if block is not None:  # The last message may go on in the next block.
            earliest = max(0, end - limits.MAX_POST_CHARACTERS)
            if headings and headings[-1].start() >= earliest:
                end = headings.pop().start()
            else:
                end = last_game_start(text, earliest)
                end = max([end, *(heading.end() for heading in headings[-1:])])
        start = 0
        for heading in headings:
            yield from _versions(Message(line, text[start : heading.start()], fields))
            line += text.count("\n", start, heading.end())
            start, form = heading.end(), str(heading.lastgroup).removeprefix("form")
            fields = {"sender": heading[f"sender{form}"], "time": heading[f"time{form}"]}
        yield from _versions(Message(line, text[start:end], fields))
        line += text.count("\n", start, end)
        held = text[end:]


def _versions(message: Message) -> list[Message]:
    """An edited message's latest version, and the rest. Signal's comes first, iMessage's last."""
    text = message.text
    if "| Version: " in text and (later := list(_SIGNAL_VERSION.finditer(text))[1:]):
        cut, old_first = later[0].start(), False
    elif " later: " in text and (edits := list(_IMESSAGE_EDIT.finditer(text))):
        cut, old_first = edits[-1].start(), True
    else:
        return [message]
    line = message.line + text.count("\n", 0, cut)
    return [
        message._replace(text=text[:cut], is_old_edit=old_first),
        message._replace(text=text[cut:], is_old_edit=not old_first, line=line),
    ]


def quoted_fields(text: str, game: Game) -> dict[str, Any] | None:
    """If the game is quoted from another message, whatever is known of that one; else None."""
    before = text[max(0, game.start - _MAX_QUOTE_LENGTH) : game.start]
    if not before.strip():
        return None
    if _QUOTED_LINE.match(before.rpartition("\n")[2]):
        named = _QUOTED_SENDER.match(before)
        return {"sender": named[1], "time": named[2]} if named else {}
    around = before + text[game.start : game.start + _MAX_QUOTE_LENGTH]
    spans = (quotation.span() for quotation in _QUOTATION.finditer(around))
    return {} if any(start < len(before) < end for start, end in spans) else None
