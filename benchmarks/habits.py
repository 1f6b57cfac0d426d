"""What habits give on real players, on held-out puzzles: `python -m benchmarks.habits [PART]...`.

Reddit's crowds of regulars are among the shipped measurements.
"""

import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.corpus import corpus
from benchmarks.measure import report
from benchmarks.rebuild.corpus import LEAGUES, is_held_out
from bskywordle import Habit, Share, decode, learn_habits, simulate_crowd
from bskywordle.game.answers import words_of
from bskywordle.game.words import original_answers
from bskywordle.models.habits.learning import opener_certainty

_DAYS_KNOWN = 90
_REGULARS_KNOWN = 50


def _days(leagues: bool) -> list[tuple[list[Share], list[Share]]]:
    """Each chat's whole days of three grids or more, with its shares of the days before."""
    days: dict[tuple[str | None, int], list[Share]] = {}
    for record in corpus().records["players-chats"]:
        if (record.group in LEAGUES) == leagues:
            days.setdefault((record.group, record.share.puzzle), []).append(record.share)
    return [
        (
            shares,
            [s for day in range(number - _DAYS_KNOWN, number) for s in days.get((chat, day), ())],
        )
        for (chat, number), shares in days.items()
        if is_held_out(number) and len(shares) >= 3
    ]


def _compare(name: str, days: Sequence[tuple[list[Share], list[Share]]]) -> None:
    answers, rows = words_of(corpus().answers), []
    for shares, earlier in days:
        both = [
            decode(shares, past_answers=answers, habits=h)
            for h in (None, learn_habits(earlier, answers))
        ]
        rows.append([*(r.answer == answers[r.puzzle] for r in both), both[1].probability])
    without, with_habits, given = np.mean(rows, axis=0)
    print(
        f"{name}, {len(days)} days: {without:.1%} without habits, {with_habits:.1%} with; "
        f"mean probability {given:.1%}",
        flush=True,
    )


def _changed_openers() -> list[tuple[list[Share], list[Share]]]:
    """Crowds of five in which one player, until that day, had a different opener that they kept."""
    records, days = corpus().records["players-reddit"], []
    games: dict[str | None, list] = {}
    for record in sorted(records, key=lambda record: record.share.puzzle):
        own, share = games.setdefault(record.share.player, []), record.share
        kept = {earlier.guesses[0] for earlier in own[-8:]}
        if (
            is_held_out(share.puzzle)
            and len(own) >= 8
            and len(kept) == 1
            and record.guesses[0] not in kept
        ):
            others = [
                r.share for r in records if r.share.puzzle == share.puzzle and r is not record
            ]
            strangers = [replace(other, player=None) for other in others[len(days) % 20 :][:4]]
            days.append(([share, *strangers], [earlier.share for earlier in own]))
        own.append(record)
    return days


def _named_openers() -> None:
    records = corpus().records["players-reddit"]
    habits = learn_habits((record.share for record in records), words_of(corpus().answers))
    games = [r for r in records if is_held_out(r.share.puzzle) and len(r.share.rows) > 1][::4]
    right = []
    for game in games:
        habit = habits[game.share.player]
        habit = habit.for_puzzle(game.share.puzzle, habit.model)
        if habit.probability >= 0.9:
            right.append(habit.opener == game.guesses[0])
    name = f"openers named at 90% or more ({len(right)} of {len(games)} games), right"
    report(name, round(100 * np.mean(right), 1), 95, "%", at_least=True)


def _grids_to_be_sure(shares: Sequence[Share], habits: Mapping[str, Habit]) -> tuple[int, bool]:
    """The fewest first shares that put some word at 99%, and whether it is the answer."""
    answers = words_of(corpus().answers)
    for size in range(1, len(shares) + 1):
        result = decode(shares[:size], past_answers=answers, habits=habits)
        if result.probability >= 0.99:
            break
    return size, corpus().answers[result.puzzle].accepts(result.answer)


def _best_known_first() -> None:
    """Of 50 regulars drawn at random on each day, read those with the surest opener first."""
    answers, found = words_of(corpus().answers), {"surest": [], "random": []}
    for puzzle in corpus().regulars(is_held_out, lambda _: True):
        for shares in puzzle.crowds(_REGULARS_KNOWN, 1, seed=0):
            players = {share.player for share in shares}
            games = (r.share for r in corpus().records["players-reddit"])
            earlier = [s for s in games if s.player in players and s.puzzle < puzzle.number]
            certainty = opener_certainty(earlier, answers, puzzle.number)
            learnt = learn_habits(earlier, answers)
            habits = {name: h.for_puzzle(puzzle.number, h.model) for name, h in learnt.items()}
            surest = sorted(shares, key=lambda share: -certainty[share.player])
            found["surest"].append(_grids_to_be_sure(surest, habits))
            found["random"].append(_grids_to_be_sure(shares, habits))
    for order, days in found.items():
        sizes, right = np.transpose(days)
        print(
            f"{order} first, {len(days)} days: a median of {np.median(sizes):g} grids, a mean of "
            f"{sizes.mean():.1f}, {np.mean(sizes <= 3):.0%} by the third; right on {right.sum()}"
        )
    median = np.median([size for size, _ in found["surest"]])
    report("grids to be 99% sure, the best-known regulars first, median", median, 3, "")


def _time_a_year() -> None:
    answers = dict(enumerate(original_answers()[::6][:365], 1200))
    shares = [
        r.share for n, word in answers.items() for r in simulate_crowd(n, word, 10, 0, regulars=10)
    ]
    decode(shares[:1])  # Loading the model is no part of learning.
    start = time.perf_counter()
    for habit in learn_habits(shares, answers).values():
        habit.policy(habit.games[-1].rows, False, habit.model.habits)
    report(
        "learning a simulated year of ten players", round(time.perf_counter() - start, 2), 2, "s"
    )


_PARTS = {
    "time": _time_a_year,
    "openers": _named_openers,
    "order": _best_known_first,
    "chats": lambda: _compare("casual chats", _days(leagues=False)),
    "leagues": lambda: _compare("leagues", _days(leagues=True)[::3]),
    "changed": lambda: _compare("a regular who has just changed opener", _changed_openers()),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or _PARTS:
        _PARTS[part]()
