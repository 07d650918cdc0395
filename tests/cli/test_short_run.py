"""What a command skips to be quick changes nothing that it gives."""

import subprocess
import sys

import hydroreport as hr

WITH_EXIT_HANDLER = """
import atexit, sys
from hydroreport.cli.short_run import run_and_end

def command():
    atexit.register(print, "cleaned up", end="")
    sys.exit(1)

run_and_end(command)
"""


def test_the_command_writes_the_report_that_python_writes(tmp_path):
    options = ["--example", "friction", "--date", "2024-01-01", "-o", "shell.html"]
    command = [sys.executable, "-m", "hydroreport", "report", *options]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    hr.evaluate(example="friction", date="2024-01-01").report(tmp_path / "python.html")
    assert (tmp_path / "shell.html").read_bytes() == (tmp_path / "python.html").read_bytes()


def test_the_end_keeps_the_status_the_exit_handlers_and_unwritten_output():
    command = [sys.executable, "-E", "-c", WITH_EXIT_HANDLER]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "cleaned up", "")
