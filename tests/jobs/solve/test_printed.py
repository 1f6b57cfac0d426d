"""What `solve --from` decodes, stores and prints: trials, misses, misfits and `--quiet`."""

import json

import pytest

from bskywordle.game.answers import Answer
from bskywordle.game.calendar import live_puzzles
from bskywordle.game.rules import feedback
from bskywordle.game.shares import ShareRecord
from bskywordle.jobs.solve.crowd import true_answer_rank
from bskywordle.models.decoding import decode
from bskywordle.store.answers import save_answers
from bskywordle.store.shares import add_shares, crowd_sizes
from bskywordle.store.solves import load_details, record_solve
from tests.jobs.solve.crowds import drawn, pasted, played
from tests.samples import POSTS, json_lines
from tests.store.made_up import add_solve

pytest_plugins = ["tests.scripted.fixtures"]


@pytest.fixture
def solve(cli):
    def run(shares, *arguments, offline=True, code=0):
        source = ("--from", "-", *["--offline"] * offline)
        return cli("solve", shares[0].puzzle, *source, *arguments, stdin=pasted(shares), code=code)

    return run


@pytest.fixture
def know(store):
    return lambda puzzle, word: save_answers(store, [Answer(puzzle, word)], "file")


def test_a_files_shares_alone_are_decoded_and_stored_with_the_result(store, solve):
    add_shares(store, [ShareRecord(str(n), s) for n, s in enumerate(played(1575, "query", 50))])
    shares = [*played(1575, "plumb", 60), *played(1574, "crane", 1)]
    for _ in range(2):
        solve(shares, "--no-spoiler")
    record = record_solve(store, 1575)
    assert (record.answer, record.grids_used, record.correct) == ("plumb", 60, None)
    assert crowd_sizes(store) == {1575: 110}
    details = load_details(store, record)
    assert details.rejected == {"other_puzzle": 1}
    assert details.pattern_counts["00000"] == sum(s.rows.count("00000") for s in shares[:60])
    assert details.settings == {
        "pool": "likely",
        "min_count": None,
        "past_answers": [],
        "habits": 0,
    }


def test_neither_guesses_nor_the_known_answer_change_a_decode(cli, know):
    def candidates(post):
        done = cli("solve", 1574, "--from", "-", "--offline", "--json", stdin=json_lines([post]))
        return json.loads(done.stdout)["candidates"]

    blind = candidates(POSTS[2])
    know(1574, "plumb")
    know(1575, blind[0]["word"])
    assert candidates(POSTS[2] | {"guesses": ["bench", "plumb"]}) == blind


def test_a_later_solve_is_a_trial_until_it_replaces_the_record(solve, cli, know):
    def figures():
        real = json.loads(cli("status", "--json").stdout)["real"]
        return real["right"], real["wrong"], real["trials"], real["replaced"]

    know(1575, "plumb")
    assert "trial" not in solve(played(1575, "plumb", 60)).stdout
    assert "This is a trial" in solve(played(1575, "query", 60), "--no-spoiler").stdout
    assert figures() == (1, 0, 1, 0)
    assert "has replaced" in solve(played(1575, "query", 60), "--no-spoiler", "--replace").stdout
    assert figures() == (0, 1, 1, 1)


def test_a_miss_is_explained_against_the_true_answer(solve, know):
    shares = played(1575, "plumb", 3)
    result = decode(shares)
    truth = result.candidates[40]
    know(1575, truth.word)
    report = json.loads(solve(shares, "--explain", "--json").stdout)
    assert (report["true_answer_rank"], report["true_answer_probability"]) == (
        41,
        truth.probability,
    )
    explanation = report["explanation"]
    assert explanation["runner_up"] == explanation["grids_answer"] == truth.word
    games = [grid for grid in explanation["grids"] if grid["guesses"]]
    assert games
    for game in games:
        assert [feedback(guess, truth.word) for guess in game["guesses"]] == game["rows"]
    shown, word = solve(shares, "--explain").stdout, truth.word.upper()
    assert "Probability" in shown
    for part in (f"was {word}. It had rank 41, at ", f"and not {word}", f"true answer {word}:"):
        assert part in shown


def test_an_answer_that_comes_after_the_solve_finds_its_rank(solve, know, store):
    shares = played(1575, "plumb", 3)
    solve(shares, "--no-spoiler")
    truth = decode(shares).candidates[5000]
    know(1575, truth.word)
    found = true_answer_rank(store, record_solve(store, 1575))
    assert (found.rank, found.estimated) == (5001, False)
    assert found.probability == pytest.approx(truth.probability, rel=1e-3, abs=0)


def test_a_true_answer_that_is_no_allowed_word_is_still_reported(solve, know):
    know(1575, "qqqqq")
    assert "QQQQQ. It was not among the words" in solve(played(1575, "plumb", 3)).stdout


def test_a_misfit_is_said_in_plain_words_and_stored(solve, store):
    done = solve(drawn(1575, 30))
    assert "no allowed word fits these grids" in done.stdout
    assert "drawn or made up" in done.stdout
    assert not any(part in done.stdout + done.stderr for part in ("Answer:", "More grids"))
    report = json.loads(solve(drawn(1575, 30), "--json").stdout)
    assert record_solve(store, 1575).misfit == report["misfit"] > 0.9


def test_a_second_answer_is_kept_back_only_beside_a_live_puzzle(solve, know):
    def shown(puzzle):
        return solve([*played(puzzle, "plumb", 70), *played(puzzle, "query", 30)]).stdout

    know(live_puzzles()[-1], "query")
    assert "fit QUERY instead" in shown(1575)
    beside = shown(live_puzzles()[0])
    assert "fit another word instead" in beside
    assert "QUERY" not in beside


def test_a_provisional_solve_and_a_chats_say_so(solve):
    shares = played(live_puzzles()[-1], "plumb", 2)
    shown = solve(shares, "--no-spoiler", "--group", "Family").stdout
    assert ", in Family" in shown
    assert "Provisional: it is in no figure" in shown


class TestQuiet:
    @pytest.fixture
    def said(self, solve):
        def run(shares, **options):
            done = solve(shares, "--quiet", **options)
            assert done.stdout == ""
            assert done.stderr.count("\n") == bool(done.stderr)
            assert "plumb" not in done.stderr.lower()
            return done.stderr

        return run

    def test_all_went_well(self, said, nyt):
        nyt.words = {1575: "plumb"}
        assert said(played(1575, "plumb", 60), offline=False) == ""

    def test_a_miss(self, said, know):
        know(1575, "crane")
        assert said(played(1575, "plumb", 60)) == "Wrong answer for puzzle 1575.\n"

    def test_a_miss_that_is_checked_a_day_late(self, said, nyt, store):
        add_solve(store, 1574, "query")
        nyt.words = {1574: "crane", 1575: "plumb"}
        assert said(played(1575, "plumb", 60), offline=False) == "Wrong answer for puzzle 1574.\n"

    def test_an_unsure_answer(self, said):
        assert said(played(1575, "plumb", 1)).startswith("Unsure of puzzle 1575.")

    def test_a_misfit(self, said):
        assert said(drawn(1575, 30)).startswith("Misfit:")

    def test_an_outage_of_the_answers(self, said):
        assert "could not be reached" in said(played(1575, "plumb", 60), offline=False)

    @pytest.mark.parametrize("more", [(), ("--catch-up",), ("yesterday-today",)])
    def test_an_outage_of_the_stream(self, cli, more):
        done = cli("solve", "--quiet", *more, code=6)
        assert (done.stdout, done.stderr.count("\n")) == ("", 1)
        assert "could not be reached" in done.stderr

    def test_json_is_still_printed(self, solve):
        done = solve(played(1575, "plumb", 60), "--quiet", "--json")
        assert (json.loads(done.stdout)["answer"], done.stderr) == ("plumb", "")
