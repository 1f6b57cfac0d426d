import polars as pl

import bskywordle
from bskywordle.game.answers import Answer
from bskywordle.store.answers import save_answers
from tests.workbench.stores import ANSWERS, FIRST, fill


def test_the_table_has_the_leaders_and_always_the_answer(store):
    fill(store, 3)
    features = {
        "twice": "2 * score",
        "each": "twice / grids",
        "lead": pl.col("score") - pl.col("score").max(),
        "rows": lambda shares, table: [sum(len(one.rows) for one in shares)] * table.height,
    }
    table = bskywordle.training_table(
        puzzles=range(FIRST, FIRST + 2), candidates=3, method="score", features=features
    )
    assert table.columns[:3] == ["puzzle", "word", "is_answer"]
    truths = table.filter("is_answer")
    assert truths["word"].to_list() == ANSWERS[:2]
    assert truths["rank"].min() > 3
    assert table.filter(~pl.col("is_answer"))["rank"].to_list() == [1, 2, 3] * 2
    assert table["twice"].equals(2 * table["score"])
    assert table["each"].equals(table["score"] / 2)
    assert (truths["lead"] < 0).all()
    crowd = bskywordle.load_history().crowd(FIRST)
    assert table["rows"][0] == sum(len(share.rows) for share in crowd)


def test_neither_its_own_answer_nor_a_later_one_moves_a_puzzles_features(store):
    def leaders():
        table = bskywordle.training_table(puzzles=FIRST + 3, candidates=5)
        return table.filter(pl.col("rank") <= 5).drop("is_answer")

    fill(store, 6, players=True)
    before = leaders()
    first = before["word"][0]
    save_answers(store, [Answer(FIRST + 3, "mummy"), Answer(FIRST + 4, first)], "test")
    assert leaders().equals(before)
    save_answers(store, [Answer(FIRST - 1, first)], "test")
    assert not leaders().equals(before)
