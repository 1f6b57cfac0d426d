"""How a solve looks in the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.text import Text

from bskywordle.cli.output import (
    console,
    pattern_tiles,
    print_json,
    rejections_table,
    table,
    word_tiles,
)
from bskywordle.cli.terminal import error_console
from bskywordle.display import Cell, Table, Tiles
from bskywordle.game.shares import Share
from bskywordle.jobs.solve.crowd import Outcome
from bskywordle.jobs.solve.explanation import Explanation
from bskywordle.jobs.solve.printed import explain_outcome, explanation_report, outcome_report
from bskywordle.jobs.spoilers import SolveSummary
from bskywordle.models.findings import answer_tiles, is_unsure
from bskywordle.phrases import counted, percent, puzzle_list
from bskywordle.spreadsheets import printable
from bskywordle.store.solves import Solve

_MAX_LEADERS = 5
_BRIEFLY, _AT_LENGTH = (3, 1), (10, 12)  # Patterns, and grids.
_STYLES = {"right": "green", "wrong": "red", "warning": "yellow", "plain": "cyan"}
_RESULTS = {True: "right", False: "wrong", None: "unchecked"}
_NOTES = {
    "simulated": "simulated",
    "provisional": "provisional",
    "trial": "trial",
    "replaced": "replaced",
    "misfit_leads": "misfit",
}


def show_outcome(
    outcome: Outcome, as_json: bool = False, spoilers: bool = True, at_length: bool = False
) -> None:
    explanation = explain_outcome(outcome, spoilers)
    explains = explanation.rival and (at_length or not outcome.solve.misfit_leads)
    extent = _AT_LENGTH if at_length else _BRIEFLY
    if as_json:
        why = explanation_report(explanation, *extent) if explains else None
        print_json(outcome_report(explanation) | {"explanation": why})
        return
    why_parts = _why(explanation, *extent) if explains else ()
    console().print(Group(*_result(explanation), *why_parts, *_inputs(explanation)))


def _result(explanation: Explanation) -> Iterator[RenderableType]:
    solve = explanation.summary
    chat = f", in {printable(solve.group)}" if solve.group else ""
    yield Text(f"Wordle {solve.puzzle}, {solve.date}{chat}", "bold")
    if solve.simulated:
        yield Text("Simulated crowd: no person posted these grids.", "magenta")
    yield ""
    yield _headline(solve)
    yield from (Text(text, _STYLES[tone]) for text, tone in explanation.notices())
    if leaders := explanation.leaders(_MAX_LEADERS):
        yield ""
        yield draw_table(leaders)


def _headline(solve: SolveSummary) -> Text:
    word = Text("hidden (--no-spoiler)")
    if solve.answer:
        word = word_tiles(solve.answer, answer_tiles(solve.answer, solve).pattern)
    chance = "" if solve.probability is None else f"  {percent(solve.probability)}"
    label = "Closest word" if solve.misfit_leads else "Best guess" if is_unsure(solve) else "Answer"
    return Text.assemble(f"{label}: ", word, chance)


def _why(explanation: Explanation, patterns: int, grids: int) -> Iterator[RenderableType]:
    for reasons in explanation.reasons(patterns):
        yield Text.assemble(f"\n{reasons.title}:\n", (reasons.lead, "dim"))
        if reasons.rows:
            yield draw_table(reasons)
    shares, missed = explanation.first_grids(grids), explanation.missed
    under = f", under the true answer {missed.upper()}" if missed else ""
    yield f"\nLikely guesses behind the first grid{'s' * (len(shares) > 1)}{under}:"
    yield Columns([_game(share, explanation) for share in shares], padding=(1, 4))


def _game(share: Share, explanation: Explanation) -> Text:
    game = explanation.game(share)
    rows = zip(share.rows, game.guesses if game else "?" * len(share.rows), strict=True)
    lines = [f"{pattern_tiles(pattern)} {word.upper()}" for pattern, word in rows]
    return Text("\n".join(lines if game else [*lines, "fits no game"]))


def _inputs(explanation: Explanation) -> Iterator[RenderableType]:
    used = counted(explanation.summary.grids_used, "grid")
    if habits := explanation.inputs.habits:
        used += f" and the habits of {counted(len(habits), 'regular')}"
    yield f"\nUsed {used}, with the method {explanation.summary.method}."
    if explanation.details.rejected:
        yield rejections_table(explanation.details.rejected)


def draw_table(described: Table) -> RenderableType:
    def text(cell: Cell) -> str:
        if isinstance(cell, Tiles):
            return f"{pattern_tiles(cell.pattern)} {cell.word.upper()}".strip()
        return printable(cell if isinstance(cell, str) else cell.text)

    result = table()
    result.collapse_padding = True
    for heading, _, numeric in described.columns:
        if numeric:  # A word on each line, or 80 columns would break the words themselves.
            result.add_column(heading.replace(" ", "\n"), justify="right", overflow="fold")
        else:
            result.add_column(heading, overflow="fold")
    for row in described.rows:
        result.add_row(*map(text, row))
    return result


def solves_table(reports: list[dict[str, Any]]) -> RenderableType:
    """The solves of a range, a row each."""
    result = table("Puzzle", "Date", "Answer", "Result", "Probability", "Grids", left=4)
    for report in reports:
        notes = ", ".join(note for key, note in _NOTES.items() if report[key])
        result.add_row(
            str(report["puzzle"]),
            report["date"],
            (report["answer"] or "").upper() or "hidden",
            _RESULTS[report["correct"]] + (f" ({notes})" if notes else ""),
            percent(report["probability"]),
            f"{report['grids_used']:,}",
        )
    remarks = {
        "trial": "A trial changes no figure, since its puzzle already has a final solve. "
        "Add --replace to make it the record.",
        "provisional": "A provisional solve is in no figure yet, since more grids may still come.",
        "misfit_leads": "A misfit is a crowd that no allowed word explains well.",
    }
    return Group(result, *(text for key, text in remarks.items() if any(r[key] for r in reports)))


def show_concerns(
    solves: Sequence[Solve], checked_late: Sequence[Solve], warnings: Sequence[str]
) -> None:
    """All that `--quiet` prints: one line, or none if all went well. It names no word."""
    misses = [s for s in (*solves, *checked_late) if s.correct is False]
    concerns = {
        "Wrong answer for": [s for s in misses if not s.provisional],
        "Wrong so far, on a provisional solve of": [s for s in misses if s.provisional],
        "Misfit: probably no allowed word fits the grids of": [s for s in solves if s.misfit_leads],
        "Unsure of": [s for s in solves if is_unsure(s) and not s.misfit_leads],
    }
    parts = [
        f"{concern} {puzzle_list(solve.puzzle for solve in found)}."
        for concern, found in concerns.items()
        if found
    ]
    more = f"({counted(len(warnings) - 1, 'more warning')}.)" if len(warnings) > 1 else None
    if line := " ".join(filter(None, [*parts, *warnings[:1], more])):
        error_console().print(printable(" ".join(line.split())))
