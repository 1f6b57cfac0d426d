"""The day's report against real guesses, on held-out days: `python -m benchmarks.report`."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from benchmarks.corpus import corpus
from benchmarks.measure import report
from benchmarks.rebuild.corpus import is_held_out
from bskywordle import decode, simulate_crowd
from bskywordle.features.crowd import gather
from bskywordle.game.answers import words_of
from bskywordle.game.shares import ShareRecord
from bskywordle.game.standings import score_of
from bskywordle.models.crowd_guesses import crowd_guesses
from bskywordle.models.decoding import Decoder
from bskywordle.models.difficulty import difficulties
from bskywordle.models.grids_to_sure import CERTAIN, grids_to_sure
from bskywordle.models.registry import model_named

_GAMES, _FEW_GAMES = 100, 20


def _days() -> dict[int, list[ShareRecord]]:
    """Every Reddit day, with its games shuffled."""
    days: dict[int, list[ShareRecord]] = {}
    for record in corpus().records["players-reddit"]:
        days.setdefault(record.share.puzzle, []).append(record)
    return {number: Random(number).sample(games, len(games)) for number, games in days.items()}


def _held_out(size: int) -> Iterator[tuple[str, list[ShareRecord]]]:
    """`size` games out of each whole hundred of a day."""
    for number, games in _days().items():
        for start in range(0, len(games) - _GAMES + 1, _GAMES) if is_held_out(number) else ():
            yield corpus().answers[number].word, games[start : start + size]


def _among_first(words: Sequence[str], real: Counter[str], places: int) -> int:
    """A word that ties for the last of those places is among them."""
    return sum(real[word] >= real.most_common(places)[-1][1] for word in words)


def guesses(size: int) -> None:
    """A crowd for which no trap is named counts as wrong."""
    model, rows, errors, played = model_named("shipped"), [], [], []
    for answer, games in _held_out(size):
        found = crowd_guesses(Decoder(gather(game.share for game in games), model), answer)
        wrong = [list(game.guesses or ())[:-1] for game in games]
        last = Counter(words[-1] for words in wrong if len(words) > 1)
        later = Counter(word for words in wrong for word in words[1:])
        first = Counter(words[0] for words in wrong if words)
        ranks = (found.trap, last, 1), (found.trap, last, 3), (found.guesses, later, 5)
        rows.append(
            [_among_first(list(w), *rest) for w, *rest in (*ranks, (found.openers, first, 5))]
        )
        errors += [abs(players - last[word]) for word, players in found.trap.items()]
        played += [word in later for word in found.guesses] + [w in first for w in found.openers]
    exact, near, common, openers = np.mean(rows, axis=0)
    print(
        f"{len(rows)} crowds of {size} games: a trap is named on {len(errors)}, and is the true "
        f"first on {exact:.1%}. {openers:.2f} of five openers are right. "
        f"{np.mean(played):.1%} of the {len(played)} words named were played."
    )
    if size == _GAMES:
        report("The trap is among the true first three", 100 * near, 94, "%", at_least=True)
        report("Its count is off by", float(np.mean(errors)), 2.5, "players")
        report("Of the five commonest guesses, right", common, 4.2, "words", at_least=True)


def difficulty() -> None:
    """The level of a few games, against that of the day's other games."""
    days, errors = _days(), {}

    def levels(part: slice, known: bool) -> np.ndarray:
        shares = [game.share for games in days.values() for game in games[part]]
        _, players = np.unique([share.player or "" for share in shares], return_inverse=True)
        found = difficulties(
            np.array([share.puzzle for share in shares]),
            players if known else np.full(len(shares), -1),
            np.array([score_of(share) for share in shares], dtype=float),
        )
        wanted = [n for n in days if is_held_out(n) and len(days[n]) >= _GAMES]
        return np.array([(found[n].level, found[n].margin) for n in wanted]).T

    for known in (False, True):
        few, margin = levels(slice(_FEW_GAMES), known)
        rest, their_margin = levels(slice(_FEW_GAMES, None), known)
        errors[known] = np.sqrt(np.mean((few - rest) ** 2))
    covered = np.mean(abs(few - rest) <= np.hypot(margin, their_margin))
    print(
        f"Difficulty from {_FEW_GAMES} games is off by {errors[True]:.3f} guesses "
        f"({errors[False]:.3f} with players unknown). Its 95% interval holds on {covered:.1%}."
    )


def sureness() -> None:
    """`grids_to_sure` against a decode of every size, and the time of a whole report."""
    model, answers, found, exact = model_named("shipped"), words_of(corpus().answers), [], []
    for answer, games in list(_held_out(_GAMES))[::3]:
        shares = [game.share for game in games]
        found.append(grids_to_sure(shares, answer, model, answers) or 0)
        results = (decode(shares[:size], None, answers) for size in range(1, _GAMES))
        sure = (r for r in results if r.answer == answer and (r.probability or 0) >= CERTAIN)
        exact.append(next(sure).grids_used)
    same = np.mean(np.equal(found, exact))
    print(
        f"Grids to be sure: a median of {np.median(found):g}, exact on {same:.1%} of {len(found)}"
    )
    times = []
    for number in range(1500, 1510):
        shares = [record.share for record in simulate_crowd(number, answers[number], 1000, 0)]
        start = time.perf_counter()
        grids_to_sure(shares, answers[number], model, answers)
        crowd_guesses(Decoder(gather(shares), model, answers), answers[number])
        times.append(time.perf_counter() - start)
    report("The estimates of 1,000 simulated grids, mean of ten", float(np.mean(times)), 1, "s")


if __name__ == "__main__":
    guesses(_GAMES)
    guesses(_FEW_GAMES)
    difficulty()
    sureness()
