"""Whose game it is: its sender's, or another's that they quote, forward, paste or react to."""

import re
from collections.abc import Iterable, Iterator

from bskywordle.collectors.files.chats import pasted_heading
from bskywordle.collectors.files.fields import Fields, flag
from bskywordle.game.grids import has_tiles
from bskywordle.game.parsing import GameText, find_games, normalised
from bskywordle.game.shares import Grid, Share

# A text without one of these, in lower case, quotes nothing. A class of characters is slower.
_QUOTE_MARK = re.compile(
    r'>|“|”|„|«|»|「|『|‘|‚|\[|\{|"|&gt;|:\d\d|forw|weiterg|reenv|transf|encam|inolt|doorg|пересл'
)
_QUOTED_LINE = re.compile(r"[ |]{0,8}(?:>|&gt;)")
_QUOTED_SENDER = re.compile(r"(?s:.*)> From: ([^\n]{1,200})\n(?:[ |]*> Sent: ([^\n]{1,60}))?")
_QUOTATION = re.compile(
    r"„[^„“”]*[“”]|“[^“”]*”|”[^“”]*”|«[^«»]*»|»[^«»]*[«»]|「[^「」]*」|『[^『』]*』|‚[^‚‘]*‘"
    r'|‘[^‘]*’(?!\w)|(?<=[^\W\d] )"[^"]*"|\A\s*"[^"]*"(?= ?[^\W\d])'
)
_CLOSING_MARK = re.compile(r"\s?[”»」』]\s*\Z")
_FORWARD = re.compile(
    r"^[^\w\n]{0,12}(?:forwarded|weitergeleitete?|reenviado|transféré|encaminhad[ao]|inoltrato"
    r"|doorgestuurd|переслано|(?<=\{)embed)(?: message| nachricht)?"
    r"(?: (?:from|von|de|da|van|от):? (?P<sender>[^\n\]]{1,80}?))?[^\w\n]{0,12}$",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_QUOTE_LENGTH = 600


def authors(text: str, fields: Fields, shares: int, in_chat: bool) -> list[tuple[Fields, bool]]:
    """For each share of a record, what is known of its player, and whether it is quoted."""
    is_flagged = "is_forward" in fields and flag(fields["is_forward"]) is not False
    if (origin := fields.get("forwarded_from")) or is_flagged:
        is_own = origin and origin == fields.get("sender")  # Such as from another chat.
        return [(fields, False) if is_own else ({"sender": origin}, True)] * shares
    found = [(fields, False)] * shares
    if _QUOTE_MARK.search(text.rpartition("/6")[0].lower()) or (in_chat and shares > 1):
        games = (game for game in find_games(text) if isinstance(game.outcome, Share))
        for index, (_, author, is_quote) in enumerate(credited(normalised(text), games, fields)):
            found[index] = (author if in_chat or is_quote else fields, is_quote)
    return found


def credited(
    text: str, games: Iterable[GameText], fields: Fields
) -> Iterator[tuple[GameText, Fields, bool]]:
    """Each game of a message, what is known of its player, and whether it is quoted."""
    own_grids: dict[int, Grid] = {}
    for game in games:
        share = game.outcome
        if (quoted := _quoted_fields(text, game)) is not None:
            yield game, quoted, True
        elif (
            isinstance(share, Share)
            and own_grids.setdefault(share.puzzle, share.rows) != share.rows
        ):
            yield game, {"pasted_by": str(fields.get("sender") or "")}, False  # Someone else's.
        else:
            yield game, fields, False


def _quoted_fields(text: str, game: GameText) -> Fields | None:
    """If the game is another message's, whatever is known of that one; else None."""
    before = text[max(0, game.start - _MAX_QUOTE_LENGTH) : game.start]
    if not (before and _QUOTE_MARK.search(before.lower())):
        return None
    if _QUOTED_LINE.match(before.rpartition("\n")[2]):
        named = _QUOTED_SENDER.match(before)
        return {"sender": named[1], "time": named[2]} if named else {}
    if forward := _FORWARD.search(before):
        return forward.groupdict()
    if (pasted := pasted_heading(before.rpartition("\n\n")[2])) and not has_tiles(pasted[1]):
        return pasted[0]
    if _CLOSING_MARK.match(text, game.start + len(game.text)):  # Whatever marks lie within.
        return {}
    around = before + text[game.start : game.start + _MAX_QUOTE_LENGTH]
    spans = (quotation.span() for quotation in _QUOTATION.finditer(around))
    return {} if any(start < len(before) < end for start, end in spans) else None
