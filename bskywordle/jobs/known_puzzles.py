"""The puzzles that have both shares and a known answer, from the store or from files."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.report import ReadReport
from bskywordle.errors import NoDataError
from bskywordle.game.answers import Answer, words_of
from bskywordle.game.shares import Share, ShareRecord
from bskywordle.game.words import word_index
from bskywordle.jobs.record import chosen_group
from bskywordle.jobs.solve.crowd import Day, day_habits
from bskywordle.jobs.solve.from_files import read_crowds
from bskywordle.models.evaluation.trials import STORE, Puzzle
from bskywordle.models.habits.habit import Habit
from bskywordle.models.storage.files import shipped_model
from bskywordle.store import Store
from bskywordle.store.answers import load_answers
from bskywordle.store.shares import crowd_sizes, load_records, stored_groups

GET_ANSWERS = "Run `bskywordle answers sync`, or `bskywordle answers import FILE`."


def known_answers(store: Store, files: Sequence[Path] = ()) -> dict[int, Answer]:
    """The store's answers, and over them the files'. One that is no allowed word is of no use."""
    answers, report = load_answers(store), ReadReport()
    answers |= {answer.puzzle: answer for path in files for answer in read_answers(path, report)}
    report.warn()
    return {number: answer for number, answer in answers.items() if answer.word in word_index()}


@dataclass(frozen=True)
class KnownPuzzles:
    """Finds those with `answers`. Habits are read when a crowd is decoded: keep the store open."""

    store: Store
    answers: Mapping[int, Answer]
    groups: Sequence[str | None]
    """The stored crowds to use: chats, and None for the public one. Several are pooled."""
    habits: bool = True

    @classmethod
    def of(
        cls, store: Store, group: str | None, habits: bool, pool: bool, answers: Sequence[Path] = ()
    ) -> "KnownPuzzles":
        """The chat that was asked for. Else the usual crowd, or with `pool` every one."""
        groups = stored_groups(store) if pool and not group else [chosen_group(store, group)]
        return cls(store, known_answers(store, answers), groups, habits)

    def find(
        self, wanted: Collection[int] | None, max_shares: int | None, files: Sequence[Path] = ()
    ) -> list[Puzzle]:
        """Those of the `files`, or with none those of the store. Having none is an error."""
        found = [puzzle for path in files for puzzle in self._in_file(path, wanted)]
        if found := found if files else self.stored(wanted, max_shares):
            return found
        among = "" if wanted is None else " among those asked for"
        more = " Shares come from `bskywordle solve`, or from --from FILE."
        if any({*stored_groups(self.store)} - {*self.groups}):
            more = " For a chat's shares, add --group."
        raise NoDataError(
            f"No puzzle in the {'file' if files else 'store'}{among} has both shares and a known "
            f"answer. {GET_ANSWERS}{'' if files else more}"
        )

    def stored(self, wanted: Collection[int] | None, max_shares: int | None) -> list[Puzzle]:
        """The real crowds and then the simulated ones, oldest first, with their earliest shares."""
        puzzles, group = [], self.groups[0] if len(self.groups) == 1 else None
        for simulated in (False, True):
            sizes = (crowd_sizes(self.store, simulated, one) for one in self.groups)
            for number in self._answered({n for some in sizes for n in some}, wanted):
                records = (
                    record
                    for record in load_records(self.store, number)
                    if record.simulated == simulated and record.group in self.groups
                )
                earliest = list(islice(_each_game_once(records), max_shares))
                puzzles.append(self._puzzle(earliest, STORE, Day((), {}, simulated, group)))
        return puzzles

    def _in_file(self, path: Path, wanted: Collection[int] | None) -> Iterator[Puzzle]:
        """The file's crowds, as `solve --from` would decode them."""
        crowds = read_crowds([path]).placed(self.store)
        crowds.commonest()  # A file with no shares is refused, with the reason.
        for day in map(crowds.day, self._answered(crowds.sizes, wanted)):
            records = [
                ShareRecord("", share, simulated=day.simulated, group=day.group)
                for share in day.shares
            ]
            yield self._puzzle(records, path.name.partition(".")[0] or "file", day)

    def _answered(self, numbers: Iterable[int], wanted: Collection[int] | None) -> list[int]:
        return sorted(n for n in numbers if n in self.answers and (wanted is None or n in wanted))

    def _puzzle(self, records: Sequence[ShareRecord], source: str, day: Day) -> Puzzle:
        find_habits = partial(self._habits, day) if self.habits else None
        return Puzzle(self.answers[records[0].share.puzzle], records, source, find_habits)

    def _habits(self, day: Day, shares: Sequence[Share]) -> Mapping[str, Habit]:
        """Each decode applies its own model to the games that these hold."""
        earlier = {n: word for n, word in words_of(self.answers).items() if n < shares[0].puzzle}
        return day_habits(self.store, replace(day, shares=shares), earlier, shipped_model())[0]


def _each_game_once(records: Iterable[ShareRecord]) -> Iterator[ShareRecord]:
    """One puzzle's records. Someone who sent a game to two chats played it once."""
    first_group: dict[object, str | None] = {}
    for record in records:
        game = record.sender and (record.sender.casefold(), record.share.rows)
        if not game or first_group.setdefault(game, record.group) == record.group:
            yield record


def real_if_any(puzzles: Sequence[Puzzle]) -> list[Puzzle]:
    """The real puzzles, or else the simulated ones: one figure never mixes the two."""
    return [puzzle for puzzle in puzzles if not puzzle.simulated] or list(puzzles)
