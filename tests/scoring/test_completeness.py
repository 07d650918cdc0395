"""Runs that diverge, stop short or lack values. The data are simulated."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

CODE = "incomplete-run"
DAYS = pd.date_range("2021-01-01", periods=365)
GAUGE = pd.Series(50 + 20 * np.sin(np.arange(365) / 9), DAYS)


def flags(result):
    return {flag.code: flag for flag in result.flags}


def table(**models):
    return pd.DataFrame({"time": DAYS, "obs": GAUGE.to_numpy()}).assign(
        **{name: values.reindex(DAYS).to_numpy() for name, values in models.items()}
    )


def evaluate(form, runs, **options):
    if form == "table":
        return hr.evaluate(table(**runs), observed="obs", models=list(runs), **options)
    return hr.evaluate(GAUGE, runs=runs, **options)


either_form = pytest.mark.parametrize("form", ["table", "runs"])


@pytest.mark.parametrize("last", ["inf", "********", ""])
def test_a_broken_last_row_does_not_pass(last):
    result = hr.evaluate(hr.read(f"obs,sim\n1,1\n2,2\n3,3\n4,4\n500,{last}\n"), require="rmse<=0.1")
    assert (result.passed, flags(result)[CODE].level) == (False, "warning")
    assert result.requirements["verdict"].tolist() == ["undefined"]


def test_one_infinity_in_a_long_run_is_divergence():
    run = GAUGE.copy()
    run.iloc[100] = np.inf
    result = evaluate("table", {"A": GAUGE + 1, "B": run})
    assert result.table["n"].tolist() == [365, 364]
    assert "B diverges" in flags(result)[CODE].message


@either_form
@pytest.mark.parametrize("days", [30, 350])
def test_a_run_that_stops_takes_no_pairs_and_is_never_best(form, days):
    late_errors = GAUGE + np.where(np.arange(365) < 350, 0.5, 20)
    runs = {"A": late_errors, "B": GAUGE[:days] + 0.1}
    result = evaluate(form, runs, require="rmse<=1", ratings="benchmarks")
    assert result.table["n"].tolist() == [365, days]
    assert result.table["rmse"][0] == pytest.approx(np.sqrt((350 * 0.25 + 15 * 400) / 365))
    assert result.requirements["verdict"][1] == "undefined"
    assert not result.passed
    assert f"B stops short, at {DAYS[days - 1]:%Y-%m-%d}" in flags(result)[CODE].message
    assert result.assessment.comparisons == []
    assert set(result.ratings.query("model == 'B'")["rating"]) == {"undefined"}
    gap = result.differences.query("indicator == 'rmse'")["difference"].item()
    assert gap == pytest.approx(0.4)
    assert result.ledger.query("outcome == 'used'")["count"].sum() == 365


def test_complete_runs_are_compared_on_all_their_pairs():
    runs = {"A": GAUGE + 1, "B": GAUGE[:30], "C": GAUGE + 2}
    (comparison,) = evaluate("table", runs).assessment.comparisons
    assert (comparison.best, comparison.runner_up, comparison.n) == ("A", "C", 365)


@either_form
def test_periods_score_part_of_a_run(form):
    runs = {"A": GAUGE + 0.5, "B": GAUGE[:31] + 0.1}
    result = evaluate(form, runs, require="rmse<=1", periods={"January": "2021-01/2021-01"})
    assert result.passed
    assert CODE not in flags(result)


@either_form
def test_a_period_that_the_only_run_never_reaches_is_not_passed(form):
    periods = {"calibration": "2021-01/2021-06", "validation": "2021-07/"}
    result = evaluate(form, {"A": GAUGE[:181]}, require="rmse<=1", periods=periods)
    assert result.requirements[["period", "verdict"]].to_numpy().tolist() == [
        ["calibration", "met"],
        ["validation", "undefined"],
    ]
    assert not result.passed
    assert "validation" in flags(result)[CODE].message
    assert "A is incomplete" in repr(result)


@pytest.mark.parametrize(
    ("form", "run"),
    [("runs", GAUGE[40:100]), ("table", GAUGE[90:]), ("table", GAUGE.drop(DAYS[[5, 6, 70, 364]]))],
    ids=["longer gauge", "warm-up", "a few blanks"],
)
def test_what_is_not_incomplete(form, run):
    result = evaluate(form, {"A": run}, require="rmse<=1")
    assert result.passed
    assert CODE not in flags(result)


@pytest.mark.parametrize("aggregate", [None, "monthly"])
def test_a_slight_gap_in_one_run_cannot_change_the_verdict_on_another(aggregate):
    spiked = GAUGE.copy()
    spiked.iloc[100] += 500
    runs = {"A": spiked, "B": GAUGE.drop(DAYS[100])}
    result = evaluate("table", runs, require="rmse<=1", aggregate=aggregate)
    assert result.table["rmse"].tolist() == [0, 0]
    alone = result.replace(models=["A"]).requirements
    pd.testing.assert_frame_equal(result.requirements[:1], alone)
    assert not result.passed


def test_an_incomplete_runs_months_are_means_over_its_own_days():
    runs = {"A": GAUGE + 1, "B": GAUGE[:58] + 2}
    result = evaluate("table", runs, aggregate="monthly")
    assert result.table["n"].tolist() == [12, 2]
    assert result.table["rmse"].tolist() == pytest.approx([1, 2])


def test_flags_figures_and_the_report_bear_an_incomplete_run(tmp_path):
    noise = np.random.default_rng(0).normal(size=365)
    wrong = (GAUGE + noise)[:200]
    wrong.iloc[50] += 300
    runs = {"A": GAUGE + noise, "B": wrong, "C": (0.5 * GAUGE + noise)[:150]}
    frame = pd.concat([table(**runs).assign(station=name) for name in "XY"])
    options = {"models": list(runs), "by": "station", "plots": "all", "require": "nse>0.5"}
    result = hr.evaluate(frame, observed="obs", indicators="rmse,nse,r", **options)
    raised = flags(result)
    assert "B has a spike" in raised["suspect-value"].message
    assert "C is" in raised["systematic-error"].message
    text = result.report(tmp_path / "report.md").read_text(encoding="utf-8")
    assert "B is incomplete" in text
    assert " nan" not in text


def test_the_duration_curve_of_an_incomplete_run_ranks_its_own_values():
    figure = evaluate("table", {"A": GAUGE, "B": GAUGE[:99]}).figure("duration")
    (curve,) = (line for line in figure.axes[0].lines if line.get_label() == "B")
    assert curve.get_xydata()[0] == pytest.approx([1, GAUGE[:99].max()])


@pytest.mark.parametrize(("blank_days", "incomplete"), [(2, False), (15, True)])
def test_blank_rows_at_the_end_of_a_runs_file(blank_days, incomplete):
    gauge = GAUGE.resample("h").interpolate()[: 24 * (365 if incomplete else 30)]
    run = gauge.copy()
    run.iloc[-24 * blank_days :] = np.nan
    assert (CODE in flags(hr.evaluate(gauge, runs={"A": run}, resamples=0))) == incomplete


def test_chesapeakes_padded_files_are_complete(real_data):
    folder = real_data / "studies/chesapeake"
    runs = {"nowcast": folder / "model/cb0102.csv"}
    result = hr.evaluate(folder / "observed/cb0102.csv", runs=runs, resamples=0)
    assert result.table["n"].tolist() == [7200, 7200]
    assert CODE not in flags(result)
    assert result.file_ledger.groupby("file")["rows"].sum().tolist() == [7681, 7681]
