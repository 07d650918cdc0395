"""Comparing stations of different size, so that the largest river is not taken for the worst."""

import numpy as np

from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.scoring.kinds import TIDE
from hydroreport.scoring.sample import Sample

# A bias below this share of the errors comes from rounding, as in a file of 32-bit numbers.
_ROUNDING = 1e-6


def station_measure(sample: Sample) -> Indicator:
    """The kind's first relative measure that suits the data and that most stations have.

    Levels and temperatures have no size, so they are compared on RMSE. A tide has one: its range.
    """
    if sample.quantity.arbitrary_zero and sample.kind is not TIDE:
        return find("rmse")
    stations = sample.by_gauge
    for indicator in filter(sample.scale.suits, map(find, sample.kind.station_measures)):
        values = [stations.score(indicator, model).values for model in sample.models]
        if np.isfinite(values).any(axis=0).mean() > 0.5:
            return indicator
    return find("rmse")


def distance_from_ideal(indicator: Indicator, values: Floats) -> Floats:
    """How far each value is from the best possible one."""
    return np.abs(values - (indicator.ideal or 0))


def worst_first(stations: Sample, measure: Indicator, model: str) -> Indices:
    """The groups in which the model has pairs, the worst first. Those with no value come last."""
    distances = distance_from_ideal(measure, stations.score(measure, model).values)
    order = np.argsort(-distances, kind="stable")
    return order[stations.n(model)[order] > 0]


def can_cancel(indicator: Indicator) -> bool:
    """Whether values can lie on both sides of the ideal, as those of a bias do."""
    lowest, highest = indicator.range
    return indicator.ideal is not None and lowest < indicator.ideal < highest


def is_signed(indicator: Indicator) -> bool:
    """Whether the indicator is best at 0 and can have either sign, as ME can."""
    return can_cancel(indicator) and indicator.ideal == 0


def without_noise(sample: Sample, indicator: Indicator, model: str) -> Floats:
    """The indicator in each group as it is printed: a bias that is only rounding is 0."""
    values = sample.score(indicator, model).values
    if not is_signed(indicator):
        return values
    size = sample.score(find("mae"), model).values if indicator.unit == "data" else 1
    return np.where(np.abs(values) < _ROUNDING * size, 0, values)


def lie_on_both_sides(indicator: Indicator, values: Floats) -> bool:
    """Whether some values are above the ideal and some below, so that their mean hides both."""
    ideal = indicator.ideal or 0
    return can_cancel(indicator) and bool((values > ideal).any() and (values < ideal).any())
