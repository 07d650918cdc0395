import numpy as np
import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.advice import SCHEMES


def classes(result):
    return dict(zip(result.ratings["indicator"], result.ratings["rating"], strict=True))


@pytest.mark.parametrize(
    ("scheme", "bias", "rating"),
    [
        ("moriasi2015", 4, "very good"),
        ("moriasi2015", -5, "good"),
        ("Moriasi 2015", -14, "satisfactory"),
        ("moriasi2015", 15, "not satisfactory"),
        ("moriasi2007", -25, "satisfactory"),
        ("moriasi2007", 26, "unsatisfactory"),
        ("moriasi2007_sediment", 55, "satisfactory"),
        ("moriasi2007_nutrients", -71, "unsatisfactory"),
        ("donigian", -12, "good"),
        ("donigian", 24, "fair"),
    ],
)
def test_bias_classes(evaluate, observed, scheme, bias, rating):
    assert (
        classes(evaluate(observed, {"A": observed * (1 + bias / 100)}, ratings=scheme))["rme"]
        == rating
    )


def test_c_calls_both_friction_formulas_excellent():
    assert (
        list(hr.evaluate(hr.example("friction"), ratings="camargo").ratings["rating"])
        == ["excellent"] * 2
    )


def test_the_mean_does_not_beat_its_own_benchmark(evaluate, observed):
    result = evaluate(observed, {"Mean": np.full(200, observed.mean())}, ratings="benchmarks")
    assert set(classes(result).values()) == {"no better than the observed mean"}


def test_noaas_limits_follow_the_parameter(estuary):
    table = estuary.replace(ratings="noaa").ratings
    assert table.groupby("parameter")["indicator"].agg(set).to_dict() == {
        "Tide": {"within_abs0.15", "above0.3", "below0.3"},
        "Salinity": {"within_abs3.5", "above7", "below7"},
        "Temperature": {"within_abs3", "above6", "below6"},
    }


def test_noaas_limits_follow_the_unit():
    level = np.sin(np.arange(100.0))
    table = pd.DataFrame({"Water level obs (ft)": level, "Water level sim (ft)": level + 0.4})
    assert classes(hr.evaluate(table, ratings="noaa"))["within_abs0.492126"] == "met"


def test_a_flow_scheme_rates_only_the_flow(observed):
    columns = "flow obs", "flow sim", "nitrate obs", "nitrate sim"
    result = hr.evaluate(pd.DataFrame(dict.fromkeys(columns, observed)), ratings="donigian")
    assert list(result.ratings["parameter"]) == ["flow"]
    assert list(result.replace(ratings="nitrate: donigian").ratings["parameter"]) == ["nitrate"]


def test_a_percent_bias_on_a_tide_has_no_class(estuary):
    assert classes(estuary.replace(ratings="tide: donigian")) == {"rme": "undefined"}


@pytest.mark.parametrize(("name", "said"), [("moriasi", "moriasi20"), ("noaa", "observed_unit")])
def test_refusals(evaluate, observed, name, said):
    with pytest.raises(hr.InputError, match=said):
        evaluate(observed, {"A": observed}, ratings=name)


def test_every_scheme_cites_a_source():
    assert all(scheme.source and scheme.scope for scheme in SCHEMES.values())
