import pytest

from bskywordle.collectors.nyt import Nyt
from bskywordle.collectors.retry import Patience
from bskywordle.errors import InputError, ServiceError
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import newest_puzzle
from bskywordle.store.answers import load_answers
from tests.scripted.web import Reply, drop, error

pytest_plugins = ["tests.scripted.fixtures"]


def word(puzzle):
    with Nyt(Patience(tries=2)) as endpoint:
        return endpoint.word(puzzle)


def test_an_answer_and_an_unpublished_day(nyt):
    nyt.words = {1575: "Crane"}
    assert [word(1575), word(1576)] == ["crane", None]
    assert nyt.calls["word"][0].path == "/svc/wordle/v2/2025-10-11.json"


def test_the_earliest_records_have_no_number(nyt):
    nyt.script["word"].append(
        Reply(body={"id": 1, "solution": "crane", "print_date": "2021-06-19"})
    )
    assert word(0) == "crane"


def test_a_future_answer_is_never_asked_for(nyt):
    with pytest.raises(InputError):
        word(newest_puzzle() + 2)
    assert nyt.asked == []


@pytest.mark.parametrize(
    "fault",
    [
        drop,
        error(429),
        error(503),
        Reply(body=b"<html>"),
        Reply(body=[]),
        Reply(body={"solution": "\x1b[2Jx"}),
        Reply(body={"solution": "slate", "print_date": "2025-10-12"}),
        Reply(body={"solution": "slate", "days_since_launch": 1574}),
    ],
)
def test_nonsense_is_never_taken_for_an_answer(nyt, fault):
    nyt.words = {1575: "crane"}
    nyt.script["word"] += [fault] * 3
    with pytest.raises(ServiceError, match="NYT"):
        word(1575)
    assert word(1575) == "crane"


def test_a_refusal_is_not_pressed(nyt):
    nyt.script["word"].append(error(403))
    with pytest.raises(ServiceError, match="403"):
        word(1575)
    assert nyt.asked == [1575]


def test_a_word_that_is_not_allowed_is_not_stored_or_shown(nyt, cli, store):
    nyt.words = {1575: "crane", 1576: "zzzzq"}
    done = cli("answers", "sync", "1575-1576")
    assert load_answers(store) == {1575: Answer(1575, "crane")}
    assert "puzzle 1576 is not an allowed word" in done.stderr
    assert "zzzzq" not in (done.stdout + done.stderr).lower()
