"""Splitting a chat that was exported or copied as text into messages, a block at a time."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.fields import Fields
from bskywordle.game.grids import TILES
from bskywordle.game.parsing import last_game_start, with_plain_lines

_DAY_AND_MONTH = r"\d{1,4}[./-] ?(?:\d{1,2}|[A-Z][a-z]{2})"
_DATE = (
    rf"(?:(?:[^\W\d]{{2,9}}\.?, |[A-Z][a-z]{{2}} )?(?:{_DAY_AND_MONTH}[./-] ?\d{{1,4}}"
    r"|20\d\d[년年] ?\d\d?\D ?\d\d?"
    r"|(?:\d\d?\.? (?:de )?[^\W\d]{3,9}\.?(?: de)?|[A-Z][a-z]{2,8} \d\d?),? 20\d\d))"
)
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_HALF_DAY = r"[^\d\n:\]]{0,18}?"  # Such as " PM", " p. m." or " da manhã".
_AM_PM = r"(?:\s?(?:[AaPp]\.?\s?[Mm]\b\.?|vorm\.|nachm\.|Uhr|Z\b))?"
_SHORT_CLOCK = rf"(?:[上下午오][午前後전후] ?)?\d{{1,2}}:\d\d(?::\d\d)?{_AM_PM}"
_DATE_AND_CLOCK = rf"{_DATE}[^\d\n]{{1,12}}{_CLOCK}"
_STAMP = _DATE_AND_CLOCK + _HALF_DAY
# What is copied from a screen may lack the year, or have the clock first.
_COPIED_STAMP = (
    rf"(?:{_STAMP}|{_DAY_AND_MONTH}[^\d\n]{{1,12}}{_CLOCK}{_HALF_DAY}"
    rf"|{_CLOCK}[^\d\n]{{1,12}}{_DATE})"
)
_RECENT_DAY = r"(?i:\w+day|heute|gestern|hoy|ayer|aujourd.hui|hier|hoje|ontem|oggi|ieri|gisteren)"
_NAME = r"(?P<sender>(?:(?![\dX]/6)[^\n]){1,80}?)"
_SAYS = rf"{_NAME} ?(?::(?: |$|(?=[^\W\d]))|：)"
_BADGES = (
    r"(?:\s{1,2}(?:\[[^\]\n]{1,8}\],?|APP|BOT|OP|:[\w+-]{1,40}:"
    r"|(?:Role icon,|Server Tag:) [^\n—]{1,40})){0,3}"
)
_TIMED_GAME = r"(?i:mini|midi|crossword|sudoku|queens|tango|zip|pips|strands|time)"

# The line that begins a message. Each form has the groups `sender` and `time`.
_EXPORTED = (
    rf"(?P<time>{_STAMP}) [-–] (?:{_SAYS})?",  # WhatsApp on Android, whose notices have no sender.
    rf"\[(?P<time>{_STAMP})\] <{_NAME}> ",  # signalbackup-tools.
    rf"\[(?P<time>{_STAMP})\] (?:- )?{_SAYS}",  # WhatsApp on iOS, signal-export, Threema.
    rf"\[(?P<time>{_STAMP})\] (?:{_NAME}(?: \(pinned\))? *$)?",  # DiscordChatExporter.
    rf"(?P<time>{_DATE_AND_CLOCK}{_AM_PM})[:,]? {_SAYS}",  # Older WhatsApp, sigtop, KakaoTalk.
    rf'(?P<time>{_DATE_AND_CLOCK}{_AM_PM}),"?{_NAME}"?,"?\+\d+"?,"?',  # Viber.
    rf'(?P<time>{_SHORT_CLOCK}|{_DATE_AND_CLOCK}{_AM_PM})\t{_NAME}\t"?',  # LINE.
    rf"\[{_NAME}\] \[(?P<time>{_SHORT_CLOCK})\] ",  # KakaoTalk on a computer.
    # sigtop's long form.
    rf"(?:From: {_NAME}\n(?:Type: \w+ *\n)?|Type: \w+ *\n)(?:Sent|Date): (?P<time>[^\n]{{1,60}})",
    # imessage-exporter, which indents replies.
    r" *(?P<time>[A-Z][a-z]{2} \d\d?, \d{4} +\d\d?:\d\d:\d\d\s[AP]M)(?: \([^\n]{1,200}\))? *\n"
    rf" *{_NAME} *$",
)
# These can also stand inside a message, into which someone pasted them.
_PASTED = (
    rf"\[(?P<time>{_COPIED_STAMP}|{_SHORT_CLOCK})\] ?(?:- )?{_SAYS}",  # WhatsApp, Telegram.
    rf"(?P<time>{_COPIED_STAMP}) [-–] {_SAYS}",
    # Telegram on a computer.
    rf"(?=[^\n]{{1,80}}, \[){_NAME}, \[(?P<time>{_COPIED_STAMP}|{_SHORT_CLOCK})\]:? *$",
)
_COPIED = (
    rf"\[?(?P<time>{_SHORT_CLOCK})\]? <[@+ ]?{_NAME}> ",  # IRC.
    rf"\[(?P<time>{_COPIED_STAMP})\] {_NAME} *$",  # Teams.
    # Discord and Slack, which may put a server's tag or a status after the name.
    rf"(?=(?:[^\n]{{0,120}}\n){{0,3}}?[^\n]{{1,120}}\d:\d\d)"
    rf"(?![^\n]{{0,30}}\b{_TIMED_GAME}\b[^\d\n]{{1,20}}\d\d?:\d\d *$)"
    rf"{_NAME}{_BADGES}(?:\s{{1,3}}— |\n?  \[?)"
    rf"(?P<time>{_COPIED_STAMP}|(?:{_RECENT_DAY}[^\d\n]{{1,8}})?{_SHORT_CLOCK})\]?:? *$",
)
# LINE and KakaoTalk write the date once, on a line above the day's messages.
_DAY_LINE = re.compile(rf"\n[- ]{{0,30}}({_DATE})[^\d\n]{{0,30}}$", re.MULTILINE)
_CLOCK_ALONE = re.compile(_SHORT_CLOCK)
_SCORE = re.compile(r"[\dX]/6")
# What a chat of an unknown layout has for most games, and what a list of public posts has.
_CHAT_SIGN = re.compile(
    r"[^\W\d](?<!text) ?[:>\]]\sWordle"
    r'|(?<![T\d:+-])\d\d?:\d\d(?![\d:+]*[,;\t|] ?"?Wordle)'
)
_POST_SIGN = re.compile(r"(?<!\w)@\w|://")
_SIGNAL_VERSION = re.compile(r"\n\| Version: \d")
_IMESSAGE_EDIT = re.compile(r"\n *Edited [^\n]{1,60} later: ")


class Message(NamedTuple):
    line: int
    text: str
    """Without the line that names the sender."""
    fields: Fields
    """Its `sender` and `time`, where the file gives them."""
    is_quote: bool = False
    is_old_edit: bool = False


@cache
def _heading(*forms: str, unless: str = "(?!)") -> re.Pattern[str]:
    """A line of any of the forms. Each form's groups get its number."""
    numbered = (
        re.sub(r"\(\?P<(\w+)>", rf"(?P<\g<1>{number}>", f"(?P<form>{form})")
        for number, form in enumerate(forms)
    )
    start = rf"\n(?![\n{TILES}]|Wordle \d|{unless})"
    return re.compile(f"{start}(?:{'|'.join(numbered)})", re.MULTILINE)


def _heading_fields(heading: re.Match[str]) -> Fields:
    form = str(heading.lastgroup).removeprefix("form")
    return {"sender": heading[f"sender{form}"], "time": heading[f"time{form}"], "chats_only": True}


def _layout(head: str) -> re.Pattern[str] | None:
    """What begins a message. In an export, a line that looks copied is part of a message."""
    if not re.search(r"\d(?:[:.]| h )\d\d", head):  # The forms take a while to compile.
        return None
    any_form = _heading(*_EXPORTED, *_PASTED, *_COPIED)
    first = any_form.search(head)
    is_stray = first and _SCORE.search(head, 0, first.start())  # It may be a line of a post.
    if not first or (is_stray and 2 * len(any_form.findall(head)) < len(_SCORE.findall(head))):
        return None
    if _heading(*_EXPORTED).match(head, first.start()):
        return _heading(*_EXPORTED)
    if first[0].rstrip(" ]").endswith(("AM", "PM")):  # Then a bare 1:32 is a game's time.
        return _heading(*_EXPORTED, *_PASTED, *_COPIED, unless=r"[^\n]{0,120}\d:\d\d *$")
    return any_form


def _looks_like_a_chat(head: str) -> bool:
    signs = len(_CHAT_SIGN.findall(head)) - len(_POST_SIGN.findall(head))
    return 2 * signs > len(_SCORE.findall(head)) > 1


def chat_messages(blocks: Iterable[str]) -> Iterator[Message]:
    """Each message. Text under no heading is one message, or several if it is very long."""
    line, held, day = 0, "\n", ""
    fields: Fields = {}
    layout = None
    for block in chain(blocks, [None]):
        text = with_plain_lines(held + (block or "").replace("\xa0", " "))
        if not layout and not line and block:
            layout = _layout(text)
            fields = {"chats_only": True} if layout or _looks_like_a_chat(text) else {}
        headings = list(layout.finditer(text)) if layout else []
        end = len(text)
        if block is not None:  # The last message may go on in the next block.
            earliest = max(0, end - limits.MAX_POST_CHARACTERS)
            if headings and headings[-1].start() >= earliest:
                end = headings.pop().start()
            else:
                end = last_game_start(text, earliest)
                end = max([end, *(heading.end() for heading in headings[-1:])])
        start = 0
        for heading in [*headings, None]:
            body = text[start : heading.start() if heading else end]
            yield from _versions(Message(line, body, fields))
            line += text.count("\n", start, heading.end() if heading else end)
            if heading:
                start, fields = heading.end(), _heading_fields(heading)
                if _CLOCK_ALONE.fullmatch(fields["time"]):
                    day = [day, *_DAY_LINE.findall(body)][-1]
                    fields["time"] = f"{day} {fields['time']}"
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


def pasted_heading(text: str) -> tuple[Fields, str] | None:
    """The sender and time of the last message that was pasted into `text`, and what it says."""
    headings = list(_heading(*_PASTED).finditer(text := f"\n{text}"))
    return (_heading_fields(headings[-1]), text[headings[-1].end() :]) if headings else None
