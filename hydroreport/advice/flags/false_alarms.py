"""Allowing for chance: among 200 stations, some look bad by luck alone."""

import numpy as np

from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample
from hydroreport.uncertainty import student_t

# The probability that luck alone raises a note anywhere in a study, however many groups it has.
FALSE_ALARMS = 0.01
# An error of shape is smooth too, and must not pass for correlated noise.
_MOST_CORRELATION = 0.9
# A record of this many pairs is enough for any test here, even at that correlation.
_LONG_RECORD = 1000
# A bootstrap has fewer blocks than pairs, so it has few degrees of freedom.
_LEAST_FREEDOM, _MOST_FREEDOM = 2, 20


def widening(confidence: float, tests: int, pairs: Floats) -> Floats:
    """How much wider an interval must be to keep its confidence over so many tests (Bonferroni)."""
    probability = 1 - confidence / 100
    freedom = np.clip(pairs - 1, _LEAST_FREEDOM, _MOST_FREEDOM)
    return student_t(probability / tests, freedom) / student_t(probability, freedom)


def independent_pairs(sample: Sample, model: str, trend: Floats | None = None) -> Floats:
    """How many independent pairs each group is worth, by the lag-1 correlation of its errors.

    `trend` is each group's slope of the errors on O, to be taken out first.
    """
    sample = sample.shared_by([model])
    n, starts = np.diff(sample.bounds), sample.bounds[:-1]
    if not sample.is_time_series:
        return n.astype(float)
    if n.min() >= _LONG_RECORD:
        return n * (1 - _MOST_CORRELATION) / (1 + _MOST_CORRELATION)
    sample = sample.chronological
    scatter = sample.errors(model)
    if trend is not None:
        scatter -= trend.repeat(n) * sample.observed
    scatter -= (np.add.reduceat(scatter, starts) / n).repeat(n)
    lagged = np.roll(scatter, 1)
    lagged[starts] = 0
    rho = np.add.reduceat(scatter * lagged, starts) / np.add.reduceat(scatter**2, starts)
    # Short records understate ρ, by about (1 + 3ρ)/n.
    rho = np.clip(np.nan_to_num(rho + (1 + 3 * rho) / n), 0, _MOST_CORRELATION)
    return n * (1 - rho) / (1 + rho)
