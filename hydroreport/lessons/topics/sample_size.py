"""How many pairs it takes to tell two models apart."""

from typing import Any

import numpy as np

from hydroreport.evaluation import Evaluation
from hydroreport.lessons.machinery.experiment import Experiment, Slider, evaluate_simulated

_SIZES = (5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000)
_CAMPAIGNS = range(1, 21)


def _sampled(pairs: int, campaign: int) -> Evaluation:
    """A longer campaign begins with the pairs of the shorter."""
    random = np.random.default_rng([8, campaign])
    head = random.uniform(10, 30, _SIZES[-1])
    models = {name: random.normal(head, sd)[:pairs] for name, sd in (("A", 0.5), ("B", 0.6))}
    return evaluate_simulated(
        "Pressure head", "m", head[:pairs], models, indicators="mae,rmse,delta95"
    )


def _count_campaigns(experiment: Experiment) -> dict[str, Any]:
    """By size, the campaigns that show A to be better, and those in which B is ahead."""
    a_better, b_ahead = {}, {}
    for pairs in 10, 30, 300:
        trials = [experiment.trial(pairs=pairs, campaign=number) for number in _CAMPAIGNS]
        outcomes = [(trial.comparison.best, trial.comparison.verdict) for trial in trials]
        a_better[pairs] = outcomes.count(("A", "better"))
        b_ahead[pairs] = [best for best, _ in outcomes].count("B")
    return {"campaigns": len(_CAMPAIGNS), "shown": a_better, "reversed": b_ahead}


EXPERIMENTS = (
    Experiment(
        _sampled,
        {"pairs": Slider(_SIZES, 10, 300, "{:,}"), "campaign": Slider(_CAMPAIGNS, 1, 1, "No. {}")},
        facts=_count_campaigns,
        keeps_start=False,
        figure_size="compact",
    ),
)
