"""A run that states the thickness of its layers: 0 to 2 m at 20 °C, and 2 to 8 m at 12 °C."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

DEPTHS = [0, 0.5, 3, 8, 8.1]


@pytest.mark.parametrize(
    "layers",
    [
        {"depth (m)": [1, 5], "thickness": [2, 6]},
        {"depth (cm)": [100, 500], "thickness": [200, 600]},
        {"depth (m)": [1, 5], "Thickness (cm)": [200, 600]},
    ],
)
def test_an_outer_layer_holds_as_far_as_it_reaches(pair, series, layers):
    observed = series([1] * 5, [0] * 5, **{"depth (m)": DEPTHS})
    run = series([1, 1], [20, 12], **layers)
    assert_allclose(pair(observed, run).predicted["A"].values, [20, 20, 16, 12, np.nan])
    assert_allclose(pair(observed, run, vertical="average").predicted["A"].values, 14)


def test_without_a_thickness_there_is_no_pair_beyond_the_outer_depths(pair, series):
    pairs = pair(series([1] * 5, [0] * 5, depth=DEPTHS), series([1, 1], [20, 12], depth=[1, 5]))
    assert_allclose(pairs.predicted["A"].values, [np.nan, np.nan, 16, np.nan, np.nan])
