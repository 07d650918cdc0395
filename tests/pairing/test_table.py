import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hydroreport.errors import InputError
from hydroreport.pairing import PARAMETER, candidates
from hydroreport.readers import Upload

nan = np.nan


def table_of(*names):
    return {name: [1.0 + i, 2.5, 3.0] for i, name in enumerate(names)}


@pytest.mark.parametrize(
    ("names", "observed", "models"),
    [
        (["pred", "obs"], "obs", ["pred"]),
        (["o", "p"], "o", ["p"]),
        (["Re", "id", "Observed", "Simulated", "depth", "rainfall"], "Observed", ["Simulated"]),
        (["Qobs", "Qsim", "rain"], "Qobs", ["Qsim"]),
        (["QOBS", "QSIM1", "QSIM2"], "QOBS", ["QSIM1", "QSIM2"]),
        (["Q obs, m3/s", "Q sim, m3/s"], "Q obs, m3/s", ["Q sim, m3/s"]),
        (["Vazão observada", "Vazão simulada"], "Vazão observada", ["Vazão simulada"]),
        (["ObservedFlow", "ModelledFlow"], "ObservedFlow", ["ModelledFlow"]),
        (["medido", "model A", "model B"], "medido", ["model A", "model B"]),
        (["Q_obs", "Q_sim", "H_sim", "Q_upstream"], "Q_obs", ["Q_sim"]),
        (["Q_obs", "Q_sim", "rain_obs"], "Q_obs", ["Q_sim"]),
        (["obs_id", "obs", "obs_flag", "sim", "sim_error", "pred_rain"], "obs", ["sim"]),
        (["observed", "simulated flow"], "observed", ["simulated flow"]),
        (["Cd_obs", "Cd_sim"], "Cd_obs", ["Cd_sim"]),
    ],
)
def test_names_that_leave_no_doubt(ready, names, observed, models):
    table = table_of(*names)
    pairs = ready(table)
    assert pairs.observed.values[0] == table[observed][0]
    assert list(pairs.predicted) == models
    assert repr(observed) in pairs.notes[0]


@pytest.mark.parametrize(
    "names",
    [
        ["a", "b"],
        ["obs", "Re"],
        ["obs", "rainfall", "depth"],
        ["jobs", "sim"],
        ["obs", "measured", "sim"],
        ["Q_obs", "Q_upstream"],
        ["Q_obs", "H_sim"],
    ],
)
def test_names_that_leave_doubt_are_listed(ready, names):
    with pytest.raises(InputError, match="Cannot tell which column") as refusal:
        ready(table_of(*names))
    assert all(repr(name) in str(refusal.value) for name in names)


def test_named_columns_are_found_loosely_and_keyed_as_the_table_has_them(ready):
    pairs = ready(table_of("Q (m3/s)", "Run 1 (L/s)", 7), observed=" q", models=["run 1", 7])
    assert list(pairs.predicted) == ["Run 1 (L/s)", "7"]
    assert_allclose(pairs.predicted["Run 1 (L/s)"].values, [0.002, 0.0025, 0.003])
    assert pairs.quantities[""].unit == "m³/s"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": ["smi"]}, "Did you mean 'sim'"),
        ({"observed": "obs", "models": ["obs"]}, "both"),
        ({"by": ["reach"]}, "Unknown column"),
        ({"datum_offset": {"Brigde": 1}}, "Did you mean 'Bridge'"),
        ({"model_unit": {"other": "m"}}, "model_unit"),
        ({"directions": {"wind": True}}, "directions"),
        ({"station_map": {"Bridge": "B"}}, "station_map"),
        ({"observed_unit": "m", "model_unit": "kg"}, "Cannot convert kg to m"),
    ],
)
def test_refusals(ready, settings, message):
    with pytest.raises(InputError, match=message):
        ready(table_of("obs", "sim") | {"site": "Bridge"}, **settings)


def test_models_stacked_in_rows_are_not_pooled(ready):
    with pytest.raises(InputError, match="names several models"):
        ready(table_of("obs", "sim") | {"model": ["A", "B", "B"]})
    assert list(ready(table_of("obs", "sim") | {"model": "HEC-RAS 6"}).predicted) == ["sim"]


def test_missing_values_keep_their_rows(ready, reasons):
    pairs = ready({"obs": [1, nan, 3, -999, 5], "sim": [1, 100, 4, 4, -9999]})
    assert_array_equal(pairs.observed.values, [1, nan, 3, nan, 5])
    assert_array_equal(pairs.predicted["sim"].values, [1, 100, 4, 4, nan])
    assert sum(reasons(pairs.predicted["sim"]).values()) == 1


@pytest.mark.parametrize(
    ("rule", "expected"), [("half", 0.05), ("limit", 0.1), ("zero", 0), ("omit", nan)]
)
def test_non_detects(ready, reasons, rule, expected):
    pairs = ready({"obs": ["<0.10", 0.2, "BDL"], "sim": [0.05, 0.2, 0.3]}, non_detects=rule)
    assert_array_equal(pairs.observed.values, [expected, 0.2, nan])
    if rule == "omit":
        assert reasons(pairs.observed) == {"non-detect": 2}
    else:
        assert reasons(pairs.observed) == {"non-detect with no known limit": 1}
        assert list(pairs.observed.altered.notna()) == [True, False, False]


@pytest.mark.parametrize("pattern", ["{who}_{what}", "{what} {who}"])
def test_wide_table_is_one_study(ready, reasons, pattern):
    cells = [(w, p) for p in ("NH4", "DO", "DO_sat") for w in ("Measured", "Lumped", "Influent")]
    names = [pattern.format(who=who, what=what) for who, what in cells]
    pairs = ready(table_of(*names, pattern.format(who="sim", what="DO")))
    assert list(pairs.quantities) == ["NH4", "DO", "DO sat"]
    assert list(pairs.predicted) == ["Lumped", "sim"]
    assert list(pairs.labels[PARAMETER][::3]) == ["NH4", "DO", "DO sat"]
    assert_array_equal(pairs.observed.values[::3], [1, 4, 7])
    assert_array_equal(pairs.predicted["Lumped"].values[::3], [2, 5, 8])
    assert reasons(pairs.predicted["sim"]) == {"no such parameter in the model": 6}
    assert list(pairs.rows) == [1, 2, 3] * 3


def test_choices_in_a_wide_table(ready):
    table = table_of(*(f"{who}_{what}" for what in ("N", "P") for who in ("obs", "A", "B")))
    assert list(ready(table, models=["b"]).predicted) == ["B"]
    assert list(ready(table, observed="obs_P").predicted) == ["A_P", "B_P"]
    assert ready(table, models=["B_P"]).observed.values[0] == 4
    offer = candidates(pd.DataFrame(table))
    assert (offer.observed, offer.models, offer.parameters) == (None, ("A", "B"), ("N", "P"))


def test_units_never_mix_in_a_long_table(ready):
    table = {
        "Variable": ["Q", "Q", "Q", "NO3", "NO3"],
        "unit": ["m3/s", "L/s", "m3/s", "mg/L as N", "mg/L as NO3"],
        "obs": [1, 2000, 3, 4, 5],
        "sim": [1, 3000, 3, 4, 5],
    }
    pairs = ready(table, by=["variable"])
    assert list(pairs.quantities) == ["Q", "NO3 (mg/L as N)", "NO3 (mg/L as NO3)"]
    assert list(pairs.labels) == ["Variable", PARAMETER]
    assert_allclose(pairs.observed.values, [1, 2, 3, 4, 5])
    assert_allclose(pairs.predicted["sim"].values, [1, 3, 3, 4, 5])


def test_labels(ready):
    table = table_of("obs", "sim") | {"Site": ["007", "7", "7 "], "pipe": [1.0, 2.0, nan]}
    pairs = ready(table, by=["pipe", "season"])
    assert list(pairs.labels["Site"]) == ["007", "7", "7"]
    assert pairs.labels["pipe"].cat.categories.dtype.kind == "i"
    assert (pairs.station, pairs.by) == ("Site", ("Site",))
    assert ready(table, observed="obs").by == ("Site",)


def test_a_stations_offset_moves_only_its_levels(ready):
    table = table_of("stage_obs", "stage_sim", "salinity_obs", "salinity_sim")
    pairs = ready(table | {"station": ["A", "B", "A"]}, datum_offset={"a": 10})
    assert_array_equal(pairs.predicted["sim"].values, [12, 2.5, 13, 4, 2.5, 3])


def test_a_unit_that_the_data_contradict_is_refused_unless_given_by_name(ready):
    table = table_of("obs (m)", "sim (cm)")
    with pytest.raises(InputError, match="the data state 'cm'"):
        ready(table, model_unit="mm")
    pairs = ready(table, model_unit={"sim (cm)": "mm"})
    assert pairs.predicted["sim (cm)"].values[0] == pytest.approx(0.002)


@pytest.mark.parametrize(
    ("name", "arbitrary_zero", "circular"),
    [
        ("Stage (m)", True, False),
        ("Gage height (ft)", True, False),
        ("cota", True, False),
        ("Water level", True, False),
        ("T (°F)", True, False),
        ("Temperature (K)", False, False),
        ("Wave height (m)", False, False),
        ("Water depth (m)", False, False),
        ("Head loss (m)", False, False),
        ("Oxygen level (mg/L)", False, False),
        ("Direct runoff", False, False),
        ("Wind direction", True, True),
        ("MWD (deg)", True, True),
    ],
)
def test_quantities(ready, name, arbitrary_zero, circular):
    quantity = ready(table_of(name, "A"), observed=name, models=["A"]).quantities[""]
    assert (quantity.arbitrary_zero, quantity.circular) == (arbitrary_zero, circular)


def test_unsettled_dates_matter_only_when_named(ready):
    file = Upload("a.csv", b"date,obs,sim\n01/02/2020,1,2\n05/03/2020,2,3\n04/07/2020,2,3\n")
    pairs = ready(file)
    assert pairs.time is None and pairs.sequential and "date_order" in str(pairs.time_refusal)
    with pytest.raises(InputError, match="date_order"):
        ready(file, time="date")


def test_candidates_do_not_raise_where_pairing_would():
    table = pd.DataFrame(table_of("a", "b") | {"reach": "x", "when": pd.Timestamp("2020")})
    offer = candidates(table)
    assert (offer.numeric, offer.labels, offer.times) == (("a", "b"), ("reach",), ("when",))
    assert (offer.observed, offer.models) == (None, ())
