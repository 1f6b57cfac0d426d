"""What a decode found, in the words that every view uses, be it a fresh result or a stored one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from bskywordle.display import Cell, Column, Meter, Notice, Table, Tiles
from bskywordle.features.classic import CLASSIC_FEATURES
from bskywordle.glossary import FEATURES
from bskywordle.phrases import percent

Leader = Mapping[str, Any]
"""A row of `Result.leaders`."""

SURE = 0.9
"""Under this probability an answer is shown as unsure, beside its contenders."""

MISFIT_CAUSES = {
    "other_words": "The grids look like games with another word list, such as a clone in another "
    "language, or games played by bots.",
    "not_played": "The grids look drawn or made up, not played.",
}
_MAX_CONTENDERS, _MIN_CONTENDER_PROBABILITY = 5, 0.02
_MIN_MISFIT_SHOWN = 0.05
_PROBABILITY = "The chance that this word is the answer, with all of the evidence weighed."


class Verdict(Protocol):
    """A `Result`, or a solve."""

    @property
    def probability(self) -> float | None: ...
    @property
    def misfit(self) -> float | None: ...
    @property
    def misfit_cause(self) -> str | None: ...


def is_unsure(verdict: Verdict) -> bool:
    """Whether the answer has a probability, and one too low to rely on."""
    return verdict.probability is not None and verdict.probability < SURE


def answer_tiles(word: str, verdict: Verdict, wrong: bool = False) -> Tiles:
    """Green, or yellow if unsure. Grey if it is wrong, or if probably no word fits."""
    tile = "0" if wrong or verdict.misfit_cause else "1" if is_unsure(verdict) else "2"
    return Tiles(tile * len(word), word)


def doubts(verdict: Verdict, leaders: Sequence[Leader] = ()) -> Iterator[Notice]:
    """Why the answer should not be relied on, if it should not."""
    misfit = percent(verdict.misfit)
    if verdict.misfit_cause:
        cause = MISFIT_CAUSES.get(verdict.misfit_cause, "")
        text = f"Probably no allowed word fits these grids (a chance of {misfit}). {cause}"
        yield Notice(text, "warning")
    elif is_unsure(verdict):
        named = ", ".join(
            f"{row['word'].upper()} {percent(row['probability'])}"
            for place, row in enumerate(leaders[:_MAX_CONTENDERS])
            if place < 2 or row["probability"] >= _MIN_CONTENDER_PROBABILITY
        )
        contenders = f" Contenders: {named}." if named else ""
        yield Notice(f"The decoder is unsure.{contenders} More grids would help.", "warning")
        if (verdict.misfit or 0) >= _MIN_MISFIT_SHOWN:
            yield Notice(f"The chance that no allowed word fits is {misfit}.", "warning")


def crowd_findings(opener: str | None, second: Mapping[str, Any] | None) -> Iterator[Notice]:
    """A shared opener, and a second answer, whose word is None if it is kept back."""
    if opener:
        yield Notice(f"Many players seem to share an opener, probably {opener.upper()}.")
    if second:
        word = (second["word"] or "").upper() or "another word"
        yield Notice(
            f"About {second['fraction']:.0%} of the grids fit {word} instead. "
            "Two days may be mixed, or the day had two answers.",
            "warning",
        )


def leaders_table(
    ranked: Iterable[tuple[int | None, Leader]], features: Iterable[str] = CLASSIC_FEATURES
) -> Table:
    """Words with their ranks. A word from further down may have only its probability."""
    ranked = list(ranked)
    first = ranked[0][1]
    terms = {name: FEATURES[name] for name in features if name in first}
    chances = [] if first["probability"] is None else [Column("Probability", _PROBABILITY, True)]

    def cells(rank: int | None, row: Leader) -> list[Cell]:
        chance = Meter(percent(row["probability"]), row["probability"] or 0)
        ruled_out = row.get("impossible_pattern_count") and row.get("impossible_patterns")
        return [
            f"{rank or 0:,}. {row['word'].upper()}".removeprefix("0. "),
            *([chance] if chances else []),
            *(format(row[key], term.style) if key in row else "–" for key, term in terms.items()),
            Tiles(ruled_out[0]) if ruled_out else "",
        ]

    columns = [
        Column("Word"),
        *chances,
        *(Column(term.label, term.meaning, True) for term in terms.values()),
        Column("Ruled out by", "A row that was posted, but that no guess gives against this word."),
    ]
    return Table("candidates", "The leading words", columns, [cells(*pair) for pair in ranked])
