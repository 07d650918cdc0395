"""The panel under a kernel, answering a browser or a cell."""

from threading import Event
from types import SimpleNamespace

import pytest

from hydroreport.panel import controller
from hydroreport.panel.steps import data_sidebar, explore


@pytest.fixture
def answering(monkeypatch):
    def answer(kind):
        kernel = SimpleNamespace(get_parent=lambda: {"header": {"msg_type": kind}})
        monkeypatch.setattr(controller, "get_ipython", lambda: SimpleNamespace(kernel=kernel))

    return answer


def test_a_cell_sees_the_new_state_at_once_whichever_step_is_open(user, flows, answering):
    answering("execute_request")
    me = user(flows, plots="none")
    me.set("NSE", True)
    assert "0.988" in me.text
    box = me.find("R²")
    me.click("Data")
    box.value = True
    assert "0.990" in me.panel._explore.table.value


def test_a_click_made_while_a_bad_file_is_read_does_not_hide_its_message(
    user, flows, answering, monkeypatch
):
    me, clicked, real = user(flows, plots="none"), Event(), data_sidebar.new_data.with_source
    me.click("Data")
    answering("comm_msg")
    monkeypatch.setattr(
        data_sidebar.new_data, "with_source", lambda *a: clicked.wait(60) and real(*a)
    )
    me.upload("Upload a file", {"bad.csv": bytes(range(256))})
    me.click("Explore")
    clicked.set()
    assert me.panel.result.table["mae"][0] == 1
    assert "Cannot read bad.csv" in me.text


def test_one_files_numbers_never_stand_under_anothers_name(user, flows, answering, monkeypatch):
    me, meanwhile = user(flows, plots="none"), []
    me.click("Data")
    answering("comm_msg")
    monkeypatch.setattr(explore, "tables_html", lambda *_, **__: meanwhile.append(me.text))
    me.upload("Upload a file", {"other.csv": b"obs,sim\n1,2\n2,3\n"})
    assert me.panel.result
    assert "other.csv" in meanwhile[0]
    assert "1.22" not in meanwhile[0]


def test_typing_that_starts_as_a_step_opens_is_kept(user, flows, answering, monkeypatch):
    me, opened, typed, left = user(flows, plots="none"), Event(), Event(), []
    step = me.panel._report
    real, title = step.show, step.title_page.children[0].entry

    def show(now):
        opened.set()
        typed.wait(60)
        real(now)

    monkeypatch.setattr(step, "show", show)
    title.observe(lambda change: left.append(change.new), "value")
    answering("comm_msg")
    me.click("Report")
    opened.wait(60)
    title.value = "W"
    typed.set()
    assert me.panel.result.settings.title == "W"
    assert left == ["W"]
