import json
import shutil
from pathlib import Path

import pytest

import bskywordle
from bskywordle.game.calendar import newest_puzzle
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.store import open_store
from bskywordle.store.shares import add_shares
from tests.samples import json_lines
from tests.workbench.stores import ANSWERS, FIRST, fill, games

OLD_HOME = Path(__file__).parents[1] / "compat" / "format-1"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_old_store_is_read_whole_and_left_as_it_was(tmp_path):
    folder = shutil.copytree(OLD_HOME, tmp_path / "old")
    before, expected = contents(folder), json.loads((folder / "expected.json").read_text())
    history = bskywordle.load_history(str(folder))
    assert history.shares["guesses"].to_list() == [row["guesses"] for row in expected["shares"]]
    assert history.answers["answer"].to_list() == [row["answer"] for row in expected["answers"]]
    assert history.record["correct"].to_list() == [row["correct"] for row in expected["solves"]]
    assert [share.to_text() for share in history.crowd(1500)] == [
        row["text"] for row in expected["shares"] if row["puzzle"] == 1500
    ]
    assert bskywordle.backtest(history, 1500, method="score").model_version == "v1"
    assert contents(folder) == before


def test_with_no_store_the_frames_are_empty_and_none_is_made(home):
    history = bskywordle.load_history()
    for frame in (history.shares, history.answers, history.record):
        assert frame["puzzle"].to_list() == []
    assert not home.exists()


def test_senders_are_named_and_accounts_are_not(store):
    share = Share(1500, ("01200", "22222"))
    add_shares(
        store, [ShareRecord("a", share, sender="Ada"), ShareRecord("b", share, account="f" * 24)]
    )
    assert bskywordle.load_history().shares["player"].to_list() == ["Ada", None]


def test_habits_come_from_earlier_puzzles(store):
    fill(store, 16, players=True)
    history = bskywordle.load_history()
    assert history.habits(FIRST + 15)["vixen-0"].opener == "vixen"
    assert history.habits(FIRST) == {}


def test_a_files_shares_are_read_in_order_with_their_players(tmp_path):
    shares = games(FIRST, ANSWERS[0], players=True)
    posts = json_lines({"text": share.to_text(), "player": share.player} for share in shares)
    (tmp_path / "posts.jsonl").write_text(posts)
    assert bskywordle.read_shares(str(tmp_path / "posts.jsonl")) == shares


def test_a_day_can_be_named_by_its_date_but_not_by_a_range(store):
    fill(store, 1, first=1303)
    history = bskywordle.load_history()
    assert history.crowd("2025-01-12") == history.crowd(1303)
    with pytest.raises(bskywordle.BskywordleError, match="one number or one date"):
        bskywordle.report("1303-1304")


def test_a_live_report_as_a_dictionary_equals_its_json(store, cli):
    fill(store, 1, first=newest_puzzle(), answers=False)
    found = bskywordle.report().to_dict()
    assert found["hidden"]
    assert found == json.loads(cli("report", "--json").stdout)


def test_a_report_on_another_home_takes_no_model_from_the_default_one(home, tmp_path):
    (home / "models").mkdir(parents=True)
    (home / "models" / "current").write_text("v9")
    with open_store(tmp_path / "other") as store:
        fill(store, 1)
    report = bskywordle.report(FIRST, bskywordle.load_history(tmp_path / "other"))
    assert report.answer == ANSWERS[0]
