"""Who is who, when a chat is imported again and again."""

import json
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime, time, timedelta
from itertools import count
from pathlib import Path

import pytest

from bskywordle.collectors.files.posts import read_files
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import InputError
from bskywordle.game.calendar import puzzle_date
from bskywordle.game.shares import Share, player_in_group
from bskywordle.jobs import import_files
from bskywordle.jobs.chats.players import (
    forget_player,
    merge_players,
    remember_player,
    rename_player,
)
from bskywordle.jobs.export import Contents, Format, export_file
from bskywordle.jobs.import_files import import_posts
from bskywordle.jobs.solve.from_files import read_crowds
from bskywordle.store import chats as stored_chats
from bskywordle.store import open_store
from bskywordle.store.shares import add_shares, load_records

FAMILY = ("Ada", "Ben", "Cy")
JULY, AUGUST, SUMMER = range(1480, 1490), range(1490, 1500), range(1480, 1500)
OVERLAPPING = range(1487, 1500)
BRITISH, AMERICAN = "{:%d/%m/%Y, %H:%M} - {}: {}\n", "[{:%m/%d/%y, %I:%M:%S %p}] {}: {}\n"


def game(person, puzzle):
    """A person's share of a puzzle, and when they sent it. It is the same in every export."""
    chance = random.Random(f"{person} {puzzle}")
    rows = ["".join(chance.choices("001", k=2) + chance.choices("0012", k=3)) for _ in range(3)]
    morning = datetime.combine(puzzle_date(puzzle), time(7))
    return Share(puzzle, (*rows, "22222")), morning + timedelta(seconds=chance.randrange(30_000))


def messages(people, puzzles):
    return sorted(((*game(who, n), who) for who in people for n in puzzles), key=lambda m: m[1])


def whatsapp(people=FAMILY, puzzles=JULY, minutes=0, form=BRITISH, **names):
    return "".join(
        form.format(sent + timedelta(minutes=minutes), names.get(who, who), share.to_text())
        for share, sent, who in messages(people, puzzles)
    )


def telegram(people=FAMILY, puzzles=JULY, title="Club", chat_id=1, **names):
    sent = [
        {"type": "message", "date": when.isoformat(), "text": share.to_text()}
        | {"from": names.get(who, who), "from_id": f"user{who}"}
        for share, when, who in messages(people, puzzles)
    ]
    return {"name": title, "type": "private_group", "id": chat_id, "messages": sent}


@pytest.fixture
def saved(tmp_path):
    numbers = count()

    def save(content, title=None):
        path = tmp_path / str(next(numbers)) / (f"WhatsApp Chat with {title}.txt" if title else "x")
        path.parent.mkdir()
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return path

    return save


@pytest.fixture
def add(store, saved):
    """Import an export, and give what the import said of it."""

    def run(content, group=None, title=None, separate=False):
        return " ".join(import_posts(store, [saved(content, title)], group, separate).notes)

    return run


def games(store):
    return dict(Counter(player_in_group(r.sender or "?", r.group) for r in load_records(store)))


def each(number, *names, group="chat"):
    return {player_in_group(name, group): number for name in names or FAMILY}


def owns_their_games(store, **people):
    """Whether each stored share is that of the person whom its sender's name stands for."""
    return all(
        game(people.get(r.sender, r.sender), r.share.puzzle)[0].rows == r.share.rows
        for r in load_records(store)
    )


class TestMembers:
    @pytest.mark.parametrize("later", [JULY, OVERLAPPING, range(1489, 1500)])
    @pytest.mark.parametrize(("minutes", "form"), [(0, BRITISH), (-300, AMERICAN), (346, BRITISH)])
    def test_another_phone_has_other_names_and_another_clock(
        self, store, add, later, minutes, form
    ):
        add(whatsapp(Ada="+44 7700 900123", Ben="Dad", Cy="Kid"))
        assert "Dad is now called Ben" in add(whatsapp(FAMILY, later, minutes, form))
        assert games(store) == each(len({*JULY, *later}))
        assert owns_their_games(store)

    def test_two_names_change_places(self, store, add):
        add(whatsapp(Ada="Ben", Ben="Ada"))
        add(whatsapp(puzzles=OVERLAPPING))
        assert games(store) == each(20)
        assert owns_their_games(store)

    @pytest.mark.parametrize("old", ["Mum", "ADA", "Me", "+44 7700 900123"])
    def test_an_older_export_does_not_bring_an_old_name_back(self, store, add, old):
        add(whatsapp(Ada=old))
        add(whatsapp(puzzles=OVERLAPPING))
        assert not add(whatsapp(Ada=old))
        assert games(store) == each(20)

    @pytest.mark.parametrize("stand_in", ["You", "+44 7700 900123"])
    def test_a_name_is_not_replaced_by_a_stand_in_which_is_then_known(self, store, add, stand_in):
        add(whatsapp())
        add(whatsapp(puzzles=OVERLAPPING, Ada=stand_in))
        add(whatsapp(puzzles=[1500], Ada=stand_in.replace(" ", "")))
        assert games(store) == each(21)

    @pytest.mark.parametrize("later", [OVERLAPPING, AUGUST])
    def test_me_is_another_person_on_each_phone(self, store, add, later):
        add(whatsapp(Ada="Me"), title="Us")
        said = add(whatsapp(puzzles=later, Ben="You"), title="Us")
        assert ("Assumed that You is" in said) == (later == AUGUST)
        add(whatsapp(puzzles=[1500], Ada="Me"))
        assert games(store) == each(21, group="Us")
        assert owns_their_games(store)

    def test_a_wrong_guess_at_me_is_mended_by_a_longer_export(self, store, add):
        add(whatsapp(Ada="Me"))
        add(whatsapp(("Ada", "Di", "Cy"), AUGUST, Ada="Me"), "chat")
        add(whatsapp() + whatsapp(("Ada", "Di", "Cy"), AUGUST))
        assert games(store) == each(20, "Ada", "Cy") | each(10, "Ben", "Di")
        assert owns_their_games(store)

    def test_namesakes_are_told_apart_by_id(self, store, add):
        assert "listed as Sam 2" in add(telegram(Ada="Sam", Ben="Sam"))
        add(telegram(puzzles=AUGUST, title="New title", Ada="Sam", Ben="Sam", Cy="Cyril"))
        assert games(store) == each(20, "Sam", "Sam 2", "Cyril", group="Club")
        first, second = (who for *_, who in messages(("Ada", "Ben"), JULY[:1]))
        assert owns_their_games(store, **{"Sam": first, "Sam 2": second, "Cyril": "Cy"})

    def test_a_rename_that_no_message_shows_is_pointed_out_and_merged_for_good(self, store, add):
        add(whatsapp(Ada="Mum"))
        assert "players merge Mum Ada --group chat" in add(whatsapp(puzzles=AUGUST))
        merge_players(store, "Mum", "Ada", None)
        add(whatsapp(puzzles=[1500], Ada="Mum"))
        assert games(store) == each(21)

    def test_a_chosen_name_outlasts_later_exports(self, store, add):
        add(whatsapp(Ada="Mum"))
        rename_player(store, "mum", "Ada", None)
        add(whatsapp(puzzles=AUGUST, Ada="Mum"))
        add(whatsapp(puzzles=range(1499, 1501), Ada="Mother"))
        assert games(store) == each(21)

    def test_merging_keeps_one_game_of_a_puzzle(self, store, add):
        add(whatsapp())
        assert merge_players(store, "Ben", "Ada", None).removed == 10
        add(whatsapp())
        assert games(store) == each(10, "Ada", "Cy")
        assert owns_their_games(store)

    def test_one_equal_grid_does_not_make_two_people_one(self, store, add):
        add(whatsapp(puzzles=JULY[:-1]) + whatsapp(["Ben"], JULY[-1:]))
        add(whatsapp(["Ben"], JULY[-1:], Ben="Ada"), "chat")
        assert games(store) == each(10, "Ada", "Ben") | each(9, "Cy")

    def test_a_second_result_in_a_later_export_is_reported(self, store, add, saved):
        add(whatsapp())
        done = import_posts(store, [saved(whatsapp(["Di"], JULY[-1:], Di="Ada"))], "chat")
        assert (done.shares, done.rejected) == (0, {"same_account": 1})

    def test_a_long_export_keeps_its_members_between_batches(self, store, add, monkeypatch):
        monkeypatch.setattr(import_files, "_SHARES_PER_BATCH", 4)
        add(whatsapp())
        add(whatsapp(puzzles=SUMMER, Ada="Me") + whatsapp(["Di"], [1500]))
        assert games(store) == each(20) | each(1, "Di")


class TestChats:
    def test_a_title_or_the_members_join_months_that_do_not_overlap(self, store, add):
        add(whatsapp(), title="Family")
        assert not add(whatsapp(puzzles=AUGUST), title="family")
        assert "has the same members" in add(whatsapp(puzzles=[1500]))
        assert games(store) == each(21, group="Family")

    def test_a_chat_of_two_has_another_title_on_each_phone(self, store, add):
        add(whatsapp(FAMILY[:2]), title="Ben")
        add(whatsapp(FAMILY[:2], OVERLAPPING), title="Ada")
        assert games(store) == each(20, "Ada", "Ben", group="Ben")

    @pytest.mark.parametrize("puzzles", [JULY, JULY[:1]])
    @pytest.mark.parametrize("title", [None, "chat"])
    def test_two_chats_each_have_a_sam(self, store, add, title, puzzles):
        for _ in range(2):
            add(whatsapp(("Ada", "Ida"), puzzles, Ada="Sam"), title=title)
            add(whatsapp(("Ben", "Noor"), puzzles, Ben="Sam"), title=title)
        size = len(puzzles)
        assert games(store) == each(size, "Sam", "Ida") | each(size, "Sam", "Noor", group="chat 2")

    @pytest.mark.parametrize("puzzles", [JULY, JULY[:1]])
    @pytest.mark.parametrize("minutes", [0, 2])
    @pytest.mark.parametrize("group", [None, "work"])
    def test_a_grid_that_is_posted_in_two_chats_is_in_both(
        self, store, add, puzzles, minutes, group
    ):
        for _ in range(2):
            add(whatsapp(puzzles=puzzles))
            add(whatsapp(("Ada", "Di"), puzzles, minutes), group)
        size = len(puzzles)
        assert games(store) == each(size) | each(size, "Ada", "Di", group=group or "chat 2")

    def test_a_couple_who_also_post_in_the_family_keep_their_own_chat(self, store, add):
        add(whatsapp((*FAMILY, "Di")), title="Family")
        add(whatsapp(FAMILY[:2]), title="Us")
        assert games(store) == each(10, *FAMILY, "Di", group="Family") | each(
            10, "Ada", "Ben", group="Us"
        )

    def test_a_phone_that_has_blocked_a_member(self, store, add):
        add(whatsapp(FAMILY[:2], Ada="Mum", Ben="Dad"))
        add(whatsapp())
        assert games(store) == each(10)

    def test_a_public_post_and_a_chats_copy_are_both_kept(self, store, add):
        post = game("Ada", JULY[0])[0].to_text()
        for content in (post, whatsapp(), post):
            add(content)
        assert games(store) == {"?": 1} | each(10)

    def test_two_exports_in_one_command_are_joined(self, store, saved):
        files = [saved(whatsapp(Ada="Mum")), saved(whatsapp(puzzles=OVERLAPPING, minutes=60))]
        crowds = read_crowds(files).placed(store)
        assert (crowds.sizes, crowds.group) == (dict.fromkeys(SUMMER, 3), "chat")
        assert crowds.crowd(1488).rejected["duplicate"] == 9
        assert import_posts(store, files).added == 60
        assert games(store) == each(20)

    def test_a_group_names_a_chat_in_any_case_and_its_solves_go_along(self, store, add):
        add(whatsapp())
        solve(store, JULY[0], "chat")
        assert "now called family" in add(whatsapp(), "family")
        add(whatsapp(puzzles=AUGUST), "Family")
        assert (games(store), solves(store)) == (each(20, group="family"), [("family", 0)])

    def test_a_wrong_assumption_is_undone_either_way(self, store, add):
        add(whatsapp(), "family")
        add(whatsapp(puzzles=AUGUST))
        add(whatsapp(puzzles=AUGUST), "pub", separate=True)
        assert "which is as like it" in add(whatsapp(puzzles=[1500]))
        add(whatsapp(puzzles=[1500]), "pub")
        assert games(store) == each(10, group="family") | each(11, group="pub")

    def test_parts_that_were_taken_for_two_chats_become_one(self, store, add):
        add(whatsapp(Ada="Mum", Ben="Dad"))
        add(whatsapp(puzzles=AUGUST))
        assert "stored twice" in add(whatsapp(puzzles=SUMMER))
        assert list(games(store).values()) == [20] * 3

    def test_an_export_of_the_store_reads_back_into_the_same_chats(self, store, add, tmp_path):
        add(telegram(Ada="Sam", Ben="Sam"))
        add(whatsapp(puzzles=AUGUST), "family")
        add(whatsapp(puzzles=AUGUST, minutes=5), "pub")
        add(game("Ada", JULY[0])[0].to_text())
        export_file(store, path := tmp_path / "all.csv", Contents.SHARES, Format.CSV)
        with open_store(tmp_path / "other") as other:
            assert [import_posts(one, [path]).added for one in (store, other)] == [0, 91]
            assert list(load_records(other)) == list(load_records(store))


class TestForgetting:
    @pytest.mark.parametrize(
        "newer",
        [whatsapp(puzzles=AUGUST, Ben="BEN"), whatsapp(FAMILY, OVERLAPPING, 60, Ben="Dad")],
        ids=["by name", "by messages"],
    )
    def test_a_newer_export_does_not_bring_them_back(self, store, add, saved, newer):
        add(whatsapp())
        forget_player(store, "Ben", None)
        assert len(read_crowds([saved(newer)]).placed(store).day(1499).shares) == 2
        add(newer)
        assert games(store) == each(20, "Ada", "Cy")
        remember_player(store, "Ben", None)
        add(whatsapp(puzzles=SUMMER))
        assert games(store) == each(20)

    @pytest.mark.parametrize("people", [FAMILY[:2], FAMILY[1:2]])
    def test_a_chat_that_has_few_others_is_still_recognised(self, store, add, people):
        add(whatsapp(people), "home")
        forget_player(store, "Ben", None)
        add(whatsapp(people, SUMMER, Ben="Dad"), "house" if len(people) > 1 else None)
        assert games(store) == (each(20, "Ada", group="house") if len(people) > 1 else {})

    def test_an_id_keeps_them_out_but_not_their_namesake(self, store, add):
        add(telegram())
        forget_player(store, "Ben", None)
        add(telegram(puzzles=AUGUST, Ben="Benji", Cy="Ben"))
        assert games(store) == each(20, "Ada", "Ben", group="Club")
        assert owns_their_games(store, Ben="Cy")

    def test_no_name_stays_even_as_the_chats_title(self, store, add, home):
        add(whatsapp(FAMILY[:2], Ben="Quentin"), title="Quentin")
        add(whatsapp(FAMILY[:2], SUMMER, Ben="Quentin Blake"), title="Quentin Blake")
        solve(store, JULY[0], "Quentin")
        forget_player(store, "Quentin Blake", None)
        add(whatsapp(FAMILY[:2], [1500], Ben="Quentin Blake"), title="Quentin Blake")
        assert (games(store), solves(store)) == (each(21, "Ada"), [("chat", 0)])
        assert not any(b"uentin" in path.read_bytes() for path in home.glob("store*"))

    def test_a_contact_with_a_group_in_their_name_is_another_person(self, store, add):
        add(whatsapp(["Di"], Di="Ada (work)"))
        add(whatsapp(), "work")
        forget_player(store, "Ada", "work")
        assert games(store) == each(10, "Ada (work)") | each(10, "Ben", "Cy", group="work")

    @pytest.mark.parametrize("limit", [1, 100])
    def test_senders_of_public_posts(self, store, add, monkeypatch, limit):
        monkeypatch.setattr(stored_chats, "MAX_PUBLIC_MEMBERS", limit)
        posts = [{"author": who, "text": s.to_text()} for s, _, who in messages(FAMILY, SUMMER)]
        add(posts[:30])
        forget_player(store, "Cy", None)
        rename_player(store, "Ben", "Benji", None)
        add(posts)
        assert games(store) == {"Ada": 20, "Benji": 20}


class TestSolvingFromFiles:
    def test_only_settling_changes_the_store_and_both_give_the_same_games(self, store, add, saved):
        add(whatsapp(Ada="Mum"))
        crowds = read_crowds([saved(whatsapp(puzzles=OVERLAPPING))], range(1499, 1500))
        looked = crowds.placed(store).day(1499)
        assert games(store) == each(10, "Mum", "Ben", "Cy")
        assert {share.player for share in looked.shares} == games(store).keys()
        settled = crowds.placed(store, "family", settle=True)
        assert {share.player for share in settled.day(1499).shares} == games(store).keys()
        assert [s.rows for s in settled.day(1499).shares] == [s.rows for s in looked.shares]
        add_shares(store, settled.crowd(1499).records)
        assert games(store) == each(11, group="family")

    def test_several_crowds_are_never_pooled(self, store, saved):
        rows = [
            {"player": who, "text": game(who, 1500)[0].to_text(), "group": group}
            for who, group in [("Ada", "home"), ("Ben", "home"), ("Cy", "work"), ("Di", "")]
        ]
        everything, chats = (read_crowds([saved(some)]) for some in (rows, rows[:3]))
        public, home = (everything.placed(store, group).day(1500) for group in (None, "HOME"))
        assert (public.group, len(public.shares), public.rejected) == (None, 1, {"other_crowd": 3})
        assert (home.group, len(home.shares)) == ("HOME", 2)
        for group in (None, "pub"):
            with pytest.raises(InputError, match="--group: home, work"):
                chats.placed(store, group, settle=True)

    def test_a_group_picks_one_of_an_accounts_chats(self, store, add):
        chats = [telegram(), telegram(["Di"], title="Choir", chat_id=2)]
        add({"chats": {"list": chats}}, "choir")
        assert games(store) == each(10, "Di", group="choir")


def solve(store, puzzle, group=None):
    [(number,)] = store.execute(
        "INSERT INTO solves (puzzle, simulated, solved_at, method, model_version, answer,"
        " grids_used, feature_picks) VALUES (?, 0, '2025-11-05T12:00:00+00:00', 'score', 'shipped',"
        " 'plumb', 3, '{}') RETURNING id",
        (puzzle,),
    ).fetchall()
    if group:
        store.execute("UPDATE solves SET group_name = ? WHERE id = ?", (group, number))


def solves(store):
    query = "SELECT group_name, trial FROM solves WHERE puzzle < 1500 ORDER BY id"
    return list(map(tuple, store.execute(query)))


class TestOldStores:
    """Each writes the rows that a release would have, and then imports with this version."""

    @pytest.fixture(autouse=True)
    def _old(self, home, saved):
        home.mkdir(exist_ok=True)
        shutil.copy(Path(__file__).parents[1] / "compat/format-2/store.sqlite", home)
        self.saved, self.keys = saved, count()
        with closing(sqlite3.connect(home / "store.sqlite", isolation_level=None)) as self.old:
            self.old.execute("DELETE FROM shares")
            yield

    def released(self, content, group=None, named=True):
        for record in read_files([self.saved(content)], ReadReport()):
            sender = record.sender if named else None
            self.old.execute(
                "INSERT OR IGNORE INTO shares (key, puzzle, grid, hard_mode, simulated, source,"
                " account, posted_at, sender, group_name)"
                " VALUES (?, ?, ?, 0, 0, 'file', ?, ?, ?, ?)",
                (
                    f"{record.key}.{next(self.keys)}" if record.chat and named else record.key,
                    record.share.puzzle,
                    " ".join(record.share.rows),
                    sender and player_in_group(sender, group),
                    sender and record.posted_at and record.posted_at.isoformat(),
                    sender,
                    group,
                ),
            )

    def after(self, *contents, group=None):
        with open_store() as store:
            for content in contents:
                import_posts(store, [self.saved(content)], group)
            self.solves = solves(store)
            return games(store)

    @pytest.mark.parametrize("group", [None, "family"])
    @pytest.mark.parametrize("start", [1489, 1499])
    def test_a_player_who_was_stored_twice(self, group, start):
        self.released(whatsapp(Ada="+44 7700 900123", Ben="BEN"), group)
        self.released(whatsapp(puzzles=OVERLAPPING), group)
        assert sum(self.after().values()) == 66
        assert self.after(whatsapp(puzzles=range(start, 1500))) == each(20, group=group or "chat")

    @pytest.mark.parametrize("other", [None, "Family", "home"])
    @pytest.mark.parametrize("puzzles", [SUMMER, AUGUST])
    def test_a_chat_that_was_stored_twice(self, other, puzzles):
        self.released(whatsapp(), "family")
        self.released(whatsapp(puzzles=OVERLAPPING), other)
        assert self.after(whatsapp(puzzles=puzzles), group="family") == each(20, group="family")

    @pytest.mark.parametrize("later", [JULY, AUGUST, JULY[:1]])
    def test_two_chats_that_were_pooled(self, later):
        cousins = whatsapp(("Ada", "Ida"), JULY if len(later) > 1 else later, Ada="Sam")
        choir = whatsapp(("Ben", "Noor"), later, Ben="Sam")
        self.released(cousins + choir)
        found = self.after(cousins, choir)
        assert list(found.values()) == [len(later)] * 4
        assert len({name.partition("(")[2] for name in found}) == 2

    def test_a_newcomer_in_the_next_export_does_not_split_the_chat(self):
        self.released(whatsapp(puzzles=JULY[:5], Ada="Mum"))
        self.released(whatsapp())
        later = whatsapp((*FAMILY, "Di"), OVERLAPPING)
        assert self.after(later) == each(20) | each(13, "Di")

    def test_a_quiet_member_stays_with_the_chat(self):
        self.released(whatsapp() + whatsapp(FAMILY[:2], AUGUST))
        assert self.after(whatsapp(FAMILY[:2], AUGUST)) == each(20, "Ada", "Ben") | each(10, "Cy")

    def test_shares_with_no_sender_leave_the_public_crowd_with_their_solve(self):
        self.released(whatsapp(), named=False)
        self.released(game("Di", JULY[1])[0].to_text())
        for puzzle in JULY[:2]:
            solve(self.old, puzzle)
        assert self.after() == {"?": 31}
        assert self.after(whatsapp(puzzles=SUMMER)) == each(20) | {"?": 1}
        assert self.solves == [("chat", 0), (None, 0)]

    def test_named_public_posts_return_to_the_public_crowd(self):
        posts = [{"author": who, "text": s.to_text()} for s, _, who in messages(FAMILY, JULY)]
        self.released(posts)
        assert (self.after(), self.after(posts)) == (each(10), each(10, group=None))

    @pytest.mark.parametrize("later", [SUMMER, range(1485, 1500)])
    def test_pooled_chats_with_doubles_are_split_with_their_earlier_days(self, later):
        choir = ("Di", "Noor")
        self.released(whatsapp(puzzles=JULY[:5], Ada="Mum") + whatsapp(choir, JULY[:5], Di="D"))
        self.released(whatsapp() + whatsapp(choir))
        found = self.after(whatsapp(puzzles=later), whatsapp(choir, later))
        assert found == each(20, group="chat 2") | each(20, *choir)

    @pytest.mark.parametrize("more", [{}, {"author": "Ada"}, {"created_at": "2025-07-08T09:00Z"}])
    @pytest.mark.parametrize("as_string", [False, True])
    def test_a_post_whose_address_is_now_read_is_not_stored_again(self, more, as_string):
        post = {"text": game("Ada", JULY[0])[0].to_text()} | more
        self.released([post], named=bool(more.get("author")))
        post["link"] = "https://bsky.app/profile/did:plc:ada/post/3k"
        other = post | {"link": "https://bsky.app/profile/did:plc:ben/post/3k", "author": "Ben"}
        posts = [{"message": json.dumps(each)} if as_string else each for each in (post, other)]
        assert sum(self.after(posts[:1]).values()) == 1
        assert sum(self.after(posts, posts).values()) == 2
