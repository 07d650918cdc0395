"""The panel under random sequences of actions, with what must hold after each of them."""

import random

import ipywidgets as w
import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.panel.box_text import as_value
from hydroreport.panel.labels import entry_label
from hydroreport.panel.state.entries import entries_of
from hydroreport.panel.widgets.setting_boxes import SettingBox

TYPED = {
    "datum_offset": ["1", "a = 2", "high"],
    "periods": ["early = 2024-03-13/2024-03-15\nlate = 2024-03-18/2024-03-20", "x = 1999/2000"],
    "require": ["mae<=2", "rmse<=9\nnse>=0", "rsme<1"],
    "exclude": ["2024-03-19: ice"],
    "title": ["Weir", "Lower weir"],
}


def table(days, **errors):
    rows = [[f"2024-03-{day}", *(day + error for error in errors.values())] for day in days]
    return "".join(",".join(map(str, row)) + "\n" for row in [["date", *errors], *rows]).encode()


WEEK, SHORT = range(13, 21), range(13, 17)
FILES = [
    {"pairs.csv": table(WEEK, obs=0, sim=1, model=2)},
    {"pairs.csv": table(SHORT, obs=0, sim=1, predicted=3)},
    {"other.csv": b"obs,sim\n1,2\n2,4\n3,3\n"},
    {"gauge.csv": table(WEEK, value=0)},
    {"newer.csv": table(SHORT, value=1)},
    {"letter.txt": b"Dear Ana,\nthe data follow soon\n"},
]
RUNS = [{"a.csv": table(WEEK, value=4)}, {"b.csv": table(SHORT, value=5)}, FILES[-1]]


def setting_boxes(widget):
    if isinstance(widget, SettingBox):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from setting_boxes(child)


def act(me, chance):
    """Do one thing. Give the setting whose value the user asked to change, if there is one."""
    kind = chance.choice(["type", "type", "open", "open", "run", "replace", "tick", "text", "use"])
    if kind == "type":
        name = chance.choice(list(TYPED))
        show_step(me, {"datum_offset": "Data", "exclude": "Data", "title": "Report"}.get(name))
        box = next(box for box in setting_boxes(me.panel) if box.name == name)
        box.entry.value = chance.choice(TYPED[name])
        return name
    if kind == "text":
        show_step(me, "Report")
        me.find("Text").value += " word"
        return "text"
    if kind == "tick":
        show_step(me, "Explore")
        box = me.find(chance.choice(["NSE", "MAE"]))
        box.value = not box.value
        return "indicators"
    show_step(me, "Data")
    labels = [button.description for button in me.widgets(w.Button | w.FileUpload)]
    if kind == "use" and "Use again" in labels:
        me.click("Use again")
    elif kind == "replace" and "Replace" in labels:
        me.upload("Replace", chance.choice(FILES))
    elif kind == "run":
        me.upload("Upload run files", chance.choice(RUNS))
    else:
        me.upload("Upload a file", chance.choice(FILES))
    return None


def show_step(me, step):
    me.click(step or "Explore")


def check_results(me):
    """A fresh evaluation of what stands in the boxes gives the panel's table."""
    setup, result = me.panel._session.outcome.setup, me.panel.result
    if result is None:
        return
    settings = result.settings.plain()
    me.panel._data.sidebar.show(me.panel._session.outcome)
    for box in setting_boxes(me.panel):
        if box.name in TYPED.keys() - {"title"} and not box.refusal.value:
            settings[box.name] = as_value(box.entry.value, box.option)
    runs = {name: run.data for name, run in setup.inputs.runs.items()}
    source = setup.inputs.source and setup.inputs.source.data
    pd.testing.assert_frame_equal(result.table, hr.evaluate(source, runs=runs, **settings).table)


@pytest.mark.parametrize("seed", range(3))
def test_results_follow_the_settings_and_nothing_goes_unannounced(user, seed):
    chance, me = random.Random(seed), user(plots="none", resamples=0)
    me.upload("Upload a file", FILES[0])
    session = me.panel._session
    for _ in range(14):
        before = session.outcome.setup
        asked = act(me, chance)
        after, shown = session.outcome.setup, me.text
        assert "failed here" not in shown
        check_results(me)
        waiting = [item.entry for item in before.set_aside]
        for entry in [*entries_of(before.inputs.settings), *waiting]:
            is_kept = entry in entries_of(after.inputs.settings)
            is_listed = " ".join(entry_label(entry).split()) in shown
            assert is_kept or is_listed or entry.setting == asked
        for run in before.inputs.given_runs:
            assert run in after.inputs.given_runs or repr(run) in shown
        if after != before:
            me.click("Undo")
            assert session.outcome.setup == before
            me.click("Redo")
            assert session.outcome.setup == after
