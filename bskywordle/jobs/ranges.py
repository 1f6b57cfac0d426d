"""Doing one job for each puzzle of a range: it goes on after a failure, and resumes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bskywordle.errors import BskywordleError, EmptyDayError, ExitCode, NoDataError, ServiceError
from bskywordle.phrases import counted
from bskywordle.progress import notify, track, warn
from bskywordle.store import Store
from bskywordle.store.bookmarks import load_bookmark, save_bookmark

Report = dict[str, Any]

_MAX_CONSECUTIVE_OUTAGES = 3


@dataclass(slots=True)
class RangeRun:
    results: list[Report] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    empty: dict[int, EmptyDayError] = field(default_factory=dict)
    failed: dict[int, BskywordleError] = field(default_factory=dict)
    not_tried: list[int] = field(default_factory=list)

    @property
    def exit_code(self) -> ExitCode:
        """That of the gravest failure: an outage outranks a puzzle that has no shares."""
        return max((error.exit_code for error in self.failed.values()), default=ExitCode.OK)

    def require_shares(self, puzzles: range) -> None:
        """Count it as a failure where one of these puzzles was empty."""
        for puzzle in [puzzle for puzzle in self.empty if puzzle in puzzles]:
            self.failed[puzzle] = self.empty.pop(puzzle)

    def report(self) -> Report:
        failed = [
            {"puzzle": puzzle, "error": str(error), "exit_code": int(error.exit_code)}
            for puzzle, error in self.failed.items()
        ]
        return {
            "results": self.results,
            "skipped": self.skipped,
            "empty": sorted(self.empty),
            "failed": failed,
            "not_tried": self.not_tried,
        }


def run_range(
    store: Store,
    puzzles: Sequence[int],
    work: Callable[[int], Report | None],
    name: str | None,
    skip: Callable[[int], bool] = lambda puzzle: False,
    outages: Mapping[int, BskywordleError] = {},
) -> RangeRun:
    """Call `work` for each puzzle. A run that is cut short is resumed by the next of its `name`.

    Work that finds nothing to do returns None. Work that has a result in spite of an outage adds
    that to `outages`, and the puzzle then counts as failed too. The name is stored data: it holds
    the `repr` of `Budget` and `Decoding`, which a test pins. With no name, nothing is kept.
    """
    bookmark = name and f"range {puzzles[0]}-{puzzles[-1]} {name}"
    if done := set((bookmark and load_bookmark(store, bookmark)) or ()):
        notify(f"Resuming: an unfinished run has done {counted(len(done), 'puzzle')}.")
    run = RangeRun(skipped=[puzzle for puzzle in puzzles if puzzle in done or skip(puzzle)])
    waiting = [puzzle for puzzle in puzzles if puzzle not in run.skipped]
    in_a_row = 0
    description = f"Working through {counted(len(waiting), 'puzzle')}"
    for place, puzzle in enumerate(track(waiting, description), start=1):
        progress = f"Puzzle {puzzle} ({place:,} of {len(waiting):,})"
        try:
            if report := work(puzzle):
                run.results.append(report)
            else:
                run.skipped.append(puzzle)
        except EmptyDayError as error:
            in_a_row = 0
            run.empty[puzzle] = error
            notify(f"{progress}: empty.")
        except NoDataError as error:
            run.failed[puzzle] = error
            notify(f"{progress}: no shares.")
        except ServiceError as error:
            run.failed[puzzle] = error
            warn(f"{progress}: {error}")
            in_a_row += 1
        else:
            if puzzle in outages:
                run.failed[puzzle] = outages[puzzle]
                in_a_row += 1
            else:
                in_a_row = 0
                done.add(puzzle)
                _remember(store, bookmark, done)
                notify(f"{progress}: done.")
        if in_a_row == _MAX_CONSECUTIVE_OUTAGES:
            run.not_tried = waiting[place:]
            break
    else:
        _remember(store, bookmark, set())
    run.results.sort(key=lambda report: report["puzzle"])
    return run


def _remember(store: Store, bookmark: str | None, done: set[int]) -> None:
    if bookmark:
        save_bookmark(store, bookmark, sorted(done) or None)
