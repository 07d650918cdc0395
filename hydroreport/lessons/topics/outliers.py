"""One outlier moves RMSE far more than MAE, and errors cancel in ME."""

import numpy as np

from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated

_SPOILED, _OPPOSITE = 24, 33


def _spoiled(high: float, low: float = 0) -> Evaluation:
    head = np.linspace(10, 30, 50)
    errors = np.random.default_rng(4).normal(0, 0.4, head.size)
    errors -= errors.mean()
    errors[[_SPOILED, _OPPOSITE]] += high, -low
    models = {"Model": head + errors}
    return evaluate_simulated(
        "Head loss", "m", head, models, indicators="me,mae,rmse,median_error,max_error"
    )


EXPERIMENTS = (
    Experiment(_spoiled, {"high": Slider(range(21), 0, 10, "+{} m")}),
    Experiment(lambda low: _spoiled(10, low), {"low": Slider(range(21), 0, 10, "−{} m")}),
)
