"""How the players of one chat compare, from their scores alone."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from bskywordle.game.patterns import MAX_GUESSES
from bskywordle.game.shares import Share
from bskywordle.phrases import runs_of

LOST = MAX_GUESSES + 1
"""The score of a lost game."""
MIN_DAYS_TO_RANK = 5

Scores = Mapping[int, int]
"""One player's score for each puzzle."""


@dataclass(frozen=True, slots=True)
class Results:
    games: int
    wins: int
    mean_guesses: float | None
    """Over the games that were won."""
    against_others: float | None
    """The score minus the others' mean, over the days that someone else played. Lower is better."""
    days_compared: int
    current_streak: int
    """Wins on consecutive days, up to the chat's last day or the day before."""
    longest_streak: int
    last_puzzle: int


@dataclass(frozen=True, slots=True)
class HeadToHead:
    name: str
    won: int
    tied: int
    lost: int


def score_of(share: Share) -> int:
    return len(share.rows) if share.won else LOST


def score_label(score: int) -> str:
    return "X" if score == LOST else str(score)


def standings(chat: Mapping[str, Scores], last_day: int | None = None) -> dict[str, Results]:
    """Each player's results, best first. Those with few days to compare come last."""
    totals: Counter[int] = Counter()
    sizes: Counter[int] = Counter()
    for scores in chat.values():
        totals.update(scores)
        sizes.update(scores.keys())
    last = max(sizes, default=0) if last_day is None else last_day
    results = {name: _results(scores, totals, sizes, last) for name, scores in chat.items()}

    def place(name: str) -> tuple[bool, float, int, str]:
        own = results[name]
        margin = LOST if own.against_others is None else own.against_others
        return own.days_compared < MIN_DAYS_TO_RANK, margin, -own.games, name

    return {name: results[name] for name in sorted(results, key=place)}


def _results(scores: Scores, totals: Counter[int], sizes: Counter[int], last_day: int) -> Results:
    wins = {puzzle: score for puzzle, score in scores.items() if score != LOST}
    margins = [
        score - (totals[puzzle] - score) / (sizes[puzzle] - 1)
        for puzzle, score in scores.items()
        if sizes[puzzle] > 1
    ]
    streaks = [range(start, end + 1) for start, end in runs_of(wins)]
    latest = last_day if last_day in scores else last_day - 1
    return Results(
        games=len(scores),
        wins=len(wins),
        mean_guesses=fmean(wins.values()) if wins else None,
        against_others=fmean(margins) if margins else None,
        days_compared=len(margins),
        current_streak=next((len(streak) for streak in streaks if latest in streak), 0),
        longest_streak=max(map(len, streaks), default=0),
        last_puzzle=max(scores),
    )


def spread(scores: Scores) -> dict[str, int]:
    """How many games ended with each score, from "1" to "X"."""
    counts = Counter(scores.values())
    return {score_label(score): counts[score] for score in range(1, LOST + 1)}


def head_to_head(name: str, chat: Mapping[str, Scores]) -> list[HeadToHead]:
    """The player's days against each other player, those with most days in common first."""
    own, found = chat[name], []
    for other, theirs in chat.items():
        gaps = [theirs[puzzle] - own[puzzle] for puzzle in theirs.keys() & own.keys()]
        if gaps and other != name:
            won, tied = sum(gap > 0 for gap in gaps), gaps.count(0)
            found.append(HeadToHead(other, won, tied, len(gaps) - won - tied))
    return sorted(found, key=lambda each: (-each.won - each.tied - each.lost, each.name))
