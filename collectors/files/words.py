"""A user's own list of words."""

import re
from itertools import chain
from pathlib import Path

from bskywordle.collectors.files.entries import Fault, Record, Row, Subject, named_fields
from bskywordle.collectors.files.reader import read_records
from bskywordle.collectors.files.report import Problem, ReadReport
from bskywordle.collectors.files.sources import open_input
from bskywordle.collectors.files.tables import DELIMITERS, is_figure
from bskywordle.errors import InputError
from bskywordle.game.words import word_index

_PREFERRED = ("word", "answer", "solution", "opener", "words", "guess", "text")
_COLUMNS = frozenset(_PREFERRED[:4])  # "words" and "guess" could also be entries of the list.
_COMMENT = re.compile(r"(?:#|//).*")
_TOKEN = re.compile(r"""[^\s\0,;|"'\[\]]+""")
_FIGURE = re.compile(r"[-+]?[\d.]+(?:e-?\d+)?[)%]?|[-*•]")
_MAX_TITLE_LENGTH = 3
_TOTAL = "TOTAL was taken for a word; delete this last row if it is a sum"


def read_word_list(path: Path) -> list[str]:
    """The file's distinct words, in lower case and in order. What is left out gets a warning."""
    report = ReadReport()
    words: dict[str, None] = {}
    last: Record | Fault | None = None
    with open_input(path) as file:
        for entry in read_records(file, _WORDS):
            found, cause = _words(entry.value) if isinstance(entry, Record) else ([], entry.cause)
            if not words and "words" in found and len(found) <= _MAX_TITLE_LENGTH:
                found, cause = [], f"{' '.join(found)!r} was taken for a title, and left out"
            words |= dict.fromkeys(found)
            last = entry
            if cause:
                report.note(Problem(file.name, entry.place, cause))
    if last and _may_be_a_sum(last):
        report.note(Problem(file.name, last.place, _TOTAL))
    if not words:
        raise InputError(
            f"Found no words in {file.name}{report.first_problem()}. Give one Wordle word a line."
        )
    report.warn()
    return list(words)


def _is_data(row: Row) -> bool:
    """A row of several cells needs a usual heading or a figure, or it is a line of a list."""
    is_table = len(row) > 1 and _COLUMNS.isdisjoint(named_fields(row))
    return bool(_words(row)[0]) and (not is_table or any(map(is_figure, map(str, row.values()))))


_WORDS = Subject(_COLUMNS, _COLUMNS, _is_data, f"{DELIMITERS} ")


def _may_be_a_sum(entry: Record | Fault) -> bool:
    row = entry.value if isinstance(entry, Record) else None
    return isinstance(row, dict) and len(row) > 1 and _words(row)[0] == ["total"]


def _words(value: object) -> tuple[list[str], str | None]:
    """A line's words, and what is wrong with it. Ranks, counts and comments are ignored."""
    if isinstance(value, dict):
        fields = named_fields(value)
        named = (fields[name] for name in _PREFERRED if name in fields)
        playable = (cell for cell in value.values() if str(cell).strip().lower() in word_index())
        value = next(chain(named, playable), None)
    if not isinstance(value, str):
        return [], "no word"
    tokens = _TOKEN.findall(_COMMENT.sub("", value).lower())
    tokens = [token for token in tokens if not _FIGURE.fullmatch(token)]
    words = [token for token in tokens if token in word_index()]
    others = [token for token in tokens if token not in word_index()]
    if not others:
        return words, None
    if len(words) <= 2 * len(others) and len(tokens) > 1:  # Such as "My best words".
        return [], f"{value.strip()!r:.40} is not a list of Wordle words, so it was left out"
    return words, f"{others[0]!r:.40} is not a word that Wordle accepts, so it was left out"
