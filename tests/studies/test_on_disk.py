"""Public studies, as their owners keep them, each go to a report in one command.

The expected figures are published, or were computed with pandas.
"""

import shlex

import pandas as pd
import pytest
from click.testing import CliRunner

import hydroreport as hr
from hydroreport.cli import main

# The command's arguments, and then rows of its table: their labels, and their figures.
STUDIES = {
    "vistula": (
        "--run sim1=vistula/sim1 --run sim2=vistula/sim2 --stations-file vistula/stations.csv",
        {"station": 6458010, "station_name": "VISTULA (TCZEW)", "model": "sim2"},
        {"nse": "0.6216"},
    ),
    "gr4j": ("gr4j.csv --warm-up 1992-01-01", {}, {"nse": "0.919"}),
    "oresund": ("oresund", {"station": "Drogden"}, {"n": "8422", "rmse": "0.06876"}),
    "drogden": (
        "drogden/gauge.dfs0 --run MIKE=drogden/model.dfs0 --station Drogden",
        {},
        {"n": "1004", "me": "0.255"},
    ),
    "chesapeake": (
        "chesapeake/observed --run CBOFS=chesapeake/model",
        {"station": "cb0701", "parameter": "Current speed"},
        {"n": "7200", "me": "0.243", "rmse": "0.308"},
    ),
    "ontario": (
        "ontario",
        {"model": "Modeled_vs_Measured_TP_2013_LO_30"},
        {"n": "722", "rmse": "12.809", "mae": "4.112"},
    ),
    "mendota": (
        "mendota/field_data.csv --run GLM=mendota/output.nc",
        {},
        {"n": "407", "rmse": "1.132", "me": "-0.055"},
    ),
    "smooth_pipes": (
        "smooth_pipes.csv --model Colebrook --model Blasius",
        {"model": "Colebrook"},
        {"n": "235"},
    ),
}


@pytest.mark.parametrize("study", STUDIES)
def test_one_command_gives_the_report_and_the_known_figures(
    real_data, tmp_path, monkeypatch, study
):
    arguments, labels, figures = STUDIES[study]
    report, table_file = tmp_path / "report.html", tmp_path / "table.csv"
    command = ["report", *shlex.split(arguments)]
    command += ["--indicators", "me,mae,rmse,nse", "--resamples", "0", "--plots", "none"]
    command += ["-o", str(report), "-o", str(table_file)]
    monkeypatch.chdir(real_data / "studies")
    done = CliRunner().invoke(main, command, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    table = pd.read_csv(table_file)
    for column, label in labels.items():
        table = table[table[column] == label]
        assert str(label) in report.read_text("utf-8") or column == "station"
    assert len(table) == 1
    for column, figure in figures.items():
        decimals = len(figure.partition(".")[2])
        assert f"{table[column].item():.{decimals}f}" == figure


def test_the_oresund_files_state_seven_stations_and_their_places(real_data):
    facts = hr.evaluate(real_data / "studies/oresund").assessment.study.station_facts
    assert len(facts) == 7
    assert all(station.x and station.y for station in facts.values())
