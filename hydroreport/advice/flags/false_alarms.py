"""Allowing for chance: among 200 stations, some look bad by luck alone."""

from statistics import NormalDist

import numpy as np

from hydroreport.indicators.blocks import Floats, Values
from hydroreport.scoring import Sample

# The chance that luck alone raises a note anywhere in a study, however many groups it has.
FALSE_ALARMS = 0.01
# An error of shape is smooth too, and must not pass for noise that wanders.
_MOST_CORRELATION = 0.9
# A record of this many pairs is worth enough for any test here, even at that correlation.
_LONG = 1000
# A bootstrap's blocks are fewer than its pairs.
_MOST_FREEDOM = 20


def critical(chance: float, freedom: Values) -> Values:
    """The |t| that is exceeded with this chance, by a closed approximation."""
    z, freedom = NormalDist().inv_cdf(chance / 2), np.maximum(freedom, 2.0)
    return np.sqrt(freedom * np.expm1(z * z * (freedom - 1.5) / (freedom - 1) ** 2))


def widening(confidence: float, tests: int, pairs: Floats) -> Floats:
    """How much wider an interval must be to keep its confidence over so many tests (Bonferroni)."""
    chance, freedom = 1 - confidence / 100, np.minimum(pairs - 1, _MOST_FREEDOM)
    return critical(chance / tests, freedom) / critical(chance, freedom)


def independent_pairs(sample: Sample, model: str, trend: Floats | None = None) -> Floats:
    """How many independent pairs each group is worth, by the lag-1 correlation of its errors.

    `trend` is each group's slope of the errors on O, to be taken out first.
    """
    sample = sample.shared_by([model])
    n, starts = np.diff(sample.bounds), sample.bounds[:-1]
    if not sample.is_time_series:
        return n.astype(float)
    if n.min() >= _LONG:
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
