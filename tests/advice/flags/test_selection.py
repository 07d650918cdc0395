import numpy as np
import pytest

import hydroreport as hr
from hydroreport.indicators import PRESETS, REFERENCES


def by_code(result):
    return {flag.code: flag for flag in result.flags}


@pytest.fixture
def good(evaluate, observed, random):
    return evaluate(observed, {"A": observed + random.normal(0, 1, 200)})


def test_a_good_model_with_the_defaults_has_no_flag(good):
    assert good.flags == []


@pytest.mark.parametrize("names", ["nse", "r,r2", "d,c", "kge", "nse,me,rme,crmse"])
def test_scores_alone_are_the_first_warning(good, names):
    flag, *others = good.replace(indicators=names, plots="none").flags
    assert (flag.code, flag.level) == ("no-difference-indicator", "warning")
    assert "Sobenko et al. (2023)" in flag.message
    assert flag.finding in flag.message
    assert flag.remedy in flag.message
    assert [other.code for other in others] == ["no-graphical-analysis"]


def test_the_warning_gives_the_error_that_the_score_leaves_unsaid(flags, observed):
    found = flags(observed, {"A": observed + 1, "B": observed + 25}, indicators="r")
    assert (
        "r = 1.0 does not tell you that B is off by 25.0"
        in found["no-difference-indicator"].message
    )


@pytest.mark.parametrize("names", ["nse,mae", "r2,delta95", "me", "paper", "efdc", "moriasi"])
def test_no_warning_with_a_difference_indicator_or_no_score(good, names):
    assert "no-difference-indicator" not in by_code(good.replace(indicators=names))


def test_only_the_papers_six_are_discouraged(good):
    assert by_code(good.replace(indicators="mae,d"))["discouraged-indicator"].level == "note"
    assert good.replace(indicators="mae,kge").flags == []


def test_a_schemes_indicators_count_as_reported(good):
    assert "no-difference-indicator" in by_code(good.replace(indicators="me", ratings="camargo"))
    assert not by_code(good.replace(ratings="camargo"))["discouraged-indicator"].fix


@pytest.mark.parametrize(("plots", "fires"), [("residuals", True), ("rec", False)])
def test_either_plot_is_graphical_analysis(good, plots, fires):
    assert ("no-graphical-analysis" in by_code(good.replace(plots=plots))) == fires


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("no-difference-indicator", {"indicators": "nse,r2", "plots": "none"}),
        ("no-graphical-analysis", {"plots": "time_series"}),
        ("discouraged-indicator", {"indicators": "paper"}),
        ("unfit-relative-error", {"indicators": "efdc,rme"}),
        ("unfit-relative-error", {"indicators": "pmare"}),
        ("unfit-relative-error", {"indicators": "recommended,kge"}),
    ],
)
def test_a_fix_makes_its_flag_go(estuary, code, options):
    before = estuary.replace(**options)
    flag = by_code(before)[code]
    assert flag.fix_label
    assert set(flag.references) <= set(REFERENCES)
    assert code not in by_code(before.replace(**flag.fix))


def test_relative_errors_on_a_tide_are_unfit(flags):
    tide = np.sin(np.arange(200.0))
    data = tide, {"A": tide + 0.01}
    assert "RME" in flags(*data, indicators="mae,rme")["unfit-relative-error"].message
    assert "unfit-relative-error" not in flags(*data)
    assert "unfit-relative-error" not in flags(*data, indicators="rme", relative_errors=True)
    assert not flags(*data, require="pmare<=5")["unfit-relative-error"].fix


@pytest.mark.parametrize("names", ["recommended", "recommended,nse,r2", "mae,rmse,nse,lme,d,c"])
def test_the_calibrated_estuary_has_no_warning(estuary, names):
    result = estuary.replace(models="Calibrated", indicators=names)
    assert [flag.code for flag in result.flags if flag.level == "warning"] == []


def test_the_wave_model_has_no_warning(real_data):
    pairs = hr.pair(real_data / "waves_observed.csv", real_data / "waves_model.csv")
    found = by_code(hr.evaluate(pairs, indicators="paper"))
    assert {flag.level for flag in found.values()} == {"note"}
    assert "37%" in found["masked-error"].message


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_leaves_out_what_means_nothing_on_a_tide(evaluate, random, preset):
    tide = np.sin(np.arange(200.0))
    result = evaluate(tide, {"A": tide + random.normal(0, 0.01, 200)}, indicators=preset)
    assert set(by_code(result)) <= {"discouraged-indicator"}
    if preset == "efdc":
        assert result.table[["rme", "rrmse"]].isna().all(axis=None)
        assert "mean nothing here" in result.remarks["reason"][0]


def test_the_note_on_scores_is_worded_for_the_field(good):
    def note(kind):
        return by_code(good.replace(indicators="mae,nse", kind=kind))["discouraged-indicator"]

    assert "river flow" in note("river_flow").finding
    assert "coastal" in note("tide").finding
