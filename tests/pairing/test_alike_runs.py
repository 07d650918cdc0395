"""Runs that share their times are aligned together, and each gets what it would get alone."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

HOURS = np.arange(96)


def waves(count):
    return np.random.default_rng(3).uniform(1, 9, (count, len(HOURS)))


def test_each_member_is_interpolated_and_averaged_from_its_own_values(series, pair):
    members = waves(3)
    runs = {name: series(HOURS, own) for name, own in zip("ABC", members, strict=True)}
    hours = [0.25, 7, 30.5]
    at_instants = pair(series(hours, 1.0), runs).predicted.values()
    of_days = pair(series([0, 24, 48, 72], 1.0), runs).predicted.values()
    for own, instants, days in zip(members, at_instants, of_days, strict=True):
        assert instants.values == pytest.approx(np.interp(hours, HOURS, own))
        assert days.values == pytest.approx(own.reshape(4, 24).mean(axis=1))


@pytest.mark.parametrize("hours", [[0.5, 9.5, 10, 50.25, 95.5], [0, 24, 48, 72]])
def test_runs_that_differ_in_more_than_values_are_kept_apart(series, pair, reasons, hours):
    first, second = waves(2)
    uneven = np.where(HOURS == 10, 10.25, HOURS)
    runs = {
        "plain": series(HOURS, first),
        "uneven": series(uneven, first),
        "blank": series(HOURS, np.where(HOURS == 10, np.nan, first)),
        "diverged": series(HOURS, np.where(HOURS == 10, np.inf, first)),
        "shifted": series(HOURS, first),
        "alike": series(HOURS, second),
        "blank too": series(HOURS, np.where(HOURS == 10, np.nan, second)),
    }
    together = pair(series(hours, 1.0), runs, time_shift={"shifted": "1h"})
    assert list(together.predicted) == list(runs)
    for name, run in runs.items():
        shift = {"time_shift": "1h"} if name == "shifted" else {}
        alone = pair(series(hours, 1.0), {name: run}, **shift)
        np.testing.assert_array_equal(together.predicted[name].values, alone.predicted[name].values)
        assert reasons(together.predicted[name]) == reasons(alone.predicted[name])
        np.testing.assert_array_equal(
            together.traces[name, "", ""][1], alone.traces[name, "", ""][1]
        )


def test_a_statistic_of_one_run_is_not_given_to_the_next(series, pair):
    gauge, run = series([0, 24, 48], 1.0), series([0, 24, 48], [2.0, 3.0, 4.0])
    stated = {"observed_statistic": "daily mean", "model_statistic": {"B": "daily max"}}
    predicted = pair(gauge, {"A": run, "B": run}, **stated).predicted
    assert predicted["A"].values.tolist() == [2, 3, 4]
    assert np.isnan(predicted["B"].values).all()


def test_stations_and_depths_go_with_their_own_run(series, pair):
    gauge = series([1, 1], 0.0, station=["North", "South"], depth=2.0)
    layers = {"station": ["North", "North", "South", "South"], "depth": [0.0, 4.0, 0.0, 4.0]}
    values = np.array([10.0, 20, 30, 40])
    runs = {
        "A": series([1] * 4, values, **layers),
        "B": series([1] * 4, 2 * values, **layers),
        "deeper": series([1] * 4, values, **layers | {"depth": [0.0, 8.0, 0.0, 8.0]}),
        "mixed": series(
            [1] * 4,
            values,
            **layers | {"station": ["North", "South"] * 2, "depth": [0.0, 0.0, 4.0, 4.0]},
        ),
    }
    predicted = {name: run.values.tolist() for name, run in pair(gauge, runs).predicted.items()}
    assert predicted == {"A": [15, 35], "B": [30, 70], "deeper": [12.5, 32.5], "mixed": [20, 30]}


def test_each_run_has_its_own_currents():
    times = pd.to_datetime(["2020-01-01 01:00", "2020-01-01 02:00", "2020-01-01 01:30"])

    def currents(time, speed, direction):
        return pd.DataFrame({"time": time, "speed (m/s)": speed, "direction (deg)": direction})

    runs = {"A": currents(times[:2], [3, 1], [90, 270]), "B": currents(times[:2], [6, 8], [0, 90])}
    pairs = hr.pair(currents(times[2:], [1], [90]), runs).to_frame()
    assert pairs.set_index("parameter").loc["speed", ["A", "B"]].tolist() == pytest.approx([1, 5])


def test_two_values_at_one_time_are_found_in_any_of_the_runs(series, pair):
    runs = {"A": series([1, 1, 2], [5.0, 5.0, 6.0]), "B": series([1, 1, 2], [5.0, 7.0, 6.0])}
    with pytest.raises(hr.InputError, match="'B'"):
        pair(series([1.5], 1.0), runs)


def test_a_note_names_the_runs_in_their_own_order(series):
    first, second = waves(2)
    runs = {
        "A": series(HOURS, first),
        "B": series(HOURS[1:], first[1:]),
        "C": series(HOURS, second),
    }
    notes = hr.evaluate(series([1.5, 2.5], 1.0), runs=runs).notes
    assert any("A, B and C were interpolated" in note for note in notes)
