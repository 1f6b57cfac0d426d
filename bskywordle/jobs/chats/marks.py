"""What a chat or a person is known by, as hashes. A mark's first letter is its kind."""

import re
from collections.abc import Set
from functools import lru_cache

from bskywordle.collectors.files.senders import name_key
from bskywordle.collectors.keys import digest
from bskywordle.game.shares import Chat
from bskywordle.store.chats import ChatMessage

ID, PHONE, NAME, TITLE, GAME = "ipntg"
OWNER = "owner"
"""The mark of whoever made an export, who is another person on each phone."""
ZONE_STEP = 15
"""Time zones differ by a multiple of this many minutes."""

_OWNER_NAMES = frozenset(
    {"me", "you", "ich", "moi", "vous", "tú", "você", "jij", "я", "вы", "我", "你", "自分", "나"}
)
_PHONE_NUMBER = re.compile(r"\+[\d\s().\-‐‑]{7,}")


@lru_cache(maxsize=8192)
def name_mark(name: str) -> str:
    key = name_key(name)
    return OWNER if key in _OWNER_NAMES else _phone_mark(key) or NAME + digest(key)


def id_mark(person: str) -> str:
    return _phone_mark(person) or ID + digest(person)


def _phone_mark(text: str) -> str | None:
    return PHONE + digest(re.sub(r"\D", "", text)) if _PHONE_NUMBER.fullmatch(text) else None


def game_mark(message: ChatMessage) -> str:
    """The same in every time zone."""
    minute = None if message.minute is None else message.minute % ZONE_STEP
    return GAME + digest(message.puzzle, message.grid, minute)


def chat_marks(chat: Chat | None) -> set[str]:
    said = {ID: chat.id, TITLE: chat.title} if chat else {}
    return {kind + digest(name_key(text)) for kind, text in said.items() if text}


def of_kind(marks: Set[str], *kinds: str) -> set[str]:
    return {mark for mark in marks if mark[0] in kinds}


def conflict(ours: Set[str], theirs: Set[str], kind: str) -> bool:
    """Whether both have a mark of that kind, and share none."""
    own, other = of_kind(ours, kind), of_kind(theirs, kind)
    return bool(own and other) and own.isdisjoint(other)
