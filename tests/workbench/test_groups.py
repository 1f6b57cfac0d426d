"""The public crowd and the chats in one store."""

import json

import pytest

import bskywordle
from bskywordle.game.answers import Answer
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.jobs.known_puzzles import KnownPuzzles, known_answers
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares

PUZZLE = 1500
GRIDS = [(row, "22222") for row in ("00000", "01000", "00100", "20000")]
GAMES = {
    None: [(None, 0), (None, 0), (None, 3)],
    "Family": [("Ada", 0), ("Ben", 1)],
    "Work": [("ADA", 0), ("Ben", 2), ("Cy", 1), ("Di", 1)],
}


def add(store, *groups):
    for group in groups:
        for at, (sender, grid) in enumerate(GAMES[group]):
            share = Share(PUZZLE, GRIDS[grid])
            add_shares(store, [ShareRecord(f"{group}{at}", share, sender=sender, group=group)])
    save_answers(store, [Answer(PUZZLE, "crane")], "test")


def test_a_crowd_is_the_public_one_or_the_chat_asked_for(store, cli):
    add(store, *GAMES)
    for group, games in GAMES.items():
        history = bskywordle.load_history(group=group and group.lower())
        report = bskywordle.backtest(history, grids="all", method="score")
        assert report.crowds[0].shares == history.crowd(PUZZLE)
        assert (report.group, report.scores[0].grids) == (group, len(games))
        assert history.shares.height == (len(games) if group else 9)
    assert bskywordle.load_history().groups == ["Work", "Family"]
    assert "Choose one of: Work, Family" in cli("backtest", "--group", "club", code=1).stderr


def test_someone_with_only_a_chat_need_not_name_it(store):
    add(store, "Family")
    assert bskywordle.training_table(method="score")["grids"].unique().to_list() == [2]


def test_training_pools_the_crowds_and_counts_a_game_sent_to_two_chats_once(store):
    add(store, *GAMES)
    [puzzle] = KnownPuzzles(store, known_answers(store), list(GAMES)).stored(None, None)
    senders = [record.sender for record in puzzle.records]
    assert senders == [None, None, None, "Ada", "Ben", "Ben", "Cy", "Di"]


@pytest.mark.parametrize("group", [None, "Work"])
def test_the_record_is_the_exported_one(store, cli, group):
    add(store, *GAMES)
    chosen = ("--group", group) if group else ()
    cli("solve", PUZZLE, "--offline", *chosen)
    [exported] = json.loads(cli("export", "record", "--json", *chosen).stdout)
    [row] = bskywordle.load_history(group=group).record.to_dicts()
    times = {name: row[name].isoformat() for name in ("date", "solved_at")}
    assert list((row | times).items()) == list(exported.items())
    assert row["grids_used"] == len(GAMES[group])
    assert bskywordle.load_history(group="Family").record.is_empty()
