import polars as pl
import pytest

from bskywordle import decode
from bskywordle.collectors.files.answers import read_answers
from bskywordle.collectors.files.posts import read_shares
from bskywordle.collectors.files.report import ReadReport
from bskywordle.models.classic import rank_by_score, rerank
from tests.samples import crowd

COLUMNS = ("word", "norm_score", "impossible_pattern_count", "fraction_found", "ks_statistic")


def frame(*rows):
    return pl.DataFrame(rows, COLUMNS, orient="row").with_columns(in_pool=pl.col("word") != "out")


def reranked(*rows):
    return rerank(frame(*rows), 2, None)["word"].to_list()


def test_score_sorts_the_pool():
    features = frame(("b", 1.0, 0, 0.5, 0.1), ("out", 9.0, 0, 0.5, 0.1), ("a", 2.0, 7, 0.1, 0.9))
    assert rank_by_score(features)["word"].to_list() == ["a", "b"]


@pytest.mark.parametrize(
    ("lead", "impossible", "order"), [(0.11, 0, "ab"), (0.09, 0, "ba"), (0.5, 1, "ba")]
)
def test_only_a_clear_and_clean_lead_stands(lead, impossible, order):
    assert reranked(("a", 2 + lead, impossible, 0.4, 0.2), ("b", 2.0, 0, 0.5, 0.1)) == list(order)


def test_a_tie_in_demerit_goes_to_the_higher_score():
    rows = ("a", 2.02, 0, 0.4, 0.2), ("b", 2.01, 0, 0.6, 0.3), ("c", 2.0, 0, 0.5, 0.1)
    assert reranked(*rows) == ["a", "b", "c"]


def test_the_finalists_are_the_ten_cleanest_of_the_first_fifty():
    def rows(place):
        others = [(str(n), 3 - n / 100, 1, 0.3, 0.3) for n in range(60)]
        return (*others, ("clean", 3.005 - place / 100, 0, 0.9, 0.1))

    assert reranked(*rows(49))[0] == "clean"
    assert reranked(*rows(50))[0] == "0"
    assert sorted(reranked(*rows(49))) == sorted(row[0] for row in rows(49))


def test_the_score_stands_when_every_contender_is_hopeless():
    assert reranked(("a", 2.0, 60, 0.1, 0.3), ("b", 1.99, 51, 0.9, 0.2)) == ["a", "b"]


@pytest.mark.parametrize(("impossible", "winner"), [(1, "a"), (2, "b")])
def test_a_poor_winner_brings_a_second_round_without_lone_patterns(impossible, winner):
    rounds = {
        1: frame(("a", 2.0, impossible, 0.5, 0.1), ("b", 1.0, 9, 0.4, 0.2)),
        2: frame(("a", 1.0, 0, 0.5, 0.1), ("b", 2.0, 0, 0.4, 0.2)),
    }
    assert rerank(rounds[1], 1, rounds.get)["word"][0] == winner


@pytest.mark.parametrize(("ks", "winner"), [(0.05, "true"), (0.15, "roomy")])
def test_a_few_foreign_rows_do_not_overturn_a_leader_that_fits_far_better(ks, winner):
    assert reranked(("true", 2.0, 3, 0.9, ks), ("roomy", 1.9, 0, 0.7, 0.2))[0] == winner


@pytest.mark.parametrize("method", ["score", "rerank"])
def test_decode_with_a_classic_method(method):
    result = decode(crowd(1575, "plumb", 400), method)
    assert (result.answer, result.probability, result.method) == ("plumb", None, method)
    assert result.features.height == 14_855
    assert set(COLUMNS) < set(result.features.columns)


@pytest.mark.parametrize(("pool", "size"), [("original", 2315), ("likely", 3200), ("all", 14_855)])
def test_pools(pool, size):
    assert len(decode(crowd(1575, "plumb", 5), "rerank", pool=pool).candidates) == size


def test_rerank_survives_the_dirt_of_large_real_days(corpus):
    answers = {a.puzzle: a for a in read_answers(corpus / "answers.csv", ReadReport())}
    shares = [record.share for record in read_shares(corpus / "tweets.jsonl.gz", ReadReport())]
    for puzzle in (232, 316):
        result = decode([share for share in shares if share.puzzle == puzzle], "rerank")
        assert answers[puzzle].accepts(result.answer)
