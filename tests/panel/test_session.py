"""The panel's state, with no widgets."""

from functools import partial

import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.panel.box_text import as_text, as_value
from hydroreport.panel.state import changes, new_data, runs
from hydroreport.panel.state.session import Session
from hydroreport.panel.state.setup import Stage
from hydroreport.readers import Upload


def change(session, function, *values, needs=Stage.READ):
    session.apply(lambda old: function(old, *values), needs)


def setting(**values):
    return lambda old: old.setup.changed(**values)


def mae(session):
    return session.current_result().table["mae"].tolist()


def test_it_takes_what_evaluate_takes(flows):
    for source in flows, hr.read(flows), flows.read_text(), hr.evaluate(flows):
        assert mae(Session(source, {"indicators": "mae"})) == [1]
    assert Session().outcome.result is None


@pytest.mark.parametrize("given", [{"source": "absent.csv"}, {"indicators": "rsme"}, {"odd": 1}])
def test_what_no_click_can_mend_is_refused(flows, given):
    with pytest.raises(hr.InputError, match=r"absent|rmse|odd"):
        Session(given.get("source", flows), given)


def test_columns_are_assigned_one_at_a_time_and_stations_stay_apart():
    session = Session(pd.DataFrame({"station": list("AABB"), "x": [1.0, 2, 3, 4], "y": [2.0] * 4}))
    assert (session.view.step, session.outcome.stage) == ("data", Stage.READ)
    change(session, changes.with_observed, "x")
    assert session.outcome.offered_models == ["y"]
    change(session, changes.with_model, "y", True)
    assert mae(session) == [0.5, 1.5]


def test_a_refused_change_leaves_everything_as_it_was(flows):
    session = Session(flows)
    before = session.outcome
    with pytest.raises(hr.InputError, match="rmse"):
        session.apply(setting(require="rsme<1"))
    assert session.outcome is before
    assert not session.history


def test_the_last_model_or_indicator_can_be_unticked_on_the_way_to_another(flows):
    session = Session(flows, {"indicators": "mae"})
    change(session, changes.with_indicator, "mae", False)
    assert "No indicator" in str(session.outcome.refusal)
    change(session, changes.with_model, "sim", False)
    change(session, changes.with_indicator, "nse", True)
    assert "No model" in str(session.outcome.refusal)
    change(session, changes.with_model, "sim", True)
    assert session.current_result().table["nse"][0] == pytest.approx(1 - 6 / 500)


@pytest.mark.parametrize("content", [b"\0\1\2", b"", b"Dear Ana,\nthe data follow,soon\n"])
def test_a_file_without_numbers_displaces_nothing_unless_the_user_insists(flows, content):
    session, bad = Session(flows), Upload("bad.csv", content)
    session.load(partial(new_data.with_source, source=bad))
    assert session.notice.level == "error"
    assert mae(session) == [1]
    session.notice.accept()
    assert session.outcome.result is None
    session.undo()
    assert mae(session) == [1]


def test_other_data_keep_the_users_words_but_no_offset(flows):
    session = Session(flows, {"title": "Mine", "datum_offset": 10})
    session.load(partial(new_data.with_source, source=Upload("flows.csv", b"obs,sim\n1,2\n2,3\n")))
    assert mae(session) == [11]
    session.load(partial(new_data.with_source, source=Upload("other.csv", b"obs,sim\n1,2\n2,3\n")))
    assert (mae(session), session.outcome.settings.title) == ([1], "Mine")


def test_an_examples_words_do_not_pass_to_the_users_data(flows):
    session = Session(hr.example("orifice"), {"authors": "Me"})
    assert session.outcome.simulated
    session.load(partial(new_data.with_source, source=str(flows)))
    assert session.outcome.settings.given() == {"source": str(flows), "authors": ("Me",)}
    assert not session.outcome.simulated


def test_runs_come_before_or_after_the_observations_and_go_again(gauge):
    observations, a, b = map(str, gauge)
    session = Session()
    session.load(partial(runs.with_runs, sources=[a]))
    session.load(partial(new_data.with_source, source=observations))
    session.load(partial(runs.with_runs, sources=[b, a]))
    assert (session.outcome.models, mae(session)) == (["a", "b", "a 2"], [0, 1, 0])
    change(session, changes.with_reading, "b", "separator", ",")
    change(session, runs.renamed_run, "b", "")
    assert mae(session) == [0, 0]


def test_a_changed_file_is_picked_up_and_a_lost_one_blocks_no_edit(flows):
    session = Session(flows)
    flows.unlink()
    session.apply(setting(title="Kept"))
    assert "not found" in str(session.outcome.refusal)
    flows.write_text("obs,sim\n1,4\n2,5\n")
    assert (mae(session), session.outcome.settings.title) == ([3], "Kept")


def test_a_run_of_keystrokes_is_undone_as_one(flows):
    session = Session(flows)
    for title in "R", "Ri", "River":
        session.apply(setting(title=title), typed_in="title")
    session.undo()
    assert session.outcome.settings.title is None


def test_only_stations_that_have_the_parameter_are_offered():
    table = pd.DataFrame({"station": list("AABB"), "parameter": list("xxyy"), "obs": [1.0, 2] * 2})
    session = Session(table.assign(sim=3.0))
    session.change_view(parameter="y", station="A")
    assert session.filters()["station"] == (["B"], None)


@pytest.mark.parametrize(
    "given",
    [
        {"tolerance": {"*": 5, "=1+1": 0.123456789}},
        {"periods": {"wet; cold": "2020-01-01/", "dry": "/2019-12-31"}},
        {"authors": ["Silva, J.", "Lee; K."]},
        {"directions": {"wind": True}},
        {"seed": 4294967295},
    ],
)
def test_a_setting_comes_back_from_its_text(given):
    (name,), settings = given, hr.Settings(**given)
    option = hr.Settings.options()[name]
    typed = as_text(getattr(settings, name), option)
    assert hr.Settings(**{name: as_value(typed, option)}) == settings


@pytest.mark.parametrize("ensemble", [False, True])
def test_a_file_of_members_offers_them_and_not_its_own_name(ensemble):
    days = pd.date_range("2020-01-01", periods=3)
    members = [
        pd.DataFrame({"date": days, "member": error, "flow": 5.0 + error}) for error in (1, 2, 6)
    ]
    settings = {"runs": {"forecast": pd.concat(members)}, "ensemble": ensemble}
    session = Session(pd.Series(5.0, days), settings | {"indicators": "mae"})
    assert session.outcome.offered_models == ["member 1", "member 2", "member 6"]
    change(session, changes.with_model, "member 6", False)
    assert session.outcome.offered_models == ["member 1", "member 2", "member 6"]
    assert mae(session) == ([1.5] if ensemble else [1, 2])
