"""A sample's series in time order, for the indicators that follow time."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from hydroreport.indicators import GaugeSeries, TimeOrderIndicator
from hydroreport.indicators.blocks import Indices
from hydroreport.indicators.time_order import SeriesValue
from hydroreport.pairing.pairs import Times
from hydroreport.scoring.grouping import group_codes, label_keys

if TYPE_CHECKING:
    from hydroreport.scoring.sample import Sample


def series_rows(sample: "Sample") -> list[Indices]:
    """The pairs of each series in time order: one series for each group, gauge and depth."""
    labels = label_keys(sample.pairs, [sample.pairs.station, *sample.study_stations])
    groups = pd.Categorical.from_codes(sample.group_of_pair, range(len(sample.groups)))
    keys = [groups, *(label.take(sample.index) for label in labels)]
    if sample.depth is not None:
        keys.append(pd.Categorical(pd.factorize(sample.depth)[0]))
    codes, _ = group_codes(keys, len(sample))
    order = np.lexsort([_instants(sample), codes])
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


@np.errstate(all="ignore")
def score_series(
    sample: "Sample",
    rows_of_series: list[Indices],
    indicator: TimeOrderIndicator,
    model: str,
    known: dict[Any, SeriesValue],
) -> list[list[SeriesValue]]:
    """The value of each series, group by group. Values are taken from `known`, or added to it."""
    assert sample.time is not None
    predicted, groups = sample.predicted[model], defaultdict(list)
    columns = sample.observed, predicted, _instants(sample), sample.time
    for rows in rows_of_series:
        rows = rows[~np.isnan(predicted[rows])]
        if not len(rows):
            continue
        key = model, indicator, rows[0], len(rows)
        if key not in known:
            series = GaugeSeries._make([*(column[rows] for column in columns), sample.kind.tidal])
            known[key] = indicator.of_series(series, sample.quantity.circular)
        groups[sample.group_of_pair[rows[0]]].append(known[key])
    return list(groups.values())


def _instants(sample: "Sample") -> Times:
    assert sample.time is not None
    instants = sample.pairs.instants
    return sample.time if instants is None else instants.take(sample.index)
