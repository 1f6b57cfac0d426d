import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from bskywordle import decode, simulate_crowd
from bskywordle.game.calendar import puzzle_date, todays_puzzle
from bskywordle.game.rules import feedback
from bskywordle.models import registry
from bskywordle.models.storage.files import save_model
from bskywordle.models.storage.metadata import SHIPPED_FOLDER
from bskywordle.store.backtests import latest_backtests
from bskywordle.store.shares import load_crowd
from tests.samples import json_lines
from tests.workbench.stores import ANSWERS, FIRST, fill, games

FEW = ("--grids", 3, "--crowds", 1)
RATIO = "fraction_found / (1 + ks_statistic)"


def copy_of_shipped(home, **changes):
    folder = shutil.copytree(SHIPPED_FOLDER, home / "models" / "v1")
    card = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(card | {"version": "v1"} | changes))
    return folder


@pytest.mark.slow
def test_a_training_wins_on_other_openers_and_can_be_judged_again_and_undone(cli, store):
    fill(store, 24)
    ranges = "--puzzles", f"{FIRST}-{FIRST + 15}", "--test", f"{puzzle_date(FIRST + 16)}..today"
    own = "--param", "max_depth=4", "--param", "n_estimators=7", "--feature", f"ratio={RATIO}"
    report = json.loads(cli("train", "--simulated", *ranges, *own, *FEW, "--json").stdout)
    compared = report["comparison"]
    assert (report["version"], compared["verdict"], report["made_current"]) == (
        "v1",
        "better",
        True,
    )
    assert (compared["first_puzzle"], compared["last_puzzle"]) == (FIRST + 16, FIRST + 23)
    assert compared["log_loss"]["low"] < compared["log_loss"]["difference"] < -1
    new, shipped = registry.current_model(), registry.model_named("shipped")
    assert new.trained_on - shipped.trained_on == set(range(FIRST, FIRST + 16))
    rounds = [model.ranker.booster().num_boosted_rounds() for model in (shipped, new)]
    assert (rounds[1] - rounds[0], new.ranker.booster().feature_names[-1]) == (7, "ratio")
    assert json.loads(cli("solve", FIRST, "--offline", "--json").stdout)["model_version"] == "v1"

    assert json.loads(cli("models", "compare", "shipped", "v1", *FEW, "--json").stdout) == (
        compared | {"overlap": 16}
    )
    cli("models", "use", "shipped")
    listing = json.loads(cli("models", "list", "--json").stdout)
    assert listing["current"] == "shipped"
    assert [(m["simulated"], m["params"], m["features"]) for m in listing["models"]] == [
        (False, {}, {}),
        (True, {"max_depth": 4, "n_estimators": 7}, {"ratio": RATIO}),
    ]

    [effect] = report["effects"]
    assert effect["importance"] == new.ranker.importance(shipped.ranker)["ratio"]
    cli("train", "--simulated", *ranges, *own[:-2], *FEW)
    without = json.loads(cli("models", "compare", "v2", "v1", *FEW, "--json").stdout)
    assert all(effect[key] == without[key] for key in ("accuracy", "log_loss"))


def test_a_feature_that_fails_on_a_crowd_does_not_cost_its_solve(cli, store, home):
    shipped = registry.model_named("shipped")
    ranker = shipped.ranker.with_features({"small": "CAST(grids * 40 AS TINYINT)"})
    save_model(replace(shipped, ranker=ranker, version="v1"), home / "models" / "v1", seed=0)
    registry.use_model("v1")
    fill(store, 1)
    done = cli("solve", FIRST, "--offline", "--json")
    assert "the feature small counts as missing" in done.stderr
    expected = decode(load_crowd(store, FIRST, simulated=True))
    assert json.loads(done.stdout)["probability"] == pytest.approx(expected.probability)


@pytest.mark.slow
def test_the_same_store_and_seed_give_the_same_model(cli, store):
    fill(store, 24, each=3)
    assert "v1 is now current" in cli("train", "--simulated", "--grids", 3).stdout
    again = cli("train", "--simulated", *FEW).stdout
    assert all(part in again for part in ("not real accuracy", "too close to call", "v1 stays"))
    first, second = (card.checksums for card in registry.model_cards()[1:])
    assert first == second


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--puzzles 800-1350 --test 1350-1400", "overlap (1350)"),
        ("--puzzles yesterday..today --test today", "overlap"),
        ("--param max_deep=4", 'no parameter "max_deep"'),
        ("--param max_depth=deep", "max_depth"),
        ("--param subsample=2", "subsample"),
        ("--param objective=reg:squarederror", "sets the parameter objective"),
        ("--param n_estimators=0", "number of trees"),
        ("--param max_depth", "NAME=VALUE"),
        ("--param eta=1 --param eta=2", "twice"),
        ("--feature a=fraction_lost", "fraction_lost"),
        ("--feature a=probability", "The columns are word, score"),
        ("--feature grids=1", "taken"),
    ],
)
def test_bad_options_are_refused_before_the_store_is_looked_at(cli, options, cause):
    assert cause in cli("train", *options.split(), code=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_training_changes_nothing(store, stop, code):
    fill(store, 20)
    command = [sys.executable, "-m", "bskywordle", "train", "--simulated"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "for the ranker" in line)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == code
    assert (registry.versions(), registry.current_version()) == (["shipped"], "shipped")


@pytest.mark.parametrize(
    ("contents", "remedy"),
    [
        ({"puzzles": 3, "simulated": False}, "The store has 3. Collect 17 more"),
        ({"puzzles": 3, "simulated": False, "answers": False}, "answer of 3 puzzles"),
        ({"puzzles": 20}, "add --simulated"),
    ],
)
def test_too_little_data_says_how_much_is_needed(cli, store, contents, remedy):
    fill(store, **contents)
    message = cli("train", code=3).stderr
    assert "needs 20 puzzles" in message
    assert remedy in message


def test_a_backtest_keeps_simulated_crowds_apart_and_marks_trained_puzzles(cli, store):
    fill(store, 2, first=1000, simulated=False)
    fill(store, 1)
    report = json.loads(cli("backtest", "--grids", 2, "--grids", 4, "--json").stdout)
    assert [report | {"crowds": []}] == latest_backtests(store)
    assert report["trained_on"] == [1000]
    found = {(s["simulated"], s["grids"], s["method"]): s for s in report["scores"]}
    assert len(found) == 2 * 2 * 4
    real = found[False, 4, "xgboost"]
    assert (real["decodes"], real["trained_puzzles"]) == (2, 1)
    assert real["right"] + len(real["misses"]) == 2
    assert found[True, 2, "score"]["log_loss"] is None
    text = cli("backtest", "--grids", 1, "--method", "posterior").stdout
    parts = "Your stored shares", "posterior*", "not real accuracy", "Misses of posterior"
    assert all(part in text for part in parts)


def test_a_backtest_runs_and_saves_every_model_on_the_days_named(cli, store, home):
    copy_of_shipped(home)
    fill(store, 3, first=todays_puzzle() - 2)
    both = (
        "backtest",
        "yesterday..today",
        "--model",
        "shipped",
        "--model",
        "v1",
        "--method",
        "score",
    )
    reports = json.loads(cli(*both, "--json").stdout)
    assert [report["model_version"] for report in reports] == ["shipped", "v1"]
    assert [(score["grids"], score["puzzles"]) for score in reports[0]["scores"]] == [(4, 2)]
    assert latest_backtests(store) == [report | {"crowds": []} for report in reports[::-1]]
    text = cli(*both, "--method", "rerank").stdout
    assert "score against rerank" in text
    assert "models compare shipped v1" in text
    assert reports[0]["scores"][0]["right"] == 0
    assert ANSWERS[2] not in text.lower() + json.dumps(reports)  # Today's puzzle is live.


@pytest.mark.slow
def test_a_files_players_are_known_from_their_earlier_days(cli, tmp_path):
    days = dict(enumerate(ANSWERS[:16], FIRST))
    shares = [share for day in days.items() for share in games(*day, players=True)]
    posts = json_lines({"text": share.to_text(), "player": share.player} for share in shares)
    (tmp_path / "chat.jsonl").write_text(posts)
    (tmp_path / "answers.json").write_text(json.dumps(days))
    files = "--from", tmp_path / "chat.jsonl", "--answers", tmp_path / "answers.json"

    def backtest(puzzles, *more):
        command = "backtest", puzzles, *files, "--grids", 3, "--method", "posterior", "--json"
        report = json.loads(cli(*command, *more).stdout)
        return report["habits"], report["scores"][0]["log_loss"]

    late = f"{FIRST + 13}-{FIRST + 15}"
    (used, with_habits), (unused, without) = backtest(late), backtest(late, "--no-habits")
    assert (used, unused) == (True, False)
    assert with_habits < without - 1
    assert backtest(FIRST) == backtest(FIRST, "--no-habits")  # Later days teach nothing.


def test_a_comparison_with_no_unseen_puzzle_says_so(cli, store, home):
    copy_of_shipped(home, trained_on=[FIRST, FIRST + 1])
    fill(store, 2)
    text = " ".join(cli("models", "compare", "shipped", "v1").stdout.split())
    assert all(part in text for part in ("too close to call", "no unseen puzzle", "2 puzzles"))
    report = json.loads(cli("models", "compare", "v1", "shipped", "--json").stdout)
    assert (report["verdict"], report["puzzles"], report["overlap"]) == ("too_close", 0, 2)
    assert "Use one of: shipped, v1" in cli("models", "compare", "v1", "v2", code=1).stderr


def test_a_file_is_backtested_without_being_stored(cli, store, tmp_path):
    posts = [{"text": r.share.to_text()} for r in simulate_crowd(900, "plumb", 60, 0)]
    (tmp_path / "posts.jsonl").write_text(json_lines(posts))
    (tmp_path / "answers.csv").write_text("puzzle,answer\n900,plumb\n")
    backtest = ["backtest", "--from", tmp_path / "posts.jsonl", "--method", "xgboost"]
    assert "answers import" in cli(*backtest, code=3).stderr
    backtest += ["--answers", tmp_path / "answers.csv"]
    assert "Give --grids 60 or fewer" in cli(*backtest, "--grids", 61, code=3).stderr
    [found] = json.loads(cli(*backtest, "--grids", 30, "--crowds", 5, "--json").stdout)["scores"]
    assert (found["source"], found["decodes"], found["right"]) == ("posts", 2, 2)
    assert store.execute("SELECT count(*) FROM shares").fetchone()[0] == 0


def test_a_damaged_current_model_names_the_way_out(cli, home):
    folder = copy_of_shipped(home)
    (home / "models" / "current").write_text("v1")
    (folder / "ranker.ubj").write_bytes(b"junk")
    assert "models use shipped" in cli("demo", code=7).stderr
    cli("models", "use", "shipped")
    assert "v1 is damaged" in cli("models", "use", "v1", code=7).stderr
    assert "Use one of: shipped, v1" in cli("models", "use", "../v1", code=1).stderr
    assert registry.current_model().version == "shipped"


def test_a_solve_explains_itself_unless_spoilers_are_off(cli, store):
    fill(store, 1, each=6)
    report = json.loads(cli("solve", FIRST, "--offline", "--explain", "--json").stdout)
    why = report["explanation"]
    assert why["runner_up"] == report["candidates"][1]["word"]
    assert (len(why["patterns"]) > 3, len(why["grids"])) == (True, 12)
    for grid in why["grids"]:
        assert [feedback(word, report["answer"]) for word in grid["guesses"]] == grid["rows"]
    assert f"Why {report['answer'].upper()} and not" in cli("solve", FIRST, "--offline").stdout
    hidden = cli("solve", FIRST, "--offline", "--explain", "--json", "--no-spoiler").stdout
    assert json.loads(hidden)["explanation"] is None
