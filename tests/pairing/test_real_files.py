import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from hydroreport.pairing import PARAMETER


def errors(pairs, model):
    return pd.Series(pairs.predicted[model].values - pairs.observed.values)


def test_waves_give_the_published_figures(pair, real_data):
    pairs = pair(real_data / "waves_observed.csv", real_data / "waves_model.csv")
    error = errors(pairs, "A").dropna()
    assert len(error) == 67
    assert_allclose([error.mean(), error.abs().mean()], [0.052239, 0.174851], atol=1e-6)


def test_wastewater_gives_the_published_figures(ready, real_data):
    pairs = ready(real_data / "wastewater.csv")
    published = {"Mechanistic": [3.810, 2.475, 0.373], "Datadriven": [2.711, 1.280, 0.310]}
    for model, expected in published.items():
        squares = (errors(pairs, model) ** 2).groupby(pairs.labels[PARAMETER], observed=True)
        assert_allclose(np.sqrt(squares.mean()[["NH4", "NO3", "DO"]]), expected, atol=5e-4)


def test_a_usgs_gauge_against_a_model_in_other_units(pair, real_data):
    run = pd.DataFrame({"date": ["2000-01-01", "2000-01-02"], "sim (m3/s)": [20.0, 25.0]})
    pairs = pair(real_data / "usgs_daily_two_sites.rdb", run)
    expected = [20 / 0.3048**3 - 820, 25 / 0.3048**3 - 880]
    assert list(errors(pairs, "A").dropna()) == pytest.approx(expected)


def test_one_hourly_temperature_serves_daily_maxima_and_minima(pair, real_data):
    hours = pd.date_range("2005-06-01", periods=24, freq="h")
    pairs = pair(real_data / "usgs_daily_two_sites.rdb", pd.Series(range(24), hours, name="temp"))
    values = pd.Series(pairs.predicted["A"].values, pairs.labels[PARAMETER]).dropna()
    assert {name[-3:]: value for name, value in values.items()} == {"max": 23, "min": 0}


def test_lake_profiles_reach_into_the_outer_layers(pair, real_data):
    lake = real_data / "studies" / "mendota"
    error = errors(pair(lake / "field_data.csv", lake / "output.nc"), "A").dropna()
    assert len(error) == 407
    assert_allclose([np.sqrt((error**2).mean()), error.mean()], [1.132, -0.055], atol=5e-4)
