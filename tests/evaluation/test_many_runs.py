"""Many runs, successive runs and ensembles, on simulated data."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from click.testing import CliRunner
from scores.probability import crps_for_ensemble

import hydroreport as hr
from hydroreport.cli.commands import main
from hydroreport.scoring.runs import successive_order, unbeaten

TIMES = pd.date_range("2020-01-01", "2020-03-31")
OBSERVED = 10 + 4 * np.sin(np.arange(len(TIMES)) / 5)


def noise(count):
    return np.random.default_rng(1).normal(size=(count, len(TIMES)))


def table(runs):
    return pd.DataFrame({"date": TIMES, "obs": OBSERVED, **runs})


def ensemble_table(members):
    return table({f"sim_{number}": values for number, values in enumerate(members)})


def expected_band(members, observed=OBSERVED):
    low, median, high = np.nanquantile(members, [0.025, 0.5, 0.975], axis=0)
    labelled = xr.DataArray(members, dims=["member", "time"]), xr.DataArray(observed, dims="time")
    return {
        "mae": np.abs(median - observed).mean(),
        "p_factor": np.mean((low <= observed) & (observed <= high)),
        "r_factor": (high - low).mean() / observed.std(),
        "crps": float(crps_for_ensemble(*labelled, "member")),
    }


def band_of(result):
    return result.table[["mae", "p_factor", "r_factor", "crps"]].iloc[0].to_dict()


@pytest.fixture(scope="module")
def many():
    """Run 7 is best, run 3 has the same errors backwards, and run 20 diverges after being exact."""
    errors = noise(1)[0]
    runs = {f"sim_{n}": OBSERVED + errors * (2 + n / 10) for n in range(1, 20)}
    runs |= {"sim_7": OBSERVED + errors, "sim_3": OBSERVED + 1.01 * errors[::-1]}
    runs["sim_20"] = np.append(OBSERVED[:-1], np.inf)
    return hr.evaluate(table(runs), indicators="rmse,me", resamples=200)


def test_the_best_are_shown_and_the_tables_keep_all(many):
    assert many.assessment.study.models == ("sim_7", "sim_3", "sim_1", "sim_2", "sim_4")
    text = " ".join(repr(many).split())
    assert "sim_7 ranks first of 20 runs" in text
    assert "1 cannot be told from it on RMSE: sim_3." in text
    assert "spread of the other 14" in text
    assert len(many.table) == 20
    assert many.document.files("a.csv")["a.csv"].count(b"sim_") == 20


def test_the_opening_says_that_only_the_best_are_compared(many):
    assert "The best 5 runs are compared" in many.replace(plots="none").document.markdown()


def test_a_broken_run_is_flagged_although_it_is_not_shown(many):
    (flag,) = (flag for flag in many.flags if flag.code == "incomplete-run")
    assert "sim_20" in flag.finding


def test_each_run_is_compared_with_the_best_alone(many):
    rows = many.differences.query("indicator == 'rmse'").set_index("model")
    assert len(rows) == 19
    assert set(rows["other"]) == {"sim_7"}
    assert rows.loc[["sim_1", "sim_3"], "better"].tolist() == ["sim_7", ""]


def test_a_run_that_meets_the_requirements_is_never_hidden():
    runs = {f"sim_{n}": OBSERVED + n for n in range(1, 12)}
    runs["sim_12"] = OBSERVED + 20 * (-1) ** np.arange(len(TIMES))
    result = hr.evaluate(table(runs), require="|me|<=0.5", resamples=0)
    assert result.assessment.study.models[0] == "sim_12"
    assert len(result.requirements) == 12
    assert not result.passed


def test_validation_does_not_choose_the_run():
    runs = {f"sim_{n}": OBSERVED + n for n in range(1, 11)}
    runs["sim_11"] = OBSERVED + np.where(TIMES.month == 3, 50, 0.5)
    periods = {"calibration": "2020-01-01/2020-02-29", "validation": "2020-03-01/2020-03-31"}
    assert hr.evaluate(table(runs), periods=periods).assessment.study.models[0] == "sim_11"


def test_a_tie_in_calibration_is_not_marked_in_the_table_of_validation():
    runs = {f"sim_{n}": OBSERVED + errors for n, errors in enumerate(noise(12), 1)}
    periods = {"calibration": "2020-01-01/2020-02-29", "validation": "2020-03-01/2020-03-31"}
    text = hr.evaluate(table(runs), periods=periods, plots="none").document.markdown()
    _, calibration, validation = text.split("The best runs")
    assert "† It cannot be told from the best" in calibration
    assert "†" not in validation
    assert "This period has no part in the ranks." in validation


def test_the_runs_that_an_ensemble_leaves_out_are_named():
    runs = {"sim_1": OBSERVED + 1, "sim_2": OBSERVED + 9, "sim_3": OBSERVED - 1}
    result = hr.evaluate(table(runs), ensemble=True, require="mae<=2", plots="none")
    assert "It leaves out sim_2." in result.document.markdown()


def test_the_unbeaten_are_those_of_a_search_of_every_two():
    points = np.random.default_rng(0).integers(0, 12, (60, 2)).astype(float)
    beaten = [((points <= p).all(axis=1) & (points < p).any(axis=1)).any() for p in points]
    assert unbeaten(*points.T).tolist() == [not is_beaten for is_beaten in beaten]


def test_the_trade_off_has_runs_that_are_not_shown():
    signs = (-1) ** np.arange(len(TIMES))
    runs = {f"sim_{n}": OBSERVED + n for n in range(1, 11)} | {"sim_11": OBSERVED + 20 * signs}
    result = hr.evaluate(table(runs), trade_off="rmse,me")
    assert result.gallery.facts("trade_off")["unbeaten"] == ["sim_1", "sim_11"]
    with pytest.raises(hr.InputError, match="two different indicators"):
        result.replace(trade_off="rmse")


@pytest.mark.parametrize(
    ("names", "stated", "order"),
    [
        ("TP_2013_10 TP_2013_9", None, "TP_2013_9 TP_2013_10"),
        ("run2 run1", False, ""),
        ("old new", None, ""),
        ("old new", True, "old new"),
        ("n=0.03 n=0.04", None, ""),
        ("member1 member2", None, ""),
        ("GR4J GR5H", None, ""),
    ],
)
def test_runs_are_successive_if_stated_or_numbered(names, stated, order):
    assert successive_order(names.split(), stated) == tuple(order.split())


def test_stations_that_changed_since_the_run_before():
    errors = {"Weir": (3, 2, 1), "Bridge": (1, 1, 4), "Mill": (5, 2, 2)}
    stations = [
        table({f"sim{n}": OBSERVED + error for n, error in enumerate(own, 1)}).assign(station=name)
        for name, own in errors.items()
    ]
    result = hr.evaluate(pd.concat(stations), resamples=0)
    text = " ".join(repr(result).split())
    assert "Since sim2, the RMSE of sim3 is better at 1 station: Weir (by 50%)." in text
    assert "worse at 1 station: Bridge (by 300%)." in text
    mae = result.figure("history").axes[0].lines[0].get_ydata()
    assert mae == pytest.approx([9 / 3, 5 / 3, 7 / 3])


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_ensemble_agrees_with_scores_and_numpy(gaps):
    members = OBSERVED + 1 + noise(15)
    members[np.random.default_rng(2).random(members.shape) < gaps] = np.nan
    result = hr.evaluate(ensemble_table(members), ensemble=True)
    assert result.table[["model", "n"]].to_numpy().tolist() == [["ensemble", len(TIMES)]]
    assert band_of(result) == pytest.approx(expected_band(members))


def test_score_takes_members_along_either_axis():
    members, observed = OBSERVED + 1 + noise(7), np.append(np.nan, OBSERVED[1:])
    members[0, 5:9] = members[:, -1] = np.nan
    expected = expected_band(members[:, 1:-1], observed[1:-1])
    for predicted in members, members.T:
        scores = hr.score(
            observed=observed, predicted=predicted, indicators="mae,p_factor,crps", ensemble=True
        )
        assert scores == pytest.approx(expected)
        assert scores.reasons == {}
    with pytest.raises(hr.InputError, match="give `axis`"):
        hr.score(observed=[1, 2], predicted=np.eye(2), ensemble=True)


def test_many_equal_runs_are_named_in_brief():
    runs = {f"sim_{n}": OBSERVED + noise(1)[0] for n in range(45)}
    result = hr.evaluate(table(runs), resamples=50, plots="trade_off")
    assert "Of the other 44, 44 cannot be told from it" in result.document.html()


def test_members_are_aggregated_before_the_band_is_taken():
    members = OBSERVED + 0.1 + noise(9)
    monthly = ensemble_table(members).resample("MS", on="date").mean().to_numpy().T
    result = hr.evaluate(ensemble_table(members), ensemble=True, aggregate="monthly")
    assert band_of(result) == pytest.approx(expected_band(monthly[1:], monthly[0]))


@pytest.mark.parametrize("layout", ["pairs", "run", "runs", "named"])
def test_members_from_xarray_and_from_runs(layout):
    members = OBSERVED + 1 + noise(4)
    array = xr.DataArray(members, {"time": TIMES}, ["member", "time"])
    source, runs = pd.Series(OBSERVED, TIMES), array
    if layout == "pairs":
        source, runs = xr.Dataset({"obs": ("time", OBSERVED), "sim": array}), None
    elif layout == "runs":
        runs = {name: pd.Series(own, TIMES) for name, own in zip("ABCD", members, strict=True)}
    names = {}
    if layout == "named":
        source, runs = xr.Dataset({"Q": ("time", OBSERVED), "forecast": array}), None
        names = {"observed": "Q", "models": "forecast"}
    result = hr.evaluate(source, runs=runs, ensemble=True, **names)
    assert band_of(result) == pytest.approx(expected_band(members))
    assert set(result.file_ledger["outcome"]) == {"used"}


def test_requirements_pick_the_members_and_judge_the_band():
    members = OBSERVED + np.array([[-0.5], [0.25], [1], [5], [-9]])
    data = ensemble_table(members)
    result = hr.evaluate(data, ensemble=True, require=["mae<=2", "p_factor>=70%"])
    assert band_of(result) == pytest.approx(expected_band(members[:3]))
    assert result.passed
    assert not result.replace(require=["mae<=2", "r_factor<=0.1"]).passed
    with pytest.raises(hr.InputError, match="None of the 5 runs"):
        result.replace(require="mae<=0.1")


def test_coverage_comes_with_width_and_the_band_is_drawn(tmp_path):
    members = OBSERVED + noise(5)
    ensemble_table(members).to_csv(path := tmp_path / "runs.csv", index=False)
    line = ["table", str(path), "--ensemble", "--indicators", "p_factor", "--format", "json"]
    (row,) = json.loads(CliRunner().invoke(main, line).stdout)["rows"]
    assert row["r_factor"] == pytest.approx(expected_band(members)["r_factor"])
    (band,) = hr.evaluate(path, ensemble=True).figure("time_series").axes[0].collections
    top = band.get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx(np.quantile(members, 0.975, axis=0).max())


def test_one_model_is_no_ensemble():
    with pytest.raises(hr.InputError, match="at least two members"):
        hr.evaluate(table({"sim": OBSERVED}), ensemble=True)


def test_lake_ontario_runs_are_successive(real_data):
    result = hr.evaluate(real_data / "studies/ontario", indicators="rmse")
    rmse = result.figure("history").axes[0].lines[0].get_ydata()
    assert rmse == pytest.approx([12.885, 12.848, 12.809, 12.877], abs=5e-4)


@pytest.mark.parametrize("own_file", [False, True])
def test_members_side_by_side_need_no_naming(tmp_path, own_file):
    members = OBSERVED + noise(6)
    members[2, 5] = np.nan
    columns = {f"Ensemble{n} (L/s)": 1000 * values for n, values in enumerate(members)}
    both = table(columns).rename(columns={"obs": "obs (m3/s)"}).fillna(-9999)
    source, runs = both, None
    if own_file:
        source, runs = both.iloc[:, :2], tmp_path / "forecast.csv"
        both.drop(columns="obs (m3/s)").to_csv(runs, index=False)
    result = hr.evaluate(source, runs=runs, ensemble=True)
    assert band_of(result) == pytest.approx(expected_band(members))
    if own_file:
        assert result.file_ledger.groupby("file")["rows"].sum()["forecast.csv"] == len(TIMES)


def test_members_keep_the_name_of_what_they_hold():
    members = pd.DataFrame({"date": TIMES, "temp_ens1": OBSERVED, "temp_ens2": OBSERVED + 2})
    gauge = pd.DataFrame({"date": TIMES, "flow": 3 * OBSERVED, "temp": OBSERVED})
    result = hr.evaluate(gauge, runs=members, ensemble=True, indicators="me")
    assert result.table.set_index("parameter")["me"].to_dict() == pytest.approx({"temp": 1})


def test_numbered_gauges_are_no_members():
    gauges = pd.DataFrame({"date": TIMES, "gauge1": OBSERVED, "gauge2": 2 * OBSERVED})
    with pytest.raises(hr.InputError):
        hr.evaluate(table({}), runs=gauges, ensemble=True)


def test_a_far_worse_run_is_told_from_the_best_however_unsteady_its_error():
    days = np.arange(2000)
    observed = 10 + np.sin(days / 58)
    small = np.random.default_rng(0).normal(0, 0.05, len(days))
    large = 0.5 + 20 * np.exp(-(((days - 600) / 90) ** 2))
    runs = {"sim_good": observed + small, "sim_poor": observed + large}
    pairs = pd.DataFrame({"date": pd.date_range("2000", periods=2000), "obs": observed, **runs})
    assert hr.evaluate(pairs, indicators="rmse").differences["better"].item() == "sim_good"


def test_many_comparisons_equal_those_made_one_by_one(many):
    columns = ["indicator", "difference", "low", "high"]
    for model in "sim_3", "sim_9":
        alone = many.replace(models=[model, "sim_7"]).differences
        among_many = many.differences.query("model == @model")
        pd.testing.assert_frame_equal(alone[columns], among_many[columns].reset_index(drop=True))


def test_columns_named_as_numbered_runs_are_models():
    table = {"obs": [1, 2, 4], "run1": [2, 3, 5], "Run 2": [3, 4, 6], "runoff": [7, 8, 9]}
    scores = hr.evaluate(table, indicators="mae").table
    assert scores[["model", "mae"]].values.tolist() == [["run1", 1], ["Run 2", 2]]


def test_the_runs_that_nothing_beats_are_named():
    """Run 1 has the least scatter and run 2 no bias. The others have more of both."""
    zigzag = np.resize([1.0, -1.0, 0.0], len(TIMES))
    runs = {f"sim_{n}": OBSERVED + n + n * zigzag for n in range(3, 13)}
    runs |= {"sim_1": OBSERVED + 0.5, "sim_2": OBSERVED + 2 * zigzag}
    text = " ".join(repr(hr.evaluate(table(runs), trade_off="rmse,me", resamples=0)).split())
    assert "No other run beats sim_1 and sim_2 on both RMSE and ME." in text


def test_a_requirement_on_coverage_brings_the_width():
    members = ensemble_table(OBSERVED + noise(5))
    result = hr.evaluate(members, ensemble=True, indicators="mae", require="p_factor>=0.5")
    assert {"p_factor", "r_factor"} <= set(result.table)


def test_the_workbook_has_every_runs_own_intervals_and_floods():
    flows = OBSERVED**3
    data = table({f"flow_sim_{n}": flows * (1.1 + n / 10) + 50 * noise(1)[0] for n in range(12)})
    data = data.drop(columns="obs").assign(flow_obs=flows)
    result = hr.evaluate(data, indicators="rmse,me", resamples=100)
    sheets = pd.read_excel(
        io.BytesIO(result.document.files("r.xlsx")["r.xlsx"]), None, engine="openpyxl"
    )
    alone = result.replace(models="flow_sim_9")
    for name, expected, columns in (
        ("Intervals", alone.intervals, ["low", "high"]),
        ("Events", alone.events, ["start", "peak_time", "peak_error", "volume_error"]),
    ):
        written = sheets[name].query("model == 'flow_sim_9'").reset_index()
        assert sheets[name]["model"].nunique() == 12
        pd.testing.assert_frame_equal(written[columns], expected[columns], check_dtype=False)
