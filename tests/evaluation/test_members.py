"""Which of an ensemble's columns are its members, on simulated data."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import hydroreport as hr
from hydroreport.cli.options import shell_option
from hydroreport.messages import naming_options

TIMES = pd.date_range("2020-01-01", periods=40)
OBSERVED = 10 + 4 * np.sin(np.arange(len(TIMES)) / 5)
MEMBERS = OBSERVED + np.random.default_rng(1).normal(size=(12, len(TIMES)))
GAUGE = pd.DataFrame({"date": TIMES, "obs": OBSERVED})
LAYOUTS = ["table", "own file", "runs", "long table"]


def crps(members):
    """By its definition, over every two members."""
    return np.abs(members - OBSERVED).mean() - np.abs(members - members[:, None]).mean() / 2


def numbered(name):
    return {name.format(number): values for number, values in enumerate(MEMBERS, 1)}


def quantiles(name, percents=(5, 50, 95)):
    return {name.format(percent): np.percentile(MEMBERS, percent, axis=0) for percent in percents}


def evaluate(columns, layout="table", **settings):
    source, runs = GAUGE.assign(**columns), None
    if layout == "own file":
        source, runs = GAUGE, source.drop(columns="obs")
    elif layout == "runs":
        source, runs = GAUGE, {name: pd.Series(own, TIMES) for name, own in columns.items()}
    elif layout == "long table":
        source = source.melt(["date", "obs"], var_name="member", value_name="sim")
    return hr.evaluate(source, runs=runs, **{"ensemble": True, "indicators": "crps"} | settings)


@pytest.mark.parametrize(
    "columns",
    [
        quantiles("sim_{:02}"),
        quantiles("sim_{}", (2.5, 50, 97.5)),
        quantiles("sim{}", range(10, 100, 10)),
        dict(zip(["sim_025", "sim_500", "sim_975"], quantiles("{}").values(), strict=True)),
        dict(zip(["sim_95", "sim_50", "sim_5"], quantiles("{}").values(), strict=True)),
        dict(zip(["sim_q1", "sim_q2", "sim_q3"], quantiles("{}").values(), strict=True)),
    ],
)
def test_quantiles_alone_are_not_taken_as_members(columns):
    with pytest.raises(hr.InputError, match="as quantiles do") as refusal:
        evaluate(columns)
    apart, members = ({choice.setting: choice.value} for choice in refusal.value.choices)
    assert list(evaluate(columns, indicators="mae", **apart).table["model"]) == list(columns)
    expected = crps(np.array(list(columns.values())))
    assert evaluate(columns, **members).table["crps"].item() == pytest.approx(expected)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["sim_{}", "ens{}"])
def test_numbered_quantiles_beside_members_are_asked_about(name, layout):
    columns = numbered(name) | quantiles("sim_{:02}")
    with pytest.raises(hr.InputError, match="'sim_05', 'sim_50' and 'sim_95'") as refusal:
        evaluate(columns, layout)
    choice = refusal.value.choices[0]
    result = evaluate(columns, layout, **{choice.setting: choice.value})
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["sim_{:02}", "ens{}"])
def test_a_mean_and_named_bounds_are_no_members(name, layout):
    columns = numbered(name) | quantiles("sim_p{:02}") | {"sim_mean": MEMBERS.mean(axis=0)}
    assert evaluate(columns, layout).table["crps"].item() == pytest.approx(crps(MEMBERS))


@pytest.mark.parametrize(
    "names", ["sim_05 sim_50 sim_95", "p1 p2 p3", "low mid high", "A B mean_rain"]
)
def test_runs_that_only_look_like_quantiles_are_members(names):
    result = evaluate(dict(zip(names.split(), MEMBERS, strict=False)), "runs")
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS[:3]))


@pytest.mark.parametrize(
    "names",
    ["ssp245 ssp370 ssp585", "n=0.02 n=0.03 n=0.04", "run10 run20 run30", "y2030 y2050 y2080"],
)
def test_runs_whose_numbers_are_no_quantiles_may_keep_their_order(names):
    ranked = np.sort(MEMBERS[:3], axis=0)
    result = evaluate(dict(zip(names.split(), ranked, strict=True)), "runs")
    assert result.table["crps"].item() == pytest.approx(crps(ranked))


def test_runs_that_are_named_by_a_quantiles_level_are_asked_about():
    with pytest.raises(hr.InputError, match="as quantiles do"):
        evaluate(quantiles("quantile={}"), "runs")


def test_members_that_are_counted_through_may_keep_their_order():
    ranked = np.sort(MEMBERS, axis=0)
    result = evaluate({f"sim_{number:02}": values for number, values in enumerate(ranked, 1)})
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


@pytest.mark.parametrize("layout", ["table", "own file"])
@pytest.mark.parametrize("name", ["ens{}", "sim_{}", "sim{:02}"])
def test_a_single_prediction_beside_numbered_members_is_not_one_of_them(name, layout):
    result = evaluate(numbered(name) | {"sim": OBSERVED + 5}, layout)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


@pytest.mark.parametrize(
    ("names", "layout"),
    [("sim sim_2 sim_3", "table"), ("sim sim.1 sim.2", "table"), ("sim sim_1 sim_2", "runs")],
)
def test_the_first_member_may_have_no_number(names, layout):
    result = evaluate(dict(zip(names.split(), MEMBERS, strict=False)), layout)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS[:3]))


@pytest.mark.parametrize(("stations", "count"), [([], 2), (["Weir"], 1)])
def test_members_in_a_dask_frame_need_no_naming(stations, count):
    gauges = [GAUGE.assign(station=name, **numbered("ens{}")) for name in ("Weir", "Mill")]
    frame = dd.from_pandas(pd.concat(gauges, ignore_index=True), 3)
    result = hr.evaluate(frame, ensemble=True, stations=stations)
    assert result.table["crps"].tolist() == pytest.approx([crps(MEMBERS)] * count)


@pytest.mark.parametrize("form", ["xarray", "NetCDF", "read first", "saved project"])
def test_members_at_stations_keep_their_places_units_and_gaps(tmp_path, form):
    flows = 1000 * np.stack([MEMBERS, 2 * MEMBERS]).transpose(2, 1, 0)
    flows[:, 0, 1] = -9999
    dimensions = "time", "realization", "station"
    run = xr.Dataset(
        {
            "flow": (dimensions, flows, {"units": "L/s"}),
            "stage": (dimensions, np.ones(flows.shape), {"units": "m"}),
        },
        {"time": TIMES, "station": ["Weir", "Mill"]},
    )
    if form == "NetCDF":
        run.to_netcdf(tmp_path / "run.nc")
        run = tmp_path / "run.nc"
    elif form == "read first":
        run = hr.read(run)
    gauges = pd.DataFrame({"date": TIMES, "Mill (m3/s)": 2 * OBSERVED, "Weir (m3/s)": OBSERVED})
    result = hr.evaluate(gauges, runs=run, ensemble=True)
    if form == "saved project":
        result.save(tmp_path / "study.toml")
        result = hr.evaluate(tmp_path / "study.toml")
    expected = {"Weir": crps(MEMBERS), "Mill": 2 * crps(MEMBERS[1:])}
    assert result.table.set_index("station")["crps"].to_dict() == pytest.approx(expected)
    assert len(result.replace(ensemble=False, models="member 3").table) == 2


@pytest.mark.parametrize(
    "labels",
    [
        ["m01", "m02", "m03"],
        ["time", "station", "parameter"],
        ["GR4J (wet)", "GR4J (dry)", "HBV"],
        ["run 1 (cfs)", "run 2 (cfs)", "run 3 (cfs)"],
    ],
)
def test_a_members_label_is_only_its_name(labels):
    run = xr.DataArray(MEMBERS[:3], {"member": labels, "time": TIMES}, name="flow")
    gauge = GAUGE.rename(columns={"obs": "flow (m3/s)"})
    result = hr.evaluate(gauge, runs=run, ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS[:3]))


def test_a_variable_without_members_is_the_same_in_every_member():
    variables = {"flow": (("member", "time"), MEMBERS), "level": ("time", OBSERVED + 0.25)}
    run = xr.Dataset(variables, {"time": TIMES, "member": range(len(MEMBERS))})
    gauge = pd.DataFrame({"date": TIMES, "flow": OBSERVED, "level": OBSERVED})
    table = hr.evaluate(gauge, runs={"A": run}, ensemble=True, indicators="crps").table
    scored = dict(zip(table["parameter"], table["crps"], strict=True))
    assert scored == pytest.approx({"flow": crps(MEMBERS), "level": 0.25})


@pytest.mark.parametrize("layout", ["xarray", "long table", "long run"])
@pytest.mark.parametrize("labels", [["1", "member 1", "2"], ["Member 2", "1", "2"], list("aAb")])
def test_distinct_labels_are_distinct_members(labels, layout):
    parts = [GAUGE.assign(member=label, sim=MEMBERS[i]) for i, label in enumerate(labels)]
    source, run = pd.concat(parts, ignore_index=True), None
    if layout == "xarray":
        source, run = GAUGE, xr.DataArray(MEMBERS[:3], {"member": labels, "time": TIMES}, name="Q")
    elif layout == "long run":
        source, run = GAUGE, source.drop(columns="obs")
    result = hr.evaluate(source, runs=run, ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS[:3]))


@pytest.mark.parametrize(
    ("heading", "labels"),
    [
        ("member", "1,member 1,2,3"),
        ("member", "1,01,1.1,1.10"),
        ("realization", "control,1,2,3"),
        ("run", "1,2,3,control"),
    ],
)
def test_a_files_labels_are_not_read_as_numbers(tmp_path, heading, labels):
    members = zip(labels.split(","), MEMBERS, strict=False)
    parts = [GAUGE.assign(**{heading: label}, sim=values) for label, values in members]
    pd.concat(parts).to_csv(tmp_path / "pairs.csv", index=False)
    result = hr.evaluate(tmp_path / "pairs.csv", ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS[:4]))


def test_the_command_line_says_to_leave_its_switch_out():
    with pytest.raises(hr.InputError) as refusal:
        evaluate(quantiles("sim_{:02}"))
    assert "make no ensemble of them: `ensemble=False`" in str(refusal.value)
    with naming_options(shell_option):
        assert "make no ensemble of them: leave out --ensemble" in str(refusal.value)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["sim_{}", "ens{}"])
@pytest.mark.parametrize("percent", [50, 95, 2.5])
def test_a_lone_quantile_beside_members_is_asked_about(percent, name, layout):
    with pytest.raises(hr.InputError, match=f"whether 'sim_{percent}' is a member") as refusal:
        evaluate(numbered(name) | quantiles("sim_{}", [percent]), layout)
    choice = refusal.value.choices[0]
    result = evaluate(
        numbered(name) | quantiles("sim_{}", [percent]), layout, **{choice.setting: choice.value}
    )
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


def test_a_lone_number_that_crosses_the_others_is_a_member():
    columns = numbered("sim_{}")
    columns["sim_50"] = columns.pop("sim_12")
    assert evaluate(columns).table["crps"].item() == pytest.approx(crps(MEMBERS))


@pytest.mark.parametrize(
    "names", ["sim_12 sim_50 sim_83", "GR4J HBV96 SWAT50", "sim_1 sim_2 sim_5"]
)
def test_a_run_in_the_middle_is_a_member_if_its_name_is_no_quantiles(names):
    ranked = np.sort(MEMBERS[:3], axis=0)
    result = evaluate(dict(zip(names.split(), ranked, strict=True)), "runs")
    assert result.table["crps"].item() == pytest.approx(crps(ranked))


@pytest.mark.parametrize(
    "columns",
    [
        *map(quantiles, ["sim_{:02}", "sim_p{:02}", "q{:02}"]),
        quantiles("sim_{}", (10, 50, 95)),
        quantiles("sim_p{}", (10, 50, 75)),
        {f"sim_q{number}": np.percentile(MEMBERS, 25 * number, axis=0) for number in (1, 2, 3)},
    ],
)
def test_each_choice_about_a_runs_file_of_quantiles_gives_a_result(columns):
    with pytest.raises(hr.InputError, match="as quantiles do") as refusal:
        evaluate(columns, "own file")
    apart, members = ({choice.setting: choice.value} for choice in refusal.value.choices)
    table = evaluate(columns, "own file", indicators="mae", **apart).table
    errors = {name: np.abs(own - OBSERVED).mean() for name, own in columns.items()}
    assert dict(zip(table["model"], table["mae"], strict=True)) == pytest.approx(errors)
    expected = crps(np.array(list(columns.values())))
    assert evaluate(columns, "own file", **members).table["crps"].item() == pytest.approx(expected)


def test_columns_with_the_numbers_of_observed_stations_are_no_quantiles():
    run = pd.DataFrame({"date": TIMES, "sim_25": OBSERVED + 1, "sim_75": OBSERVED + 2})
    table = hr.evaluate(GAUGE.assign(station="75"), runs=run).table
    assert table["mae"].item() == pytest.approx(2)


@pytest.mark.parametrize("names", ["Q1 Q2 Q3", "sim_Q1 sim_Q2 sim_Q3", "sim_5 sim_10 sim_15"])
def test_columns_that_may_as_well_be_stations_are_asked_about(names):
    with pytest.raises(hr.InputError, match="name no station"):
        evaluate(dict(zip(names.split(), MEMBERS, strict=False)), "own file", ensemble=False)


def test_an_ensemble_of_one_offers_to_score_its_model():
    with pytest.raises(hr.InputError, match="at least two members") as refusal:
        evaluate({"sim": OBSERVED + 1})
    [choice] = refusal.value.choices
    result = evaluate({"sim": OBSERVED + 1}, indicators="mae", **{choice.setting: choice.value})
    assert result.table["mae"].item() == pytest.approx(1)


def test_a_report_speaks_of_the_ensemble(tmp_path):
    columns = {f"sim_{number}": MEMBERS[number][::-1] + 5 for number in (1, 2, 3)}
    evaluate(columns, indicators=None, require="p_factor>=0.7").report(tmp_path / "report.txt")
    text = " ".join((tmp_path / "report.txt").read_text("utf-8").split())
    assert "The ensemble is compared with 40 observations" in text
    assert "is not met by the ensemble" in text
    assert "The ensemble does no better than the observed mean (NSE" in text
    assert "only 50% of the observations would be expected between" in text
    assert "The model" not in text


@pytest.mark.parametrize("gauged", [1, 2])
@pytest.mark.parametrize(
    ("column", "station"),
    [("sim_645801{}", "645801{}"), ("Q_sim_{}", "{}"), ("Bull Run {}", "Bull Run {}")],
)
def test_runs_with_a_column_for_each_gauge_are_the_members(column, station, gauged):
    gauges = [GAUGE.assign(station=station.format(1))]
    gauges += [GAUGE.assign(station=station.format(2), obs=OBSERVED + 20)]
    runs = {
        name: pd.DataFrame({"date": TIMES, column.format(1): own, column.format(2): own + 20})
        for name, own in zip("ABC", MEMBERS, strict=False)
    }
    result = hr.evaluate(pd.concat(gauges[:gauged]), runs=runs, ensemble=True)
    assert result.table["crps"].tolist() == pytest.approx([crps(MEMBERS[:3])] * gauged)


def test_numbered_columns_beside_a_column_of_stations_are_members():
    place = {"date": TIMES, "station": "1"}
    runs = {
        name: pd.DataFrame(place | {"sim_1": first, "sim_2": second})
        for name, (first, second) in {"A": MEMBERS[:2], "B": MEMBERS[2:4]}.items()
    }
    result = hr.evaluate(GAUGE.assign(station="1"), runs=runs, ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS[:4]))


@pytest.mark.parametrize("layout", ["table", "own file"])
@pytest.mark.parametrize("word", ["sim", "ens"])
def test_a_plain_name_before_the_second_is_the_first_member(word, layout):
    columns = dict(zip([word, f"{word}_2", f"{word}_3"], MEMBERS, strict=False))
    assert evaluate(columns, layout).table["crps"].item() == pytest.approx(crps(MEMBERS[:3]))
