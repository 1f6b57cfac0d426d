"""Why a solve chose its word. The terminal, the Puzzle page, Decode and the site all draw this.

An explanation holds only what `keep_back` lets its reader see. Where the words are hidden, each
part has the grids alone, or is empty. A part is worked out when it is asked for.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bskywordle.display import Column, Meter, Notice, Table, Tiles
from bskywordle.features.classic import CLASSIC_FEATURES, impossible_patterns
from bskywordle.features.crowd import gather
from bskywordle.game.shares import Share, shown_name
from bskywordle.game.words import allowed_words, word_index
from bskywordle.jobs.spoilers import SolveSummary, Spoilers, keep_back, neighbours_word
from bskywordle.models import explaining
from bskywordle.models.explaining import Guess, KnownOpener, LikelyGame, Separator
from bskywordle.models.findings import crowd_findings, doubts, leaders_table
from bskywordle.models.habits.habit import Habit
from bskywordle.models.model import Model
from bskywordle.models.race import Leaders, leaders_as_evidence_arrives
from bskywordle.phrases import counted, percent, small_percent
from bskywordle.store.rankings import Ranked
from bskywordle.store.solves import Solve, SolveDetails

_MAX_RIVALS = 7
_RACE_LEADERS, _RACE_STEPS = 7, 7  # The grids double from step to step, and the last has them all.
_RACE_VALUES = "norm_score", "probability"


@dataclass(frozen=True, slots=True)
class DecodeInputs:
    """What a solve was decoded from."""

    shares: Sequence[Share]
    model: Model
    past_answers: Mapping[int, str] = field(default_factory=dict)
    habits: Mapping[str, Habit] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SeenPattern:
    pattern: str
    count: int
    guesses: Sequence[Guess] = ()
    fits: bool = True
    """Whether some guess gives it against the decoded word."""
    rules_out: bool = False
    """Whether no guess gives it against the rival."""


@dataclass(frozen=True, slots=True)
class Explanation:
    summary: SolveSummary
    details: SolveDetails
    inputs: DecodeInputs
    truth: Ranked | None = None
    """Where the solve put the true answer, if that is known."""
    rival: str | None = None
    """The word that the answer is compared with: the true answer if missed, or the runner-up."""
    neighbours_word: str | None = None
    caveat: str = ""
    """Where the explanation cannot use what the solve used."""

    def without_words(self) -> "Explanation":
        second = self.details.second_answer
        details = replace(
            self.details,
            candidates=[],
            second_answer=second and second | {"word": None},
            shared_opener=None,
        )
        truth = self.truth and replace(self.truth, word="")
        return Explanation(self.summary.without_words(), details, self.inputs, truth)

    @property
    def missed(self) -> str | None:
        """The true answer on a wrong day, if it is a word that the decoder knows."""
        word = self.summary.true_answer
        return word if self.summary.correct is False and word in word_index() else None

    @property
    def played_for(self) -> str | None:
        """The word under which the grids are read."""
        return self.missed or self.summary.answer

    @property
    def rivals(self) -> list[str]:
        """The leaders that the answer can be compared with, from second place down."""
        return [row["word"] for row in self.details.candidates[1 : 1 + _MAX_RIVALS]]

    def notices(self) -> list[Notice]:
        details = self.details
        return [
            *doubts(self.summary, details.candidates),
            *crowd_findings(details.shared_opener, details.second_answer),
            *record_notices(self.summary, self.truth),
        ]

    def leaders(self, count: int, features: Iterable[str] = CLASSIC_FEATURES) -> Table | None:
        """The first `count` candidates, and a missed answer wherever it came."""
        rows = {row["word"]: row for row in self.details.candidates}
        ranks: dict[str, int | None] = {word: at for at, word in enumerate([*rows][:count], 1)}
        if self.missed and self.truth and self.missed not in ranks:
            ranks[self.missed] = self.truth.rank
            rows.setdefault(
                self.missed, {"word": self.missed, "probability": self.truth.probability}
            )
        ranked = [(rank, rows[word]) for word, rank in ranks.items()]
        return leaders_table(ranked, features) if self.details.candidates else None

    def separators(self, count: int, for_rival: bool = False) -> list[Separator]:
        """The patterns that most favour the answer over its rival, or the other way round."""
        inputs, answer, rival = self.inputs, self.summary.answer, self.rival
        if not (answer and rival and inputs.shares):
            return []
        return explaining.separating_patterns(
            inputs.shares,
            *((rival, answer) if for_rival else (answer, rival)),
            count,
            inputs.model,
            habits=inputs.habits,
            past_answers=inputs.past_answers,
        )

    def known_openers(self, count: int) -> list[KnownOpener]:
        """A collected account has no name to show, so its `player` is empty."""
        inputs, answer = self.inputs, self.summary.answer
        if not (answer and self.rival and inputs.habits):
            return []
        found = explaining.known_openers(
            inputs.shares, inputs.habits, answer, self.rival, inputs.model
        )
        group = self.summary.group
        return [replace(one, player=shown_name(one.player, group) or "") for one in found[:count]]

    def reasons(self, count: int) -> list[Table]:
        """Why the answer beat its rival, in tables of up to `count` rows.

        The first is there even with no rows. Hidden words give no table.
        """
        if not (self.rival and self.inputs.shares):
            return []
        answer, rival = (self.summary.answer or "").upper(), self.rival.upper()
        tables = [_separators_table(f"Why {answer} and not {rival}", self.separators(count), rival)]
        if self.missed and self.rival == self.missed:
            title = f"What spoke for {rival}, the true answer"
            tables.append(_separators_table(title, self.separators(count, True), answer))
        tables.append(_openers_table(self.known_openers(count), rival))
        return [tables[0], *(table for table in tables[1:] if table.rows)]

    def first_grids(self, count: int) -> list[Share]:
        """The first shares whose grids differ."""
        first: dict[tuple[str, ...], Share] = {}
        for share in self.inputs.shares:
            first.setdefault(share.rows, share)
        return list(first.values())[:count]

    def game(self, share: Share) -> LikelyGame | None:
        """The likely words behind a grid. None if no game fits, or if the words are hidden."""
        if not self.played_for:
            return None
        return explaining.guesses_behind_grid(
            share,
            self.played_for,
            model=self.inputs.model,
            habits=self.inputs.habits,
            shared_opener=None if self.missed else self.details.shared_opener,
        )

    def patterns(self) -> list[SeenPattern]:
        """The patterns seen: first those that rule out the rival, and then the commonest."""
        counts, answer = self.details.pattern_counts, self.summary.answer
        seen = [SeenPattern(pattern, count) for pattern, count in counts.items()]
        if answer:
            crowd = self.inputs.shares
            guesses = explaining.guesses_behind_patterns(
                list(counts),
                answer,
                model=self.inputs.model,
                crowd=crowd,
                shared_opener=self.details.shared_opener if crowd else None,
            )
            misfits = impossible_patterns(answer, counts)
            against = impossible_patterns(self.rival, counts) if self.rival else []
            seen = [
                SeenPattern(row, count, guesses[row], row not in misfits, row in against)
                for row, count in counts.items()
            ]
        return sorted(seen, key=lambda one: (not one.rules_out, -one.count, one.pattern))

    def first_rows(self) -> dict[str, int]:
        return gather(self.inputs.shares).pattern_counts(slice(1)) if self.inputs.shares else {}

    def race(self) -> list[Leaders]:
        """The leaders at growing crowd sizes, by the solve's method. The last are those stored."""
        inputs, settings = self.inputs, self.details.settings or {}
        if self.summary.hidden or not inputs.shares:
            return []
        options: dict[str, Any] = {
            name: settings[name] for name in ("pool", "min_count") if name in settings
        }
        rows, grids = self.details.candidates[:_RACE_LEADERS], self.summary.grids_used
        scores, chances = ({row["word"]: row[key] for row in rows} for key in _RACE_VALUES)
        classic = self.summary.probability is None
        steps = leaders_as_evidence_arrives(
            inputs.shares,
            inputs.past_answers,
            inputs.model,
            min(_RACE_STEPS, (len(inputs.shares) - 1).bit_length() + 1),
            _RACE_LEADERS,
            final=Leaders(grids, scores, {}) if classic else Leaders(grids, {}, chances),
            method=self.summary.method,
            habits=inputs.habits,
            **options,
        )
        shown = partial(_without, self.neighbours_word)
        return [Leaders(one.grids, shown(one.by_score), shown(one.by_probability)) for one in steps]


def explain(
    solve: Solve,
    details: SolveDetails,
    inputs: DecodeInputs,
    spoilers: Spoilers,
    truth: Ranked | None = None,
) -> Explanation:
    """The explanation of a solve, stored or not, for a reader with these `spoilers`."""
    summary, shown = keep_back(solve, details, spoilers)
    stray = neighbours_word(solve, details, spoilers)
    whole = Explanation(summary, shown, inputs, truth, neighbours_word=stray)
    if summary.hidden:
        return whole.without_words()
    return replace(whole, rival=whole.missed or summary.runner_up)


def record_notices(summary: SolveSummary, truth: Ranked | None = None) -> Iterator[Notice]:
    """How a stored solve compares with the true answer, and its place in the record."""
    if summary.id is None:
        return
    if summary.correct is None:
        yield Notice("Unchecked: the true answer is not known yet.")
    elif summary.correct:
        yield Notice("Correct.", "right")
    else:
        yield Notice(_miss(summary, truth), "wrong")
    if summary.provisional:
        yield Notice(
            "Provisional: it is in no figure until it is 99% sure on ten grids, or no more grids "
            "can be had. The next solve replaces it."
        )
    if summary.trial:
        yield Notice(
            "This is a trial: the puzzle already has a final solve, and no figure changes. "
            "Add --replace to make this solve the record."
        )
    if summary.replaced:
        yield Notice("This solve has replaced the puzzle's record.")


def _miss(summary: SolveSummary, truth: Ranked | None) -> str:
    word = summary.true_answer
    wrong, it = (
        (f"Wrong: the answer was {word.upper()}.", "It") if word else ("Wrong.", "The answer")
    )
    if truth is None or (truth.estimated and truth.rank is None):
        return wrong
    if truth.rank is None:
        return f"{wrong} {it} was not among the words that {summary.method} ranks."
    chance = "" if truth.probability is None else f", at {small_percent(truth.probability)}"
    again = " That is from decoding the grids again." if truth.estimated else ""
    return f"{wrong} {it} had rank {truth.rank:,}{chance}.{again}"


def _without(word: str | None, leaders: Mapping[str, float]) -> dict[str, float]:
    return {other: value for other, value in leaders.items() if other != word}


def _separators_table(title: str, found: Sequence[Separator], loser: str) -> Table:
    columns = [
        Column("Row"),
        Column("Seen", numeric=True),
        Column("Evidence", numeric=True),
        Column("Likely guesses"),
    ]
    rows = [
        (
            Tiles(one.pattern),
            f"{one.count:,}",
            Meter(f"{one.bits:,.1f} bits", one.bits / found[0].bits),
            ", ".join(one.guesses).upper()
            + (f" (impossible for {loser})" if one.impossible else ""),
        )
        for one in found
    ]
    lead = f"The posted rows that count most against {loser}. Each bit doubles the odds."
    if not found:
        lead = f"No one row counts against {loser}. It was less likely on other grounds."
    return Table("comparison", title, columns, rows, lead)


def _openers_table(found: Sequence[KnownOpener], rival: str) -> Table:
    columns = [Column("Player"), Column("First row"), Column("Usual opener"), Column("Rules out")]
    rows = [
        (
            one.player or "A regular",
            Tiles(one.pattern),
            f"{one.opener.upper()} {percent(one.probability)}",
            counted(len(allowed_words()) - one.words_left, "word")
            + (f", {rival} among them" if one.rules_out_rival else ""),
        )
        for one in found
    ]
    lead = "These players keep an opener, so their first row is a clue with letters."
    return Table("known-openers", "What the regulars' usual openers show", columns, rows, lead)
