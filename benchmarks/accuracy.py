"""The shipped model's measurements beside their targets: `python -m benchmarks.accuracy`.

`python -m benchmarks.rebuild` takes them. With `--again`, this first takes them anew.
"""

import sys
from collections.abc import Sequence

from benchmarks.corpus import corpus
from benchmarks.measure import report
from benchmarks.rebuild.shipped import measure
from bskywordle.models.evaluation.metrics import (
    Score,
    calibration_error,
    pooled_bins,
    shipped_measurements,
)
from bskywordle.models.storage.metadata import SHIPPED_FOLDER, read_card

_TARGETS = {
    "reddit": {5: 78, 10: 95, 25: 99, 100: 100},
    "tweets": {10: 88, 25: 98, 90: 100},
    "leagues": {10: 82},
    "regulars": {1: 30, 2: 62, 3: 80, 5: 95},
    "stitched": {300: 100},
}


def main() -> None:
    if "--again" in sys.argv:
        measure(corpus(), SHIPPED_FOLDER)
    default = read_card(SHIPPED_FOLDER).default_method
    scores = [score for score in shipped_measurements().scores if score.method == default]
    for score in scores:
        name = f"{score.source}{' (reconstructed)' * score.simulated}, {score.grids} grids"
        if target := _TARGETS.get(score.source, {}).get(score.grids):
            label = f"{name}, {score.decodes} decodes"
            report(label, round(100 * score.accuracy, 1), target, "%", at_least=True)
        if score.grids in (5, 10) or score.source == "regulars":
            report(f"{name}, calibration error", round(score.calibration_error, 3), 0.05, "")
    real = [score for score in scores if not score.simulated]
    _report_pooled_calibration([score for score in real if 5 <= score.grids <= 10])
    _report_near_certain(real)


def _report_pooled_calibration(scores: Sequence[Score]) -> None:
    error = calibration_error(pooled_bins(scores))
    report("real sets together, 5 and 10 grids, calibration error", round(error, 3), 0.05, "")


def _report_near_certain(scores: Sequence[Score]) -> None:
    certain = sum(score.near_certain for score in scores)
    wrong = sum(score.near_certain_wrong for score in scores)
    name = f"wrong among real answers given 99% or more ({wrong} of {certain})"
    report(name, round(100 * wrong / certain, 2), 1, "%")


if __name__ == "__main__":
    main()
