"""Shares from a file of posts, a chat export or pasted text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from bskywordle.collectors.files import limits, post_fields
from bskywordle.collectors.files.entries import Entry, Fault, Prose, Record
from bskywordle.collectors.files.formats import read_entries
from bskywordle.collectors.files.post_fields import Fields
from bskywordle.collectors.files.prose import games_in_prose
from bskywordle.collectors.files.report import Problem, ReadReport
from bskywordle.collectors.files.streams import Source, open_source, upload_source
from bskywordle.collectors.identity import account_token, digest, post_key
from bskywordle.game.calendar import newest_puzzle
from bskywordle.game.parsing import parse_shares, read_post
from bskywordle.game.shares import Rejection, Share, ShareRecord

_TOKEN = re.compile(r"[!-~]{1,600}")
_WORD = re.compile("[a-z]{5}")
_LOST_EMOJI = "the tiles were destroyed by a legacy encoding; save the original as UTF-8"
_NO_TEXT = "no post text; put it in a field or column named `text`"


def read_shares(path: Path, report: ReadReport) -> Iterator[ShareRecord]:
    """Stream the shares in a file, or in standard input for `-`, and account for the rest."""
    with open_source(path) as source:
        yield from _ShareReader(source, report).records()


def read_upload(
    data: bytes | IO[bytes], report: ReadReport, name: str = "the upload"
) -> list[ShareRecord]:
    """The shares in an upload or a paste, under the upload limit. Nothing touches the disk."""
    return list(_ShareReader(upload_source(data, name), report).records())


def _is_table(head: str, entries: Iterable[Entry]) -> bool:
    """A line of a chat may look like a header, but then its games fall apart as rows."""
    for entry in entries:
        if isinstance(entry, Record):
            fields = post_fields.flattened(entry.value)
            if len(fields) > 2 or parse_shares(post_fields.post_text(fields) or ""):
                return True
    return not parse_shares(head)


class _ShareReader:
    """One pass over one file. It remembers how often each text without an id has come."""

    def __init__(self, source: Source, report: ReadReport) -> None:
        self._source = source
        self._report = report
        self._newest = newest_puzzle()
        self._occurrences: Counter[int] = Counter()

    def records(self) -> Iterator[ShareRecord]:
        for entry in read_entries(self._source, post_fields.NAMES, _is_table):
            if isinstance(entry, Prose):
                yield from self._from_prose(entry)
                continue
            self._report.posts += 1
            if isinstance(entry, Fault):
                self._report.reject(Problem(self._source.name, *entry))
                continue
            try:
                yield from self._from_record(entry.place, entry.value)
            except ValueError as error:
                self._report.reject(Problem(self._source.name, entry.place, str(error)))

    def _from_prose(self, prose: Prose) -> Iterator[ShareRecord]:
        for line, game in games_in_prose(prose.blocks):
            self._report.posts += 1
            found = [game.outcome] if isinstance(game.outcome, Share) else game.outcome
            for _, share in self._accepted(f"line {line}", found):
                yield ShareRecord(digest(self._text_identity(game.text, False), 0), share)

    def _from_record(self, place: str, value: Any) -> list[ShareRecord]:
        fields = post_fields.flattened(value)
        text = post_fields.post_text(fields)
        if text is None:
            raise ValueError(_NO_TEXT)
        if len(text) > limits.POST_CHARACTERS:
            raise ValueError(f"a post longer than {limits.POST_CHARACTERS:,} characters")
        simulated = post_fields.is_simulated(fields)
        shares = self._accepted(place, read_post(text))
        if not shares:
            return []
        uri, did = post_fields.bluesky_post(fields) or (None, None)
        keys = self._keys(fields, text, uri, simulated, shares)
        exported = _token(fields, "sharekey") is not None
        return [
            ShareRecord(
                key,
                share,
                source=(exported and _token(fields, "source")) or "file",
                uri=uri,
                account=account_token(did) if did else _token(fields, "accounttoken"),
                posted_at=post_fields.posted_at(fields),
                simulated=simulated,
                guesses=self._guesses(place, fields, share) if len(shares) == 1 else None,
            )
            for key, (_, share) in zip(keys, shares, strict=True)
        ]

    def _accepted(self, place: str, found: list[Share] | Rejection) -> list[tuple[int, Share]]:
        """The shares of puzzles that exist, each with its place in the post."""
        if found is Rejection.LOST_EMOJI:
            self._report.note(Problem(self._source.name, place, _LOST_EMOJI))
        if isinstance(found, Rejection):
            self._report.rejected[found] += 1
            return []
        shares = [(at, share) for at, share in enumerate(found) if share.puzzle <= self._newest]
        if not shares:
            self._report.rejected[Rejection.WRONG_DATE] += 1
        return shares

    def _keys(
        self,
        fields: Fields,
        text: str,
        uri: str | None,
        simulated: bool,
        shares: list[tuple[int, Share]],
    ) -> list[str]:
        if len(shares) == 1 and (key := _token(fields, "sharekey")):
            return [key]
        if uri:
            return [post_key(uri, index) for index, _ in shares]
        if post := post_fields.post_id(fields):
            # An id may be a mere row number, so another grid under it is another share.
            return [
                digest("id", post, simulated, index, share.puzzle, *share.rows)
                for index, share in shares
            ]
        identity = self._text_identity(text, simulated)
        return [digest(identity, index) for index, _ in shares]

    def _text_identity(self, text: str, simulated: bool) -> str:
        """The text's hash, blind to spacing and line ends, and which occurrence of it this is."""
        hashed = digest("text", simulated, " ".join(text.split()))
        compact = int(hashed, 16)
        self._occurrences[compact] = occurrence = self._occurrences.get(compact, 0) + 1
        return f"{hashed}/{occurrence}"

    def _guesses(self, place: str, fields: Fields, share: Share) -> tuple[str, ...] | None:
        words = post_fields.guessed_words(fields)
        if len(words) == len(share.rows) and all(map(_WORD.fullmatch, words)):
            return words
        if words:
            cause = "`guesses` is not one five-letter word a row, so the grid is kept without it"
            self._report.note(Problem(self._source.name, place, cause))
        return None


def _token(fields: Fields, name: str) -> str | None:
    """A value that `export` wrote, without the apostrophe that kept it from being a formula."""
    value = fields.get(name)
    if isinstance(value, str) and _TOKEN.fullmatch(value := value.strip().removeprefix("'")):
        return value
    return None
