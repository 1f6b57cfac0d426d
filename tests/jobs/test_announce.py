import json
import re
import time
from io import BytesIO

import pytest
from PIL import Image

from bskywordle import parse_shares
from bskywordle.collectors.bluesky.posting import record_key
from bskywordle.game.calendar import todays_puzzle
from bskywordle.jobs.estimates import Estimates
from tests.jobs.test_day_report import add_scores
from tests.scripted.posts import noon
from tests.scripted.records import add_record
from tests.scripted.waiting import eventually
from tests.scripted.web import DID, FORBIDDEN, Reply, drop, error

pytest_plugins = ["tests.scripted.fixtures"]

KEY = "3m2tfxl3422qv"
HIT = "Wordle 1575.\nDecoded from 52 grids: 98.5% sure, and correct.\nRecord: 1 of 2 live."


@pytest.fixture
def record(store):
    add_record(store, 1574, truth="slate")
    add_record(store, 1575)


@pytest.fixture
def crowd(store, monkeypatch):
    """A thousand grids of puzzle 1575, after a week of easier days."""
    found = Estimates("crane", True, 6, {"crave": 99}, {"crave": 120}, {"slate": 80}, True)
    monkeypatch.setattr("bskywordle.jobs.report.estimate", lambda *_: found)
    for puzzle in range(1568, 1575):
        add_scores(store, puzzle, 3, 4, 4, 5)
    add_scores(store, 1575, 1, *[2, 3, 4, 5, 5, 6, 6, 7, 7] * 111)


def draft(cli, *arguments, code=0):
    done = cli("announce", "--dry-run", *arguments, code=code)
    return done.stderr if code else done.stdout.strip()


def test_a_dry_run_prints_the_latest_record_and_needs_no_login(record, cli):
    assert draft(cli) == HIT


def test_the_post_tells_the_day(record, crowd, cli):
    assert draft(cli).splitlines() == [
        "Wordle 1575: a very hard day, 5.0 guesses on average.",
        "1: <1% · 2: 11% · 3: 11% · 4: 11% · 5: 22% · 6: 22% · X: 22%",
        "Decoded from 52 grids: 98.5% sure, and correct. 6 grids gave it away.",
        "Record: 1 of 2 live.",
    ]


@pytest.mark.parametrize("link", [None, "https://example.com/"])
def test_the_picture_is_on_the_links_card_or_else_alone(record, crowd, pds, cli, link):
    cli("announce", *(["--link", link] if link else []))
    [post], [upload] = pds.records.values(), pds.calls["upload_blob"]
    assert Image.open(BytesIO(upload.body)).size == (1200, 630)
    card = post["embed"]["external"] if link else post["embed"]["images"][0]
    assert (card.get("uri"), card["thumb" if link else "image"]["size"]) == (link, len(upload.body))
    assert "a very hard day" in card["title" if link else "alt"]
    assert not re.search("crane|crave|slate", json.dumps(post).lower())


def test_a_refused_picture_does_not_stop_the_post(record, crowd, pds, cli):
    pds.upload_blob = error(400, "BlobTooLarge")
    assert "without its picture" in cli("announce").stderr
    assert ["embed" in post for post in pds.records.values()] == [False]


def test_days_that_were_caught_up_are_posted_oldest_first_and_once(store, pds, cli):
    today = todays_puzzle()
    add_record(store, today - 4)
    cli("announce")
    for puzzle in (today - 6, today - 5, today - 2, today - 3):  # Two are from before the record.
        add_record(store, puzzle, solved_at=noon(today + 2))
    add_record(store, today - 1)
    assert draft(cli).count("Wordle") == 3
    done = json.loads(cli("announce", "--json").stdout)
    assert list(pds.records) == [record_key(today - ago) for ago in (4, 3, 2, 1)]
    assert [one["puzzle"] for one in done["earlier"]] == [today - 3, today - 2]
    assert done["text"].endswith("Record: 2 of 2 live, 4 of 4 afterwards.")
    del pds.records[record_key(today - 2)]
    assert "Posted" not in cli("announce").stdout


def test_a_chat_or_a_provisional_solve_is_never_posted(record, store, cli):
    add_record(store, 1576, group="Family")
    assert "no public record of puzzle 1576" in draft(cli, 1576, code=3)
    add_record(store, 1577, provisional_until=noon(todays_puzzle() + 3))
    assert "provisional" in draft(cli, 1577, code=3)
    assert draft(cli) == HIT


def test_a_dry_run_sends_nothing(record, pds, cli):
    report = json.loads(draft(cli, "--json"))
    assert (report["text"], report["dry_run"], report["posted"]) == (HIT, True, False)
    assert not pds.calls


@pytest.mark.parametrize("target", [1574, "2025-10-10", "1500-1574"])
def test_a_miss_is_announced_too(record, cli, target):
    miss = HIT.replace("1575", "1574").replace("correct", "it missed")
    assert draft(cli, target) == miss.replace("1 of 2", "0 of 1")


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"grids_used": 1}, "from 1 grid:"),
        ({"probability": None}, "no odds"),
        (
            {"probability": 0.01, "misfit_cause": "not_played"},
            "1.0% sure (the grids fit no word well)",
        ),
        ({"solved_at": noon(1600)}, "Decoded afterwards"),
        ({"replaced": True}, "Decoded anew"),
    ],
)
@pytest.mark.parametrize("truth", ["crane", "slate"])
def test_no_post_holds_a_word_or_a_share(store, crowd, cli, changes, phrase, truth):
    if "replaced" in changes:
        add_record(store, 1575, truth)
    add_record(store, 1575, truth, **changes)
    text = draft(cli)
    assert phrase in text
    assert set(re.findall(r"\b[a-z]{5}\b", text.lower())) <= {"grids"}
    assert parse_shares(text) == []
    assert len(text) < 270  # Which leaves room for a link.


def test_trials_and_simulated_results_change_nothing(record, store, cli):
    add_record(store, 1575, answer="slate", grids_used=2)
    add_record(store, 1576, simulated=True)
    assert draft(cli) == draft(cli, 1575) == HIT
    assert "simulated result is never announced" in draft(cli, 1576, code=3)


def test_an_unchecked_result_waits(record, store, cli):
    add_record(store, 1576, truth=None)
    assert "answers sync 1576" in draft(cli, 1576, code=3)
    done = cli("announce", "--dry-run")
    assert (done.stdout.strip(), "1576 is not announced" in done.stderr) == (HIT, True)


def test_what_is_missing_is_named(store, cli):
    assert "no public record to announce" in draft(cli, code=3)
    add_record(store, 1575)
    assert "--link" in draft(cli, "--link", "example.com", code=1)
    assert "BSKYWORDLE_APP_PASSWORD" in cli("announce", code=5).stderr


@pytest.mark.parametrize("path", ["", "wörter/", "é" * 400])
def test_the_link_is_a_facet_and_the_post_fits(record, pds, cli, path):
    link = f"https://example.com/{path}"
    cli("announce", "--link", link)
    [post] = pds.records.values()
    [facet] = post["facets"]
    label = post["text"].encode()[facet["index"]["byteStart"] : facet["index"]["byteEnd"]].decode()
    assert post["text"] == f"{HIT}\n{label}"
    assert len(post["text"]) <= 300
    assert link.startswith(label.removesuffix("…"))
    assert facet["features"][0]["uri"] == link


def test_a_puzzle_is_posted_once(record, pds, cli, home):
    first = json.loads(cli("announce", "--json").stdout)
    assert (first["posted"], first["uri"]) == (True, f"at://{DID}/app.bsky.feed.post/{KEY}")
    (home / "session.json").unlink()
    again = cli("announce", "--link", "https://example.com").stdout
    assert again == f"{HIT}\nAlready posted: {first['url']}\n"
    cli("announce", 1574)
    assert len(pds.calls["create_record"]) == len(pds.records) == 2


def test_record_keys_are_tids_that_never_change():
    keys = [record_key(puzzle) for puzzle in range(3000)]
    assert keys[1575] == KEY
    assert keys == sorted(set(keys))
    assert all(re.fullmatch("[2-7a-j][2-7a-z]{12}", key) for key in keys)


@pytest.mark.parametrize("reply", [None, error(502), error(400), Reply(body=b"<html>")])
@pytest.mark.parametrize("lookups_lost", [0, 1])
def test_a_lost_reply_posts_nothing_twice(record, pds, cli, reply, lookups_lost):
    pds.script["create_record"].append(lambda call: pds.create_record(call) and reply)
    pds.script["get_record"] += [pds.get_record, *[drop] * lookups_lost]
    assert "Posted: " in cli("announce").stdout
    assert [post["text"] for post in pds.records.values()] == [HIT]


def test_a_rate_limit_is_waited_out(record, pds, cli, monkeypatch):
    monkeypatch.setattr(time, "sleep", (sleeps := []).append)
    pds.script["create_record"].append(error(429, retry_after=40))
    cli("announce")
    assert (len(pds.records), 40 in sleeps) == (1, True)


@pytest.mark.parametrize("fault", [FORBIDDEN, error(500), error(400), Reply(body={})])
def test_nothing_is_posted_while_the_lookup_fails(record, pds, cli, fault):
    pds.get_record = fault
    cli("announce", code=6)
    assert not pds.calls["create_record"]


@pytest.mark.slow
def test_a_run_that_is_killed_after_posting_is_not_repeated(record, pds, cli, start):
    pds.script["create_record"].append(lambda call: pds.create_record(call) and pds.hang(call))
    process = start("announce")
    eventually(lambda: pds.records)
    process.kill()
    assert "Already posted" in cli("announce").stdout
    assert len(pds.calls["create_record"]) == 1
