"""Sorting stations into a few classes, from best to worst, for the map."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hydroreport.fields.round_edges import round_edges
from hydroreport.formatting import exact
from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Sample
from hydroreport.scoring.stations import station_measure

_MOST_CLASSES = 5
# These have the same meaning in every study. At 0 and at 1, the observed mean is as good.
_FIXED_EDGES = {"nse": (0, 0.25, 0.5, 0.75), "rsr": (0.3, 0.5, 0.7, 1)}


class StationClasses(NamedTuple):
    """The classes of one parameter's stations."""

    basis: str  # verdict, rating or measure
    subject: str  # the requirements, the scheme or the indicator
    labels: Sequence[str]  # the best first
    # By period, model and station, the position of its class. One with no class is absent.
    ranks: Mapping[tuple[str, str, str], int]


def classes_by_measure(samples: Sequence[Sample]) -> StationClasses:
    """Class the stations by the kind's measure, with the same edges for all periods and models."""
    gauges = [sample.at_each_gauge for sample in samples]
    measure = station_measure(gauges[0])
    values = {}
    for sample in gauges:
        for model in sample.models:
            scores = sample.score(measure, model).values
            # A run that lacks some of a station's pairs must not look good there.
            complete = sample.n(model) == np.diff(sample.bounds)
            for group in np.flatnonzero(complete & np.isfinite(scores)):
                values[sample.period, model, sample.stations[group]] = scores[group]
    if not values:
        return StationClasses("measure", measure.symbol, [], {})
    edges = _class_edges(measure, list(values.values()))
    unit = measure.unit_for(samples[0].quantity.unit)
    labels = [
        str(Message("map-class", measure=measure.symbol, low=low, high=high, unit=unit))
        for low, high in pairwise(["", *map(exact, edges), ""])
    ]
    ranks = {key: int(edges.searchsorted(value, "right")) for key, value in values.items()}
    if measure.ideal == 1:  # the higher, the better
        labels.reverse()
        ranks = {key: len(edges) - rank for key, rank in ranks.items()}
    return StationClasses("measure", measure.symbol, labels, ranks)


def _class_edges(measure: Indicator, values: Sequence[float]) -> Floats:
    """The edges between classes. They start from a perfect score, so like stations look alike."""
    if measure.key in _FIXED_EDGES:
        return np.array(_FIXED_EDGES[measure.key])
    # The last class is open, so that one very bad station does not put all others in one class.
    high = float(np.quantile(values, 0.9)) or max(values) or 1.0
    return round_edges(0, high, _MOST_CLASSES)[1:_MOST_CLASSES]
