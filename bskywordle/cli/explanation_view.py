"""How the reasons for an answer look in the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.columns import Columns
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from bskywordle.cli.output import pattern_tiles, table


def explanation_parts(answer: str, explanation: Mapping[str, Any]) -> Iterator[RenderableType]:
    rival = explanation["runner_up"].upper()
    if explanation["patterns"]:
        yield f"\nWhy {answer.upper()} and not {rival} (each bit doubles the odds):"
        yield _patterns_table(explanation, rival)
    yield f"\nLikely guesses behind the first grid{'s' * (len(explanation['grids']) > 1)}:"
    yield Columns(map(_grid, explanation["grids"]), padding=(1, 4))


def _patterns_table(explanation: Mapping[str, Any], rival: str) -> Table:
    result = table("Pattern", "Seen", "Bits")
    result.add_column("Likely guesses")
    for row in explanation["patterns"]:
        remark = f" (impossible for {rival})" * row["impossible"]
        result.add_row(
            pattern_tiles(row["pattern"]),
            f"{row['count']:,}",
            f"{row['bits']:.1f}",
            ", ".join(row["guesses"]).upper() + remark,
        )
    return result


def _grid(reading: Mapping[str, Any]) -> Text:
    words = reading["guesses"] or ["?"] * len(reading["rows"])
    rows = zip(reading["rows"], words, strict=True)
    lines = [f"{pattern_tiles(pattern)} {word.upper()}" for pattern, word in rows]
    return Text("\n".join(lines if reading["guesses"] else [*lines, "fits no game"]))
