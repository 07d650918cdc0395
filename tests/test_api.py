"""The public functions show their keywords to people, to Jupyter and to mypy."""

import doctest
import inspect
import pydoc
import re
import runpy
import subprocess
import sys
from pathlib import Path

import jedi
import pandas as pd
import pytest

import hydroreport as hr

ROOT = Path(__file__).parents[1]
PAIRS = {"obs": [1, 2, 3], "sim": [2, 3, 4]}
FUNCTIONS = {
    "evaluate": hr.evaluate,
    "replace": hr.Evaluation.replace,
    "pair": hr.pair,
    "read": hr.read,
    "score": hr.score,
    "check": hr.check,
    "Panel": hr.Panel.__init__,
    "register": hr.register,
    "example": hr.example,
}

# mypy must refuse exactly the lines that are marked.
USER_PROGRAM = """
from datetime import date, timedelta
from pathlib import Path
import hydroreport as hr

runs = {"A": Path("a.csv")}
result = hr.evaluate("a.csv", runs=runs, models="A", by=["site", "month"], stations=[7, 8])
hr.evaluate({"obs": [1.0], "sim": [2.0]}, tolerance="5%", templates=Path("house"), seed=None)
hr.evaluate(hr.example("estuary"), tolerance={"Tide": 5}, periods={"dry": (date.today(), None)})
hr.evaluate(hr.pair("a.csv", "b.csv", max_gap=timedelta(hours=2), station_map={7: "XS44"}))
result.replace(source=Path("b.csv"), run_reading={"A": {"sheet": 2}}, indicators="rmse,nse")
hr.read(Path("a.xlsx"), sheet=2, missing=[-999, "n/a"])
hr.Panel(result, title="Tide")
hr.check(Path("table.csv"))
hr.evaluate("a.csv", modles="A")  # refused
hr.evaluate("a.csv", resamples="many")  # refused
hr.evaluate("a.csv", date_order="dym")  # refused
hr.evaluate(5)  # refused
result.replace(indicator="rmse")  # refused
result.replace(periods="2020/2021")  # refused
hr.pair("a.csv", runs, max_gap=2)  # refused
hr.pair("a.csv", 5)  # refused
hr.read("a.csv", models="A")  # refused
hr.score(observed=[1], predicted=[2], indicator="rmse")  # refused
hr.check(5)  # refused
hr.Panel(titel="Tide")  # refused
hr.register("mine", max, idael=0)  # refused
hr.example(1)  # refused
"""


def test_the_generated_keywords_are_current():
    generate = runpy.run_path(str(ROOT / "docs/generate.py"))
    written = generate["KEYWORDS_PATH"].read_text("utf-8")
    assert written == generate["keywords_module"](), "Run `python docs/generate.py`."


def test_mypy_refuses_misspelt_keywords_and_wrong_types():
    pytest.importorskip("mypy")
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent"]
    command += ["--cache-dir=.mypy_cache/user", "-c", USER_PROGRAM]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    refused = {int(line) for line in re.findall(r"^<string>:(\d+): error", output, re.M)}
    lines = enumerate(USER_PROGRAM.splitlines(), start=1)
    assert refused == {number for number, line in lines if line.endswith("# refused")}, output


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_keyword_is_named_and_explained(name):
    function = FUNCTIONS[name]
    terms = re.findall(r"^([\w, ]+) : ", inspect.getdoc(function), re.M)
    explained = set(", ".join(terms).split(", "))
    assert set(inspect.signature(function).parameters) - explained <= {"self"}
    assert "**" not in str(inspect.signature(function))


@pytest.mark.parametrize("function", [hr.evaluate, hr.Panel, hr.evaluate(PAIRS).replace])
@pytest.mark.filterwarnings("ignore:Widget.*is deprecated")  # help() looks at every attribute
def test_help_shows_every_setting(function):
    assert set(inspect.signature(function).parameters) == set(hr.Settings.options())
    assert "The seed of the bootstrap" in pydoc.render_doc(function)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_examples_in_docstrings_run(name, own_indicators):
    examples = doctest.DocTestParser().get_doctest(FUNCTIONS[name].__doc__, {}, name, None, 0)
    examples.globs.update(hr=hr, **{name: FUNCTIONS[name]})
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed


@pytest.mark.parametrize(
    "call", ["hr.evaluate", "hr.pair", "hr.read", "hr.Panel", "result.replace"]
)
def test_jupyter_completes_a_keyword(call):
    names = {"hr": hr, "result": hr.evaluate(PAIRS)}
    completions = jedi.Interpreter(f"{call}(date_o", [names]).complete()  # as IPython calls it
    assert [completion.name for completion in completions] == ["date_order="]


@pytest.mark.parametrize(
    "call",
    [
        lambda **keywords: hr.evaluate(PAIRS, **keywords),
        lambda **keywords: hr.evaluate(PAIRS).replace(**keywords),
        lambda **keywords: hr.pair("a.csv", "b.csv", **keywords),
        lambda **keywords: hr.read("a.csv", **keywords),
        hr.Panel,
    ],
)
def test_an_unknown_keyword_suggests_the_nearest(call):
    with pytest.raises(hr.InputError, match="Did you mean 'separator'"):
        call(seperator=";")


def test_results_show_only_what_the_reference_documents():
    gauge = pd.Series([1.0, 2.0], pd.date_range("2024-01-01", periods=2))
    pairs = hr.pair(gauge, gauge + 1)
    documented = set(re.findall(r"^\| `(\w+)", (ROOT / "docs/api.md").read_text("utf-8"), re.M))
    for result in pairs, hr.evaluate(pairs):
        assert {name for name in dir(result) if not name.startswith("_")} <= documented


def test_score_imports_no_large_library():
    program = "import sys, hydroreport as hr; hr.score(observed=[1, 2], predicted=[2, 3])"
    program += "; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pandas", "jinja2", "matplotlib", "ipywidgets"} & set(imported)
