import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import hydroreport as hr
from hydroreport.cli import main


def run(line):
    arguments = line.split() if isinstance(line, str) else line
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("site,obs,sim\nx,1,2\nx,2,3\nx,3,4\ny,5,5\ny,5,7\n")
    (tmp_path / "empty.csv").write_text("obs,sim\n1,\n,2\n")
    return tmp_path


def test_json_has_rows_composite_and_flags():
    content = json.loads(run("table a.csv --by site --indicators nse,r2 --format json").stdout)
    assert content["rows"] == [
        {"site": "x", "model": "sim", "n": 3, "nse": -0.5, "r2": pytest.approx(1)},
        {"site": "y", "model": "sim", "n": 2, "nse": None, "r2": None},
    ]
    assert content["composite"][0]["nse"] == pytest.approx(1 - 7 / 12.8)
    first = content["flags"][0]
    assert (first["code"], first["level"]) == ("no-difference-indicator", "warning")


def test_csv_stays_plain_and_the_warning_goes_beside_it():
    done = run("table a.csv --by site --indicators nse --format csv")
    assert pd.read_csv(io.StringIO(done.stdout))["nse"][0] == -0.5
    assert "no-difference-indicator" in done.stderr


@pytest.mark.parametrize("command", ["table", "report"])
def test_the_warning_is_printed(command):
    done = run(f"{command} a.csv --indicators nse --plots none")
    assert done.exit_code == 0
    assert "no-difference-indicator" in done.stdout
    assert "no-graphical-analysis" in done.stdout


def test_the_example_needs_nothing_else(folder):
    done = subprocess.run(
        [sys.executable, "-m", "hydroreport", "report", "--example", "friction"],
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Shaikh" in (folder / "report.html").read_text(encoding="utf-8")


def test_a_project_redoes_the_report_after_a_new_run(folder):
    (folder / "g.csv").write_text("time,Q\n2020-01-01 00:15,1\n2020-01-01 00:45,3\n")
    (folder / "m.csv").write_text("time,Q\n2020-01-01 00:00,0\n2020-01-01 01:00,4\n")
    line = "report g.csv --run A=m.csv --period p=2020/2020 --require mae<=0.5 --save s/study.toml"
    assert run(f"{line} -o r.txt").exit_code == 0
    (folder / "m.csv").write_text("time,Q\n2020-01-01 00:00,1\n2020-01-01 01:00,5\n")
    assert run("report s/study.toml -o r.txt").exit_code == 1
    assert "not met" in (folder / "r.txt").read_text(encoding="utf-8").lower()


@pytest.mark.parametrize(("rule", "status"), [("mae<=1", 0), ("mae<1", 1), ("nse>-9", 1)])
def test_requirements_set_the_exit_status(rule, status):
    assert run(f"table a.csv --by site --require {rule}").exit_code == status


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("table nowhere.csv", "nowhere.csv"),
        ("table a.csv --observed ob", "Did you mean 'obs'"),
        ("table a.csv --indicators rsme", "Did you mean 'rmse'"),
        ("table empty.csv", "no usable pairs"),
        ("table a.csv --run b.csv", "NAME=FILE"),
        ("table a.csv --tolerance 5 --tolerance 6", "given twice"),
        ("report a.csv -o a.csv", "one of the inputs"),
        ("report a.csv -o r.xyz", "xyz"),
        ("report", "no data"),
        ("check nowhere.csv", "nowhere.csv"),
        ("indicators srmse", "ambiguous"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(line, message):
    done = run(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_indicators_lists_and_explains_the_catalogue():
    listed = run("indicators").stdout
    assert all(f"  {indicator.key} " in listed for indicator in hr.catalogue())
    assert "Legates" in run("indicators COE").stdout
    assert "srmse_range" in run("indicators efdc").stdout


def test_help_offers_every_setting():
    page = run("report --help").stdout
    assert page.count("\n  --") >= len(hr.Settings.options()) - 1
    assert "--max-gap" in page


def test_check_reviews_a_published_table(folder):
    (folder / "t.csv").write_text("model,MAE,RMSE\nA,2.00,1.00\n")
    flags = json.loads(run("check t.csv --format json").stdout)["flags"]
    assert [flag["code"] for flag in flags] == ["impossible-values"]


def test_a_refused_project_name_leaves_every_file_as_it_was(folder):
    (folder / "p.toml").write_text("# ours\nsource = 'a.csv'\n")
    for name in ("a.csv", "p.toml"):
        assert run(f"report p.toml -o r.txt --save {name}").exit_code == 2
    assert not (folder / "r.txt").exists()
    assert "# ours" in (folder / "p.toml").read_text()


def test_a_name_may_begin_with_a_tilde(folder):
    (folder / "a.csv").rename("~old-a.csv")
    assert run("report ~old-a.csv -o ~old-r.txt").exit_code == 0
    assert (folder / "~old-r.txt").exists()


def test_output_is_utf8_whatever_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    line = [sys.executable, "-m", "hydroreport", "indicators", "delta95"]
    assert "δ95" in subprocess.check_output(line, encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
@pytest.mark.parametrize(("rule", "status"), [("mae<9", 0), ("mae<0.1", 1)])
def test_a_closed_pipe_does_not_change_the_exit_status(rule, status):
    line = [sys.executable, "-m", "hydroreport", "table", "a.csv", "--require", rule]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)
