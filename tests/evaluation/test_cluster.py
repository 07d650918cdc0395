"""Partitioned data on two worker processes, against the same data in memory."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client

import hydroreport as hr

COLUMNS = {"observed": "obs", "models": ["A", "B"]}


@pytest.fixture(scope="module", autouse=True)
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**options, dashboard_address=None) as client:
        yield client


@pytest.fixture(scope="module")
def gauges():
    """Unsorted rows with gaps, a dry gauge, a gauge that B lacks and one with no data."""
    rng = np.random.default_rng(0)
    size = 6000
    station = rng.integers(0, 12, size)
    o = rng.lognormal(station / 4, 0.5)
    table = pd.DataFrame(
        {
            "station": [f"{number:03}" for number in station],
            "parameter": rng.choice(["flow", "load"], size),
            "time": pd.Timestamp("2019-01-01") + pd.to_timedelta(rng.permutation(size) * 3, "h"),
            "obs": np.where(station == 11, np.nan, o * (station != 0)),
            "A": o * rng.lognormal(0, 0.2, size),
            "B": np.where(station == 3, np.nan, o + 0.3),
        }
    )
    table.loc[::37, "A"] = np.nan
    return table


def assert_same(partitioned, expected):
    labels = [name for name in expected if name in ("parameter", "period", "station", "model")]
    partitioned, expected = (
        t.sort_values(labels, kind="stable", ignore_index=True) for t in (partitioned, expected)
    )
    pd.testing.assert_frame_equal(partitioned, expected, check_dtype=False, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize(
    "options",
    [
        {"by": "station", "indicators": "all", "weights": {"001": 3}},
        {"by": ["station", "season"], "periods": {"cal": "2019/2019", "val": "2020/"}},
        {"by": "station", "aggregate": "monthly", "indicators": "efdc", "warm_up": "2019-03"},
    ],
    ids=["all", "periods", "monthly"],
)
def test_equals_the_result_in_memory(gauges, options):
    expected = hr.evaluate(gauges, **COLUMNS, **options)
    partitioned = hr.evaluate(dd.from_pandas(gauges, npartitions=7), **COLUMNS, **options)
    for name in ("table", "station_means", "remarks"):
        assert_same(getattr(partitioned, name), getattr(expected, name))
    inexact = [
        indicator.key
        for indicator in partitioned.assessment.selection.indicators
        if indicator.kind in ("quantile", "whole")
    ]
    assert partitioned.composite[inexact].isna().all(axis=None)
    assert_same(
        partitioned.composite.drop(columns=inexact), expected.composite.drop(columns=inexact)
    )
    counts = (
        r.ledger.groupby(["outcome", "reason"])["count"].sum() for r in (partitioned, expected)
    )
    pd.testing.assert_series_equal(*counts)


def test_an_inexact_composite_gives_its_reason(gauges):
    result = hr.evaluate(dd.from_pandas(gauges, 3), **COLUMNS, indicators="median_error")
    assert set(result.composite_remarks["reason"]) == {
        "it needs all the pairs in one place, and these lie in partitions"
    }


def test_the_warning_and_requirements_still_apply(gauges):
    frame = dd.from_pandas(gauges, 3)
    result = hr.evaluate(frame, **COLUMNS, indicators="nse", require="max_error<=0.01")
    assert result.flags[0].code == "no-difference-indicator"
    assert not result.passed
    assert "no-difference-indicator" in repr(result)


def test_own_indicators_reach_the_workers(gauges, own_indicators):
    hr.register("volume", lambda observed, predicted: predicted.sum())
    options = {**COLUMNS, "by": "station", "indicators": "volume"}
    partitioned = hr.evaluate(dd.from_pandas(gauges, 3), **options)
    assert_same(partitioned.table, hr.evaluate(gauges, **options).table)


def test_a_folder_of_parquet_files_and_a_report_on_some_stations(gauges, tmp_path):
    dd.from_pandas(gauges, 4).to_parquet(tmp_path / "gauges")
    result = hr.evaluate(tmp_path / "gauges", **COLUMNS)
    assert_same(result.table, hr.evaluate(gauges, **COLUMNS, by="station").table)
    with pytest.raises(hr.InputError, match="fetch with `stations`"):
        result.report(tmp_path / "all.txt")
    some = result.replace(stations=["004", "005"], by="station")
    assert "005" in some.report(tmp_path / "some.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t.assign(obs=np.nan), {}, "no usable pairs"),
        (lambda t: t, {"observed": "ob"}, "Did you mean 'obs'"),
        (lambda t: t, {"warm_up": "30D"}, "without the option `warm_up`"),
        (lambda t: t, {"periods": {"p": "1990/1991"}}, "no usable pairs"),
    ],
)
def test_refusals(gauges, change, options, message):
    with pytest.raises(hr.InputError, match=message):
        hr.evaluate(dd.from_pandas(change(gauges), 3), **COLUMNS | options)


def test_rows_and_columns_come_in_the_same_order_as_in_memory(gauges):
    for table in (gauges, gauges[gauges["parameter"] == "load"]):
        table = table.assign(period=np.where(table["time"] < "2020", "wet", "dry"))
        options = {**COLUMNS, "by": ["station", "period"], "indicators": "rmse"}
        partitioned = hr.evaluate(dd.from_pandas(table, 5), **options).table
        pd.testing.assert_frame_equal(
            partitioned, hr.evaluate(table, **options).table, check_dtype=False
        )


def test_fetched_stations_stay_apart_and_match_in_any_case(gauges):
    frame = dd.from_pandas(gauges.assign(station="G" + gauges["station"]), 3)
    result = hr.evaluate(frame, **COLUMNS, stations=["g004", "G005"])
    assert set(result.table["station"]) == {"G004", "G005"}


def test_later_edits_do_not_reach_the_second_pass(gauges, tmp_path):
    frame = dd.from_pandas(gauges, 2)
    frame.to_parquet(tmp_path)
    options = {**COLUMNS, "indicators": "lme"}
    held, on_disk = hr.evaluate(frame, **options), hr.evaluate(tmp_path, **options)
    frame["obs"] = frame["obs"] * 9
    frame.to_parquet(tmp_path)
    assert_same(held.composite, hr.evaluate(gauges, **options, by="station").composite)
    with pytest.raises(hr.InputError, match="files changed"):
        print(on_disk.composite)


def test_a_project_can_name_a_folder_but_not_hold_a_dask_frame(gauges, tmp_path):
    frame = dd.from_pandas(gauges, 2)
    frame.to_parquet(tmp_path / "gauges")
    result = hr.evaluate(tmp_path / "gauges", **COLUMNS, plots="time_series")
    assert_same(hr.evaluate(result.save(tmp_path / "study.toml")).table, result.table)
    with pytest.raises(hr.InputError, match="to_parquet"):
        hr.evaluate(frame, **COLUMNS).save(tmp_path / "other.toml")
    with pytest.raises(hr.InputError, match="fetch with `stations`"):
        print(result.intervals)
