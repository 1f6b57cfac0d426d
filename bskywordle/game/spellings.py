"""Puzzle numbers and dates, as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, datetime

from bskywordle.errors import InputError
from bskywordle.game.calendar import puzzle_on, require_existing

_NUMBER = re.compile(
    r"(?:wordle ?)?#? ?(\d{1,2}[,.'’\s]\d{3}|\d{1,5})(?:[.,]0{1,2})?", re.IGNORECASE
)
_TIME_OF_DAY = re.compile(r"(?:T|,? (?:at )?)\d{1,2}:\d\d.*", re.IGNORECASE)
_WEEKDAY_OR_ORDINAL = re.compile(
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE
)
_DATE_FORMATS = [
    order.format(month)
    for order in ("%Y {} %d", "%d {} %Y", "{} %d %Y", "%d {} %y", "{} %d %y")
    for month in ("%m", "%b", "%B")
]


def parse_number(text: str) -> int | None:
    """The puzzle number in `1575`, `1,575`, `1575.0` or `#1 575`."""
    match = _NUMBER.fullmatch(text.strip())
    return int(re.sub(r"\D", "", match[1])) if match else None


def possible_dates(text: str) -> list[date]:
    """Every date that `text` can mean: two for `01/02/2024`, none for what is no date."""
    day = _WEEKDAY_OR_ORDINAL.sub("", _TIME_OF_DAY.sub("", text.strip()[:64]))
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", day)
    parts = " ".join(re.findall(r"[^\W_]+", day.lower().replace("sept ", "sep ")))
    found = set()
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            found.add(datetime.strptime(parts, form).date())  # noqa: DTZ007
    return sorted(found)


def parse_puzzles(target: str) -> range:
    """The existing puzzles that a number, a date, `N-M` or `DATE..DATE` names."""
    if ".." in target:
        first, last = map(_parse_puzzle, target.split("..", 1))
    elif len(ends := re.split("[-–]", target)) == 2 and all(ends):
        first, last = map(_parse_puzzle, ends)
    else:
        first = last = _parse_puzzle(target)
    if first is None or last is None:
        raise InputError(
            f"{target!r:.60} names no puzzle. Give a number (1575), a range (1570-1575) "
            "or a date (2025-10-11)."
        )
    if first > last:
        raise InputError(f"The range {target} runs backwards. Write it as {last}-{first}.")
    return range(require_existing(first), require_existing(last) + 1)


def _parse_puzzle(text: str) -> int | None:
    if (number := parse_number(text)) is not None:
        return number
    dates = possible_dates(text)
    if len(dates) > 1:
        raise InputError(f"{text} could be {dates[0]} or {dates[1]}. Write it as one of those.")
    if dates:
        return puzzle_on(dates[0])
    return int(text) if re.fullmatch(r"-?\d{1,30}", text) else None
