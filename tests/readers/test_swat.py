"""SWAT and SWAT+ outputs. The files are simulated, in the formats of the models' Fortran."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.readers import Upload, loading, reading_of

TITLES = "  FLOW_INcms FLOW_OUTcms  SED_INtons SED_OUTtonsSEDCONCmg/kg    NO3_INkg   NO3_OUTkg"
DAYS = pd.date_range("2003-12-30", "2005-01-02")


def rch(steps, keys="   MON", end="\n"):
    """Reach r's outflow on step s is 1000 r + s, its inflow half of it, its loads multiples."""
    lines = ["1", "    SWAT VER 2012", "", f"       RCH      GIS{keys}     AREAkm2{TITLES}"]
    for count, step in enumerate(steps):
        for reach in (1, 2, 3):
            flow = 1000 * reach + count
            values = 50, flow / 2, flow, 0, flow * 2, 7, 0, flow * 3
            cells = "".join(f"{value:12.4E}" for value in values)
            lines.append(f"REACH {reach:4} {0:8} {step:>5}{cells}{reach:6}")
    return (end.join(lines) + end).encode()


def cio(**changes):
    values = {"NBYR": 3, "IYR": 2003, "IDAF": 364, "IDAL": 2, "IPRINT": 1, "NYSKIP": 0} | changes
    return "".join(f"{value:16}    | {name} : text\n" for name, value in values.items()).encode()


def gauge(**columns):
    return pd.DataFrame({"date": DAYS[:5], **columns})


@pytest.fixture
def output(tmp_path):
    (tmp_path / "file.cio").write_bytes(cio())
    (tmp_path / "output.rch").write_bytes(rch(DAYS.day_of_year))
    return tmp_path / "output.rch"


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(loading, "LARGE_OUTPUT_BYTES", 0)


def test_days_are_dated_by_file_cio_and_rows_are_conserved(output):
    table = hr.read(output, stations=3, parameters="flow")
    assert table["time"].tolist() == DAYS.tolist()
    assert table["value"].tolist() == list(range(3000, 3000 + len(DAYS)))
    assert table.iloc[0, 2:].tolist() == ["3", "FLOW_OUT", "m³/s", "daily mean"]
    skipped = {entry.outcome: entry.count for entry in reading_of(table).skipped}
    assert skipped == {"not data": 3, "excluded": 2 * len(DAYS)}


@pytest.mark.parametrize("base", ["2004-01-01", "2003-12-31"])
def test_without_file_cio_the_first_date_is_asked_for(base):
    with pytest.raises(hr.InputError, match="base_date"):
        hr.read(rch(range(1, 20)))
    assert hr.read(rch(range(1, 20)), base_date=base)["time"][0] == pd.Timestamp("2004-01-01")


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"IYR": 2002}, "366 days"), ({"IDAF": 1}, "another run"), ({"ILOG": 1}, "logarithms")],
)
def test_a_file_cio_that_would_give_wrong_values_is_refused(output, changes, words):
    output.with_name("file.cio").write_bytes(cio(**changes))
    with pytest.raises(hr.InputError, match=words):
        hr.read(output)


@pytest.mark.parametrize(
    ("steps", "keys", "times", "statistic"),
    [
        ([11, 12, 2003, 1, 2004, "2.0"], "   MON", ["2003-11", "2003-12", "2004-01"], "monthly"),
        ([12, 2003, "1.0"], "  MO DA   YR", ["2003-12"], "monthly"),
        ([2003, 2004, "2.0"], "   MON", ["2003", "2004"], "yearly"),
        ([" 2 29 2004 ", " 3  1 2004 "], "  MO DA   YR", ["2004-02-29", "2004-03-01"], "daily"),
    ],
)
def test_rows_that_state_their_years_need_no_file_cio(steps, keys, times, statistic):
    table = hr.read(rch(steps, keys, "\r\n"), stations=1, parameters="SED_OUT")
    assert table["time"].tolist() == list(map(pd.Timestamp, times))
    assert set(table["statistic"]) == {f"{statistic} sum"}
    assert len(table) + sum(e.count for e in reading_of(table).skipped) == 3 + 3 * len(steps)


def test_a_year_that_the_run_covers_in_part_is_left_out(output):
    output.write_bytes(rch([2003, 2004, 2005, "1.0"]))
    assert set(hr.read(output)["time"].dt.year) == {2004}


def test_overflows_tiny_numbers_and_a_cut_row():
    text = rch([2003, 2004]).replace(b"  5.0000E+02  1.0000E+03", b"*" * 24)
    text = text.replace(b"1.0010E+03", b"0.1000-100")[:-20]
    values = hr.read(text, parameters="FLOW_OUT")["value"].tolist()
    assert values == [np.inf, 2000, 3000, pytest.approx(1e-101, abs=0), 2001]


@pytest.mark.usefixtures("any_size")
@pytest.mark.parametrize(
    ("columns", "settings", "factor"),
    [
        ({"station": 3, "flow": 1.0}, {}, 1),
        ({"station": "3", "parameter": "Discharge", "value": 1.0}, {}, 1),
        ({"flow": 1.0}, {"stations": 3}, 1),
        ({"3: Q": 1.0}, {}, 1),
        ({"station": "Bridge", "Q": 1.0}, {"station_map": {"Bridge": "3"}}, 1),
        ({"station": 3, "flow": 1.0}, {"parameter_map": {"flow": "FLOW_IN"}}, 0.5),
        ({"station": 3, "Sediment (kg)": 1.0}, {}, 2000),
        ({"station": 3, "Sediment load (tonnes)": 1.0}, {}, 2),
        ({"station": 3, "NO3-N load (kg)": 1.0}, {}, 3),
    ],
)
def test_a_gauge_meets_what_leaves_its_reach(output, columns, settings, factor):
    pairs = hr.pair(gauge(**columns), {"A": output}, **settings).to_frame()
    assert pairs["A"].tolist() == pytest.approx(factor * np.arange(3000, 3005))


@pytest.mark.usefixtures("any_size")
def test_another_station_can_be_selected_later(output):
    with pytest.raises(hr.InputError, match="station"):
        hr.pair(gauge(flow=1.0), output)
    first = hr.evaluate(gauge(flow=2.0), runs=output, stations=3, indicators=["mae"])
    assert first.table["mae"].tolist() == [3000]
    assert hr.evaluate(first, stations=1).table["mae"].tolist() == [1000]


@pytest.mark.usefixtures("any_size")
@pytest.mark.parametrize("column", ["NO3 (mg/L)", "DO (mg/L)", "NO3 (kg)", "TP (kg)"])
def test_a_fitting_unit_does_not_pair_another_substance(output, column):
    with pytest.raises(hr.InputError, match="parameter"):
        hr.pair(gauge(station=3, **{column: 1.0}), output)


def test_a_large_output_s_other_reaches_are_excluded(output, monkeypatch):
    monkeypatch.setattr(loading, "LARGE_OUTPUT_BYTES", 0)
    ledger = hr.evaluate(gauge(station=3, flow=2.0), runs=output).file_ledger
    rows = ledger[ledger["file"] == "output.rch"].groupby("outcome")["rows"].sum().to_dict()
    assert rows == {"used": 5, "left out": len(DAYS) - 5, "excluded": 2 * len(DAYS), "not data": 3}


def test_only_the_reach_of_a_lone_file_s_name_is_read(output, monkeypatch):
    monkeypatch.setattr(loading, "LARGE_OUTPUT_BYTES", 0)
    output.write_bytes(output.read_bytes().replace(b"REACH    3", b"REACH 3003"))
    gauge(flow=2.0).to_csv(output.with_name("3003.csv"), index=False)
    result = hr.evaluate(output.with_name("3003.csv"), runs=output, indicators=["mae"])
    assert result.table["mae"].tolist() == [3000]
    assert result.file_ledger.groupby("outcome")["rows"].sum()["excluded"] == 2 * len(DAYS)


def test_a_changed_file_cio_is_seen_and_never_overwritten(output):
    observed, control = gauge(station=3, flow=2.0), output.with_name("file.cio")
    result = hr.evaluate(observed, runs=output, indicators=["mae"])
    assert result.table["mae"].tolist() == [3000]
    control.with_name("link.csv").hardlink_to(control)
    with pytest.raises(hr.InputError):
        result.report(control.with_name("link.csv"))
    assert control.read_bytes() == cio()
    control.write_bytes(cio(IYR=2002))
    with pytest.raises(hr.InputError, match="366 days"):
        hr.pair(observed, output)
    with pytest.raises(hr.InputError, match="366 days"):
        _ = hr.evaluate(result).table


def test_a_folder_or_two_uploads_are_one_run(output):
    output.with_name("000010001.hru").write_text("1,2\n3,4\n")
    uploads = [Upload("file.cio", cio()), Upload("output.rch", output.read_bytes())]
    runs = {"A": output.parent, "B": uploads}
    pairs = hr.pair(gauge(station=2, flow=1.0), runs).to_frame()
    assert pairs["A"].tolist() == pairs["B"].tolist() == list(range(2000, 2005))


@pytest.mark.parametrize("separator", ["", ","])
def test_swat_plus_months_start_on_their_first_day(separator):
    rows = [
        [
            "jday",
            "mon",
            "day",
            "yr",
            "unit",
            "gis_id",
            "name",
            "flo_stor",
            "null",
            "flo_in",
            "flo_out",
            "sed_out",
        ],
        [*[""] * 7, "m^3", "", "m^3/s", "m^3/s", "tons"],
        [31, 1, 31, 2004, 1, 3, "cha3", 9, 0, 1, 2, 5],
        [60, 2, 29, 2004, 1, 3, "cha3", 9, 0, 3, 4, 6],
    ]
    text = "SWAT+\n" + "".join(separator.join(f"{c:>15}" for c in row) + "\n" for row in rows)
    table = hr.read(text, stations=3, parameters=["Discharge", "sediment"])
    assert table["time"].astype(str).tolist() == ["2004-01-01", "2004-02-01"] * 2
    assert table["value"].tolist() == [2, 4, 5, 6]
    assert table["statistic"].tolist() == ["monthly mean"] * 2 + ["monthly sum"] * 2


def test_any_long_table_can_be_read_in_part():
    text = "station,value\nA,1\nB,2\n"
    assert hr.read(text, stations="b")["value"].tolist() == [2]
    with pytest.raises(hr.InputError, match="Unknown"):
        hr.read(text, stations="C")


def test_real_outputs(real_data):
    flows = hr.read(real_data / "formats/swat/output.rch", stations=3, parameters="FLOW_OUT")
    assert flows["time"].tolist() == pd.date_range("1990", periods=144, freq="MS").tolist()
    assert flows["value"][:141].mean() == pytest.approx(8.1323, abs=5e-5)
    flows = hr.read(real_data / "formats/swatplus_channel_sd_day.txt", parameters="flo_out")
    assert flows["value"].mean() == pytest.approx(0.372784, abs=5e-7)
