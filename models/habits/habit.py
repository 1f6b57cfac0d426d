"""One player's own policy, from their earlier grids and the answers of those puzzles."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bskywordle.arrays import Floats
from bskywordle.game.offensive import offensive_mask
from bskywordle.game.patterns import WIN_CODE
from bskywordle.game.rules import feedback_codes
from bskywordle.game.words import allowed_words, word_letters
from bskywordle.models.habits.parameters import FixedWordParameters, HabitParameters
from bskywordle.models.model import Model
from bskywordle.models.player.bitsets import BLOCK, TILES
from bskywordle.models.player.player import PlayerModel, era_of
from bskywordle.models.player.policy import PROBE, Policy

Chances = NDArray[np.float32]

FIXED_TURNS = (1, 2)
_MAX_GAMES_FOR_LATER_WORDS = 40
_MIN_CHANCE = 0.05  # A word under this is not worth following.
_MIN_ROW_CHANCE = 1e-4  # A row may belong to another puzzle, or be made up.
_OTHER_SECOND_GUESS = 0.02  # A row's chance from a second guess that ignores the first row.
_COLOURED = (TILES > 0).sum(axis=1)


class PastGame(NamedTuple):
    puzzle: int
    rows: list[int]
    starred: bool
    answer: int


class FixedWordFilter:
    """The forward filter of a hidden Markov model: which word does a player keep for one turn?

    The state is a word and a loyalty, or no word. Each game shows only which words paint its row.
    """

    def __init__(self, prior: Chances, parameters: FixedWordParameters) -> None:
        given = parameters
        odds = np.array([given.odds_low, given.odds_middle, given.odds_high], dtype=np.float32)
        self._loyalty = np.array(
            [given.loyalty_low, given.loyalty_middle, given.loyalty_high], np.float32
        )
        self._rate = given.change_rate
        self._prior = odds[:, None] / (1 + odds.sum()) * prior
        self._prior_none = float(1 / (1 + odds.sum()))
        self._state, self._none = self._prior.copy(), self._prior_none

    def wait(self, days: int) -> None:
        kept = math.exp(-self._rate * math.sqrt(days))
        self._state = kept * self._state + (1 - kept) * self._prior
        self._none = kept * self._none + (1 - kept) * self._prior_none

    def chances(self) -> Chances:
        """[word]: the chance that it is played next out of habit."""
        return np.asarray(self._loyalty @ self._state)

    def observe(self, paints: Chances, otherwise: float, scale: float = 1.0) -> float:
        """Learn from a row, and return its chance.

        `paints` is 1 for the words that paint it, `otherwise` is its chance from a word that is
        not fixed, and `scale` multiplies the loyalty in this game.
        """
        self._state *= otherwise + scale * self._loyalty[:, None] * (paints - otherwise)
        total = float(self._state.sum()) + self._none * otherwise
        self._state /= total
        self._none *= otherwise / total
        return total


@dataclass(frozen=True, eq=False)
class Habit:
    """One player's habits. They are worked out when first asked for."""

    games: Sequence[PastGame] = field(repr=False)
    answers: Mapping[int, int] = field(repr=False)
    puzzle: int
    """The puzzle that the habits predict. Only games and answers before it are used."""
    model: Model = field(repr=False)
    max_games: int = field(repr=False)

    @property
    def opener(self) -> str:
        """The player's likeliest next opener. It is never an offensive word."""
        return allowed_words()[int(self._words[self._named])]

    @property
    def probability(self) -> float:
        """The chance that the player's next game begins with `opener`."""
        return float(self.openers[self._named])

    def for_puzzle(self, puzzle: int, model: Model) -> "Habit":
        same = puzzle == self.puzzle and model is self.model
        return self if same else replace(self, puzzle=puzzle, model=model)

    @cached_property
    def earlier_games(self) -> Sequence[PastGame]:
        return [game for game in self.games if game.puzzle < self.puzzle][-self.max_games :]

    @cached_property
    def openers(self) -> Chances:
        """[common word]: its chance of being the opener."""
        *_, (chances, _) = self.follow_openers(self.model.habits)
        return chances

    def follow_openers(self, given: HabitParameters) -> Iterator[tuple[Chances, float]]:
        """For each game, the openers' chances before it and its first row's. Then the next game's.

        An opener is the player's fixed one, or one that they have used before, or anyone's.
        """
        games = self.earlier_games
        starred = bool(games) and games[-1].starred
        usual = self._usual(self.puzzle).word_weights[int(starred), :2, : len(self._words)]
        popular, any_word = usual[0], usual[1] / usual[1].sum()
        fixed = (1 - given.unusual_fixed) * popular + given.unusual_fixed * any_word
        # One more state stands for the previous day's answer.
        prior = np.append((1 - given.previous_answer) * fixed, np.float32(given.previous_answer))
        kept = FixedWordFilter(prior, given.opener)
        anyones = (1 - given.unusual_free) * popular + given.unusual_free * any_word
        anyones, used = given.opener_pseudo_games * anyones, np.zeros_like(anyones)
        days = [*(game.puzzle for game in games), self.puzzle]
        for at, day in enumerate(days):
            kept.wait(day - days[max(at - 1, 0)])
            free, by_habit, previous = anyones + used, kept.chances(), self._previous_answer(day)
            free /= free.sum()
            chances = (
                by_habit[:-1] + (1 - by_habit[: -1 if previous is None else None].sum()) * free
            )
            if previous is not None:
                chances[previous] += by_habit[-1]
            if at == len(games):
                yield chances, 1.0
                return
            paints = self.paints(games[at], 0)
            otherwise = float(free @ paints) + _MIN_ROW_CHANCE
            last = np.float32(otherwise) if previous is None else paints[previous]
            chance = kept.observe(np.append(paints, last), otherwise)
            used = given.opener_memory * used + chances * paints / chance
            yield chances, chance

    def follow_later_word(self, turn: int, given: HabitParameters) -> tuple[Chances, float]:
        """The chances of a fixed word at `turn`, and the log likelihood of that turn's rows."""
        screen = self.model.screen
        kept, total = FixedWordFilter(self._later_prior, given.later), 0.0
        games = [g for g in self.earlier_games if not g.starred and g.rows[turn - 1] < WIN_CODE]
        games = games[-_MAX_GAMES_FOR_LATER_WORDS:]
        lasts, rows = (
            np.array([game.rows[turn - 1 : turn + 1] for game in games], np.intp).reshape(-1, 2).T
        )
        usual = screen.next_row_chances(
            lasts, rows, np.array([game.answer for game in games], np.intp)
        )
        for at, game in enumerate(games):
            kept.wait(game.puzzle - games[max(at - 1, 0)].puzzle)
            scale = math.exp(-given.clue_effect * _COLOURED[lasts[at]])
            otherwise = float(usual[at]) + _MIN_ROW_CHANCE
            total += math.log(kept.observe(self.paints(game, turn), otherwise, scale))
        return kept.chances(), total

    def policy(self, rows: Sequence[int], starred: bool, given: HabitParameters) -> Policy:
        """How the player chooses. Each turn's part looks only at the `rows` above that turn."""
        usual, size = self._usual(self.puzzle), len(self._words)
        weights = usual.word_weights.copy()
        weights[:, 0, :size] = self.openers
        weights[:, 1, :size] = self._second_guesses(weights[int(starred), 1, :size], rows[0], given)
        words, chances = usual.fixed_words.copy(), usual.fixed_chances.copy()
        for turn, (word, chance) in zip(FIXED_TURNS, self._later_words, strict=True):
            if chance >= _MIN_CHANCE and not starred and rows[turn - 1] < WIN_CODE:
                scale = math.exp(-given.clue_effect * _COLOURED[rows[turn - 1]])
                words[turn], chances[turn] = word, chance * scale
        return usual._replace(
            word_weights=weights,
            style_odds=usual.style_odds + self._straying_odds(usual, given),
            fixed_words=words,
            fixed_chances=chances,
        )

    @cached_property
    def _named(self) -> int:
        return int((self.openers * ~offensive_mask()[self._words]).argmax())

    @cached_property
    def _later_words(self) -> list[tuple[int, float]]:
        followed = [self.follow_later_word(turn, self.model.habits)[0] for turn in FIXED_TURNS]
        return [(int(chances.argmax()), float(chances.max())) for chances in followed]

    @cached_property
    def _later_prior(self) -> Chances:
        """A fixed later word is a good probe, and seldom shares a letter with the opener."""
        appeal = np.repeat(self.model.player.block_weights[PROBE], BLOCK)
        appeal *= np.sqrt(self._usual(self.puzzle).word_weights[0, 1, : len(appeal)])
        likeliest = self.openers.argmax()
        letters = self.model.player.lexicon.letters
        shared = np.isin(letters[: len(appeal)], letters[likeliest]).sum(axis=1)
        appeal *= 0.1 ** (shared * self.openers[likeliest])
        return np.asarray(appeal / appeal.sum(), dtype=np.float32)

    def _second_guesses(self, usual: Chances, first_row: int, given: HabitParameters) -> Chances:
        """Propensities that favour what the player tried before, after the same opener and row."""
        opener, player = int(self.openers.argmax()), self.model.player
        games = [
            game
            for game in self.earlier_games
            if game.rows[0] == first_row < WIN_CODE and self.paints(game, 0)[opener]
        ]
        if not games:
            return usual
        letters = player.lexicon.letters[: len(usual)]
        fitting = usual * (feedback_codes(letters[[opener]], letters)[0] == first_row)
        unit = fitting.sum() / given.second_pseudo_games * self.openers[opener]
        played = np.zeros_like(usual)
        for game in games:
            weights = fitting + unit * played
            found = weights * self.paints(game, 1)
            played += found / (found.sum() + _OTHER_SECOND_GUESS * weights.sum() + 1e-30)
        return np.asarray(usual + unit * played, dtype=np.float32)

    def _straying_odds(self, usual: Policy, given: HabitParameters) -> Floats:
        """[turn, kind]: how much more often than others the player ignores hard mode's rule.

        Colours show that only when a green moves or fewer tiles are coloured than before.
        """
        odds = np.zeros(usual.style_odds.shape[1:])
        for turns in (slice(1, 2), slice(2, None)):
            seen, visible = self._straying[turns].sum(axis=0) + 0.3 * self._straying.sum(axis=0)
            count = given.straying_pseudo_count
            rate = (seen + count) / (given.straying_rate * visible + count)
            odds[turns, PROBE:] = given.straying_effect * math.log(rate)
        return odds

    @cached_property
    def _straying(self) -> Floats:
        """[turn]: how many guesses were seen to stray, and how many would be if all did."""
        rows = np.array([game.rows for game in self.earlier_games if not game.starred], np.intp)
        rows, counts = rows.reshape(-1, 6), np.zeros((6, 2))
        for turn in range(1, 6):
            last, row = TILES[rows[rows[:, turn] <= WIN_CODE, turn - 1 : turn + 1].T]
            lost_green = ((last == 2) & (row != 2)).any(axis=1)
            fewer = (row > 0).sum(axis=1) < (last > 0).sum(axis=1)
            hidden = np.array([1, 0.65, 0.15])[last].prod(axis=1)
            counts[turn] = (lost_green | fewer).sum(), (1 - hidden).sum()
        return counts

    @property
    def _words(self) -> NDArray[np.intp]:
        return self.model.player.common_words

    def _usual(self, puzzle: int) -> Policy:
        return self.model.player.policies[era_of(puzzle)]

    def paints(self, game: PastGame, turn: int) -> Chances:
        """[common word]: 1 if it paints that row of the game, and otherwise 0."""
        return np.asarray(_patterns(self.model.player, game.answer) == game.rows[turn], np.float32)

    def _previous_answer(self, puzzle: int) -> int | None:
        if puzzle - 1 not in self.answers:
            return None
        place = int(self.model.player.bit_of[self.answers[puzzle - 1]])
        return place if place < len(self._words) else None


@lru_cache(maxsize=2048)
def _patterns(player: PlayerModel, answer: int) -> NDArray[np.uint8]:
    """[common word]: the pattern that it earns."""
    return feedback_codes(word_letters()[player.common_words], word_letters()[[answer]])[:, 0]
