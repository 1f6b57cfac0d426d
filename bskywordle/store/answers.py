"""Known answers."""

from collections.abc import Iterable

from bskywordle.game.answers import Answer
from bskywordle.store.database import Store, transaction

_UPSERT = """INSERT INTO answers (puzzle, word, alternative, source) VALUES (?, ?, ?, ?)
    ON CONFLICT (puzzle) DO UPDATE SET
        word = excluded.word,
        alternative = coalesce(excluded.alternative, alternative),
        source = excluded.source
    WHERE word != excluded.word OR alternative IS NOT coalesce(excluded.alternative, alternative)"""


def save_answers(store: Store, answers: Iterable[Answer], source: str) -> int:
    """Store the answers, and count those that were new or different."""
    rows = ((answer.puzzle, answer.word, answer.alternative, source) for answer in answers)
    with transaction(store):
        return store.executemany(_UPSERT, rows).rowcount


def load_answers(store: Store) -> dict[int, Answer]:
    rows = store.execute("SELECT puzzle, word, alternative FROM answers ORDER BY puzzle")
    return {row["puzzle"]: Answer(*row) for row in rows}


def answers_before(store: Store, puzzle: int) -> dict[int, str]:
    """The only answers that the decoder may see for `puzzle`."""
    rows = store.execute("SELECT puzzle, word FROM answers WHERE puzzle < ?", (puzzle,))
    return dict(rows.fetchall())
