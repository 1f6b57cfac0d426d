"""Shares, and what is known about the posts that carried them."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from bskywordle.game.patterns import CODES, MAX_GUESSES, WIN, can_happen, to_emoji

Grid = tuple[str, ...]

_REAL_PATTERNS = frozenset(filter(can_happen, CODES))
_ACCOUNT_TOKEN = re.compile("[0-9a-f]{24}")


class Rejection(StrEnum):
    """Why a post, or a game in it, gave no share. The values are the keys of `rejected`."""

    NO_SHARE = "no_share"
    REPOST = "repost"
    COPY = "copy"
    OTHER_GAME = "other_game"
    NO_HEADER = "no_header"
    NO_GRID = "no_grid"
    BROKEN_GRID = "broken_grid"
    SCORE_MISMATCH = "score_mismatch"
    IMPOSSIBLE_GRID = "impossible_grid"
    OTHER_PUZZLE = "other_puzzle"
    WRONG_DATE = "wrong_date"
    DUPLICATE = "duplicate"
    SAME_ACCOUNT = "same_account"
    OTHER_CROWD = "other_crowd"
    FORGOTTEN = "forgotten"
    SIMULATED = "simulated"
    LOST_EMOJI = "lost_emoji"
    UNREADABLE = "unreadable"


REJECTION_MEANINGS: dict[str, str] = {
    Rejection.NO_SHARE: "no Wordle result in the text",
    Rejection.REPOST: "a repost of someone else's result",
    Rejection.COPY: "a reaction, quote or old edit that repeats a result",
    Rejection.OTHER_GAME: "a clone or another game",
    Rejection.NO_HEADER: "a grid with no Wordle line above it",
    Rejection.NO_GRID: "a score with no grid",
    Rejection.BROKEN_GRID: "rows of the wrong width or colours",
    Rejection.SCORE_MISMATCH: "the score and the rows disagree",
    Rejection.IMPOSSIBLE_GRID: "a grid that no game can produce",
    Rejection.OTHER_PUZZLE: "a result for another puzzle",
    Rejection.WRONG_DATE: "a number that does not fit the date",
    Rejection.DUPLICATE: "the same post again",
    Rejection.SAME_ACCOUNT: "a second result from one player",
    Rejection.OTHER_CROWD: "a result from another chat or crowd",
    Rejection.FORGOTTEN: "a result from a player who was forgotten",
    Rejection.SIMULATED: "a simulated result among real ones",
    Rejection.LOST_EMOJI: "tiles destroyed by a legacy text encoding",
    Rejection.UNREADABLE: "a record that could not be read",
}


@dataclass(frozen=True, slots=True)
class Share:
    """One game's patterns, with its puzzle number."""

    puzzle: int
    rows: Grid
    hard_mode: bool = False
    player: str | None = None
    """Who played it: a sender's name or an account token."""

    @property
    def won(self) -> bool:
        return self.rows[-1] == WIN

    def to_text(self) -> str:
        """The share as the game writes it."""
        score = len(self.rows) if self.won else "X"
        header = f"Wordle {self.puzzle:,} {score}/6{'*' if self.hard_mode else ''}"
        return "\n".join([header, "", *map(to_emoji, self.rows)])


class Chat(NamedTuple):
    """One chat as one file shows it. Two files of one chat give two of these."""

    file: str
    """The file's name, for messages. It keeps apart the chats that have no id or title."""
    id: str | None = None
    """The service's own id for the chat."""
    title: str | None = None


@dataclass(slots=True)  # Freezing it would add a tenth to the time of a large import.
class ShareRecord:
    """A share with its provenance. It holds no post text."""

    key: str
    """The share's identity: two records with one key are one share."""
    share: Share
    source: str = "file"
    uri: str | None = None
    account: str | None = None
    """An opaque token for the author, so that one account counts once for a puzzle."""
    posted_at: datetime | None = None
    simulated: bool = False
    guesses: tuple[str, ...] | None = None
    """The words played. They are kept for training and never used to decode."""
    sender: str | None = None
    """The author's name, where a file of the user's gives it. A collected post has none."""
    group: str | None = None
    """The name of its chat in the store, or in a file's `group` column."""
    chat: Chat | None = None
    """The chat export that it was read from. A public post has none."""
    sender_id: str | None = None
    """The sender's id or phone number, which outlasts a change of name."""
    is_archive: bool = False
    """Whether its post calls it a play from the archive, so that it may be of any earlier day."""

    def filed(self, sender: str | None, group: str | None) -> "ShareRecord":
        """The record as the store keeps it, under the names of its chat and its member there."""
        post = (self.source, self.uri, self.account, self.posted_at, self.simulated, self.guesses)
        return ShareRecord(self.key, self.share, *post, sender, group)

    @property
    def player(self) -> str | None:
        """The author as the store knows them, which differs between any two groups."""
        if self.sender and not self.account:
            return player_in_group(self.sender, self.group)
        return self.account or self.share.player


def player_in_group(sender: str, group: str | None) -> str:
    return f"{sender} ({group})" if group else sender


def is_anonymous(player: str | None) -> bool:
    """Whether there is no name to show: the player is unknown, or an account token."""
    return player is None or _ACCOUNT_TOKEN.fullmatch(player) is not None


def shown_name(player: str | None, group: str | None) -> str | None:
    """A player's name within their chat. None if there is none to show."""
    return None if player is None or is_anonymous(player) else player.removesuffix(f" ({group})")


def is_playable(rows: Grid) -> bool:
    """Whether a finished game could have these rows."""
    return (
        0 < len(rows) <= MAX_GUESSES
        and _REAL_PATTERNS.issuperset(rows)
        and WIN not in rows[:-1]
        and (rows[-1] == WIN or len(rows) == MAX_GUESSES)
    )
