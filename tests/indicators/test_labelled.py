import numpy as np
import pandas as pd
import pint
import pytest
import xarray as xr

import hydroreport as hr

Quantity = pint.UnitRegistry().Quantity
DAYS = pd.date_range("2020-01-01", periods=3)


def data_array(values, unit):
    return xr.DataArray(values, {"time": DAYS}, attrs={"units": unit})


def holding_quantity(values, unit):
    return xr.DataArray(Quantity(np.array(values), unit), {"time": DAYS})


def quantities(values, unit):
    return [Quantity(value, unit) for value in values]


KINDS = [Quantity, data_array, holding_quantity, quantities]


@pytest.mark.parametrize("observed", KINDS)
@pytest.mark.parametrize("predicted", KINDS)
def test_predictions_are_converted_to_the_observed_unit(observed, predicted):
    flows = observed([1, 2, 3], "m^3/s")
    scores = hr.score(observed=flows, predicted=predicted([1500, 2500, 3500], "L/s"))
    assert scores["me"] == pytest.approx(0.5)
    with pytest.raises(hr.InputError, match="Cannot convert"):
        hr.score(observed=flows, predicted=predicted([1, 2, 3], "m"))


def test_temperatures_are_shifted_and_radians_become_degrees():
    kelvins = Quantity([273.15, 274.15, 275.15], "K")
    scores = hr.score(observed=data_array([0, 1, 2], "degC"), predicted=kelvins)
    assert scores["mae"] == pytest.approx(0, abs=1e-9)
    north = data_array([2 * np.pi] * 3, "rad")
    scores = hr.score(observed=north, predicted=data_array([10] * 3, "degree"), directions=True)
    assert scores["mae"] == pytest.approx(10)


def test_a_list_of_masked_arrays_keeps_its_masks():
    runs = [np.ma.masked_equal([1, 2, -9], -9), np.ma.masked_equal([-9, 3, 4], -9)]
    scores = hr.score(observed=[1, 2, 3], predicted=runs, axis=1)
    assert (scores.n.tolist(), scores["mae"].tolist()) == ([2, 2], [0, 1])


def test_a_data_array_and_pandas_are_aligned_by_label():
    array, series = data_array([1, 2, 3], "m"), pd.Series([3, 2, 1], DAYS[::-1])
    assert hr.score(observed=array, predicted=series)["mae"] == 0
    assert hr.score(observed=series[:2], predicted=array)["mae"] == 0
    assert hr.score(observed=array, predicted=pd.Series([1, 2, 3]))["mae"] == 0
    runs = xr.concat([array, array + 1], pd.Index(["a", "b"], name="run"))
    assert hr.score(observed=series, predicted=runs, axis=1)["mae"].tolist() == [0, 1]
    table = pd.DataFrame({"b": series + 1, "a": series})
    assert hr.score(observed=runs, predicted=table, axis=1)["mae"].tolist() == [0, 0]
    with pytest.raises(hr.InputError, match="share no index label"):
        hr.score(observed=array, predicted=series.shift(9, "D"))
