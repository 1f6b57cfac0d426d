"""Bringing files of posts and of answers into the store."""

from dataclasses import dataclass
from pathlib import Path

from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.report import ReadReport
from bskywordle.store import Store
from bskywordle.store.answers import save_answers
from bskywordle.terminal import warn


@dataclass(frozen=True, slots=True)
class AnswersImport:
    answers: int
    changed: int
    """How many were new to the store, or differed from what it had."""
    problems: int


def import_answers(store: Store, path: Path) -> AnswersImport:
    report = ReadReport()
    answers = read_answers(path, report)
    for warning in report.warnings():
        warn(warning)
    return AnswersImport(len(answers), save_answers(store, answers, "file"), report.problem_count)
