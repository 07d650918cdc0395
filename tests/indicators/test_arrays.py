"""The inputs on which a wrong number comes silently, and the refusals."""

import math
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import hydroreport as hr


def score(o, p, indicators="all", **options):
    return hr.score(observed=o, predicted=p, indicators=indicators, **options)


def test_sides_are_keyword_only():
    with pytest.raises(TypeError):
        hr.score([1, 2], [1, 2])


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float16, np.float32])
def test_narrow_types_equal_float64(dtype):
    o, p = np.array([250, 3, 120, 7], dtype), np.array([1, 255, 90, 200], dtype)
    np.testing.assert_equal(dict(score(o, p)), dict(score(o.astype(float), p.astype(float))))
    assert score(o, p)["rmse"] == pytest.approx(math.hypot(249, 252, 30, 193) / 2)


def test_series_are_aligned_by_label():
    o = pd.Series([1.0, 2, 3, 4], list("abcd"))
    scores = score(o, o[["c", "a", "b"]] + 1, "max_error")
    assert (scores["max_error"], scores.n, scores.left_out) == (1, 3, 1)


def test_data_arrays_are_aligned_by_label():
    o = xr.DataArray([[1.0, 2], [3, 5]], {"station": ["a", "b"], "time": [0, 1]})
    p = (o + 1).isel(time=[1, 0]).transpose()
    assert score(o, p, "max_error", axis=1)["max_error"].tolist() == [1, 1]


@pytest.mark.parametrize(
    "o",
    [
        [1, np.nan, 3, 5],
        [1, None, 3, 5],
        [1, pd.NA, 3, 5],
        [1, np.inf, 3, 5],
        [1, -np.inf, 3, 5],
        np.ma.array([1, 2, 3, 5], mask=[0, 1, 0, 0]),
        pd.Series([1, None, 3, 5], dtype="Int64"),
        pd.Series([1, None, 3, 5], dtype="double[pyarrow]"),
        pd.DataFrame({"o": [1, None, 3, 5]}),
    ],
)
def test_missing_pairs_are_left_out_and_counted(o):
    scores = score(o, [1, 100, 4, 5])
    assert (scores["nse"], scores.n, scores.left_out) == (0.875, 3, 1)
    assert scores == pytest.approx(score([1, 3, 5], [1, 4, 5]), nan_ok=True)


def test_constant_observations():
    scores = score([0.1, 0.1, 0.1], [0.1, 0.2, 0.3])
    for key in ("nse", "lme", "r", "kge", "slope", "srmse_range"):
        assert math.isnan(scores[key])
        assert scores.reasons[key] == "observations are constant"
    assert scores["mae"] == pytest.approx(0.1)


def test_predicting_the_mean_scores_the_benchmarks():
    scores = score([1, 2, 6], [3, 3, 3])
    assert (scores["nse"], scores["kge"]) == pytest.approx((0, 1 - math.sqrt(2)))
    assert scores.reasons["r"] == "predictions are constant"


def test_relative_errors_skip_observed_zeros():
    scores = score([0, 10, 0], [1, 11, 0])
    assert [scores[key] for key in ("pmare", "delta95", "within10")] == pytest.approx([10, 10, 100])
    assert scores.reasons["pmare"].startswith("2 of 3 pairs left out")
    assert score([0, 0], [1, 2]).reasons["delta95"] == "every observation is zero"


def test_negative_observations():
    scores = score([-2, -4], [-1, -3])
    wanted = {"pmare": 37.5, "srmse_mean": 1 / 3, "rme": 100 / 3, "delta95": 50}
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


def test_a_mean_of_zero_to_rounding():
    scores = score([0.1, 0.2, -0.3], [0.2, 0.2, -0.2])
    for key in ("rme", "rrmse", "srmse_mean", "kge"):
        assert scores.reasons[key] == "the observed mean is zero"
    assert scores["nse"] == pytest.approx(1 - 0.02 / 0.14)


@pytest.mark.parametrize("size", [9, 30_000])
def test_large_and_small_values_keep_their_accuracy(size):
    rng = np.random.default_rng(0)
    # On a grid that 1e9 + x holds exactly.
    o, p = (rng.normal(size=(2, size)) * 1024).round() / 1024
    keys = "nse,lme,r,d,d1,dr,slope,ccc"
    plain = score(o, p, keys)
    assert score(o + 1e9, p + 1e9, keys) == pytest.approx(plain, rel=1e-11, abs=1e-13)
    assert score(o * 1e-9, p * 1e-9, keys) == pytest.approx(plain, rel=1e-11, abs=1e-13)
    assert score(o, o + 1e9, "crmse")["crmse"] == 0


def test_overflow_is_undefined_and_not_a_number_made_up():
    scores = score([1e200, 3e200, 4e200], [1e200, 3e200, 4.1e200])
    assert scores["mae"] == pytest.approx(1e199 / 3)
    assert all(math.isnan(scores[key]) for key in ("rmse", "nse", "r", "d"))


def test_an_error_on_the_limit_is_within_it():
    assert score([1, 100], [1.05, 95], "within5")["within5"] == 100
    assert score([250.10, 250.20], [250.25, 250.05], "within_abs0.15")["within_abs0.15"] == 100


def test_directions():
    scores = score([359, 10, 350], [1, 8, 354], directions=True)
    assert (scores["me"], scores["mae"]) == pytest.approx((4 / 3, 8 / 3))
    assert scores["mean_predicted"] == pytest.approx(1)
    assert scores.reasons["nse"] == "it has no meaning for directions"


def test_one_record_against_many_runs():
    scores = score([1, 2, 3], [[2, 3, 4], [np.nan] * 3, [1, 2, np.nan]], "rmse", axis=1)
    np.testing.assert_equal(scores["rmse"], [1, np.nan, 0])
    assert scores.n.tolist() == [3, 0, 2]


def test_other_names_find_the_score():
    scores = score([1, 2], [2, 4], "MAPE")
    assert list(scores) == ["pmare"]
    assert scores["MAPE"] == 100
    with pytest.raises(KeyError):
        scores["rmse"]


@pytest.mark.parametrize(
    ("o", "p", "message"),
    [
        ([1, 2, 3], [1, 2], "observed has 3 values and predicted has 2"),
        ([1, 2, 3], [1], "Unequal lengths"),
        (pd.Series([1, 2, 3]), pd.Series([1, 2]), "Unequal lengths"),
        ([], [], "no usable pairs"),
        ([1, np.nan], [np.nan, 1], "no usable pairs"),
        (pd.Series([1], ["a"]), pd.Series([1], ["b"]), "share no index label"),
        (pd.Series([1, 2], ["a", "a"]), pd.Series([1, 2], ["a", "b"]), "repeated labels"),
        (["a", "b"], [1, 2], "other than numbers"),
        ([1j, 2], [1, 2], "not real numbers"),
        ([[1, 2], [3, 4]], [[1, 2], [3, 4]], "axis="),
        ([[1, 2], [3]], [1, 2], "unequal lengths"),
    ],
)
def test_refusals(o, p, message):
    with pytest.raises(hr.InputError, match=message):
        score(o, p)


@pytest.mark.parametrize("gaps", [False, True])
def test_needs_less_memory_than_its_input(gaps):
    rng = np.random.default_rng(1)
    o, p = rng.lognormal(size=(2, 2_500_000))
    if gaps:
        o[::97] = o[:25_000] = np.nan
    tracemalloc.start()
    scores = score(o, p, "paper")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < o.nbytes + p.nbytes
    delta = np.abs(p / o - 1)[~np.isnan(o)]
    assert scores["pmare"] == pytest.approx(100 * delta.mean())
    assert scores["delta95"] == pytest.approx(100 * np.quantile(delta, 0.95, method="inverted_cdf"))


def test_scoring_loads_no_heavy_library():
    code = (
        "import sys, hydroreport as hr; hr.score(observed=[1, 2], predicted=[1, 3]);"
        "print(sorted({'matplotlib', 'ipywidgets', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("zeros", [0, 0.01, 0.5])
@pytest.mark.parametrize("pattern", ["random", "equal", "periodic"])
def test_quantiles_of_long_records(pattern, zeros):
    rng = np.random.default_rng(2)
    o = rng.lognormal(size=62_000) * (rng.random(62_000) >= zeros)
    error = {"random": rng.random(len(o)), "equal": 1, "periodic": np.arange(len(o)) % 31 == 0}
    p = o * (1 + error[pattern])
    percents = [50, 95, 99.21875, 100]
    scores = score(o, p, ["mae", "nse", *(f"delta{percent}" for percent in percents)])
    expected = np.percentile(np.abs(p[o > 0] / o[o > 0] - 1), percents, method="inverted_cdf")
    assert list(scores.values())[2:] == pytest.approx(100 * expected)


def test_a_column_is_never_scored_against_one_of_another_name():
    observed = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    predicted = pd.DataFrame({"b": [4, 5], "c": [1, 2]})
    scores = hr.score(observed=observed, predicted=predicted, indicators="mae", axis=0)
    np.testing.assert_equal(scores["mae"], [np.nan, 1])


@pytest.mark.parametrize("level", [0, 1e9])
@pytest.mark.parametrize("gap", ["none", "observed", "one run"])
def test_many_runs_score_as_each_does_alone(gap, level):
    random = np.random.default_rng(0)
    observed = level + random.integers(0, 50, 700).astype(float)
    runs = observed + random.normal(1, 5, (30, 700))
    runs[0], runs[1] = observed, level + 0.1
    if gap == "observed":
        observed[::9] = np.nan
    if gap == "one run":
        runs[2, 5] = np.nan
    together = score(observed, runs.T, "all", axis=0)
    for run in 0, 1, 2, 29:
        alone = score(observed, runs[run], "all")
        assert together.n[run] == alone.n
        values = {key: together[key][run] for key in alone}
        assert values == pytest.approx(dict(alone), rel=1e-7, abs=1e-7, nan_ok=True)
