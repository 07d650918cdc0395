"""Confidence intervals for indicators and for the differences between models.

`bootstrap` is the entry. It cuts the pairs into `bins`, and `estimator` then chooses a
`block_length`, draws `weights`, computes the `resampled` sums and reads off the `limits`.
"""

from hydroreport.uncertainty.bootstrap import Bootstrap, BootstrapMethod
from hydroreport.uncertainty.estimator import Interval
from hydroreport.uncertainty.statistic import Estimate
from hydroreport.uncertainty.student import student_t
from hydroreport.uncertainty.tables import difference_table, interval_table

__all__ = [
    "Bootstrap",
    "BootstrapMethod",
    "Estimate",
    "Interval",
    "difference_table",
    "interval_table",
    "student_t",
]
