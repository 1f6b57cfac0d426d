import csv
import io
import json

import pytest

from bskywordle.game.calendar import newest_puzzle
from bskywordle.game.shares import ShareRecord
from bskywordle.store.deletion import remove_shares
from bskywordle.store.shares import add_shares, earlier_shares
from tests.chats import ANSWERS_CSV, FIRST, SCRIPT, family_chat, message
from tests.samples import SHARES, TEXTS, json_lines


@pytest.fixture
def family(cli):
    cli("import", "-", "--group", "family", stdin=family_chat())
    cli("answers", "import", "-", stdin=ANSWERS_CSV)


def listed(cli, *arguments):
    players = json.loads(cli("players", *arguments, "--json").stdout)["players"]
    return {(player["group"], player["name"]): player for player in players}


def test_the_standings(cli, family):
    ada, ben = listed(cli).values()
    assert (ada["name"], ada["games"], ada["wins"], ada["mean_guesses"]) == ("Ada", 12, 12, 3)
    assert (ada["against_others"], ben["against_others"]) == (-13 / 12, 13 / 12)
    assert (ben["wins"], ben["current_streak"], ben["longest_streak"]) == (11, 3, 8)
    assert (ada["opener"], ben["opener"]) == ("crane", "slate")
    assert ada["opener_probability"] > 0.7
    shown = cli("players").stdout
    assert all(part in shown for part in ("family", "Ada", "-1.08", "CRANE"))


@pytest.mark.parametrize("arguments", [["--puzzles", "1500-1502"], ["2025-07-28..2025-07-30"]])
def test_a_range(cli, family, arguments):
    assert [player["games"] for player in listed(cli, *arguments).values()] == [3, 3]


def test_a_profile_keeps_a_live_game_back(cli, family):
    live = message("Ada", newest_puzzle(), "fifth", ["crane", "fifth"])
    cli("import", "-", "--group", "family", stdin=live)
    cli("answers", "import", "-", stdin=f"{newest_puzzle()},fifth")
    data, shown = cli("players", "ada", "--json").stdout, cli("players", "Ada").stdout
    profile = json.loads(data)
    assert (profile["spread"]["3"], profile["games"]) == (12, 13)
    assert profile["head_to_head"] == [{"name": "Ben", "won": 11, "tied": 0, "lost": 1}]
    assert [(each["opener"], each["first_puzzle"]) for each in profile["openers"]] == [
        ("crane", FIRST)
    ]
    today, before, *_ = profile["recent_games"]
    assert (today["hidden"], today["rows"], today["score"]) == (True, None, None)
    assert (before["guesses"][0], before["guesses"][-1]) == ("crane", "north")
    assert "fifth" not in (data + shown).lower()
    assert "Hidden while the puzzle is live" in shown


def test_recent_games_begin_with_the_opener_that_the_profile_names(cli, family):
    profile = json.loads(cli("players", "Ben", "--puzzles", "1500-1507", "--json").stdout)
    assert {game["guesses"][0] for game in profile["recent_games"]} == {profile["opener"]}


def test_a_share_with_a_later_days_number_ends_no_streak(cli, family):
    early = message("Cy", FIRST + 11, "north", ["north"]).replace("1,511", "1,516")
    cli("import", "-", "--group", "family", stdin=early)
    assert [each["current_streak"] for each in listed(cli).values()] == [12, 3, 0]


def test_chats_stay_apart(cli, family):
    other = message("Ada", FIRST, "plumb", ["crane", "moist", "plumb"])
    cli("import", "-", "--group", "work", stdin=other)
    assert {key: player["games"] for key, player in listed(cli).items()} == {
        ("family", "Ada"): 12,
        ("family", "Ben"): 12,
        ("work", "Ada"): 1,
    }
    assert list(listed(cli, "--group", "WORK")) == [("work", "Ada")]
    assert "could be Ada (family), Ada (work)" in cli("players", "forget", "Ada", code=1).stderr
    assert "Ada (family) is another player" in cli("players", "forget", "Ada (work)").stderr
    assert len(listed(cli)) == 2


@pytest.fixture
def hard_names(cli):
    names = ["Mum \u2764\ufe0f", "Zoë Müller", "Zoë Adams", "Ana", "Ana María"]
    cli("import", "-", stdin=json_lines([{"player": name, "text": TEXTS[1]} for name in names]))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Mum \u2764\ufe0f", "Mum \u2764\ufe0f"),
        ("mum", "Mum \u2764\ufe0f"),
        ("zoe muller", "Zoë Müller"),
        ("adams", "Zoë Adams"),
        ("ana", "Ana"),
    ],
)
def test_a_name_is_found_as_people_type_it(cli, hard_names, typed, name):
    assert json.loads(cli("players", typed, "--json").stdout)["name"] == name


def test_part_of_a_name_neither_picks_among_several_nor_removes(cli, hard_names):
    assert "could be Zoë Adams, Zoë Müller" in cli("players", "zoe", code=1).stderr
    assert "Did you mean Zoë Müller?" in cli("players", "forget", "muller", code=1).stderr
    assert len(listed(cli)) == 5


def test_an_import_says_what_it_assumed_and_that_can_be_changed(cli, family):
    later = message("Ada", FIRST + 20, "plumb", ["plumb"])
    assert (
        "is the chat family, which has the same members" in cli("import", "-", stdin=later).stdout
    )
    cli("import", "-", "--separate", stdin=later, code=2)
    cli("import", "-", "--group", "work", "--separate", stdin=later)
    assert [each["games"] for each in listed(cli).values()] == [12, 12, 1]


def test_renaming_merging_forgetting_and_remembering(cli, family):
    cli("import", "-", "--group", "family", stdin=message("Mum", FIRST + 20, "plumb", ["plumb"]))
    assert "now those of Ada (family)" in cli("players", "merge", "mum", "Ada").stdout
    assert "now Ada L (family)" in cli("players", "rename", "Ada", "Ada L").stdout
    assert "Removed 12 shares" in cli("players", "forget", "Ben").stdout
    again = json.loads(cli("import", "-", "--json", stdin=family_chat()).stdout)
    assert (again["added"], again["rejected"]) == (0, {"forgotten": 12})
    cli("players", "remember", "ben")
    assert "12 new" in cli("import", "-", stdin=family_chat()).stdout
    assert {name: each["games"] for (_, name), each in listed(cli).items()} == {
        "Ada L": 13,
        "Ben": 12,
    }


def test_solving_from_a_chat_uses_and_joins_its_group(cli, family):
    today = message("Ada", FIRST + 12, "react", ["crane", "react"])
    solve = ("solve", "--from", "-", "--offline", "--json")
    assert json.loads(cli(*solve, stdin=today).stdout)["probability"] > 0.2
    assert json.loads(cli(*solve, "--no-habits", stdin=today).stdout)["probability"] < 0.2
    assert [player["games"] for player in listed(cli).values()] == [13, 12]


def test_a_forgotten_player_leaves_the_stores_files(cli, family, home):
    assert json.loads(cli("players", "forget", "Ben", "--json").stdout)["removed"] == 12
    assert list(listed(cli)) == [("family", "Ada")]
    kept = b"".join(path.read_bytes() for path in home.glob("store*"))
    assert (b"Ada (family)" in kept, b"Ben" in kept) == (True, False)


def test_collected_accounts_are_not_listed(cli, store):
    add_shares(store, [ShareRecord("key", SHARES[0], "search", "at://post", "a" * 24)])
    assert listed(cli) == {}
    assert "No players yet" in cli("players").stdout


def test_a_deleted_post_takes_its_evidence_with_it(store):
    add_shares(store, [ShareRecord("key", SHARES[2], "search", "at://post", "token")])
    assert len(earlier_shares(store, 1575, ["token"], 9)) == 1
    remove_shares(store, ["at://post"])
    assert earlier_shares(store, 1575, ["token"], 9) == []


def test_simulated_players_are_labelled_and_give_way_to_real_ones(cli):
    cli("import", "-", stdin=json_lines([{"player": "Sim", "text": TEXTS[1], "simulated": True}]))
    assert "Simulated players" in cli("players").stdout
    cli("import", "-", stdin=json_lines([{"player": "Ada", "text": TEXTS[1]}]))
    assert list(listed(cli)) == [(None, "Ada")]


def test_names_stay_text(cli):
    names = [SCRIPT, "=1+1", "[bold]x[/bold]"]
    posts = [{"player": name, "text": TEXTS[1], "group": name} for name in names]
    cli("import", "-", stdin=json_lines(posts))
    shown = cli("players").stdout + cli("players", SCRIPT).stdout
    assert "\x1b" not in shown
    assert "[bold]x[/bold]" in shown
    rows = csv.DictReader(io.StringIO(cli("players", "--csv").stdout.lstrip("\ufeff")))
    assert {row["name"] for row in rows} == {SCRIPT, "'=1+1", names[2]}


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("Adda", 1, "Did you mean Ada?"),
        ("e", 1, "Did you mean Ben?"),
        ("--group work", 1, "Choose one of: family"),
        ("Ada --puzzles 1-2", 3, "no game in puzzles 1-2"),
        ("rename Ada ben", 1, "players merge"),
        ("rename Ada", 2, "players rename NAME NEW"),
        ("merge Ada ada", 1, "Give two players"),
        ("remember Ada", 1, "No player 'Ada' is forgotten"),
        ("forget", 2, "players forget NAME"),
        ("forget Ada --puzzles 1500", 2, "players forget NAME"),
    ],
)
def test_bad_input_gets_a_message(cli, family, line, code, words):
    assert words in cli("players", *line.split(), code=code).stderr
