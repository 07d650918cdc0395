"""No fact about the input is guessed. The right values are worked out by hand."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr
from tests.pairing.questions import lines, question, scores

CUBIC_FOOT = 0.3048**3


def series(name, start, step, values):
    times = pd.date_range(start, periods=len(values), freq=step)
    return pd.DataFrame({"time": times, name: np.asarray(values, float)})


# Which column is which


@pytest.mark.parametrize("column", ["Qsim", "sim", "Modelled flow", "Q_model"])
def test_a_run_that_repeats_the_observations_gives_its_own_column(column):
    observed = series("Q", "2020-01-02", "D", [1, 2, 3])
    assert scores(observed, runs={"A": observed.assign(**{column: [3, 4, 5]})}) == [("A", 3, 2)]


def test_a_copy_of_the_observations_beside_a_name_that_says_nothing_is_asked_about():
    observed = series("Q", "2020-01-02", "D", [1, 2, 3])
    runs = {"A": observed.assign(GR4J=[3, 4, 5])}
    answer = question(observed, runs=runs)[0]
    assert scores(observed, runs=runs, **answer) == [("A", 3, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "Obs,flow,predicted / 1,10,10 / 2,20,20 / 3,15,15",
        "observation,predicted,flow / 0,10,10 / 1,20,20 / 2,15,15",
        "obs_well,flow,predicted / 7,10,10 / 3,20,20 / 9,15,15",
        "actual_ET,flow,predicted / 7.5,10,10 / 3,20,20 / 9,15,15",
        "obs_depth,flow,predicted / 7.5,10,10 / 3,20,20 / 9,15,15",
    ],
)
def test_a_row_number_a_label_or_a_condition_is_no_observation(text):
    assert {"observed": "flow"} in question(text)
    assert scores(text, observed="flow") == [("predicted", 3, 0)]


@pytest.mark.parametrize(
    "other",
    ["forecast_hour", "model_layer", "model_area_km2", "SWE_sim", "LAI_sim", "sim_cell", "T_sim"],
)
def test_a_column_about_something_else_is_no_model(other):
    assert scores(f"Q_obs,Q_sim,{other} / 1,2,50 / 4,5,70") == [("Q_sim", 2, 1)]


def test_lettered_models():
    assert scores("obs,A_sim,B_sim / 1,2,3 / 4,5,6") == [("A_sim", 2, 1), ("B_sim", 2, 2)]


@pytest.mark.parametrize(
    ("header", "model"),
    [
        ("TP,Modeled_TP", "Modeled_TP"),
        ("Q,Qsim", "Qsim"),
        ("actual_ET,predicted_ET", "predicted_ET"),
        ("Area obs,Area sim", "Area sim"),
        ("Flow (observed),Flow", "Flow"),
    ],
)
def test_a_name_that_both_sides_share(header, model):
    assert scores(f"{header} / 1,2 / 4,5") == [(model, 2, 1)]


def test_of_one_quantity_in_two_units_the_one_that_converts_is_observed():
    text = "Qobs (m3/s),Qobs (mm/day),Qsim (mm/day) / 30,1,2 / 120,4,5"
    assert scores(text) == [("Qsim (mm/day)", 2, 1)]


def test_evapotranspiration_is_the_actual_one():
    observed = series("ET", "2020-01-02", "D", [1, 2, 3])
    potential = series("PET", "2020-01-02", "D", [5, 5, 5])
    assert scores(observed, runs={"A": potential.assign(AET=[1, 2, 3])}) == [("A", 3, 0)]
    assert question(observed, runs={"A": potential}) == [{"parameter_map": {"ET": "PET"}}]


@pytest.mark.parametrize(
    ("one", "other"),
    [("NO3", "NO3-N"), ("NH4_N", "Ammonium"), ("PO4 (mg/L)", "PO4-P (mg/L)"), ("Temp", "Air temp")],
)
def test_unlike_quantities_do_not_pair(one, other):
    observed, run = (series(name, "2020-01-02", "D", [1, 2]) for name in (one, other))
    assert len(question(observed, runs={"A": run})) == 1
    assert question(f"{one} obs,{other} sim / 1,1 / 2,2")


def test_a_unit_can_say_that_nitrate_is_weighed_as_nitrogen():
    observed = series("NO3 (mg/L as N)", "2020-01-02", "D", [1, 2])
    run = series("NO3-N (mg/L)", "2020-01-02", "D", [1, 2])
    assert scores(observed, runs={"A": run}) == [("A", 2, 0)]


def test_a_profile_does_not_meet_a_run_with_no_depths():
    observed = "date,depth,temp / 2020-07-02,1,20 / 2020-07-02,9,8 / 2020-07-03,1,21"
    runs = {"A": series("avg_surf_temp", "2020-07-02", "D", [20, 21])}
    assert {"vertical": "surface"} in question(observed, runs=runs)
    assert scores(observed, runs=runs, vertical="surface") == [("A", 2, 0)]
    shallow = "date,depth,temp / 2020-07-02,0.3,20 / 2020-07-03,0.5,21"
    assert scores(shallow, runs=runs) == [("A", 2, 0)]


@pytest.mark.parametrize(
    "header", ["Date,obs,Date,sim", "date_obs,obs,date_sim,sim", "Time,obs,Time.1,sim"]
)
def test_sides_with_dates_of_their_own_are_paired_by_date(header):
    rows = [f"2020-01-0{day},{day},2020-01-0{day + 1},{day + 1}" for day in range(2, 6)]
    assert scores(" / ".join([header, *rows])) == [("sim", 3, 0)]


def test_differing_dates_of_unlike_names_are_asked_about():
    text = "sampled,obs,analysed,sim / 2020-01-02,1,2020-01-09,1 / 2020-01-03,2,2020-01-09,2"
    assert scores(text, **question(text)[0]) == [("sim", 2, 0)]


@pytest.mark.parametrize("column", ["scenario", "run", "Model"])
def test_stacked_scenarios_are_models(column):
    text = f"{column},obs,sim / a,1,1 / a,2,2 / b,1,3 / b,2,4"
    assert scores(text) == [("a", 2, 0), ("b", 2, 2)]
    assert hr.evaluate(lines(text)).file_ledger["rows"].tolist() == [4]


def test_the_runs_of_an_experiment_are_no_models():
    assert scores("run,obs,sim / 1,1,2 / 1,2,3 / 2,3,4 / 2,4,5") == [("sim", 4, 1)]


# Stations


@pytest.mark.parametrize(
    "column",
    ["well", "basin", "catchment", "reach", "subbasin", "gauge", "Site No.", "ID", "obs_well"],
)
@pytest.mark.parametrize("settings", [{}, {"observed": "obs"}])
def test_stations_are_kept_apart(column, settings):
    text = f"{column},obs,sim / 1,101,102 / 1,103,104 / 2,201,204 / 2,203,206"
    assert scores(text, **settings) == [("sim", 2, 1), ("sim", 2, 3)]
    assert scores(text, by=[], **settings) == [("sim", 4, 5**0.5)]


def test_labels_that_tell_apart_the_rows_of_one_date_are_stations():
    rows = [f"2020-01-0{day},{name},1,{sim}" for name, sim in ("x2", "y4") for day in (2, 3)]
    assert scores(" / ".join(["date,Ort,obs,sim", *rows])) == [("sim", 2, 1), ("sim", 2, 3)]


def test_the_finer_of_two_places_is_the_station():
    text = "basin,well,obs,sim / N,a,1,2 / N,a,2,3 / N,b,1,4 / N,b,2,5"
    assert scores(text) == [("sim", 2, 1), ("sim", 2, 3)]


def test_stations_with_one_row_each_are_scored_together():
    assert scores("well,obs,sim / a,1,2 / b,5,6 / c,9,10") == [("sim", 3, 1)]


@pytest.mark.parametrize("values", [[10, 12, 14], [1.5, 2.5, 3.5]])
def test_a_place_can_head_the_values_of_a_wide_table(values):
    wide = series("Outlet", "2020-01-02", "D", values).assign(Bridge=[1, 2, 3]).to_csv(index=False)
    assert scores(wide, runs={"A": wide}) == [("A", 3, 0), ("A", 3, 0)]


# Units


@pytest.mark.parametrize(
    "text",
    [
        f"Flow (cfs) observed,Flow (m3/s) simulated / 100,{100 * CUBIC_FOOT} / 0,0",
        f"Q_cfs_obs,Q_cms_sim / 100,{100 * CUBIC_FOOT} / 0,0",
        "obs,obs_unit,sim,sim_unit / 1000,L/s,1,m3/s / 2,m3/s,2000,L/s",
        "unit observed,observed,Units simulated,simulated / ft,10,m,3.048 / ft,20,m,6.096",
        "obs (Mm3),sim (hm3) / 1,1 / 2,2",
        "obs (MLD),sim (m3/s) / 86.4,1 / 172.8,2",
        "Level obs (masl),Level sim (ft) / 3.048,10 / 6.096,20",
    ],
)
def test_a_stated_unit_is_honoured(text):
    assert [row[1:] for row in scores(text)] == [(2, 0)]


@pytest.mark.parametrize(
    "header", ["obs (xyz),sim (m3/s)", "obs (m),sim (fms)", "obs (ab),sim (cd)"]
)
def test_a_label_that_stays_unknown_is_asked_about(header):
    text = f"{header} / 1,2 / 4,5"
    assert [row[1:] for row in scores(text, **question(text)[0])] == [(2, 1)]


@pytest.mark.parametrize("model", ["sim (calibrated)", "sim (SWAT)", "Model (2)", "sim (Jones)"])
def test_a_remark_in_brackets_is_no_unit(model):
    assert scores(f"obs (m),{model} / 1,2 / 4,5") == [(model, 2, 1)]


def test_the_unit_given_for_a_run_is_asked_about_once_its_file_states_another():
    observed = series("Flow (m3/s)", "2020-01-02", "D", [1, 2])
    in_feet = series("Flow", "2020-01-02", "D", [1 / CUBIC_FOOT, 2 / CUBIC_FOOT])
    result = hr.evaluate(observed, runs={"C": in_feet}, model_unit={"C": "cfs"})
    answer = question(result, runs={"C": observed})[0]
    assert scores(result, runs={"C": observed}, **answer) == [("C", 2, 0)]


def test_a_parameter_that_cannot_be_paired_matters_only_if_it_is_selected():
    text = "Q_obs (m3/s),Q_sim (m3/s),H_obs (m),H_sim (kg) / 1,2,1,1 / 4,5,1,1"
    assert question(text)
    assert scores(text, parameters="Q") == [("sim", 2, 1)]


# What a value stands for in time


@pytest.mark.parametrize(
    "name", ["Runoff (mm)", "Precip (mm)", "AET (mm)", "Load (kg)", "Q (mm)", "Runoff depth (mm)"]
)
def test_amounts_add_up(name):
    daily, monthly = series(name, "2020", "D", [1] * 91), series(name, "2020", "MS", [31, 29, 31])
    assert scores(daily, runs={"A": monthly}) == [("A", 3, 0)]
    assert scores(monthly, runs={"A": daily}) == [("A", 3, 0)]


@pytest.mark.parametrize("name", ["Precip", "Volume (hm3)", "value (mm)", "Sediment (t)"])
def test_values_that_may_add_up_are_asked_about(name):
    daily, monthly = series(name, "2020", "D", [1] * 91), series(name, "2020", "MS", [31, 29, 31])
    totals, means = question(daily, runs={"A": monthly})
    assert scores(daily, runs={"A": monthly}, **totals) == [("A", 3, 0)]
    assert scores(daily, runs={"A": monthly.assign(**{name: 1})}, **means) == [("A", 3, 0)]
    assert scores(daily, runs={"A": daily}) == [("A", 91, 0)]


@pytest.mark.parametrize("name", ["Flow (m3/s)", "Q", "Runoff (mm/d)", "value"])
def test_monthly_flows_are_means(name):
    daily, monthly = series(name, "2020", "D", [1] * 91), series(name, "2020", "MS", [1, 1, 1])
    assert scores(monthly, runs={"A": daily}) == [("A", 3, 0)]


def test_rain_of_quarter_hours_meets_hourly_totals():
    quarters = series("Rain (mm)", "2020-01-02", "15min", range(12))
    hours = series("Rain (mm)", "2020-01-02", "h", [6, 22, 38])
    assert scores(quarters, runs={"A": hours}) == [("A", 3, 0)]
    assert scores(hours, runs={"A": quarters}) == [("A", 3, 0)]
    quarters, hours = (side.set_axis(["time", "Rain"], axis=1) for side in (quarters, hours))
    totals = question(quarters, runs={"A": hours})[0]
    assert scores(quarters, runs={"A": hours}, **totals) == [("A", 3, 0)]


@pytest.mark.parametrize(
    ("name", "stamp", "days"),
    [
        ("TP (mg/L)", "MS", [0, 31, 60]),
        ("Storage (hm3)", "ME", [30, 59, 90]),
        ("Head", "MS", [0, 31, 60]),
    ],
)
def test_samples_and_states_on_the_first_or_last_of_each_month(name, stamp, days):
    observed, runs = series(name, "2020", stamp, days), {"A": series(name, "2020", "D", range(91))}
    samples = question(observed, runs=runs)[0]
    assert scores(observed, runs=runs, **samples) == [("A", 3, 0)]
    assert scores(observed, runs=runs, observed_statistic="instant") == [("A", 3, 0)]


def test_values_listed_by_month_are_for_the_month():
    observed = "month,TP (mg/L) / 2020-01,15 / 2020-02,45 / 2020-03,75"
    assert scores(observed, runs={"A": series("TP", "2020", "D", range(91))}) == [("A", 3, 0)]


def test_stated_intervals_are_honoured():
    run = series("value", "2020-01-02", "6h", [2.5, 8.5, 14.5]).assign(statistic="mean")
    run["end time"] = run["time"] + pd.Timedelta("6h")
    assert scores(series("value", "2020-01-02", "h", range(18)), runs={"A": run}) == [("A", 3, 0)]


def test_observations_are_counted_one_by_one_though_they_make_up_months():
    flows = np.ones(365)
    flows[15::30] = np.nan
    runs = {"A": series("Q", "2021", "MS", [1] * 12)}
    ledger = hr.evaluate(series("Q", "2021", "D", flows), runs=runs).ledger
    assert ledger.groupby("outcome")["count"].sum().to_dict() == {"left out": 12, "used": 353}


@pytest.mark.parametrize(
    ("zone", "hour"), [("AST", 8), ("AKST", 3), ("CEST", 14), ("HAST", 2), ("CET", 13)]
)
def test_an_option_knows_the_zones_that_a_file_can_name(zone, hour):
    observed = "time,Q / 2020-07-02 12:00Z,1"
    run = f"time,Q\n2020-07-02 {hour:02}:00,1\n"
    assert scores(observed, runs={"A": run}, model_zone=zone) == [("A", 1, 0)]
    assert scores(observed, runs={"A": run.replace(":00,", f":00 {zone},")}) == [("A", 1, 0)]


# Runs that break


@pytest.mark.parametrize("step", ["D", "h"])
@pytest.mark.parametrize("ending", [[np.inf], [np.inf, np.nan], [np.inf, 10]])
def test_a_run_in_its_own_file_that_diverges_meets_no_requirement(step, ending):
    observed = series("Q", "2020-01-02 00:00", step, range(11))
    run = series("Q", "2020-01-02 00:00", step, [*range(9), *ending])
    result = hr.evaluate(observed, runs={"A": run}, require="rmse<=0.1", max_gap="9D")
    assert "incomplete-run" in [flag.code for flag in result.flags]
    assert not result.passed


def test_every_row_of_a_run_is_accounted_for():
    observed = series("Q", "2020-01-02 00:30", "h", [0.5, 1.5])
    run = series("Q", "2020-01-02", "h", [0, 1, 2, 3, np.nan]).to_csv(index=False)
    rows = hr.evaluate(observed, runs={"A": run}).file_ledger.query("file == 'pasted text'")
    assert dict(zip(rows["reason"], rows["rows"], strict=True)) == {
        "": 3,
        "not needed for any pair that is scored": 1,
        "missing value": 1,
    }


def test_observations_with_no_unit_do_not_choose_between_a_load_and_a_concentration():
    observed = series("TP", "2020-01-02", "D", [1, 2])
    runs = {"A": series("TP (kg/d)", "2020-01-02", "D", [70, 90]).assign(**{"TP (mg/L)": [1, 2]})}
    _, concentration = question(observed, runs=runs)
    assert scores(observed, runs=runs, **concentration) == [("A", 2, 0)]


# Bounds, multipliers and daily readings


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        ("sim,sim_p05,sim_p95", ["sim"]),
        ("sim_mean,sim_min,sim_max", ["sim_mean"]),
        ("sim_q2.5,sim_q50,sim_q97.5", ["sim_q50"]),
        ("sim,sim (5%),sim (95%)", ["sim"]),
        ("sim,simMin,sim_upper_95", ["sim"]),
        ("sim_A,sim_A_high,sim_B", ["sim_A", "sim_B"]),
        ("sim_p1,sim_p2,sim_p3", ["sim_p1", "sim_p2", "sim_p3"]),
        ("sim_low,sim_mid,sim_high", ["sim_low", "sim_mid", "sim_high"]),
    ],
)
def test_the_bounds_of_a_model_are_no_rival_models(columns, models):
    assert [model for model, _, _ in scores(f"obs,{columns} / 1,1,0,2 / 3,4,2,5")] == models


def test_a_run_with_bounds_gives_its_middle():
    observed = series("flow", "2020-01-02", "D", [1, 2, 3])
    run = series("sim", "2020-01-02", "D", [2, 3, 4]).assign(sim_p05=0.5, sim_p95=9.5)
    assert scores(observed, runs={"A": run}) == [("A", 3, 1)]


def test_bounds_alone_are_asked_about_and_can_be_named():
    text = "obs,sim_p05,sim_p95 / 1,0,3 / 3,2,5"
    assert question(text) == [{"models": ["sim_p05"]}, {"models": ["sim_p95"]}]
    assert scores(text, models=["sim_p05"]) == [("sim_p05", 2, 1)]


def test_daily_totals_read_at_nine_are_asked_about():
    # It rains 1 mm an hour on the 1st, 2 mm on the 2nd, and so on.
    run = {"A": series("Rain (mm)", "2020-01-01", "h", np.repeat([1, 2, 3, 4, 5], 24))}

    def gauge(totals):
        return series("Rain (mm)", "2020-01-02 09:00", "D", totals)

    after, its_day = question(gauge([1, 2, 3]), runs=run)
    assert scores(gauge([57, 81, 105]), runs=run, **after) == [("A", 3, 0)]
    assert scores(gauge([33, 57, 81]), runs=run, time_shift="1d", **after) == [("A", 3, 0)]
    assert scores(gauge([48, 72, 96]), runs=run, **its_day) == [("A", 3, 0)]


def test_a_run_of_totals_read_at_nine_is_asked_about():
    gauge = series("Rain (mm)", "2020-01-02 09:00", "h", np.ones(48))
    run = {"A": series("Rain (mm)", "2020-01-02 09:00", "D", [24, 24])}
    assert scores(gauge, runs=run, **question(gauge, runs=run)[0]) == [("A", 2, 0)]


def test_totals_from_nine_to_nine_are_no_calendar_days():
    gauge = series("Rain (mm)", "2020-01-02 09:00", "D", [1, 2, 3])
    run = {"A": series("Rain (mm)", "2020-01-02", "D", [1, 2, 3])}
    [its_day] = question(gauge, runs=run, observed_statistic="sum")
    assert scores(gauge, runs=run, **its_day) == scores(gauge, runs=run) == [("A", 3, 0)]
