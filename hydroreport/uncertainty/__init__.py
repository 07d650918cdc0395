"""Confidence intervals for indicators and for the differences between models."""

from hydroreport.uncertainty.bootstrap import Bootstrap, Difference, Method
from hydroreport.uncertainty.estimator import Interval
from hydroreport.uncertainty.statistic import Estimate
from hydroreport.uncertainty.student import student_t
from hydroreport.uncertainty.tables import difference_table, interval_table

__all__ = [
    "Bootstrap",
    "Difference",
    "Estimate",
    "Interval",
    "Method",
    "difference_table",
    "interval_table",
    "student_t",
]
