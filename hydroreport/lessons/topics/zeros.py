"""Relative errors need a true zero, and observations that keep clear of it."""

import numpy as np

from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated

_LOWEST_FLOWS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)
_MEAN_LEVELS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 100)
_M2_HOURS = 12.42


def _drying(lowest: float) -> Evaluation:
    flow = np.linspace(lowest, 20, 50)
    # The lowest flow is overestimated, so that no prediction is negative.
    errors = np.append(0.15, np.random.default_rng(5).normal(0, 0.15, flow.size - 1))
    models = {"Model": flow + errors}
    return evaluate_simulated("Flow", "m³/s", flow, models, indicators="pmare,delta95,mae,rmse")


def _tide(mean_level: float) -> Evaluation:
    wave = np.sin(2 * np.pi * np.arange(100) / _M2_HOURS)
    level = mean_level + wave - wave.mean()
    errors = np.random.default_rng(5).normal(0, 0.05, level.size)
    models = {"Model": level + errors - errors.mean() + 0.03}
    return evaluate_simulated(
        "Tide", "m", level, models, indicators="rme,rrmse,kge,me,rmse,srmse_range"
    )


EXPERIMENTS = (
    Experiment(_drying, {"lowest": Slider(_LOWEST_FLOWS, 5, 0.002, "{:g} m³/s")}),
    Experiment(_tide, {"mean_level": Slider(_MEAN_LEVELS, 10, 0.02, "{:g} m")}),
)
