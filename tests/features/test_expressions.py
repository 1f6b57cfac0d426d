import polars as pl
import pytest

from bskywordle.errors import InputError
from bskywordle.features.expressions import check_feature_names, evaluate_features, without_feature

TABLE = pl.DataFrame({"word": ["crane", "plumb"], "score": [3.0, 0.0], "count": [1, 2]})


@pytest.mark.parametrize(
    ("sql", "values"),
    [
        ("score / (1 + count)", [1.5, 0]),
        ("score - MAX(score)", [0, -3]),
        ("word LIKE '%e'", [1, 0]),
        ("7", [7, 7]),
        ("3 / score", [1, None]),
        ("1e300 * score", [None, 0]),
        (pl.col("score").rank(), [2, 1]),
        (lambda shares, table: table["count"].to_numpy() * 2, [2, 4]),
        (lambda shares, table: [1, 0.5], [1, 0.5]),
        (lambda shares, table: {"plumb": 5, "other": 1}, [None, 5]),
    ],
)
def test_a_feature_is_a_finite_number_or_missing(sql, values):
    assert evaluate_features(TABLE, {"own": sql})["own"].to_list() == values


def test_a_feature_may_use_an_earlier_one():
    assert evaluate_features(TABLE, {"a": "count + 1", "b": "a * a"})["b"].to_list() == [4, 9]


@pytest.mark.parametrize(
    ("name", "sql", "cause"),
    [
        ("own", "score +", "gives the error"),
        ("own", "score count", "gives the error"),
        ("own", "__import__('os').getpid()", "gives the error"),
        ("own", "CAST(word AS INT)", "gives the error"),
        ("own", "word", "one number"),
        ("own", "UNNEST([1, 2, 3])", "gives the error"),
        ("own", "score IN (SELECT * FROM read_csv('scores.csv'))", "subquery"),
        ("own", "EXISTS (from read_csv('scores.csv'))", "subquery"),
        ("own", "1+" * 600 + "1", "characters"),
        ("score", "1", "taken"),
        ("own", pl.col("lost"), "lost"),
        ("own", lambda shares, table: [1], "each of 2 words"),
        ("own", lambda shares, table: None, "each of 2 words"),
    ],
)
def test_a_bad_feature_is_refused_with_its_cause(name, sql, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_features(TABLE, {name: sql}, strict=True)


def test_a_name_is_a_plain_word():
    with pytest.raises(InputError, match="letters"):
        check_feature_names({"a<b": "1"}, ())


def test_one_that_fails_on_this_table_is_missing_with_one_warning(caplog):
    features = {"tiny": "CAST(count * 100 AS TINYINT)", "next": "tiny + 1", "other": "count"}
    for _ in range(2):
        table = evaluate_features(TABLE, features)
    assert table.select(*features).rows() == [(None, None, 1), (None, None, 2)]
    assert caplog.text.count("the feature tiny counts as missing") == 1


def test_those_that_use_a_feature_go_with_it():
    features = {"a": "score", "b": "a + 1", "c": "b * b", "ab": "count"}
    assert without_feature(features, "a") == {"ab": "count"}
    assert list(without_feature(features, "c")) == ["a", "b", "ab"]
