"""Resamples made from cell totals, against the same resamples gathered pair by pair."""

from functools import partial

import numpy as np
import pytest

import hydroreport as hr
from hydroreport.uncertainty.bins import bin_pairs, join_batch
from hydroreport.uncertainty.resampled import BinnedSums, Resampled
from hydroreport.uncertainty.weights import Draws, Jackknife, draw_counts

SMOOTH = [
    indicator for indicator in hr.catalogue() if indicator.kind in ("sums", "two_pass", "whole")
]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize(
    "weights", [Jackknife(), Draws(np.array([40, 12]), 30, partial(draw_counts, 1, 30))]
)
def test_resamples_score_as_their_own_pairs_do(stations, evaluate, weights, offset):
    table = stations(2, 600, rho=0.5)
    table[["obs", "A"]] += offset
    (sample,) = evaluate(table).assessment.study.samples
    groups = bin_pairs(sample, ["A"], 0)
    sums = Resampled(
        BinnedSums(join_batch(groups), sample.observed, sample.predicted["A"], False), weights
    )
    cells = groups[1]
    by_cell = weights.of_group(1, len(cells.starts))[5].astype(int)
    drawn = cells.pairs.repeat(by_cell.repeat(np.diff(cells.starts, append=len(cells.pairs))))
    expected = hr.score(
        observed=sample.observed[drawn],
        predicted=sample.predicted["A"][drawn],
        indicators=[indicator.key for indicator in SMOOTH],
    )
    for indicator in SMOOTH:
        tolerance = 1e-4 if indicator.kind == "two_pass" else 1e-6
        assert indicator.score(sums).values[1, 5] == pytest.approx(
            expected[indicator.key], tolerance
        ), indicator.key
