"""The crowds that files hold."""

import pytest

from bskywordle.errors import NoDataError
from bskywordle.jobs.solve.from_files import default_puzzle, read_crowds, upload_crowds
from tests.samples import CHAT, POSTS, TEXTS, json_lines

SIMULATED = {"text": TEXTS[0], "simulated": True}
URI = "at://did:plc:abc/app.bsky.feed.post/3k"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="posts"):
        text = content if isinstance(content, str) else json_lines(content)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def test_who_counts_in_a_files_crowd(saved):
    posts = [{"uri": uri, "text": TEXTS[1]} for uri in (URI, URI, f"{URI}2")]
    found = read_crowds([saved([*posts, SIMULATED])]).crowd(1575)
    assert (len(found.records), found.simulated) == (1, False)
    assert found.rejected == {"duplicate": 1, "same_account": 1, "simulated": 1}


def test_a_players_earlier_days_are_kept_for_their_habits(saved):
    crowds = read_crowds([saved(CHAT), saved(POSTS, "anonymous")], range(1575, 1576))
    [share] = crowds.day(1575).earlier
    assert (share.puzzle, share.player) == (1574, "Zoë")


def test_a_days_unused_grids_are_its_own_and_those_of_no_day():
    crowds = upload_crowds(
        "\n\n".join([*TEXTS, TEXTS[2].replace("🟨", "🟥"), "Mine:", "🟩" * 5]).encode()
    )
    assert [game.reason for game in crowds.unused(1574)] == ["broken_grid", "no_header"]
    assert [game.reason for game in crowds.unused(1575)] == ["no_header"]


def test_the_puzzle_is_todays_or_else_the_commonest(saved):
    crowds = read_crowds([saved(POSTS)])
    assert [default_puzzle(crowds, today) for today in (1574, 1600)] == [1574, 1575]
    with pytest.raises(NoDataError, match=r"such as 1575 \(3 shares\), 1574 \(1 share\)"):
        crowds.crowd(7)
