import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from bskywordle import Share, simulate_crowd
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import newest_puzzle
from bskywordle.game.shares import ShareRecord
from bskywordle.jobs.report import day_report, record_reports
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.store.answers import save_answers
from bskywordle.store.database import read_store
from bskywordle.store.shares import add_shares
from bskywordle.store.solves import record_solves
from tests.store.made_up import add_solve

WIN, GREY = "22222", "00000"


@cache
def _crowd(puzzle, size):
    records = simulate_crowd(1500, "yield", size, seed=0)
    return [replace(record, share=replace(record.share, puzzle=puzzle)) for record in records]


def add_crowd(store, puzzle=1500, size=60):
    add_shares(store, (replace(r, simulated=False) for r in _crowd(puzzle, size)))


def add_scores(store, puzzle, *scores):
    """7 is a lost game."""
    grids = (((GREY,) * (score - 1) + (WIN,))[:6] for score in scores)
    shares = (Share(puzzle, grid, hard_mode=not n) for n, grid in enumerate(grids))
    add_shares(store, (ShareRecord(f"{puzzle}.{n}", one) for n, one in enumerate(shares)))


def report_of(store, puzzle=1500):
    return day_report(store, puzzle, False, None, Spoilers())


@pytest.fixture
def asked(monkeypatch):
    """The crowds that `grids_to_sure` was given. It says 5 without a decode."""
    crowds = []
    stand_in = lambda shares, *rest: crowds.append(shares) or 5  # noqa: E731
    monkeypatch.setattr("bskywordle.models.grids_to_sure.grids_to_sure", stand_in)
    return crowds


def test_a_day_with_no_solve_is_reported_and_nothing_is_stored(store, cli):
    add_crowd(store)
    found = json.loads(cli("report", "--json").stdout)
    assert (found["puzzle"], found["answer"], found["correct"]) == (1500, "yield", None)
    assert sum(found["scores"].values()) == found["grids"] == 60
    assert found["trap"]["word"] == "field" in [each["word"] for each in found["guesses"]]
    assert 1 < found["grids_to_sure"] < 30
    assert record_solves(store) == []


def test_scores_and_difficulty(store, cli, asked):
    for puzzle in range(1490, 1500):
        add_scores(store, puzzle, 3, 4, 4, 5)
    add_scores(store, 1500, 1, 6, 6, 6, 6, 7, 7, 7)
    add_solve(store, 1500, "yield")
    found = report_of(store)
    assert found.scores == {"1": 1, "2": 0, "3": 0, "4": 0, "5": 0, "6": 4, "X": 3}
    assert (found.mean_score, found.lost, found.hard_mode) == (5.75, 3 / 8, 1 / 8)
    assert (found.difficulty.usual, found.difficulty.days) == (4, 10)
    add_scores(store, 1501, 2)
    assert "It was a very hard day." in cli("report").stdout


def test_words_need_the_true_answer_or_a_sure_decode(store, asked):
    add_crowd(store)
    add_solve(store, 1500, "wield", grids_used=60)
    unsure = report_of(store)
    assert (unsure.answer, unsure.trap, unsure.guesses) == (None, None, ())
    save_answers(store, [Answer(1500, "yield")], "file")
    missed = report_of(store)
    assert (missed.answer, missed.trap.word, missed.correct) == ("yield", "field", False)


def test_an_unsure_solve_does_not_hold_back_the_grids_that_came_later(store, asked):
    add_crowd(store)
    solve = add_solve(store, 1500, "query", grids_used=2)
    assert (report_of(store).answer, report_of(store).correct) == ("yield", None)
    assert record_solves(store) == [solve]
    for truth, correct in (("yield", True), ("wield", False)):
        save_answers(store, [Answer(1500, truth)], "file")
        assert (report_of(store).answer, report_of(store).correct) == (truth, correct)
    assert len(asked) == 2


def test_a_live_puzzle_has_its_figures_and_no_word(store, cli, asked):
    add_crowd(store, live := newest_puzzle())
    add_solve(store, live, "yield", probability=0.999)
    for command in (["report"], ["report", "--json"], ["export", "record", "--no-spoiler"]):
        assert "ield" not in cli(*command).stdout.lower()
    found = json.loads(cli("report", "--json").stdout)
    assert (found["grids_to_sure"], found["trap"]["word"], found["openers"]) == (5, None, [])
    shown = cli("report", "--spoil").stdout
    assert "FIELD was the last wrong guess" in shown
    assert "estimates" in shown


def test_estimates_are_kept_until_the_crowd_changes(store, home, asked):
    add_crowd(store)
    add_solve(store, 1500, "yield", probability=0.999)
    with read_store(home) as only_read:
        first = report_of(only_read)
    assert report_of(store) == report_of(store) == first
    save_answers(store, [Answer(1500, "yield")], "file")
    assert report_of(store) == replace(first, correct=True)
    assert len(asked) == 2
    add_scores(store, 1500, 7)
    assert (report_of(store).grids, len(asked)) == (61, 3)
    store.execute("DELETE FROM shares WHERE key = '1500.0'")
    assert store.execute("SELECT * FROM estimates").fetchall() == []
    assert report_of(store) == replace(first, correct=True)


def test_grids_count_in_posting_order(store, asked):
    noon = datetime(2025, 7, 28, 12, tzinfo=UTC)
    first, second, third = _crowd(1500, 3)
    times = [(first, None), (second, noon), (third, noon - timedelta(hours=1))]
    add_shares(store, (replace(r, simulated=False, posted_at=at) for r, at in times))
    add_solve(store, 1500, "yield")
    report_of(store)
    assert [share.rows for share in asked[0]] == [r.share.rows for r in (third, second, first)]


def test_the_record_gains_the_figures(store, cli, asked):
    add_crowd(store)
    solves = [add_solve(store, puzzle, "yield", probability=0.999) for puzzle in (1500, 1501)]
    [waiting] = record_reports(store, solves, Spoilers(), max_seconds=0).values()
    assert (waiting.pending, waiting.grids, waiting.trap) == (True, 60, None)
    row, bare = json.loads(cli("export", "record", "--json").stdout)
    assert (row["grids"], row["grids_to_sure"], row["trap"]) == (60, 5, "field")
    assert (row["mean_score"], bare["mean_score"]) == (report_of(store).mean_score, None)


def test_a_long_record_follows_a_grid_that_takes_anothers_place(store):
    solves = [add_solve(store, puzzle, "yield") for puzzle in (1000, 1500)]
    for score in (3, 5):
        store.execute("DELETE FROM shares")
        add_scores(store, 1500, score)
        for _ in range(2):
            [found] = record_reports(store, solves, Spoilers(), max_seconds=0).values()
            assert found.mean_score == score


def test_a_chat_has_its_own_report(store, cli, asked):
    for number, record in enumerate(_crowd(1500, 3)):
        add_shares(store, [replace(record, simulated=False, sender=f"P{number}", group="Family")])
    add_solve(store, 1500, "yield", group="Family")
    assert json.loads(cli("report", "--json").stdout)["group"] == "Family"
    add_scores(store, 1499, 4)
    assert "no public grids of puzzle 1500" in cli("report", 1500, code=3).stderr
    assert json.loads(cli("report", "--group", "family", "--json").stdout)["grids"] == 3
    assert "Choose one of: Family" in cli("report", "--group", "Work", code=1).stderr
    assert "one day" in cli("report", "1499-1500", code=1).stderr
