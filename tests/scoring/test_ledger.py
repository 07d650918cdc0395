"""Every observation, and every row of every file, is accounted for. The data are simulated."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.cli.json_output import result_json


def totals(table, count):
    return table.groupby("outcome")[count].sum().to_dict()


@pytest.fixture
def study(tmp_path):
    """A year of daily flows with 12 blanks, and a monthly run that goes on for two more months."""
    days = pd.date_range("2021-01-01", periods=365)
    gauge = pd.DataFrame({"date": days, "flow": 10 + np.arange(365) / 10})
    gauge.loc[days.day == 10, "flow"] = np.nan
    months = pd.date_range("2021-01-01", periods=14, freq="MS")
    run = pd.DataFrame({"date": months, "flow": 10 + 3 * np.arange(14.0)})
    for name, frame in (("gauge", gauge), ("run", run)):
        (tmp_path / f"{name}.csv").write_text("# Simulated\n" + frame.to_csv(index=False))
    runs = {"A": tmp_path / "run.csv"}
    return hr.evaluate(tmp_path / "gauge.csv", runs=runs, model_statistic="monthly mean")


def test_days_against_a_monthly_run_are_counted_as_days(study):
    assert study.table["n"].tolist() == [12]
    assert totals(study.ledger, "count") == {"used": 353, "left out": 12, "not data": 2}
    skipped = study.ledger.query("outcome == 'not data'")
    assert skipped[["file", "model"]].to_numpy().tolist() == [["gauge.csv", ""], ["run.csv", "A"]]
    (flag,) = (flag for flag in study.flags if flag.code == "left-out-pairs")
    assert "12 of 365 observations" in flag.message


def test_each_files_rows_add_up(study):
    by_file = {name: totals(rows, "rows") for name, rows in study.file_ledger.groupby("file")}
    assert by_file == {
        "gauge.csv": {"used": 353, "left out": 12, "not data": 1},
        "run.csv": {"used": 12, "left out": 2, "not data": 1},
    }


def test_a_run_that_is_not_selected_is_excluded(study, tmp_path):
    runs = dict.fromkeys("AB", tmp_path / "run.csv")
    rows = study.replace(runs=runs, models="A").file_ledger.query("file == 'run.csv (B)'")
    assert totals(rows, "rows") == {"excluded": 14, "not data": 1}


def test_a_row_of_a_wide_table_is_used_if_any_of_its_values_is():
    text = "DO_obs,DO_sim,NO3_obs,NO3_sim\n1,1,2,2\n,2,3,3\n,3,,4\n4,4,5,5\n"
    result = hr.evaluate(hr.read(text))
    assert totals(result.ledger, "count") == {"used": 5, "left out": 3}
    assert totals(result.file_ledger, "rows") == {"used": 3, "left out": 1}


def test_the_exports_have_the_rows_of_the_files(study, tmp_path):
    assert json.loads(result_json(study))["file_ledger"] == study.file_ledger.to_dict("records")
    assert "each row of the files" in study.report(tmp_path / "r.txt").read_text(encoding="utf-8")
    sheet = pd.read_excel(study.report(tmp_path / "r.xlsx"), "File rows")
    assert sheet["rows"].sum() == 366 + 15
    with zipfile.ZipFile(study.report(tmp_path / "r.zip")) as archive:
        assert any("file-rows" in name for name in archive.namelist())
