import numpy as np
import pytest
from scipy import stats

from hydroreport.indicators import find

RMSE = find("rmse")


def test_the_better_model_is_named_whichever_way_an_indicator_points(stations, evaluate):
    result = evaluate(stations(a=2), "rmse,nse,delta95,mean_observed")
    differences = result.differences.set_index("indicator")
    assert differences["better"].to_dict() == {"rmse": "B", "nse": "B", "delta95": "B"}
    assert differences.loc["nse", "difference"] == pytest.approx(result.table["nse"].diff()[1])


def test_it_matches_the_paired_t_interval(stations, evaluate):
    table = stations(n=200)
    table["B"] = table["A"] + (table["B"] - table["obs"]) / 20
    sizes = [(table[model] - table["obs"]).abs() for model in "AB"]
    expected = stats.ttest_rel(*sizes).confidence_interval()
    (differences,) = (
        evaluate(table, "mae", resamples=10_000).differences[["low", "high"]].to_numpy()
    )
    assert differences == pytest.approx(expected, abs=0.05 * np.ptp(expected))


@pytest.mark.parametrize(("rho", "n", "most"), [(None, 100, 0.08), (0.8, 1000, 0.1)])
def test_equal_models_are_seldom_called_different(stations, evaluate, rho, n, most):
    assert 0.01 < (evaluate(stations(300, n, rho)).differences["better"] != "").mean() <= most


def test_rounding_names_no_winner(stations, evaluate):
    table = stations().assign(B=lambda t: 3 * t["A"])
    row = evaluate(table, "r").differences.iloc[0]
    assert row[["difference", "low", "high", "better"]].tolist() == [0, 0, 0, ""]


def test_only_shared_pairs_are_compared(stations, evaluate):
    table = stations(2, rho=0.5)
    table.loc[table["station"] == "0", ["A", "B"]] *= [9, np.nan]
    result = evaluate(table)
    lacking, shared = result.differences.itertuples()
    assert "no pairs in common" in lacking.reason and lacking.better == ""
    pooled = result.assessment.bootstrap.difference(
        result.assessment.study.samples[0].pooled, RMSE, "A", "B"
    )
    assert np.ravel(pooled[:3]) == pytest.approx([shared.difference, shared.low, shared.high])


def test_order_and_confidence(stations, evaluate):
    result = evaluate(stations())

    def differences(*arguments):
        return np.ravel(
            result.assessment.bootstrap.difference(
                result.assessment.study.samples[0], RMSE, *arguments
            )[:3]
        )

    value, low, high = differences("A", "B")
    assert differences("B", "A").tolist() == [-value, -high, -low]
    # Far beyond what 1,000 resamples show, the width still follows the normal distribution.
    wider = stats.norm.ppf(0.99995) / stats.norm.ppf(0.975)
    assert np.ptp(differences("A", "B", 99.99)) / (high - low) == pytest.approx(wider, rel=0.15)


def test_one_model_gives_an_empty_table_with_the_usual_columns(stations, evaluate):
    table = stations()
    differences = evaluate(table.drop(columns="B")).differences
    assert differences.empty
    assert list(differences) == list(evaluate(table).differences)


def test_contrast_matches_the_f_interval(stations, evaluate):
    result, other = evaluate(stations(n=250, a=2)), evaluate(stations(n=200))
    samples = result.assessment.study.samples[0], other.assessment.study.samples[0]
    ratio, low, high = np.ravel(result.assessment.bootstrap.contrast(*samples, RMSE, "A")[:3])
    assert ratio == pytest.approx(result.table["rmse"][0] / other.table["rmse"][0])
    expected = ratio / np.sqrt(stats.f.ppf([0.975, 0.025], 250, 200))
    assert [low, high] == pytest.approx(expected, rel=0.04)
