"""Pooled stations and a seasonal cycle flatter NSE."""

import numpy as np
import pandas as pd

from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated

_INDICATORS = "nse,r2,mae,rmse"
_STATIONS, _SAMPLES = 4, 40


def _stations(step: float) -> Evaluation:
    place = np.arange(_STATIONS).repeat(_SAMPLES)
    usual = 5 + step * place
    random = np.random.default_rng(7)
    # The model knows each station's usual value, and nothing of what happens there.
    observed, predicted = random.normal(usual, 1), random.normal(usual, 0.3)
    return evaluate_simulated(
        "Salinity",
        "PSU",
        observed,
        {"Model": predicted},
        {"station": [f"S{number + 1}" for number in place]},
        by=["station"],
        indicators=_INDICATORS,
        absolute_tolerance=2,
    )


def _seasons(swing: float) -> Evaluation:
    days = pd.date_range("2021-01-01", "2023-12-31")
    usual = 15 - swing * np.cos(2 * np.pi * (days.month.to_numpy() - 1) / 12)
    return evaluate_simulated(
        "Water temperature",
        "°C",
        np.random.default_rng(70).normal(usual, 1.5),
        {"Calendar": usual},
        {"date": days},
        time="date",
        by=["month"],
        indicators=_INDICATORS,
    )


EXPERIMENTS = (
    Experiment(_stations, {"step": Slider([0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8], 0, 8, "{:g} PSU")}),
    Experiment(_seasons, {"swing": Slider(range(13), 0, 10, "± {} °C")}),
)
