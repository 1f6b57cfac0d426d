"""Shares from files of posts, chat exports and pasted text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from bskywordle.collectors.bluesky.posts import read_post_with_images
from bskywordle.collectors.files import fields as roles
from bskywordle.collectors.files import limits
from bskywordle.collectors.files.chats import chat_messages, has_headings, quoted_fields
from bskywordle.collectors.files.counting import Found, ShareCounter
from bskywordle.collectors.files.entries import Fault, Record, Text, field_name, numbered_lines
from bskywordle.collectors.files.fields import Fields
from bskywordle.collectors.files.markup import markup_messages
from bskywordle.collectors.files.origins import is_chat_message, named_chat, record_chat
from bskywordle.collectors.files.reader import content_entries
from bskywordle.collectors.files.report import Problem, ReadReport
from bskywordle.collectors.files.sources import Source, contents, open_source, upload_source
from bskywordle.collectors.files.tables import Header, find_header, table_records
from bskywordle.errors import NoDataError
from bskywordle.game.parsing import find_games, find_games_and_grids, normalised, parse_shares
from bskywordle.game.shares import Chat, Grid, Rejection, Share, ShareRecord
from bskywordle.progress import warn

_QUOTE_MARK = re.compile("[>“„«「]|&gt;")
_CUT_SHORT = (Rejection.NO_GRID, Rejection.BROKEN_GRID, Rejection.SCORE_MISMATCH)
_LOST_EMOJI = "the tiles were destroyed by a legacy encoding; save the original as UTF-8"
_NO_TEXT = "no post text; put it in a field or column named `text`"


def read_shares(path: Path, report: ReadReport) -> Iterator[ShareRecord]:
    """Stream the shares in a file, or in standard input for `-`, and account for the rest."""
    return read_files([path], report)


def read_files(
    paths: Sequence[Path], report: ReadReport, group: str | None = None
) -> Iterator[ShareRecord]:
    """`read_shares` for several files. A copy need not be in the same file as its original."""
    counter = ShareCounter(report, group)
    for path in paths:
        found_before = counter.shares_found
        try:
            with open_source(path) as source:
                yield from _read_source(source, report, counter)
        except NoDataError:
            if len(paths) == 1:
                raise
        if len(paths) > 1 and counter.shares_found == found_before:
            warn(f"{path} holds no Wordle shares.")
    yield from counter.quotes_without_original()


def read_upload(data: bytes, report: ReadReport, name: str = "the upload") -> Iterator[ShareRecord]:
    """The shares in an upload or a paste, under the upload limit. Nothing touches the disk."""
    counter = ShareCounter(report, None)
    yield from _read_source(upload_source(data, name), report, counter)
    yield from counter.quotes_without_original()


def _read_source(
    source: Source, report: ReadReport, counter: ShareCounter
) -> Iterator[ShareRecord]:
    counter.start_source()
    for content in contents(source):
        counter.file = content.name
        paths = [content.path, source.name]
        reader = _PostReader(report, counter, paths, in_archive=content.name != source.name)
        for entry in content_entries(source, content, roles.POST_NAMES, reader.find_header):
            if isinstance(entry, Record):
                yield from reader.from_record(*entry)
            elif isinstance(entry, Fault):
                reader.unreadable(*entry)
            else:
                yield from reader.from_text(entry)


class _PostReader:
    """Finds the games in one file's records or messages, and gives the shares to the counter."""

    def __init__(
        self, report: ReadReport, counter: ShareCounter, paths: list[str], in_archive: bool
    ) -> None:
        self._paths, self._file_chat = paths, named_chat(counter.file, paths)
        self._chat: Chat | None = None
        """The chat of the record or message in hand."""
        self._report, self._counter, self._in_archive = report, counter, in_archive
        self._keyed_by_game = self._is_sheet = False

    def find_header(self, head: str) -> Header | None:
        """A line of a chat may look like a header, but then games lie above it or break below."""
        usual = find_header(head, roles.POST_NAMES)
        header = usual or find_header(head, roles.SENDER_HEADINGS)
        if not header or parse_shares("\n".join(head.split("\n", header.line)[: header.line - 1])):
            return None
        entries = table_records(numbered_lines([head]), header)
        rows = [entry.value for entry in entries if isinstance(entry, Record)]
        certain = len(roles.POST_NAMES.intersection(map(field_name, header.headings))) > 2
        has_games = any(parse_shares(text) for row in rows for text in _possible_texts(row))
        if not (certain or has_games or (usual and not parse_shares(head))):
            return None
        # Version 0.1 read a table with no usual heading as plain text. Its keys still hold.
        self._keyed_by_game = usual is None
        self._is_sheet = any(_has_player_columns(roles.post_fields(row), row) for row in rows)
        return header

    def from_text(self, text: Text) -> Iterator[ShareRecord]:
        """Each game in a chat counts as one post."""
        name, blocks = self._counter.file, text.blocks
        chat = named_chat(name, self._paths, text.head)
        self._chat = chat if chat.title or has_headings(text.head) else None
        for message in markup_messages(name, blocks) if text.is_markup else chat_messages(blocks):
            if "sender" in message.fields:
                self._chat = chat
            line, position = message.line, 0
            own_grids: dict[int, Grid] = {}
            for game in find_games_and_grids(message.text):
                self._report.posts += 1
                line, position = line + message.text.count("\n", position, game.start), game.start
                place, outcome = f"line {line}", game.outcome
                quoted = message.fields if message.is_quote else quoted_fields(message.text, game)
                if message.is_old_edit or (quoted is not None and outcome in _CUT_SHORT):
                    outcome = Rejection.COPY
                if isinstance(outcome, Rejection):
                    self._reject(place, outcome)
                    self._counter.list_unused(place, game._replace(outcome=outcome), message.fields)
                    continue
                if quoted is not None:
                    fields = quoted
                elif own_grids.setdefault(outcome.puzzle, outcome.rows) == outcome.rows:
                    fields = message.fields
                else:  # A second grid of one puzzle in one message is someone else's.
                    fields = {"pasted_by": message.fields.get("sender")}
                own = (message.markup and _game_text(message.markup, outcome)) or game.text
                archive = _is_archive(message.text[max(0, game.start - 100) : game.start + 400])
                found = Found(place, outcome, fields, own, 0, self._chat, archive)
                if record := self._counter.add(found, quoted is not None):
                    yield record

    def from_record(self, place: str, value: Any) -> list[ShareRecord]:
        try:
            fields = roles.post_fields(value)
            text = roles.post_text(fields)
            nested = list(roles.nested_posts(fields)) if roles.has_nested_posts(fields) else ()
        except RecursionError:
            self.unreadable(place, "nested too deeply")
            return []
        self._chat = record_chat(fields, self._file_chat) if is_chat_message(fields) else None
        if "profile" in fields:
            self._counter.senders.learn(fields)
        if text is not None:
            records = self._from_post(place, fields, text, False)
        elif cells := self._cells(fields, value):
            records = [record for cell in cells for record in self._from_post(place, *cell, False)]
        else:
            records = []
            # An archive also holds files that are not posts, such as Slack's list of channels.
            if not (nested or self._in_archive or "profile" in fields):
                self.unreadable(place, _NO_TEXT)
        for inner, is_quote in nested:
            records += self._from_post(place, inner, roles.post_text(inner) or "", is_quote)
        return records

    def unreadable(self, place: str, cause: str) -> None:
        self._report.posts += 1
        self._report.reject(Problem(self._counter.file, place, cause))

    def _cells(self, fields: Fields, row: Any) -> list[tuple[Fields, str]]:
        """Where no field has a usual name for the text, each cell that holds a game is a post."""
        if fields.get("text") or not isinstance(row, dict):
            return []
        cells = roles.cells_with_games(row)
        self._is_sheet = self._is_sheet or (len(cells) > 1 and _has_player_columns(fields, row))
        if self._is_sheet:
            self._chat = self._file_chat
            return [(fields | {"sender": name}, cell) for name, (cell, _) in cells.items()]
        # A second cell with the same games is likely a cleaned copy of the first.
        first = {games: heading for heading, (_, games) in reversed(cells.items())}
        return [(fields, cell) for name, (cell, games) in cells.items() if first[games] == name]

    def _from_post(self, place: str, fields: Fields, text: str, quote: bool) -> list[ShareRecord]:
        if len(text) > limits.MAX_POST_CHARACTERS:
            self.unreadable(place, f"a post longer than {limits.MAX_POST_CHARACTERS:,} characters")
            return []
        if "simulated" in fields and roles.flag(fields["simulated"]) is None:
            self.unreadable(place, "`simulated` is neither true nor false")
            return []
        self._report.posts += 1
        if forwarded := fields.get("forwarded_from"):
            fields, quote = fields | {"sender": forwarded, "sender_id": None}, True
        shares = read_post_with_images(text, roles.image_descriptions(fields))
        if self._report.unused is not None:
            self._list_unused(place, fields, text, shares)
        if isinstance(shares, Rejection):
            self._reject(place, shares)
            return []
        if len(shares) > 1:  # These belong to a post with one share.
            fields = fields | {"guesses": None, "share_key": None}
        quoted = _quoted_shares(text) if _QUOTE_MARK.search(text) else ()
        records = []
        for index, share in enumerate(shares):
            own = fields | {"not_the_authors": True} if index in quoted else fields
            keyed_by = (
                (_game_text(text, share) or text, 0) if self._keyed_by_game else (text, index)
            )
            found = Found(place, share, own, *keyed_by, self._chat, _is_archive(text))
            if record := self._counter.add(found, quote or index in quoted):
                records.append(record)
        # Each share that is left out gets a reason, so it counts as a post.
        self._report.posts += len(shares) - len(records) - (not records)
        return records

    def _reject(self, place: str, reason: Rejection) -> None:
        self._report.rejected[reason] += 1
        if reason is Rejection.LOST_EMOJI:
            self._report.note(Problem(self._counter.file, place, _LOST_EMOJI))

    def _list_unused(
        self, place: str, fields: Fields, text: str, outcome: list[Share] | Rejection
    ) -> None:
        for game in find_games_and_grids(normalised(text)):
            # A header without a grid is no loss if the grid was in an image's description.
            if isinstance(outcome, Rejection) or game.outcome is not Rejection.NO_GRID:
                self._counter.list_unused(place, game, fields)


def _is_archive(text: str) -> bool:
    return "archive" in text.lower()


def _possible_texts(row: dict[str, str]) -> Iterable[str]:
    text = roles.post_text(roles.post_fields(row))
    return row.values() if text is None else [text]


def _has_player_columns(fields: Fields, row: dict[str, Any]) -> bool:
    """Whether a row has a date, no text or author, and different games side by side."""
    if "time" not in fields or not fields.keys().isdisjoint({"text", "sender", "user", "name"}):
        return False
    return len({games for _, games in roles.cells_with_games(row).values()}) > 1


def _quoted_shares(text: str) -> set[int]:
    """The places, among a post's shares, of those that it quotes."""
    text = normalised(text)
    games = [game for game in find_games(text) if isinstance(game.outcome, Share)]
    return {index for index, game in enumerate(games) if quoted_fields(text, game) is not None}


def _game_text(text: str, share: Share) -> str | None:
    """The share as `text` writes it, tags and all."""
    return _game_texts(text).get((share.puzzle, share.rows))


@lru_cache(maxsize=1)
def _game_texts(text: str) -> dict[object, str]:
    return {
        (game.outcome.puzzle, game.outcome.rows): game.text
        for game in reversed(find_games(text))
        if isinstance(game.outcome, Share)
    }
