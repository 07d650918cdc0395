import shlex

import pytest
from click.testing import CliRunner

from hydroreport.cli import commands, main
from hydroreport.cli.options import given_settings, shell_option
from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.settings import Settings


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("date_order", "dmy"),
        ("separator", ";"),
        ("header_row", 0),
        ("by", []),
        ("by", ["site name", "month"]),
        ("missing", []),
        ("missing", [-1, "n/a"]),
        ("models", ["it's $A"]),
        ("model_unit", {"Run 1": "cfs", "*": "m3/s"}),
        ("directions", False),
        ("run_reading", {"v1.2": {"date_order": "dmy", "missing": [-1, 99]}}),
        ("run_reading", {"*": {"missing": []}}),
    ],
)
def test_a_named_option_can_be_pasted(setting, value):
    context = commands.table.make_context("table", shlex.split(shell_option(setting, value)))
    del context.params["style"]
    assert Settings.of(given_settings(context.params)) == Settings.of({setting: value})


def test_a_refusal_names_the_shells_options(monkeypatch):
    def refuse(*_):
        choice = Choice(Message("infinite-value"), "date_order", "dmy")
        raise InputError(Message("infinite-value"), [choice]).in_run("A", ["date_order"])

    monkeypatch.setattr(commands, "_evaluated", refuse)
    done = CliRunner().invoke(main, ["table", "a.csv"])
    assert done.exit_code == 2
    assert done.stderr.endswith(": --run-reading A.date_order=dmy\n")
    assert shell_option("station_map", {"Pier": ...}) == "--station-map Pier=..."
