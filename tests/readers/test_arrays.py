"""NetCDF and dfs0: what a value stands for in time, and which cells hold none."""

import tempfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hydroreport as hr
from hydroreport.errors import InputError
from hydroreport.readers import numbers, read, reading_of
from hydroreport.readers.reading import END_TIME
from hydroreport.units import conversion

xarray = pytest.importorskip("xarray")
netcdf = pytest.importorskip("netCDF4")
mikeio = pytest.importorskip("mikeio")
nan = np.nan
DAYS = pd.date_range("2020", periods=4)


def bounded(edges, share=1.0, method="time: mean", units="days since 2020-01-01"):
    """Three values, each stamped at `share` of the way through its interval."""
    bounds = np.column_stack([edges[:-1], edges[1:]])
    stamps = bounds[:, 0] + share * np.diff(edges)
    return xarray.Dataset(
        {"q": ("time", [1.0, 2, 3], {"cell_methods": method}), "edges": (("time", "nv"), bounds)},
        {"time": ("time", stamps, {"units": units, "bounds": "edges"})},
    )


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize(
    ("edges", "method", "statistic"),
    [
        ([0, 1, 2, 3], "area: time: mean", "daily mean"),
        ([0, 31, 60, 91], "time: sum (interval: 1 day)", "monthly sum"),
        ([0, 366, 731, 1096], "time: maximum", "yearly max"),
        ([0, 0.25, 0.5, 0.75], "time: mean", "mean"),
        ([0, 1, 2, 3], "", ""),
    ],
)
def test_time_is_the_start_of_the_bounds(tmp_path, share, edges, method, statistic):
    bounded(edges, share, method).to_netcdf(tmp_path / "a.nc")
    dates = list(DAYS[0] + pd.to_timedelta(edges, "D"))
    with xarray.open_dataset(tmp_path / "a.nc") as data:
        for table in (read(tmp_path / "a.nc"), read(data)):
            assert table.time.tolist() == dates[:-1]
            assert set(table.get("statistic", [""])) == {statistic}
            assert " " in statistic or table[END_TIME].tolist() == dates[1:]


def test_point_values_keep_their_stamps():
    assert read(bounded([0, 1, 2, 3], method="time: point")).time.tolist() == list(DAYS[1:])


def test_means_that_lost_their_bounds_are_refused():
    with pytest.raises(InputError, match="whole dataset"):
        read(bounded([0, 1, 2, 3]).q)


def test_pairs_side_by_side_honour_bounds_ranges_and_units():
    data = bounded([0, 1, 2, 3]).rename(q="obs")
    data["sim"] = ("time", [1.0, 500, 3], {"units": "L/s", "valid_max": 100.0})
    table = read(data)
    assert table.time.tolist() == list(DAYS[:-1])
    assert_array_equal(table.sim, [1, nan, 3])
    assert reading_of(table).units == {"sim": "L/s"}


@pytest.mark.parametrize(("step", "last"), [("months", "2020-04"), ("years", "2023")])
def test_times_in_months_and_years(tmp_path, step, last):
    bounded([0, 1, 2, 3], units=f"{step} since 2020-01-01").to_netcdf(tmp_path / "a.nc")
    table = read(tmp_path / "a.nc")
    assert table.time.tolist() == list(pd.date_range("2020", last, freq=f"{step[0]}S".upper()))[:-1]
    assert set(table.statistic) == {f"{step[:-1]}ly mean"}


@pytest.mark.parametrize(
    ("kind", "attrs", "expected"),
    [
        ("i2", {"scale_factor": 0.1, "valid_range": np.int16([0, 100])}, [nan, 10, nan, nan]),
        ("i2", {"scale_factor": np.float32(0.1), "valid_max": 10.0}, [-0.5, 10, nan, nan]),
        ("i2", {"scale_factor": 0.1, "add_offset": 1.0}, [0.5, 11, 21, nan]),
        ("i4", {}, [-5, 100, 200, nan]),
        ("f4", {"valid_min": np.float32(0)}, [nan, 100, 200, nan]),
    ],
)
def test_invalid_and_unwritten_cells_are_missing(tmp_path, kind, attrs, expected):
    with netcdf.Dataset(tmp_path / "a.nc", "w") as file:
        file.createDimension("time", 4)
        time, level = (file.createVariable(*v, "time") for v in (("time", "f8"), ("level", kind)))
        time.units, time[:], level[:3] = "days since 2020-01-01", range(4), [-5, 100, 200]
        level.setncatts(attrs)
    with xarray.open_dataset(tmp_path / "a.nc") as data:
        for source in (tmp_path / "a.nc", data.level):
            assert_allclose(numbers(read(source), "value").values, expected, rtol=1e-6)


def test_variables_that_are_no_series_are_listed():
    data = bounded([0, 1, 2, 3]).assign(temp=(("time", "layer"), np.ones((3, 2))))
    assert reading_of(read(data)).messages[0].values["names"] == ["temp"]


def test_glm_layers_lie_at_their_middles(real_data):
    table = read(real_data / "studies/mendota/output.nc")
    layers = table[table.parameter == "temp"].sort_values("depth")
    field = pd.read_csv(real_data / "studies/mendota/field_data.csv").dropna()
    errors = pd.concat(
        np.interp(profile.depth, day.depth, day.value) - profile.temp
        for date, day in layers.groupby(layers.time.dt.strftime("%Y-%m-%d"))
        if len(profile := field[field.datetime == date])
    )
    assert len(errors) == 407
    assert [np.sqrt((errors**2).mean()), errors.mean()] == pytest.approx([1.132, -0.055], abs=6e-4)


def dfs0(folder, values, time=DAYS, **item):
    item = mikeio.ItemInfo("Rain", **item)
    mikeio.DataArray(np.array(values, float), time=time, item=item).to_dfs(folder / "a.dfs0")
    return folder / "a.dfs0"


@pytest.mark.parametrize(
    ("kind", "values", "statistic", "expected"),
    [
        ("MeanStepBackward", [0, 1, 2, 3], "daily mean", [1, 2, 3]),
        ("MeanStepForward", [1, 2, 3, 4], "daily mean", [1, 2, 3, 4]),
        ("StepAccumulated", [0, 1, 2, 3], "daily sum", [1, 2, 3]),
        ("Accumulated", [10, 11, 13, 16], "daily sum", [1, 2, 3]),
    ],
)
def test_dfs0_value_types(tmp_path, kind, values, statistic, expected):
    table = read(dfs0(tmp_path, values, data_value_type=kind))
    assert list(zip(table.time, table.value, strict=True)) == list(
        zip(DAYS, expected, strict=False)
    )
    assert set(table.statistic) == {statistic}


def test_dfs0_steps_that_are_not_days(tmp_path):
    time = pd.date_range("2020", periods=4, freq="h")
    table = read(dfs0(tmp_path, [1, 2, 3, 4], time, data_value_type="StepAccumulated"))
    assert table[END_TIME].tolist() == list(table.time + pd.Timedelta("1h")) == list(time)


@pytest.mark.parametrize(
    ("kind", "name", "unit"),
    [
        ("Concentration", "mu_g_per_liter", "µg/L"),
        ("Temperature", "degree_Kelvin", "K"),
        ("Discharge", "acre_feet_per_day", "acre-ft/d"),
        ("Discharge", "Ml_per_day", "ML/d"),
    ],
)
def test_dfs0_units(tmp_path, kind, name, unit):
    path = dfs0(tmp_path, [1, 2, 3, 4], itemtype=mikeio.EUMType[kind], unit=mikeio.EUMUnit[name])
    assert conversion(read(path).unit[0], unit) == (1, 0)


@pytest.mark.parametrize("name", ["João", "水文"])
def test_dfs0_in_any_folder(tmp_path, monkeypatch, name):
    (folder := tmp_path / name).mkdir()
    path = dfs0(tmp_path, [1, 2, 3, 4]).rename(folder / "a.dfs0")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert read(path).value.tolist() == [1, 2, 3, 4]


def test_dfs0_with_relative_times(real_data):
    path = real_data / "formats/mikeio_eq_relative.dfs0"
    with pytest.raises(InputError, match="base_date"):
        read(path)
    assert read(path, base_date="2020-01-01").time[1] == pd.Timestamp("2020-01-01 00:00:00.112")


def test_dfs0_profiles(real_data):
    table = read(real_data / "formats/ms_VerticalProfile_obs1.dfs0")
    assert (set(table.parameter), table.depth.tolist()[:2]) == ({"Salinity"}, [30, 28])


def test_dfs0_of_pairs(real_data):
    table = hr.evaluate(real_data / "formats/ms_eur_matched.dfs0", indicators=["nse"]).table
    assert (table.n.item(), round(table.nse.item(), 3)) == (67, 0.930)


def test_dfs0_items_of_one_name_stay_apart(tmp_path):
    frame = pd.DataFrame({"FlowA": [1.0] * 4, "FlowB": [2.0] * 4}, DAYS)
    mikeio.from_pandas(frame).to_dfs(tmp_path / "a.dfs0")
    table = read((tmp_path / "a.dfs0").read_bytes().replace(b"FlowB", b"FlowA"))
    assert table.parameter.tolist() == ["FlowA"] * 4 + ["FlowA_2"] * 4
