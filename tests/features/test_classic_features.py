"""Each feature against a slow calculation from its definition."""

import statistics
from collections import Counter

import numpy as np
import pytest
from scipy.stats import ks_2samp

from bskywordle.errors import InputError, NoDataError
from bskywordle.features.classic import (
    classic_features,
    default_min_count,
    feature_picks,
    impossible_patterns,
)
from bskywordle.features.crowd import gather
from bskywordle.features.tables import english_frequency, first_row_cdf
from bskywordle.game.patterns import WIN
from bskywordle.game.rules import feedback
from bskywordle.game.shares import Share
from bskywordle.game.words import allowed_words, is_original, word_index
from tests.samples import crowd

OPENERS = ["adieu"] * 5 + ["stare"] * 3 + ["crane", "crane", "audio", "plumb", "fuzzy"]
SHARES = crowd(1575, "plumb", 60)
SEEN = Counter(row for share in SHARES for row in share.rows if row != WIN)
CANDIDATES = ("plumb", "plump", "query", "mamma", "zymic")


@pytest.fixture(scope="module")
def features_of():
    counts = Counter(OPENERS)
    first_rows = first_row_cdf(np.array([counts[word] for word in allowed_words()], dtype=float))
    return lambda shares, min_count=1: classic_features(
        gather(shares), first_rows, is_original(), min_count
    )


def row_of(frame, word):
    return frame.row(word_index()[word], named=True)


@pytest.mark.parametrize("min_count", [1, 3])
@pytest.mark.parametrize("word", CANDIDATES)
def test_score_impossible_count_and_fraction_found(features_of, word, min_count):
    mass = Counter()
    for guess, frequency in zip(allowed_words(), english_frequency(), strict=True):
        mass[feedback(guess, word)] += frequency
    possible = set(mass) - {WIN}
    seen = {pattern for pattern, count in SEEN.items() if count >= min_count}
    row = row_of(features_of(SHARES, min_count), word)
    assert row["word"] == word
    assert row["score"] == pytest.approx(sum(mass[pattern] for pattern in seen))
    assert row["impossible_pattern_count"] == sum(max(1, SEEN[p] - 1) for p in seen - possible)
    assert row["fraction_found"] == pytest.approx(len(seen & possible) / len(possible))
    assert set(impossible_patterns(word, SEEN)) == set(SEEN) - possible


@pytest.mark.parametrize("word", CANDIDATES)
def test_ks_statistic_agrees_with_scipy(features_of, word):
    observed = [int(share.rows[0], 3) for share in SHARES if share.rows[0] != WIN]
    expected = [int(feedback(opener, word), 3) for opener in OPENERS if opener != word]
    statistic = row_of(features_of(SHARES), word)["ks_statistic"]
    assert statistic == pytest.approx(ks_2samp(observed, expected).statistic, abs=1e-6)


def test_norm_score_takes_the_penalty_with_the_widest_lead(features_of):
    pool = features_of(SHARES).filter("in_pool")
    trials = []
    for step in range(59):
        penalty = (0.0011 + step * (0.047 - 0.0011) / 58) * english_frequency().sum()
        scores = (pool["score"] - penalty * pool["impossible_pattern_count"]).to_list()
        mean, deviation = statistics.fmean(scores), statistics.stdev(scores)
        trials.append([(score - mean) / deviation for score in scores])
    widest = max(trials, key=lambda scores: sorted(scores)[-1] - sorted(scores)[-2])
    assert pool["norm_score"].to_list() == pytest.approx(widest)


@pytest.mark.parametrize(("word", "pattern"), [("query", "02222"), ("purse", "10212")])
@pytest.mark.parametrize(("times", "count"), [(1, 1), (2, 1), (5, 4)])
def test_known_impossible_patterns(features_of, word, pattern, times, count):
    frame = features_of([Share(1, (pattern, WIN))] * times)
    assert row_of(frame, word)["impossible_pattern_count"] == count


@pytest.mark.parametrize("shares", [SHARES, [Share(1, (WIN,))], [Share(1, ("00000",) * 6)]])
def test_every_word_has_a_finite_value_whatever_the_crowd(features_of, shares):
    frame = features_of(shares)
    assert frame["word"].to_list() == list(allowed_words())
    assert np.isfinite(frame.drop("word").to_numpy()).all()


def test_neither_order_nor_a_hole_in_one_is_evidence(features_of):
    assert features_of([*reversed(SHARES), Share(1575, (WIN,))]).equals(features_of(SHARES))


def test_each_feature_picks_its_best_pool_word(features_of):
    frame = features_of(SHARES)
    pool, picks = frame.filter("in_pool"), feature_picks(frame)
    for name in ("norm_score", "fraction_found"):
        assert picks[name] == pool["word"][pool[name].arg_max()]
    for name in ("impossible_pattern_count", "ks_statistic"):
        assert picks[name] == pool["word"][pool[name].arg_min()]


def test_the_minimum_count_grows_past_a_thousand_grids():
    assert [default_min_count(size) for size in (1, 1000, 1001, 4001)] == [1, 1, 2, 8]


@pytest.mark.parametrize(
    ("shares", "error", "message"),
    [
        ([], NoDataError, "no shares"),
        ([Share(1, (WIN,)), Share(2, (WIN,))], InputError, "2 puzzles"),
        ([Share(1, ("00000",))], InputError, "no finished game"),
        ([Share(1, ("GGGGG",))], InputError, "no finished game"),
    ],
)
def test_what_is_no_crowd(shares, error, message):
    with pytest.raises(error, match=message):
        gather(shares)
