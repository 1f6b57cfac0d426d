"""Counting each share once: its key, its player, and whether it is a copy or misdated."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bskywordle.collectors.files import fields as roles
from bskywordle.collectors.files.fields import Fields
from bskywordle.collectors.files.report import Problem, ReadReport, Unused
from bskywordle.collectors.files.senders import Senders, clean_name
from bskywordle.collectors.keys import account_token, digest, post_key
from bskywordle.game.calendar import newest_puzzle, puzzle_on
from bskywordle.game.parsing import GameText, puzzle_in_header
from bskywordle.game.shares import Chat, Rejection, Share, ShareRecord

_WORDS = re.compile("[a-z]{5}(?: [a-z]{5})*")
_ROW_NUMBER = re.compile(r"\d{1,6}")
_60_BITS = (1 << 60) - 1  # Python keeps such a number in 32 bytes, and a longer one in 48.
_SHARES_PER_BATCH = 20_000
_MAX_DAYS_FROM_DATE = 7
_NO_SENDER = (
    "this looks like a chat, but no sender was found, so its shares count without players. "
    "Its layout is not a known one; a table with the columns `sender` and `text` will do"
)


@dataclass(slots=True)
class Found:
    """A share as the file has it, which may yet prove to be a copy."""

    place: str
    share: Share
    fields: Fields
    """Its post's."""
    author: Fields
    """The same or, for a share that its post quotes, what is known of the quoted post."""
    text: str
    """What its key is made from, if the post has no id."""
    index_in_post: int
    chat: Chat | None
    is_quote: bool
    is_archive: bool


@dataclass(slots=True)
class _Candidate:
    record: ShareRecord
    """If its key ends in a full stop, that still lacks the number of its text's occurrence."""
    identity: int | None
    """Of candidates with one identity, one counts."""
    place: str
    post: int
    misdated: str | None
    """`early`, `late`, or "" if its date fits; None if its date says nothing."""


class ShareCounter:
    """Makes the record of each share that counts, and reports the others.

    Shares are judged in batches, since one is misdated or a player's first only beside the others.
    """

    def __init__(self, report: ReadReport) -> None:
        self.senders, self.file, self.shares_found = Senders(), "", 0
        self._batch: list[_Candidate | Unused] = []
        self._report, self._newest = report, newest_puzzle()
        self._quotes: list[tuple[_Candidate, bool]] = []
        self._dates: Counter[str | None] = Counter()
        self._has_senders: dict[Chat, bool] = {}
        self._post = self._last_post_used = 0
        self._members_texts: dict[int, int] = {}
        """Like `_occurrences`, for one batch: a chat's named shares need no unique key."""
        # These three grow with the input, so they hold hashes.
        self._occurrences: dict[int, int] = {}
        self._posts_by_identity: dict[int, int] = {}
        self._unquoted_games = array("q")

    @property
    def is_full(self) -> bool:
        return len(self._batch) >= _SHARES_PER_BATCH

    def end_file(self) -> Iterator[ShareRecord]:
        """A text's occurrences are numbered within one file, so that its keys are its own."""
        yield from self.settle()
        for name in dict.fromkeys(c.file for c, named in self._has_senders.items() if not named):
            self._report.note(Problem(name, "throughout", _NO_SENDER))
        self._occurrences, self._dates, self._has_senders = {}, Counter(), {}
        self.senders.end_file()

    def add_post(self, shares: list[Found]) -> None:
        self._post += 1
        for found in shares:
            self.shares_found += 1
            candidate = self._candidate(found)
            if found.is_quote:  # Its own address tells an embedded post from one with its grid.
                is_embedded = found.author is found.fields and candidate.record.uri is not None
                self._quotes.append((candidate, is_embedded))
            else:
                self._unquoted_games.append(_game_hash(found.share))
                self._dates[candidate.misdated] += 1
                self._batch.append(candidate)
                if found.chat and not self._has_senders.get(found.chat):
                    is_known = candidate.record.sender or "share_key" in found.fields
                    self._has_senders[found.chat] = bool(is_known)

    def list_unused(self, place: str, game: GameText, fields: Fields) -> None:
        """Give the report a game that was rejected, if it keeps those."""
        if self._report.unused is None or not isinstance(game.outcome, Rejection):
            return
        puzzle = puzzle_in_header(game)
        if puzzle is None or puzzle > self._newest:  # Then the day is that of its message.
            time = self.senders.time(fields, None)
            puzzle = puzzle_on(time.date()) if time else None
        sender = self.senders.sender(fields)
        player = self.senders.player(sender) if sender else None
        self._batch.append(Unused(game.outcome, place, player, game.text, puzzle))

    def settle(self) -> Iterator[ShareRecord]:
        """The batch's records. A player's earliest share stands, wherever the file has it."""
        batch, self._batch, self._members_texts = self._batch, [], {}
        earliest: dict[int | None, ShareRecord] = {}
        for each in batch:
            if isinstance(each, _Candidate) and not self._has_wrong_date(each):
                time, first = each.record.posted_at, earliest.setdefault(each.identity, each.record)
                if time and first.posted_at and time < first.posted_at:
                    earliest[each.identity] = each.record
        for each in batch:
            if isinstance(each, Unused):
                self._report.list_unused(each)
            elif record := self._judge(each, earliest.get(each.identity, each.record)):
                yield record

    def quotes_without_original(self) -> Iterator[ShareRecord]:
        """Call this last: a quote may come before what it quotes."""
        absent = {_game_hash(quote.record.share) for quote, _ in self._quotes}
        absent.difference_update(self._unquoted_games)
        for quote, is_embedded in self._quotes:
            game = _game_hash(quote.record.share)
            if game not in absent and not is_embedded:
                self._reject(quote, Rejection.COPY)
            elif record := self._judge(quote, quote.record):
                absent.discard(game)
                yield record

    def _candidate(self, found: Found) -> _Candidate:
        place, share, fields, author = found.place, found.share, found.fields, found.author
        text, index, chat = found.text, found.index_in_post, found.chat
        simulated = "simulated" in fields and bool(roles.flag(fields["simulated"]))
        uri, did = roles.bluesky_post(fields)
        account = account_token(did) if did and author is fields else None
        source, key, post = "file", None, None
        if "share_key" in fields and (key := roles.exported_token(fields, "share_key")):
            source = roles.exported_token(fields, "source") or source
            account = roles.exported_token(fields, "account_token") or account
        elif uri:
            key = post_key(uri, index)
        elif post := roles.post_id(fields):
            # An id may be a mere row number, so another grid under it is another share.
            key = digest("id", post, simulated, index, share.puzzle, *share.rows)
        group = (clean_name(fields["group"]) or None) if "group" in fields else None
        chat = chat or (Chat(self.file) if group else None)
        sender = self.senders.sender(author)
        sender = sender._replace(id=did) if sender and did and author is fields else sender
        name, sender_id = sender or (None, None)
        if player := self.senders.player(sender) if sender else account:
            identity: object = (account or player, chat, group, share.puzzle, simulated)
            share = Share(share.puzzle, share.rows, share.hard_mode, player)
        else:
            origin = author.get("pasted_by") or roles.own_url(fields, text)
            is_unique = key and not (origin and post and _ROW_NUMBER.fullmatch(post))
            identity = (key, chat) if is_unique else origin and (origin, _game_hash(share))
        key = key or f"{digest(_plain(text), simulated, index)}."
        time = self.senders.time(author, min(share.puzzle, self._newest))
        guesses = self._guesses(place, fields, share) if "guesses" in fields else None
        origins = (name, group, chat, sender_id, found.is_archive)
        record = ShareRecord(key, share, source, uri, account, time, simulated, guesses, *origins)
        misdated = None if "share_key" in fields else _misdated(record)
        hashed = hash(identity) & _60_BITS if identity else None
        return _Candidate(record, hashed, place, self._post, misdated)

    def _has_wrong_date(self, candidate: _Candidate) -> bool:
        """Where most dates miss in one direction, they are not those of the messages."""
        if candidate.misdated and self._dates[candidate.misdated] <= max(self._dates[""], 1):
            return True
        return candidate.record.share.puzzle > self._newest

    def _judge(self, candidate: _Candidate, earliest: ShareRecord) -> ShareRecord | None:
        """The candidate's record, unless it is rejected. `earliest` has the same identity."""
        record, identity = candidate.record, candidate.identity
        if self._has_wrong_date(candidate):
            self._reject(candidate, Rejection.WRONG_DATE)
            return None
        if identity is not None:
            counted = self._posts_by_identity.get(identity)
            if counted is not None or record is not earliest:
                is_same = _post_hash(record) == (counted or _post_hash(earliest))
                self._reject(candidate, Rejection.DUPLICATE if is_same else Rejection.SAME_ACCOUNT)
                return None
            self._posts_by_identity[identity] = _post_hash(record)
        if candidate.post != self._last_post_used:
            self._report.posts += 1
            self._last_post_used = candidate.post
        if record.key.endswith("."):
            text = hash(record.key) & _60_BITS
            occurrence = max(self._occurrences.get(text, 0), self._members_texts.get(text, 0)) + 1
            counts = self._members_texts if record.chat and record.sender else self._occurrences
            counts[text] = occurrence
            record.key += str(occurrence)
        return record

    def _guesses(self, place: str, fields: Fields, share: Share) -> tuple[str, ...] | None:
        words = roles.guessed_words(fields)
        if len(words) == len(share.rows) and _WORDS.fullmatch(" ".join(words)):
            return words
        if words:
            cause = "`guesses` is not one five-letter word a row, so the grid is kept without it"
            self._report.note(Problem(self.file, place, cause))
        return None

    def _reject(self, candidate: _Candidate, reason: Rejection) -> None:
        """A share that is left out counts as a post, so that the reasons never outnumber those."""
        self._report.reject(reason)
        if self._report.unused is not None:
            share, time = candidate.record.share, candidate.record.posted_at
            is_misdated = reason is Rejection.WRONG_DATE
            puzzle = (puzzle_on(time.date()) if time else None) if is_misdated else share.puzzle
            unused = Unused(reason, candidate.place, share.player, share.to_text(), puzzle)
            self._report.list_unused(unused)


def _misdated(record: ShareRecord) -> str | None:
    if record.posted_at is None:
        return None
    delay = puzzle_on(record.posted_at.date()) - record.share.puzzle
    if delay > _MAX_DAYS_FROM_DATE:
        return None if record.is_archive else "late"
    return "early" if delay < -_MAX_DAYS_FROM_DATE else ""


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _game_hash(share: Share) -> int:
    return hash((share.puzzle, share.rows))


def _post_hash(record: ShareRecord) -> int:
    return hash((record.uri, record.share.rows)) & _60_BITS
