"""Names that could mislead, and plain ones that need no option. Values are worked out by hand."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


def scores(source, **settings):
    """The n and RMSE of each row of the table. In text, ` / ` separates the lines."""
    if isinstance(source, str):
        source = source.replace(" / ", "\n") + "\n"
    table = hr.evaluate(source, indicators=["rmse"], resamples=0, **settings).table
    return [(row.n, pytest.approx(row.rmse, abs=1e-9)) for row in table.itertuples()]


def answers(source, **settings):
    """The scores that each choice of the refusal gives."""
    with pytest.raises(hr.InputError) as refusal:
        scores(source, **settings)
    choices = refusal.value.choices
    return [scores(source, **settings, **{choice.setting: choice.value}) for choice in choices]


def dated(name, values, step="D", **columns):
    times = pd.date_range("2020-01-01", periods=len(values), freq=step)
    return pd.DataFrame({"date": times, name: np.asarray(values, float), **columns})


@pytest.mark.parametrize("observed", ["obs", "Observed", "obs_depth", "Observed ET", "obs_temp"])
def test_observations_that_the_predictions_follow_need_no_option(observed):
    assert scores(f"{observed},sim,rain / 1,2,50 / 2,3,0 / 3,4,20") == [(3, 1)]


@pytest.mark.parametrize("other", ["obs_temp", "measured salinity", "Obs"])
def test_predictions_that_follow_another_column_are_asked_about(other):
    assert [(3, 1)] in answers(f"{other},flow,predicted / 1,10,11 / 2,20,21 / 3,15,16")


@pytest.mark.parametrize("label", ["SAC", "MIKE21", "FVCOM", "ERA5", "fine"])
def test_a_model_in_brackets_is_no_unit(label):
    assert scores(f"obs (m),sim ({label}) / 1,2 / 4,5") == [(2, 1)]


@pytest.mark.parametrize("header", ["obs_m,sim_cm", "obs (m),sim_cm", "obs_m,sim (cm)"])
def test_a_last_word_that_may_be_a_unit_is_not_passed_over(header):
    text = f"{header} / 1,100 / 4,400"
    try:
        assert scores(text) == [(2, 0)]
    except hr.InputError:
        assert [(2, 0)] in answers(text)


@pytest.mark.parametrize(
    "text",
    [
        "obs,unit,sim,unit / 1,m,100,cm / 4,m,400,cm",
        "unit,obs,unit,sim / m,1,cm,100 / m,4,cm,400",
        "obs,Date,sim,Date / 1,2020-01-02,4,2020-01-03 / 4,2020-01-03,9,2020-01-04"
        " / 9,2020-01-04,7,2020-01-05",
    ],
)
def test_each_side_has_the_unit_or_the_date_beside_it(text):
    assert scores(text) == [(2, 0)]


@pytest.mark.parametrize("column", ["USGS gage", "Monitoring Station", "Stream gauge ID", "HRU"])
def test_stations_under_a_longer_name(column):
    assert scores(f"{column},obs,sim / a,1,2 / a,3,4 / b,5,7 / b,7,9") == [(2, 1), (2, 2)]


@pytest.mark.parametrize("column", ["method", "version", "model_id", "Szenario"])
def test_labels_that_repeat_the_observations_are_models(column):
    assert scores(f"{column},obs,sim / a,1,1 / a,2,2 / b,1,3 / b,2,4") == [(2, 0), (2, 2)]


@pytest.mark.parametrize("other", ["1.5,2.5,3.5", "100,200,300"])
def test_counted_observations_beside_a_column_that_says_nothing(other):
    table = pd.DataFrame({"obs": [1, 2, 3], "sim": [1.5, 2.5, 3.5]})
    assert scores(table.assign(other=[float(cell) for cell in other.split(",")])) == [(3, 0.5)]


@pytest.mark.parametrize("column", ["species", "pollutant", "type", "var"])
def test_labels_that_are_quantities_are_parameters(column):
    text = f"{column},obs,sim / TN,1,2 / TN,3,4 / flow,5,7 / flow,7,9"
    assert scores(text) == [(2, 1), (2, 2)]


@pytest.mark.parametrize("column", ["dew point", "set point", "distance to outlet"])
def test_numbers_under_a_name_that_only_ends_like_a_station(column):
    assert scores(f"{column},obs,sim / 1,1,2 / 1,3,4 / 2,5,6 / 2,7,8") == [(4, 1)]


@pytest.mark.parametrize("column", ["bottle", "duplicate", "instrument"])
def test_repeated_samples_are_no_stations(column):
    samples = pd.concat([dated("TP", [1, 4], **{column: label}) for label in "ab"])
    assert scores(samples, runs={"A": dated("TP", [2, 5])}) == [(4, 1)]


@pytest.mark.parametrize("label", ["Fathoms", "varas cúbicas por segundo", "max gal/xx"])
def test_an_unknown_unit_in_words_is_asked_about(label):
    assert answers(f"obs (m),sim ({label}) / 1,2 / 4,5") == [[(2, 1)]]


def test_a_flume_level_in_mm_is_not_summed():
    runs = {"A": dated("eta (mm)", [2] * 12, "15min")}
    assert scores(dated("eta (mm)", [1] * 3, "h"), runs=runs) == [(3, 1)]


def test_a_well_known_model_beside_a_named_quantity():
    assert scores("Q_obs,Q_sim,HBV_sim / 1,2,3 / 4,5,6") == [(2, 1), (2, 2)]


def test_a_column_is_the_model_even_if_a_run_has_its_name():
    text = "run,a,b / a,1,2 / a,3,4 / b,5,6 / b,7,8"
    assert scores(text, observed="a", models=["b"]) == [(4, 1)]


def test_a_run_that_repeats_the_observed_value_gives_its_own_column():
    observed = dated("value", [1, 4, 2])
    assert scores(observed, runs={"A": observed.assign(sim=[2, 5, 3])}) == [(3, 1)]


def test_weekly_totals_are_not_taken_for_daily_ones():
    weekly, runs = dated("Rain (mm)", [7] * 4, "7D"), {"A": dated("Rain (mm)", [1] * 40)}
    assert answers(weekly, runs=runs) == [[(4, 6)]]
    weekly["end time"] = weekly["date"] + pd.Timedelta(days=7)
    assert scores(weekly, runs=runs) == [(4, 0)]


def test_the_mass_of_a_substance_may_add_up():
    runs = {"A": dated("TN (kg)", [1] * 91)}
    assert [(3, 0)] in answers(dated("TN (kg)", [31, 29, 31], "MS"), runs=runs)


@pytest.mark.parametrize("names", [("NOx", "NOx-N"), ("SiO2", "Si"), ("TN", "TKN")])
def test_other_forms_of_a_substance_are_asked_about(names):
    assert answers(dated(names[0], [1, 4]), runs={"A": dated(names[1], [2, 5])}) == [[(2, 1)]]


def test_a_surface_value_is_asked_about_at_depth():
    runs = {"A": dated("surface_temp", [2, 5])}
    assert scores(dated("temp", [1, 4], depth=0.5), runs=runs) == [(2, 1)]
    assert [(2, 1)] in answers(dated("temp", [1, 4], depth=9), runs=runs)
