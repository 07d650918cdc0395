"""Paths as Windows writes them, in the panel's boxes and in project files."""

import pytest

from hydroreport import Settings
from hydroreport.panel.widgets.controls import path_box
from hydroreport.settings.project import parse_project, project_text

PATHS = [r"C:\Users\Ana Sá\new\table.csv", r"\\office\share\a.csv", r"..\runs\a.csv"]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("pasted", ["{}", '"{}"', ' "{}" ', "'{}'"])
def test_a_path_box_drops_the_quotes_and_keeps_the_rest(path, pasted):
    received = []
    entry, button = path_box("panel-project-path", "", "panel-open", received.append).children
    entry.value = pasted.format(path)
    button.click()
    assert received == [path]


@pytest.mark.parametrize(
    ("written", "opened"),
    [
        (r"'C:\Users\new\table.csv'", "C:/Users/new/table.csv"),
        (r'"D:\\model runs\\a.csv"', "D:/model runs/a.csv"),
        (r"'\\office\share\a.csv'", "//office/share/a.csv"),
    ],
)
def test_a_project_keeps_drives_and_shares(written, opened):
    settings = parse_project(f"source = {written}".encode(), "study.toml")
    assert settings == Settings(source=opened)
    assert parse_project(project_text(settings).encode(), "study.toml") == settings
