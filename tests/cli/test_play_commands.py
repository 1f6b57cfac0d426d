import json
import re

import pytest

from bskywordle.cli.commands import assist, openers, review
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import todays_puzzle
from bskywordle.game.offensive import is_offensive
from bskywordle.models.simulation import simulate_crowd
from bskywordle.store.answers import save_answers


@pytest.fixture
def run(cli):
    return lambda line, *more, **options: cli(*line.split(), *more, **options)


@pytest.fixture
def report(run):
    return lambda line, *more: json.loads(run(line, *more, "--json").stdout)


@pytest.fixture(scope="module")
def crowd_file(tmp_path_factory):
    crowd = simulate_crowd(1500, "plumb", 60, seed=0)
    path = tmp_path_factory.mktemp("crowd") / "chat.txt"
    path.write_text("\n\n".join(record.share.to_text() for record in crowd), "utf-8")
    return path


@pytest.mark.slow
@pytest.mark.parametrize("command", [assist, review, openers])
def test_the_examples_in_the_help_work(command, run):
    lines = re.findall(r"^bskywordle (.+)", command.EXAMPLES, re.MULTILINE)
    assert lines
    for line in lines:
        if "--crowd" not in line:  # That one needs today's shares.
            assert run(line, stdin="quit\n").stdout


def test_assist_prints_the_published_percentages(run):
    text = run("assist --grey ai --gray n --green t1 --yellow r2 --rank elimination --limit 6")
    assert "65 words left" in text.stdout
    assert re.search(r"^6 +TOWER\* +1\.7186%", text.stdout, re.MULTILINE)


def test_obscure_words_are_advised_on_request_and_marked(run):
    assert "obscure" not in run("assist slate=..y.y --sacrifice").stdout
    tables = run("assist slate=..y.y --sacrifice --all-words").stdout.split("Sacrifice words")
    assert all(re.search(r"[A-Z]{5}\*? \(obscure\)", table) for table in tables)


def test_assist_json(report):
    advice = report("assist train=gy... --weight 0.2 --want wnfr --want-at t1")
    assert (advice["ranking"], advice["words_left"], len(advice["words"])) == ("blend", 65, 65)
    assert (len(advice["suggestions"]), advice["crowd"]) == (10, None)
    assert advice["sacrifices"][0]["word"] == "frown"
    assert len(report("assist train=gy... --limit 2")["words"]) == 2


def test_turn_by_turn_survives_mistakes_and_undoes(run):
    lines = "train gy...\nnonsense\ncrane g....\n\nhorse .gy.y\nundo\ntower ggggg\nnever read\n"
    done = run("assist --interactive --json --limit 1", stdin=lines)
    turns = [json.loads(line) for line in done.stdout.splitlines()]
    assert [turn["turns_left"] for turn in turns] == [6, 5, 4, 5, 4]
    assert turns[-1]["solved"]
    assert "not a guess with its colours" in done.stderr
    assert "Two clues clash" in done.stderr


def test_a_crowd_puts_its_answer_first(crowd_file, report):
    advice = report("assist --crowd 1500 --limit 1 --from", crowd_file)
    assert advice["suggestions"][0]["word"] == "plumb"
    assert advice["crowd"] == {
        "grids_used": 60,
        "simulated": False,
        "misfit": pytest.approx(0, abs=0.01),
    }


@pytest.mark.parametrize("options", ["--json", "-i --limit 0"])
def test_hints_never_show_the_word(crowd_file, options, run):
    done = run(f"assist slate=.g... --hint 9 {options} --from", crowd_file, stdin="clump .gggy\n")
    assert "one vowel" in done.stdout or "letter" in done.stdout
    assert "plumb" not in (done.stdout + done.stderr).lower()


def test_a_crowd_that_is_not_stored_says_how_to_get_it(run):
    assert "solve 1500 --no-spoiler" in run("assist --crowd 1500", code=3).stderr


def test_hint_json_holds_only_the_levels_asked_for(crowd_file, report):
    hints = report("assist --hint --from", crowd_file)
    assert set(hints) == {"puzzle", "crowd", "words_left", "levels", "hints", "stop"}
    assert [hint["text"] for hint in hints["hints"]] == ["It has one vowel (A, E, I, O or U)."]
    assert len(report("assist --hint 3 --from", crowd_file)["hints"]) == 3


@pytest.mark.parametrize(
    "line",
    [
        "assist --hint --sacrifice",
        "assist --rank slot --weight 1",
        "assist --crowd 5 --puzzle 6",
        "assist -i --from -",
        "openers slate --letters",
        "simulate --strategy slot --weight 1",
    ],
)
def test_options_that_do_not_go_together(line, run):
    assert run(line, code=2).stdout == ""


def test_review(run, report):
    text = run("review train fuzzy tower --puzzle 1500").stdout
    assert "FUZZY: letter 1 is T (from TRAIN)" in text
    game = report("review train fuzzy tower --puzzle 1500")
    assert f"gives away {game['giveaway']['bits']:.1f} of" in text
    assert [turn["guess"] for turn in game["turns"]] == ["train", "fuzzy", "tower"]
    assert game["answer_assumed"]
    assert "The last guess is assumed to be the answer" in text
    assert "TOWER, won in 3 (assumed)" in text


def test_review_claims_no_win_against_the_colours(run):
    assert "not finished" in run("review crane=.....", code=1).stderr
    assert "--answer" in run("review", *["night=.gggg"] * 6, code=1).stderr


@pytest.mark.parametrize(
    ("text", "days_ago"), [("today", 0), ("Yesterday", 1), ("2021-06-20", None)]
)
def test_a_puzzle_is_a_number_a_date_or_a_day(text, days_ago, report):
    puzzle = 1 if days_ago is None else todays_puzzle() - days_ago
    assert report("assist night=.gggg --puzzle", text)["puzzle"] == puzzle


def test_assist_says_once_that_earlier_answers_help(run, store):
    line = "assist night=.gggg --puzzle 2 --interactive"
    assert run(line, stdin="light .gggg\n").stderr.count("answers sync") == 1
    save_answers(store, [Answer(0, "crane"), Answer(1, "slate")], "test")
    assert "answers sync" not in run(line).stderr


@pytest.mark.parametrize(
    "line",
    [
        "assist --green i2,t3 --rank slot --limit 0",
        "openers slate --limit 0",
        pytest.param("simulate --strategy slot --show-games", marks=pytest.mark.slow),
    ],
)
def test_the_text_names_no_offensive_word(line, run):
    words = re.findall(r"\b[A-Z]{5}\b", run(line).stdout)
    assert len(words) > 100
    assert not any(map(is_offensive, words))


def test_openers_side_by_side(run, report):
    assert re.search(r"Median words left +51 #\S+ +62 #", run("openers slate CANOE").stdout)
    compared = report("openers slate,canoe")["openers"]
    assert [opener["coverage"] for opener in compared] == [2094, 2099]
    assert compared[0]["ranks"] == report("openers slate")["ranks"]


def test_simulate_a_word_list(tmp_path, report):
    path = tmp_path / "words.txt"
    path.write_text("LIGHT\nmight\nnight\n", "utf-8")
    result = report("simulate --opener night --hard --show-games --words", path)
    assert (result["games"], result["win_rate"], result["mean_guesses"]) == (3, 1, 2)
    assert result["histogram"] == {"1": 1, "2": 1, "3": 1, "4": 0, "5": 0, "6": 0, "X": 0}
    assert result["played"][2] == {"answer": "night", "guesses": ["night"]}


@pytest.mark.parametrize(
    ("line", "shown", "key"),
    [
        ("openers --rank positional --answers-only", r"1 +SLATE\* +1,437 +2,094 +51 ", "openers"),
        ("openers slate --answers-only", r"Positional score +1,437 #1\n", "ranks"),
        ("openers saree --answers-only", r"Positional score +1,575 #1\n", "ranks"),
        ("openers canoe", r"Median words left +62 ", "histogram"),
        ("openers --answer query --answers-only", r"1 +QUEER +\S+ +1", "guesses"),
        ("openers --letters", r"C +198 ", "letters"),
        ("openers --mixes", "3 of S, T, R", "mixes"),
    ],
)
def test_each_opener_study(line, shown, key, run, report):
    assert re.search(shown, run(line).stdout)
    assert report(line)[key]


def test_a_clash_is_one_message(cli):
    done = cli("assist", "train=g....", "crane=g....", code=1)
    assert done.stdout == ""
    assert "TRAIN says that letter 1 is T, but CRANE says that letter 1 is C" in done.stderr


@pytest.mark.slow
def test_a_console_without_unicode_gets_plain_charts(cli_process):
    done = cli_process("openers", "slate", env={"PYTHONIOENCODING": "ascii"})
    assert "####" in done.stdout
    assert "?" not in done.stdout
