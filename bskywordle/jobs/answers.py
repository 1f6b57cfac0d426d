"""Getting true answers, from the NYT or a file: to check solves, and to inform the prior."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bskywordle.collectors.retry import BRIEF, PATIENT, Patience
from bskywordle.errors import InputError, ServiceError
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import newest_puzzle
from bskywordle.game.words import word_index
from bskywordle.jobs.options import PAUSE_SECONDS
from bskywordle.phrases import counted, puzzle_list
from bskywordle.progress import notify, track, warn
from bskywordle.store import Store, transaction
from bskywordle.store.answers import load_answers, save_answers
from bskywordle.store.bookmarks import load_bookmark, save_bookmark
from bskywordle.store.solves import Solve, load_solve, record_solve, unchecked_puzzles

_NYT = "nyt"
_CHECKING = Patience(3, 10.0)  # The result is already stored, and the next run will ask again.
_MAX_EARLIER_CHECKS_PER_RUN = 30
_ANSWERS_PER_SOLVE = 60
_BOOKMARK = "answers_unpublished"


class Checker:
    """Checks stored results. It never fails a job, and asks no more once the endpoint is down."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._asked: set[int] = set()
        self._down = False

    def check(self, solve: Solve) -> Solve:
        """A stored solve, checked if the answer can be had."""
        if solve.id is None or solve.correct is not None:
            return solve
        self.learn([solve.puzzle])
        return load_solve(self._store, solve.id)

    def check_earlier(self) -> list[Solve]:
        """Check the records that earlier runs had to leave unchecked, and return them."""
        waiting = [puzzle for puzzle in unchecked_puzzles(self._store) if puzzle not in self._asked]
        self.learn(turn := waiting[:_MAX_EARLIER_CHECKS_PER_RUN])
        records = (record_solve(self._store, puzzle) for puzzle in turn)
        if solves := [solve for solve in records if solve and solve.correct is not None]:
            right = sum(bool(solve.correct) for solve in solves)
            notify(f"Checked {counted(len(solves), 'earlier result')}: {right:,} right.")
        return solves

    def learn(self, puzzles: Sequence[int]) -> None:
        """Fetch these answers, each once in a run."""
        puzzles = [n for n in puzzles if n <= newest_puzzle() and n not in self._asked]
        if puzzles and not self._down:
            time.sleep(PAUSE_SECONDS if self._asked else 0)
            self._asked.update(puzzles)
            try:
                Synced().fetch(self._store, puzzles, PAUSE_SECONDS, _CHECKING)
            except (ServiceError, InputError) as error:
                self._down = True
                warn(f"{error} A later run will check what is unchecked.")


@dataclass(frozen=True, slots=True)
class AnswersImport:
    answers: int
    changed: int
    """How many were new to the store, or differed from what it had."""
    overwritten: int
    """How many took the place of another word."""
    conflicts: list[int]
    """The puzzles that kept the NYT's word, and not the file's."""
    problems: int


def import_answers(store: Store, path: Path, replace: bool = False) -> AnswersImport:
    """Store a file's answers. They take the place of the NYT's only with `replace`."""
    from bskywordle.collectors.files.answers import read_answers
    from bskywordle.collectors.files.report import ReadReport

    report = ReadReport()
    answers = read_answers(path, report)
    report.warn()
    with transaction(store):
        before = load_answers(store)
        official = {} if replace else load_answers(store, _NYT)
        fitted = {each.puzzle: _fitted_to(official.get(each.puzzle), each) for each in answers}
        changed = save_answers(store, filter(None, fitted.values()), "file")
        after = load_answers(store)
    # A second accepted word that is merely added overwrites nothing.
    overwritten = [
        puzzle
        for puzzle, old in before.items()
        if old.word != after[puzzle].word
        or old.alternative not in (None, after[puzzle].alternative)
    ]
    if overwritten:
        warn(
            f"This changed {counted(len(overwritten), 'answer')} that the store already had: "
            f"{puzzle_list(overwritten)}. Solves are now checked against the new words."
        )
    if conflicts := sorted(puzzle for puzzle, answer in fitted.items() if answer is None):
        warn(
            f"The file disagrees with the NYT about {puzzle_list(conflicts)}. The NYT's words were "
            "kept. Check the file's numbers, or add --replace to use its words."
        )
    return AnswersImport(len(answers), changed, len(overwritten), conflicts, report.problem_count)


def _fitted_to(official: Answer | None, answer: Answer) -> Answer | None:
    """`answer` with the NYT's word first, or None if it lacks that word."""
    if official is None or official.word == answer.word:
        return answer
    if official.word == answer.alternative:
        return Answer(answer.puzzle, official.word, answer.word)
    return None


@dataclass(slots=True)
class Synced:
    known_before: int = 0
    added: int = 0
    unpublished: list[int] = field(default_factory=list)

    def fetch(self, store: Store, puzzles: Iterable[int], pause: float, patience: Patience) -> None:
        """Store each puzzle's answer as it comes."""
        from bskywordle.collectors.nyt import Nyt

        with Nyt(patience) as nyt:
            for index, puzzle in enumerate(puzzles):
                time.sleep(pause if index else 0)
                if (word := nyt.word(puzzle)) and word in word_index():
                    save_answers(store, [Answer(puzzle, word)], _NYT)
                    self.added += 1
                    continue
                self.unpublished.append(puzzle)
                if word:
                    (notify if patience is BRIEF else warn)(
                        f"The NYT's answer to puzzle {puzzle} is not an allowed word, so it is not "
                        "stored. If the game has added words, upgrade bskywordle."
                    )


def sync_answers(
    store: Store, puzzles: range, pause: float = PAUSE_SECONDS, replace: bool = False
) -> Synced:
    """Fetch the missing answers, newest first. With `replace`, those from files count as such."""
    known = load_answers(store, _NYT if replace else None)
    missing = [puzzle for puzzle in reversed(puzzles) if puzzle not in known]
    done = Synced(known_before=len(puzzles) - len(missing))
    try:
        if missing:
            description = f"Fetching {counted(len(missing), 'answer')}"
            done.fetch(store, track(missing, description), pause, PATIENT)
    except ServiceError as error:
        raise ServiceError(f"{error} {counted(done.added, 'new answer')} stored so far.") from None
    return done


def sync_next(store: Store, today: int, seconds: float) -> int:
    """Fetch the newest missing answers before `today`, and count them.

    A day that had none waits until all the others have had their turn.
    """
    missing = set(range(today)).difference(load_answers(store))
    waiting = missing.difference(load_bookmark(store, _BOOKMARK) or ()) or missing
    turn = sorted(waiting, reverse=True)[:_ANSWERS_PER_SOLVE]
    done, deadline = Synced(), time.monotonic() + seconds
    done.fetch(store, (puzzle for puzzle in turn if time.monotonic() < deadline), 0, BRIEF)
    save_bookmark(store, _BOOKMARK, [*(missing - waiting), *done.unpublished])
    return done.added
