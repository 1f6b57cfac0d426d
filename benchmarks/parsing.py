"""That parsing is linear, on text made to be awkward: `python -m benchmarks.parsing`."""

from functools import partial

from benchmarks.measure import median_seconds, report
from bskywordle import parse_shares

_HEADER = "Wordle 1,575 3/6"
_SHARE = f"{_HEADER}\n⬛🟨⬛⬛⬛\n🟩⬛🟩🟨⬛\n🟩🟩🟩🟩🟩\n"
_REPEATED = (
    *(_SHARE, _HEADER, "wordle", "wordle ", "Wordle 1 ", "1", "1/", "a 1 3/6", " ", "\n"),
    *("🟩", "🟩 ", "🟩🟩🟩🟩🟩\n", ":black_large_square", "RT @", "wordle.", "a-", "?", "\u200b"),
)
_SHORT, _LONG = 50_000, 500_000


def _seconds(start: str, piece: str, length: int) -> float:
    return median_seconds(partial(parse_shares, start + piece * (length // len(piece))), runs=3)


def main() -> None:
    pairs = [
        (_seconds(start, piece, _SHORT), _seconds(start, piece, _LONG))
        for start in ("", _HEADER, _SHARE)
        for piece in _REPEATED
    ]
    shorts, longs = zip(*pairs, strict=True)
    report("time for ten times the text", sum(longs) / sum(shorts), 15, "times")
    report(f"slowest {_LONG:,} characters", max(longs), 1, "s")


if __name__ == "__main__":
    main()
