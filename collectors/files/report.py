"""What a reader met on its way through a file."""

from collections import Counter
from dataclasses import dataclass, field

from bskywordle.game.shares import REJECTION_MEANINGS, Rejection
from bskywordle.phrases import counted
from bskywordle.terminal import warn

_PROBLEMS_KEPT = 10


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    place: str
    """Such as `line 12`, or `row 12` in a format that has no lines."""
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.cause}"


@dataclass(slots=True)
class ReadReport:
    """Filled in while records stream out. One report may cover several files."""

    posts: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    """The first few problems; `problem_count` counts them all."""
    problem_count: int = 0

    def note(self, problem: Problem) -> None:
        self.problem_count += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(problem)

    def reject(self, problem: Problem) -> None:
        self.rejected[Rejection.UNREADABLE] += 1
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
