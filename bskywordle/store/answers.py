"""Known answers."""

import re
import sqlite3
from collections.abc import Iterable

from bskywordle.game.answers import Answer
from bskywordle.store.database import Store, row_reader, transaction

_WORDS = re.compile("(?:[a-z]{5}){1,2}")
_UPSERT = """INSERT INTO answers (puzzle, word, alternative, source) VALUES (?, ?, ?, ?)
    ON CONFLICT (puzzle) DO UPDATE SET
        word = excluded.word,
        alternative = coalesce(excluded.alternative,
            CASE excluded.word WHEN word THEN alternative WHEN alternative THEN word END),
        source = iif(word = excluded.word AND source = 'nyt', source, excluded.source)
    WHERE word != excluded.word OR alternative IS NOT coalesce(excluded.alternative, alternative)
        OR (excluded.source = 'nyt' AND source != 'nyt')"""


def save_answers(store: Store, answers: Iterable[Answer], source: str) -> int:
    """Store the answers, and count those that were new, different or first confirmed by the NYT.

    A word that the NYT gave stays the NYT's when a file repeats it.
    """
    rows = ((answer.puzzle, answer.word, answer.alternative, source) for answer in answers)
    with transaction(store):
        return store.executemany(_UPSERT, rows).rowcount


def load_answers(store: Store, source: str | None = None) -> dict[int, Answer]:
    query = "SELECT * FROM answers WHERE source = coalesce(?, source) ORDER BY puzzle"
    return {answer.puzzle: answer for answer in map(_to_answer, store.execute(query, (source,)))}


def answers_before(store: Store, puzzle: int) -> dict[int, str]:
    """The only answers that the decoder may see for `puzzle`."""
    rows = store.execute("SELECT * FROM answers WHERE puzzle < ?", (puzzle,))
    return {answer.puzzle: answer.word for answer in map(_to_answer, rows)}


@row_reader
def _to_answer(row: sqlite3.Row) -> Answer:
    answer = Answer(int(row["puzzle"]), row["word"], row["alternative"])
    if not _WORDS.fullmatch(answer.word + (answer.alternative or "")):
        raise ValueError(answer.puzzle)
    return answer
