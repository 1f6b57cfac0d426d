"""A pattern's two forms: `"01200"` outside, a base-3 byte inside (first tile most significant)."""

from itertools import product

WORD_LENGTH = 5
MAX_GUESSES = 6
GREY, YELLOW, GREEN = 0, 1, 2

PATTERNS = tuple("".join(tiles) for tiles in product("012", repeat=WORD_LENGTH))
CODES = {pattern: code for code, pattern in enumerate(PATTERNS)}
PATTERN_COUNT = len(PATTERNS)
WIN = "22222"
WIN_CODE = CODES[WIN]

_EMOJI = str.maketrans("012", "⬛🟨🟩")


def to_emoji(pattern: str) -> str:
    return pattern.translate(_EMOJI)


def can_happen(pattern: str) -> bool:
    """False for four greens and a yellow: the yellow letter has nowhere else to go."""
    return sorted(pattern) != ["1", "2", "2", "2", "2"]
