import csv
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bskywordle.errors import InputError
from bskywordle.game import calendar
from bskywordle.game.spellings import parse_number, parse_puzzles, possible_dates

SECOND = timedelta(seconds=1)


def test_known_days():
    assert calendar.puzzle_date(0) == date(2021, 6, 19)
    assert calendar.puzzle_date(1575) == date(2025, 10, 11)


def test_every_real_puzzle_has_its_date(corpus):
    rows = list(csv.DictReader((corpus / "answers.csv").read_text().splitlines()))
    assert [str(calendar.puzzle_date(int(row["puzzle"]))) for row in rows] == [
        row["date"] for row in rows
    ]


@given(st.integers(0, 20_000))
def test_a_puzzle_exists_and_is_live_for_its_fifty_hours(puzzle):
    start, end = calendar.live_window(puzzle)
    assert calendar.puzzle_on(calendar.puzzle_date(puzzle)) == puzzle
    assert end - start == timedelta(hours=50)
    assert calendar.newest_puzzle(start - SECOND) == puzzle - 1
    assert calendar.require_existing(puzzle, start) == puzzle
    assert calendar.is_live(puzzle, end - SECOND)
    assert not calendar.is_live(puzzle, end)


def test_today_depends_on_the_zone():
    now = datetime(2025, 10, 11, 3, tzinfo=UTC)
    assert calendar.todays_puzzle(calendar.find_zone("Asia/Tokyo"), now) == 1575
    assert calendar.todays_puzzle(calendar.find_zone("America/Denver"), now) == 1574


@pytest.mark.parametrize("name", ["Mars/Olympus", "../x", "Europe"])
def test_an_unknown_zone(name):
    with pytest.raises(InputError, match="not a time zone"):
        calendar.find_zone(name)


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
