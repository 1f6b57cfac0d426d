"""Known answers from a file. A column is known by its heading, or else by what it holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import date
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bskywordle.collectors.files import limits
from bskywordle.collectors.files.entries import Fault, Row, Subject, field_name
from bskywordle.collectors.files.fields import flag
from bskywordle.collectors.files.reader import read_records
from bskywordle.collectors.files.report import Problem, ReadReport
from bskywordle.collectors.files.sources import open_input
from bskywordle.collectors.files.tables import DELIMITERS
from bskywordle.errors import InputError
from bskywordle.game.answers import Answer
from bskywordle.game.calendar import newest_puzzle, puzzle_date, puzzle_on
from bskywordle.game.shares import Rejection
from bskywordle.game.spellings import parse_number, possible_dates
from bskywordle.game.words import word_index

# Exported solves hold the decoder's pick as `answer`, so `true_answer` comes first.
_WORD = ("trueanswer", "answer", "solution", "word", "wordleanswer", "wordlesolution", "wordleword")
_ALTERNATIVE = ("altanswer", "alternative")
_PUZZLE = (
    *("puzzle", "puzzlenumber", "dayssincelaunch", "wordle", "number", "no", "game"),
    *("wordleid", "wordlenumber", "wordlenum", "puzzleid", "gamenumber"),
)
_ANY_NUMBER = ("number", "no", "game")
# In a table of candidates, the column that marks the true one.
_MARK = re.compile("(?:is)?(?:the)?(?:true|actual)?(?:solution|answer|correct|target)|istrue")
_DATE = ("date", "printdate", "day")
_NAMES = frozenset({*_WORD, *_ALTERNATIVE, *_PUZZLE, *_DATE})
_NUMBER_HEADING = re.compile(r"#|\b(?:no|nr|num|number|puzzle|wordle|problem)\b", re.IGNORECASE)
# A data frame's index has no heading.
_OTHER_NUMBER = re.compile(
    r"\A\Z|\b(?:id|index|row)\b|unnamed|rank|count|score|freq", re.IGNORECASE
)
# The parts of a line that has no delimiter, as in `Nov 6, 2025 - Wordle #1,601: GUISE`.
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_LOOSE_DATE = re.compile(
    rf"\b(?:\d{{1,4}}([./-])\d\d?\1\d{{1,4}}|\d\d?/\d\d?|(?:{_MONTH} {_DAY}|{_DAY}[ -]{_MONTH})"
    rf"(?:,? 20\d\d|-(?:20)?\d\d)?|{_MONTH} 20\d\d)(?!\d)",
    re.IGNORECASE,
)
_LOOSE_NUMBER = re.compile(r"\d+(?:[,.]\d+)?")
_MARKED_NUMBER = re.compile(rf"(?:#|\b(?:wordle|day|no)\.?) ?({_LOOSE_NUMBER.pattern})", re.I)
_LOOSE_WORD = re.compile(r"\b(?!today|words)[a-z]{5}\b", re.IGNORECASE)
_MAX_CELL_LENGTH = 100
_MAX_COLUMNS = 100
_ROWS_SAMPLED = 500
_EXPECTED = "Each row needs an answer, and a puzzle's number or date."

_Cells = dict[str, str]


class _Row(NamedTuple):
    place: str
    number: str
    day: str
    word: str
    alternative: str


def read_answers(path: Path, report: ReadReport) -> list[Answer]:
    """The file's answers in puzzle order. Each row that cannot be used goes to `report`."""
    with open_input(path) as source:
        table: list[tuple[str, _Cells]] = []
        for entry in read_records(source, _ANSWERS):
            if isinstance(entry, Fault):
                report.reject(Rejection.UNREADABLE, Problem(source.name, *entry))
            else:
                table += ((entry.place, cells) for cells in _table_rows(entry.value))
            if len(table) > limits.MAX_ANSWER_ROWS:
                raise InputError(
                    f"{source.name} has over {limits.MAX_ANSWER_ROWS:,} rows. {_EXPECTED}"
                )
    columns = _columns(source.name, [cells for _, cells in table[:_ROWS_SAMPLED]])
    rows = [_Row(place, *(_first(cells, each) for each in columns)) for place, cells in table]
    order = _date_order(rows)
    words_by_day = Counter(day for day, _ in {((r.number, r.day), r.word.lower()) for r in rows})
    if len(words_by_day) > 1 and median(words_by_day.values()) >= 2:
        raise InputError(
            f"{source.name} has several words for most puzzles. Mark the true ones with 1 in a "
            "column `is_solution`."
        )
    answers: dict[int, Answer] = {}
    for row in rows:
        try:
            answer = _answer(row, order)
            if answers.setdefault(answer.puzzle, answer).word != answer.word:
                raise ValueError(f"a second, different answer for puzzle {answer.puzzle}")
        except ValueError as error:
            report.reject(Rejection.UNREADABLE, Problem(source.name, row.place, str(error)))
    if not answers:
        raise InputError(f"Found no answers in {source.name}{report.first_problem()}. {_EXPECTED}")
    return [answers[puzzle] for puzzle in sorted(answers)]


def _is_data(row: Row) -> bool:
    cells = list(map(_clean, row.values()))
    return any(map(_is_word, cells)) and any(_is_number(cell) or _is_date(cell) for cell in cells)


_ANSWERS = Subject(_NAMES, _NAMES, _is_data, DELIMITERS, needs_header=False)


def _is_word(cell: str) -> bool:
    return cell.lower() in word_index()


def _is_number(cell: str) -> bool:
    return (number := parse_number(cell)) is not None and not (number > 9999 and _is_date(cell))


def _is_date(cell: str) -> bool:
    return bool(possible_dates(cell))


def _table_rows(value: object) -> list[_Cells]:
    """A record's rows: none for a title or a wrong candidate, and several for a map to words."""
    if isinstance(value, str):
        return [cells] if (cells := _loose_cells(value[:_MAX_CELL_LENGTH])) else []
    row = value if isinstance(value, dict) else {}
    if row and all(key[:1].isdigit() and field_name(key) not in _NAMES for key in row):
        return [
            {"date" if parse_number(key) is None else "puzzle": _clean(key), "answer": _clean(word)}
            for key, word in row.items()
        ]
    marks = _marks(row)
    if any(flag(_clean(row[heading])) is False for heading in marks):
        return []
    return [{key: _clean(row[key]) for key in islice(row, _MAX_COLUMNS) if key not in marks}]


def _marks(row: Row) -> list[str]:
    """The headings under which a candidate's row says whether it is the answer."""
    names = {field_name(heading): heading for heading in row}
    is_candidate = not names.keys().isdisjoint({"word", "candidate", "guess"})
    return [
        heading
        for name, heading in names.items()
        if _MARK.fullmatch(name) and "trueanswer" not in names
        if name.startswith("is") or (is_candidate and _is_mark(_clean(row[heading])))
    ]


def _is_mark(cell: str) -> bool:
    return flag(cell) is not None or not _is_word(cell)  # FALSE is a word.


def _loose_cells(line: str) -> _Cells:
    """A line's parts, in any order. Two numbers or two words stay together, and are reported."""
    day = match[0] if (match := _LOOSE_DATE.search(line)) else ""
    rest = _LOOSE_DATE.sub(" ", line, count=1)
    numbers = _MARKED_NUMBER.findall(rest) or _LOOSE_NUMBER.findall(rest)
    words = _LOOSE_WORD.findall(rest)
    words = [word for word in words if word.isupper()] or words
    if not words or not (day or numbers):
        return {}
    return {"puzzle": " / ".join(numbers), "date": day, "answer": " ".join(words)}


def _clean(value: object) -> str:
    text = "" if value is None or isinstance(value, dict | list) else str(value)[:1000]
    text = unicodedata.normalize("NFKC", text).replace("\0", "").strip()[:_MAX_CELL_LENGTH]
    return "" if text.lower() in ("-", "n/a", "na", "nan", "null", "none") else text


def _first(cells: _Cells, headings: list[str]) -> str:
    return next((cells[heading] for heading in headings if heading in cells), "")


def _columns(name: str, sample: list[_Cells]) -> tuple[list[str], ...]:
    """The headings that give the number, the date, the word and the alternative, best first."""
    headings = list(dict.fromkeys(heading for cells in sample for heading in cells))

    def named(names: tuple[str, ...]) -> list[str]:
        return [heading for each in names for heading in headings if field_name(heading) == each]

    def holding(test: Callable[[str], bool], among: list[str]) -> list[str]:
        """The columns in which most cells pass, and of those the ones that repeat least."""
        passed = {h: [cells[h] for cells in sample if test(cells.get(h, ""))] for h in among}
        counts = {
            h: len(set(cells)) for h, cells in passed.items() if 2 * len(cells) >= len(sample)
        }
        return [heading for heading, count in counts.items() if count == max(counts.values())]

    alternatives = named(_ALTERNATIVE)
    free = [heading for heading in headings[:_MAX_COLUMNS] if heading not in alternatives]
    words = [heading for heading in named(_WORD) if "#" not in heading]
    words = words or _only(name, "answer", holding(_is_word, free))
    dates = [
        each for each in named(_DATE) if field_name(each) != "day" or holding(_is_date, [each])
    ]
    dates = dates or holding(_is_date, free)[:1]
    numbers = [
        heading
        for heading in named(_PUZZLE)  # A column `game` may hold the game's name.
        if heading not in words and any(re.search(r"\d", row.get(heading, "")) for row in sample)
    ]
    others = [] if numbers else [heading for heading in free if holding(_is_number, [heading])]
    if holding(_is_date, dates):  # Other numbers, such as the row's, disagree with the dates.
        stated = [each for each in numbers if field_name(each) not in _ANY_NUMBER]
        if stated and _agreement(sample, stated[0], dates[0]) < 0:
            raise InputError(
                f"In {name}, most numbers under {stated[0]!r:.40} are not the puzzles of their "
                "dates. Delete the column that is wrong."
            )
        numbers = stated or [h for h in numbers + others if _agreement(sample, h, dates[0]) > 0]
    elif others:
        likely = list(filter(_NUMBER_HEADING.search, others))
        numbers = likely or [each for each in others if not _OTHER_NUMBER.search(each)]
        numbers = _only(name, "puzzle", holding(_is_number, numbers))
    return numbers, dates, words, alternatives


def _only(name: str, wanted: str, headings: list[str]) -> list[str]:
    if len(headings) > 1:
        raise InputError(
            f"In {name}, {headings[0]!r:.40} and {headings[1]!r:.40} could both hold the {wanted}. "
            f"Give the right column the heading `{wanted}`."
        )
    return headings


def _agreement(sample: list[_Cells], number: str, day: str) -> int:
    """How many more of the rows' numbers fit their dates than do not."""
    pairs = ((parse_number(r.get(number, "")), possible_dates(r.get(day, ""))) for r in sample)
    fits = [figure in map(puzzle_on, dates.values()) for figure, dates in pairs if figure and dates]
    return fits.count(True) - fits.count(False)


def _date_order(rows: list[_Row]) -> str | None:
    """The order of day, month and year, if the file's dates leave only one."""
    readings = [_puzzle_dates(row.day) for row in rows if not row.number]
    readings = [dates for dates in readings if dates and "plain" not in dates]
    fits = Counter(order for dates in readings for order in dates)
    orders = [order for order, count in fits.items() if count == len(readings)]
    return orders[0] if len(orders) == 1 else None


def _puzzle_dates(text: str) -> dict[str, date]:
    """The readings of a date, without those before the first puzzle if there are others."""
    dates = possible_dates(text)
    return {order: day for order, day in dates.items() if puzzle_on(day) >= 0} or dates


def _answer(row: _Row, order: str | None) -> Answer:
    puzzle = _puzzle(row, order)
    if not 0 <= puzzle <= newest_puzzle():
        raise ValueError(f"puzzle {puzzle} does not exist{' yet' * (puzzle > 0)}")
    return Answer(puzzle, _word(row.word), _word(row.alternative) if row.alternative else None)


def _puzzle(row: _Row, order: str | None) -> int:
    dates = _puzzle_dates(row.day)
    if not row.number:
        return puzzle_on(_one_date(row.day, dates, order))
    puzzle = parse_number(row.number)
    if puzzle is None:
        raise ValueError(f"{row.number!r} is not a puzzle number")
    if dates and puzzle_date(puzzle) not in dates.values():
        raise ValueError(f"puzzle {puzzle} is that of {puzzle_date(puzzle)}, not of {row.day}")
    return puzzle


def _one_date(text: str, dates: dict[str, date], order: str | None) -> date:
    if order in dates:
        return dates[order]
    distinct = sorted(set(dates.values()))
    if not distinct:
        raise ValueError(f"{text!r} is not a date" if text else "no puzzle number and no date")
    if len(distinct) > 1:
        raise ValueError(f"{text} could be {distinct[0]} or {distinct[1]}; write one of those")
    return distinct[0]


def _word(text: str) -> str:
    if not _is_word(text):
        raise ValueError(f"{text!r} is not a word that Wordle accepts" if text else "no answer")
    return text.lower()
