"""The app's work outlives its tab, in a private folder of bounded size."""

import os

import pytest

from hydroreport.panel.frame import app_panel
from hydroreport.panel.state import recovery

PAIRS = b"obs,sim\n1,2\n2,3\n"


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv(recovery.FOLDER_VARIABLE, str(tmp_path / "state"))
    return tmp_path / "state" / "recovery"


@pytest.fixture
def new_tab(user, state):
    def open_tab():
        me = user.__new__(user)
        me.panel = app_panel(None, {"plots": "none"})
        return me

    return open_tab


def test_uploads_text_and_what_was_set_aside_are_restored(new_tab, state):
    first = new_tab()
    first.click("Units, time zones and pairing")
    first.set("Datum offset", "7")
    first.upload("Upload a file", {"a.csv": PAIRS})
    first.click("Data")
    first.upload("Upload a file", {"b.csv": PAIRS})
    first.click("Report")
    first.set("Title", "Weir")
    if os.name == "posix":
        modes = {
            (path.is_dir(), path.stat().st_mode & 0o777) for path in [state, *state.rglob("*")]
        }
        assert modes == {(True, 0o700), (False, 0o600)}
    second = new_tab()
    assert "Your work on “Weir”" in second.text
    second.click("Restore")
    assert second.panel.result.settings == first.panel.result.settings
    assert second.panel.result.table["mae"][0] == 1
    assert "“Datum offset” (7.0)" in second.text
    new_tab().click("Discard")
    assert list(state.iterdir()) == []


def test_the_folder_is_bounded(new_tab, state, monkeypatch):
    monkeypatch.setattr(recovery, "MOST_KEPT", 2)
    monkeypatch.setattr(recovery, "MAX_UPLOAD_BYTES", 5)
    for _ in range(3):
        me = new_tab()
        me.upload("Upload a file", {"a.csv": PAIRS})
    assert "Too large to keep" in me.text
    assert len(list(state.iterdir())) == 2
    me = new_tab()
    me.click("Restore")
    assert "a.csv is missing" in me.text


def test_a_folder_that_cannot_be_written_is_reported_and_stops_nothing(new_tab, state):
    state.parent.write_text("in the way")
    me = new_tab()
    me.upload("Upload a file", {"a.csv": PAIRS})
    assert "no copy could be kept" in me.text
    assert me.panel.result.table["mae"][0] == 1
