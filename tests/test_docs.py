"""The manual's examples run, its links lead somewhere and its generated tables are current."""

import re
import runpy
import shlex
from datetime import timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

import hydroreport as hr
from hydroreport.cli import main
from hydroreport.figure_types import FIGURES
from hydroreport.settings.project import parse_project

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"), re.S | re.M)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch, own_indicators):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page):
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), names)
    assert len(names) > 1


def test_the_first_commands_run():
    estuary = hr.example("estuary")
    sides = estuary.table, *estuary.runs.values()
    for name, side in zip(("gauges.csv", "run12.csv", "run13.csv"), sides, strict=True):
        # The example's two months, moved to either side of New Year 2024.
        side.assign(time=side["time"] - timedelta(days=91)).to_csv(name, index=False)
    Path("pairs.csv").write_text("station,obs,sim,Q,A,B\nx,1,2,1,2,1\nx,2,3,2,3,2\ny,4,4,4,5,3\n")
    lines = "".join(blocks("getting-started.md", "sh")).replace("\\\n", "").splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("hydroreport")]
    assert len(commands) == 5
    for command in commands:
        done = CliRunner().invoke(main, [*command, "--plots", "rec"], catch_exceptions=False)
        assert done.exit_code == 0, done.output


def test_every_figure_is_in_the_manual():
    text = PAGES["figures.md"].read_text("utf-8")
    assert [key for key in FIGURES if f"| `{key}` |" not in text] == []


def test_the_project_file_shown_is_valid():
    (shown,) = blocks("project-file.md", "toml")
    assert list(parse_project(shown.encode()).runs) == ["Run 12", "Run 13"]


@pytest.mark.parametrize("page", PAGES)
def test_links_and_generated_tables(page):
    text = PAGES[page].read_text("utf-8")
    assert runpy.run_path(str(ROOT / "docs/generate.py"))["refreshed"](text) == text
    prose = re.sub(r"```.*?```|`.*?`", "", text, flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
