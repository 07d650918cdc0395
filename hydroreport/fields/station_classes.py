"""Sorting stations into a few classes, from best to worst, for the map."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hydroreport.fields.round_edges import round_edges
from hydroreport.formatting import exact
from hydroreport.messages import Message
from hydroreport.scoring import Sample
from hydroreport.scoring.stations import station_measure

_MOST_CLASSES = 5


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
    values = {
        (sample.period, model, station): value
        for sample in gauges
        for model in sample.models
        for station, value in zip(sample.stations, sample.score(measure, model).values, strict=True)
        if np.isfinite(value)
    }
    if not values:
        return StationClasses("measure", measure.symbol, [], {})
    # The end classes are open, so that one very bad station does not put all others in one class.
    low, high = np.quantile(list(values.values()), [0.1, 0.9])
    edges = round_edges(low, high, _MOST_CLASSES)[1:-1]
    if not len(edges):  # the stations are all alike
        edges = np.array([float(f"{high:.2g}")])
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
