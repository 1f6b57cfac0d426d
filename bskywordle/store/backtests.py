"""Saved backtests, as the JSON that `backtest --json` prints."""

import json
import sqlite3
from typing import Any

from bskywordle.store.database import Store, row_reader, transaction


def save_backtest(store: Store, report: dict[str, Any]) -> None:
    with transaction(store):
        store.execute(
            "INSERT INTO backtests (run_at, report) VALUES (?, ?)",
            (report["run_at"], json.dumps(report)),
        )


def latest_backtests(store: Store) -> list[dict[str, Any]]:
    """Each model's latest report on each crowd, newest first."""
    rows = store.execute(
        "SELECT report, max(id) FROM backtests"
        " GROUP BY json_extract(report, '$.model_version'), json_extract(report, '$.group')"
        " ORDER BY max(id) DESC"
    )
    return list(map(_to_report, rows))


@row_reader
def _to_report(row: sqlite3.Row) -> dict[str, Any]:
    return dict(json.loads(row["report"]))
