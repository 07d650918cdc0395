import dataclasses
from datetime import date, timedelta

import pytest

from hydroreport import InputError, Settings


def test_values_are_taken_as_people_give_them():
    typed = Settings(
        indicators="rmse, nse,rmse",
        models="A, the first",
        tolerance="5%",
        max_gap=timedelta(hours=2),
        periods={"dry": (date(2020, 6, 1), None)},
        relative_errors={"stage": "No"},
    )
    assert typed.plain() == {
        "models": ["A, the first"],
        "max_gap": "7200s",
        "periods": {"dry": "2020-06-01/"},
        "relative_errors": {"stage": False},
        "tolerance": 5.0,
        "indicators": ["rmse", "nse"],
    }
    assert Settings.of(typed.plain()) == typed


def test_is_frozen_and_none_restores_a_default():
    settings = Settings(seed=3, title="T")
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.seed = 4
    assert settings.replace(seed=None) == Settings(title="T")


def test_a_value_by_name_wins_over_the_shared_one():
    tolerance = Settings(tolerance={"*": 10, "Salinity": 5}).tolerance
    assert (tolerance.of(" salinity"), tolerance.of("tide")) == (5, 10)


def test_a_run_does_not_take_the_observations_reading_options():
    settings = Settings(decimal=",", run_reading={"*": {"sheet": 2}, "B": {"sheet": "out"}})
    assert settings.reading().plain() == {"decimal": ","}
    assert [settings.reading(run).plain() for run in "AB"] == [{"sheet": "2"}, {"sheet": "out"}]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"indicator": "rmse"}, "Unknown setting 'indicator'. Did you mean 'indicators'"),
        ({"max_gap": 2}, "`max_gap`: expected a length of time"),
        ({"max_gap": "soon"}, "`max_gap`: expected a length of time"),
        ({"plots": "one_to_on"}, "Did you mean 'one_to_one'"),
        ({"tolerance": -1}, "`tolerance`: expected a number of 0 or more"),
        ({"resamples": 1.5}, "whole number"),
        ({"periods": "2020/2021"}, "values by name"),
        ({"periods": {"a": "2020"}}, "START/END"),
        ({"run_reading": {"a": {"shet": 1}}}, "Did you mean 'sheet'"),
    ],
)
def test_refusals_name_the_setting(given, message):
    with pytest.raises(InputError, match=message):
        Settings.of(given)
