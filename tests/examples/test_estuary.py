import numpy as np
import pandas as pd
import pytest

from hydroreport.examples import example


@pytest.fixture(scope="module")
def estuary():
    return example("estuary")


def series(table, station, parameter):
    chosen = table[(table["station"] == station) & (table["parameter"] == parameter)]
    return chosen.set_index("time")["value"]


def rmse(estuary, run, station, parameter):
    observed = series(estuary.table, station, parameter).dropna()
    output = series(estuary.runs[run], station, parameter)
    predicted = np.interp(observed.index.asi8, output.index.asi8, output)
    return np.sqrt(np.mean((predicted - observed) ** 2))


def test_observations_are_off_the_runs_clock_and_imperfect(estuary):
    assert (estuary.table["time"].dt.minute != 0).all()
    assert 0 < estuary.table["value"].isna().mean() < 0.01
    gaps = series(estuary.table, "Lower bay", "Salinity").index.diff()
    assert gaps.max() > pd.Timedelta("5D")
    for run in estuary.runs.values():
        assert (run["time"].dt.minute == 0).all()
        assert not run.duplicated(["time", "station", "parameter", "depth"]).any()


@pytest.mark.parametrize("station", ["Lower bay", "Upper reach"])
def test_calibration_mends_tide_and_salinity_but_not_temperature(estuary, station):
    gain = {
        name: rmse(estuary, "Initial", station, name) / rmse(estuary, "Calibrated", station, name)
        for name in ("Tide", "Salinity", "Temperature")
    }
    assert min(gain["Tide"], gain["Salinity"]) > 1.5
    assert gain["Temperature"] == pytest.approx(1, abs=0.1)


def test_tide_and_salt_fall_off_inland(estuary):
    groups = estuary.table.groupby(["parameter", "station"], sort=False)["value"]
    assert groups.std().xs("Tide").is_monotonic_decreasing
    assert groups.mean().xs("Salinity").is_monotonic_decreasing


def test_salinity_stays_between_river_and_sea(estuary):
    for table in (estuary.table, *estuary.runs.values()):
        assert table.loc[table["parameter"] == "Salinity", "value"].dropna().between(0, 35).all()


def test_casts_are_stratified_and_within_the_runs_layers(estuary):
    casts = estuary.table.dropna().groupby("time").filter(lambda cast: len(cast) > 1)
    assert casts["time"].nunique() == 4
    assert casts["depth"].max() < estuary.runs["Initial"]["depth"].max()
    for _, cast in casts.groupby("time"):
        assert cast["value"].iloc[-1] > cast["value"].iloc[0] + 3
