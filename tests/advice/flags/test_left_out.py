import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

CODE = "left-out-pairs"


@pytest.mark.parametrize(("missing", "level"), [(3, "note"), (80, "warning")])
def test_missing_values_are_counted(flags, observed, missing, level):
    predicted = observed + 1
    predicted[:missing] = np.nan
    flag = flags(observed, {"A": predicted})[CODE]
    assert flag.level == level
    assert f"{missing} of 200 observations" in flag.message


def test_a_gauge_longer_than_the_run_is_no_flag_even_with_blanks(observed):
    gauge = pd.Series(observed, pd.date_range("2020", periods=200, freq="h"))
    gauge.iloc[100:180] = np.nan
    result = hr.evaluate(hr.pair(gauge, gauge[:50] + 1))
    assert CODE not in [flag.code for flag in result.flags]
    assert result.ledger.groupby("outcome")["count"].sum()["left out"] == 150


def test_a_gauge_that_misses_the_run_wholly_is_named(observed):
    times = pd.date_range("2020", periods=200, freq="h")
    gauges = pd.DataFrame({"time": times, "station": np.repeat(["Weir", "Ford"], 100)})
    gauges["value"] = observed
    run = pd.concat([gauges[:100], gauges[:100].assign(station="Ford")])
    (flag,) = (flag for flag in hr.evaluate(hr.pair(gauges, run)).flags if flag.code == CODE)
    assert "at Ford" in flag.finding


def test_a_station_with_no_partner_is_named(observed):
    times = np.tile(pd.date_range("2020", periods=100, freq="h"), 2)
    gauges = pd.DataFrame({"time": times, "station": np.repeat(["Weir", "Ford"], 100)})
    gauges["value"] = observed
    flag = next(f for f in hr.evaluate(hr.pair(gauges, gauges[:100])).flags if f.code == CODE)
    assert flag.level == "warning"
    assert "Ford" in flag.message


def test_what_the_user_excluded_is_no_fault(flags, observed):
    columns = {"station": np.repeat(["X", "Y"], 100)}
    assert CODE not in flags(observed, {"A": observed + 1}, columns, by="station", stations="X")


def test_zeros_are_told_only_where_an_indicator_skips_them(flags, observed):
    observed[:2] = 0
    assert "skip 2 pairs" in flags(observed, {"A": observed + 1})[CODE].message
    assert CODE not in flags(observed, {"A": observed + 1}, indicators="mae")


def test_non_detects_are_told(flags, observed):
    cells = ["<60" if value < 60 else str(value) for value in observed]
    flag = flags(cells, {"A": observed})[CODE]
    assert flag.numbers["substituted"] == (observed < 60).sum()
    assert "half its limit" in flag.message


def test_a_model_absent_from_a_station_is_told(flags, observed):
    station = np.repeat(["Weir", "Ford"], 100)
    models = {"A": observed + 1, "B": np.where(station == "Weir", observed + 2, np.nan)}
    flag = flags(observed, models, {"station": station}, by="station")[CODE]
    assert "B has no values for Ford" in flag.message
