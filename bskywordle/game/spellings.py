"""Puzzle numbers and dates, as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, timedelta

from bskywordle.errors import InputError
from bskywordle.game.calendar import puzzle_on, require_existing

_NUMBER = re.compile(r"(?:wordle ?)?#? ?(\d{1,2}[,.'’\s]\d{3}|\d{1,5})(?:[.,]0{1,2})?", re.I)
_SCIENTIFIC = re.compile(r"\d[.,]\d{3,}e\+?0?[0-3]", re.I)  # With fewer digits it was rounded.
_NOT_THE_DAY = re.compile(
    r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*"
    r"|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def parse_number(text: str) -> int | None:
    """The puzzle number in `1575`, `1,575`, `1575.0`, `1.575E+03` or `#1 575`."""
    if _SCIENTIFIC.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return int(number)
    match = _NUMBER.fullmatch(text.strip())
    return int(re.sub(r"\D", "", match[1])) if match else None


def possible_dates(text: str) -> dict[str, date]:
    """The dates that `text` can mean, by reading: `plain`, or `day_first` and `month_first`."""
    day = _NOT_THE_DAY.sub("", text.strip()[:64].lower())
    if serial := re.fullmatch(r"([45]\d{4})(?:\.\d+)?", day):
        return {"plain": _SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))}
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", day))
    dates = {}
    for reading, (year, month, day) in _readings(parts).items():
        with suppress(ValueError, OverflowError):
            number = _MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
            dates[reading] = date(int(year) + 2000 * (len(year) == 2), number, int(day))
    return dates


def _readings(parts: list[str]) -> dict[str, tuple[str, str, str]]:
    """Year, month and day, in each order that the parts allow."""
    if len(parts) != 3:
        return {}
    first, second, third = parts
    if first.isalpha():
        return {"plain": (third, first, second)}
    if len(first) == 4:
        return {"plain": (first, second, third)}
    if second.isalpha():
        return {"plain": (third, second, first)}
    return {"day_first": (third, second, first), "month_first": (third, first, second)}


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
    if require_existing(first) > require_existing(last):
        raise InputError(f"The range {target} runs backwards. Write it as {last}-{first}.")
    return range(first, last + 1)


def _parse_puzzle(text: str) -> int | None:
    if (number := parse_number(text)) is not None:
        return number
    dates = sorted(set(possible_dates(text).values()))
    if len(dates) > 1:
        raise InputError(f"{text} could be {dates[0]} or {dates[1]}. Write it as one of those.")
    if dates:
        return puzzle_on(dates[0])
    return int(text) if re.fullmatch(r"-?\d{1,30}", text) else None
