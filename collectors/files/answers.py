"""Known answers from a file."""

import csv
from pathlib import Path

from bskywordle.collectors.files.report import ReadReport
from bskywordle.game.answers import Answer


def read_answers(path: Path, report: ReadReport) -> list[Answer]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file)
        return [Answer(int(r["puzzle"]), r["answer"], r.get("alt_answer") or None) for r in rows]
