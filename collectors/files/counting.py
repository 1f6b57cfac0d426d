"""Counting each share once: its key, its player, and whether it is a copy of another."""

import re
import unicodedata
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from bskywordle.collectors.files import fields as roles
from bskywordle.collectors.files.fields import Fields
from bskywordle.collectors.files.report import Problem, ReadReport, Unused
from bskywordle.collectors.files.senders import Senders, clean_name
from bskywordle.collectors.keys import account_token, digest, post_key
from bskywordle.game.calendar import newest_puzzle, puzzle_on
from bskywordle.game.parsing import Game, puzzle_in_header
from bskywordle.game.shares import Chat, Rejection, Share, ShareRecord

_WORDS = re.compile("[a-z]{5}(?: [a-z]{5})*")
_60_BITS = (1 << 60) - 1  # Python keeps such a number in 32 bytes, and a longer one in 48.


class Found(NamedTuple):
    """A share as the file has it, which may yet prove to be a copy."""

    place: str
    share: Share
    fields: Fields
    text: str
    """What its key is made from, if the post has no id."""
    index_in_post: int
    chat: Chat | None
    is_archive: bool


class ShareCounter:
    """Makes the record of each share that counts, and reports the others."""

    def __init__(self, report: ReadReport, group: str | None) -> None:
        self.senders = Senders()
        self.file = ""
        self._report, self._group, self._newest = report, group, newest_puzzle()
        self._quotes: list[Found] = []
        # These three grow with the input, so they hold hashes.
        self._occurrences: dict[int, int] = {}
        self._posts_by_identity: dict[int, int] = {}
        self._unquoted_games = array("q")

    @property
    def shares_found(self) -> int:
        return len(self._unquoted_games) + len(self._quotes)

    def start_source(self) -> None:
        """A text's occurrences are numbered within one file, so that its keys are its own."""
        self._occurrences = {}

    def add(self, found: Found, is_quote: bool) -> ShareRecord | None:
        """The share's record, if it counts. A quote waits for `quotes_without_original`."""
        if found.share.puzzle > self._newest:
            self._reject(found, Rejection.WRONG_DATE)
        elif is_quote:
            self._quotes.append(found)
        else:
            self._unquoted_games.append(_game_hash(found.share))
            return self._record(found)
        return None

    def quotes_without_original(self) -> Iterator[ShareRecord]:
        """Call this last: a quote may come before what it quotes."""
        absent = {_game_hash(quote.share) for quote in self._quotes}
        absent.difference_update(self._unquoted_games)
        for quote in self._quotes:
            game = _game_hash(quote.share)
            # Its own address tells an embedded post from another with the same grid.
            embedded = "not_the_authors" not in quote.fields and roles.bluesky_post(quote.fields)[0]
            if game not in absent and not embedded:
                self._reject(quote, Rejection.COPY)
            elif record := self._record(quote):
                absent.discard(game)
                yield record

    def list_unused(self, place: str, game: Game, fields: Fields) -> None:
        """Give the report a game that was rejected, if it keeps those."""
        if self._report.unused is None or not isinstance(game.outcome, Rejection):
            return
        puzzle = puzzle_in_header(game)
        if puzzle is None or puzzle > self._newest:  # Then the day is that of its message.
            time = self.senders.time(fields, None)
            puzzle = puzzle_on(time.date()) if time else None
        sender = self.senders.name(fields)
        self._report.list_unused(Unused(game.outcome, place, sender, game.text, puzzle))

    def _record(self, found: Found) -> ShareRecord | None:
        """None if its post or its player has been counted already."""
        place, share, fields, text, index, chat, is_archive = found
        simulated = "simulated" in fields and bool(roles.flag(fields["simulated"]))
        uri, did = roles.bluesky_post(fields)
        account = account_token(did) if did and "not_the_authors" not in fields else None
        source, key = "file", None
        if "share_key" in fields and (key := roles.exported_token(fields, "share_key")):
            source = roles.exported_token(fields, "source") or source
            account = roles.exported_token(fields, "account_token") or account
            fields = roles.without_formula_guards(fields)
        elif uri:
            key = post_key(uri, index)
        elif post := roles.post_id(fields):
            # An id may be a mere row number, so another grid under it is another share.
            key = digest("id", post, simulated, index, share.puzzle, *share.rows)
        sender, sender_id = self.senders.name(fields), self.senders.id(fields)
        group = self._group or clean_name(str(fields.get("group", ""))) or None
        if group and not chat:
            chat = Chat(self.file)
        if player := sender or account:
            identity: object = (account or sender, chat, group, share.puzzle, simulated)
            share = Share(share.puzzle, share.rows, share.hard_mode, player)
        else:
            origin = fields.get("pasted_by") or roles.own_url(fields, text)
            identity = key or (origin and (origin, _game_hash(share)))
        if identity and (reason := self._repeat(identity, (uri, share.rows))):
            self._reject(found, reason)
            return None
        key = key or self._text_key(text, simulated, index)
        time = self.senders.time(fields, share.puzzle)
        guesses = self._guesses(place, fields, share) if "guesses" in fields else None
        return ShareRecord(
            *(key, share, source, uri, account, time, simulated, guesses),
            *(sender, group, chat, sender_id, is_archive),
        )

    def _repeat(self, identity: object, post: object) -> Rejection | None:
        identity, post = hash(identity) & _60_BITS, hash(post) & _60_BITS
        if (earlier := self._posts_by_identity.get(identity)) is None:
            self._posts_by_identity[identity] = post
            return None
        return Rejection.DUPLICATE if earlier == post else Rejection.SAME_ACCOUNT

    def _text_key(self, text: str, simulated: bool, index: int) -> str:
        """The text's hash, ignoring spacing and Unicode form, and which occurrence this is."""
        hashed = digest(" ".join(unicodedata.normalize("NFC", text).split()), simulated, index)
        compact = hash(hashed) & _60_BITS
        self._occurrences[compact] = occurrence = self._occurrences.get(compact, 0) + 1
        return f"{hashed}.{occurrence}"

    def _guesses(self, place: str, fields: Fields, share: Share) -> tuple[str, ...] | None:
        words = roles.guessed_words(fields)
        if len(words) == len(share.rows) and _WORDS.fullmatch(" ".join(words)):
            return words
        if words:
            cause = "`guesses` is not one five-letter word a row, so the grid is kept without it"
            self._report.note(Problem(self.file, place, cause))
        return None

    def _reject(self, found: Found, reason: Rejection) -> None:
        self._report.rejected[reason] += 1
        if self._report.unused is not None:
            self.list_unused(found.place, Game(reason, found.share.to_text(), 0), found.fields)


def _game_hash(share: Share) -> int:
    return hash((share.puzzle, share.rows))
