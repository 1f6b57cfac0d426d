import json
import time
from datetime import UTC

from bskywordle.game.answers import Answer
from bskywordle.game.calendar import newest_puzzle, todays_puzzle
from bskywordle.jobs.answers import sync_answers
from bskywordle.store.answers import load_answers, save_answers
from tests.scripted.web import error

pytest_plugins = ["tests.scripted.fixtures"]


def test_sync_asks_only_for_what_is_missing_and_pauses_between(nyt, store, monkeypatch):
    sleeps = []
    monkeypatch.setattr(time, "sleep", sleeps.append)
    save_answers(store, [Answer(11, "slate")], "file")
    nyt.words = {10: "crane", 11: "wrong", 13: "stare"}
    done = sync_answers(store, range(10, 14), pause=2)
    assert (done.known_before, done.added, done.unpublished) == (1, 2, [12])
    assert (nyt.asked, sum(sleeps)) == ([13, 12, 10], 4)
    assert [answer.word for answer in load_answers(store).values()] == ["crane", "slate", "stare"]


def test_sync_stops_at_today_and_shows_no_word(nyt, store, cli):
    today = todays_puzzle(UTC)
    save_answers(store, [Answer(puzzle, "slate") for puzzle in range(today - 1)], "file")
    nyt.words = dict.fromkeys(range(today + 30), "crane")
    done = cli("answers", "sync", "--timezone", "UTC")
    assert "Fetched 2 answers" in done.stdout
    assert "crane" not in (done.stdout + done.stderr).lower()
    cli("answers", "sync", f"{today}-{newest_puzzle() + 2}", code=1)
    assert nyt.asked == [today, today - 1]


def test_an_outage_keeps_what_came_and_a_rerun_goes_on(nyt, cli):
    nyt.words = dict.fromkeys(range(5), "crane")
    nyt.script["word"] += [nyt.word, nyt.word, *[error(500)] * 6]
    assert "2 new answers" in cli("answers", "sync", "0-4", "--pause", 0, code=6).stderr
    report = json.loads(cli("answers", "sync", "0-4", "--pause", 0, "--json").stdout)
    assert report == {"known_before": 2, "added": 3, "unpublished": []}


LINES = "puzzle,answer,alt_answer\n1,crane,\n2,stare,slate\n3,slate,\n4,slate,plate\n5,plumb,\n"


def test_an_import_warns_only_of_the_answers_that_it_overwrites(cli, store):
    save_answers(store, [Answer(puzzle, "slate") for puzzle in range(1, 5)], "file")
    done = cli("answers", "import", "-", "--json", stdin=LINES)
    assert "changed 2 answers that the store already had: puzzles 1-2." in done.stderr
    counts = {"answers": 5, "changed": 4, "overwritten": 2, "conflicts": [], "problems": 0}
    assert json.loads(done.stdout) == counts
    assert "Warning" not in cli("answers", "import", "-", stdin=LINES).stderr


def test_the_nyts_word_is_kept_unless_replaced_and_can_be_fetched_back(cli, store, nyt):
    nyt.words = dict.fromkeys(range(1, 6), "slate")
    cli("answers", "sync", "1-4", "--pause", 0)
    done = cli("answers", "import", "-", "--json", stdin=LINES)
    assert "disagrees with the NYT about puzzle 1." in done.stderr
    assert (json.loads(done.stdout)["conflicts"], json.loads(done.stdout)["changed"]) == ([1], 3)
    assert load_answers(store)[2] == Answer(2, "slate", "stare")

    wrong = "puzzle,answer\n1,crane\n4,crane\n"  # Gaining a second word left 4 the NYT's.
    assert "puzzles 1, 4." in cli("answers", "import", "-", stdin=wrong).stderr
    cli("answers", "import", "-", "--replace", stdin=wrong)
    assert load_answers(store)[4] == Answer(4, "crane")

    assert "Fetched 3 answers" in cli("answers", "sync", "1-5", "--replace", "--pause", 0).stdout
    assert {answer.word for answer in load_answers(store).values()} == {"slate"}
