"""What a file or an object states is honoured, wherever it states it. All data are invented."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

DAYS = pd.date_range("2020-01-01", periods=3, name="time")
FLOWS = np.array([1.0, 2, 3])
ROWS = "2020-01-01,1\n2020-01-02,2\n2020-01-03,3\n"
LITRES = {"A": pd.Series(1000 * FLOWS, DAYS, name="flow (L/s)")}
PERFECT = (3, pytest.approx(0, abs=1e-9))


def scored(source, **options):
    table = hr.evaluate(source, indicators=["rmse"], **options).table
    assert len(table) == 1
    return table["n"][0], table["rmse"][0]


@pytest.mark.parametrize(
    "head",
    [
        "dataType,name,Gauged flow\ndataType,units,m3/s\ndate,flow",
        "#ts_unitname,cubic meter per second\n#ts_unitsymbol,cumec\n#date,value",
        "# Discharge (m3/s)\ndate,value",
        "Daily mean flow in m3/s\ndate,flow",
        "# All values in m3/s\n# Data in UTC\ndate,flow",
        '# Station: X; unit: "m3/s"\ndate,flow',
        "# Area (km2): 55\n# Elevation units: ft\n# Mean flow (cfs): 70\n#Unit m3/s\ndate,flow",
        "Level (m) and flow (m3/s)\nFlow at site (S)\nFlow (obs/sim)\ndate,flow",
        "Afvoer in m3/s\ndate,value",
        ",m3/s\ndate,flow",
        "date,Flow (daily mean m3/s)",
        "date,Flow (in m3/s)",
        "date,Flow {m3/s}",
        "date,Q m3 s-1",
        "date,Q.m3.s.",
        "date,Q_m3_per_s",
        "date,FlowCMS",
        "date,Flow cubic metres per second",
    ],
)
def test_a_unit_in_or_above_the_header(head):
    assert scored(f"{head}\n{ROWS}", runs=LITRES) == PERFECT


def test_a_title_gives_no_unit_to_another_quantity():
    table = hr.read("Flow in cfs\ndate,Q,stage\n2020-01-01,1.5,2.5\n")
    assert table.attrs["reading"].units == {"Q": "cfs"}


@pytest.mark.parametrize(
    "text",
    [
        "Site:;A\nDatum:\n since:;height:\n01.01.1952;140,48\nUnit:;m³/s\nValues:\n"
        "2020-01-01;1\n2020-01-02;2\n2020-01-03;3\n",
        "# Format: YYYY-MM-DD; YYYY-MM; MM\n# Unit: m³/s\n# DATA\nYYYY-MM-DD;hh:mm;Original\n"
        "2020-01-01;--:--;1\n2020-01-02;--:--;2\n2020-01-03;--:--;3\n",
        "date,mean,Station: 7,River: A,Flow in m3/s\n" + ROWS,
        "# Unit: m3/s\n#RUN 20160217/0808\n#KEY 1.2.3 -9 3.1.0 -9 -9 1440 0 DAY\n"
        "20200101/0000 1\n20200102/0000 2\n20200103/0000 3\n",
    ],
)
def test_details_are_not_taken_for_the_header(text):
    assert scored(text, runs=LITRES) == PERFECT


@pytest.mark.parametrize("types", ["", "5s\t15s\t20d\t14n\n"])
@pytest.mark.parametrize("separator", "\t,;")
def test_an_rdb_file_saved_again(separator, types):
    text = "#  11  00060  00003  Discharge, cubic feet per second (Mean)\n"
    text += "agency_cd\tsite_no\tdatetime\t11_00060_00003\n" + types
    text += "".join(f"USGS\t01\t2020-01-0{day}\t{day / 0.3048**3}\n" for day in (1, 2, 3))
    assert scored(text.replace("\t", separator), runs=LITRES) == PERFECT


def test_a_chance_sum_that_the_model_repeats_is_data():
    rows = "".join(f"{feet},{feet * 0.3048}\n" for feet in (10, 20, 30))
    assert scored("obs (ft),sim (m)\n" + rows) == PERFECT


@pytest.mark.parametrize("code", ["-1.000", "-2", "-9", "-1000"])
def test_a_recurring_lone_negative_is_asked_about(code):
    text = f"obs,sim\n1.1,1.1\n{code},1\n1.3,1.3\n{code},1\n1.2,1.2\n"
    with pytest.raises(hr.InputError) as refusal:
        scored(text)
    as_code, as_value = refusal.value.choices
    assert scored(text, missing=as_code.value) == PERFECT
    assert scored(text, missing=as_value.value)[0] == 5


def test_a_lone_negative_is_judged_in_its_own_series():
    levels = "".join(f"level,{level},0\n" for level in (-0.5, -1, -1, 0.2))
    flows = "".join(f"flow,{flow},5\n" for flow in (5.1, -1, 5.2, -1, 5.3))
    with pytest.raises(hr.InputError, match="Row 7"):
        scored("parameter,obs,sim\n" + levels + flows)


def test_a_frost_is_no_code():
    assert scored("obs,sim\n-1,-1\n0,0\n-1,-1\n1,1\n2,2\n") == (5, 0)


def test_a_stated_code_is_missing_but_a_count_is_no_code():
    rows = "obs,sim\n1,1\n-5,2\n-3,-3\n2,2\n"
    assert scored("# Missing value: -5\n# Missing values: 1\n" + rows) == PERFECT


@pytest.mark.parametrize(
    "times",
    [
        {"year": 2020, "month": 1, "day": [1, 2, 3]},
        {"year": 2020, "doy": [1, 2, 3]},
        {"year": [2020, 2021, 2022]},
        {"date": ["2020-01-01", "2020-01-02", "2020-01-03"], "time": "06:00"},
        {"time (UTC)": DAYS},
    ],
)
def test_a_frame_has_the_times_of_the_same_file(times):
    frame = pd.DataFrame(times | {"flow": FLOWS})
    from_file = hr.read(frame.to_csv(index=False))
    assert hr.read(frame).iloc[:, 0].tolist() == from_file.iloc[:, 0].tolist()
    assert hr.read(frame).attrs["reading"].time_steps == from_file.attrs["reading"].time_steps


def test_units_of_quantities_and_attributes():
    unit = pytest.importorskip("pint").UnitRegistry()
    xarray = pytest.importorskip("xarray")
    observed, predicted = FLOWS * unit("m^3/s"), 1000 * FLOWS * unit("L/s")
    arrays = [xarray.DataArray(side, {"time": DAYS}) for side in (observed, predicted)]
    series = pd.Series(FLOWS, DAYS)
    series.attrs["units"] = "m3 s-1"
    assert scored({"obs": observed, "sim": predicted}) == PERFECT
    assert scored(pd.DataFrame({"obs": list(observed), "sim": list(predicted)})) == PERFECT
    assert scored(hr.pair(arrays[0], {"A": arrays[1]})) == PERFECT
    assert scored(series, runs=LITRES) == PERFECT


def test_a_frame_can_be_scored_by_the_hour_that_joined_its_dates():
    frame = pd.DataFrame({"date": DAYS, "hour": [6, 6, 7], "obs": FLOWS, "sim": FLOWS})
    assert hr.evaluate(frame, by=["hour"]).table["n"].tolist() == [2, 1]
