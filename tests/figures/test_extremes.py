"""Dates and values at the ends of what can be held give a report, or a clear refusal."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

OBSERVED = np.array([1.0, 2, 3, 5, 4, 7])


def evaluated(start="2020-01-01", observed=OBSERVED, predicted=OBSERVED + 1):
    days = (np.datetime64(start) + np.arange(6)).astype("datetime64[s]")
    table = pd.DataFrame({"date": days, "obs": observed, "sim": predicted})
    plots = ["one_to_one", "rec", "time_series"]
    return hr.evaluate(table, missing=[], plots=plots, resamples=0)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "data",
    [
        {"start": "0001-01-01"},
        {"start": "9999-12-26"},
        {"predicted": [1, 2, 3, 4, 5, 1e300]},
        {"observed": [1, 2, 3, 4, 5, 1e-310]},
    ],
)
def test_extremes_are_drawn(data, tmp_path):
    assert evaluated(**data).report(tmp_path / "a.html").read_text().count("image/png") == 3


def test_what_no_axis_can_show_is_refused_with_a_way_on(tmp_path):
    result = evaluated(observed=OBSERVED * 1e-310, predicted=OBSERVED * 2e-310)
    with pytest.raises(hr.InputError, match="plots='none'"):
        result.report(tmp_path / "a.html")
    assert result.replace(plots="none").report(tmp_path / "a.html").exists()
