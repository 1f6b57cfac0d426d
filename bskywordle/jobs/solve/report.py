"""Moved to `printed.py`."""

from bskywordle.jobs.solve.printed import outcome_report

__all__ = ["outcome_report"]
