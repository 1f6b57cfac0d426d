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


def latest_backtest(store: Store) -> dict[str, Any] | None:
    """`models.reports.to_backtest` gives it its types back."""
    row = store.execute("SELECT report FROM backtests ORDER BY id DESC").fetchone()
    return _to_report(row) if row else None


@row_reader
def _to_report(row: sqlite3.Row) -> dict[str, Any]:
    return dict(json.loads(row["report"]))
