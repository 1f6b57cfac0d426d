import re
from collections import Counter
from dataclasses import asdict, replace

import pytest

import bskywordle
from bskywordle import plots
from bskywordle.game.patterns import to_emoji
from bskywordle.models.evaluation.metrics import shipped_measurements


@pytest.fixture(scope="module")
def shares():
    return [record.share for record in bskywordle.simulate_crowd(1575, "flown", 12, seed=0)]


@pytest.fixture(scope="module")
def result(shares):
    return bskywordle.decode(shares)


def test_candidates_draws_probabilities_or_else_scores(result, shares):
    [bars] = plots.candidates(result, count=3).data
    assert list(zip(bars.y, bars.x, strict=True)) == [
        (one.word.upper(), one.probability) for one in result.candidates[:3]
    ]
    classic = bskywordle.decode(shares, "score")
    assert plots.candidates(classic).data[0].x[0] == classic.leaders(1)[0]["norm_score"]


def test_a_sure_days_rivals_are_told_apart_on_a_log_scale(result):
    figure = plots.candidates(result)
    low, high = (10.0**end for end in figure.layout.xaxis.range)
    assert figure.layout.xaxis.type == "log"
    assert all(low < chance <= high for chance in figure.data[0].x)
    assert "<sup>" in figure.data[0].text[-1]


def test_each_plot_has_a_title_labelled_axes_and_its_source(result, shares):
    figures = [
        plots.candidates(result, label="a test"),
        plots.first_rows(result, label="a test"),
        plots.race(shares, steps=2, label="a test"),
        plots.accuracy(shipped_measurements(), "reddit"),
    ]
    for figure, source in zip(figures, ["12 grids from a test"] * 3 + ["reddit"], strict=True):
        assert figure.layout.title.text
        assert source in figure.layout.title.subtitle.text
        for axis in (*figure.select_xaxes(), *figure.select_yaxes()):
            assert axis.title.text
            assert axis.visible is not False


def test_first_rows_draws_what_was_seen_beside_two_words(result, shares):
    seen, *expected = plots.first_rows(result, rival="BLOWN").data
    counts = Counter(to_emoji(share.rows[0]) for share in shares)
    assert list(seen.x) == [counts[pattern] / len(shares) for pattern in seen.y]
    assert [trace.name for trace in expected] == ["If FLOWN", "If BLOWN"]


def test_the_race_ends_on_the_decode(result, shares):
    race = plots.race(shares, steps=2)
    assert [frame.name for frame in race.frames] == ["1", "12"]
    assert race.data[0].x[0] == round(result.probability, 3)


def test_accuracy_draws_one_source_and_labels_a_simulated_one():
    report = shipped_measurements()
    figure = plots.accuracy(asdict(report), "stitched")
    [line] = figure.select_traces({"name": "score"})
    assert list(line.y) == [
        s.accuracy for s in report.scores if (s.source, s.method) == ("stitched", "score")
    ]
    assert "simulated" in figure.layout.xaxis.title.text
    both = plots.accuracy([report, replace(report, model_version="v1")])
    assert "simulated" not in both.layout.xaxis.title.text
    assert {"score (shipped)", "score (v1)"} <= {trace.name for trace in both.data}


@pytest.mark.parametrize("name", plots.__all__)
def test_a_wrong_argument_names_the_right_one(name):
    with pytest.raises(bskywordle.BskywordleError, match=r"bskywordle\.\w+"):
        getattr(plots, name)("Wordle 1575")


def test_a_result_shows_itself_with_tiles(result):
    html = replace(result, model_version="<b>")._repr_html_()
    assert re.findall(r"background:#538d4e[^>]*>(\w)<", html) == list("FLOWN")
    assert "model &lt;b&gt;" in html
