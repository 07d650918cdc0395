import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


@pytest.fixture
def low(evaluate, observed):
    """A model that is 5% low."""
    return evaluate(observed, {"A": 0.95 * observed}, observed_unit="m")


@pytest.mark.parametrize(
    ("rule", "passed"),
    [
        ("delta95<=5", True),
        ("δ95 ≤ 5 %", True),
        ("delta95<5", False),
        ("NSE ≥ 0,5", True),
        ("nse>99%", False),
        ("|me|<=1", False),
        ("abs(me) <= 6", True),
        ("me<=1", False),
        ("PBIAS<4", False),
        ("me<0", True),
        ("me>=−6", True),
        ("rmse<=600 cm", True),
        ("rmse<=6 cm", False),
        ("srmse_mean<=4%", False),
        ("within10>=90", True),
    ],
)
def test_spellings(low, rule, passed):
    result = low.replace(require=rule)
    assert result.passed is passed
    assert list(result.requirements["verdict"]) == ["met" if passed else "not met"]


def test_a_lone_upper_limit_on_a_bias_is_shown_as_a_limit_on_its_size(low):
    assert list(low.replace(require="me <= 1").requirements["requirement"]) == ["|me| <= 1"]
    assert low.replace(require=["me>=-6", "me<=1"]).passed


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("rmse", "one number"),
        ("rmse=1", "one number"),
        ("rmse<=1, nse>0.5", "one number"),
        ("rmes<=1", "rmse"),
        ("srmse<=1", "srmse_mean"),
        ("rmse<=10%", "rrmse"),
        ("rmse<=1,500", "thousands"),
        ("rmse<=1 kg", "convert"),
        ("nse>50", "range"),
        ("within10>=0.9", "90%"),
        ("flow: rmse<=1", "parameter"),
    ],
)
def test_refusals(low, rule, said):
    with pytest.raises(hr.InputError, match=said):
        low.replace(require=rule)


def test_too_close_to_call_still_gates_on_the_value(evaluate, observed, random):
    errors = random.normal(0, 1, 200)
    result, rmse = evaluate(observed, {"A": observed + errors}), np.sqrt(np.mean(errors**2))
    for factor, passed in (1.01, True), (0.99, False):
        close = result.replace(require=f"rmse<={rmse * factor}")
        assert (close.requirements["verdict"][0], close.passed) == ("too close to call", passed)
    assert close.replace(resamples=0).requirements["verdict"][0] == "not met"
    assert result.replace(require="|me|<=0.001").requirements["verdict"][0] == "too close to call"


def test_an_undefined_value_fails(evaluate):
    result = evaluate([1.0] * 3, {"A": [1.0, 1.1, 0.9]}, require="nse>0.5")
    assert (result.requirements["verdict"][0], result.passed) == ("undefined", False)


def test_a_limit_in_data_units_needs_its_parameter(estuary):
    for rule in "rmse<=1.5", "within_abs0.15>=90":
        with pytest.raises(hr.InputError, match="different units"):
            estuary.replace(require=rule)
    result = estuary.replace(require="salinity: rmse<=1.5")
    assert set(result.requirements["parameter"]) == {"Salinity"}
    assert result.replace(parameters="Tide").requirements.empty


def test_empty_tables_keep_their_columns(estuary):
    full = estuary.replace(require="nse>0", ratings="benchmarks", resamples=0)
    assert estuary.passed
    pd.testing.assert_index_equal(estuary.requirements.columns, full.requirements.columns)
    pd.testing.assert_index_equal(estuary.ratings.columns, full.ratings.columns)
