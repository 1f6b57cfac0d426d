"""The standings of the user's chats, and one player's profile. Hidden days give no word or grid."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from bskywordle.display import Column, Table
from bskywordle.errors import NoDataError
from bskywordle.game.answers import words_of
from bskywordle.game.calendar import newest_puzzle, puzzle_date
from bskywordle.game.shares import Grid, Share
from bskywordle.game.standings import (
    HeadToHead,
    Results,
    Scores,
    head_to_head,
    score_label,
    score_of,
    spread,
    standings,
)
from bskywordle.jobs.chats.players import Player
from bskywordle.jobs.spoilers import Spoilers
from bskywordle.models.explaining import guesses_behind_grid
from bskywordle.models.habits.habit import Habit
from bskywordle.models.habits.inferred_answers import infer_answers
from bskywordle.models.habits.learning import OpenerPeriod, learn_habits, opener_history
from bskywordle.models.registry import current_model
from bskywordle.phrases import percent, puzzle_list
from bskywordle.progress import activity
from bskywordle.store import Store
from bskywordle.store.answers import load_answers
from bskywordle.store.players import last_day, named_games

RECENT_GAMES = 8
_MIN_KNOWN_OPENER = 0.7
NO_PLAYERS = "No players yet. Import a chat that names its senders: `bskywordle import FILE`."
FEW_ANSWERS = "Openers are learnt from days whose answer is known. `bskywordle answers sync` helps."
SIMULATED = "Simulated players. No person played these games."
INFERRED = "The guesses are inferred from the colours, and may be wrong."
KEY = (
    "Mean is the guesses in won games. Margin is how many guesses more or fewer than the others on "
    "the same days, with a loss as 7. An opener marked ? is only the best guess."
)


@dataclass(frozen=True, slots=True)
class Standing:
    player: Player
    results: Results
    opener: str | None
    """The likeliest next opener, if any of the player's days has a known answer."""
    opener_probability: float | None

    @property
    def opener_is_known(self) -> bool:
        return (self.opener_probability or 0) >= _MIN_KNOWN_OPENER

    def figures(self) -> dict[str, str]:
        """The results as every view words them, by heading."""
        own = self.results
        return {
            "Games": f"{own.games:,}",
            "Wins": f"{own.wins:,}",
            "Mean": "-" if own.mean_guesses is None else f"{own.mean_guesses:.2f}",
            "Margin": "-" if own.against_others is None else f"{own.against_others:+z.2f}",
            "Streak": f"{own.current_streak:,}",
            "Longest": f"{own.longest_streak:,}",
        }

    def to_json(self) -> dict[str, Any]:
        who = {"name": self.player.name, "group": self.player.group}
        opener = {"opener": self.opener, "opener_probability": self.opener_probability}
        return who | asdict(self.results) | opener


@dataclass(frozen=True, slots=True)
class RecentGame:
    """A hidden day has only its puzzle and date: a known opener makes a grid or a score a hint."""

    puzzle: int
    date: str
    hidden: bool
    score: str | None = None
    rows: Grid | None = None
    guesses: tuple[str, ...] | None = None
    answer: str | None = None
    answer_is_decoded: bool = False


@dataclass(frozen=True, slots=True)
class Profile:
    standing: Standing
    spread: dict[str, int]
    head_to_head: list[HeadToHead]
    openers: list[OpenerPeriod]
    recent_games: list[RecentGame]

    def openers_table(self) -> Table:
        """The latest is first."""
        columns = [Column("Opener"), Column("From"), Column("To")]
        columns += [Column("Games", numeric=True), Column("Probability", numeric=True)]
        rows = [
            (
                period.opener.upper(),
                *(f"{puzzle_date(n)} ({n})" for n in (period.first_puzzle, period.last_puzzle)),
                f"{period.games:,}",
                percent(period.probability),
            )
            for period in reversed(self.openers)
        ]
        return Table("openers", "Openers", columns, rows)


class League:
    """One chat's games in a range of puzzles. The range's earlier days also teach the habits."""

    def __init__(
        self,
        store: Store,
        group: str | None,
        puzzles: range | None,
        simulated: bool,
        spoilers: Spoilers,
        decodes: bool = True,
    ) -> None:
        """Unless it `decodes` the days that have no stored answer, it is quick, and knows less."""
        self.group, self.simulated, self.openers_hidden = group, simulated, spoilers.hide_all
        self._puzzles = puzzles or range(newest_puzzle() + 1)
        self._games: defaultdict[str, list[Share]] = defaultdict(list)
        self._shares: list[Share] = []
        scores: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for name, share in named_games(store, group, self._puzzles.stop, simulated):
            self._games[name].append(share)
            self._shares.append(share)
            if share.puzzle in self._puzzles:
                scores[name][share.puzzle] = score_of(share)
        self.scores: dict[str, Scores] = dict(scores)
        self._results = standings(
            self.scores, last_day(store, group, self._puzzles.stop, simulated)
        )
        days = {share.puzzle for share in self._shares}
        self._hidden = {day for day in days if spoilers.hides(day, simulated)}
        stored = words_of(load_answers(store)).items()
        self._known = {day: word for day, word in stored if not spoilers.hides(day, simulated)}
        shown = days - self._hidden
        self._decodes = decodes
        self.has_unknown_days = not shown <= self._known.keys()
        self.lacks_answers = 2 * len(shown & self._known.keys()) < len(shown)

    def standings(self, limit: int | None = None) -> list[Standing]:
        """Best first. With a `limit`, only that many players: those with the most games."""
        busiest = set(sorted(self.scores, key=lambda name: -len(self.scores[name]))[:limit])
        names, answers = [name for name in self._results if name in busiest], self._answers
        found = []
        with activity("Learning openers") as show:
            for done, name in enumerate(names):
                show(f"{done:,} of {len(names):,} players", done / len(names))
                found.append(self._standing(name, self._habits(name, answers).values()))
        return found

    def profile(self, name: str) -> Profile:
        if name not in self.scores:
            raise NoDataError(
                f"{name} has no game in {puzzle_list(self._puzzles)}. Widen the range."
            )
        own, answers = self._games[name], self._answers
        with activity("Reading the games"):
            habits = self._habits(name, answers)
            standing = self._standing(name, habits.values())
            periods = [] if self.openers_hidden else opener_history(own, answers, current_model())
            recent = [share for share in own[::-1][:RECENT_GAMES] if share.puzzle in self._puzzles]
            return Profile(
                standing,
                spread(self.scores[name]),
                head_to_head(name, self.scores),
                [period for period in periods if period.last_puzzle >= self._puzzles.start],
                [self._game(s, habits, _opener_on(s.puzzle, periods, standing)) for s in recent],
            )

    @cached_property
    def _answers(self) -> dict[int, str]:
        shown = (share for share in self._shares if share.puzzle not in self._hidden)
        return infer_answers(shown, self._known, current_model()) if self._decodes else self._known

    def _habits(self, name: str, answers: dict[int, str]) -> dict[str, Habit]:
        return learn_habits(self._games[name], answers, current_model())

    def _standing(self, name: str, habits: Iterable[Habit]) -> Standing:
        """A player who was merged from two accounts has a habit for each, and the later counts."""
        habit = None if self.openers_hidden else max(habits, key=lambda h: h.puzzle, default=None)
        opener = (habit.opener, habit.probability) if habit else (None, None)
        return Standing(Player(self.group, name), self._results[name], *opener)

    def _game(self, share: Share, habits: dict[str, Habit], opener: str | None) -> RecentGame:
        puzzle, day = share.puzzle, puzzle_date(share.puzzle).isoformat()
        if puzzle in self._hidden:
            return RecentGame(puzzle, day, hidden=True)
        answer, game = self._answers.get(puzzle), None
        if answer:
            crowd = [other for other in self._shares if other.puzzle == puzzle]
            game = guesses_behind_grid(
                share, answer, 1, current_model(), crowd=crowd, habits=habits, shared_opener=opener
            )
        decoded = answer is not None and puzzle not in self._known
        score, guesses = score_label(score_of(share)), game.guesses if game else None
        return RecentGame(puzzle, day, False, score, share.rows, guesses, answer, decoded)


def _opener_on(puzzle: int, periods: Sequence[OpenerPeriod], standing: Standing) -> str | None:
    """The opener that the profile names for that day. It is used wherever it fits the first row."""
    for period in periods:
        if period.first_puzzle <= puzzle <= period.last_puzzle:
            return period.opener
    return standing.opener


def leagues_of(
    store: Store, players: Iterable[Player], puzzles: range | None, simulated: bool
) -> list[League]:
    """One for each chat of these players, with live puzzles hidden."""
    groups = dict.fromkeys(player.group for player in players)
    return [League(store, group, puzzles, simulated, Spoilers()) for group in groups]
