import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


def test_friction_masks_the_errors_of_shaikh_alone():
    flag = hr.evaluate(hr.example("friction"), indicators="paper").flags[0]
    assert (flag.code, flag.level) == ("masked-error", "warning")
    assert "Shaikh" in flag.message
    assert "37%" in flag.message
    assert "Swamee" not in flag.message


@pytest.mark.parametrize(
    ("options", "timed", "level"),
    [
        ({}, False, "warning"),
        ({}, True, "note"),
        ({"tolerance": 15}, True, "warning"),
        ({"tolerance": 20}, False, None),
        ({"indicators": "mae"}, False, None),
        ({"relative_errors": False}, False, None),
        ({"absolute_tolerance": 5}, False, "warning"),
    ],
)
def test_masked_error_follows_the_tolerance(flags, observed, options, timed, level):
    columns = {"time": pd.date_range("2020", periods=200)} if timed else {}
    found = flags(observed, {"A": 1.2 * observed}, columns, **{"indicators": "mae,r"} | options)
    assert getattr(found.get("masked-error"), "level", None) == level


def test_stations_merge_into_one_flag_that_names_the_worst(evaluate, observed):
    station = np.repeat([f"S{i}" for i in range(10)], 20)
    predicted = observed * np.repeat(1.2 + np.arange(10) / 10, 20)
    result = evaluate(
        observed, {"A": predicted}, {"station": station}, by="station", indicators="mae,r"
    )
    (flag,) = (each for each in result.flags if each.code == "masked-error")
    assert flag.finding.startswith("S9: ")
    assert "S8, S7, S6 and 6 more" in flag.finding


def kind(found):
    return found["range-dependence"].numbers["cases"][0]["kind"]


def test_the_same_errors_on_a_narrow_range(flags, observed, random):
    narrow, noise = 100 + observed / 50, random.normal(0, 1, 200)
    assert kind(flags(narrow, {"A": narrow + noise}, indicators="mae,nse")) == "narrow"
    assert "range-dependence" not in flags(narrow, {"A": narrow + noise})
    assert "range-dependence" not in flags(observed, {"A": observed + noise}, indicators="mae,nse")
    assert "range-dependence" not in flags(observed, {"A": observed + 40 * noise}, indicators="nse")


def test_a_few_floods_carry_the_score(flags, random):
    flow = np.append(random.uniform(8, 12, 190), random.uniform(200, 400, 10))
    assert kind(flags(flow, {"A": flow + random.normal(0, 3, 200)}, indicators="nse")) == "wide"


def test_two_tides_with_the_same_errors(flags, random):
    tide = np.sin(np.arange(200.0)) * np.repeat([2, 0.15], 100)
    data = (
        tide,
        {"A": tide + random.normal(0, 0.1, 200)},
        {"station": np.repeat(["Sea", "Lagoon"], 100)},
    )
    found = flags(*data, by="station", indicators="mae,nse")
    assert kind(found) == "unlike"
    assert found["range-dependence"].finding.startswith("Lagoon")


@pytest.mark.parametrize(
    ("apart", "error", "names", "fires"),
    [
        (100, 25, "mae,nse", True),
        (100, 25, "mae,r2", True),
        (100, 25, "mae", False),
        (100, 3, "mae,nse", False),
        (0, 25, "mae,nse", False),
    ],
)
def test_pooling_stations_of_different_levels(flags, observed, random, apart, error, names, fires):
    station = np.repeat(range(4), 50)
    observed += apart * station
    models = {"A": observed + random.normal(0, error, 200)}
    found = flags(observed, models, {"station": station}, by="station", indicators=names)
    assert ("pooling-inflates" in found) == fires


def test_an_error_just_past_the_tolerance_is_told_from_it(flags, observed):
    flag = flags(observed, {"A": observed * 1.102}, indicators="mae,r")["masked-error"]
    assert "off by 10.2% or more (the default tolerance is 10%)" in flag.finding


@pytest.mark.parametrize(("stations", "fires"), [(2, True), (200, False)])
def test_pooled_stations_inflate_unless_each_has_one_row(flags, random, stations, fires):
    station = np.arange(200) % stations
    level = 100.0 * (1 + station)
    observed, predicted = (level + random.normal(size=200) for _ in range(2))
    columns = {"station": [f"S{number}" for number in station]}
    raised = flags(observed, {"A": predicted}, columns, by=[], indicators="rmse,nse")
    assert ("pooling-inflates" in raised) == fires
