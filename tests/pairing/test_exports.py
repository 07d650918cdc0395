"""Series as engineers name them and as their programs export them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hydroreport.errors import InputError
from hydroreport.readers import read, split_unit

nan = np.nan
CUBIC_FOOT = 0.3048**3


def counting(start, count, step):
    return pd.Series(np.arange(float(count)), pd.date_range(start, periods=count, freq=step))


def dated(*dates, name=None):
    return pd.Series(1.0, pd.to_datetime(dates), name=name)


@pytest.mark.parametrize(
    ("ours", "theirs", "factor"),
    [
        ("flow_cms", "flow_cfs", CUBIC_FOOT),
        ("Q (L/s)", "FLOW_OUTcms", 1000),
        ("Flow m3/s", "Flow in cfs", CUBIC_FOOT),
        ("m3/s", "cfs", CUBIC_FOOT),
        ("level_m", "Stage_ft", 0.3048),
        ("NH4_mg_L", "NH4_ugl", 0.001),
    ],
)
def test_a_unit_at_the_end_of_a_name_is_converted(pair, series, ours, theirs, factor):
    pairs = pair(series([1], None, **{ours: 5}), series([1], None, **{theirs: 2}))
    assert_allclose(pairs.predicted["A"].values, [2 * factor])


@pytest.mark.parametrize(
    "name", ["Q_m", "Q_in", "Erie PA", "sim_ML", "Moisture 10 cm", "obs_ppt", "Mesh (100 m)"]
)
def test_an_ending_that_only_resembles_a_unit(name):
    assert split_unit(name) == (name, "")


@pytest.mark.parametrize("name", ["gauge", "data", "Station", "time"])
def test_a_series_holds_values_whatever_its_name(pair, series, name):
    observed = pd.Series([1.0], ["2020-03-01 00:15"], name=name)
    assert_array_equal(pair(observed, series([0, 1], [0, 4])).predicted["A"].values, [1])


def test_lone_columns_of_different_quantities_do_not_pair(pair, series):
    observed, run = series([1], None, Salinity=1), series([1], None, Temperature=2)
    with pytest.raises(InputError, match="parameter_map"):
        pair(observed, run)
    mapped = pair(observed, run, parameter_map={"Salinity": "Temperature"})
    assert_array_equal(mapped.predicted["A"].values, [2])


def test_a_missing_value_in_a_run_is_a_gap(pair, series):
    observed, run = series([0.5, 1, 1.5, 2, 3], 1), series(range(5), [0, 1, nan, 3, 4])
    pairs = pair(observed, run)
    assert_array_equal(pairs.predicted["A"].values, [0.5, 1, nan, nan, 3])
    assert_array_equal(pairs.traces["A", "", ""][1], [0, 1, nan, 3, 4])
    assert_array_equal(pair(observed, run, max_gap="2h").predicted["A"].values, [0.5, 1, 1.5, 2, 3])


def test_blanks_between_a_columns_own_steps_are_no_gap(pair, series):
    hours = np.arange(11.0)
    run = series(hours, None, North=hours, South=np.where(hours % 2, nan, hours))
    assert_array_equal(pair(series([3], 1, station="South"), run).predicted["A"].values, [3])


@pytest.mark.parametrize(
    "observed",
    [
        dated("2021-01-01", "2022-01-01"),
        dated("2021-12-31", "2022-12-31"),
        "year,Q\n2021,1\n2022,1",
    ],
)
def test_yearly_values_meet_the_years_mean(pair, observed):
    pairs = pair(observed, counting("2021-01-01", 730, "D"))
    assert_array_equal(pairs.predicted["A"].values, [182, 547])


def test_values_that_may_not_be_for_calendar_years_are_refused(pair):
    run, octobers = counting("2021-10-01", 730, "D"), dated("2021-10-01", "2022-10-01")
    with pytest.raises(InputError, match="water years"):
        pair(octobers, run)
    monthly = pair(octobers, run, observed_statistic="monthly mean")
    assert_array_equal(monthly.predicted["A"].values, [15, 380])
    with pytest.raises(InputError, match="several rows for a year"):
        pair("year,season,Q\n2022,wet,1\n2022,dry,2\n", run)


def test_months_stamped_in_the_middle_or_named(pair):
    run = counting("2021-01-01", 365, "D")
    middles = dated(*(f"2021-{month:02}-15" for month in range(1, 13)))
    assert_array_equal(pair(middles, run).predicted["A"].values[:2], [15, 44.5])
    assert_array_equal(pair(middles[:2], run).predicted["A"].values, [14, 45])
    named = "Ano;Mês;Q\n2021;Jan;1\n2021;Fev;2\n"
    assert_array_equal(pair(named, run).predicted["A"].values, [15, 44.5])


def test_a_short_series_goes_by_the_longer_ones(pair, series):
    days = np.arange(92)
    run = series(np.tile(days * 24, 2), np.tile(days, 2), station=np.repeat(["a", "b"], 92))
    samples = series(np.array([3, 9, 40, 0, 31]) * 24, 1, station=list("aaabb"))
    assert_array_equal(pair(samples, run).predicted["A"].values, [3, 9, 40, 0, 31])
    months = series(np.array([0, 31, 61, 0]) * 24, 1, station=list("aaab"))
    assert_array_equal(pair(months, run).predicted["A"].values, [15, 45.5, 76, 15])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Tmax", 23),
        ("N min", 11.5),
        ("Daily minimum temperature", 0),
        ("Rain (mm)", 276),
        ("Rain (mm/h)", 11.5),
    ],
)
def test_a_name_says_what_a_daily_value_is(pair, name, expected):
    observed = dated("2021-01-05", name=name)
    assert pair(observed, counting("2021-01-05", 24, "h")).predicted["A"].values == [expected]
    assert pair(observed, dated("2021-01-05")).predicted["A"].values == [1]


@pytest.mark.parametrize(
    "export",
    [
        "RCH,YEAR,DAY,FLOW_OUTcms\n1,2024,32,1\n1,2024,33,2\n",
        "Ordinate,Date,Time,FLOW\n1,01Feb2024,24:00,1\n2,02Feb2024,24:00,2\n",
        "Date / Time,FLOW\n01Feb2024 2400,1\n02Feb2024 2400,2\n",
        "Title\nTime\tRiver\nUnit\t100001\t1800\t0\n2024-02-01\t1\n2024-02-02\t2\n",
        ",time,Q\n0,2024-02-01,1\n1,2024-02-02,2\n",
    ],
)
def test_daily_exports(pair, export):
    assert_array_equal(
        pair(dated("2024-02-01", "2024-02-02"), export).predicted["A"].values, [1, 2]
    )


def test_hours_written_without_a_colon():
    table = read("Data;Hora UTC;T\n2024/01/01;0100 UTC;1\n2024/01/01;1330 UTC;2\n")
    assert list(table["Data"]) == list(pd.to_datetime(["2024-01-01 01:00Z", "2024-01-01 13:30Z"]))


@pytest.mark.parametrize(("name", "hour"), [("time (h)", 1), ("minutes", 60), ("t (s)", 3600)])
def test_elapsed_time_counts_from_the_base_date(pair, ready, series, name, hour):
    text = f"{name},Q\n0,0\n{hour},4\n"
    with pytest.raises(InputError, match="base_date"):
        pair(series([0.25], 1), text)
    pairs = pair(series([0.25], 1), read(text, base_date="2020-03-01"))
    assert_array_equal(pairs.predicted["A"].values, [1])
    assert ready({name: [0, hour], "obs": [1, 2], "sim": [1, 2]}, time=name).sequential


@pytest.mark.parametrize("fill", ["9.96921e+36", "-3.402823E+38", "-1E-30", "-1e-35"])
def test_fill_values_are_missing(ready, fill):
    pairs = ready(f"obs,sim\n1,-1.5\n2,{fill}\n")
    assert_array_equal(pairs.predicted["sim"].values, [-1.5, nan])


def test_an_integer_station_has_lost_its_zeros(pair, series):
    pairs = pair(series([1], 1, station="09070500"), series([1], 2, station=9070500))
    assert_array_equal(pairs.predicted["A"].values, [2])


def test_a_runs_unclear_dates_name_the_runs_option(pair, series):
    with pytest.raises(InputError, match=r"Run 'A'.*run_reading.*date_order"):
        pair(series([1], 1), "date,Q\n01/03/2020,1\n")


def test_stacked_runs_are_taken_apart(pair, series):
    stacked = series([0, 1, 0, 1], [0, 4, 4, 8], model=["x", "x", "y", "y"])
    pairs = pair(series([0.25], 1), stacked)
    assert {name: each.values[0] for name, each in pairs.predicted.items()} == {"x": 1, "y": 5}
    assert ["x and y" in note for note in pairs.notes if "interpolated" in note] == [True]
    in_turn = series([0, 1, 2, 3], [0, 1, 2, 3], run=[1, 1, 2, 2])
    assert_array_equal(pair(series([1.5], 1), in_turn).predicted["A"].values, [1.5])


def test_stacked_pairs_are_set_side_by_side(ready):
    text = "model,obs (L/s),sim (m3/s)\nx,10,1\nx,20,2\nx,20,3\ny,20,4\ny,10,5\n"
    pairs = ready(text)
    assert_array_equal(pairs.observed.values, [10, 20, 20])
    assert_array_equal(pairs.predicted["x"].values, [1000, 2000, 3000])
    assert_array_equal(pairs.predicted["y"].values, [5000, 4000, nan])
    assert list(ready(text, observed="obs", models="sim").predicted) == ["x", "y"]
    assert list(ready(text, models="y").predicted) == ["y"]


def test_a_table_that_was_changed_is_its_own_source(ready):
    table = read("obs,sim\n3,9\n1,1\n2,2\n")
    assert list(ready(table).rows) == [2, 3, 4]
    for changed in (table.sort_values("obs"), table.sort_values("obs", ignore_index=True)):
        assert list(ready(changed).rows) == [1, 2, 3]


def test_a_blank_station_column_is_no_station(ready):
    assert ready("site,obs,sim\n,1,2\n,2,3\n").station is None


def test_cells_that_are_no_numbers_are_named(ready, pair, series):
    with pytest.raises(InputError, match="'1 m' is not a number"):
        ready("obs,sim\n1 m,1 m\n2 m,2 m\n")
    assert pair(series([1], ["<0.2"]), series([1], 1)).observed.values == [0.1]
