"""A study's kind, on simulated series."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

HOURS = np.arange(24 * 40)
WEATHER = np.random.default_rng(1).normal(0, 0.01, len(HOURS)).cumsum()
SEA = WEATHER + 0.06 * np.sin(2 * np.pi * HOURS / 12.4206)
RESERVOIR = WEATHER + 0.3 * np.sin(2 * np.pi * HOURS / 12) + 0.5 * np.sin(2 * np.pi * HOURS / 24)


def sample_of(name, unit="", values=WEATHER, *, times=True, **options):
    unit = f" ({unit})" if unit else ""
    table = pd.DataFrame({f"{name}_obs{unit}": 5 + values, f"{name}_sim{unit}": 5.1 + values})
    if times:
        table["time"] = pd.date_range("2020-01-01", periods=len(table), freq="h")
    return hr.evaluate(table, **options).assessment.study.samples[0]


@pytest.mark.parametrize(
    ("name", "unit", "values", "times", "kind"),
    [
        ("Q", "", WEATHER, True, "river_flow"),
        ("Flow", "m3/h", WEATHER, False, "equations"),
        ("f", "", WEATHER, False, "equations"),
        ("Level", "m", SEA, True, "tide"),
        ("Level", "m", WEATHER, True, "general"),
        ("Level", "m", RESERVOIR, True, "general"),
        ("Groundwater level", "m", SEA, True, "general"),
        ("Tide", "m", WEATHER, False, "tide"),
        ("Current speed", "m/s", WEATHER, True, "currents"),
        ("Velocity", "m/s", SEA, True, "currents"),
        ("Wind speed", "m/s", SEA, True, "general"),
        ("NO3-N", "", WEATHER, False, "water_quality"),
        ("Atrazine", "ug/L", WEATHER, True, "water_quality"),
    ],
)
def test_the_kind_follows_the_name_the_unit_and_the_data(name, unit, values, times, kind):
    assert sample_of(name, unit, values, times=times).kind.key == kind


def test_the_setting_overrules_and_the_tolerance_takes_the_unit():
    assert sample_of("Level", "ft").scale.bearable_error is None
    assert sample_of("Level", "ft", kind="tide").scale.bearable_error == pytest.approx(
        0.15 / 0.3048
    )
    assert sample_of("Tide", "m", absolute_tolerance=0.05).scale.bearable_error == 0.05


@pytest.mark.parametrize(
    ("name", "unit", "relative"),
    [
        *[(name, unit, False) for name in ("H", "Water table", "GW", "Z") for unit in ("m", "")],
        ("Piezometer P7", "ft", False),
        ("Wasserstand", "cm", False),
        ("Head loss", "m", True),
        ("Depth", "m", True),
        ("Hs", "m", True),
        ("GW recharge", "mm", True),
    ],
)
def test_levels_have_no_relative_errors(name, unit, relative):
    assert sample_of(name, unit).scale.relative == relative
