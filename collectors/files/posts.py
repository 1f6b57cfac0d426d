"""Shares from files of posts, chat exports and pasted text."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bskywordle.collectors.bluesky.posts import read_post_with_images
from bskywordle.collectors.files import fields as roles
from bskywordle.collectors.files import limits
from bskywordle.collectors.files.chats import Message, chat_messages
from bskywordle.collectors.files.counting import Found, ShareCounter
from bskywordle.collectors.files.entries import Fault, Header, Record, Row, Subject
from bskywordle.collectors.files.fields import Fields
from bskywordle.collectors.files.json_shapes import unwrapped
from bskywordle.collectors.files.markup import markup_messages, without_tags
from bskywordle.collectors.files.origins import message_chat, named_chat
from bskywordle.collectors.files.quotes import authors, credited
from bskywordle.collectors.files.reader import content_entries
from bskywordle.collectors.files.report import Problem, ReadReport
from bskywordle.collectors.files.sources import Content, InputFile, contents, open_input
from bskywordle.errors import NoDataError
from bskywordle.game.parsing import find_games_and_grids, normalised, parse_shares
from bskywordle.game.shares import Chat, Rejection, ShareRecord
from bskywordle.progress import warn

_NESTING_ROLES = frozenset({"replies", "parent", "quote", "embed"})
_NOT_A_POST = frozenset({"profile", "type"})  # Without a text: a user, a like or a follow.
_CUT_SHORT = (Rejection.NO_GRID, Rejection.BROKEN_GRID, Rejection.SCORE_MISMATCH)
_ARCHIVE = re.compile("rchi[ve]|rkiv|RCHIV")  # In several languages.
_NEAR_A_GAME = 100
_LOST_EMOJI = "the tiles were destroyed by a legacy encoding; save the original as UTF-8"
_NO_TEXT = "no post text; put it in a field or column named `text`, or give `puzzle` and `grid`"


def read_shares(path: Path, report: ReadReport) -> Iterator[ShareRecord]:
    """Stream the shares in a file, or in standard input for `-`, and account for the rest."""
    return read_files([path], report)


def read_files(paths: Sequence[Path], report: ReadReport) -> Iterator[ShareRecord]:
    """`read_shares` for several files. A copy need not be in the same file as its original."""
    counter = ShareCounter(report)
    for path in paths:
        found_before = counter.shares_found
        try:
            with open_input(path) as file:
                yield from _PostReader(report, counter).read(file)
        except NoDataError:
            if len(paths) == 1:
                raise
        if len(paths) > 1 and counter.shares_found == found_before:
            warn(f"{path} holds no Wordle shares.")
    yield from counter.quotes_without_original()


def read_upload(data: bytes, report: ReadReport, name: str = "the upload") -> Iterator[ShareRecord]:
    """The shares in an upload or a paste, under the upload limit. Nothing touches the disk."""
    counter, file = ShareCounter(report), InputFile(name, io.BytesIO(data), is_upload=True)
    file.check_size(len(data))
    yield from _PostReader(report, counter).read(file)
    yield from counter.quotes_without_original()


def _holds_a_share(row: Row) -> bool:
    return any(parse_shares(text) for text in _texts(roles.post_fields(row), row))


_POSTS = Subject(roles.POST_NAMES, roles.HEADINGS, _holds_a_share)


class _PostReader:
    """Finds the games in one file's records or messages, and gives the shares to the counter."""

    def __init__(self, report: ReadReport, counter: ShareCounter) -> None:
        self._report, self._counter = report, counter
        self._owner: Fields = {}
        """The author of an archive's posts, where it names them once."""

    def read(self, file: InputFile) -> Iterator[ShareRecord]:
        for content in contents(file):
            for post in self._posts(content):
                if isinstance(post, Record):
                    self._from_record(*post)
                else:
                    self._from_message(post)
                if self._counter.is_full:
                    yield from self._counter.settle()
        yield from self._counter.end_file()

    def _posts(self, content: Content) -> Iterator[Record | Message]:
        name = self._counter.file = content.name
        self._file_chat = named_chat(content, "")
        self._is_sheet = False
        # An archive also holds files that are not posts, such as Slack's list of channels.
        self._has_other_records = bool(content.path)
        for entry in content_entries(content, _POSTS):
            if isinstance(entry, Record):
                yield entry
            elif isinstance(entry, Fault):
                self._unreadable(*entry)
            elif isinstance(entry, Header):
                self._is_sheet = any(map(_has_player_columns, entry.first_rows))
            else:
                self._file_chat = named_chat(content, entry.head)
                blocks = entry.blocks
                yield from (
                    markup_messages(name, blocks) if entry.is_markup else chat_messages(blocks)
                )

    def _from_message(self, message: Message) -> None:
        """Each game in a chat counts as one post."""
        text, fields = normalised(message.text), message.fields
        is_chat = "chats_only" in fields or self._file_chat.title
        chat = self._file_chat if is_chat else None
        line, position = message.line, 0
        for game, author, is_quote in credited(text, find_games_and_grids(text), fields):
            line, position = line + text.count("\n", position, game.start), game.start
            place, outcome, is_quote = f"line {line}", game.outcome, is_quote or message.is_quote
            if message.is_old_edit or (is_quote and outcome in _CUT_SHORT):
                outcome = Rejection.COPY
            if isinstance(outcome, Rejection):
                self._reject(place, outcome)
                self._counter.list_unused(place, game._replace(outcome=outcome), fields)
                continue
            start, end = position - _NEAR_A_GAME, position + len(game.text) + _NEAR_A_GAME
            is_archive = bool(_ARCHIVE.search(text, start, end))
            found = Found(place, outcome, fields, author, game.text, 0, chat, is_quote, is_archive)
            self._counter.add_post([found])

    def _from_record(self, place: str, value: Any) -> None:
        row = value if isinstance(value, dict) else {}
        try:
            fields = roles.post_fields(value)
            nested = [] if _NESTING_ROLES.isdisjoint(fields) else list(_nested_posts(fields))
            texts = _texts(fields, row)
        except RecursionError:
            self._unreadable(place, "nested too deeply")
            return
        fields = self._owner | fields if self._owner else fields
        if "share_key" in fields:
            fields = roles.without_formula_guards(fields)
        if "profile" in fields or not texts:
            self._counter.senders.learn(fields, row)
        chat = message_chat(fields, self._file_chat, self._counter.senders.listed)
        self._is_sheet = self._is_sheet or (len(texts) > 1 and _has_player_columns(row))
        if self._is_sheet:
            for name, (cell, _) in roles.cells_with_games(row).items():
                self._from_post(place, fields | {"sender": name}, cell, self._file_chat, False)
        elif posts := [(fields, text, False) for text in texts] + nested:
            for post, text, is_quote in posts:
                self._from_post(place, post, text, chat, is_quote)
        elif fields.get("grid") or not (chat or fields.keys() & _NOT_A_POST):
            self._from_other_record(place, row)

    def _from_other_record(self, place: str, row: Row) -> None:
        if "accountDisplayName" in row:  # Twitter's archive.
            self._owner = {"user": row.get("username"), "sender_id": row.get("accountId")}
        elif "backupTimeMs" in row:  # Signal's, in which contacts and settings follow.
            self._has_other_records = True
        elif not self._has_other_records:
            self._unreadable(place, _NO_TEXT)

    def _from_post(
        self, place: str, fields: Fields, text: str, chat: Chat | None, is_quote: bool
    ) -> None:
        if len(text) > limits.MAX_POST_CHARACTERS:
            self._unreadable(place, f"a post longer than {limits.MAX_POST_CHARACTERS:,} characters")
            return
        if "simulated" in fields and roles.flag(fields["simulated"]) is None:
            self._unreadable(place, "`simulated` is neither true nor false")
            return
        plain = without_tags(text)
        shares = read_post_with_images(plain, roles.image_descriptions(fields))
        if self._report.unused is not None:
            for game in find_games_and_grids(normalised(plain)):
                # A header without a grid is no loss if the grid was in an image's description.
                if isinstance(shares, Rejection) or game.outcome is not Rejection.NO_GRID:
                    self._counter.list_unused(place, game, fields)
        if isinstance(shares, Rejection):
            self._reject(place, shares)
            return
        if len(shares) > 1:  # These belong to a post with one share.
            fields = fields | {"guesses": None, "share_key": None}
        players = authors(plain, fields, len(shares), chat is not None)
        found, is_archive = [], bool(_ARCHIVE.search(plain))
        for index, (share, (author, quoted)) in enumerate(zip(shares, players, strict=True)):
            quoted |= is_quote
            found.append(Found(place, share, fields, author, text, index, chat, quoted, is_archive))
        self._counter.add_post(found)

    def _reject(self, place: str, reason: Rejection) -> None:
        problem = Problem(self._counter.file, place, _LOST_EMOJI)
        self._report.reject(reason, problem if reason is Rejection.LOST_EMOJI else None)

    def _unreadable(self, place: str, cause: str) -> None:
        self._report.reject(Rejection.UNREADABLE, Problem(self._counter.file, place, cause))


def _texts(fields: Fields, row: Row) -> list[str]:
    """A record's text, or its share from several fields, or else each cell that holds a game."""
    text = roles.post_text(fields)
    is_split = "grid" in fields or ("score" in fields and "puzzle" in fields)
    if (text is None and not fields.get("text")) or (is_split and not parse_shares(text or "")):
        text = roles.assembled_share(fields, row) or text
    if text is not None:
        return [text]
    # A second cell with the same games is likely a cleaned copy of the first.
    cells = {} if fields.get("text") else roles.cells_with_games(row)
    first = {games: cell for cell, games in reversed(cells.values())}
    return [first[games] for games in dict.fromkeys(games for _, games in cells.values())]


def _nested_posts(fields: Fields) -> Iterator[tuple[Fields, str, bool]]:
    """The replies, parents and quotes inside a post, at any depth, and whether each is a quote."""
    waiting = [(fields, False)]
    while waiting:
        outer, outer_is_quote = waiting.pop()
        for role in sorted(_NESTING_ROLES.intersection(outer)):
            is_quote = outer_is_quote or role in ("quote", "embed")
            value = outer[role] if isinstance(outer[role], dict | list) else []
            for record in unwrapped("", value, roles.POST_NAMES):
                inner = {"simulated": outer.get("simulated", "")} | roles.post_fields(record.value)
                waiting.append((inner, is_quote))
                if (text := roles.post_text(inner)) is not None:
                    yield inner, text, is_quote


def _has_player_columns(row: Row) -> bool:
    """Whether a row has a date, no text or author, and different games side by side."""
    fields = roles.post_fields(row)
    if "time" not in fields or not fields.keys().isdisjoint({"text", "sender", "user", "name"}):
        return False
    return len({games for _, games in roles.cells_with_games(row).values()}) > 1
