"""Simulated and polluted crowds: `python -m benchmarks.strange_crowds [PART OF A NAME]...`.

The real grids are Reddit's, of held-out puzzles. The others come from tests/strange_crowds.py.
`clean` counts the misfits among untouched crowds of every real set.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.corpus import held_out_puzzles
from bskywordle import Share, decode
from bskywordle.game.offensive import is_offensive
from bskywordle.game.words import original_answers
from bskywordle.models.evaluation.trials import Puzzle, draw_trials
from tests import strange_crowds as made

Case = Callable[[int, np.random.Generator], tuple[list[Share], str | None]]


@cache
def _puzzles() -> list[Puzzle]:
    return [puzzle for puzzle in held_out_puzzles("reddit") if len(puzzle.records) >= 100]


def _real(day: int, size: int) -> list[Share]:
    shares = _puzzles()[day].crowds(size, 1, seed=0)[0] if size else []
    return [replace(share, puzzle=_puzzles()[0].number) for share in shares]


def _mixed(own: int, other: int, copies: int = 1) -> Case:
    return lambda day, _: (
        _real(day, own) + _real(day + 1, other) * copies,
        _puzzles()[day].answer.word,
    )


def _half_drawn(day: int, rng: np.random.Generator) -> tuple[list[Share], str]:
    games = _real(day, 25 if day % 2 else 10)
    drawn = [replace(share, puzzle=games[0].puzzle) for share in made.drawings(len(games), rng)]
    return games + drawn, _puzzles()[day].answer.word


def _word(rng: np.random.Generator) -> str:
    return str(rng.choice([word for word in original_answers() if not is_offensive(word)]))


def _one_opener(size: int) -> Case:
    return lambda _, rng: (made.one_opener(answer := _word(rng), _word(rng), size, rng), answer)


def _random(size: int) -> Case:
    def case(number: int, rng: np.random.Generator) -> tuple[list[Share], None]:
        mixes = [(0.5, 0.3, 0.2), (0.7, 0.2, 0.1), (0.6, 0.1, 0.3), (1, 1, 1), (0.3, 0.6, 0.1)]
        kinds = [(mix, 0) for mix in (*mixes, rng.dirichlet((6, 3, 3), 5))]
        kinds += [((0.65, 0.25, 0.1), 0.2), ((0.5, 0.3, 0.2), 0.1)]
        return made.random_grids(size, rng, *kinds[number % len(kinds)]), None

    return case


_CASES: dict[str, tuple[int, Case]] = {
    "50 of a clone": (42, lambda n, rng: (made.clone(("de", "es", "it")[n % 3], 50, rng), None)),
    "10 or 50 drawn": (14, lambda n, rng: (made.drawings((10, 50)[n % 2], rng), None)),
    **{f"{size} random": (40, _random(size)) for size in (3, 5, 10, 50)},
    "5 on one opener": (30, _one_opener(5)),
    "15 on one opener": (30, _one_opener(15)),
    "60 on one opener": (60, _one_opener(60)),
    "1,000 on one opener": (20, _one_opener(1000)),
    "50 bots": (40, lambda _, rng: (made.bots(answer := _word(rng), 50, rng), answer)),
    "half drawn": (40, _half_drawn),
    "10 and one stray 50 times": (40, _mixed(10, 1, 50)),
    "10 and 3 of another puzzle": (40, _mixed(10, 3)),
    "30 and 10 of another puzzle": (40, _mixed(30, 10)),
}


def _measure(name: str, crowds: int, case: Case) -> None:
    rng, rows = np.random.default_rng(2), []
    for number in range(crowds):
        shares, answer = case(number, rng)
        result = decode(shares)
        right, chance = result.answer == answer, result.probability or 0
        wrong = [not right and chance >= sure for sure in (0.9, 0.99)]
        findings = result.misfit_cause == "not_played", bool(result.second_answer)
        rows.append([right, chance >= 0.99, *wrong, result.misfit_leads, *findings])
    text = "right {}, given 99% {}, wrong at 90% {}, wrong at 99% {}, misfit {} (not played {}), "
    text += "second answer {}"
    print(f"{name}, {crowds} crowds:", text.format(*np.sum(rows, axis=0)), flush=True)


def _measure_clean() -> None:
    puzzles = [
        p for name in ("reddit", "tweets", "chats", "leagues") for p in held_out_puzzles(name)
    ]
    tweets = held_out_puzzles("tweets")
    trials = draw_trials(puzzles, {10: 2, 100: 1}, 0) + draw_trials(tweets, {25: 20, 90: 10}, 0)
    misfits = sum(decode(trial.shares).misfit_leads for trial in trials)
    print(f"clean, {len(trials)} real crowds of 10 to 100 grids: misfit {misfits}")


def _is_asked_for(name: str) -> bool:
    return any(part in name for part in sys.argv[1:] or [""])


if __name__ == "__main__":
    for name in filter(_is_asked_for, _CASES):
        _measure(name, *_CASES[name])
    if _is_asked_for("clean"):
        _measure_clean()
