"""Which rows are scored, in which groups, and the account of the rest."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hydroreport as hr

nan = np.nan


def evaluate(columns, **options):
    frame = pd.DataFrame(columns)
    models = [name for name in ("A", "B") if name in frame]
    return hr.evaluate(frame, **{"observed": "O", "models": models, **options})


def counted(result):
    ledger = result.ledger.groupby(["outcome", "reason"])["count"].sum()
    return {reason or outcome: count for (outcome, reason), count in ledger.items()}


@pytest.fixture
def two_years():
    time = pd.date_range("2019-01-01", "2020-12-31 18:00", freq="6h")
    rng = np.random.default_rng(0)
    o = rng.lognormal(size=len(time))
    return pd.DataFrame({"time": time, "O": o, "A": o + rng.normal(size=len(time))})


def test_models_are_scored_on_the_same_rows():
    data = {"O": [1, 2, 3, 4], "A": [1, 2, 3, 40], "B": [2, 3, 4, nan]}
    result = evaluate(data)
    assert result.table[["model", "n", "mae"]].to_numpy().tolist() == [["A", 3, 0], ["B", 3, 1]]
    assert result.ledger.query("outcome == 'left out'")["model"].tolist() == ["B"]
    assert result.replace(models=["A"]).table["n"].tolist() == [4]


def test_a_model_absent_from_a_station_leaves_it_to_the_others():
    data = {"s": list("xxyy"), "O": [1, 2, 3, 4], "A": [2, 3, 5, 6], "B": [1, 2, nan, nan]}
    result = evaluate(data, by="s", indicators="mae")
    assert result.table["n"].tolist() == [2, 2, 2, 0]
    np.testing.assert_equal(result.table["mae"].to_numpy(), [1, 0, 2, nan])
    assert result.composite[["n", "mae"]].to_numpy().tolist() == [[4, 1.5], [2, 0]]
    assert result.remarks["reason"].tolist() == ["the model has no values here"]


@given(st.integers(0, 10**6))
def test_groups_equal_a_pandas_groupby_and_every_row_is_accounted_for(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(30, 200))
    frame = pd.DataFrame(rng.normal(size=(size, 2)), columns=["O", "A"])
    frame["site"] = rng.choice(["007", "7", "Bay", "bay 2"], size)
    frame["layer"] = rng.integers(1, 4, size)
    frame = frame.mask(rng.random(frame.shape) < 0.05)
    result = evaluate(frame, by=["site", "layer"], indicators="mae")
    expected = frame.dropna().assign(e=lambda f: (f.A - f.O).abs()).groupby(["site", "layer"]).e
    table = result.table.astype({"layer": float}).set_index(["site", "layer"])
    assert table["mae"].to_dict() == pytest.approx(expected.mean().to_dict())
    assert table["n"].to_dict() == expected.size().to_dict()
    assert result.ledger["count"].sum() == size
    assert counted(result)["used"] == len(frame.dropna())


def test_periods_include_their_last_day_and_may_overlap(two_years):
    periods = {"calibration": "2019-02/2019-12-31", "validation": "2020/", "all": "2019-02-01/2020"}
    result = evaluate(two_years, periods=periods)
    assert result.table[["period", "n"]].to_numpy().tolist() == [
        ["calibration", 334 * 4],
        ["validation", 366 * 4],
        ["all", 700 * 4],
    ]
    assert counted(result) == {"outside the periods": 31 * 4, "used": 700 * 4}


@pytest.mark.parametrize("warm_up", ["2019-01-31", "30D", "30 days"])
def test_warm_up(two_years, warm_up):
    assert counted(evaluate(two_years, warm_up=warm_up))["warm-up"] == 30 * 4


@pytest.mark.parametrize(
    ("by", "options", "days"),
    [
        ("year", {}, {2019: 365, 2020: 366}),
        ("water_year", {}, {2019: 273, 2020: 366, 2021: 92}),
        ("water_year", {"water_year_start": 1}, {2019: 365, 2020: 366}),
        ("season", {}, {"DJF": 181, "MAM": 184, "JJA": 184, "SON": 182}),
        ("month", {"periods": {"p": "2020-01/2020-02"}}, {1: 31, 2: 29}),
    ],
)
def test_calendar_groups(two_years, by, options, days):
    table = evaluate(two_years, by=by, **options).table
    assert list(zip(table[by], table["n"] / 4, strict=True)) == list(days.items())


@pytest.mark.parametrize(("step", "rule"), [("daily", "D"), ("monthly", "MS")])
def test_means_are_taken_over_the_pairs_alone(two_years, step, rule):
    two_years.loc[::7, "A"] = nan
    means = two_years.dropna().set_index("time").resample(rule).mean()
    row = evaluate(
        two_years.sample(frac=1, random_state=0), aggregate=step, min_coverage=0
    ).table.iloc[0]
    assert row["n"] == len(means)
    assert row["mae"] == pytest.approx((means.A - means.O).abs().mean())


def test_daily_means_of_directions_go_through_north():
    time = pd.to_datetime(["2020-01-01 03:00", "2020-01-01 15:00"])
    data = {"time": time, "O": [350, 10], "A": [0, 20]}
    assert evaluate(data, aggregate="daily", directions=True).table["me"][0] == pytest.approx(10)


def test_persistence_follows_time_and_never_crosses_stations():
    time = pd.to_datetime(["2020-01-03", "2020-01-01", "2020-01-02"] * 2)
    data = {"time": time, "station": list("aaabbb"), "O": [4, 1, 2, 104, 101, 102]}
    data["A"] = np.add(data["O"], 1)
    result = evaluate(data, by="station", indicators="persistence")
    values = [*result.table["persistence"], *result.composite["persistence"]]
    assert values == pytest.approx([1 - 2 / 5] * 3)


def test_a_group_column_named_like_an_indicator_keeps_its_values():
    table = evaluate({"d": [16, 16], "O": [1, 2], "A": [1, 2]}, by="d", indicators="d").table
    assert (float(table["d (group)"][0]), table["d"][0]) == (16, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"periods": {"p": "2030/2031"}}, "Period 'p' .* holds no observations"),
        ({"periods": {"p": "2020/2019"}}, "ends before it starts"),
        ({"periods": {"p": "01-02-2019/2020"}}, "is not a date"),
        ({"warm_up": "2040"}, "no usable pairs.*warm-up"),
        ({"warm_up": "30"}, "is not a date"),
        ({"by": "mnth"}, "Unknown column"),
        ({"stations": "x"}, "no station column"),
        ({"tolerance": {"salt": 5}}, "Unknown parameter 'salt'"),
        ({"weights": {"x": 1}}, "need stations"),
        ({"plots": "profile"}, "several depths"),
        ({"indicators": []}, "No indicator is selected"),
    ],
)
def test_refusals(two_years, options, message):
    with pytest.raises(hr.InputError, match=message):
        evaluate(two_years, **options)


@pytest.mark.parametrize("option", [{"by": "month"}, {"warm_up": "1D"}, {"plots": "time_series"}])
def test_what_needs_times_says_so(option):
    with pytest.raises(hr.InputError, match="needs times"):
        evaluate({"O": [1, 2], "A": [1, 2]}, **option)


def test_a_station_that_every_run_lacks_is_no_one_runs_fault():
    time = pd.date_range("2020-01-01 01:00", periods=2, freq="h").repeat(3)
    gauge = pd.DataFrame({"time": time, "station": list("abc") * 2, "value": 1.0})
    runs = {"X": gauge.query("station != 'c'"), "Y": gauge.query("station != 'c'")[:-1]}
    lost = hr.evaluate(hr.pair(gauge, runs)).ledger.query("outcome == 'left out'")
    assert lost[["station", "model", "count"]].to_numpy().tolist() == [["c", "", 2], ["b", "Y", 1]]


def test_a_registered_indicator_gets_each_stations_pairs_in_time_order(own_indicators):
    hr.register("rise", lambda observed, predicted: np.diff(observed).min())
    time = np.tile(pd.date_range("2020", periods=20), 2)
    frame = pd.DataFrame({"time": time, "station": np.repeat(["a", "b"], 20), "O": range(40)})
    frame = frame.assign(A=frame["O"]).sample(frac=1, random_state=0)
    assert evaluate(frame, by="station", indicators="rise").table["rise"].tolist() == [1, 1]
