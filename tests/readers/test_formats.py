"""Formats that describe themselves, and come out long."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hydroreport.errors import InputError
from hydroreport.readers import Upload, numbers, read, reading_of

nan = np.nan


def test_rdb(samples):
    table = read(samples["rdb"])
    assert table.station.tolist() == ["0123"] * 3
    assert table.parameter.tolist() == ["Discharge", "Discharge", "Nitrate plus nitrite"]
    assert table.unit.tolist() == ["ft³/s", "ft³/s", "mg/L as N"]
    # The hour that the clocks repeat.
    assert table.time[:2].tolist() == [pd.Timestamp(f"2020-11-01 0{h}:30Z") for h in (5, 6)]
    found = numbers(table, "value")
    assert_array_equal(found.values, [10, nan, nan])
    assert_array_equal(found.limits, [nan, nan, 0.1])
    assert str(found.why[1]) == "text in place of a number"
    assert list(reading_of(table).rows) == [6, 7, 6]


def test_rdb_keeps_statistics_and_sensors_apart():
    columns = ["1_00010_00001", "2_00010_00003", "3_00300_00003", "4_00300_00003"]
    table = read(
        "\t".join(["agency_cd", "site_no", "datetime", *columns])
        + "\n5s\t15s\t20d\t14n\t14n\t14n\t14n\nUSGS\t1\t2020-01-01\t4\t3\t8\t9\n"
    )
    assert table.statistic.tolist() == ["daily max"] + ["daily mean"] * 3
    assert table.parameter.tolist() == [
        "Water temperature, daily max",
        "Water temperature",
        "Dissolved oxygen, series 3",
        "Dissolved oxygen, series 4",
    ]


def test_efdc_series(samples):
    table = read(samples["efdc"])
    assert table.time.tolist() == list(pd.date_range("1999-07-01", periods=3, freq="h"))
    assert_array_equal(table.value, [27.7, nan, 28])
    assert table.iloc[0, 2:].tolist() == ["USGS_Speedy", "Salinity", "PPT"]
    assert str(numbers(table, "value").why[1]) == "missing-value code −999"


def test_efdc_julian_days_count_from_zero():
    file = Upload("a.wq", b"2 Bridge\n0 1.5\n181.0417 2\n")
    with pytest.raises(InputError, match="base_date"):
        read(file)
    found = read(file, base_date="1999-01-01").time
    assert found.tolist() == [pd.Timestamp("1999-01-01"), pd.Timestamp("1999-07-01 01:00")]


def test_efdc_count_that_is_wrong_is_told(samples):
    table = read(samples["efdc"].replace("3 ", "2 ", 1))
    assert len(table) == 3
    assert "announces 2 values, but 3 follow" in reading_of(table).notes[0]


def test_efdc_export(samples):
    assert read(samples["export"]).to_numpy().tolist() == [
        [pd.Timestamp("2020-01-01 12:00"), 1, "North", "Salinity", "ppt"],
        [pd.Timestamp("2020-01-02"), 2, "North", "Salinity", "ppt"],
        [pd.Timestamp("2020-01-03 06:00"), 20, "South", "Temperature", "°C"],
    ]


def test_hidroweb_prefers_the_checked_row(samples):
    table = read(Upload("a.csv", samples["hidroweb"].encode("latin-1")))
    assert table.time.tolist() == list(pd.date_range("2021-02-01", "2021-03-31"))
    assert table.value.tolist() == [2.5] * 28 + [3.5] * 31
    assert table.iloc[0, 2:].tolist() == ["0123", "Discharge", "m³/s", "daily mean"]


def test_hidroweb_stages_take_the_daily_mean():
    days = ";".join(f"Cota{day:02}" for day in range(1, 32))
    header = f"EstacaoCodigo;NivelConsistencia;Data;Hora;MediaDiaria;{days}\n"
    readings = "".join(f"1;1;01/01/2020;{h}:00;0{f';{h}' * 31}\n" for h in (7, 17))
    assert read(f"{header}{readings}1;1;01/01/2020;;1{';12' * 31}\n").value.tolist() == [12] * 31
    alone = read(header + readings)
    assert alone.value.tolist() == alone.time.dt.hour.tolist() == [7, 17] * 31


def test_portal_samples(samples):
    table = read(samples["portal"])
    assert table.time.tolist() == [pd.Timestamp("2020-01-02 17:00Z")] * 2
    assert table.parameter.tolist() == ["Zinc, total", "Zinc, dissolved"]
    found = numbers(table, "value")
    assert_array_equal(found.values, [0.5, nan])
    assert_allclose(found.limits, [nan, 0.02])
    assert list(reading_of(table).rows) == [2, 4]


@pytest.fixture
def dataset():
    xarray = pytest.importorskip("xarray")
    values = np.arange(8.0).reshape(2, 2, 2)
    return xarray.Dataset(
        {"salt": (("time", "station", "depth"), values, {"units": "PSU"})},
        {"time": pd.date_range("2020", periods=2), "station": ["007", "7"], "depth": [1.0, 5.0]},
    )


def test_xarray_and_netcdf(dataset, tmp_path):
    dataset.to_netcdf(tmp_path / "a.nc")
    upload = Upload("a.bin", (tmp_path / "a.nc").read_bytes())
    for source in (dataset, dataset.salt, tmp_path / "a.nc", upload):
        table = read(source).sort_values("value")
        assert table.value.tolist() == list(range(8))
        assert table.time.dt.day.tolist() == [1] * 4 + [2] * 4
        assert table.station.tolist() == ["007", "007", "7", "7"] * 2
        assert table.depth.tolist() == [1, 5] * 4
        assert set(table.unit) == {"PSU"}
    one = read(dataset.sel(station="007", depth=5))
    assert one[["station", "depth", "value"]].to_numpy().tolist() == [["007", 5, 1], ["007", 5, 5]]


def test_a_dataset_of_pairs_keeps_them_side_by_side(dataset):
    table = read(dataset.rename(salt="obs").assign(sim=dataset.salt + 1))
    assert (table.sim - table.obs).tolist() == [1] * 8
    assert reading_of(table).units["obs"] == "PSU"


def test_netcdf_times_with_an_offset(dataset, tmp_path):
    units = {"units": "hours since 2020-01-01 00:00:00 -03:00"}
    dataset.assign_coords(time=("time", [0, 1], units)).to_netcdf(tmp_path / "a.nc")
    first = read(tmp_path / "a.nc").time[0]
    assert (first, first.hour) == (pd.Timestamp("2020-01-01 03:00Z"), 0)


def test_a_grid_and_a_cut_file_are_refused(dataset, tmp_path):
    with pytest.raises(InputError, match="Select points"):
        read(dataset.rename(station="lat", depth="lon"))
    long = dataset.reindex(time=pd.date_range("2020", periods=500), fill_value=1)
    long.to_netcdf(tmp_path / "a.nc", format="NETCDF3_CLASSIC")
    with pytest.raises(InputError, match="cut short"):
        read(Upload("a.nc", (tmp_path / "a.nc").read_bytes()[:-100]))


def test_dfs0(tmp_path):
    mikeio = pytest.importorskip("mikeio")
    time = pd.date_range("2020", periods=3, freq="h")
    item = mikeio.ItemInfo("Weir: Flow", mikeio.EUMType.Discharge)
    mikeio.DataArray(np.array([1, nan, 3]), time=time, item=item).to_dfs(tmp_path / "a.dfs0")
    table = read(Upload("a.dfs0", (tmp_path / "a.dfs0").read_bytes()))
    assert table.time.tolist() == list(time)
    assert_array_equal(table.value, [1, nan, 3])
    assert table.iloc[0, 2:].tolist() == ["Weir", "Flow", "m³/s"]


def test_parquet(tmp_path):
    pytest.importorskip("pyarrow")
    time = pd.date_range("2020", periods=2, tz="UTC")
    pd.DataFrame({"site": ["007", "7"]}, time).to_parquet(tmp_path / "a.parquet")
    table = read(tmp_path / "a.parquet")
    assert table.to_dict("list") == {"time": list(time), "site": ["007", "7"]}


def test_a_table_that_was_read_can_be_saved_as_parquet(tmp_path):
    pytest.importorskip("pyarrow")
    read("o,p\n<0.1,2\n").to_parquet(tmp_path / "a.parquet")
    assert_array_equal(numbers(read(tmp_path / "a.parquet"), "o").limits, [0.1])
