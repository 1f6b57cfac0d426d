"""Finding shares in post text. Every repeat in a header is bounded, so time is linear."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bskywordle.game.grids import (
    TILES,
    expand_short_codes,
    has_tiles,
    read_grid,
    standard_grid,
    tile_blocks,
)
from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.game.shares import Rejection, Share

_MARKS = "\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"  # Emoji and some scripts need these.
_INVISIBLES = _MARKS + _JOINERS
_MARK, _JOINER = re.compile(f"[{_MARKS}]"), re.compile(f"[{_JOINERS}]")
_ODD_LINE_ENDS = "\r\x0b\x0c\x85\u2028\u2029"
_IRREGULAR = re.compile(f"[{_INVISIBLES}{_ODD_LINE_ENDS}]")
_LINE_END = re.compile(f"\r\n|[{_ODD_LINE_ENDS}]")
_FLAG = "\U0001f1e6-\U0001f1ff"
_SCORE = r"(?P<score>[\dX])[^\S\n]?[/／⁄][^\S\n]?(?P<limit>\d)(?![\d/])"
_HEADER = re.compile(
    rf"""wordle(?:</\w{{1,4}}>){{0,2}}  # Mastodon wraps a hashtag in a link.
    (?:[^\w{_FLAG}]{{0,6}}(?:no|nr|number|puzzle|day|nº)\b)?
    [^\w{_FLAG}]{{0,8}}
    (?P<number>\d{{1,2}}(?:[,.'’٬،，]|[^\S\n])\d{{3}}|\d{{1,5}})
    \W{{1,10}}{_SCORE}
    (?P<hard>\\?[*∗＊]|[ ][*∗＊](?!\**\w))?""",
    re.IGNORECASE | re.VERBOSE,
)
# Any game's header: a score after a clone's name, after a name and a number, or after `#123`.
_ANY_HEADER = re.compile(
    r"wordle[^\n]{0,50}?(?<![\d/])[\dX]{1,2}/\d|[^\W\d][ #]{1,3}\d[\d,.]{0,5} {1,2}[\dX]{1,2}/\d"
    r"|#\d{1,5} (?:\([\d./-]{6,10}\) |\*)[\dX]/\d",
    re.IGNORECASE,
)
_ANY_SCORE = re.compile(r"/\d")
_MAX_HEADER_LENGTH = 60
_OPEN_BOLD = re.compile(r"(?<![\w*\\])(\*{1,3})(?:[\w#][^*\n]*)?\Z")
_CLONE_PREFIX = re.compile(
    r"\b(?:latin|spanish|french|german|italian|dutch|swedish|greek|hebrew|russian|irish|welsh"
    r"|turkish|polish|hindi|tamil|kannada|music|math|maths|bible|reverse|anti|custom|unlimited"
    r"|not)[ -]?\Z",
    re.IGNORECASE,
)
_JOINED_WORD = re.compile(r"[#@]?[a-zà-ž]+\Z", re.IGNORECASE)
_NUMBER_WITH_SEPARATOR = re.compile(r"Wordle \d\D\d{3}\b")
# "I love Wordle.It is fun" names no host.
_HOST = re.compile(
    r"(?<![\w@/.-])(?:https?://)?((?:[\w-]{1,63}\.){1,4}(?-i:[a-z]{2,12}|[A-Z]{2,12}))\b", re.I
)
_CLONE_HOST = re.compile(r"w(?:o{1,2}|oe|ö)r[dt](?:le|el|ly)(?!bot|stat|analy)", re.IGNORECASE)
_NEXT_LINE = re.compile(r"(?P<rest>[^\n]{0,200})\s{0,8}(?P<next>[^\n]{0,200})")
_TIME_STAMP = re.compile(r"[^\n]{0,30}\d[:.]\d\d\b[^\n]{0,100}?: ")
_SPEAKER = re.compile(r"[^\n:]{1,40}: ")
_REPOST = re.compile(r"\bRT @[\w.-]{1,64}")
# How iMessage and Google Messages write a reaction, up to the game that it quotes.
_REACTION = re.compile(
    r"(?:\b(?:Loved|Liked|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Reacted [^\n]{1,30}? to"
    r'|Removed [^\n]{1,30}? from)|[\u2600-\u27bf\U0001f300-\U0001faff]\s{1,2}to)\s[“"]"?[^”"]*\Z'
)
_STANDARD = re.compile(
    rf"Wordle ([0-9],[0-9]{{3}}|[0-9]{{1,4}}) ([1-6X])/6(\*?)[\n ]{{1,2}}"
    rf"((?:[{TILES}]{{5}}(?:[\n ]|\Z)){{1,6}})"
)
_NEEDS_FULL_PARSE = re.compile(
    rf'[{TILES}{_INVISIBLES}{_ODD_LINE_ENDS}*／⁄“"]|/\s?\d|RT @|(?:square|circle|heart):'
)
_LEAD_IN = re.compile(f"[^\n{TILES}]*")
_MAX_POST_LENGTH = 600  # Longer text is taken for several posts pasted together.


class GameText(NamedTuple):
    """One game in a text: a share, or the reason why it is not one."""

    outcome: Share | Rejection
    text: str
    """The game's own text, from its header to its last row. Stored keys depend on it."""
    start: int
    """Where it begins in the normalised text."""


def parse_shares(text: str) -> list[Share]:
    """Every genuine Wordle share in `text`, in order."""
    return [game.outcome for game in find_games(text) if isinstance(game.outcome, Share)]


def read_post(text: str) -> list[Share] | Rejection:
    """A post's shares, or the one reason why it has none."""
    if standard := _standard_game(text):
        return [standard[0]]
    outcomes = [game.outcome for game in find_games(text)]
    if shares := [outcome for outcome in outcomes if isinstance(outcome, Share)]:
        return shares
    reasons = [outcome for outcome in outcomes if isinstance(outcome, Rejection)]
    if _REPOST.match(text.lstrip()):
        return Rejection.REPOST
    if reasons:
        return min(reasons, key=lambda reason: reason is Rejection.OTHER_GAME)
    return Rejection.OTHER_GAME if has_tiles(text) else Rejection.NO_SHARE


def find_games_and_grids(text: str) -> Iterator[GameText]:
    """The games in normalised text, and between them the grids that have no header."""
    if standard := _standard_game(text):
        share, match = standard
        yield GameText(share, match[0].rstrip(), match.start())
        return
    games = [GameText(Rejection.NO_SHARE, "", 0), *find_games(text)]
    for game, end in zip(games, [*(game.start for game in games[1:]), len(text)], strict=True):
        blocks = list(tile_blocks(text, game.start + len(game.text), end))
        if game.outcome is Rejection.OTHER_GAME:  # Its name begins before the header that we know.
            lacks_grid = blocks and not has_tiles(game.text)
            own_end = blocks.pop(0).end if lacks_grid else game.start + len(game.text)
            yield game._replace(text=text[_lead_in_start(text, game.start) : own_end])
        elif game.text:
            yield game
        for rows, first, last in blocks:
            if not isinstance(rows, Rejection):
                yield GameText(Rejection.NO_HEADER, text[first:last], first)


def puzzle_in_header(game: GameText) -> int | None:
    """The puzzle that a game claims to be, even if it was rejected."""
    header = _HEADER.match(game.text) if game.outcome is not Rejection.OTHER_GAME else None
    return _puzzle(header) if header else None


def _standard_game(text: str) -> tuple[Share, re.Match[str]] | None:
    """A short cut for most posts: one share as the game writes it, and nothing doubtful near it.

    Whenever it gives a share, `find_games` gives that share alone.
    """
    match = _STANDARD.search(text) if len(text) <= _MAX_POST_LENGTH else None
    if match is None:
        return None
    number, score, hard, block = match.groups()
    start, end = match.span()
    if start or end < len(text):
        before, after = text[:start], text[end:]
        doubtful = _NEEDS_FULL_PARSE.search(f"{before}\n{after}")
        if doubtful or _names_a_clone(after) or _has_clone_prefix(text, start):
            return None
    grid = standard_grid(block, score)
    return (Share(int(number.replace(",", "")), grid, bool(hard)), match) if grid else None


def find_games(text: str) -> list[GameText]:
    """Every game that has a header in `text`, genuine or not, in order."""
    text = normalised(text)
    headers = _headers(text)
    has_repost, has_quote = "RT @" in text, "“" in text or '"' in text
    games = []
    previous = 0
    for index, header in enumerate(headers, 1):
        start = header.start()
        end = headers[index].start() if index < len(headers) else len(text)
        outcome, own_end = _read_game(text, header, end)
        if has_repost and _is_repost(text, previous, start):
            outcome = Rejection.REPOST
        elif has_quote and _is_reaction(text, start):
            outcome = Rejection.COPY
        previous = start
        games.append(GameText(outcome, text[start:own_end], start))
    return games


def normalised(text: str) -> str:
    """`text` with plain line ends, no invisible characters, and emoji for short codes."""
    if _IRREGULAR.search(text):
        text = _JOINER.sub("", with_plain_lines(text))
    return expand_short_codes(text)


def with_plain_lines(text: str) -> str:
    """`text` with plain line ends, and no invisible characters but those that names need."""
    return _LINE_END.sub("\n", _MARK.sub("", text)) if _IRREGULAR.search(text) else text


def last_game_start(text: str, earliest: int) -> int:
    """Where normalised text can be cut so that its last game stays whole, with its lead-in."""
    nearby = max(earliest, len(text) - 4 * _MAX_POST_LENGTH)
    headers = list(_HEADER.finditer(text, nearby)) or list(_HEADER.finditer(text, earliest))
    return _lead_in_start(text, headers[-1].start() if headers else earliest)


def _lead_in_start(text: str, start: int) -> int:
    lead_in = _LEAD_IN.match(text[max(0, start - _MAX_POST_LENGTH) : start][::-1])
    return start - (lead_in.end() if lead_in else 0)


def _is_repost(text: str, previous_header: int, header: int) -> bool:
    if len(text) <= _MAX_POST_LENGTH and _REPOST.match(text.lstrip()):
        return True
    return _REPOST.search(text, max(previous_header, header - _MAX_POST_LENGTH), header) is not None


def _is_reaction(text: str, header: int) -> bool:
    earliest = max(0, header - _MAX_POST_LENGTH)
    mark = max(text.rfind("“", earliest, header), text.rfind('"', earliest, header))
    return mark >= 0 and _REACTION.search(text, max(0, mark - 50), header) is not None


def _headers(text: str) -> list[re.Match[str]]:
    """Wordle's headers, and between them those of other games, whose grids are not ours."""
    headers: list[re.Match[str]] = []
    position = 0
    for header in _HEADER.finditer(text):
        headers += _other_headers(text, position, header.start())
        headers.append(header)
        position = header.end()
    return headers + _other_headers(text, position, len(text))


def _other_headers(text: str, start: int, end: int) -> list[re.Match[str]]:
    score = _ANY_SCORE.search(text, start, end)  # Far quicker to find than a whole header.
    if score is None:
        return []
    start = max(start, score.start() - _MAX_HEADER_LENGTH)
    end = min(end, text.rindex("/", start, end) + 2)
    return list(_ANY_HEADER.finditer(text, start, end))


def _read_game(text: str, header: re.Match[str], end: int) -> tuple[Share | Rejection, int]:
    """What the game under `header` amounts to, and where it ends."""
    if header.re is not _HEADER or _is_clone_header(text, header):
        return Rejection.OTHER_GAME, header.end()
    won = header["score"].isdigit()
    length = int(header["score"]) if won else MAX_GUESSES
    grid = read_grid(text, header.end(), end, length, won)
    if isinstance(grid.outcome, Rejection):
        return grid.outcome, grid.end
    footer = _footer(text, header.start(), grid.end, end)
    if _names_a_clone(text[header.end() : grid.start]) or _names_a_clone(footer):
        return Rejection.OTHER_GAME, grid.end
    return Share(_puzzle(header), grid.outcome, _is_hard_mode(text, header)), grid.end


def _puzzle(header: re.Match[str]) -> int:
    return int("".join(filter(str.isdecimal, header["number"])))


def _footer(text: str, header: int, start: int, end: int) -> str:
    """The rest of a grid's last line, and the next line unless that starts another message."""
    after = _NEXT_LINE.match(text, start, end)
    if after is None or not _CLONE_HOST.search(after[0]):
        return ""
    lead_in = text[max(0, header - _MAX_POST_LENGTH) : header].rpartition("\n")[2]
    both_named = _SPEAKER.match(lead_in) and _SPEAKER.match(after["next"])
    return after["rest"] if both_named or _TIME_STAMP.match(after["next"]) else after[0]


def _is_hard_mode(text: str, header: re.Match[str]) -> bool:
    """Whether an asterisk follows the score, beyond those that close a chat's bold type."""
    if header["hard"] is None:
        return False
    bold = _OPEN_BOLD.search(text, max(0, header.start() - _MAX_HEADER_LENGTH), header.start())
    return bold is None or "\\" in header["hard"] or text.startswith(bold[1], header.end())


def _is_clone_header(text: str, header: re.Match[str]) -> bool:
    return _has_clone_prefix(text, header.start()) or int(header["limit"]) != MAX_GUESSES


def _has_clone_prefix(text: str, start: int) -> bool:
    if not text[max(0, start - 2) : start].rstrip(" -")[-1:].isalpha():
        return False
    if _CLONE_PREFIX.search(text, max(0, start - 12), start):
        return True
    joined = _JOINED_WORD.search(text, max(0, start - _MAX_HEADER_LENGTH), start)
    if joined is None or text[start - 2 : start - 1] == "\\":  # As in an escaped line end.
        return False
    # "todayWordle" lacks a space; "#WizardWordle" and "BirdWordle" are names. Few clones have
    # reached a thousand puzzles and write the number as Wordle does.
    if joined[0][0] in "#@" or not text.startswith("Wordle", start):
        return True
    return not joined[0].islower() and not _NUMBER_WITH_SEPARATOR.match(text, start)


def _names_a_clone(text: str) -> bool:
    may_name_one = "." in text and _CLONE_HOST.search(text) is not None
    return may_name_one and any(map(_CLONE_HOST.search, _HOST.findall(text)))
