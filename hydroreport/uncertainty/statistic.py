"""What gets an interval: one model's indicator, or how much worse one model is than another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Sample

# Two values closer than this share of their size differ by rounding alone.
_ROUNDING = 1e-10


class Estimate(NamedTuple):
    """A value and its confidence limits for each group: NaN where there are none, and a reason."""

    value: Floats
    low: Floats
    high: Floats
    reasons: NDArray[np.object_]


def statistic(indicator: Indicator, values: Sequence[Floats]) -> Floats:
    """One model's values as they are, or how much further from ideal the first of two is."""
    if len(values) == 1:
        return values[0]
    ideal = np.nan if indicator.ideal is None else indicator.ideal
    first, second = (np.abs(value - ideal) for value in values)
    difference = first - second
    difference[np.abs(difference) < _ROUNDING * (first + abs(ideal))] = 0
    return difference


def point_estimate(sample: Sample, indicator: Indicator, models: Sequence[str]) -> Estimate:
    """The statistic, or why it has no value, with its limits still to be filled in."""
    shared, groups = _shared(sample, models)
    value, low, high = np.full((3, len(sample.groups)), np.nan)
    reasons = np.full(len(value), "", object)
    if len(shared.groups) < len(value):
        reasons[:] = str(Message("interval-no-common-pairs"))
    if len(shared):
        scores = [shared.score(indicator, model) for model in models]
        value[groups] = statistic(indicator, [score.values for score in scores])
        reasons[groups] = np.where(scores[0].reasons != "", scores[0].reasons, scores[-1].reasons)
    if len(models) > 1 and indicator.ideal is None:
        reasons[:] = str(Message("interval-no-ideal"))
    return Estimate(value, low, high, reasons)


def _shared(sample: Sample, models: Sequence[str]) -> tuple[Sample, np.ndarray | slice]:
    """The pairs that both of two models have, and the groups that those are in."""
    if len(models) == 1 or all(sample.n(model).sum() == len(sample) for model in models):
        return sample, slice(None)
    both = np.all([~np.isnan(sample.predicted[model]) for model in models], axis=0)
    counts = np.add.reduceat(both, sample.bounds[:-1], dtype=np.intp)
    groups = np.flatnonzero(counts)
    bounds = np.concatenate([[0], np.cumsum(counts[groups])])
    labels = sample.groups.iloc[groups].reset_index(drop=True)
    return replace(sample, index=sample.index[both], bounds=bounds, groups=labels), groups
