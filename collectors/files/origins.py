"""Whether a file's shares are a chat's or public, and which chat the file says that it is."""

import html
import re
from pathlib import PurePath
from typing import Any

from bskywordle.collectors.files.fields import Fields
from bskywordle.collectors.files.senders import clean_name
from bskywordle.game.shares import Chat

# How exporters name their files. The longest joining word comes first.
_FILE_NAMES = tuple(
    re.compile(rf"{form}(?: ?\(\d+\)| copy)?(?:\.(?:txt|zip|html|json|csv|gz))*", re.IGNORECASE)
    for form in (
        r"[^/]{0,20}WhatsApp[ -]?\w* (?:[-–]|with|mit|con|com|avec|met|med|dengan|amb|cu|ze?|se?"
        r"|с|з|με|với|مع|עם) (?P<title>.+?)",
        r"WhatsApp-keskustelu (?:henkilön|ryhmässä:?) (?P<title>.+?)(?: kanssa)?",
        r"(?P<title>.+?)(?: ile|との|님과의|과의|와의) ?WhatsApp ?\w+",
        r"[与與] ?(?P<title>.+?) ?的 ?WhatsApp ?\w+",
        r"\[LINE\] ?Chat (?:with|in) (?P<title>.+?)",
        r"(?:.+ - )?(?P<title>.+?) \[(?P<id>\d{15,20})\](?: \([^()]*\))?(?: \[part \d+\])?",
    )
)
_SLACK_DAY = re.compile(r"(?:.*/)?(?P<title>[^/]+)/\d{4}-\d\d-\d\d\.json")
# How exporters name the chat above its messages.
_BANNERS = tuple(
    re.compile(form, re.MULTILINE)
    for form in (
        r"\A=+\nGuild: .*\nChannel: (?:.* / )?(?P<title>.+)",
        r"\AConversation: (?P<title>.+?)(?: \((?:group|\+\d+)\))?$",
        r"\A\[LINE\] Chat history (?:with|in) (?P<title>.+)",
        r'<div class="page_header">[^<]*(?:<[^>]*>\s*){1,4}(?P<title>[^<]+)',
        r"<title>(?:[^<]* - )?(?P<title>[^<]+)</title>(?=(?s:.*)(?:chatlog|_a6-g))",
    )
)
_BANNER_LENGTH = 100_000  # A page's styles come before it.


def named_chat(file: str, paths: list[str], head: str = "") -> Chat:
    """What the start of a text, and the paths of its file and archive, say of its chat."""
    matches = [banner.search(head, 0, _BANNER_LENGTH) for banner in _BANNERS]
    matches += [form.fullmatch(PurePath(path).name) for path in paths for form in _FILE_NAMES]
    said = [match.groupdict() for match in matches if match]
    title = next((html.unescape(parts["title"]) for parts in said), "")
    chat_id = next((parts["id"] for parts in said if "id" in parts), None)
    if not title and (day := _SLACK_DAY.fullmatch(paths[0])):
        return Chat(file.removeprefix(f"{paths[0]} in "), None, clean_name(day["title"]) or None)
    return Chat(file, chat_id, clean_name(title) or None)


def is_chat_message(fields: Fields) -> bool:
    """Whether a record has a field that only chats have. An author alone makes no chat."""
    return "chat_only" in fields and "posts_only" not in fields


def record_chat(fields: Fields, file_chat: Chat) -> Chat:
    """The chat that a message names itself, or else that of its file."""
    chat: Any = fields.get("chat")
    chat_id = fields.get("chat_id")
    if isinstance(chat, dict):
        chat, chat_id = chat.get("name") or chat.get("title"), chat.get("id") or chat_id
    if not (chat or chat_id):
        return file_chat
    return Chat(file_chat.file, _text(chat_id) or file_chat.id, _text(chat) or file_chat.title)


def _text(value: Any) -> str | None:
    return (clean_name(str(value)) or None) if type(value) in (str, int, float) else None
