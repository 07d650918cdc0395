"""Public files. The expected figures were read from the files by other means."""

import numpy as np
import pandas as pd
import pytest

from hydroreport.readers import numbers, read, role


@pytest.mark.parametrize("name", ["barley.csv", "wastewater.csv", "waves_model.csv"])
def test_clean_files_agree_with_pandas(real_data, name):
    expected = pd.read_csv(real_data / name).select_dtypes("number")
    pd.testing.assert_frame_equal(read(real_data / name).select_dtypes("number"), expected)


def test_padded_and_quoted(real_data):
    table = read(real_data / "stanton_pannell_1914.csv")
    assert table.iloc[0].tolist() == [116.3, 41.8, 0.00309, 25320, 10.2, "Water", "1"]
    assert table.notna().all(axis=None)


def test_rdb_through_a_change_of_clocks(real_data):
    table = read(real_data / "usgs_instantaneous.txt")
    stage = table[table.parameter == "Gage height"]
    assert table.parameter.nunique() == 6
    assert (stage.value.iloc[0], stage.time.iloc[0]) == (0.63, pd.Timestamp("2014-03-07 05:00Z"))
    spring = stage.time[stage.time >= "2014-03-09 06:00Z"]
    # The file goes from 01:00 EST to 03:15 EDT.
    assert spring.diff().iloc[1] == pd.Timedelta("75min")


def test_rdb_with_two_headers(real_data):
    table = read(real_data / "usgs_daily_two_sites.rdb")
    flows = table[table.station == "09070500"]
    assert flows.time.tolist() == list(pd.date_range("2000-01-01", "2010-12-31"))
    assert flows.value.tolist()[:3] == [820, 880, 810]
    last = table[(table.station == "09071750") & (table.time == "2010-12-31")]
    assert last.value.tolist() == [0, 0, 905, 816, 858]
    assert last.parameter.is_unique


def test_usgs_samples(real_data):
    table = read(real_data / "usgs_samples.csv")
    limits = numbers(table, "value").limits
    assert (len(table), table.value.count()) == (67, 63)
    assert set(limits[~np.isnan(limits)]) == {0.026, 0.02, 0.22}
    assert not table.duplicated(["time", "parameter"]).any()
    assert table.groupby("parameter", observed=True).unit.nunique().max() == 1


def test_masswater(real_data):
    table = read(real_data / "masswater.xlsx")
    roles = {role(name): name for name in table if role(name)}
    assert set(roles) == {"station", "time", "depth", "parameter", "value", "unit"}
    parsed = numbers(table, roles["value"])
    assert (np.isinf(parsed.limits).sum(), np.isfinite(parsed.values).sum()) == (90, 481)
    assert table[roles["time"]][0] == pd.Timestamp("2022-05-15 08:15")


def test_hidroweb(real_data):
    flows = read(real_data / "hidroweb_flows.csv").set_index("time").value
    assert flows.index.is_unique
    # Two raw rows give 0.05 and 0 for this day.
    assert np.isnan(flows["2019-07-01"])
    assert flows["2020-11-04":"2020-11-06"].tolist() == [18.936, 52.339, 14.764]


def test_dflow_history(real_data):
    xarray = pytest.importorskip("xarray")
    table = read(real_data / "dflowfm_his.nc")
    level = table[(table.parameter == "water level") & (table.station == "station02")]
    with xarray.open_dataset(real_data / "dflowfm_his.nc") as data:
        assert level.value.tolist() == data.waterlevel.values[:, 1].tolist()
