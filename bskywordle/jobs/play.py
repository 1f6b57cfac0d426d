"""What the playing tools take from the store and from files: past answers, and a crowd."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bskywordle.arrays import Floats
from bskywordle.game.answers import words_of
from bskywordle.game.patterns import WORD_LENGTH
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.phrases import counted
from bskywordle.play import Review, Turn, prior_from, puzzle_prior, review_game
from bskywordle.store import Store
from bskywordle.store.answers import answers_before, load_answers
from bskywordle.store.shares import stored_crowd, stored_groups

if TYPE_CHECKING:
    from bskywordle.jobs.solve.crowd import Day

_SYNC_HINT = "Earlier answers make the odds better. Run `bskywordle answers sync` once to get them."


@dataclass(frozen=True, slots=True)
class CrowdSource:
    grids_used: int
    simulated: bool
    misfit: float
    """The chance that no word explains the crowd. That much weight stays with the prior."""


@dataclass(frozen=True, slots=True, eq=False)
class PuzzlePrior:
    puzzle: int
    weights: Floats = field(repr=False)
    crowd: CrowdSource | None = None
    sync_hint: str | None = None

    @property
    def source(self) -> str | None:
        """The crowd that it was weighed by, in words."""
        if not (crowd := self.crowd):
            return None
        grids = counted(crowd.grids_used, "simulated grid" if crowd.simulated else "grid")
        doubt = " They probably fit no word, so they count for little." * (crowd.misfit > 0.5)
        return f"Weighed by {grids} of Wordle {self.puzzle}.{doubt}"


def prior_with_history(store: Store, puzzle: int, spoilers: Spoilers) -> PuzzlePrior:
    """The fitted prior. It knows no hidden answer, whose low chance would give it away."""
    past = answers_before(store, puzzle)
    weights = puzzle_prior(puzzle, spoilers.allowed(past))
    return PuzzlePrior(puzzle, weights, sync_hint=_SYNC_HINT if len(past) < puzzle / 2 else None)


def stored_crowd_prior(store: Store, puzzle: int, spoilers: Spoilers) -> PuzzlePrior:
    """The decoder's probabilities from a puzzle's public crowd, or else a chat's, if it has one."""
    from bskywordle.jobs.solve.crowd import Day

    crowds = [(group, *stored_crowd(store, puzzle, group)) for group in stored_groups(store)]
    days = [Day(shares, simulated=fake, group=group) for group, shares, fake in crowds if shares]
    if not days:
        return prior_with_history(store, puzzle, spoilers)
    return _decoded(store, min(days, key=lambda day: day.simulated), spoilers)


def file_crowd_prior(
    store: Store, paths: Sequence[Path], puzzle: int | None, today: int, spoilers: Spoilers
) -> PuzzlePrior:
    """The same from files, of which nothing is stored."""
    from bskywordle.jobs.solve.from_files import default_puzzle, read_crowds

    crowds = read_crowds(paths, None if puzzle is None else range(puzzle, puzzle + 1)).placed(store)
    day = crowds.day(default_puzzle(crowds, today) if puzzle is None else puzzle)
    return _decoded(store, day, spoilers)


def _decoded(store: Store, day: "Day", spoilers: Spoilers) -> PuzzlePrior:
    from bskywordle.jobs.solve.crowd import Decoding, decode_day

    prior = prior_with_history(store, day.shares[0].puzzle, spoilers)
    answers = spoilers.allowed(answers_before(store, prior.puzzle))
    result = decode_day(store, day, Decoding(), answers).result
    decoded = prior_from(dict(result.features.select("word", "probability").iter_rows()))
    crowd = CrowdSource(result.grids_used, day.simulated, result.misfit or 0.0)
    weights = (1 - crowd.misfit) * decoded + crowd.misfit * prior.weights
    return replace(prior, weights=weights, crowd=crowd)


def review_with_history(
    store: Store,
    guesses: Sequence[str | Turn],
    answer: str | None,
    spoilers: Spoilers,
    *,
    puzzle: int | None,
    today: int,
    hard_mode: bool = False,
    all_words: bool = False,
) -> Review:
    """Review a game from the prior that advice has for its puzzle.

    With no `puzzle`, an old answer means that day's game, unless the guesses followed today's
    advice more often: then the answer is a repeat.
    """
    known = {n: one for n, one in load_answers(store).items() if not spoilers.hides(n)}
    last = answer or (guesses[-1] if guesses else "")
    word = (last if isinstance(last, str) else last.guess).strip()[:WORD_LENGTH].lower()
    old = max((n for n, one in known.items() if one.accepts(word)), default=today)
    options = {"hard_mode": hard_mode, "all_words": all_words}
    reviews = [
        review_game(guesses, answer, puzzle=day, past_answers=words_of(known), **options)
        for day in (dict.fromkeys([old, today]) if puzzle is None else [puzzle])
    ]
    return max(reviews, key=lambda game: sum(turn.guess == turn.best_guess for turn in game.turns))
