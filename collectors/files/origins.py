"""Whether a file's shares are a chat's or public, and which chat the file says that it is."""

import html
import re
from collections.abc import Mapping
from pathlib import PurePath

from bskywordle.collectors.files.fields import Fields
from bskywordle.collectors.files.senders import Sender, clean_name
from bskywordle.collectors.files.sources import Content
from bskywordle.game.shares import Chat

# How exporters name their files.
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
        r"\A\W{0,2}\[[^\n\]]+\] (?P<title>[^\n:]+): \W?Messages and calls are end-to-end",
        r"\AConversation: (?P<title>.+?)(?: \((?:group|\+\d+)\))?$",
        r"\A\[LINE\] ?(?:Chat history (?:with|in) )?(?P<title>.+?)(?:と?のトーク履歴|的聊天..)?$",
        r'<div class="page_header">\s*+(?:<[^<>]*+>\s*+){1,4}(?P<title>[^<]+)',
        r"\A(?>(?s:.*?)<title>)(?:[^<]{0,200} - )?(?P<title>[^<]{1,200})</title>"
        r"(?=(?s:.*)(?:chatlog|_a6-g))",
    )
)
_BANNER_LENGTH = 100_000  # A page's styles come before it.


def named_chat(content: Content, head: str) -> Chat:
    """What the start of a text, and the names of its file and its archive, say of its chat."""
    names = [PurePath(path).name for path in (content.path, content.file.name)]
    matches = [banner.search(head, 0, _BANNER_LENGTH) for banner in _BANNERS]
    matches += [form.fullmatch(name) for name in names for form in _FILE_NAMES]
    said = [match.groupdict() for match in [*matches, _SLACK_DAY.fullmatch(content.path)] if match]
    title = next((clean_name(html.unescape(parts["title"])) for parts in said), None)
    chat_id = next((parts["id"] for parts in said if "id" in parts), None)
    return Chat(content.file.name if title else content.name, chat_id, title or None)


def message_chat(fields: Fields, file_chat: Chat, listed: Mapping[str, Sender]) -> Chat | None:
    """The chat of a record that has a field which only chats have. An author makes no chat."""
    if "share_key" in fields and not (fields.get("chat") or fields.get("chat_id")):
        return None  # `export` gives public shares the same columns.
    if "chats_only" not in fields or "posts_only" in fields:
        return None
    chat = fields["chat"] if isinstance(fields.get("chat"), dict) else {"name": fields.get("chat")}
    title, chat_id = chat.get("name") or chat.get("title"), chat.get("id") or fields.get("chat_id")
    if known := listed.get(f"chat {chat_id}"):  # Signal numbers its chats anew in each export.
        title, chat_id = known.name, None
    chat_id, title = (clean_name(each) if each else "" for each in (chat_id, title))
    return Chat(file_chat.file, chat_id or file_chat.id, title or file_chat.title)
