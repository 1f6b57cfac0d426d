"""Messages from HTML and XML: the pages of chat exporters, and SMS backups."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from itertools import chain
from textwrap import indent
from typing import Any

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.chats import Message, chat_messages
from bskywordle.collectors.files.fields import post_fields
from bskywordle.errors import InputError
from bskywordle.game.grids import has_tiles
from bskywordle.game.parsing import normalised
from bskywordle.game.spellings import possible_days, split_time

# What an element is, by its class or else its tag.
_ROLES = {
    name: role
    for role, names in {
        "message": "chatlog__message-container chatlog__message message msg _a6-g _2lej",
        "sender": "chatlog__author chatlog__author-name chatlog__reply-author "
        "chatlog__reference-name from_name sender msg-name _a6-h _2lek",
        "time": "chatlog__timestamp chatlog__short-timestamp date timestamp _a72d _a6-o _2lem",
        "quote": "chatlog__reply chatlog__reference chatlog__markdown-quote chatlog__embed "
        "chatlog__forwarded forwarded msg-quote blockquote quote",
        "edits": "edited",
    }.items()
    for name in names.split()
}
_LINE_TAGS = frozenset({"br", "div", "hr", "li", "p", "pre", "td", "tr"})
_SENDER_TAGS = frozenset({"sender", "from", "author", "player"})
_TAGS_OF_POSTS = ("author", "player", "message")  # These alone make no chat.
_SMS_SENT, _MMS_FROM = "2", "137"
# SMS Backup & Restore writes an emoji as its two UTF-16 halves, which no parser accepts.
_SURROGATE_PAIR = re.compile(
    r"&#(5[56]\d{3}|xd[89ab][\da-f]{2});&#(5[67]\d{3}|xd[c-f][\da-f]{2});", re.I
)
_BASE64 = re.compile(r"(?<![\w+/])[A-Za-z0-9+/]{2000,}")
# Other tags may stand anywhere in a share, and hide nothing.
_HIDES_GAMES = re.compile(r"<(?:emoji|img|ss|span|blockquote|quote)\b|&#|&nbsp;")
_MAX_TAG_LENGTH = 2000


def markup_messages(name: str, blocks: Iterable[str]) -> Iterator[Message]:
    for message in _parsed(name, blocks):
        if "sender" in message.fields:
            yield message
        else:  # Such as a page into which a chat was pasted.
            for part in chat_messages([message.text]):
                yield message._replace(text=part.text, fields=message.fields | part.fields)


def without_tags(text: str) -> str:
    """A post that is written in HTML as plain text, with `>` before what it quotes."""
    if ("<" in text or "&" in text) and _HIDES_GAMES.search(text):
        with suppress(InputError):
            parts = _parsed("", [text])
            return "\n".join(indent(part.text, "> " if part.is_quote else "") for part in parts)
    return text


def _parsed(name: str, blocks: Iterable[str]) -> Iterator[Message]:
    parser, rest = _Parser(), ""
    for block in chain(blocks, [""]):
        text = rest + _BASE64.sub("", block)  # Pictures may be embedded.
        cut = max(text.rfind(">") + 1, len(text) - _MAX_TAG_LENGTH) if block else len(text)
        text, rest = text[:cut], text[cut:]
        parser.unparsed += len(text)
        try:
            parser.feed(_SURROGATE_PAIR.sub(_whole_character, text))
            if parser.unparsed > limits.MAX_VALUE_CHARACTERS:
                raise ValueError(f"a tag of over {limits.MAX_VALUE_CHARACTERS:,} characters")
        except (AssertionError, ValueError) as error:  # `html.parser` raises the first.
            place = f"line {parser.getpos()[0]} ({str(error)[:80]})"
            raise InputError(f"Cannot read {name} at {place}. Export it again.") from None
        if not block:
            parser.end_message()
        yield from parser.messages
        parser.messages.clear()


def _whole_character(pair: re.Match[str]) -> str:
    halves = "".join(chr(int(half.lower().replace("x", "0x"), 0)) for half in pair.groups())
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__(convert_charrefs=False)
        self.messages: list[Message] = []
        self.unparsed = 0
        self._text: list[str] = []
        self._size, self._line = 0, 1
        # A message that follows another by the same person does not name its sender again.
        self._fields: dict[str, Any] = {}
        self._outside_quote: dict[str, Any] = {}
        self._depths: Counter[str] = Counter()
        self._depth = 0
        self._record_depth: int | None = None
        """In XML, the element around a sender's is a message, whatever it is called."""
        self._open: dict[str, tuple[str, int, int, str | None]] = {}
        """For each role: the element's tag, its depth, where its text starts, and its title."""
        self._names: dict[str, str] = {}
        """By id or phone number."""
        self._mms: dict[str, Any] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        classes = [*attributes.get("class", "").split(), tag]
        if tag in _SENDER_TAGS:
            classes, self._record_depth = ["sender"], self._depth
        self._depths[tag] += 1
        self._depth += 1
        if role := next((_ROLES[name] for name in classes if name in _ROLES), None):
            self._enter(role, tag, attributes.get("title"))
        if role == "sender":
            self._fields["sender_id"] = attributes.get("data-user-id")
        if role in ("sender", "message") and tag not in _TAGS_OF_POSTS:
            self._fields["chats_only"] = True
        if tag == "tfoot" and "edits" in self._open:  # iMessage's latest version.
            self.end_message(is_old_edit=True)
        if tag in ("sms", "mms", "part", "addr"):
            self._text_message(tag, attributes)
        elif "alt" in attributes:
            alt = attributes["alt"]
            self._add(alt if len(normalised(alt)) <= 2 else f" {alt}\n")
        elif body := next((text for text in attributes.values() if has_tiles(text)), None):
            self._add_message(body, post_fields(attributes))
        else:
            self._add("\n" * (tag in _LINE_TAGS))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        self._close(tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("\n" * (tag in ("p", "div", "table")))
        self._close(tag)

    def handle_data(self, data: str) -> None:
        # Where a page marks no messages, its text is given in parts, each cut before a game.
        if self._size > limits.MAX_POST_CHARACTERS and "Wordle" in data:
            self.end_message()
        self._add(data)

    def unknown_decl(self, data: str) -> None:
        self.handle_data(f"\n{data.removeprefix('CDATA[')}\n")

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")

    def handle_entityref(self, name: str) -> None:
        self._add(html.unescape(f"&{name[:32]};"))

    def end_message(self, is_old_edit: bool = False) -> None:
        text, is_quote = "".join(self._text), "quote" in self._open
        self.messages.append(Message(self._line, text, self._fields.copy(), is_quote, is_old_edit))
        self._text, self._size, self._line = [], 0, self.getpos()[0]

    def _add(self, text: str) -> None:
        if self._size > limits.MAX_RECORD_CHARACTERS:
            self.end_message()
        self._text.append(text)
        self._size += len(text) + 1
        self.unparsed = 0

    def _add_message(self, text: str, fields: dict[str, Any]) -> None:
        self.messages.append(Message(self.getpos()[0], text, fields))
        self.unparsed = 0

    def _enter(self, role: str, tag: str, title: str | None) -> None:
        if role == "message":
            self.end_message()
        elif role not in self._open:
            if role == "quote":
                self.end_message()
                self._outside_quote = self._fields
                self._fields = {"chats_only": True} if "chats_only" in self._fields else {}
            self._open[role] = (tag, self._depths[tag], len(self._text), title)

    def _close(self, tag: str) -> None:
        if tag == "mms" and self._mms:
            self._add_message(self._mms.pop("text"), self._mms)
            self._mms = {}
        for role, (own_tag, depth, start, title) in list(self._open.items()):
            if (own_tag, depth) == (tag, self._depths[tag]):
                self._leave(role, "".join(self._text[start:]), title, start)
                del self._open[role]
        if self._depth == self._record_depth:
            self.end_message()
            self._fields, self._record_depth = {}, None
        self._depths[tag] -= 1
        self._depth -= 1

    def _leave(self, role: str, text: str, title: str | None, start: int) -> None:
        if role == "quote":
            self.end_message()
            self._fields = self._outside_quote
        elif role == "sender":  # Discord's title is the user name, as in its other formats.
            name = self._fields["sender"] = title or text.strip().partition(" via @")[0]
            if self._names.setdefault(self._fields.get("sender_id") or "", name) != name:
                self._fields["sender_id"] = None  # A bridge posts for many people under one id.
        elif role == "time" and not has_tiles(text):
            del self._text[start:]  # Telegram puts a forwarded message's date inside the name.
            if times := [t for t in (title, text) if t and possible_days(split_time(t)[0])]:
                self._fields["time"] = times[0]

    def _text_message(self, tag: str, attributes: dict[str, str]) -> None:
        """An SMS is one element. An MMS has its text and its sender in the elements inside it."""
        address, contact = attributes.get("address", ""), attributes.get("contact_name", "")
        self.unparsed = 0
        if tag in ("sms", "mms"):
            if contact not in ("", "(Unknown)") and "~" not in address:
                self._names[address] = contact
            sent = attributes.get("type" if tag == "sms" else "msg_box") == _SMS_SENT
            sender = None if "~" in address else self._names.get(address, address)
            fields = {"sender": sender, "from_me": sent, "time": attributes.get("date")}
            fields["chats_only"] = True
            if tag == "sms":
                self._add_message(attributes.get("body", ""), fields)
            else:
                self._mms = fields | {"text": ""}
        elif self._mms and attributes.get("ct") == "text/plain":
            self._mms["text"] = attributes.get("text", "")
        elif self._mms and attributes.get("type") == _MMS_FROM:
            self._mms["sender"] = self._names.get(address, address)
