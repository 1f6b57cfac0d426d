from datetime import UTC, date, datetime

import pytest

from bskywordle.errors import InputError
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.spellings import (
    parse_number,
    parse_puzzles,
    possible_dates,
    possible_days,
    split_time,
)


@pytest.mark.parametrize(
    "text", ["1575", "1,575", "1.575", "1 575", "1'575", "1575.0", "1,575.00", "#1575", "1.575E+03"]
)
def test_spellings_of_a_number(text):
    assert parse_number(text) == 1575


@pytest.mark.parametrize("text", ["", "1575.5", "15,75", "1.58E+03", "-3", "inf"])
def test_what_is_no_puzzle_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("2025-10-13", "2025/10/13", "20251013", "13.10.2025", "10/13/25", "13-Oct-25", "45943"),
        *("Monday, October 13th, 2025", "2025-10-13T00:00:00Z", "10/13/2025 0:00"),
    ],
)
def test_spellings_of_a_date(text):
    assert set(possible_dates(text).values()) == {date(2025, 10, 13)}


@pytest.mark.parametrize(
    "text",
    [
        *("13/10/2025, 00:30", "10/13/25, 12:30 AM", "13.10.2025 klo 0.30", "2025/10/13 上午12:30"),
        *("Mon Oct 13 00:30:00 +0000 2025", "Sun, 12 Oct 2025 7:30:00 -1700", "[0:30, 13/10]"),
        *("1760315400", "1760315400000", "782008200000000000", "45943.020833333"),
    ],
)
def test_spellings_of_a_time(text):
    written, since_midnight = split_time(text)
    assert {
        day + since_midnight for day in possible_days(written, date(2025, 10, 11)).values()
    } == {datetime(2025, 10, 13, 0, 30, tzinfo=UTC)}


@pytest.mark.parametrize("text", ["", "8:10 PM", "1575", "9" * 19, "1/1/9999 99:99"])
def test_what_is_no_time(text):
    assert possible_days(split_time(text)[0], date(2025, 10, 11)) == {}


@pytest.mark.parametrize(
    ("target", "puzzles"),
    [
        ("0", [0]),
        ("1,575", [1575]),
        ("2025-10-11", [1575]),
        ("1574-1575", [1574, 1575]),
        ("2025-10-10..2025-10-11", [1574, 1575]),
    ],
)
def test_targets(target, puzzles):
    assert list(parse_puzzles(target)) == puzzles


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("99999", "does not exist yet"),
        ("2020-01-01", "began with puzzle 0"),
        ("20-10", "runs backwards"),
        ("10/11/2025", "could be 2025-10-11 or 2025-11-10"),
        ("2025-02-30", "names no puzzle"),
        ("soon", "names no puzzle"),
    ],
)
def test_bad_targets(target, message):
    with pytest.raises(InputError, match=message):
        parse_puzzles(target)


@pytest.mark.parametrize("target", ["90d..yesterday", "90D-1d"])
def test_a_day_may_be_counted_back_from_today(target):
    puzzles = parse_puzzles(target)
    assert len(puzzles) == 90
    assert todays_puzzle() - puzzles[-1] in (1, 2)  # Midnight may have passed.
