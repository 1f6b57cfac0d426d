"""The solve job from end to end: collect, decode, store, and only then check."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import TYPE_CHECKING

from bskywordle.collectors.config import STREAM_RETENTION
from bskywordle.errors import BskywordleError, EmptyDayError, NoDataError
from bskywordle.game.calendar import is_live
from bskywordle.jobs.answers import Checker
from bskywordle.jobs.options import MIN_GRIDS, Budget, Source
from bskywordle.jobs.ranges import RangeRun, Report, run_range
from bskywordle.jobs.record import chosen_group, missed_puzzles, provisional_puzzles
from bskywordle.jobs.solve.crowd import Day, Decoded, Decoding, Outcome, decode_day, solve_day
from bskywordle.jobs.solve.early_stop import EarlyStop
from bskywordle.jobs.solve.from_files import FileCrowds
from bskywordle.jobs.solve.printed import explain_outcome, outcome_report
from bskywordle.phrases import counted, puzzle_list
from bskywordle.progress import notify, warn
from bskywordle.store import Store, open_store
from bskywordle.store.answers import answers_before
from bskywordle.store.shares import (
    add_shares,
    crowd_sizes,
    load_crowd,
    real_crowd_size,
    stored_crowd,
)
from bskywordle.store.solves import (
    Solve,
    current_solve,
    make_final,
    record_solve,
    solved_puzzles,
)

if TYPE_CHECKING:
    from bskywordle.jobs.collect.run import Collector

_MAX_COLLECTED_DAYS_PER_CATCH_UP = 30
_DAYS_OF_HABITS = 30
_DAYS_AHEAD = 2
_PATIENCE = timedelta(days=7)
"""How long a provisional solve waits for a source that reaches any day."""


@dataclass(frozen=True, slots=True)
class Plan:
    """The user's choices for a run of `solve`."""

    puzzles: range
    decoding: Decoding = field(default_factory=Decoding)
    files: FileCrowds | None = None
    group: str | None = None
    offline: bool = False
    source: Source = Source.AUTO
    budget: Budget = field(default_factory=Budget)
    min_grids: int | None = MIN_GRIDS
    """None never stops collecting early."""
    min_probability: float | None = None
    skip_solved: bool = False
    catch_up_to: int | None = None
    """Today's puzzle, to solve the unfinished days before it as well."""
    replace: bool = False
    spoilers: bool = True

    def falls_short(self, probability: float | None) -> bool:
        """Whether a result is under `min_probability`. One with no probability cannot meet it."""
        return bool(self.min_probability) and (probability or 0) < (self.min_probability or 0)


@contextmanager
def solver(store: Store, plan: Plan) -> Iterator["Solver"]:
    with ExitStack() as stack:
        collector = None
        if plan.files is not None:
            files = plan.files.placed(store, plan.group, settle=True)
            plan = replace(plan, files=files, group=files.group)
        elif plan.offline or plan.group is not None:
            plan = replace(plan, group=chosen_group(store, plan.group))
        else:
            from bskywordle.jobs.collect.run import Collector

            collector = stack.enter_context(Collector(store, plan.source, plan.budget))
        yield Solver(store, plan, collector, stack.enter_context(ThreadPoolExecutor(_DAYS_AHEAD)))


class Solver:
    def __init__(
        self, store: Store, plan: Plan, collector: "Collector | None", threads: ThreadPoolExecutor
    ) -> None:
        self._store, self._plan, self._collector, self._threads = store, plan, collector, threads
        self._ahead: dict[int, Future[tuple[Day, Decoded]]] = {}
        self._checker = None if plan.offline else Checker(store)
        self.solves: list[Solve] = []
        """Those of this run."""
        self.outages: dict[int, BskywordleError] = {}
        """The failures that left a solve of this run provisional."""
        self.unfinished = self._reachable_unfinished_days()
        self._to_solve = {day for day in (*plan.puzzles, *self.unfinished) if not self._skips(day)}
        if collector:
            collector.expect(self._to_solve)

    def solve(self, puzzle: int) -> Outcome:
        return self._solve(self._gather(puzzle))

    def solve_all(self) -> RangeRun:
        """The unfinished days come last, so that an outage among them cannot cost the others."""
        puzzles = self._plan.puzzles
        run = run_range(
            self._store,
            [*puzzles, *self.unfinished],
            self._solve_and_report,
            self._bookmark_name(),
            lambda puzzle: puzzle not in self._to_solve,
            self.outages,
        )
        # Today's puzzle must have shares on Bluesky, and some day must in a file or the store.
        found_none = not (run.results or run.skipped)
        needs_shares = len(puzzles) == 1 if self._collector else found_none
        if needs_shares:
            run.require_shares(puzzles)
        return run

    def check_earlier(self) -> list[Solve]:
        return self._checker.check_earlier() if self._checker else []

    def _reachable_unfinished_days(self) -> list[int]:
        """The days that have no final solve, and whose shares this run can get."""
        store, plan = self._store, self._plan
        if plan.catch_up_to is None:
            return []
        at_hand = set(plan.files.sizes if plan.files else crowd_sizes(store, group=plan.group))
        if plan.group:
            missed = at_hand - solved_puzzles(store, plan.group)
        else:
            missed = set(missed_puzzles(store, plan.catch_up_to))
        waiting = (day for day in provisional_puzzles(store, plan.group) if day < plan.catch_up_to)
        days = sorted(missed.union(waiting).difference(plan.puzzles))
        collectable = [day for day in days if self._collector and self._collector.can_reach(day)]
        now = set(collectable[-_MAX_COLLECTED_DAYS_PER_CATCH_UP:])
        now |= at_hand.intersection(days).difference(collectable)
        if later := set(collectable) - now:
            notify(f"The next runs will catch up on {puzzle_list(later)}.")
        if lost := missed.intersection(days) - now - later:
            notify(f"Cannot catch up on {puzzle_list(lost)}: this run has no source for them.")
        return sorted(now)

    def _bookmark_name(self) -> str | None:
        """A run resumes only with the same choices, and not from a file, which may have changed."""
        plan = self._plan
        if plan.files is not None or plan.catch_up_to:
            return None
        source = self._collector.name if self._collector else "offline"
        flags = " no-habits" * (not plan.decoding.habits) + " replace" * plan.replace
        return f"solve {source} {plan.decoding}{flags}" + f" of {plan.group}" * bool(plan.group)

    def _skips(self, puzzle: int) -> bool:
        if not self._plan.skip_solved:
            return False
        solve = record_solve(self._store, puzzle, group=self._plan.group)
        return solve is not None and not self._plan.falls_short(solve.probability)

    def _solve_and_report(self, puzzle: int) -> Report | None:
        self._decode_ahead(puzzle)
        ahead = self._ahead.pop(puzzle, None)
        day, decoded = ahead.result() if ahead else (self._gather(puzzle), None)
        if puzzle in self.unfinished or self._plan.skip_solved:
            solve = current_solve(self._store, puzzle, day.simulated, day.group)
            closed = not (is_live(puzzle) or day.cut_short)
            if solve and solve.provisional and closed and len(day.shares) <= solve.grids_used:
                make_final(self._store, solve)
                notify(f"Puzzle {puzzle} got no more grids, so its solve is final as it stands.")
                return None
        return outcome_report(explain_outcome(self._solve(day, decoded), self._plan.spoilers))

    def _decode_ahead(self, puzzle: int) -> None:
        """Start on the next stored days. Offline, no solve changes what a later one knows."""
        plan = self._plan
        if not plan.offline or plan.files is not None or plan.group or not self.solves:
            return  # The first decode builds the tables, and a chat's days share their inferences.

        def decoded(later: int) -> tuple[Day, Decoded]:
            with open_store() as store:
                day = _stored_day(store, later, None)
                return day, decode_day(store, day, plan.decoding)

        for later in self._to_solve.intersection(range(puzzle, puzzle + _DAYS_AHEAD + 1)):
            self._ahead[later] = self._ahead.get(later) or self._threads.submit(decoded, later)

    def _solve(self, day: Day, decoded: Decoded | None = None) -> Outcome:
        plan, puzzle, patience = self._plan, day.shares[0].puzzle, self._patience(day)
        outcome = solve_day(self._store, day, plan.decoding, plan.replace, patience, decoded)
        if day.outage and outcome.solve.provisional:
            self.outages[puzzle] = day.outage
        if self._checker:
            outcome = replace(outcome, solve=self._checker.check(outcome.solve))
        self.solves.append(outcome.solve)
        return outcome

    def _patience(self, day: Day) -> timedelta:
        """How long the crowd can grow once its day is over. Nothing collects a chat's grids."""
        if day.group or day.simulated:
            return timedelta()
        a_week_older = day.shares[0].puzzle - _PATIENCE.days
        lasting = self._collector and self._collector.can_reach(a_week_older)
        return _PATIENCE if lasting else STREAM_RETENTION

    def _gather(self, puzzle: int) -> Day:
        if self._plan.files is not None:
            return self._from_files(self._plan.files, puzzle)
        if self._collector:
            return self._collected(self._collector, puzzle)
        return _stored_day(self._store, puzzle, self._plan.group)

    def _from_files(self, files: FileCrowds, puzzle: int) -> Day:
        try:
            add_shares(self._store, files.crowd(puzzle).records)
        except NoDataError as error:
            raise EmptyDayError(str(error)) from None
        return files.day(puzzle)

    def _collected(self, collector: "Collector", puzzle: int) -> Day:
        store, plan = self._store, self._plan
        if not collector.can_reach(puzzle) and (shares := load_crowd(store, puzzle)):
            stored = counted(len(shares), "share")
            notify(f"No source reaches puzzle {puzzle}. Solving from the store's {stored}.")
            return Day(shares)
        early_stop = EarlyStop(
            store, puzzle, plan.decoding, plan.min_grids, plan.min_probability, plan.spoilers
        )
        tally = collector.collect(early_stop)
        shares = load_crowd(store, puzzle)
        if tally.error:
            stored = counted(len(shares), "share")
            warn(f"{tally.error} Solving from the {stored} of puzzle {puzzle} in the store.")
        if self._checker and plan.decoding.habits:
            self._checker.learn(self._days_that_teach_habits(puzzle))
        rejected = tally.rejected_for(puzzle)
        return Day(shares, rejected, cut_short=tally.cut_short, outage=tally.error)

    def _days_that_teach_habits(self, puzzle: int) -> list[int]:
        """The last days that have shares and no answer. One to be solved is checked afterwards."""
        days = set(range(puzzle - _DAYS_OF_HABITS, puzzle)).difference(self._to_solve)
        days.difference_update(answers_before(self._store, puzzle))
        return [day for day in sorted(days, reverse=True) if real_crowd_size(self._store, day)]


def _stored_day(store: Store, puzzle: int, group: str | None) -> Day:
    shares, simulated = stored_crowd(store, puzzle, group)
    if shares:
        return Day(shares, simulated=simulated, group=group)
    if group:
        raise EmptyDayError(
            f"The chat {group} has no shares of puzzle {puzzle}. Import a newer export of it."
        )
    raise EmptyDayError(
        f"The store has no public shares of puzzle {puzzle}. Leave out --offline to collect "
        "some, name a chat with --group, or use --from FILE."
    )
