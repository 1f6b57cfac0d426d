"""What habits give on real players, on held-out puzzles: `python -m benchmarks.habits`.

Reddit's crowds of regulars are among the shipped measurements.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.corpus import corpus
from benchmarks.measure import report
from benchmarks.rebuild.corpus import LEAGUES, is_held_out
from bskywordle import Share, decode, learn_habits, simulate_crowd
from bskywordle.game.answers import words_of
from bskywordle.game.words import original_answers

_DAYS_KNOWN = 90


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


if __name__ == "__main__":
    _time_a_year()
    _named_openers()
    _compare("casual chats", _days(leagues=False))
    _compare("leagues", _days(leagues=True)[::3])
    _compare("a regular who has just changed opener, among strangers", _changed_openers())
