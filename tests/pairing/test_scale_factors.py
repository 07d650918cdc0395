"""Headings such as `obs_x1000` are asked about. The right values are worked out by hand."""

import numpy as np
import pytest

from tests.pairing.questions import question, scores


@pytest.mark.parametrize("scaled", ["(x1000)", "(1000s)", "('000)", "(10^3)", "x 1,000"])
def test_a_multiplier_on_one_side_is_asked_about(scaled):
    text = f'"obs {scaled}",sim / 1,1000 / 2,2000'
    converted, as_written = question(text)
    assert scores(text, **converted) == [("sim", 2, 0)]
    assert scores(text, **as_written) == [("sim", 2, np.hypot(999, 1998) / np.sqrt(2))]


def test_a_multiplier_may_be_of_the_other_sides_unit():
    text = "obs (x1000),sim (m3) / 1,1000 / 2,2000"
    assert scores(text, **question(text)[0]) == [("sim (m3)", 2, 0)]


@pytest.mark.parametrize(
    "name",
    ["obs_x1000", "obs*1000", "obs/1000", "obs_1000s", "obs_x1e3", "obs_thousands", "obs_NH4x1000"],
)
def test_a_factor_in_the_observations_name_is_asked_about(name):
    text = f"{name},sim / 1,1000 / 2,2000"
    divided, multiplied, as_written = question(text)
    assert scores(text, **divided) == [("sim", 2, 0)]
    assert scores(f"{name},sim / 1000,1 / 2000,2", **multiplied) == [("sim", 2, 0)]
    assert scores(f"{name},sim / 1,1 / 2,2", **as_written) == [("sim", 2, 0)]


def test_a_factor_in_one_models_name_leaves_the_others_alone():
    text = "obs,sim,sim_x1000 / 1000,1000,1 / 2000,2000,2"
    assert scores(text, **question(text)[1]) == [("sim", 2, 0), ("sim_x1000", 2, 0)]


def test_one_answer_about_the_observations_factor_serves_every_model():
    text = "obs_x1000,sim_a,sim_b / 1,1000,1000 / 2,2000,2000"
    assert scores(text, **question(text)[0]) == [("sim_a", 2, 0), ("sim_b", 2, 0)]


@pytest.mark.parametrize("ensemble", [False, True])
def test_the_answer_leaves_a_model_with_the_observations_factor_alone(ensemble):
    text = "obs_x1000,sim_x1000,sim_b / 1,1,1000 / 2,2,2000"
    divided = question(text, ensemble=ensemble)[0]
    assert all(row[1:] == (2, 0) for row in scores(text, ensemble=ensemble, **divided))


@pytest.mark.parametrize(
    "header",
    ["obs_x1000,sim_x1000", "obs,sim_x10", "obs_box1000,sim", "obs,sim_500x1000", "obs 01/10,sim"],
)
def test_a_factor_on_both_sides_or_in_a_runs_name_needs_no_question(header):
    assert [row[1:] for row in scores(f"{header} / 1,1 / 2,2")] == [(2, 0)]
