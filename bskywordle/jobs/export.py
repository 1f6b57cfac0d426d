"""The store's contents as files. `import` and `answers import` read shares and answers back."""

import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import IO, Any

from bskywordle.errors import InputError
from bskywordle.folders import replacing
from bskywordle.game.calendar import puzzle_date
from bskywordle.jobs.record import find_group
from bskywordle.jobs.report import Report, record_reports
from bskywordle.jobs.spoilers import SolveSummary, Spoilers, summaries_of
from bskywordle.spreadsheets import csv_lines, write_lines
from bskywordle.store import Store, store_path
from bskywordle.store.answers import load_answers
from bskywordle.store.shares import load_records
from bskywordle.store.solves import latest_solves, record_solves

Row = dict[str, Any]


class Contents(StrEnum):
    SHARES = "shares"
    SOLVES = "solves"
    RECORD = "record"
    ANSWERS = "answers"


class Format(StrEnum):
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"


_SOLVE_COLUMNS = (
    *("puzzle", "date", "answer", "probability", "correct", "true_answer", "simulated"),
    *("grids_used", "runner_up", "runner_up_probability", "method", "model_version"),
    *("solved_at", "misfit", "live", "replaced"),
)
_FIGURES = (
    *("grids", "mean_score", "difficulty", "difficulty_level", "difficulty_margin"),
    *("grids_to_sure", "trap", "trap_players"),
)
RECORD_COLUMNS = (*_SOLVE_COLUMNS, *_FIGURES)
_COLUMNS = {
    Contents.SHARES: (
        *("puzzle", "text", "hard_mode", "simulated", "guesses", "posted_at", "source", "uri"),
        *("share_key", "account_token", "player", "group"),
    ),
    Contents.SOLVES: (*_SOLVE_COLUMNS, "trial", "provisional", "group"),
    Contents.RECORD: RECORD_COLUMNS,
    Contents.ANSWERS: ("puzzle", "date", "answer", "alt_answer"),
}


def format_for(named: str | None, path: Path | None) -> Format:
    """The format that the user named, or else the one that the file's name asks for."""
    if named or path is None:
        return Format(named or Format.JSONL)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    if suffix not in list(Format):
        raise InputError(
            f"The name {path.name} shows no format. End it in .csv, .json or .jsonl, "
            "or give --format."
        )
    return Format(suffix)


def export_file(
    store: Store,
    path: Path,
    contents: Contents,
    form: Format,
    puzzles: range | None = None,
    spoilers: bool = True,
    group: str | None = None,
) -> int:
    """Write a file that appears whole or not at all, gzipped if its name ends in `.gz`."""
    if path.resolve() == store_path().resolve():
        raise InputError(f"{path} is the store itself. Choose another file.")
    with ExitStack() as stack:
        # A device or a pipe, such as /dev/stdout, is written to and never replaced.
        special = path.exists() and not path.is_file()
        file: Any = stack.enter_context(path.open("wb") if special else replacing(path.resolve()))
        if path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file))
        return export(store, file, contents, form, puzzles, spoilers, group)


def export(
    store: Store,
    file: IO[bytes],
    contents: Contents,
    form: Format,
    puzzles: range | None = None,
    spoilers: bool = True,
    group: str | None = None,
) -> int:
    """Write UTF-8 to `file`, a row at a time, and count the rows.

    With no `group`, the record is the public crowd's, and the shares and solves are everyone's.
    """
    group = None if group is None else find_group(store, group)
    count = 0

    def rows() -> Iterator[Row]:
        nonlocal count
        for row in _rows(store, contents, group, Spoilers(hide_live=not spoilers), puzzles):
            if puzzles is None or row["puzzle"] in puzzles:
                count += 1
                yield row

    write_lines(file, _lines(rows(), _COLUMNS[contents], form))
    return count


def record_rows(
    store: Store, group: str | None, spoilers: Spoilers, puzzles: range | None = None
) -> list[Row]:
    """A crowd's record as `export record` writes it."""
    solves = [s for s in record_solves(store, group) if puzzles is None or s.puzzle in puzzles]
    reports = record_reports(store, solves, spoilers)
    return [record_row(one, reports.get(one.id)) for one in summaries_of(store, solves, spoilers)]


def record_row(solve: SolveSummary, report: Report | None) -> Row:
    """A solve whose grids are gone has no report."""
    row = _solve_row(solve, _SOLVE_COLUMNS)
    if report is None:
        return row | dict.fromkeys(_FIGURES)
    hard, trap = report.difficulty, report.trap
    values = report.grids, report.mean_score, hard.words, hard.level, hard.margin
    estimates = report.grids_to_sure, trap and trap.word, trap and trap.players
    return row | dict(zip(_FIGURES, (*values, *estimates), strict=True))


def _solve_row(solve: SolveSummary, columns: Iterable[str]) -> Row:
    times = {"date": solve.date.isoformat(), "solved_at": solve.solved_at.isoformat()}
    return {column: getattr(solve, column) for column in columns} | times


def _rows(
    store: Store, contents: Contents, group: str | None, spoilers: Spoilers, puzzles: range | None
) -> Iterable[Row]:
    if contents is Contents.ANSWERS:
        return _answer_rows(store, spoilers)
    if contents is Contents.RECORD:
        return record_rows(store, group, spoilers, puzzles)
    rows: Iterable[Row] = _share_rows(store, spoilers)
    if contents is Contents.SOLVES:
        solves = summaries_of(store, latest_solves(store), spoilers)
        rows = (_solve_row(solve, _COLUMNS[contents]) for solve in solves)
    return (row for row in rows if group in (None, row["group"]))


def _lines(rows: Iterable[Row], columns: tuple[str, ...], form: Format) -> Iterator[str]:
    if form is Format.CSV:
        yield from csv_lines(columns, rows)
        return
    objects = (json.dumps(row, ensure_ascii=False) for row in rows)
    if form is Format.JSONL:
        yield from (f"{text}\n" for text in objects)
    else:
        yield "["
        yield from (f"{',' if index else ''}\n{text}" for index, text in enumerate(objects))
        yield "\n]\n"


def _share_rows(store: Store, spoilers: Spoilers) -> Iterator[Row]:
    for record in load_records(store):
        guesses = None if spoilers.hides(record.share.puzzle) else record.guesses
        yield {
            "puzzle": record.share.puzzle,
            "text": record.share.to_text(),
            "hard_mode": record.share.hard_mode,
            "simulated": record.simulated,
            "guesses": guesses and list(guesses),
            "posted_at": record.posted_at and record.posted_at.isoformat(),
            "source": record.source,
            "uri": record.uri,
            "share_key": record.key,
            "account_token": record.account,
            "player": record.sender,
            "group": record.group,
        }


def _answer_rows(store: Store, spoilers: Spoilers) -> Iterator[Row]:
    for puzzle, answer in load_answers(store).items():
        hidden = spoilers.hides(puzzle)
        yield {
            "puzzle": puzzle,
            "date": puzzle_date(puzzle).isoformat(),
            "answer": None if hidden else answer.word,
            "alt_answer": None if hidden else answer.alternative,
        }
