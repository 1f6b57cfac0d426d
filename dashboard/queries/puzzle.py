"""One puzzle's solve as a reader may see it, and the evidence behind it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from bskywordle.dashboard.queries.history import SolveSummary, to_summary
from bskywordle.features.classic import impossible_patterns
from bskywordle.features.crowd import gather
from bskywordle.game.shares import Share
from bskywordle.jobs.solve.crowd import true_answer_rank
from bskywordle.jobs.solve.replay import (
    MAX_REPLAYED_PLAYERS,
    DecodeInputs,
    replay_frames,
    solved_shares,
    stored_inputs,
)
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.explaining import (
    MASKED,
    GridReading,
    Guess,
    KnownOpener,
    Separator,
    Standing,
    agreed_opener,
    guesses_behind_grid,
    guesses_behind_patterns,
    known_openers,
    separating_patterns,
)
from bskywordle.models.habits.habit import Habit
from bskywordle.store import Store
from bskywordle.store.rankings import Ranked
from bskywordle.store.shares import crowd_sizes
from bskywordle.store.solves import (
    LiveWords,
    Solve,
    SolveDetails,
    live_elsewhere,
    live_words,
    load_details,
    record_solves,
    trial_solves,
    withhold,
)

MAX_CANDIDATES = 8
"""How many leaders a page shows."""


@dataclass(frozen=True, slots=True)
class SolveView:
    """A solve with its crowd. A hidden one has no candidates, whose features give words away."""

    summary: SolveSummary
    details: SolveDetails
    shares: tuple[Share, ...]
    """Those that the solve used, as far as the store still has them."""

    @property
    def has_its_crowd(self) -> bool:
        """Whether `shares` are exactly those that the solve used."""
        if len(self.shares) != self.summary.grids_used:
            return False
        return gather(self.shares).pattern_counts() == self.details.pattern_counts

    def without_words(self) -> "SolveView":
        details = replace(self.details, candidates=[], second_answer=None, ranking=None)
        return SolveView(self.summary.without_words(), details, self.shares)


@dataclass(frozen=True, slots=True)
class SeenPattern:
    pattern: str
    count: int
    guesses: Sequence[Guess] = ()
    fits: bool = True
    """Whether some guess gives it against the decoded word."""
    rules_out: bool = False
    """Whether no guess gives it against the word that is compared."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """Works out why a stored solve chose its word, with the solve's own model and crowd."""

    solve: Solve
    details: SolveDetails
    inputs: DecodeInputs
    missed: Ranked | None
    """On a wrong day, where the solve put the true answer."""
    withheld: Collection[str]
    """The words of other puzzles that are live. No result of this class has one."""
    habits: Mapping[str, Habit]
    """The habits that the explanation may use. The replay uses the solve's in any case."""

    def patterns(self, other: str | None) -> list[SeenPattern]:
        """The patterns seen: first those that rule out `other`, and then the commonest."""
        counts, answer = self.details.pattern_counts, self.solve.answer
        shares, model = self.inputs.shares, self.inputs.model
        guesses = guesses_behind_patterns(list(counts), answer, model=model, crowd=shares)
        misfits = impossible_patterns(answer, counts)
        against = impossible_patterns(other, counts) if other else []
        found = [
            SeenPattern(
                pattern,
                count,
                self._shown(guesses[pattern]),
                fits=pattern not in misfits,
                rules_out=pattern in against,
            )
            for pattern, count in counts.items()
        ]
        return sorted(found, key=lambda one: (not one.rules_out, -one.count, one.pattern))

    def separators(self, other: str, count: int) -> list[Separator]:
        shares, model = self.inputs.shares, self.inputs.model
        return [
            replace(one, guesses=tuple(word for word in one.guesses if word not in self.withheld))
            for one in separating_patterns(
                shares, self.solve.answer, other, count, model, habits=self.habits
            )
        ]

    def known_openers(self, other: str) -> list[KnownOpener]:
        shares, model = self.inputs.shares, self.inputs.model
        found = known_openers(shares, self.habits, self.solve.answer, other, model)
        return [one for one in found if one.opener not in self.withheld]

    def shared_opener(self, answer: str) -> str | None:
        opener = agreed_opener(self.inputs.shares, answer, self.inputs.model)
        return MASKED if opener in self.withheld else opener

    def game(self, share: Share, answer: str) -> GridReading | None:
        shares, model = self.inputs.shares, self.inputs.model
        game = guesses_behind_grid(share, answer, model=model, crowd=shares, habits=self.habits)
        return game and replace(game, rows=tuple(map(self._shown, game.rows)))

    def replay(self) -> list[Standing]:
        return replay_frames(self.solve, self.details, self.inputs, self.withheld)

    def _shown(self, guesses: Sequence[Guess]) -> tuple[Guess, ...]:
        return tuple(guess for guess in guesses if guess.word not in self.withheld)


def to_view(
    solve: Solve,
    details: SolveDetails,
    shares: Sequence[Share],
    spoilers: Spoilers,
    live: LiveWords,
) -> SolveView:
    """It takes a solve that was never stored too."""
    solve, details = withhold(solve, details, live)
    view = SolveView(to_summary(solve, spoilers, live), details, tuple(shares))
    return view.without_words() if view.summary.hidden else view


def load_view(store: Store, solve: Solve, spoilers: Spoilers) -> SolveView:
    details = load_details(store, solve)
    shares = solved_shares(store, solve, details)
    return to_view(solve, details, shares, spoilers, live_words(store))


def load_trials(store: Store, solve: Solve, spoilers: Spoilers) -> list[SolveSummary]:
    trials = trial_solves(store, solve.puzzle, solve.simulated)
    return [to_summary(trial, spoilers, live_words(store)) for trial in trials]


def load_explanation(
    store: Store, solve: Solve, details: SolveDetails, players: bool
) -> Explanation:
    """Without `players`, nothing but the replay's probabilities depends on anyone's habits."""
    missed = None
    if solve.correct is False and solve.true_answer:
        missed = true_answer_rank(store, solve) or Ranked(solve.true_answer, None, None, True)
    withheld = live_elsewhere(solve, live_words(store)) - {solve.answer, solve.true_answer}
    inputs = stored_inputs(store, solve, details, None if players else MAX_REPLAYED_PLAYERS)
    return Explanation(solve, details, inputs, missed, withheld, inputs.habits if players else {})


def neighbours(solves: Sequence[Solve], solve: Solve) -> tuple[int | None, int | None]:
    """The nearest solved puzzles before and after this one, of the same kind."""
    peers = [one.puzzle for one in solves if one.simulated == solve.simulated]
    before = max((puzzle for puzzle in peers if puzzle < solve.puzzle), default=None)
    return before, min((puzzle for puzzle in peers if puzzle > solve.puzzle), default=None)


def page_inputs(store: Store) -> dict[tuple[int, bool], str]:
    """For each record, a text that changes when its page does. It has no live puzzle's word."""
    solves, live, spoilers = record_solves(store), live_words(store), Spoilers()
    sizes = {simulated: crowd_sizes(store, simulated) for simulated in (False, True)}

    def inputs(solve: Solve) -> tuple[object, ...]:
        view = to_view(solve, load_details(store, solve), (), spoilers, live)
        shown = replace(view.details, candidates=view.details.candidates[:MAX_CANDIDATES])
        size = sizes[solve.simulated].get(solve.puzzle)
        return (
            view.summary,
            shown,
            size,
            load_trials(store, solve, spoilers),
            neighbours(solves, solve),
        )

    return {(solve.puzzle, solve.simulated): repr(inputs(solve)) for solve in solves}


def seen_patterns(details: SolveDetails) -> list[SeenPattern]:
    """The patterns seen, commonest first, with nothing that tells of a word."""
    counts = sorted(details.pattern_counts.items(), key=lambda item: (-item[1], item[0]))
    return [SeenPattern(pattern, count) for pattern, count in counts]
