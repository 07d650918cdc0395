"""The review of results: flags, verdicts on the models, and checks of published tables."""

from hydroreport.advice.assessment import Assessment
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.verdicts.comparison import Comparison, WorstStations, falls_short
from hydroreport.advice.verdicts.ratings import SCHEMES
from hydroreport.advice.verdicts.requirements import judged_quantities

__all__ = [
    "SCHEMES",
    "Assessment",
    "Comparison",
    "Flag",
    "WorstStations",
    "falls_short",
    "judged_quantities",
]
