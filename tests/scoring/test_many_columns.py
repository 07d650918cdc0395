"""Hundreds of models or members get the checks and the scores that each would get alone."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import hydroreport as hr
from hydroreport.errors import InputError

TIMES = pd.date_range("2020-01-01", periods=700)
OBSERVED = 10 + 4 * np.sin(np.arange(len(TIMES)) / 5)
RUNS = OBSERVED * np.random.default_rng(1).lognormal(0, 0.2, (60, len(TIMES)))


def wide(runs):
    columns = {f"sim_{number}": run for number, run in enumerate(runs)}
    return pd.DataFrame({"date": TIMES, "flow_obs": OBSERVED} | columns)


def test_each_of_many_models_scores_as_it_does_alone():
    runs = RUNS.copy()
    runs[1], runs[2], runs[3, 200:] = OBSERVED, 5, np.nan
    table = wide(runs)
    together = hr.evaluate(table, indicators="all").table.set_index("model")
    for model in ("sim_0", "sim_1", "sim_2", "sim_3", "sim_59"):
        alone = hr.evaluate(table, models=model, indicators="all").table.set_index("model")
        pd.testing.assert_frame_equal(together.loc[[model]], alone, rtol=1e-12, atol=1e-12)
    rmse = np.sqrt(np.nanmean((runs - OBSERVED) ** 2, axis=1))
    np.testing.assert_allclose(together["rmse"], rmse, rtol=1e-12)


def test_equal_runs_tie_to_the_last_digit():
    table = hr.evaluate(wide([RUNS[0]] * 60), indicators="paper").table
    assert (table.drop(columns="model").nunique() == 1).all()


def test_a_code_in_one_of_many_columns_is_left_out():
    runs = RUNS.copy()
    runs[41, 5] = -999
    assert set(hr.evaluate(wide(runs), indicators="rmse").table["n"]) == {699}


def test_a_doubtful_code_in_one_of_many_columns_is_asked_about():
    runs = RUNS.copy()
    runs[41, [5, 9]] = 99
    with pytest.raises(InputError, match="sim_41"):
        hr.evaluate(wide(runs))


def test_each_member_loses_only_its_own_invalid_values():
    members = np.array([[1, 2, 3, 4], [2, 500, 4, 5], [3, 4, -999, 9.96921e36]])
    run = xr.DataArray(members, {"member": [1, 2, 3], "time": TIMES[:4]}, attrs={"valid_max": 50.0})
    expected = [[1, 2, 3, 4], [2, np.nan, 4, 5], [3, 4, np.nan, np.nan]]
    np.testing.assert_array_equal(hr.read(run).filter(like="member").T, expected)
