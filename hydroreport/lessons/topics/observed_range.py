"""NSE and LME follow the observed range: the same errors, another score."""

import numpy as np

from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated

_HALF_RANGES = (0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3)


def _tested(half_range: float) -> Evaluation:
    flow = 4 + half_range * np.linspace(-1, 1, 60)
    errors = np.random.default_rng(2).normal(0, 0.06, flow.size)
    return evaluate_simulated(
        "Emitter flow",
        "L/h",
        flow,
        {"Model": flow + errors},
        indicators="nse,lme,mae,rmse,ae95,sd_observed",
        absolute_tolerance=0.2,
    )


EXPERIMENTS = (Experiment(_tested, {"half_range": Slider(_HALF_RANGES, 2, 0.1, "4 ± {:g} L/h")}),)
