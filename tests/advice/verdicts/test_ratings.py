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
        ("moriasi2015_sediment", 19, "satisfactory"),
        ("moriasi2015_sediment", -12, "good"),
        ("moriasi2015_nutrients", 14, "very good"),
        ("moriasi2015_nutrients", 31, "not satisfactory"),
        ("moriasi2007", 9, "very good"),
        ("moriasi2007", 10, "good"),
        ("moriasi2007_sediment", -29, "good"),
        ("moriasi2007_nutrients", 24, "very good"),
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
        "Tide": {"within_abs0.15", "above0.3", "below0.3", "mdpo0.3", "mdno0.3", "lag"}
        | {"high_water_within0.5", "low_water_within0.5"},
        "Salinity": {"within_abs3.5", "above7", "below7", "mdpo7", "mdno7"},
        "Temperature": {"within_abs3", "above6", "below6", "mdpo6", "mdno6"},
    }


def test_noaas_limits_follow_the_unit():
    level = np.sin(np.arange(100.0))
    table = pd.DataFrame({"Water level obs (ft)": level, "Water level sim (ft)": level + 0.4})
    assert classes(hr.evaluate(table, ratings="noaa"))["within_abs0.492126"] == "met"


def test_a_flow_scheme_rates_only_the_flow(observed):
    columns = "flow obs", "flow sim", "nitrate obs", "nitrate sim"
    result = hr.evaluate(pd.DataFrame(dict.fromkeys(columns, observed)), ratings="donigian")
    assert list(result.ratings["parameter"]) == ["flow"]
    named = result.replace(ratings="nitrate: donigian")
    assert named.ratings.empty and "does not rate nitrate" in str(named)


def test_a_percent_bias_on_values_that_cancel_has_no_class(evaluate):
    flow = np.sin(np.arange(100.0))
    assert classes(evaluate(flow, {"A": flow + 0.1}, ratings="donigian")) == {"rme": "undefined"}


def simulated(name, unit="", periods=730, freq="D"):
    random = np.random.default_rng(3)
    observed = 10 + 3 * np.sin(np.arange(periods) / 58) + random.normal(0, 1, periods)
    sides = {"obs": observed, "sim": observed + random.normal(0, 2, periods)}
    columns = {f"{name} {side} {unit}".strip(): values for side, values in sides.items()}
    return pd.DataFrame({"date": pd.date_range("2001", periods=periods, freq=freq), **columns})


@pytest.mark.parametrize(
    ("scheme", "name", "unit", "rates"),
    [
        ("moriasi2015", "Nitrate", "(mg/L)", False),
        ("moriasi2015", "Sediment discharge", "", False),
        ("moriasi2015", "Atrazine", "(ug/L)", False),
        ("moriasi2015", "Rain", "(mm)", False),
        ("moriasi2015", "Stage", "(m)", False),
        ("moriasi2015", "Vazão", "", True),
        ("moriasi2015", "Baseflow", "(mm/d)", True),
        ("moriasi2015_sediment", "SSC", "(mg/L)", True),
        ("moriasi2015_sediment", "Flow", "", False),
        ("moriasi2007_nutrients", "NO3-N", "(kg/d)", True),
        ("moriasi2007_nutrients", "Total P", "", True),
        ("moriasi2007_nutrients", "DO", "(mg/L)", False),
        ("noaa", "Wind speed", "(m/s)", False),
        ("noaa", "Air temperature", "(°C)", False),
        ("noaa", "Wave height", "(m)", False),
        ("noaa", "Current speed", "(cm/s)", True),
    ],
)
def test_a_scheme_rates_its_own_variable_or_says_why_not(scheme, name, unit, rates):
    result = hr.evaluate(simulated(name, unit), ratings=scheme)
    assert result.ratings.empty != rates
    assert any("does not rate" in note for note in result.notes) != rates


@pytest.mark.parametrize(("name", "rating"), [("TN", "very good"), ("TP", "good")])
def test_nitrogen_and_phosphorus_have_their_own_r2(name, rating):
    # The errors are uncorrelated with the observations and have a third of their variance.
    observed = 10 + np.sqrt(3) * np.tile([1, 1, -1, -1], 6)
    table = pd.DataFrame({f"{name} obs": observed, f"{name} sim": observed + np.tile([1, -1], 12)})
    ratings = hr.evaluate(table, ratings="moriasi2015_nutrients").ratings.set_index("indicator")
    assert ratings.loc["r2", ["value", "rating"]].tolist() == [pytest.approx(0.75), rating]


def test_daily_pairs_are_rated_as_monthly_means():
    table = simulated("Flow")
    result = hr.evaluate(table, ratings="moriasi2007", indicators="moriasi")
    observed, predicted = table.set_index("date").resample("MS").mean().to_numpy().T
    nse = 1 - np.mean((predicted - observed) ** 2) / observed.var()
    assert result.ratings["value"][0] == pytest.approx(nse)
    assert result.table["nse"][0] < 0.5 and classes(result)["nse"] == "very good"
    text = " ".join(str(result).split())
    assert "on monthly values made from the pairs" in text
    assert "PBIAS is positive where the model is too high" in text and "RME" not in text


@pytest.mark.parametrize(("periods", "freq", "why"), [(90, "D", "fewer than"), (20, "YS", "apart")])
def test_a_record_that_gives_no_months_is_not_rated(periods, freq, why):
    result = hr.evaluate(simulated("Flow", periods=periods, freq=freq), ratings="moriasi2007")
    assert result.ratings.empty and why in result.notes[-1]
    assert not result.replace(ratings="moriasi2015").ratings.empty


def test_a_short_gauge_among_long_ones_is_undefined():
    gauges = [simulated("Flow", periods=days).assign(station=f"G{days}") for days in (20, 730)]
    ratings = hr.evaluate(pd.concat(gauges), ratings="moriasi2007").ratings
    nse = ratings[ratings["indicator"] == "nse"]
    assert nse[["station", "rating"]].to_numpy().tolist() == [
        ["G20", "undefined"],
        ["G730", "very good"],
    ]


@pytest.mark.parametrize(("name", "said"), [("moriasi", "moriasi20"), ("noaa", "observed_unit")])
def test_refusals(evaluate, observed, name, said):
    with pytest.raises(hr.InputError, match=said):
        evaluate(observed, {"A": observed}, ratings=name)


def test_every_scheme_cites_a_source():
    assert all(scheme.source and scheme.scope for scheme in SCHEMES.values())
