"""The counts, problems and unused grids of the files that were read."""

from collections import Counter
from dataclasses import dataclass, field, replace

from bskywordle.game.shares import REJECTION_MEANINGS, Rejection
from bskywordle.phrases import counted
from bskywordle.progress import warn

_MAX_PROBLEMS_KEPT = 10
_MAX_UNUSED_KEPT = 20_000
_MAX_UNUSED_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    place: str
    """Such as `line 12`, or `row 12` in a format that has no lines."""
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Unused:
    """A game or a grid that gave no share."""

    reason: Rejection
    place: str
    player: str | None
    text: str
    puzzle: int | None
    """The puzzle in its header or, failing that, the puzzle of the day that it was sent."""


@dataclass(slots=True)
class ReadReport:
    """Filled in while records stream out. One report may cover several files."""

    posts: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    """The first few problems; `problem_count` counts them all."""
    problem_count: int = 0
    unused: list[Unused] | None = None
    """Filled in only if it starts as a list."""

    def list_unused(self, game: Unused) -> None:
        if self.unused is not None and len(self.unused) < _MAX_UNUSED_KEPT:
            self.unused.append(replace(game, text=game.text[:_MAX_UNUSED_LENGTH]))

    def note(self, problem: Problem) -> None:
        self.problem_count += 1
        if len(self.problems) < _MAX_PROBLEMS_KEPT:
            self.problems.append(problem)

    def reject(self, reason: Rejection, problem: Problem | None = None) -> None:
        """Count a post that gave no share."""
        self.posts += 1
        self.rejected[reason] += 1
        if problem:
            self.note(problem)

    def warnings(self) -> list[str]:
        more = self.problem_count - len(self.problems)
        return [*map(str, self.problems), *([f"and {counted(more, 'more problem')}."] * (more > 0))]

    def first_problem(self) -> str:
        """The first problem in brackets, to follow a file's name in a message."""
        return "".join(f" ({problem.place}: {problem.cause})" for problem in self.problems[:1])

    def warn(self) -> None:
        for warning in self.warnings():
            warn(warning)

    def why_no_shares(self) -> str:
        if self.rejected[Rejection.LOST_EMOJI]:
            return (
                "Found no Wordle shares: their emoji were destroyed by a legacy text encoding. "
                "Save the original again as UTF-8 (in Excel, 'CSV UTF-8')."
            )
        if self.posts and self.rejected[Rejection.NO_GRID] == self.posts:
            return (
                "Found no Wordle shares: every score is there without its grid. If a legacy text "
                "encoding dropped the emoji, save the original again as UTF-8."
            )
        reasons = "; ".join(
            f"{REJECTION_MEANINGS[reason]}: {count:,}"
            for reason, count in self.rejected.most_common()
        )
        where = f" in {counted(self.posts, 'post')} ({reasons})" if reasons else ""
        return (
            f"Found no Wordle shares{where}. A share is a line such as 'Wordle 1,575 3/6' "
            "followed by its rows of tiles."
        )
