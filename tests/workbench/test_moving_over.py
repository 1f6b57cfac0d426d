import json
import re
import shlex
from pathlib import Path

import pytest

import bskywordle
from tests.workbench.stores import original_database

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
DAYS = {1500: ("flown", 15), 1501: ("query", 30), 1504: ("plumb", 20)}


@pytest.mark.slow
def test_the_manuals_steps_lead_from_a_wordle_db_to_a_record(cli, tmp_path, monkeypatch):
    original_database(tmp_path / "wordle.db", DAYS)
    before = (tmp_path / "wordle.db").read_bytes()
    monkeypatch.chdir(tmp_path)
    section = PAGE.read_text("utf-8").partition("## Moving over")[2].partition("\n## ")[0]
    steps = [shlex.split(line) for line in re.findall(r"^bskywordle (.*)", section, re.M)]
    *_, shown = (cli(*step).stdout for step in steps)

    history = bskywordle.load_history()
    record = history.record.select("puzzle", "answer", "correct").rows()
    assert record == [(number, word, True) for number, (word, _) in DAYS.items()]
    classic = {n: bskywordle.decode(history.crowd(n), "rerank").answer for n in DAYS}
    differing = [(str(n), word, classic[n]) for n, word, _ in record if classic[n] != word]
    assert differing
    listed = re.findall(r"^ ?(\d+) +\d{4}-\d\d-\d\d +\w+ +(\w+) +(\w+)", shown.lower(), re.M)
    assert listed == differing
    crowds = json.loads(cli(*steps[-1], "--json").stdout)["crowds"]
    assert [one["choices"] for one in crowds] == [
        {"xgboost": word, "rerank": classic[number]} for number, word, _ in record
    ]
    assert (tmp_path / "wordle.db").read_bytes() == before
