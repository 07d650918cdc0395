import shutil

import ipywidgets as w
import pytest

import hydroreport as hr
from hydroreport.lessons.topics import capstone_study

SPRING, SUMMER = "2023-04-01/2023-06-30", "2023-07-01/2023-09-30"
REPAIRS = {
    "errors": {"indicators": "nse,delta95"},
    "plots": {"plots": "rec"},
    "stations": {"by": ["station"]},
    "validation": {"periods": {"spring": "/2023-06-30", "summer": "2023-07-01/"}},
    "requirement": {"require": ["δ95 < 15%"]},
    "rival": {"models": ["Simple", "Tuned"]},
}
HALF_MEASURES = [
    {"indicators": "kge,me"},
    {"plots": "taylor"},
    {"by": ["month"]},
    {"by": ["station"], "stations": ["Head", "Middle"]},
    {"periods": None},
    {"periods": {"calibration": capstone_study.CALIBRATION, "validation": "2023-06-01/"}},
    {"require": ["delta95<=50"]},
    {"models": ["Simple"]},
    {"periods": {"validation": SPRING, "calibration": SUMMER}},
    {"periods": {"a": SPRING, "b": SUMMER}, "period_roles": {"a": "validation"}},
    {"periods": {"calibration": SPRING, "validation": "2023-07-01/2023-07-05"}},
    {"require": ["within15>=50"]},
    {"require": ["delta95>=15"]},
]


def mended(**changes):
    study = capstone_study.flawed()
    return [key for key, done in capstone_study.mended(study.replace(**changes)).items() if done]


def control(widget, description):
    """The first control in `widget` with this label."""
    if isinstance(widget, w.Box):
        matches = (control(child, description) for child in widget.children)
        return next(filter(None, matches), None)
    return widget if getattr(widget, "description", "") == description else None


@pytest.mark.parametrize("fault", REPAIRS)
def test_each_repair_mends_its_fault_alone(fault):
    assert mended(**REPAIRS[fault]) == [fault]


@pytest.mark.parametrize("changes", HALF_MEASURES, ids=str)
def test_half_measures_mend_nothing(changes):
    assert mended(**changes) == []


def test_the_reports_method_favours_the_model_that_fails():
    study = capstone_study.flawed()
    nse = study.replace(**REPAIRS["rival"]).table.set_index("model").nse
    assert nse.Tuned > nse.Simple > 0.99
    sound = capstone_study.repaired(study)
    failed = sound.requirements.query("verdict != 'met'")
    assert set(failed.model) == {"Tuned"}
    assert failed.query("period == 'calibration'").station.tolist() == ["Tail"]
    assert len(failed.query("period == 'validation'")) == 3
    assert "validation-degrades" in {flag.code for flag in sound.flags}


def test_review_then_repair_in_the_panel(read):
    capstone = hr.lessons.Capstone()
    review, repair, panel = capstone.review, capstone.repair, capstone.repair.panel
    assert panel not in repair.children
    review.ticks["plots"].value = review.ticks["kge"].value = True
    review.check.click()
    assert "You found 1 of the 6 faults" in read(review.marks)
    assert "Overruled KGE" in read(review.marks) and panel in repair.children

    def checked():
        repair.check.click()
        return read(repair.status)

    assert "Still wrong: 6 of 6" in checked()
    control(panel, "Tuned").value = False
    assert checked() == "" and "no result to check" in read(repair.errors)
    control(panel, "Tuned").value = control(panel, "Simple").value = True
    control(panel, "Add MAE, RMSE and the 1:1 plot").click()
    control(panel, "station").value = True
    assert "Still wrong: 2 of 6" in checked() and "delta95<=15" in checked()
    periods = (
        f"calibration = {capstone_study.CALIBRATION}\nvalidation = {capstone_study.VALIDATION}"
    )
    control(panel, "Periods").value = periods
    control(panel, "Requirements").value = capstone_study.REQUIREMENT
    assert "All 6 faults are mended" in checked() and "Now decide" in checked()
    repair.advice.value = "Tuned"
    assert "does not support" in checked() and "The rule" not in checked()
    repair.advice.value = "Simple"
    assert "changed something" in read(repair.status)
    assert "Right: Simple" in checked() and "The rule" in checked()
    control(panel, "Requirements").value = ""
    assert "Right" not in read(repair.status) and "Still wrong: 1 of 6" in checked()


@pytest.mark.parametrize(
    ("fault", "changes"),
    [
        ("requirement", {"require": ["within15>=95"]}),
        ("validation", {"periods": {"fit": SPRING, "test": SUMMER}, "warm_up": "3D"}),
        (
            "validation",
            {"periods": {"a": SPRING, "b": "2023-07-01/2023-07-31", "c": "2023-08-01/"}},
        ),
        ("validation", {"periods": None, "by": ["month"]}),
    ],
)
def test_a_repair_is_judged_by_what_it_does(fault, changes):
    assert mended(**changes) == [fault]


def test_ticking_everything_is_no_full_mark(read):
    review = hr.lessons.Capstone().review
    for tick in review.ticks.values():
        tick.value = True
    review.check.click()
    assert read(review.marks).startswith("You judged 6 of the 9 objections rightly. You raised 3")


def test_the_work_is_kept_and_its_project_is_still_simulated(tmp_path, read):
    capstone = hr.lessons.Capstone()
    waiting_cell = capstone.repair
    capstone = hr.lessons.Capstone()  # its first cell is run again
    capstone.review.ticks["plots"].value = True
    capstone.review.check.click()
    assert waiting_cell.panel in waiting_cell.children
    control(waiting_cell.panel, "Simple").value = True
    waiting_cell.panel._controller.change_settings(text={"Conclusion": "Use Simple."})
    waiting_cell.advice.value = "Simple"

    # Another folder stands for another day and another machine.
    shutil.move("my-capstone", "handed-in")
    later = hr.lessons.Capstone("handed-in")
    assert "You found 1 of" in read(later.review.marks) and later.repair.advice.value == "Simple"
    assert later.repair.panel in later.repair.children
    assert set(later.repair.panel.result.table.model) == {"Simple", "Tuned"}
    report = hr.evaluate("handed-in/canal.toml", title="Canal", plots="none").report("r.md")
    assert "Use Simple." in report.read_text("utf-8")
    assert "simulated" in report.read_text("utf-8").lower()
    assert hr.lessons.Capstone().repair.advice.value is None


def test_saved_work_that_is_spoilt_is_named_and_left_alone(tmp_path):
    (tmp_path / "answers.json").write_text("{")
    with pytest.raises(hr.InputError, match="Rename that folder"):
        hr.lessons.Capstone(tmp_path)
    assert (tmp_path / "answers.json").read_text() == "{"
