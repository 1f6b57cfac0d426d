"""Finding shares in post text. Every repeat in a header is bounded, so time is linear."""

import re
from dataclasses import dataclass

from bskywordle.game.grids import expand_short_codes, has_tiles, read_grid
from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.game.shares import Rejection, Share

_INVISIBLE = re.compile("[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_FLAG = "\U0001f1e6-\U0001f1ff"
_SCORE = r"(?P<score>[\dX])[^\S\n]?[/／⁄][^\S\n]?(?P<limit>\d)(?![\d/])"
_HEADER = re.compile(
    rf"""wordle
    (?:[^\w{_FLAG}]{{0,6}}(?:no|nr|number|puzzle|day|nº)\b)?
    [^\w{_FLAG}]{{0,8}}
    (?P<number>\d{{1,2}}(?:[,.'’٬،，]|[^\S\n])\d{{3}}|\d{{1,5}})
    \W{{1,10}}{_SCORE}
    (?P<hard>[ \\]?[*∗＊])?""",
    re.IGNORECASE | re.VERBOSE,
)
# Any game's header: a name with a number and a score, or a clone's name with a score.
_ANY_HEADER = re.compile(
    r"wordle[^\n]{0,50}?(?<![\d/])[\dX]{1,2}/\d|[^\W\d][ #]{1,3}\d[\d,.]{0,5} {1,2}[\dX]{1,2}/\d",
    re.IGNORECASE,
)
_CLONE_PREFIX = re.compile(
    r"(?:[a-zà-ž]|\b(?:latin|spanish|french|german|italian|dutch|swedish|greek|hebrew|russian"
    r"|irish|welsh|turkish|polish|hindi|tamil|kannada|music|math|maths|bible|reverse|anti"
    r"|custom|unlimited)[ -])\Z",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?<![\w@/.-])(?:https?://)?((?:[\w-]{1,63}\.){1,4}[a-z]{2,12})\b", re.I)
_CLONE_HOST = re.compile(r"w(?:o{1,2}|oe|ö)r[dt](?:le|el|ly)(?!bot|stat|analy)", re.IGNORECASE)
_NEXT_LINE = re.compile(r"[^\n]{0,200}\s{0,8}[^\n]{0,200}")
_REPOST = re.compile(r"\bRT @[\w.-]{1,64}")
_LONGEST_POST = 600  # Longer text is taken for several posts pasted together.


@dataclass(frozen=True, slots=True)
class Finding:
    """One game in a text: a share, or the reason why it is not one."""

    outcome: Share | Rejection
    text: str
    """The game's own text, from its header to its last row."""


def parse_shares(text: str) -> list[Share]:
    """Every genuine Wordle share in `text`, in order."""
    return [found.outcome for found in find_games(text) if isinstance(found.outcome, Share)]


def read_post(text: str) -> list[Share] | Rejection:
    """A post's shares, or the one reason why it has none."""
    outcomes = [found.outcome for found in find_games(text)]
    if shares := [outcome for outcome in outcomes if isinstance(outcome, Share)]:
        return shares
    reasons = [outcome for outcome in outcomes if isinstance(outcome, Rejection)]
    if _REPOST.match(text.lstrip()):
        return Rejection.REPOST
    if reasons:
        return min(reasons, key=lambda reason: reason is Rejection.OTHER_GAME)
    return Rejection.OTHER_GAME if has_tiles(text) else Rejection.NO_SHARE


def find_games(text: str) -> list[Finding]:
    """Every game that has a header in `text`, genuine or not, in order."""
    text = expand_short_codes(_LINE_END.sub("\n", _INVISIBLE.sub("", text)))
    headers = _headers(text)
    all_reposted = len(text) <= _LONGEST_POST and _REPOST.match(text.lstrip()) is not None
    findings = []
    for index, header in enumerate(headers):
        previous = headers[index - 1].end() if index else 0
        end = headers[index + 1].start() if index + 1 < len(headers) else len(text)
        found = _read_game(text, header, end)
        lead_in = max(previous, header.start() - _LONGEST_POST)
        if all_reposted or _REPOST.search(text, lead_in, header.start()):
            found = Finding(Rejection.REPOST, found.text)
        findings.append(found)
    return findings


def _headers(text: str) -> list[re.Match[str]]:
    """Wordle's headers, and between them those of other games, whose grids are not ours."""
    headers: list[re.Match[str]] = []
    position = 0
    for header in _HEADER.finditer(text):
        headers += _ANY_HEADER.finditer(text, position, header.start())
        headers.append(header)
        position = header.end()
    return [*headers, *_ANY_HEADER.finditer(text, position)]


def _read_game(text: str, header: re.Match[str], end: int) -> Finding:
    if header.re is not _HEADER or _is_clone_header(text, header):
        return Finding(Rejection.OTHER_GAME, header[0])
    won = header["score"].isdigit()
    length = int(header["score"]) if won else MAX_GUESSES
    grid = read_grid(text, header.end(), end, length, won)
    own_text = text[header.start() : grid.end]
    if isinstance(grid.outcome, Rejection):
        return Finding(grid.outcome, own_text)
    after = _NEXT_LINE.match(text, grid.end, end)
    if _names_a_clone(text[header.end() : grid.start]) or (after and _names_a_clone(after[0])):
        return Finding(Rejection.OTHER_GAME, own_text)
    puzzle = int("".join(filter(str.isdecimal, header["number"])))
    return Finding(Share(puzzle, grid.outcome, header["hard"] is not None), own_text)


def _is_clone_header(text: str, header: re.Match[str]) -> bool:
    prefix = _CLONE_PREFIX.search(text, max(0, header.start() - 12), header.start())
    return prefix is not None or int(header["limit"]) != MAX_GUESSES


def _names_a_clone(text: str) -> bool:
    return "." in text and any(_CLONE_HOST.search(host) for host in _HOST.findall(text))
