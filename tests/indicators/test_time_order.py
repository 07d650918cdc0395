"""Indicators that get each series in time order. All the data are simulated."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import hydroreport as hr

HOURS = pd.date_range("2020-01-01", periods=48, freq="h")


def peak_delay(observed, predicted, time):
    if len(time) < 5:
        return "the record is too short"
    assert (np.diff(time) > np.timedelta64(0, "s")).all()
    return (time[predicted.argmax()] - time[observed.argmax()]) / np.timedelta64(1, "h")


@pytest.fixture(autouse=True)
def registered(own_indicators):
    hr.register("delay", peak_delay, unit="hours", ideal=0, time_order=True)
    hr.register("span", lambda observed, predicted, time: len(time), time_order=True)


def flood(delay, time=HOURS, **labels):
    """A flood that peaks at step 20, and a model that is `delay` steps late, in shuffled rows."""
    steps = np.arange(len(time))
    columns = {"time": time, "obs": 99.0 - abs(steps - 20), "sim": 99.0 - abs(steps - 20 - delay)}
    return pd.DataFrame(columns | labels).sample(frac=1, random_state=0)


@pytest.fixture
def gauges():
    floods = [flood(2, station="a"), flood(-3, station="b"), flood(0, HOURS[:3], station="c")]
    return pd.concat(floods, ignore_index=True)


def test_each_gauge_gets_a_value_or_its_own_reason(gauges):
    result = hr.evaluate(gauges, indicators="delay")
    np.testing.assert_equal(result.table["delay"].tolist(), [2, -3, np.nan])
    assert result.remarks["reason"].tolist() == ["the record is too short"]


@pytest.mark.parametrize(
    ("limit", "passed"),
    [
        ("2", True),
        ("2 h", True),
        ("1.9h", False),
        ("120 min", True),
        ("30 min", False),
        ("1 day", True),
    ],
)
def test_a_limit_in_hours_takes_any_unit_of_time(limit, passed):
    assert hr.evaluate(flood(2), require=f"delay<={limit}").passed is passed


def test_a_limit_in_hours_refuses_a_length():
    with pytest.raises(hr.InputError, match="convert"):
        _ = hr.evaluate(flood(2), require="delay<=30 m").passed


def test_a_pool_has_the_worst_value_or_without_an_ideal_the_mean(gauges):
    for table in (
        hr.evaluate(gauges, indicators="delay,span").composite,
        hr.evaluate(gauges, indicators="delay,span", by=[]).table,
    ):
        assert table[["delay", "span"]].to_numpy().tolist() == [[-3, (48 + 48 + 3) / 3]]


def test_depths_and_other_label_columns_are_series_of_their_own():
    depths = pd.concat([flood(1, depth=1.0), flood(4, depth=9.0)], ignore_index=True)
    table = hr.evaluate(depths, indicators="delay,span").table
    assert table[["delay", "span"]].to_numpy().tolist() == [[4, 48]]
    plots = pd.concat([flood(1, station="a", plot="x"), flood(4, station="a", plot="y")])
    result = hr.evaluate(plots, indicators="delay", by=["station", "plot"])
    assert result.composite["delay"].tolist() == [4]


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (flood(2).drop(columns="time"), "needs the times"),
        (pd.concat([flood(2), flood(1)]), "several at 2020-01-01 00:00"),
        (flood(2, HOURS.insert(3, pd.NaT)), "one pair has none"),
    ],
)
def test_without_one_time_for_each_pair_there_is_a_reason(table, reason):
    result = hr.evaluate(table, indicators="delay")
    assert result.table["delay"].isna().all()
    assert reason in result.remarks["reason"][0]


def test_a_change_of_the_clocks_adds_no_hour():
    time = pd.date_range("2020-10-24 06:00", periods=48, freq="h", tz="Europe/Berlin")
    table = flood(3, time)
    assert hr.evaluate(table, indicators="delay").table["delay"].tolist() == [3]
    table = table.set_index("time")
    assert hr.score(observed=table["obs"], predicted=table["sim"], indicators="delay")["delay"] == 3


def test_score_takes_the_times_from_the_index():
    table = flood(2).set_index("time")
    observed, predicted = table["obs"].mask(table["obs"] < 80), table["sim"]
    for sides in (
        (observed, predicted),
        (observed, predicted.sort_index()),
        (observed.to_numpy(), predicted),
        (observed.to_xarray(), predicted.to_xarray()),
    ):
        assert hr.score(observed=sides[0], predicted=sides[1], indicators="delay") == {"delay": 2}
    bare = hr.score(observed=[1, 2], predicted=[2, 1], indicators="delay")
    assert np.isnan(bare["delay"]) and "needs the times" in bare.reasons["delay"]


def test_score_along_an_axis():
    table = flood(2).set_index("time")
    runs = pd.DataFrame({"late": table["sim"], "exact": table["obs"]})
    for predicted in runs, xr.DataArray(runs, dims=["time", "run"]):
        scores = hr.score(observed=table["obs"], predicted=predicted, indicators="delay", axis=0)
        assert scores["delay"].tolist() == [2, 0]


def test_score_puts_a_series_in_time_order_for_the_persistence_index():
    table = flood(2).set_index("time")
    errors = (table["sim"] - table["obs"]).sort_index()[1:]
    scores = hr.score(observed=table["obs"], predicted=table["sim"], indicators="persistence")
    assert scores["persistence"] == pytest.approx(1 - (errors**2).sum() / 47)


def test_dask_gives_the_same(gauges):
    result = hr.evaluate(dd.from_pandas(gauges, 3), by="station", indicators="delay,span,nse")
    np.testing.assert_equal(result.table["delay"].tolist(), [2, -3, np.nan])
    assert result.composite[["delay", "span"]].to_numpy().tolist() == [[-3, 33]]


def test_a_requirement_in_hours():
    assert hr.evaluate(flood(2), require="|delay| <= 2 hours").passed
    assert not hr.evaluate(flood(-3), require="|delay| <= 2").passed
    assert not hr.evaluate(flood(0, HOURS[:3]), require="|delay| <= 2").passed


def test_there_is_no_interval_and_the_report_says_why(tmp_path):
    result = hr.evaluate(flood(2), indicators="mae,delay", plots="none")
    interval = result.intervals.set_index("indicator").loc["delay"]
    assert np.isnan(interval["low"]) and "order of the pairs" in interval["reason"]
    assert "hours" in result.report(tmp_path / "report.txt").read_text(encoding="utf-8")


def test_the_function_must_take_the_times():
    with pytest.raises(hr.InputError, match="observed, predicted and time"):
        hr.register("late", lambda observed, predicted: 0, time_order=True)
