"""d and c call a model excellent while it is 37% off: the paper's friction case."""

from typing import Any

from hydroreport.evaluation import Evaluation, evaluate
from hydroreport.examples import example
from hydroreport.lessons.machinery.experiment import Experiment, Slider, Trial, evaluate_simulated

_SETTINGS: dict[str, Any] = {"indicators": "d,c,r2,pmare,delta95", "ratings": ["camargo"]}


def _real(model: str) -> Evaluation:
    return evaluate(example("friction"), models=[model], **_SETTINGS)


def _stretched(factor: float) -> Evaluation:
    if factor == 1:
        return _real("Shaikh")
    table = example("friction").table
    reference = table["Colebrook-White"]
    models = {"Altered": reference + factor * (table["Shaikh"] - reference)}
    return evaluate_simulated("Friction factor", "", reference, models, **_SETTINGS)


EXPERIMENTS = (
    Experiment(
        _stretched,
        {"factor": Slider([step / 10 for step in range(1, 24)], 1, 1, "× {:.1f}")},
        facts=lambda _: {"rival": Trial(_real("Swamee-Jain"))},
    ),
)
