"""Sides that are items, variables or labels, and depths from `z`. The data are made up."""

import pandas as pd
import pytest

import hydroreport as hr

TIMES = pd.date_range("2024-05-01 01:00", periods=3, freq="h")


def scores(source, **settings):
    result = hr.evaluate(source, indicators="me", **settings)
    return result.table[["model", "n", "me"]].values.tolist()


def long(column, labels):
    parts = [
        pd.DataFrame({"time": TIMES, column: label, "value": [1.0 + step, 2 + step, 4 + step]})
        for step, label in enumerate(labels)
    ]
    return pd.concat(parts, ignore_index=True)


@pytest.mark.parametrize("column", ["parameter", "source"])
def test_labels_that_say_their_side_need_no_option(column):
    assert scores(long(column, ["observed", "simulated"])) == [["simulated", 3, 1]]


def test_labels_are_named_like_columns_and_every_row_is_counted():
    text = long("parameter", ["Logger", "Wind", "HD"]).to_csv(index=False)
    assert scores(text, observed="logger", models="HD") == [["HD", 3, 2]]
    ledger = hr.evaluate(text, observed="Logger", models="HD").file_ledger
    assert ledger.groupby("outcome")["rows"].sum()["used"] == 6
    assert ledger["rows"].sum() == 9


def test_beside_runs_observed_names_an_item():
    run = pd.Series([2.0, 3, 5], TIMES)
    gauge = long("parameter", ["Logger", "Staff"])
    assert scores(gauge, runs={"A": run}, observed="Staff") == [["A", 3, 0]]


def test_variables_go_by_their_names_or_by_their_stated_kind():
    xarray = pytest.importorskip("xarray")
    variables = {
        "a": ("time", [1.0, 2, 4], {"long_name": "Logger", "units": "m"}),
        "b": ("time", [200.0, 300, 500], {"long_name": "HD", "units": "cm"}),
    }
    data = xarray.Dataset(variables, {"time": TIMES, "x": 5.0}, {"name": "Pier"})
    assert scores(data, observed="a", models="b") == [["b", 3, 1]]
    data["a"].attrs["kind"], data["b"].attrs["kind"] = "observation", "model"
    assert scores(data) == [["b", 3, 1]]
    assert hr.evaluate(data).assessment.study.station_facts["Pier"].x == 5


def profile(column, levels):
    return pd.DataFrame({"time": TIMES.repeat(2), column: levels * 3, "Salinity": [10.0, 20] * 3})


SAMPLE = pd.DataFrame({"time": TIMES, "depth": 2.0, "Salinity": 14.0})


def test_z_below_zero_is_an_elevation():
    assert scores(SAMPLE, runs={"A": profile("z", [-1, -3])}) == [["A", 3, 1]]


def test_z_of_either_sign_is_asked_about():
    runs = {"A": profile("z", [3, -3])}
    with pytest.raises(hr.InputError) as refusal:
        scores(SAMPLE, runs=runs)
    errors = [scores(SAMPLE, runs=runs, depth=c.value)[0][2] for c in refusal.value.choices]
    assert errors == pytest.approx([10 + 50 / 6 - 14, 10 + 10 / 6 - 14])


def test_any_column_can_be_named_as_the_depth():
    runs = {"A": profile("below", [1, 3])}
    assert scores(SAMPLE, runs=runs, depth="below") == [["A", 3, 1]]
    with pytest.raises(hr.InputError, match="belw"):
        scores(SAMPLE, runs=runs, depth="belw")


def test_labels_that_say_no_side_are_offered():
    with pytest.raises(hr.InputError) as refusal:
        scores(long("parameter", ["Logger", "HD"]))
    assert [choice.value for choice in refusal.value.choices] == ["Logger", "HD"]
