"""What users call and hold: `evaluate`, `pair`, and their results."""

from hydroreport.evaluation.paired import Paired, pair
from hydroreport.evaluation.result import Evaluation, evaluate

__all__ = ["Evaluation", "Paired", "evaluate", "pair"]
