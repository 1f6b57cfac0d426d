"""Shares from a file of posts."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bskywordle.collectors.files.report import ReadReport
from bskywordle.collectors.identity import digest
from bskywordle.game.parsing import read_post
from bskywordle.game.shares import Rejection, ShareRecord


def read_shares(path: Path, report: ReadReport) -> Iterator[ShareRecord]:
    seen: Counter[str] = Counter()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            report.posts += 1
            found = read_post(record["text"])
            if isinstance(found, Rejection):
                report.rejected[found] += 1
                continue
            seen[record["text"]] += 1
            for index, share in enumerate(found):
                key = digest(record["text"], seen[record["text"]], index)
                yield ShareRecord(key, share, simulated=record.get("simulated", False))
