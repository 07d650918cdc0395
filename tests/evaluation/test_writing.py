"""Nothing is replaced but the file that was named, or what hydroreport wrote beside it."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import hydroreport as hr

PAIRS = "obs,sim\n1,2\n2,3\n4,4\n"
QUICK = {"resamples": 0, "plots": ["one_to_one", "rec"]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.csv").write_text(PAIRS)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(code, write):
    before = contents()
    with pytest.raises(hr.InputError) as refusal:
        write()
    assert refusal.value.message.code == code
    assert contents() == before


def test_an_input_is_safe_under_any_spelling():
    result = hr.evaluate("p.csv", **QUICK)
    assert_refused("output-is-input", lambda: result.write("a.txt", "new/../p.csv"))


def test_a_projects_files_are_safe_though_an_option_replaces_them():
    for name in ("gauge", "a", "b"):
        Path(f"{name}.csv").write_text("time,Q\n2020-01-01,1\n2020-01-02,2\n")
    Path("s.toml").write_text("source = 'gauge.csv'\nruns = {B = 'b.csv'}")
    result = hr.evaluate("s.toml", runs={"A": "a.csv"}, **QUICK)
    assert_refused("output-is-input", lambda: result.report("b.csv"))


def test_templates_are_safe_and_reports_may_lie_among_them():
    Image.new("RGB", (9, 9)).save("logo.png")
    result = hr.evaluate("p.csv", templates=".", plots="rec", resamples=0)
    assert_refused("output-is-input", lambda: result.report("logo.png"))
    assert result.report("a.txt") == result.report("a.txt")


@pytest.mark.parametrize("name", ["site.csv", "site.png", "site.svg", "site.md"])
def test_a_file_beside_the_report_is_replaced_only_if_we_wrote_it(name):
    result = hr.evaluate("p.csv", **QUICK)
    beside = result.write(name)[-1]
    before = beside.read_bytes()
    Path("p.csv").write_text("obs,sim\n1,5\n0,3\n4,1\n")
    result.replace(indicators="r2").write(name)
    assert beside.read_bytes() != before
    beside.write_bytes(before[:9] + b"edited" + before[9:])
    assert_refused("output-beside-is-foreign", lambda: result.write(name))


def test_marked_figures_are_sound_files():
    result = hr.evaluate("p.csv", plots="rec", resamples=0)
    with Image.open(result.report("a.png")) as image:
        assert image.text["Software"].startswith("hydroreport")
    assert ElementTree.parse(result.report("a.svg")).getroot().tag.endswith("svg")


@pytest.mark.parametrize("text", ["[project]\nname = 'x'", "# notes", "title = 'blog'", "not toml"])
def test_a_project_replaces_only_a_project(text):
    result = hr.evaluate("p.csv", **QUICK)
    Path("other.toml").write_text(text)
    assert_refused("output-is-not-project", lambda: result.save("other.toml"))
    assert_refused("output-is-not-project", lambda: result.write("a.txt", project="other.toml"))
    hr.evaluate(result.save("s.toml"), title="New").save("s.toml")
    assert hr.evaluate("s.toml").settings.title == "New"


def test_a_read_only_file_is_kept():
    Path("a.txt").touch(0o444)
    assert_refused("output-is-read-only", lambda: hr.evaluate("p.csv", **QUICK).report("a.txt"))


@pytest.mark.parametrize("other", ["a.csv", "new/../a.csv", "a-flags.csv"])
def test_two_outputs_cannot_share_a_path(other):
    result = hr.evaluate("p.csv", **QUICK)
    assert_refused("outputs-share-path", lambda: result.write("a.csv", other))
