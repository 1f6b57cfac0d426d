"""A user's own list of words."""

from pathlib import Path


def read_word_list(path: Path) -> list[str]:
    """The file's distinct words, in lower case and in order."""
    return list(dict.fromkeys(path.read_text("utf-8-sig").lower().split()))
