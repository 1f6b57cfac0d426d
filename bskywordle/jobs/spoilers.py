"""The one rule for spoilers, applied to a solve before any view sees it.

A hidden puzzle's own words are kept back. So is the second answer of the day beside it, which is
evidence about it. Nothing else is: if a live word were taken out of other days, the gap would
name it. So what is shown of a past day never depends on a live word.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import date

from bskywordle.game.calendar import is_live, puzzle_date
from bskywordle.game.offensive import is_offensive
from bskywordle.jobs.solve.grades import Grade, failed_features, grade_of
from bskywordle.store import Store
from bskywordle.store.solves import Solve, SolveDetails, load_details


def reveal_token(puzzle: int, simulated: bool) -> str:
    """Asking for a simulated puzzle's answer is not asking for the real one."""
    return f"{'s' if simulated else 'r'}{puzzle}"


@dataclass(frozen=True, slots=True)
class Spoilers:
    """Which puzzles are hidden from a reader. By default, the live ones."""

    hide_all: bool = False
    revealed: frozenset[str] = frozenset()
    """The `reveal_token` of each puzzle that the reader asked for."""
    hide_live: bool = True

    def revealing(self, puzzle: int, simulated: bool = False) -> "Spoilers":
        return replace(self, revealed=self.revealed | {reveal_token(puzzle, simulated)})

    def hides(self, puzzle: int, simulated: bool = False) -> bool:
        asked = reveal_token(puzzle, simulated) in self.revealed
        return not asked and (self.hide_all or (self.hide_live and is_live(puzzle)))

    def hides_neighbour(self, puzzle: int, simulated: bool = False) -> bool:
        return self.hides(puzzle - 1, simulated) or self.hides(puzzle + 1, simulated)

    def allowed(self, answers: Mapping[int, str]) -> dict[int, str]:
        """The answers that the reader may know, and that may therefore shape advice."""
        return {puzzle: word for puzzle, word in answers.items() if not self.hides(puzzle)}


@dataclass(frozen=True, slots=True, kw_only=True)
class SolveSummary(Solve):
    """A solve as a reader may see it. A word that is kept back is None."""

    answer: str | None  # type: ignore[assignment]
    grade: Grade
    failed_features: tuple[str, ...]
    kept_back: bool
    """Whether the rule took its words, and not a page that shows it behind a click."""

    @property
    def date(self) -> date:
        return puzzle_date(self.puzzle)

    @property
    def hidden(self) -> bool:
        return self.answer is None

    def without_words(self) -> "SolveSummary":
        return replace(self, answer=None, true_answer=None, runner_up=None, feature_picks={})


def keep_back(
    solve: Solve, details: SolveDetails, spoilers: Spoilers
) -> tuple[SolveSummary, SolveDetails]:
    """A solve and its details as the reader may see them. It need not be a stored one.

    A candidate that is kept back is left out, and the next moves up. So is an offensive word that
    an old release stored.
    """
    stray = neighbours_word(solve, details, spoilers)
    asked = reveal_token(solve.puzzle, solve.simulated) in spoilers.revealed
    hidden = spoilers.hides(solve.puzzle, solve.simulated) or (stray == solve.answer and not asked)

    def shown(word: str | None) -> str | None:
        own = word in (None, solve.answer, solve.true_answer)
        return None if hidden or (not own and (word == stray or is_offensive(word or ""))) else word

    candidates = [row for row in details.candidates if shown(row["word"])]
    values = {field.name: getattr(solve, field.name) for field in fields(Solve)}
    values["feature_picks"] = {name: shown(word) for name, word in solve.feature_picks.items()}
    if not hidden and not shown(solve.runner_up):
        row = candidates[1] if len(candidates) > 1 else {}
        values |= {"runner_up": row.get("word"), "runner_up_probability": row.get("probability")}
    summary = SolveSummary(
        **values, grade=grade_of(solve), failed_features=failed_features(solve), kept_back=hidden
    )
    second = details.second_answer
    second = second and second | {"word": shown(second["word"])}
    details = replace(details, candidates=candidates, second_answer=second, ranking=None)
    if hidden:
        return summary.without_words(), replace(details, shared_opener=None)
    return summary, details


def neighbours_word(solve: Solve, details: SolveDetails, spoilers: Spoilers) -> str | None:
    """Of two answers in one crowd, the one that may belong to a hidden day before or after."""
    if not details.second_answer or not spoilers.hides_neighbour(solve.puzzle, solve.simulated):
        return None
    second: str | None = details.second_answer["word"]
    return solve.answer if second and second == solve.true_answer else second


def summaries_of(store: Store, solves: Iterable[Solve], spoilers: Spoilers) -> list[SolveSummary]:
    """`keep_back` for stored solves. Details are loaded only where they can change the summary."""

    def details(solve: Solve) -> SolveDetails:
        day = solve.puzzle, solve.simulated
        matters = spoilers.hides_neighbour(*day) or is_offensive(solve.runner_up or "")
        needed = matters and not spoilers.hides(*day)
        return load_details(store, solve) if needed else SolveDetails([], {}, {})

    return [keep_back(solve, details(solve), spoilers)[0] for solve in solves]
