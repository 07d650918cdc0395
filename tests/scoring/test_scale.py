"""When relative errors mean nothing."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

RELATIVE = ["mae", "rmse", "pmare", "delta95", "me"]
ABSOLUTE = ["mae", "rmse", "srmse_range", "ae95", "me"]
WAVE = np.sin(np.arange(200) / 5)


def decided(result):
    return {name: scale.fitness.cause for name, scale in result.assessment.study.scales.items()}


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("flow", 5 + WAVE, "fit"),
        ("stage", 250 + WAVE / 3, "arbitrary_zero"),
        ("flow", WAVE, "sign_change"),
        ("flow", np.maximum(WAVE, 0), "zeros"),
        ("flow", np.append(5 + WAVE, 0.001), "tiny"),
    ],
)
def test_the_default_indicators_follow_the_data(name, values, cause):
    table = pd.DataFrame({f"{name}_obs": values, f"{name}_sim": values + 1})
    result = hr.evaluate(table, kind="general")
    assert list(decided(result).values()) == [cause]
    assert list(result.table)[2:] == (RELATIVE if cause == "fit" else ABSOLUTE)
    assert list(result.replace(relative_errors=True).table)[2:] == RELATIVE


def test_data_over_decades_with_even_relative_errors_are_fit():
    o = np.logspace(-3, 3, 200)
    assert decided(hr.evaluate(pd.DataFrame({"obs": o, "sim": o * (1 + WAVE / 20)}))) == {"": "fit"}


def test_each_parameter_is_decided_alone(real_data):
    result = hr.evaluate(real_data / "wastewater.csv")
    assert decided(result) == {"NH4": "fit", "NO3": "tiny", "DO": "fit"}
    assert result.table.query("pmare.isna()")["parameter"].tolist() == ["NO3", "NO3"]
    assert result.replace(indicators="pmare").table["pmare"].notna().all()


def test_a_river_that_runs_dry(real_data):
    flows = hr.read(real_data / "hidroweb_flows.csv")["value"]
    (scale,) = hr.evaluate(
        pd.DataFrame({"obs": flows, "sim": flows + 1})
    ).assessment.study.scales.values()
    assert (scale.fitness.cause, scale.fitness.share) == ("zeros", pytest.approx(0.38, abs=0.01))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "observed", [[1e-310, 1, 2, 3, 4], [1e-310, 2e-310, 3e-310, 4e-310, 5e-310]]
)
def test_values_near_the_smallest_float_print_no_warning(observed):
    result = hr.evaluate({"obs": observed, "sim": [1.0, 1, 2, 3, 4]})
    assert result.table["mae"][0] == pytest.approx(0.2 if observed[1] == 1 else 2.2)
    assert ("pmare" in result.table) == (observed[1] != 1)
