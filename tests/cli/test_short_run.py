"""What a command skips to be quick changes nothing that it gives."""

import subprocess
import sys
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

import hydroreport as hr

WITH_EXIT_HANDLER = """
import atexit, sys
from hydroreport.cli.short_run import run_and_end

def command():
    atexit.register(print, "cleaned up", end="")
    sys.exit(1)

run_and_end(command)
"""


def run(folder, *arguments):
    command = [sys.executable, "-m", "hydroreport", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def files_in(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("example", "names"),
    [("friction", ["r.html", "r.md", "r.docx", "r.zip", "r.svg"]), ("estuary", ["r.html"])],
)
def test_the_command_writes_the_reports_that_python_writes(tmp_path, example, names):
    outputs = [f"--output=shell/{name}" for name in names]
    run(tmp_path, "report", "--example", example, "--date", "2024-01-01", *outputs)
    result = hr.evaluate(example=example, date="2024-01-01")
    result.write(*(tmp_path / "python" / name for name in names))
    assert files_in(tmp_path / "shell") == files_in(tmp_path / "python")


def test_a_figure_that_cannot_be_drawn_is_refused_with_its_cause(tmp_path):
    (tmp_path / "huge.csv").write_text("obs,sim\n1e305,2e305\n2e305,3e305\n4e305,4e305\n")
    done = run(tmp_path, "report", "huge.csv")
    assert done.returncode == 2
    assert done.stderr.startswith("Error: A figure cannot show values of the size 4×10³⁰⁵.")
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("run_file", ["run.csv", "run.parquet"])
def test_text_and_parquet_give_the_same_table(tmp_path, run_file):
    rows = {"station": ["Łąka", "Łąka", "B", "B"], "date": ["2020-01-01", "2020-01-02"] * 2}
    pd.DataFrame(rows | {"flow": [1, 2, 3, 4]}).to_csv(tmp_path / "gauges.csv", index=False)
    model = pd.DataFrame(rows | {"flow": [2, 3, 5, 6]}).convert_dtypes(dtype_backend="pyarrow")
    model.to_csv(tmp_path / "run.csv", index=False)
    model.to_parquet(tmp_path / "run.parquet")
    options = ["--run", f"A={run_file}", "--indicators", "me", "--format", "csv"]
    table = pd.read_csv(StringIO(run(tmp_path, "table", "gauges.csv", *options).stdout))
    assert dict(zip(table["station"], table["me"], strict=True)) == {"Łąka": 1, "B": 2}


def test_the_end_keeps_the_status_the_exit_handlers_and_unwritten_output():
    command = [sys.executable, "-E", "-c", WITH_EXIT_HANDLER]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "cleaned up", "")
