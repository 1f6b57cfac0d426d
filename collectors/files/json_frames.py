"""Rows from the shapes in which data frames are saved as JSON."""

from collections.abc import Collection
from typing import Any

from bskywordle.collectors.files.entries import field_name


def is_row_label(key: str) -> bool:
    """Whether a key numbers or identifies a row, and does not name a field."""
    return key[:1].isdigit() or key.startswith("at://")


def frame_rows(value: dict[str, Any], names: Collection[str]) -> list[Any] | None:
    """The rows of a table that is stored by row label, as headings and data, or by column."""
    parts = list(value.values())
    if not parts or not all(isinstance(part, dict | list) and part for part in parts):
        return None
    if all(map(is_row_label, value)):
        return parts
    if isinstance(headings := value.get("columns"), list) and "data" in value:
        return [
            dict(zip(map(str, headings), row, strict=False)) if isinstance(row, list) else row
            for row in value["data"]
        ]
    return _transposed(value) if any(field_name(key) in names for key in value) else None


def _transposed(table: dict[str, Any]) -> list[Any] | None:
    columns = {
        heading: cells if isinstance(cells, dict) else {str(n): c for n, c in enumerate(cells)}
        for heading, cells in table.items()
    }
    labels = next(iter(columns.values())).keys()
    if not all(map(is_row_label, labels)) or any(c.keys() != labels for c in columns.values()):
        return None
    if any(isinstance(cell, dict) for cell in table.get("text", ())):  # Telegram's split message.
        return None
    return [{heading: cells[label] for heading, cells in columns.items()} for label in labels]
