"""Puzzle numbers, dates and times, as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from bskywordle.errors import InputError
from bskywordle.game.calendar import (
    FIRST_DATE,
    newest_puzzle,
    puzzle_on,
    require_existing,
    todays_puzzle,
)

_NUMBER = re.compile(r"(?:wordle ?)?#? ?(\d{1,2}[,.'’\s]\d{3}|\d{1,5})(?:[.,]0{1,2})?", re.I)
_SCIENTIFIC = re.compile(r"\d[.,]\d{3,}e\+?0?[0-3]", re.I)  # With fewer digits it was rounded.
_NOT_THE_DAY = re.compile(
    r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*"
    r"|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_DASH_BESIDE_AN_ISO_DATE = re.compile(r"^(\d{4}-\d\d-\d\d) ?[-–]|(?<=.)[-–] ?(\d{4}-\d\d-\d\d)$")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_COUNT = re.compile(r"\d{5}(?:\d{4,14})?(?:\.\d+)?")
_CLOCK = re.compile(r"(\d{1,2})(?::| h )(\d\d)(?::(\d\d)(?:\.\d+)?)?")
_DOTTED_CLOCK = re.compile(r"(?<=[ ,])(\d{1,2})\.(\d\d)(?:\.(\d\d))?(?=\D*\Z)")
_OFFSET = re.compile(r" ?(?:utc|gmt)?([+-])(\d\d):?(\d\d)\b")
_MORNING = re.compile(
    r"(?<![a-z])a\.?\s?m\b|vorm|morgens|morning|manhã|madrugada|öö|π\.μ|上午|凌晨|午前|오전|ص"
)
_AFTERNOON = re.compile(
    r"(?<![a-z])p\.?\s?m\b|nachm|abends|afternoon|evening|tarde|noite|ös|μ\.μ|下午|晚上|午後|오후|م"
)
_DATE_PART = re.compile(rf"\d+|\b(?:{'|'.join(_MONTHS)})")
_APPLE_EPOCH_SECONDS = 978_307_200


def parse_number(text: str) -> int | None:
    """The puzzle number in `1575`, `1,575`, `1575.0`, `1.575E+03` or `#1 575`."""
    if _SCIENTIFIC.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return int(number)
    match = _NUMBER.fullmatch(text.strip())
    return int(re.sub(r"\D", "", match[1])) if match else None


def possible_dates(text: str) -> dict[str, date]:
    """The dates that `text` can mean, by order: `plain`, or which part comes first."""
    day = _NOT_THE_DAY.sub("", text.strip()[:64].lower())
    if serial := re.fullmatch(r"([45]\d{4})(?:\.\d+)?", day):
        return {"plain": _SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))}
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", day))
    dates = {}
    for reading, (year, month, day) in _readings(parts).items():
        with suppress(ValueError, OverflowError):
            number = _MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month)
            dates[reading] = date(int(year) + 2000 * (len(year) == 2), number, int(day))
    # Few people put a short year first, so that counts only if it gives the date of a puzzle.
    if not 0 <= puzzle_on(dates.get("year_first", FIRST_DATE)) <= newest_puzzle():
        del dates["year_first"]
    return dates


def split_time(text: str) -> tuple[str, timedelta]:
    """A written time without its clock, for `possible_days`, and the time since midnight UTC."""
    text = text.strip()[:100].lower()
    if not (clock := _CLOCK.search(text) or _DOTTED_CLOCK.search(text)):
        return text, timedelta()
    hours, minutes, seconds = int(clock[1]), int(clock[2]), int(clock[3] or 0)
    if offset := _OFFSET.match(text, clock.end()):
        minutes -= int(f"{offset[1]}1") * (60 * int(offset[2]) + int(offset[3]))
    text = f"{text[: clock.start()]} {text[(offset or clock).end() :]}"
    if (half := _half_of_day(text)) is not None:
        hours = hours % 12 + 12 * half
    return text, timedelta(0, 3600 * hours + 60 * minutes + seconds)


@lru_cache(maxsize=256)
def _half_of_day(text: str) -> int | None:
    return 1 if _AFTERNOON.search(text) else 0 if _MORNING.search(text) else None


def possible_days(text: str, near: date | None = None) -> dict[str, datetime]:
    """Like `possible_dates`, as midnights or a count's moment. With no year, it is `near` that."""
    if _COUNT.fullmatch(text):
        return {"plain": moment} if (moment := _from_count(float(text))) else {}
    parts = _DATE_PART.findall(text)
    dates = possible_dates(" ".join(parts))
    if near and len(parts) == 2:
        for year in (near.year, near.year - 1, near.year + 1):
            for order, day in possible_dates(" ".join([*parts, str(year)])).items():
                dates[order] = min(dates.get(order, day), day, key=lambda each: abs(each - near))
    return {
        order: datetime.combine(day, time(), UTC)
        for order, day in dates.items()
        if 2000 < day.year < 2060  # Thailand counts its years from 543 BC.
    }


def _from_count(count: float) -> datetime | None:
    """A spreadsheet's days, or seconds or their thousandths since 1970 or, for Apple, 2001."""
    if count < 60_000:
        count = (count + (_SPREADSHEET_EPOCH - date(1970, 1, 1)).days) * 86_400
    while count > 1e10:
        count /= 1000
    count += _APPLE_EPOCH_SECONDS * (count < 1.5e9)
    return datetime.fromtimestamp(round(count), UTC) if 1.5e9 < count < 3e9 else None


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
    readings = {"day_first": (third, second, first), "month_first": (third, first, second)}
    return readings | ({"year_first": (first, second, third)} if len(first) == 2 else {})


def parse_puzzles(target: str, zone: tzinfo | None = None) -> range:
    """The existing puzzles that a number, a date, `today`, `yesterday`, `90d` or a range names."""
    text = _DASH_BESIDE_AN_ISO_DATE.sub(r"\1..\2", target.strip(), count=1)
    ends = text.split("..", 1) if ".." in text else re.split("[-–]", text)
    if len(ends) != 2 or not all(ends):
        ends = [text, text]
    first, last = (_parse_puzzle(end, todays_puzzle(zone)) for end in ends)
    if first is None or last is None:
        raise InputError(
            f"{target!r:.60} names no puzzle. Give a number (1575), a date (2025-10-11), today, "
            "yesterday, days ago (90d) or a range (1570-1575)."
        )
    if require_existing(first) > require_existing(last):
        raise InputError(f"The range {target} runs backwards. Write it as {last}-{first}.")
    return range(first, last + 1)


def _parse_puzzle(text: str, today: int) -> int | None:
    if (name := text.strip().lower()) in _DAYS_AGO:
        return today - _DAYS_AGO[name]
    if days := re.fullmatch(r"(\d{1,5}) ?d", name):
        return max(0, today - int(days[1]))
    if (number := parse_number(text)) is not None:
        return number
    dates = sorted(set(possible_dates(text).values()))
    if len(dates) > 1:
        raise InputError(f"{text} could be {dates[0]} or {dates[1]}. Write it as one of those.")
    if dates:
        return puzzle_on(dates[0])
    return int(text) if re.fullmatch(r"-?\d{1,30}", text) else None
