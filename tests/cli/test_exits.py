import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from hydroreport.cli import commands, main


@pytest.mark.parametrize(
    ("error", "status"),
    [(KeyError(), 3), (EOFError(), 3), (OSError(), 3), (KeyboardInterrupt(), 130)],
)
def test_a_crash_and_an_interruption_have_their_own_status(monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(commands, "_evaluated", fail)
    done = CliRunner().invoke(main, ["table", "a.csv"])
    assert done.exit_code == status
    assert ("Traceback" in done.stderr) == (status == 3)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("argument", ["indicators", "--help"])
def test_output_that_cannot_be_written_is_an_error(argument):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "hydroreport", argument]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "Error: Cannot write the output: No space left on device.\n"
