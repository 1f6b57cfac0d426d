from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bskywordle.game.calendar import live_window
from bskywordle.jobs.collect.jetstream import Span, mark_read, reading_order, spans_read

PUZZLE = 1575
START, END = live_window(PUZZLE)


def hour(number):
    """Hours after the puzzle's date begins in UTC."""
    return datetime(2025, 10, 11, tzinfo=UTC) + timedelta(hours=number)


def spans(*pairs):
    return [Span(hour(start), hour(end)) for start, end in pairs]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (-12, [(-14, -12)]),
        (6, [(2, 6), (-2, 2), (-14, -2)]),
        (20, [(11, 20), (7, 11), (-14, 7)]),
        (40, [(11, 36), (7, 11), (4, 7)]),
        (70, [(34, 36)]),
        (72, []),
    ],
)
def test_the_busy_hours_come_first(now, expected):
    assert reading_order(PUZZLE, [], hour(now)) == spans(*expected)


def test_a_rerun_goes_on_where_the_first_run_stopped():
    order = reading_order(PUZZLE, spans((11, 13)), hour(21))
    assert order == spans((13, 21), (7, 11), (-14, 7))


HOURS = st.integers(-20, 80)


@given(st.lists(st.tuples(HOURS, HOURS), max_size=6), HOURS)
def test_every_unread_hour_is_planned_once(read, now):
    order = reading_order(PUZZLE, spans(*read), hour(now))
    for number in range(-20, 80):
        held = max(-14, now - 36) <= number < min(36, now)
        unread = not any(start <= number < end for start, end in read)
        assert sum(span.start <= hour(number) < span.end for span in order) == (held and unread)


def test_marks_merge_and_expire_and_never_claim_the_future(store):
    for span in spans((0, 2), (5, 6), (2, 3), (9, 99)):
        mark_read(store, span, hour(10))
    assert spans_read(store) == spans((0, 3), (5, 6), (9, 10))
    mark_read(store, Span(hour(39), hour(40)), hour(40))
    assert spans_read(store) == spans((5, 6), (9, 10), (39, 40))
