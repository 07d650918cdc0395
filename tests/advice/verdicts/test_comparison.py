import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter


@pytest.fixture
def rivals(observed, random):
    return {"Scattered": observed + random.normal(0, 2, 200), "Biased": observed + 10}


def test_r_prefers_the_biased_model(flags, observed, rivals):
    flag = flags(observed, rivals, indicators="mae,nse,r,r2")["rank-conflict"]
    assert flag.level == "warning"
    assert flag.finding.startswith("r and R² prefer Biased to Scattered")


@pytest.mark.parametrize(
    "options", [{"indicators": "mae,nse,d"}, {"indicators": "r", "resamples": 0}]
)
def test_no_conflict_if_the_scores_agree_or_nothing_tests_it(flags, observed, rivals, options):
    assert "rank-conflict" not in flags(observed, rivals, **options)


def test_a_tie_in_r_is_no_conflict(flags, observed, rivals):
    models = {f"plus {shift}": rivals["Scattered"] + shift for shift in (0, 7.1, 13.3, 29.9)}
    assert "rank-conflict" not in flags(observed, models, indicators="mae,r,r2")


def test_a_conflict_at_one_station_of_many_is_found(flags, random):
    observed, station = random.uniform(50, 150, 3000), np.repeat(range(50), 60)
    a, b = observed + random.normal(0, 2, (2, 3000))
    b[station == 17] = observed[station == 17] + 10
    found = flags(observed, {"A": a, "B": b}, {"station": station}, by="station", indicators="r")
    assert found["rank-conflict"].numbers["cases"][0]["place"] == ["station 17"]


@pytest.mark.parametrize("rho", [0, 0.8])
def test_equally_good_models_raise_no_warning_over_200_stations(flags, random, rho):
    observed = random.uniform(80, 120, 24_000)
    a, b = observed + lfilter([1], [1, -rho], random.normal(0, 1, (2, 24_000)))
    times = np.tile(pd.date_range("2020", periods=120), 200)
    columns = {"station": np.repeat(range(200), 120), "time": times}
    periods = {"calibration": "/2020-02-29", "validation": "2020-03-01/"}
    found = flags(
        observed, {"A": a, "B": b}, columns, by="station", indicators="all", periods=periods
    )
    assert [code for code, flag in found.items() if flag.level == "warning"] == []


def test_a_clear_winner(evaluate, observed, rivals):
    result = evaluate(observed, rivals)
    (each,) = result.assessment.comparisons
    assert (each.best, each.verdict) == ("Scattered", "better")
    assert each.rmse["Biased"] == pytest.approx(10)
    assert each.low < each.difference < each.high < 0
    assert each.sentence.startswith("Scattered is better than Biased")
    assert "no-clear-winner" not in [flag.code for flag in result.flags]


def test_the_same_errors_in_another_order_have_no_winner(evaluate, observed, random):
    errors = random.normal(0, 2, 200)
    result = evaluate(observed, {"A": observed + errors, "B": observed + 1.01 * errors[::-1]})
    assert [flag.code for flag in result.flags] == ["no-clear-winner"]
    assert "cannot tell A and B apart" in result.assessment.comparisons[0].sentence
    untested = result.replace(resamples=0)
    assert (untested.flags, untested.assessment.comparisons[0].verdict) == ([], "untested")


def test_a_model_gains_nothing_by_skipping_a_hard_station(evaluate, observed):
    station = np.repeat(["Easy", "Hard"], 100)
    easy = station == "Easy"
    models = {"A": observed + np.where(easy, 1, 30), "B": observed + np.where(easy, 2, np.nan)}
    assessment = evaluate(observed, models, {"station": station}, by="station").assessment
    (each,) = assessment.comparisons
    assert (each.best, each.n, each.wins) == ("A", 100, {"A": 1, "B": 0})
    assert assessment.worst_stations[0].stations[0] == ("Hard", pytest.approx(30), 100)
    assert [name for name, _, _ in assessment.worst_stations[1].stations] == ["Easy"]


@pytest.mark.parametrize(
    ("growth", "wetter", "names", "fires"),
    [
        (3, 1, ("Calibration", "Validation"), True),
        (3, 1, ("calibração", "validação"), True),
        (1.1, 1, ("cal", "val"), False),
        (3, 3, ("cal", "val"), False),
        (3, 1, ("validation", "calibration"), False),
        (3, 1, ("wet", "dry"), False),
    ],
)
def test_validation_degrades(flags, observed, random, growth, wetter, names, fires):
    observed *= np.repeat([1, wetter], 100)
    models = {"A": observed + random.normal(0, 1, 200) * np.repeat([1, growth], 100)}
    periods = dict(zip(names, ["/2020-04-09", "2020-04-10/"], strict=True))
    found = flags(observed, models, {"time": pd.date_range("2020", periods=200)}, periods=periods)
    assert ("validation-degrades" in found) == fires


def test_one_station_that_degrades_is_named(flags, random):
    observed, station = random.uniform(50, 150, 4000), np.repeat(range(20), 200)
    period = np.tile(np.repeat(["calibration", "validation"], 100), 20)
    errors = random.normal(0, 1, 4000) * np.where((station == 6) & (period == "validation"), 3, 1)
    columns = {"station": station, "period": period}
    found = flags(observed, {"A": observed + errors}, columns, by=["station", "period"])
    assert found["validation-degrades"].finding.startswith("station 6: ")


def test_identical_models_have_no_lead(flags, observed):
    finding = flags(observed, {"A": observed + 2, "B": observed + 2})["no-clear-winner"].finding
    assert finding == "A and B have the same RMSE, 2.00."
