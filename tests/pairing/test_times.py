"""Interpolation, gaps, like with like, zones and duplicates."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hydroreport.errors import InputError

nan = np.nan
OUTSIDE, IN_GAP = "outside the model's time span", "in a gap of the model's output"


def test_interpolation_without_extrapolation(pair, series, reasons):
    pairs = pair(series([-0.5, 0.25, 0.75, 1, 1.5], [9, 1, 3, 4, 9]), series([0, 1], [0, 4]))
    assert_array_equal(pairs.predicted["A"].values, [nan, 1, 3, 4, nan])
    assert reasons(pairs.predicted["A"]) == {OUTSIDE: 2}


def test_gaps(pair, series, reasons):
    observed, run = series([0.5, 5, 10.5], 1), series([0, 1, 10, 11], [0, 1, 10, 11])
    pairs = pair(observed, run)
    assert_array_equal(pairs.predicted["A"].values, [0.5, nan, 10.5])
    assert reasons(pairs.predicted["A"]) == {IN_GAP: 1}
    assert_array_equal(pairs.traces["A", "", ""][1], [0, 1, nan, 10, 11])
    assert_allclose(pair(observed, run, max_gap="9h").predicted["A"].values, [0.5, 5, 10.5])


def test_every_observation_is_paired_however_few_the_snapshots(pair, series):
    hours = np.linspace(0, 4999, 20_000).round(1)
    pairs = pair(series(hours, 1), series(range(5000), np.arange(5000.0)))
    assert_allclose(pairs.predicted["A"].values, hours)


@settings(max_examples=20)
@given(st.integers(0, 2**32 - 1), st.booleans())
def test_agrees_with_numpy_station_by_station(pair, series, seed, even):
    rng = np.random.default_rng(seed)
    sides = []
    for size in (30, 40):
        hours = [
            rng.permutation(50)[:size] + (0 if even else rng.integers(1, 8, size) / 8)
            for _ in "abc"
        ]
        values = np.where(rng.random(3 * size) < 0.1, nan, rng.normal(size=3 * size))
        table = series(np.concatenate(hours), values, station=np.repeat(list("abc"), size))
        sides.append(table.sample(frac=1, random_state=0).reset_index(drop=True))
    observed, run = sides
    pairs = pair(observed, run, max_gap="100h")
    assert sorted(pairs.rows) == list(range(1, 91))
    for i, row in enumerate(observed.iloc[pairs.rows - 1].itertuples()):
        own = run[run.station == row.station].dropna().sort_values("time")
        elapsed = (own.time - row.time).dt.total_seconds()
        expected = np.interp(0, elapsed, own.value, left=nan, right=nan)
        assert_allclose(pairs.predicted["A"].values[i], expected, atol=1e-12)
        assert (pairs.labels.station[i], pairs.time[i]) == (row.station, row.time)


def test_dates_meet_the_models_daily_mean(pair, series, reasons):
    pairs = pair(series([0, 24, 48, 72], 1), series(range(60), np.arange(60.0)))
    assert_array_equal(pairs.predicted["A"].values, [11.5, 35.5, nan, nan])
    assert reasons(pairs.predicted["A"]) == {"day poorly covered by the model": 1, OUTSIDE: 1}
    assert pairs.quantities[""].statistic == "daily mean"
    lax = pair(series([0, 24, 48], 1), series(range(60), np.arange(60.0)), min_coverage=50)
    assert lax.predicted["A"].values[2] == 53.5


@pytest.mark.parametrize(
    ("how", "expected"), [("max", [23, 47]), ("min", [0, 24]), ("sum", [276, nan])]
)
def test_daily_extremes_and_sums(pair, series, how, expected):
    hours = np.delete(np.arange(48.0), 30)
    pairs = pair(series([0, 24], 1), series(hours, hours), observed_statistic=f"daily {how}")
    assert_array_equal(pairs.predicted["A"].values, expected)


def test_a_rate_is_not_added_up_in_another_unit_of_time(pair, series):
    observed, run = series([0, 24], 1, unit="mm/d"), series(range(48), 1, unit="mm/h")
    assert_allclose(pair(observed, run).predicted["A"].values, [24, 24])
    with pytest.raises(InputError, match="means, not sums"):
        pair(observed, run, observed_statistic="daily sum")


def test_hourly_observations_meet_a_daily_model(pair, series, reasons):
    values = np.where(np.arange(54) == 23, nan, np.arange(54))
    runs = {"daily": series([0, 24, 48], [1, 2, 3]), "hourly": series(range(72), np.arange(72))}
    pairs = pair(series(range(54), values), runs)
    used = ~np.isnan(pairs.observed.values)
    assert_array_equal(pairs.observed.values[used], [11, 35.5])
    assert_array_equal(pairs.predicted["daily"].values[used], [1, 2])
    assert_array_equal(pairs.predicted["hourly"].values[used], [11.5, 35.5])
    assert len(pairs) == 4  # three days, and the missing hour
    assert reasons(pairs.observed) == {"day poorly covered by observations": 1}
    assert any("53 observations went into 3 daily means" in note for note in pairs.notes)


def test_spot_samples_are_no_daily_means(pair, series):
    observed, run = series([9, 177, 345], [1, 2, 3]), series(np.arange(20) * 24, np.arange(20))
    with pytest.raises(InputError, match="min_coverage"):
        pair(observed, run)
    assert_array_equal(pair(observed, run, min_coverage=0).predicted["A"].values, [0, 7, 14])
    snapshots = pair(observed, run, model_statistic="instant")
    assert_allclose(snapshots.predicted["A"].values, [0.375, 7.375, 14.375])


def test_a_burst_of_output_does_not_outweigh_the_day(pair, series):
    hours = np.union1d(np.arange(48), np.arange(12) / 12)
    pairs = pair(series([0, 24], 1), series(hours, np.where(hours < 1, 24, 0)))
    assert_allclose(pairs.predicted["A"].values, [1, 0])


@pytest.mark.parametrize("stamp", ["MS", "ME"])
def test_months(pair, stamp):
    daily = pd.Series(np.arange(91.0), pd.date_range("2020-01-01", periods=91))
    monthly = pd.Series([1.0, 2, 3], pd.date_range("2020-01-01", periods=3, freq=stamp))
    assert_array_equal(pair(monthly, daily).predicted["A"].values, [15, 45, 75])
    assert_array_equal(pair(daily, monthly).observed.values, [15, 45, 75])
    rain = pair(daily, monthly, observed_statistic="daily sum")
    assert_array_equal(rain.observed.values, daily.resample("MS").sum())


def test_daily_means_give_no_daily_maximum(pair, series):
    with pytest.raises(InputError, match=r"daily means, not daily maxima.*model_statistic"):
        pair(series([0, 24], 1), series([0, 24], 1), observed_statistic="daily max")


def test_a_zone_on_one_side_needs_one_on_the_other(pair):
    zoned = pd.DataFrame({"time": ["2020-03-01T12:00Z"], "value": [1.0]})
    plain = pd.DataFrame({"time": ["2020-03-01 09:00"], "value": [2.0]})
    with pytest.raises(InputError, match="model_zone"):
        pair(zoned, plain)
    with pytest.raises(InputError, match="observed_zone"):
        pair(plain, zoned)
    with pytest.raises(InputError, match="not a time zone"):
        pair(zoned, plain, model_zone="Atlantis")
    for zone in ("UTC-3", "UTC−3", "-03:00", "America/Sao_Paulo"):
        assert pair(zoned, plain, model_zone=zone).predicted["A"].values[0] == 2
    assert pair(plain, zoned, observed_zone="UTC-3").time[0] == np.datetime64("2020-03-01T09")


def test_days_follow_daylight_saving(pair):
    run = pd.Series(np.arange(96.0), pd.date_range("2021-11-06", periods=96, freq="h", tz="UTC"))
    observed = pd.Series(1.0, pd.date_range("2021-11-06", periods=3))
    pairs = pair(observed, run, observed_zone="America/New_York")
    expected = run.tz_convert("America/New_York").resample("D").mean()["2021-11-06":"2021-11-08"]
    assert_allclose(pairs.predicted["A"].values, expected)


def test_a_repeated_clock_hour(pair, reasons):
    instants = pd.date_range("2021-11-07 04:30", periods=4, freq="h", tz="UTC")
    clock = instants.tz_convert("America/New_York").tz_localize(None)
    run = pd.Series([0.0, 1, 2, 3], instants)
    pairs = pair(pd.Series(1.0, clock), run, observed_zone="America/New_York")
    assert_array_equal(pairs.predicted["A"].values, [0, 1, 2, 3])
    assert pairs.time[1] == pairs.time[2] and pairs.instants[1] < pairs.instants[2]
    once = pair(pd.Series(1.0, clock.unique()), run, observed_zone="America/New_York")
    assert reasons(once.observed) == {"a clock time that daylight saving skips or repeats": 1}


def test_duplicates(pair, series):
    pairs = pair(series([1, 1], [1, 2]), series([0, 2, 2], [0, 4, 4]))
    assert_array_equal(pairs.observed.values, [1, 2])
    assert_array_equal(pairs.predicted["A"].values, [2, 2])
    assert any("shares its time" in note for note in pairs.notes)
    with pytest.raises(InputError, match=r"two different values.*02:00.*4 and 5"):
        pair(series([1], 1), series([0, 2, 2], [0, 4, 5]))


def test_an_observation_without_a_time_keeps_its_row(pair, series, reasons):
    for hours in ([1, nan, 2], [0, nan, 24]):
        pairs = pair(series(hours, 1), series(range(48), 1))
        assert len(pairs) == 3 and reasons(pairs.observed) == {"no time": 1}


def test_no_overlap_is_refused_with_both_spans(pair, series):
    with pytest.raises(InputError, match=r"2020-03-01 01:00.*A runs from 2020-03-03 01:00"):
        pair(series([1, 2], 1), series([49, 50], 1))
    with pytest.raises(InputError, match="no values in the model"):
        pair(series([1, 2], 1), series([1, 2], nan))
