"""A saved and reopened project gives the same table as the data in memory."""

import json
from datetime import date, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

LABELS = ["007", "7", "NA", "Total", "a,b", 'x;"y"', "two\nlines", "# one", "1,5", "Łódź"]
ZONES = [None, "UTC", "America/New_York", timezone(timedelta(hours=5.5))]
ODD_VALUES = [np.nan, np.inf, -9999, -99]


def assert_comes_back(result, folder):
    again = hr.evaluate(result.save(folder / "study.toml"))
    pd.testing.assert_frame_equal(again.table, result.table, check_exact=True)
    pd.testing.assert_frame_equal(again.ledger, result.ledger)
    assert again.notes == result.notes
    assert again.settings.replace(source=None, runs=None) == result.settings
    return again


def random_study(seed):
    random = np.random.default_rng(seed)

    def pick(items):
        return items[random.integers(len(items))]

    times = pd.date_range("2020-10-31", periods=12, freq=pick(["3h", "D"]), tz=pick(ZONES))
    table = pd.DataFrame(
        {
            "time": times.append(times),
            "station": np.repeat(random.choice(LABELS, 2, replace=False), 12),
            "obs": random.uniform(1, 9, 24).astype(pick(["float64", "float32"])),
            "sim": random.uniform(1, 9, 24),
        }
    )
    table["station"] = table["station"].astype(pick(["category", "string", object]))
    table.loc[23, "sim"] = table["sim"][:23].sum()  # like a total
    table.loc[2, "obs"] = pick(ODD_VALUES)
    if pick([True, False]):
        table["obs"] = [pick(["<0.5", "ND", "n/a"]), *table["obs"][1:]]
    options = {"missing": pick([None, [], [-99, -9999]]), "non_detects": pick(["half", "omit"])}
    if pick([True, False]):
        names = {"obs": "obs (m)", "sim": f"sim ({pick(['ft', 'cm'])})"}
        return table.rename(columns=names), options
    gauge = table.drop(columns="sim").rename(columns={"obs": "value"}).assign(unit="m")
    run = table.drop(columns="obs").rename(columns={"sim": "value"}).assign(unit="ft")
    return gauge, options | {"runs": {pick(LABELS): run}}


@pytest.mark.parametrize("seed", range(30))
def test_any_table_comes_back_the_same(seed, tmp_path):
    source, options = random_study(seed)
    assert_comes_back(hr.evaluate(source, **options), tmp_path)


def test_units_from_a_units_row_are_kept(tmp_path):
    result = hr.evaluate(hr.read("obs,sim\nft,m\n10,3.048\n20,6.096\n"))
    assert assert_comes_back(result, tmp_path).table["rmse"][0] == pytest.approx(0, abs=1e-12)


def test_months_stay_months(tmp_path):
    months = hr.read("date,Q\n2020-01,16\n2020-02,46\n")
    days = pd.Series(np.arange(1.0, 61), pd.date_range("2020-01-01", periods=60))
    again = assert_comes_back(hr.evaluate(months, runs={"A": days}), tmp_path)
    assert again.table["rmse"][0] == 0


def test_series_and_xarray_objects_come_back(tmp_path):
    days = pd.date_range("2020-01-01", periods=3, name="time")
    gauge = pd.Series([1.0, 2, 3], days, name="Q (m3/s)")
    run = (gauge * 1000).rename("Q").to_xarray().assign_attrs(units="L s-1")
    again = assert_comes_back(hr.evaluate(gauge, runs={"A": run}), tmp_path)
    assert again.table["rmse"][0] == 0


def test_columns_keep_their_types(tmp_path):
    table = pd.DataFrame({"obs": pd.array([1, None, 3], "Int64"), "sim": [1.0, 2, 4]})
    table["a"] = [date(2020, 1, 1), time(7), Decimal("1.10")]
    table["b"] = pd.period_range("2020-01", periods=3, freq="M")
    table["c"] = pd.to_timedelta([1, None, 3], "h")
    table[4] = [pd.Timestamp("2020-07-01", tz="Europe/Paris"), pd.NaT, "007"]
    hr.evaluate(table, observed="obs", models="sim", time="b").save(tmp_path / "s.toml")
    pd.testing.assert_frame_equal(hr.read(next(tmp_path.rglob("*.json"))), table)


def test_a_saved_table_names_no_folder_and_is_refused_if_damaged(tmp_path):
    (tmp_path / "a.csv").write_text("obs,sim\n1,2\n2,3\n")
    hr.evaluate(hr.read(tmp_path / "a.csv")).save(tmp_path / "s.toml")
    [path] = tmp_path.rglob("*.json")
    saved = path.read_text()
    assert tmp_path.name not in saved
    for text in saved[:-9], json.dumps(json.loads(saved) | {"reading": {"eval": ["1"]}}):
        path.write_text(text)
        with pytest.raises(hr.InputError, match="damaged"):
            hr.evaluate(tmp_path / "s.toml")
