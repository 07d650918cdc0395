"""Ensembles with a file for each member, on simulated data."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scores.probability import crps_for_ensemble

import hydroreport as hr

TIMES = pd.date_range("2020-01-01", periods=40)
OBSERVED = 10 + 4 * np.sin(np.arange(len(TIMES)) / 5)
MEMBERS = OBSERVED + np.random.default_rng(1).normal(size=(4, len(TIMES)))
GAUGE = pd.DataFrame({"date": TIMES, "obs": OBSERVED})


def crps(members):
    forecast = xr.DataArray(members, dims=["member", "time"])
    return float(crps_for_ensemble(forecast, xr.DataArray(OBSERVED, dims="time"), "member"))


def write(folder, name, members=MEMBERS, **columns):
    for number, values in enumerate(members, 1):
        path = folder / name.format(number)
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".nc":
            xr.Dataset({"flow": ("time", values)}, {"time": TIMES}).to_netcdf(path)
        else:
            pd.DataFrame({"date": TIMES, "sim": values, **columns}).to_csv(path, index=False)
    return folder


def crps_by_station(result):
    return result.table.set_index("station")["crps"].to_dict()


@pytest.mark.parametrize(
    "name", ["member_{:02}.csv", "ens{:03}.csv", "realization_{}.nc", "sim_{}.csv", "Q_run{}.csv"]
)
def test_files_that_are_named_after_members_are_members(tmp_path, name):
    result = hr.evaluate(GAUGE, runs={"ens": write(tmp_path, name)}, ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


def test_a_runs_settings_reach_the_members_in_its_files(tmp_path):
    runs = {"ens": write(tmp_path, "member_{}.csv", MEMBERS / 2)}
    result = hr.evaluate(GAUGE, runs=runs, ensemble=True, model_factor={"ens": 2}, models="ens")
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


def test_members_files_may_name_their_stations_in_a_column(tmp_path):
    runs = {"ens": write(tmp_path, "member_{}.csv", station="Weir")}
    result = hr.evaluate(GAUGE.assign(station="Weir"), runs=runs, ensemble=True)
    assert crps_by_station(result) == pytest.approx({"Weir": crps(MEMBERS)})


@pytest.mark.parametrize("name", ["@_member_{}.csv", "member_{}/@.csv"])
def test_the_rest_of_a_name_is_the_station_although_a_file_is_missing(tmp_path, name):
    write(tmp_path, name.replace("@", "Weir"))
    write(tmp_path, name.replace("@", "Mill"), MEMBERS[:3] + 1)
    gauges = pd.concat([GAUGE.assign(station=station) for station in ("Weir", "Mill")])
    runs = {"ens": f"{tmp_path}/**/*.csv"}
    result = hr.evaluate(gauges, runs=runs, ensemble=True)
    expected = {"Weir": crps(MEMBERS), "Mill": crps(MEMBERS[:3] + 1)}
    assert crps_by_station(result) == pytest.approx(expected)
    with pytest.raises(hr.InputError, match="No station of run 'member_4'"):
        hr.evaluate(GAUGE.assign(station="Mill"), runs=runs, ensemble=True)


def test_the_members_of_two_folders_make_one_ensemble(tmp_path):
    runs = {"A": MEMBERS[:2], "B": MEMBERS[2:]}
    runs = {run: write(tmp_path / run, "member_{}.csv", own) for run, own in runs.items()}
    result = hr.evaluate(GAUGE, runs=runs, ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))


@pytest.mark.parametrize("name", ["sim_{}", "Bull Run {}", "Mem {}"])
def test_files_that_are_named_after_stations_stay_stations(tmp_path, name):
    runs = {
        run: write(tmp_path / run, f"{name}.csv", [own, own + 1])
        for run, own in zip("ABCD", MEMBERS, strict=True)
    }
    gauges = pd.concat([GAUGE.assign(station=name.format(number)) for number in (1, 2)])
    expected = {name.format(1): crps(MEMBERS), name.format(2): crps(MEMBERS + 1)}
    assert crps_by_station(hr.evaluate(gauges, runs=runs, ensemble=True)) == pytest.approx(expected)


def test_a_mean_among_the_files_is_left_out_and_a_stranger_is_refused(tmp_path):
    write(write(tmp_path, "ens{}.csv"), "ens_mean.csv", [MEMBERS.mean(axis=0)])
    result = hr.evaluate(GAUGE, runs={"ens": tmp_path}, ensemble=True)
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))
    write(tmp_path, "control.csv", [OBSERVED])
    with pytest.raises(hr.InputError, match=r"'control\.csv' lies among the members"):
        hr.evaluate(GAUGE, runs={"ens": tmp_path}, ensemble=True)


@pytest.mark.parametrize("as_run", [False, True])
@pytest.mark.parametrize("stations", [[""], ["Weir_", "Mill_"]])
def test_members_files_may_hold_their_own_pairs(tmp_path, as_run, stations):
    for rise, station in enumerate(stations):
        write(tmp_path, station + "member_{}.csv", MEMBERS + rise, obs=OBSERVED + rise)
    sides = {"runs": {"ens": tmp_path}} if as_run else {"source": tmp_path}
    result = hr.evaluate(**sides, ensemble=True)
    assert result.table["crps"].tolist() == pytest.approx([crps(MEMBERS)] * len(stations))


def test_a_result_can_be_turned_into_an_ensemble(tmp_path):
    runs = {"ens": write(tmp_path, "member_{}.csv")}
    one = hr.evaluate(GAUGE, runs=runs, stations="member_1")
    result = one.replace(ensemble=True, stations=[])
    assert result.table["crps"].item() == pytest.approx(crps(MEMBERS))
