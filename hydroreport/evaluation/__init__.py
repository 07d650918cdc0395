"""What users call and hold: `evaluate`, `pair`, and their results."""

from hydroreport.evaluation.paired import Paired, pair
from hydroreport.evaluation.result import Evaluation, Source, evaluate

__all__ = ["Evaluation", "Paired", "Source", "evaluate", "pair"]
