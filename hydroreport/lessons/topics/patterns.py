"""Equal indicators, different models."""

import numpy as np

from hydroreport.evaluation import Evaluation
from hydroreport.indicators.blocks import Floats
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated

_FLOW = np.linspace(30, 100, 60)
_RMSE = 4.0


def _matched(errors: Floats) -> Floats:
    """Predictions whose errors have no mean, no trend with the flow and one RMSE.

    That fixes their mean, their spread and their correlation, and every indicator made of those.
    """
    errors = errors - np.polyval(np.polyfit(_FLOW, errors, 1), _FLOW)
    return _FLOW + _RMSE * errors / errors.std()


def _shapes() -> dict[str, Floats]:
    noise = np.random.default_rng(6).normal(size=_FLOW.size)
    along = np.linspace(-1, 1, _FLOW.size)
    return {
        "scatter": noise,
        "a curve": 12 * along**2 + 0.3 * noise,
        "a fan": (along + 1) ** 2 * noise,
        "a jump": 6 * (along > 0) + 0.2 * noise,
        "two bands": 5 * (-1) ** np.arange(_FLOW.size) + 0.4 * noise,
        "one blunder": 60 * (np.arange(_FLOW.size) == 20) + noise,
    }


def _shaped(pattern: str) -> Evaluation:
    scatter = np.random.default_rng(60).normal(size=_FLOW.size)
    models = {"A": _matched(scatter), "B": _matched(_shapes()[pattern])}
    indicators = "me,rmse,nse,r2,kge,mae,max_error"
    return evaluate_simulated(
        "Flow", "m³/h", _FLOW, models, indicators=indicators, absolute_tolerance=12
    )


EXPERIMENTS = (
    Experiment(
        _shaped, {"pattern": Slider(list(_shapes()), "scatter", "a curve", "{}")}, keeps_start=False
    ),
)
