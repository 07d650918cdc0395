"""r and R² cannot see bias or scale."""

import numpy as np

from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated


def _distorted(scale: float, offset: float) -> Evaluation:
    random = np.random.default_rng(1)
    flow = np.linspace(20, 100, 50)
    rough, precise = (flow * random.normal(1, noise, flow.size) for noise in (0.04, 0.015))
    models = {"A": rough, "B": scale * precise + offset}
    return evaluate_simulated("Flow", "L/s", flow, models, indicators="r,r2,me,mae,rmse,delta95")


EXPERIMENTS = (
    Experiment(
        _distorted,
        {
            "scale": Slider([step / 20 for step in range(10, 41)], 1, 1.5, "× {:.2f}"),
            "offset": Slider(range(-8, 31, 2), 0, 0, "{:+} L/s"),
        },
    ),
)
